//! The laws of `cladix-core`.

mod data;
mod vectors;
