//! What the cladix crates hand each other: plain data, checked where it enters.
//!
//! [`Distances`] is anything that knows how far apart its items are, and [`Condensed`] stores such
//! distances. Clustering turns them into [`Merges`].
//!
//! ```
//! use cladix_core::{Condensed, Distances};
//!
//! let distances = Condensed::new(vec![1.0, 3.0, 2.0])?;
//! assert_eq!((distances.items(), distances.pair(2, 0)), (3, 3.0));
//! assert!(Condensed::new(vec![1.0, f64::NAN, 2.0]).is_err());
//! # Ok::<(), cladix_core::Error>(())
//! ```

mod condensed;
mod distances;
mod error;
mod float;
pub mod memory;
mod merges;
mod names;
mod number;
pub mod parallel;
mod partition;
mod progress;
pub mod simd;
mod table;
mod union_find;

pub use condensed::{Condensed, item_count, pair_count, split_rows};
pub use distances::{Block, Distances, Subset, block_by_pairs, unit_factor};
pub use error::Error;
pub use float::Float;
pub use merges::{Link, Merge, Merges};
pub use names::{Explain, Names, UnknownName, counted, parse_name, some_of, visible};
pub use ndarray;
pub use number::{push_exact, rounded};
pub use partition::Partition;
pub use progress::{Progress, Silent, Stage};
#[cfg(feature = "sparse")]
pub use sprs;
pub use table::{Annotation, Cells, Table, Values, numbered};
pub use union_find::UnionFind;
