//! The tests of `cladix-text`.

mod laws;
mod settings;
