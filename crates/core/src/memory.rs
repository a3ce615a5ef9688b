//! Large allocations that fail with an error instead of ending the process.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::Error;

/// From here a buffer is mapped and asks for huge pages, which fault five times faster.
const MAP_FROM: u128 = 4 << 20;
/// Asking the system what is free takes 0.1 ms, so smaller needs are simply tried.
const ASK_FROM: u128 = 64 << 20;

/// An amount of memory, printed in decimal units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u128);

impl Bytes {
    /// The size of `count` values of type `T`.
    pub fn of<T>(count: u128) -> Self {
        Self(count.saturating_mul(size_of::<T>() as u128))
    }

    /// `Ok` unless this is more than the machine or its container has free.
    pub fn check_available(self) -> Result<(), Error> {
        if self.0 < ASK_FROM || !sysinfo::IS_SUPPORTED_SYSTEM {
            return Ok(());
        }
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        // A container's page cache counts as used, but gives way to us.
        let container = system.cgroup_limits().map(|c| c.total_memory.saturating_sub(c.rss));
        let available = Self(system.available_memory().min(container.unwrap_or(u64::MAX)).into());
        if self > available {
            return Err(Error::OutOfMemory { needed: self, available: Some(available) });
        }
        Ok(())
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = ["bytes", "kB", "MB", "GB", "TB", "PB"];
        let step = (self.0.max(1).ilog10() as usize / 3).min(units.len() - 1);
        let amount = self.0 as f64 / 1000f64.powi(step as i32);
        write!(f, "{amount:.*} {}", usize::from(step > 0 && amount < 100.0), units[step])
    }
}

/// A run of numbers, on the heap or in pages of its own.
#[derive(Debug)]
pub struct Buffer<T>(Storage<T>);

#[derive(Debug)]
enum Storage<T> {
    Heap(Vec<T>),
    Mapped(MmapMut),
}

impl<T: Pod> Buffer<T> {
    /// `count` zeros, or [`Error::OutOfMemory`]. A large buffer takes no memory until written.
    pub fn zeroed(count: u128) -> Result<Self, Error> {
        let needed = Bytes::of::<T>(count);
        if needed.0 < MAP_FROM {
            return Ok(vec![T::zeroed(); count as usize].into());
        }
        needed.check_available()?;
        let pages = usize::try_from(needed.0).ok().and_then(|size| MmapMut::map_anon(size).ok());
        let pages = pages.ok_or(Error::OutOfMemory { needed, available: None })?;
        // Only a hint: small pages give the same results.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self(Storage::Mapped(pages)))
    }

    /// The first `count` values, whatever they are, after growing the buffer if it is shorter.
    pub fn reuse(&mut self, count: u128) -> Result<&mut [T], Error> {
        if (self.len() as u128) < count {
            *self = Self::default();
            *self = Self::zeroed(count)?;
        }
        Ok(&mut self[..count as usize])
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(values: Vec<T>) -> Self {
        Self(Storage::Heap(values))
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.0 {
            Storage::Heap(values) => values,
            Storage::Mapped(pages) => bytemuck::cast_slice(pages),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Storage::Heap(values) => values,
            Storage::Mapped(pages) => bytemuck::cast_slice_mut(pages),
        }
    }
}
