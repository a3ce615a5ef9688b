//! NumPy's array files.

use std::io::{self, Write};

use cladix_core::memory::zeros;
use cladix_core::{Cells, Float, Merges, Table, item_count, numbered};
use ndarray::{Array2, ArrayViewD, ShapeBuilder};
use ndarray_npy::WriteNpyExt;
use ndarray_npy::npy::header::Header;

use crate::numbers::from_numbers;
use crate::square::{self, Square};
use crate::{Content, Doubt, Error, Flaw, Kind, Misfit, Options, Reading};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's header for an array of numbers is 128 bytes.
const LONGEST_HEADER: usize = 1024;

/// Writes an array of doubles as `numpy.save` does.
///
/// ```
/// let mut bytes = Vec::new();
/// cladix_io::write_npy(&mut bytes, ndarray::array![[1.0, 2.0]].view().into_dyn())?;
/// assert!(bytes.starts_with(b"\x93NUMPY") && bytes.ends_with(&2f64.to_le_bytes()));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_npy(out: &mut dyn Write, array: ArrayViewD<f64>) -> io::Result<()> {
    array.write_npy(out).map_err(|error| match error {
        ndarray_npy::WriteNpyError::Io(error) => error,
        other => io::Error::other(other),
    })
}

pub fn read(bytes: &[u8], options: &Options) -> Result<Reading, Error> {
    let (header, size, data) = split(bytes)?;
    if let Some(kind @ (Kind::Words | Kind::Texts)) = options.kind {
        return Err(Misfit::Array(kind).into());
    }
    let count = data.len() / size;
    match header.shape[..] {
        [_] if options.kind != Some(Kind::Trees) => {
            from_vector(values(&header, data, count)?, options)
        }
        [height, width] => {
            let shape = (height, width).set_f(header.layout.is_fortran());
            // Only a square can be distances, and only four columns a linkage matrix.
            let is_table =
                options.kind.map_or(height != width && width != 4, |kind| kind == Kind::Table);
            if is_table && matches!(type_code(&header), "f4" | "f2") {
                let cells = Array2::from_shape_vec(shape, values(&header, data, count)?);
                let cells = Cells::narrow(cells.expect("the length fits"));
                return from_numbers(Table::new(cells, None, None)?, options);
            }
            let cells = Array2::from_shape_vec(shape, values(&header, data, count)?);
            from_matrix(cells.expect("the length fits"), options)
        }
        _ => Err(Flaw::NpyShape(header.shape.clone()).into()),
    }
}

/// One column, or condensed distances.
fn from_vector(mut values: Vec<f64>, options: &Options) -> Result<Reading, Error> {
    let items = item_count(values.len()).unwrap_or(0);
    match options.kind {
        None if items > 2 => Err(Doubt::Condensed { values: values.len(), items }.into()),
        Some(Kind::Distances) => Ok(square::distances(values, numbered(items))?.into()),
        Some(Kind::Similarities) => {
            let largest = values.iter().fold(0.0, |largest, value| value.max(largest));
            let to_itself = square::usual_self_similarity(largest);
            for value in &mut values {
                *value = to_itself - *value;
            }
            Ok(square::distances(values, numbered(items))?.into())
        }
        _ => {
            let column =
                Array2::from_shape_vec((values.len(), 1), values).expect("the length fits");
            from_numbers(Table::new(column, None, None)?, options)
        }
    }
}

fn from_matrix(cells: Array2<f64>, options: &Options) -> Result<Reading, Error> {
    match options.kind {
        Some(Kind::Trees) => Ok(Content::Linkage(Merges::from_matrix(cells.view())?).into()),
        Some(kind @ (Kind::Distances | Kind::Similarities)) => {
            Ok(Square::by_position(cells.view(), None)?.into_content(kind)?.into())
        }
        None if Merges::from_matrix(cells.view()).is_ok() => Err(Doubt::Linkage.into()),
        None if square::resembles_pairs(cells.view()) => Err(Doubt::Square.into()),
        _ => from_numbers(Table::new(cells, None, None)?, options),
    }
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
        return Err(Flaw::NpyHeaderNotPlain.into());
    }
    let mut data = bytes;
    let header =
        Header::from_reader(&mut data).map_err(|error| Flaw::NpyHeader(error.to_string()))?;
    let size = convert::<f64>(&header, &[], &mut [])?;
    let promised =
        header.shape.iter().fold(size as u128, |bytes, &side| bytes.saturating_mul(side as u128));
    if promised != data.len() as u128 {
        return Err(Flaw::NpyLength { promised, found: data.len() }.into());
    }
    if promised == 0 {
        return Err(cladix_core::Error::NoItems.into());
    }
    Ok((header, size, data))
}

fn values<T: Float>(header: &Header, data: &[u8], count: usize) -> Result<Vec<T>, Error> {
    let mut values = zeros(count as u128)?;
    convert(header, data, &mut values)?;
    Ok(values)
}

/// NumPy's name for the type of the values, with its byte order.
fn type_name(header: &Header) -> &str {
    header.type_descriptor.as_string().map_or("", String::as_str)
}

fn type_code(header: &Header) -> &str {
    type_name(header).trim_start_matches(['<', '>', '|', '='])
}

/// Converts `data` into `out`, and returns the size of one value.
fn convert<T: Float>(header: &Header, data: &[u8], out: &mut [T]) -> Result<usize, Error> {
    let big_endian = type_name(header).starts_with('>');
    macro_rules! each {
        ($type:ty, $widen:expr) => {{
            for (out, &bytes) in out.iter_mut().zip(data.as_chunks().0) {
                *out = T::of($widen(if big_endian {
                    <$type>::from_be_bytes(bytes)
                } else {
                    <$type>::from_le_bytes(bytes)
                }));
            }
            size_of::<$type>()
        }};
    }
    Ok(match type_code(header) {
        "f8" => each!(f64, f64::from),
        "f4" => each!(f32, f64::from),
        "f2" => each!(half::f16, |value: half::f16| f64::from(value.to_f32_const())),
        "i8" => each!(i64, |value| value as f64),
        "i4" => each!(i32, f64::from),
        "i2" => each!(i16, f64::from),
        "i1" => each!(i8, f64::from),
        "u8" => each!(u64, |value| value as f64),
        "u4" => each!(u32, f64::from),
        "u2" => each!(u16, f64::from),
        "u1" | "b1" => each!(u8, f64::from),
        _ => return Err(Flaw::NpyType(header.type_descriptor.to_string()).into()),
    })
}
