//! The screen as the source of lists, for methods whose costs follow from the clusters' centres.

use super::search::{Searcher, Seeker};
use crate::Error;
use crate::lists::{Candidate, History, Refill, Source};
use crate::merging::{Log, Query};
use crate::screen::Join;

/// A cluster whose cost is sure to be this many times the lowest can wait. By its turn the others
/// are fewer, and a crowd of near-duplicates that it could not tell apart is one cluster.
const CAN_WAIT: f64 = 16.0;

pub struct Centres<'a> {
    searcher: Searcher<'a>,
    /// The clusters that have merged since the screen last heard.
    changed: Vec<u32>,
    /// The merges of this round, which are made together at its end.
    joins: Vec<Join>,
    list_length: usize,
}

impl<'a> Centres<'a> {
    pub fn new(searcher: Searcher<'a>, list_length: usize) -> Self {
        Self { searcher, changed: Vec::new(), joins: Vec::new(), list_length }
    }
}

impl Source for Centres<'_> {
    const BATCH: usize = 1;
    const STEPS: usize = 1;

    fn effort(&self) -> usize {
        3000 + 8 * self.searcher.sites.columns()
    }

    fn measure(
        &self,
        history: &History,
        cluster: u32,
        candidates: &mut [Candidate],
    ) -> Result<(), Error> {
        for candidate in candidates {
            let other = history.cluster_of(candidate.node);
            candidate.cost = self.searcher.sites.cost_of(cluster, other);
        }
        Ok(())
    }

    fn effort_to_refill(&self, history: &History, lists: usize) -> usize {
        (lists + 3) * history.live_count() * (2 + self.searcher.sites.columns() / 32)
    }

    fn refill(&mut self, _: &History, dry: &[Query], log: &Log) -> Result<Refill, Error> {
        self.searcher.update(&mut self.changed)?;
        let highest =
            CAN_WAIT * dry.iter().fold(f64::INFINITY, |lowest, query| query.cost.min(lowest));
        let due = dry.iter().filter(|query| query.cost <= highest);
        let mut seekers: Vec<Seeker> = due.map(|query| Seeker::new(query.cluster)).collect();
        let progress = log.standing();
        self.searcher.search(&mut seekers, self.list_length, &progress)?;
        let lowest =
            seekers.iter().fold(f64::INFINITY, |lowest, seeker| seeker.best_cost().min(lowest));
        let is_due = |seeker: &&mut Seeker| {
            !seeker.is_satisfied() && seeker.list.radius <= CAN_WAIT * lowest
        };
        let due = seekers.iter_mut().filter(is_due).collect();
        self.searcher.exhaust(due, self.list_length, &progress)?;
        Ok(seekers.into_iter().map(|seeker| (seeker.cluster, seeker.list)).collect())
    }

    fn merge(&mut self, a: u32, b: u32, share: f64) {
        self.joins.push(Join { a, b, share });
        self.changed.extend([a, b]);
    }

    fn settle(&mut self) {
        self.searcher.sites.merge(&mut self.joins);
        self.joins.clear();
    }
}
