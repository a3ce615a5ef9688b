//! Where do the items lie in two dimensions?
//!
//! Each method finds just its first two axes, by iteration. An axis points the way of its largest
//! loading, or for [`pcoa`] of its farthest item, so results do not flip from run to run.
//!
//! ```
//! use cladix_ordination::ndarray::array;
//!
//! let view = cladix_ordination::pca(&array![[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]].into())?;
//! assert!((view.points[2][0] - 5.0).abs() < 1e-12);
//! assert!((view.shares[0] - 1.0).abs() < 1e-12);
//! # Ok::<(), cladix_ordination::Error>(())
//! ```

mod columns;
mod error;
mod factors;
mod occupied;
mod pca;
mod pcoa;
mod weights;

pub use cladix_core::{Condensed, ndarray};
pub use columns::{columns, weighted_columns};
pub use error::Error;
pub use factors::{factors, weighted_factors};
pub use pca::{pca, weighted_pca};
pub use pcoa::{pcoa, pcoa_of_euclidean, weighted_pcoa, weighted_pcoa_of_euclidean};

/// Items in a plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Ordination {
    /// The place of each item. An axis that the data does not have is all zeros.
    pub points: Vec<[f64; 2]>,
    /// The share of the total variance on each axis. Together they are at most 1. They are NaN where
    /// [`pcoa`] cannot tell them within a few percent.
    pub shares: [f64; 2],
    /// Whether that total comes from a sample, as it may under [`pcoa`]. The points never do.
    pub estimated: bool,
}

impl Ordination {
    fn of_scores(scores: &ndarray::Array2<f64>, variances: [f64; 2], total: f64) -> Self {
        Self::new(&scores.column(0).to_vec(), &scores.column(1).to_vec(), variances, total)
    }

    fn new(x: &[f64], y: &[f64], variances: [f64; 2], total: f64) -> Self {
        let shares = variances.map(|variance| if total > 0.0 { variance / total } else { 0.0 });
        Self {
            points: x.iter().zip(y).map(|(x, y)| [x + 0.0, y + 0.0]).collect(),
            shares,
            estimated: false,
        }
    }
}
