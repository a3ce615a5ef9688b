//! The tests of `cladix-linkage`.

mod auto;
mod common;
mod constrained;
mod density;
mod diana;
mod engines;
mod flexible;
mod listed;
mod matrix;
mod passes;
mod peers;
mod points;
mod screen;
mod weights;
