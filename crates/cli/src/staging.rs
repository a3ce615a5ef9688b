//! The files that are being written, kept where a sudden end can reach them.
//!
//! Outside Linux, and on some of its file systems, such a file has a temporary name until it is whole.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cladix::io::Output;

/// A write under way gets so many milliseconds to finish before its file is given up on.
const MOST_TRIES: usize = 2000;

static FILES: Mutex<Vec<Option<Output>>> = Mutex::new(Vec::new());

/// A file that takes the place of the old one on [`Staged::commit`], or else leaves no trace.
pub struct Staged(usize);

impl Staged {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut files = files();
        files.reserve(1);
        files.push(Some(Output::open(path)?));
        Ok(Self(files.len() - 1))
    }

    pub fn commit(self) -> io::Result<()> {
        let mut files = files();
        files[self.0].take().expect("only a commit or a drop takes it").commit()
    }

    fn with_file<R>(&self, action: impl FnOnce(&mut Output) -> R) -> R {
        action(files()[self.0].as_mut().expect("only a commit or a drop takes it"))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_file(|file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_file(Write::flush)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        files()[self.0] = None;
    }
}

/// Removes every unfinished file, for a process that is about to end. Whoever goes on writing waits
/// for that end.
pub fn abandon_all() {
    // The lock may be held by this very thread, if it ran out of memory there.
    for _ in 0..MOST_TRIES {
        if let Ok(mut files) = FILES.try_lock() {
            files.clear();
            return std::mem::forget(files);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn files() -> MutexGuard<'static, Vec<Option<Output>>> {
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}
