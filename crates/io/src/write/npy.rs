use std::io::{self, Write};

use ndarray::ArrayViewD;
use ndarray_npy::WriteNpyExt;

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
