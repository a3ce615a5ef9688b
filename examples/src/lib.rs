//! Has the Rust in the manual compiled and run as documentation tests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Library;
