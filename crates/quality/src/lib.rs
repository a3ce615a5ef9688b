//! Is this clustering any good, and what sets each cluster apart?
//!
//! Everything here takes the clusters themselves, as a [`Partition`], whatever rule made them. An
//! item that is unassigned is left out, as if it were not in the data. An index that has no value,
//! such as the silhouette of one cluster, is `None`. An item may count as several: see [`Weights`].
//!
//! | Question | Answer |
//! |---|---|
//! | Are the clusters tight and apart? | [`silhouette`], [`indices`], [`height_gap`] |
//! | Which of many cuts is best, outliers aside? | [`Nest`] |
//! | Do they match other groups? | [`adjusted_rand`], [`agreement`], [`fowlkes_mallows`] |
//! | Do two trees agree? | [`robinson_foulds`], and more in [`cladix_tree::compare`] |
//! | What is each cluster like? | [`medoids`], [`contrasts`], [`Shares`] |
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
mod contrasts;
mod descent;
mod hypergeometric;
mod indices;
mod medoids;
mod nest;
mod outliers;
mod overlap;
mod shares;
mod silhouette;
mod sweep;
mod weights;

pub use agreement::{
    adjusted_rand, agreement, fowlkes_mallows, robinson_foulds, weighted_adjusted_rand,
};
pub use cladix_core::{Annotation, Cells, Condensed, Distances, Error, Partition};
pub use cladix_tree::Tree;
pub use contrasts::{Contrast, Contrasts, contrasts};
pub use indices::{Indices, Verdict, height_gap, indices};
pub use medoids::{medoids, weighted_medoids};
pub use nest::Nest;
pub use outliers::Standing;
pub use shares::{Share, Shares};
pub use silhouette::{Silhouette, silhouette, silhouette_widths};
pub use weights::Weights;
