//! Exact trees of points in few dimensions, or in separate groups.
//!
//! Every algorithm here finds neighbours through the searches of an [`Index`](index::Index), a tree
//! of bounding boxes. Until the heights are recorded, all distances are squared.

mod centroids;
mod index;
mod linked;
mod neighbourhoods;
mod search;
mod spanning;
mod split;
mod walk;

use cladix_core::Pace;

use crate::cost::Cost;
use crate::distinct::Distinct;
use crate::merging::{Log, greedy, reciprocal};
use crate::{Error, Method};
use centroids::Centroids;
pub use linked::link_members;
pub use neighbourhoods::Boxed;
use split::Shape;

/// Puts neighbours close together, in the order of an index's leaves.
fn arrange(points: &mut Distinct, log: &mut Log) -> Shape {
    let shape = split::arrange(&points.cells, points.columns, &mut log.names);
    points.keep(&log.names);
    shape
}

/// Builds the tree under a method whose `cost` follows from the clusters' centres.
pub fn link(
    mut points: Distinct,
    method: Method,
    cost: Cost,
    pace: &Pace,
    log: &mut Log,
) -> Result<(), Error> {
    let shape = arrange(&mut points, log);
    pace.begin(1.0);
    match cost {
        Cost::OtherGroup => spanning::link(spanning::index(points, &shape), log),
        Cost::Squared => greedy::link(&mut Centroids::new(points, &shape, method, cost), log),
        _ => reciprocal::link(&mut Centroids::new(points, &shape, method, cost), 1, log),
    }
}
