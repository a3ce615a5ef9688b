use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// Linux follows no more links than this.
const MOST_LINKS: usize = 40;

/// A file that is replaced whole by [`Output::commit`], or else not at all.
///
/// A symbolic link is followed and kept. A device or a pipe is written as it stands.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("clusters.csv");
/// use std::io::Write;
///
/// let mut output = cladix_io::Output::open(&path)?;
/// writeln!(output, "label,cluster")?;
/// assert!(!path.exists());
/// output.commit()?;
/// assert_eq!(std::fs::read_to_string(&path)?, "label,cluster\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Output(Sink);

#[derive(Debug)]
enum Sink {
    Staged(AtomicWriteFile),
    Device(File),
}

impl Output {
    /// Starts the new content of `path`.
    ///
    /// # Errors
    /// The file or its folder may not be written.
    pub fn open(path: &Path) -> io::Result<Self> {
        if Self::is_stream(path) {
            return Ok(Self(Sink::Device(OpenOptions::new().append(true).open(path)?)));
        }
        if let Ok(existing) = path.metadata() {
            OpenOptions::new().write(true).open(path)?;
            if existing.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
        }
        let staged =
            AtomicWriteFile::open(behind_links(path)?).map_err(|error| match error.kind() {
                kind @ io::ErrorKind::PermissionDenied => {
                    io::Error::new(kind, "its folder may not be written")
                }
                _ => error,
            })?;
        Ok(Self(Sink::Staged(staged)))
    }

    /// Whether `path` is a device, a pipe, or a name for something that the process has open.
    pub fn is_stream(path: &Path) -> bool {
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|open| path.starts_with(open))
            || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Puts what was written in the place of the old file.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Sink::Staged(file) => file.commit(),
            Sink::Device(_) => Ok(()),
        }
    }

    fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Sink::Staged(file) => file.as_file_mut(),
            Sink::Device(file) => file,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

/// The file that `path` leads to, which need not exist.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its links form a loop"))
}
