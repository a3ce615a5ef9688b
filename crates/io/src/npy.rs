//! NumPy's array files.

use std::io::{self, Write};

use cladix_core::memory::{Bytes, zeros};
use cladix_core::{Merges, Table, item_count, numbered};
use ndarray::{Array2, ArrayViewD, ShapeBuilder};
use ndarray_npy::WriteNpyExt;
use ndarray_npy::npy::header::Header;

use crate::square::{self, Square};
use crate::{Content, Error, Kind, Options, Reading};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's header for an array of numbers is 128 bytes.
const LONGEST_HEADER: usize = 1024;

/// Writes an array of doubles as `numpy.save` does.
pub fn write_npy(out: &mut dyn Write, array: ArrayViewD<f64>) -> io::Result<()> {
    array.write_npy(out).map_err(|error| match error {
        ndarray_npy::WriteNpyError::Io(error) => error,
        other => io::Error::other(other),
    })
}

pub fn read(bytes: &[u8], options: &Options) -> Result<Reading, Error> {
    let (header, size, data) = split(bytes)?;
    let count = data.len() / size;
    let array = |shape: (usize, usize)| {
        let mut cells = zeros(count as u128)?;
        convert(&header, data, &mut cells)?;
        Ok::<_, Error>(
            Array2::from_shape_vec(shape.set_f(header.layout.is_fortran()), cells)
                .expect("the length fits"),
        )
    };
    let table = |cells| crate::numbers::from_numbers(Table::new(cells, None, None)?, options);
    let items = item_count(count).unwrap_or(0);
    Ok(match (&header.shape[..], options.kind) {
        (_, Some(kind @ (Kind::Words | Kind::Texts))) => {
            return Err(Error::invalid(format!("an array of numbers cannot be {kind}")));
        }
        (&[_], None) if items > 2 => {
            return Err(Error::ambiguous(format!(
                "these {count} values may be the distances of {items} items or one column; give --as distances or --as table"
            )));
        }
        (&[_], Some(kind @ (Kind::Distances | Kind::Similarities))) => {
            let mut values = zeros(count as u128)?;
            convert(&header, data, &mut values)?;
            if kind == Kind::Similarities {
                let own =
                    square::own_similarities(vec![0.0], values.iter().fold(0.0, |a, b| b.max(a)))
                        [0];
                values.iter_mut().for_each(|value| *value = own - *value);
            }
            square::distances(values, numbered(items))?.into()
        }
        (&[length], None | Some(Kind::Table)) => table(array((length, 1))?)?,
        (&[height, width], kind) => {
            let cells = array((height, width))?;
            match kind {
                Some(Kind::Trees) => Content::Linkage(Merges::from_matrix(cells.view())?).into(),
                Some(kind @ (Kind::Distances | Kind::Similarities)) => {
                    Square::by_position(cells.view(), None)?.into_content(kind)?.into()
                }
                None if height > 0 && Merges::from_matrix(cells.view()).is_ok() => {
                    return Err(Error::ambiguous(
                        "this may be a linkage matrix or measurements; give --as trees or --as table",
                    ));
                }
                None if square::resembles_pairs(cells.view()) => return Err(square::unclear()),
                _ => table(cells)?,
            }
        }
        (shape, _) => {
            return Err(Error::invalid(format!("an array of shape {shape:?} is not a table")));
        }
    })
}

/// The header, the size of a value, and data that is exactly as long as the header says.
fn split(bytes: &[u8]) -> Result<(Header, usize, &[u8]), Error> {
    // The library would allocate whatever length is claimed, and is slow on nested brackets.
    let (start, claimed) = match bytes.get(6..12) {
        Some(&[1, _, a, b, ..]) => (10, u32::from_le_bytes([a, b, 0, 0])),
        Some(&[_, _, a, b, c, d]) => (12, u32::from_le_bytes([a, b, c, d])),
        _ => (0, u32::MAX),
    };
    let text = bytes
        .get(start..)
        .and_then(|rest| rest.get(..claimed as usize))
        .filter(|text| text.len() <= LONGEST_HEADER);
    if text.is_none_or(|text| text.iter().filter(|byte| b"([{".contains(byte)).count() > 2) {
        return Err(Error::invalid(
            "the NPY header is cut short, or is not that of a plain array of numbers",
        ));
    }
    let mut data = bytes;
    let header = Header::from_reader(&mut data)
        .map_err(|error| Error::invalid(format!("bad NPY header: {error}")))?;
    let size = convert(&header, &[], &mut [])?;
    let promised =
        header.shape.iter().fold(size as u128, |bytes, &side| bytes.saturating_mul(side as u128));
    if promised != data.len() as u128 {
        return Err(Error::invalid(format!(
            "the header promises {promised} bytes of values, but the file holds {}",
            data.len()
        )));
    }
    if promised == 0 {
        return Err(cladix_core::Error::NoItems.into());
    }
    Bytes::of::<f64>(promised / size as u128).check_available()?;
    Ok((header, size, data))
}

/// Converts `data` into `out`, and returns the size of one value.
fn convert(header: &Header, data: &[u8], out: &mut [f64]) -> Result<usize, Error> {
    let name = header.type_descriptor.as_string().map_or("", String::as_str);
    let big_endian = name.starts_with('>');
    macro_rules! each {
        ($type:ty, $widen:expr) => {{
            for (out, &bytes) in out.iter_mut().zip(data.as_chunks().0) {
                *out = $widen(if big_endian {
                    <$type>::from_be_bytes(bytes)
                } else {
                    <$type>::from_le_bytes(bytes)
                });
            }
            size_of::<$type>()
        }};
    }
    Ok(match name.trim_start_matches(['<', '>', '|', '=']) {
        "f8" => each!(f64, f64::from),
        "f4" => each!(f32, f64::from),
        "f2" => each!(half::f16, f64::from),
        "i8" => each!(i64, |value| value as f64),
        "i4" => each!(i32, f64::from),
        "i2" => each!(i16, f64::from),
        "i1" => each!(i8, f64::from),
        "u8" => each!(u64, |value| value as f64),
        "u4" => each!(u32, f64::from),
        "u2" => each!(u16, f64::from),
        "u1" | "b1" => each!(u8, f64::from),
        _ => {
            return Err(Error::invalid(format!(
                "the array's type, {}, is not one of real numbers",
                header.type_descriptor
            )));
        }
    })
}
