//! How far apart are two items?
//!
//! A [`Measure`] is one of the standard metrics, with SciPy's name and values, computed for many
//! pairs at once with vector instructions. A [`Metric`] is any function of two items. Both give
//! [`Distances`], which are computed on demand until [`Condensed::of`] stores them.
//!
//! ```
//! use cladix_metrics::{Measure, ndarray::array, pdist};
//!
//! let rows = array![[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]];
//! assert_eq!(pdist(rows.view(), Measure::Euclidean)?.as_slice(), [5.0, 10.0, 5.0]);
//! # Ok::<(), cladix_metrics::Error>(())
//! ```

mod check;
mod embedding;
mod error;
mod fitted;
mod formula;
mod gaps;
mod kernels;
mod measure;
mod metric;
mod panels;
mod prepare;
mod rows;
#[cfg(feature = "words")]
mod scripts;
#[cfg(feature = "sparse")]
mod sparse;
mod subsample;
mod unrounded;
mod whiten;
#[cfg(feature = "words")]
mod words;

pub use cladix_core::{Condensed, Distances, Float, ndarray};
pub use embedding::{Embedding, Geometry};
pub use error::{Error, Note, Request, Requirement, RowFault};
pub use fitted::FittedMeasure;
pub use kernels::EARTH_RADIUS;
pub use measure::{Measure, Options};
pub use metric::{Items, Metric};
pub use rows::{RowDistances, cdist, pdist};
#[cfg(feature = "words")]
pub use scripts::scripts;
#[cfg(feature = "sparse")]
pub use sparse::SparseDistances;
pub use subsample::ColumnTotals;
#[cfg(feature = "words")]
pub use words::{WordLists, WordSimilarity};
