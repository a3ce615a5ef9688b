//! Agglomerative clustering: which clusters merge, and at what height.
//!
//! [`link_rows`] clusters rows of numbers and [`linkage`] distances. The engines behind [`Linker`]
//! give more control:
//!
//! | Engine | Takes | Is |
//! |---|---|---|
//! | [`Auto`] | Any [`Job`] and [`Method`] | The fastest of the next three that fits in memory |
//! | [`Matrix`] | Any distances, and a [`Rule`] of your own too | The fast one for a stored matrix |
//! | [`Points`] | Rows under a Euclidean measure or its kin | A tree of boxes or a [`screen`], with no matrix |
//! | [`Passes`], [`single_linkage`] | Any distances | A few passes over all pairs, in bounded memory |
//! | [`Constrained`] | A job with a [`Graph`] | The one in which only neighbours merge |
//! | [`Listed`] | [`ListedDistances`] | Single, complete or average linkage in memory linear in the list |
//! | [`Diana`], [`Flexible`] | Any distances | Divisive analysis; Lance and Williams's rule with a β |
//! | [`Hdbscan`](density::Hdbscan) | Any [`Job`] | Single linkage of mutual reachability, in linear memory |
//! | [`Textbook`] | As `Matrix` | The obvious one, which judges the others |
//!
//! ```
//! use cladix_linkage::{Condensed, Method, linkage};
//!
//! // The points 0, 1, 3 and 7 on a line.
//! let distances = Condensed::new(vec![1.0, 3.0, 7.0, 2.0, 6.0, 4.0])?;
//! let merges = linkage(&distances, Method::Complete)?;
//! assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 3.0, 7.0]);
//! # Ok::<(), cladix_linkage::Error>(())
//! ```
//!
//! # Ties
//! Every engine returns a legal tree, in which each merge joins a closest pair, and the same one on
//! every run and thread count. [`Textbook`] names a cluster by its lowest row and merges the lowest
//! (i, j) among equally close pairs, as R does. [`Matrix`] matches it for complete linkage; for
//! other methods, values that are equal on paper may differ in the last bit.

mod auto;
mod boxes;
mod constrained;
mod cost;
pub mod density;
mod diana;
mod distinct;
mod error;
mod flexible;
mod forecast;
mod graph;
mod job;
#[cfg(feature = "kodama")]
mod kodama;
mod kruskal;
mod linker;
mod listed;
mod lists;
mod lowest;
mod matrix;
mod merging;
mod method;
mod narrowed;
mod passes;
mod points;
mod record;
mod replay;
mod rule;
pub mod screen;
mod screened;
mod selection;
mod steps;
mod textbook;
mod weights;

pub use auto::{Auto, Engine, Forecast, Plan, Precision};
pub use cladix_core::{
    Bytes, Condensed, Distances, Float, Link, ListedDistances, Merge, Merges, Progress, Silent,
    Stage, ndarray,
};
pub use cladix_metrics::{Items, Measure};
pub use constrained::{Across, Constrained};
pub use diana::Diana;
pub use error::{DeviceFault, Error};
pub use flexible::Flexible;
pub use forecast::Route;
pub use graph::Graph;
pub use job::{Job, Rows};
#[cfg(feature = "kodama")]
pub use kodama::Kodama;
pub use linker::{Linker, Workspace};
pub use listed::Listed;
pub use matrix::{Matrix, single_linkage};
pub use method::Method;
pub use passes::Passes;
pub use points::Points;
pub use replay::replay;
pub use rule::{Kind, Rule, Space, Update};
pub use steps::{Step, steps};
pub use textbook::Textbook;
pub use weights::Copies;

/// The memory that an engine allows itself unless it is told otherwise: 4 GB.
pub const DEFAULT_MAX_MEMORY: Bytes = Bytes(4_000_000_000);

/// No cluster, node or place.
const NONE: u32 = u32::MAX;

/// Clusters `distances` with the [`Matrix`] engine, in O(n²) time.
///
/// A [`Condensed`] passed by value is overwritten in place. Anything borrowed is first stored in a
/// matrix of our own.
///
/// # Errors
/// There are no items, a distance is invalid, or the matrix does not fit in memory.
pub fn linkage<'a, T: Float>(
    distances: impl Into<Job<'a, T>>,
    rule: impl Rule<T>,
) -> Result<Merges, Error> {
    Matrix(rule).link_with(distances.into(), &mut Workspace::default(), &Silent)
}

/// Clusters `rows` of `f32` or `f64` with the fastest engine, as [`Auto`] picks it.
///
/// That takes from about n log n time in few columns to n² in many, and at most
/// [`DEFAULT_MAX_MEMORY`] besides a few copies of the rows, unless the method needs a matrix.
///
/// ```
/// use cladix_linkage::{Measure, Method, link_rows, ndarray::array};
///
/// let rows = array![[1.0f32, 0.0], [0.0, 2.0], [0.0, 5.0]];
/// let merges = link_rows(rows.view(), Measure::Cityblock, Method::Average)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [3.0, 4.5]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
///
/// # Errors
/// There are no rows, a cell is NaN or infinite, the measure is undefined for a row or a pair, or
/// the job does not fit in memory.
pub fn link_rows<'a>(
    rows: impl Into<Rows<'a>>,
    measure: Measure,
    method: Method,
) -> Result<Merges, Error> {
    Auto::new(method).link_with(Job::of_rows(rows, measure), &mut Workspace::default(), &Silent)
}
