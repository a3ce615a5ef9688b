//! What the tests and benchmarks of the crates share.
//!
//! It knows only `cladix-core`, so a crate that is tested alone builds none of its siblings.
//! [`strategy`] generates data that shrinks when a law fails; the functions here give fixed data.
//!
//! ```
//! use cladix_testkit::{assert_close, average_linkage, euclidean, heights, line};
//!
//! let merges = average_linkage(&euclidean(&line(&[0.0, 1.0, 3.0])));
//! assert_close(&heights(&merges), &[1.0, 2.5], 1e-15);
//! ```

mod assertions;
mod awkward;
mod generators;
mod machine;
mod many_columns;
#[cfg(feature = "peers")]
pub mod peers;
mod plain;
mod random;
pub mod strategy;

pub use assertions::{assert_close, assert_fails, assert_same_tree, flat, heights};
pub use awkward::{AWKWARD_LABELS, awkward};
pub use generators::{blobs, cells, csv, documents, line, noise, skewed};
pub use machine::{at_each_level, on_threads};
pub use many_columns::{decaying, embeddings, hard_shapes, sparse_bits};
pub use plain::{average_linkage, euclidean};
pub use random::Random;
pub use strategy::seeded;
