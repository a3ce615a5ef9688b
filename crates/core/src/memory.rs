//! Large allocations that fail with an error instead of ending the process.

use std::cell::Cell;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use bytemuck::Zeroable;

use crate::{Error, cgroup};

/// Asking the system what is free takes 0.1 ms, so smaller needs are simply tried.
const ASK_FROM: u128 = 64 << 20;

thread_local! {
    static IS_ATTEMPTING: Cell<bool> = const { Cell::new(false) };
}

/// An amount of memory, printed in decimal units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u128);

impl Bytes {
    /// The size of `count` values of type `T`.
    pub fn of<T>(count: u128) -> Self {
        Self(count.saturating_mul(size_of::<T>() as u128))
    }

    /// `Ok` unless this is more than the machine, its container or `ulimit` allows.
    pub fn check_available(self) -> Result<(), Error> {
        if self.0 < ASK_FROM {
            return Ok(());
        }
        self.check_free()?;
        // Only an attempt shows a limit set by `ulimit`. Memory that is never written costs nothing.
        let mut trial = Vec::<u8>::new();
        let granted = usize::try_from(self.0)
            .is_ok_and(|size| attempt(|| trial.try_reserve_exact(size)).is_ok());
        std::hint::black_box(&trial);
        granted.then_some(()).ok_or(Error::OutOfMemory { needed: self, available: None })
    }

    /// `Ok` unless this is more than the machine or its container has free. The system would grant
    /// that much, and end the process once it is used.
    #[doc(hidden)]
    #[inline]
    pub fn check_free(self) -> Result<(), Error> {
        if self.0 < ASK_FROM || !sysinfo::IS_SUPPORTED_SYSTEM {
            return Ok(());
        }
        match free() {
            free if self > free => Err(Error::OutOfMemory { needed: self, available: Some(free) }),
            _ => Ok(()),
        }
    }
}

fn free() -> Bytes {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container = cgroup::room(Path::new("/")).unwrap_or(u64::MAX);
    Bytes(system.available_memory().min(in_container).into())
}

/// Runs an `allocation` that reports its own failure, as `try_reserve` does.
pub fn attempt<R>(allocation: impl FnOnce() -> R) -> R {
    let was_attempting = IS_ATTEMPTING.replace(true);
    let result = allocation();
    IS_ATTEMPTING.set(was_attempting);
    result
}

/// Whether this thread is within an [`attempt`]. If it is not, a failed allocation aborts the process,
/// which a program's allocator may forestall.
pub fn is_attempting() -> bool {
    IS_ATTEMPTING.get()
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = ["bytes", "kB", "MB", "GB", "TB", "PB"];
        let step = (self.0.max(1).ilog10() as usize / 3).min(units.len() - 1);
        let amount = self.0 as f64 / 1000f64.powi(step as i32);
        write!(f, "{amount:.*} {}", usize::from(step > 0 && amount < 100.0), units[step])
    }
}

/// `count` zeros, or [`Error::OutOfMemory`]. A large vector takes no memory until it is written.
pub fn zeros<T: Zeroable>(count: u128) -> Result<Vec<T>, Error> {
    let needed = Bytes::of::<T>(count);
    needed.check_available()?;
    let zeros = usize::try_from(count)
        .ok()
        .and_then(|count| attempt(|| bytemuck::try_zeroed_vec(count)).ok());
    Ok(in_huge_pages(zeros.ok_or(Error::OutOfMemory { needed, available: None })?))
}

/// An empty vector with room for `count` values, for memory that is about to be filled.
pub fn room<T>(count: usize) -> Vec<T> {
    in_huge_pages(Vec::with_capacity(count))
}

/// Asks for huge pages, which fault five times faster and spare a walk down a column many misses.
#[allow(unsafe_code)]
fn in_huge_pages<T>(values: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = values.as_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let whole_pages = (values.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE;
        if whole_pages > 0 {
            let start = start.wrapping_add(skipped).cast_mut().cast();
            // SAFETY: the range lies within the vector's allocation, and the advice changes no byte.
            unsafe { libc::madvise(start, whole_pages * HUGE_PAGE, libc::MADV_HUGEPAGE) };
        }
    }
    values
}

/// Memory for a matrix, which can be kept for the next one.
#[derive(Clone, Debug)]
pub struct Buffer<T>(Vec<T>);

impl<T: Zeroable> Buffer<T> {
    /// The first `count` values, whatever they are, after growing the buffer if it is shorter.
    #[doc(hidden)]
    pub fn reuse(&mut self, count: u128) -> Result<&mut [T], Error> {
        if (self.len() as u128) < count {
            self.0 = Vec::new();
            self.0 = zeros(count)?;
        }
        Ok(&mut self[..count as usize])
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self(values)
    }
}

impl<T> From<Buffer<T>> for Vec<T> {
    fn from(buffer: Buffer<T>) -> Self {
        buffer.0
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
