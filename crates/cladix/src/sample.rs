//! The items that stand for all, when those are too many to take every pair.

use cladix_consensus::Sampler;
use cladix_core::{Distances, Partition};

/// Up to this many items every pair is taken, whatever it costs.
const ALWAYS_ALL_PAIRS: usize = 25_000;
/// Beyond, they are while that takes no more cycles than this: six seconds on two busy cores. The
/// limit does not follow the machine, so that results do not.
const MOST_CYCLES: f64 = 2e10;
/// The cycles that summing a distance adds to computing it.
const CYCLES_TO_SUM: usize = 2;

/// The items of a sample. Of those taken within clusters, a fifth are shared out equally, so that a
/// small cluster is taken whole, and the rest by size.
const SIZE: usize = 12_500;
const SHARED_EQUALLY: usize = SIZE / 5;

/// Whether so many `passes` over all pairs would take too long.
pub fn is_needed(distances: &dyn Distances<f64>, passes: usize) -> bool {
    are_too_many(distances.items(), distances, passes)
}

/// Whether so many `passes` over the pairs of some `items` of `distances` would take too long.
pub fn are_too_many(items: usize, distances: &dyn Distances<f64>, passes: usize) -> bool {
    let cycles_per_pair = passes * (distances.cost() + CYCLES_TO_SUM);
    items > ALWAYS_ALL_PAIRS && (items as f64).powi(2) * cycles_per_pair as f64 > MOST_CYCLES
}

/// Any of so many `items` alike, ascending.
pub fn uniform(items: usize, seed: u64) -> Vec<usize> {
    let mut rows = sampler(seed).distinct(SIZE, items);
    rows.sort_unstable();
    rows
}

/// Members of each cluster in turn, ascending within it: at least two, unless it has just one.
pub fn within_clusters(partition: &Partition, seed: u64) -> Vec<usize> {
    let assigned = partition.items() - partition.unassigned();
    let mut sampler = sampler(seed);
    let mut rows = Vec::new();
    for members in partition.members() {
        let by_size = (SIZE - SHARED_EQUALLY) * members.len() / assigned;
        let count = (by_size + SHARED_EQUALLY / partition.count()).max(2);
        let mut places = sampler.distinct(count, members.len());
        places.sort_unstable();
        rows.extend(places.into_iter().map(|place| members[place]));
    }
    rows
}

/// On a stream that no replicate has.
fn sampler(seed: u64) -> Sampler {
    Sampler::new(seed, u64::MAX)
}
