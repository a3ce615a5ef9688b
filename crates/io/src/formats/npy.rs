//! NumPy's array files.

use cladix_core::memory::zeros;
use cladix_core::{Cells, Float};
use ndarray::{Array2, ShapeBuilder};
use ndarray_npy::npy::header::Header;

use super::array::Numbers;
use crate::{Error, Flaw};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's header for an array of numbers is 128 bytes.
const LONGEST_HEADER: usize = 1024;

pub fn read(bytes: &[u8]) -> Result<Numbers, Error> {
    let (header, size, data) = split(bytes)?;
    let count = data.len() / size;
    let [height, width] = match header.shape[..] {
        [_] => return Ok(Numbers::Vector(values(&header, data, count)?)),
        [height, width] => [height, width],
        _ => return Err(Flaw::NpyShape(header.shape.clone()).into()),
    };
    let shape = (height, width).set_f(header.layout.is_fortran());
    if matches!(type_code(&header), "f4" | "f2") {
        let cells = Array2::from_shape_vec(shape, values(&header, data, count)?);
        return Ok(Numbers::Dense(Cells::narrow(cells.expect("the length fits"))));
    }
    let cells = Array2::from_shape_vec(shape, values(&header, data, count)?);
    Ok(Numbers::Dense(cells.expect("the length fits").into()))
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
