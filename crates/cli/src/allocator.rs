//! The net under every allocation: where Rust would abort, the command ends with a message.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cladix::core::Error;
use cladix::core::memory::{Bytes, is_attempting};

use crate::ending;

static IS_GUARDING: AtomicBool = AtomicBool::new(false);

/// The system's allocator, which in the command never fails a caller that has no way to go on.
pub struct Guarded;

/// Says that the process is the command's to end.
pub fn start_guarding() {
    IS_GUARDING.store(true, Relaxed);
}

// SAFETY: every block comes from `System` and goes back to it, with the caller's own arguments. A
// request that is not passed on gets null, or the process ends without unwinding.
unsafe impl GlobalAlloc for Guarded {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        granted(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        granted(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        granted(size.saturating_sub(layout.size()), || unsafe {
            System.realloc(block, layout, size)
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of this same method.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The block from a `request` for so many further `bytes`.
#[inline]
fn granted(bytes: usize, request: impl FnOnce() -> *mut u8) -> *mut u8 {
    if !IS_GUARDING.load(Relaxed) {
        return request();
    }
    let needed = Bytes(bytes as u128);
    if let Err(Error::OutOfMemory { available, .. }) = needed.check_free() {
        return refused(needed, available);
    }
    let block = request();
    if block.is_null() { refused(needed, None) } else { block }
}

#[cold]
fn refused(needed: Bytes, available: Option<Bytes>) -> *mut u8 {
    if !is_attempting() {
        ending::for_lack_of_memory(needed, available);
    }
    std::ptr::null_mut()
}
