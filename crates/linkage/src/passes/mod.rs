//! Complete, average and weighted linkage of any distances, in bounded memory (after Loewenstein and
//! others 2008).
//!
//! One pass over all pairs gives each item a [list](crate::lists). Merges go on while the lists show
//! them, and a cost that only a bound is known for is computed from the clusters' members. Another
//! pass renews the lists when they run dry. As soon as the matrix of the clusters fits, a last pass
//! fills it, and the matrix engine finishes.

mod linker;
mod members;
mod sweep;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cladix_core::{Bytes, Distances, Link, Pace, pair_count};

use crate::lists::{Candidate, History, Listed, Refill, Source};
use crate::merging::{Log, Query, reciprocal};
use crate::record::Record;
use crate::rule::Scale;
use crate::{Error, Method};
pub use linker::Passes;
pub use members::Members;
use members::Scratch;
use sweep::Sweep;

/// What a candidate takes at the end of a pass, in its list and in the room where it was collected.
const BYTES_PER_CANDIDATE: u128 = 48;
/// Lists are no shorter for want of memory. They then take no more than a row of 48 columns.
const SHORTEST_LIST: usize = 8;
const LONGEST_LIST: usize = 128;
/// Fetching an item for a small block takes as long as this many pairs in a large one.
const PAIRS_PER_FETCH: usize = 40;
/// About how many times fewer the clusters are after one pass, on a Gaussian cloud and on random bits.
const SHRINKAGE: f64 = 2.1;
/// What the matrix engine takes for a pair, in the units of [`Distances::cost`].
const MATRIX_CYCLES: u128 = 4;

/// How the memory of a job is shared out.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub list_length: usize,
    /// The most clusters whose matrix fits.
    pub most_for_matrix: usize,
}

impl Budget {
    pub fn new(items: usize, max_memory: Bytes, list_length: Option<usize>) -> Self {
        let per_candidate = BYTES_PER_CANDIDATE * items as u128;
        let affordable = usize::try_from(max_memory.0 / 2 / per_candidate).unwrap_or(usize::MAX);
        // The matrix engine needs a tenth more, and memory that lists have freed may stay with us.
        let values = max_memory.0 / 10 * 8 / size_of::<f64>() as u128;
        Self {
            list_length: list_length.unwrap_or(affordable.clamp(SHORTEST_LIST, LONGEST_LIST)),
            most_for_matrix: ((2 * values).isqrt() as usize).max(1),
        }
    }

    /// About how many passes fill lists before the last fills the matrix.
    pub fn passes_for(&self, clusters: usize) -> f64 {
        (clusters as f64 / self.most_for_matrix as f64).log(SHRINKAGE).ceil().max(1.0)
    }
}

/// One tree to build. Each item of the `distances` stands for so many equal ones as `sizes` says.
pub struct Passing<'a> {
    pub distances: &'a dyn Distances<f64>,
    pub sizes: &'a [f64],
    pub method: Method,
    pub budget: Budget,
    pub pace: &'a Pace<'a>,
}

/// Builds the tree, from the `first` lists if there are any yet.
pub fn link(job: Passing, first: Option<Refill>, log: &mut Log) -> Result<(), Error> {
    let Passing { distances, sizes, method, budget, pace } = job;
    let mut source = Pairs { job, spent: AtomicUsize::new(0) };
    let first = match first {
        Some(lists) => lists,
        None => source.pass(&History::new(sizes, method))?,
    };
    pace.begin(0.1);
    let mut clusters = Listed::new(source, sizes, method, first, 8 * budget.list_length);
    // Below a quarter the matrix engine's time hardly counts, and the members' costs grow.
    let left = (sizes.len() / 4).clamp(1, budget.most_for_matrix);
    reciprocal::link(&mut clusters, left, log)?;
    let history = clusters.into_history();
    let order = largest_first(&history);
    let rest = Rest {
        members: Members::of(&history, order.iter().copied()),
        sizes: order.iter().map(|&cluster| history.size(history.node_of(cluster))).collect(),
    };
    for Link { a, b, height } in rest.link(distances, method, pace)? {
        log.merge(order[a], order[b], height)?;
    }
    Ok(())
}

/// The clusters that are left for the matrix engine, with the largest first.
pub struct Rest {
    pub members: Members,
    pub sizes: Vec<f64>,
}

