//! What each way of finding neighbours offers.

use cladix_core::{Pace, Progress};

use crate::Error;
use crate::lists::List;
use crate::merging::Log;

/// The most candidates that are kept of a point's list, for the spanning tree.
pub const LONGEST_KEPT: usize = 64;
/// The neighbours that are held at once, for each point.
const HELD_PER_POINT: usize = 128;

/// Points, numbered from 0, and their costs: distances, or something that rises with them.
pub trait Neighbourhoods: Send {
    fn count(&self) -> usize;

    /// The `rank` nearest others of each of these `points`, nearest first. The points ascend, and the
    /// rank is from 1 to the number of others.
    fn nearest(
        &mut self,
        points: &[u32],
        rank: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Near>, Error>;

    /// The cost of the last of those, for every point.
    fn last_costs(&mut self, rank: usize, progress: &dyn Progress) -> Result<Vec<f64>, Error> {
        last_costs_by_lists(self, rank, progress)
    }

    /// Logs a minimum spanning tree, in which no edge costs less than the floor of either end.
    fn span(self: Box<Self>, floors: &[f64], log: &mut Log) -> Result<(), Error>;
}

/// A neighbour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Near {
    pub point: u32,
    pub cost: f64,
}

/// [`Neighbourhoods::last_costs`] as it is unless overridden.
pub fn last_costs_by_lists(
    all: &mut (impl Neighbourhoods + ?Sized),
    rank: usize,
    progress: &dyn Progress,
) -> Result<Vec<f64>, Error> {
    let points: Vec<u32> = (0..all.count() as u32).collect();
    let mut costs = Vec::with_capacity(points.len());
    for_each_list(all, &points, rank, progress, |_, nearest| costs.push(nearest[rank - 1].cost))?;
    Ok(costs)
}

/// Shows `visit` each of `points` in turn with its nearest, in linear memory however high the `rank`.
pub fn for_each_list(
    all: &mut (impl Neighbourhoods + ?Sized),
    points: &[u32],
    rank: usize,
    progress: &dyn Progress,
    mut visit: impl FnMut(u32, &[Near]),
) -> Result<(), Error> {
    let batches = points.chunks(all.count() * HELD_PER_POINT / rank);
    let pace = Pace::new(progress);
    for (left, batch) in (1..=batches.len()).rev().zip(batches) {
        pace.begin(1.0 / left as f64);
        let nearest = all.nearest(batch, rank, &pace)?;
        for (&point, nearest) in batch.iter().zip(nearest.chunks(rank)) {
            visit(point, nearest);
        }
    }
    Ok(())
}

/// Fills `out` with the cheapest of the exact candidates of `list`.
pub fn write_nearest(list: &List, out: &mut [Near]) {
    let exact = list.candidates.iter().filter(|candidate| candidate.is_exact);
    let mut keys: Vec<_> =
        exact.map(|candidate| (candidate.cost.to_bits(), candidate.node)).collect();
    keys.sort_unstable();
    for (&(cost, point), out) in keys[..out.len()].iter().zip(out) {
        *out = Near { point, cost: f64::from_bits(cost) };
    }
}
