//! The library's tests. They share one binary, because every binary compiles the vector kernels anew.

mod common;
mod consensus;
mod engines;
mod inputs;
mod metrics;
mod peers;
mod points;
mod texts;
mod trees;
