//! The tests of `cladix-linkage`.

mod peers;
