//! The tests of `cladix-ordination`.

mod laws;
mod peers;
