//! Agglomerative clustering: which clusters merge, and at what height.
//!
//! [`linkage`] does the usual job. The engines behind [`Linker`] give more control: [`Matrix`] is
//! the fast one and [`Textbook`] the obvious one that judges it. They take a [`Method`] or a
//! [`Rule`] of your own. [`Points`] clusters rows of numbers without a matrix, and so does
//! [`single_linkage`] for any distances.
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

mod error;
#[cfg(feature = "kodama")]
mod kodama;
mod linker;
mod matrix;
mod method;
mod points;
mod record;
mod replay;
mod rule;
mod steps;
mod textbook;

pub use cladix_core::{
    Condensed, Distances, Float, Link, Merge, Merges, Progress, Silent, Stage, ndarray,
};
pub use cladix_metrics::{Items, Measure};
pub use error::Error;
#[cfg(feature = "kodama")]
pub use kodama::Kodama;
pub use linker::{Input, Linker, Workspace};
pub use matrix::{Matrix, single_linkage};
pub use method::Method;
pub use points::Points;
pub use replay::replay;
pub use rule::{Kind, Rule, Space, Update};
pub use steps::{Step, steps};
pub use textbook::Textbook;

/// Clusters `distances` with the [`Matrix`] engine, in O(n²) time.
///
/// A [`Condensed`] passed by value is overwritten in place. Anything borrowed is first stored in a
/// matrix of our own.
///
/// # Errors
/// There are no items, a distance is invalid, or the matrix does not fit in memory.
pub fn linkage<'a, T: Float>(
    distances: impl Into<Input<'a, T>>,
    rule: impl Rule<T>,
) -> Result<Merges, Error> {
    Matrix(rule).link_with(distances.into(), &mut Workspace::default(), &Silent)
}
