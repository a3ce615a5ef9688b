//! Is this clustering any good, and what sets each cluster apart?
//!
//! An index that has no value, such as the silhouette of one cluster, is `None`.
//!
//! ```
//! use cladix_quality::{Condensed, Partition, silhouette};
//!
//! // The points 0, 1 and 10 on a line.
//! let distances = Condensed::new(vec![1.0, 10.0, 9.0])?;
//! let widths = silhouette(&distances, &Partition::from_numbers([0, 0, 1]))?.unwrap();
//! assert_eq!(widths.items[0], 0.9);
//! assert!(silhouette(&distances, &Partition::from_numbers([0, 0, 0]))?.is_none());
//! # Ok::<(), cladix_core::Error>(())
//! ```

mod agreement;
mod indices;
mod profile;
mod sweep;

pub use agreement::{adjusted_rand, cophenetic_agreement, robinson_foulds};
pub use cladix_core::{Cells, Condensed, Distances, Error, Partition};
pub use cladix_tree::Tree;
pub use indices::{Indices, Silhouette, height_gap, indices, silhouette};
pub use profile::{Contrast, contrasts, medoids};
