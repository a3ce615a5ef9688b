//! The tests of `cladix-linkage`.

mod auto;
mod common;
mod density;
mod engines;
mod matrix;
mod passes;
mod peers;
mod points;
mod screen;
mod weights;
