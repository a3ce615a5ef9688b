//! The members' distances as the source of exact costs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cladix_core::{Distances, pair_count};

use super::budget::Budget;
use super::members::{Members, Scratch};
use crate::Error;
use crate::lists::{Candidate, History, Refill, Source};
use crate::merging::{Log, Query};

/// Fetching an item for a small block takes as long as this many pairs in a large one.
const PAIRS_PER_FETCH: usize = 40;

pub struct Pairs<'a> {
    distances: &'a dyn Distances<f64>,
    budget: Budget,
    /// The work so far, in pairs.
    spent: AtomicUsize,
}

impl<'a> Pairs<'a> {
    pub fn new(distances: &'a dyn Distances<f64>, budget: Budget) -> Self {
        Self { distances, budget, spent: AtomicUsize::new(0) }
    }
}

impl Source for Pairs<'_> {
    const BATCH: usize = 4;
    const STEPS: usize = 8;

    fn effort(&self) -> usize {
        20 * self.budget.list_length + 10 * PAIRS_PER_FETCH * self.distances.cost()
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
        let distances = self.distances.subset(&members.items)?;
        members.costs(&*distances, 0..1, columns, &mut Scratch::default(), |_, costs| {
            for (candidate, &cost) in candidates.iter_mut().zip(costs) {
                candidate.cost = cost;
            }
        })
    }

    fn effort_to_refill(&self, _: &History, _: usize) -> usize {
        usize::MAX
    }

    /// A few lists cost nearly as much as all, so the merging ends and a new pass follows.
    fn refill(&mut self, _: &History, _: &[Query], _: &Log) -> Result<Refill, Error> {
        Ok(Refill::new())
    }

    /// Measuring for a whole pass, not an eighth, would leave only a tenth fewer clusters.
    fn is_spent(&self) -> bool {
        self.spent.load(Relaxed) as u128 > pair_count(self.distances.items()) / 8
    }
}
