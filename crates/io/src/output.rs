use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Replaces the file at `path` with what `write` gives, whole or not at all.
///
/// A symbolic link is followed and kept. A device or a pipe is written as it stands.
pub fn write_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    match path.metadata() {
        Ok(existing) if !existing.is_file() => {
            return buffered(&mut OpenOptions::new().write(true).open(path)?);
        }
        Ok(existing) if existing.permissions().readonly() => {
            return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
        }
        _ => {}
    }
    let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or(path.to_owned()))?;
    buffered(&mut file)?;
    Ok(file.commit()?)
}
