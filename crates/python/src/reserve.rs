//! The net under every allocation, since Rust would end the interpreter if one failed.
//!
//! The library asks before it takes a large block. For all other blocks a job first sets some address
//! space aside, which costs no memory. If one of them is refused, that reserve is given up to make
//! room for it, and the job is stopped.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cladix::core::memory::{attempt, is_attempting};
use cladix::core::{Bytes, Error};
use cladix_cli::Guarded;

use crate::work::locked;

/// The library takes a block of up to this size without asking.
const LEAST: u128 = 64 << 20;

/// Nothing is allocated under this lock.
static SET_ASIDE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static IS_SPENT: AtomicBool = AtomicBool::new(false);

/// Room that is set aside until this is dropped. Jobs that run at once share the largest.
pub struct Reserve(usize);

impl Reserve {
    pub fn of(memory: Bytes) -> Result<Self, Error> {
        let needed = Bytes(LEAST + memory.0);
        let size = usize::try_from(needed.0).unwrap_or(usize::MAX);
        let mut room = Vec::new();
        attempt(|| room.try_reserve_exact(size))
            .map_err(|_| Error::OutOfMemory { needed, available: None })?;
        let mut set_aside = locked(&SET_ASIDE);
        IS_SPENT.store(false, Relaxed);
        if set_aside.capacity() >= size {
            return Ok(Self(0));
        }
        *set_aside = room;
        Ok(Self(size))
    }

    /// Whether memory has run out.
    pub fn is_spent() -> bool {
        IS_SPENT.load(Relaxed)
    }
}

impl Drop for Reserve {
    fn drop(&mut self) {
        let mut set_aside = locked(&SET_ASIDE);
        if set_aside.capacity() == self.0 {
            *set_aside = Vec::new();
        }
    }
}

/// The command's allocator, with a second try after the reserve is given up.
pub struct Reserving;

// SAFETY: every block comes from `Guarded` and goes back to it, with the caller's own arguments. A
// request that failed has changed nothing, so it may be made again.
unsafe impl GlobalAlloc for Reserving {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        granted(|| unsafe { Guarded.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        granted(|| unsafe { Guarded.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        granted(|| unsafe { Guarded.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of this same method.
        unsafe { Guarded.dealloc(block, layout) }
    }
}

#[inline]
fn granted(request: impl Fn() -> *mut u8) -> *mut u8 {
    let block = request();
    if !block.is_null() || is_attempting() {
        return block;
    }
    IS_SPENT.store(true, Relaxed);
    *locked(&SET_ASIDE) = Vec::new();
    request()
}
