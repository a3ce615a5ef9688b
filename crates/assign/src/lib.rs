//! Which cluster does a new item belong to?
//!
//! An [`Assigner`] is fitted to clustered rows, and then gives each new row its nearest cluster by the
//! [`Closeness`] of the method that made them. Nothing is fitted again, so an item's [`Placement`] does
//! not depend on the other new items. A [`Membership`] does the same from given distances.
//!
//! ```
//! use cladix_assign::{Assigner, Closeness, Measure, Partition, Silent, Training, ndarray::array};
//!
//! let training = Training {
//!     cells: &array![[0.0], [2.0], [10.0], [12.0]].into(),
//!     measure: Measure::Euclidean,
//!     options: Default::default(),
//!     partition: &Partition::from_numbers([0, 0, 1, 1]),
//!     closeness: Closeness::Centroid,
//! };
//! let placed = Assigner::fit(&training, &Silent)?.assign(&array![[20.0]].into(), &Silent)?[0];
//! assert_eq!((placed.cluster, placed.distance, placed.is_novel), (Some(1), 9.0, true));
//! # Ok::<(), cladix_assign::Error>(())
//! ```

mod assigner;
mod centroids;
mod closeness;
mod error;
mod membership;
mod nearest;
mod pass;
mod references;
mod rule;

pub use assigner::{Assigner, Training};
pub use cladix_core::{Cells, Merges, Partition, Progress, Silent, ndarray};
pub use cladix_metrics::{Measure, Options};
pub use closeness::Closeness;
pub use error::Error;
pub use membership::Membership;
pub use rule::Placement;
