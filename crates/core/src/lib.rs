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

mod cgroup;
mod condensed;
mod distances;
mod error;
mod float;
mod labelled;
mod listed;
mod merges;
mod names;
mod number;
mod partition;
mod progress;
mod remedy;
mod table;
mod union_find;

pub use condensed::Condensed;
pub use distances::{Distances, Subset};
pub use error::{Error, MergeFault};
pub use float::Float;
pub use labelled::Labelled;
pub use listed::ListedDistances;
#[doc(inline)]
pub use memory::{Buffer, Bytes};
pub use merges::{Link, Merge, Merges, linkage_matrix};
pub use names::{Explain, Names, UnknownName};
pub use ndarray;
pub use partition::Partition;
pub use progress::{Progress, Silent, Stage};
pub use remedy::{Remedy, Setting, Suggested, Wording};
#[cfg(feature = "sparse")]
pub use sprs;
pub use table::{Annotation, Cells, Table, Values, numbered};
pub use union_find::UnionFind;

// The toolbox of the sibling crates. It may change in any release.
#[doc(hidden)]
pub mod math;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod precompiled;
#[doc(hidden)]
pub mod simd;

#[doc(hidden)]
pub use {
    condensed::{item_count, pair_count, split_rows},
    distances::{Block, block_by_pairs, unit_factor},
    names::{counted, parse_name, some_of, visible},
    number::{push_exact, rounded},
    progress::{Meter, Pace},
};