impl Rest {
    /// Their merges, by position, with children before parents.
    pub fn link(
        self,
        distances: &dyn Distances<f64>,
        method: Method,
        pace: &Pace,
    ) -> Result<Vec<Link>, Error> {
        let count = self.sizes.len();
        if count == 1 {
            return Ok(Vec::new());
        }
        pace.begin(share_of_last_pass(distances, count));
        let ordered = distances.subset(&self.members.items)?;
        let mut matrix = Sweep::new(&self.members, &*ordered).matrix(pace)?;
        drop(ordered);
        pace.begin(1.0);
        let mut record = Record::new(count, Scale::none(), pace);
        let original = (None, Scale::none());
        crate::matrix::link_reducible(&mut matrix, self.sizes, original, &method, &mut record)?;
        Ok(record.into_links())
    }
}

/// The share of the finish on a matrix of so many `clusters` that goes to filling it.
fn share_of_last_pass(distances: &dyn Distances<f64>, clusters: usize) -> f64 {
    let pass = (pair_count(distances.items()) * distances.cost() as u128) as f64;
    pass / (pass + (MATRIX_CYCLES * pair_count(clusters)) as f64)
}

fn largest_first(history: &History) -> Vec<u32> {
    let mut order: Vec<u32> = history.live().collect();
    order.sort_by_key(|&cluster| Reverse(history.leaves(history.node_of(cluster))));
    order
}

/// The pairs of items as the source of lists and costs.
struct Pairs<'a> {
    job: Passing<'a>,
    /// The work on single costs since the last pass, in pairs.
    spent: AtomicUsize,
}

impl Pairs<'_> {
    fn pass(&mut self, history: &History) -> Result<Refill, Error> {
        let Passing { distances, budget, pace, .. } = self.job;
        let order = largest_first(history);
        let members = Members::of(history, order.iter().copied());
        let ordered = (!members.items.is_sorted()).then(|| distances.subset(&members.items));
        let ordered = ordered.transpose()?;
        pace.begin(1.0 / (budget.passes_for(order.len()) + 1.5));
        let sweep = Sweep::new(&members, ordered.as_deref().unwrap_or(distances));
        let mut lists = sweep.lists(budget.list_length, pace)?;
        pace.begin(0.0);
        for candidate in lists.iter_mut().flat_map(|list| &mut list.candidates) {
            candidate.node = order[candidate.node as usize];
        }
        *self.spent.get_mut() = 0;
        Ok(order.into_iter().zip(lists).collect())
    }

    fn fits(&self, history: &History) -> bool {
        history.live_count() <= self.job.budget.most_for_matrix
    }
}

impl Source for Pairs<'_> {
    const BATCH: usize = 4;

    fn effort(&self) -> usize {
        20 * self.job.budget.list_length + 10 * PAIRS_PER_FETCH * self.job.distances.cost()
    }

    fn measure(
        &self,
        history: &History,
        cluster: u32,
        candidates: &mut [Candidate],
    ) -> Result<(), Error> {
        let others = candidates.iter().map(|candidate| history.cluster_of(candidate.node));
        let members = Members::of(history, [cluster].into_iter().chain(others));
        let columns = 1..members.count();
        let pairs = members.places(0..1).len() * members.places(columns.clone()).len();
        self.spent.fetch_add(pairs + PAIRS_PER_FETCH * members.items.len(), Relaxed);
        let distances = self.job.distances.subset(&members.items)?;
        members.costs(&*distances, 0..1, columns, &mut Scratch::default(), |_, costs| {
            for (candidate, &cost) in candidates.iter_mut().zip(costs) {
                candidate.cost = cost;
            }
        })
    }

    fn effort_to_refill(&self, _: &History, _: usize) -> usize {
        usize::MAX
    }

    fn refill(&mut self, history: &History, _: &[Query], _: &Log) -> Result<Refill, Error> {
        if self.fits(history) { Ok(Refill::new()) } else { self.pass(history) }
    }

    fn is_spent(&self, history: &History) -> bool {
        let pass = pair_count(self.job.distances.items()) as usize;
        self.spent.load(Relaxed) > if self.fits(history) { pass / 8 } else { pass }
    }
}
