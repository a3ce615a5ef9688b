//! Complete, average and weighted linkage of any distances, in bounded memory (after Loewenstein and
//! others 2008).
//!
//! One pass over all pairs gives each item a [list](crate::lists). Merges go on while the lists show
//! them, and a cost that only a bound is known for is computed from the clusters' members. Another
//! pass renews the lists when they run dry. As soon as the matrix of the clusters fits, a last pass
//! fills it, and the matrix engine finishes. Where lists gain little, a matrix of only the clusters
//! that will merge first does their work.

mod budget;
mod linker;
mod members;
mod pairs;
mod rest;
mod sweep;

use std::cmp::Reverse;

use cladix_core::{Distances, Link, Pace};

use crate::lists::{History, Listed, Refill};
use crate::merging::{Log, reciprocal};
use crate::{Error, Method};
pub use budget::Budget;
pub use linker::Passes;
pub use members::Members;
use pairs::Pairs;
pub use rest::Rest;
use sweep::Sweep;

/// A merged cluster keeps at most this many times the candidates of a new list.
const LONGEST: usize = 8;
/// A step has stalled if it merges fewer than one cluster in so many. Lists usually merge half.
const STALLED_BELOW_ONE_IN: usize = 5;

/// One tree to build. Each item of the `distances` stands for so many equal ones as `sizes` says.
#[derive(Clone, Copy)]
pub struct Passing<'a> {
    pub distances: &'a dyn Distances<f64>,
    pub sizes: &'a [f64],
    pub method: Method,
    pub budget: Budget,
    pub pace: &'a Pace<'a>,
}

/// Builds the tree, from the `first` lists if there are any yet.
pub fn link(job: Passing, mut first: Option<Refill>, log: &mut Log) -> Result<(), Error> {
    let most = job.budget.most_for_matrix;
    let mut history = History::new(job.sizes, job.method);
    // Below a quarter the matrix engine's time hardly counts, and the members' costs grow.
    let left = (job.sizes.len() / 4).clamp(1, most);
    loop {
        let lists = first.take().map_or_else(|| job.pass(&history), Ok)?;
        let floors = floors(&lists, job.sizes.len());
        let before = history.live_count();
        job.pace.begin(0.05);
        let source = Pairs::new(job.distances, job.budget);
        let mut clusters = Listed::new(source, history, lists, LONGEST * job.budget.list_length);
        reciprocal::link(&mut clusters, left, log)?;
        history = clusters.into_history();
        if (before - history.live_count()) * STALLED_BELOW_ONE_IN < before {
            job.merge_under_ceilings(&mut history, &floors, log)?;
        }
        if history.live_count() <= most {
            let all = history.live().collect();
            return job.merge_on_matrix(&mut history, all, f64::INFINITY, log);
        }
    }
}

/// For each of so many clusters, a cost that none of its merges will be below.
fn floors(lists: &Refill, count: usize) -> Vec<f64> {
    let mut floors = vec![0.0; count];
    for (cluster, list) in lists {
        let costs = list.candidates.iter().map(|candidate| candidate.cost);
        floors[*cluster as usize] = costs.fold(list.radius, f64::min);
    }
    floors
}

impl Passing<'_> {
    /// A new list for every cluster.
    fn pass(&self, history: &History) -> Result<Refill, Error> {
        let order = largest_first(history, history.live().collect());
        let members = Members::of(history, order.iter().copied());
        let ordered = (!members.items.is_sorted()).then(|| self.distances.subset(&members.items));
        let ordered = ordered.transpose()?;
        self.pace.begin(1.0 / (self.budget.passes_for(order.len()) + 1.3));
        let sweep = Sweep::new(&members, ordered.as_deref().unwrap_or(self.distances));
        let mut lists = sweep.lists(self.budget.list_length, self.pace)?;
        for candidate in lists.iter_mut().flat_map(|list| &mut list.candidates) {
            candidate.node = order[candidate.node as usize];
        }
        Ok(order.into_iter().zip(lists).collect())
    }

    /// Gives a matrix to as many clusters as fit, those with the lowest `floors`, and takes its merges
    /// up to the next floor. That goes on while it gains much and the rest do not fit.
    ///
    /// Lists cannot follow a hub that takes in one item after another. This computes each pair of
    /// the hub about once.
    fn merge_under_ceilings(
        &self,
        history: &mut History,
        floors: &[f64],
        log: &mut Log,
    ) -> Result<(), Error> {
        let most = self.budget.most_for_matrix;
        while history.live_count() > most {
            let before = history.live_count();
            let floor = |cluster: u32| floors[cluster as usize].max(history.cost(cluster));
            let mut lowest: Vec<u32> = history.live().collect();
            lowest.sort_by(|&a, &b| floor(a).total_cmp(&floor(b)));
            let ceiling = floor(lowest[most]);
            lowest.truncate(most);
            self.pace.begin(most as f64 / (before + 2 * most) as f64);
            Passing { pace: &Pace::new(self.pace), ..*self }
                .merge_on_matrix(history, lowest, ceiling, log)?;
            if (before - history.live_count()) * STALLED_BELOW_ONE_IN < most {
                break;
            }
        }
        Ok(())
    }

    /// Makes the merges of some `clusters` that cost no more than the `ceiling`.
    fn merge_on_matrix(
        &self,
        history: &mut History,
        clusters: Vec<u32>,
        ceiling: f64,
        log: &mut Log,
    ) -> Result<(), Error> {
        let order = largest_first(history, clusters);
        let rest = Rest {
            members: Members::of(history, order.iter().copied()),
            sizes: order.iter().map(|&cluster| history.size(history.node_of(cluster))).collect(),
        };
        // Rounding can put a merge just below one that it depends on.
        let mut is_above = vec![false; order.len()];
        for Link { a, b, height } in rest.link(self.distances, self.method, self.pace)? {
            is_above[a] |= is_above[b] || height > ceiling;
            if !is_above[a] {
                history.merge(order[a], order[b], height);
                log.merge(order[a], order[b], height)?;
            }
        }
        Ok(())
    }
}

fn largest_first(history: &History, mut clusters: Vec<u32>) -> Vec<u32> {
    clusters.sort_by_key(|&cluster| Reverse(history.leaves(history.node_of(cluster))));
    clusters
}
