//! The bytes of a file or a pipe.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use cladix_core::memory::{Bytes, zeros};
use cladix_core::parallel;

use crate::{Error, Problem};

/// The most bytes that a text file, a pipe or a decompressed file may hold: 4 GB.
pub const MOST_BYTES: u64 = 4_000_000_000;
/// What one thread copies at a time: a few huge pages.
const SHARE: usize = 8 << 20;

/// What errors call the input at `path`.
pub fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// The content of a file, or of standard input for `-`.
pub fn load(path: &Path) -> Result<Vec<u8>, Error> {
    if path == "-" {
        return read_limited(io::stdin().lock(), Vec::new());
    }
    let metadata = path.metadata()?;
    let size = if metadata.is_file() { metadata.len() } else { 0 };
    let is_npy = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    if size > MOST_BYTES && !is_npy {
        return Err(too_large());
    }
    if size > SHARE as u64 {
        return read_shared(path, size);
    }
    read_limited(File::open(path)?, with_room(size)?)
}

/// Copying from the system's cache takes a fifth of the time for a table, so threads share it.
fn read_shared(path: &Path, size: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = zeros(size.into())?;
    let threads = parallel::threads_for(bytes.len()).min(bytes.len().div_ceil(SHARE));
    let mut files = (0..threads).map(|_| File::open(path)).collect::<io::Result<Vec<_>>>()?;
    let shares = (0..).step_by(SHARE).zip(bytes.chunks_mut(SHARE));
    parallel::try_share(&mut files, shares, |file, (start, share)| {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(share)
    })?;
    Ok(bytes)
}

fn read_limited(reader: impl Read, mut bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    read_up_to(reader, MOST_BYTES + 1, &mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Appends what `reader` has, or the first so `many` bytes of it.
pub fn read_up_to(reader: impl Read, many: u64, bytes: &mut Vec<u8>) -> Result<(), Error> {
    match reader.take(many).read_to_end(bytes) {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
            Err(Problem::MemoryRanOut { read: Bytes(bytes.len() as u128) }.into())
        }
        Err(error) => Err(error.into()),
    }
}

/// An empty vector in which `size` bytes can be read without its growing.
pub fn with_room(size: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = zeros(u128::from(size) + 1)?;
    bytes.clear();
    Ok(bytes)
}

pub fn too_large() -> Error {
    Problem::TooLarge { limit: Bytes(MOST_BYTES.into()) }.into()
}
