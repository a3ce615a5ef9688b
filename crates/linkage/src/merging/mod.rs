//! The order of the merges, for engines that have no matrix but can find a cluster's nearest.

pub mod boruvka;
pub mod greedy;
pub mod reciprocal;

use cladix_core::{Progress, parallel};

use crate::record::Record;
use crate::rule::Scale;
use crate::{Error, NONE};

/// The most queries that a thread takes at a time.
const TASK: usize = 256;

/// Clusters under one method, numbered from 0.
pub trait Clusters: Sync {
    /// How many there were at first.
    fn count(&self) -> usize;

    /// Those that have not been merged into others, ascending.
    fn live(&self) -> Vec<u32> {
        (0..self.count() as u32).collect()
    }

    /// Roughly the cycles that one search takes.
    fn effort(&self) -> usize;

    /// Finds each query's nearest, or puts it off if that would be expensive. Then it has no
    /// nearest, and its cost is a lower bound.
    fn nearest(&self, queries: &mut [Query]) -> Result<(), Error>;

    /// Roughly the cycles that it takes to insist on so many queries.
    fn effort_to_insist(&self, _queries: usize) -> usize {
        usize::MAX
    }

    /// Answers at least one of the queries that were put off, or none to end the merging.
    fn insist(&mut self, queries: &mut [Query], log: &Log) -> Result<(), Error>;

    /// Merges `b` into `a`, and returns the `cost` that was found for them or a more precise one.
    fn merge(&mut self, a: u32, b: u32, cost: f64) -> f64;

    /// Comes between merges and searches.
    fn settle(&mut self);
}

/// A cluster, and what it has found so far. Only something cheaper is of interest.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub cluster: u32,
    pub nearest: u32,
    pub cost: f64,
}

impl Query {
    pub fn new(cluster: u32) -> Self {
        Self { cluster, nearest: NONE, cost: f64::INFINITY }
    }

    pub fn is_answered(&self) -> bool {
        self.nearest != NONE
    }
}

/// Hands `queries` to `search` in tasks that do not depend on the number of threads.
pub fn share_queries(
    queries: &mut [Query],
    effort: usize,
    log: &Log,
    search: impl Fn(&mut [Query]) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let report = log.record.reporter();
    let task = queries.len().div_ceil(64).next_multiple_of(32).clamp(1, TASK);
    let mut team = vec![(); parallel::threads_for(queries.len() * effort)];
    parallel::try_share(&mut team, queries.chunks_mut(task), |(), queries| {
        report()?;
        search(queries)
    })
}

/// Records merges of clusters that are known by their numbers, at their costs.
pub struct Log<'a> {
    pub record: Record<'a, f64>,
    /// The lowest row of each cluster.
    pub names: Vec<u32>,
    height_of: &'a (dyn Fn(f64) -> f64 + Sync),
}

impl<'a> Log<'a> {
    /// Each item starts as the cluster of its own number.
    pub fn new(
        items: usize,
        height_of: &'a (dyn Fn(f64) -> f64 + Sync),
        progress: &'a dyn Progress,
    ) -> Self {
        let record = Record::new(items, Scale::none(), progress);
        Self { record, names: (0..items as u32).collect(), height_of }
    }

    /// Notes that cluster `b` joins `a`.
    #[inline]
    pub fn merge(&mut self, a: u32, b: u32, cost: f64) -> Result<(), Error> {
        self.edge(a, b, cost)?;
        self.names[a as usize] = self.names[a as usize].min(self.names[b as usize]);
        Ok(())
    }

    /// Notes an edge of a spanning tree, whose ends keep their names.
    #[inline]
    pub fn edge(&mut self, a: u32, b: u32, cost: f64) -> Result<(), Error> {
        let [a, b] = [a, b].map(|cluster| self.names[cluster as usize] as usize);
        self.record.push(a, b, (self.height_of)(cost))
    }

    /// For work between two merges: it can be stopped, but leaves the reported share as it is.
    pub fn standing(&self) -> impl Progress + use<'a> {
        let report = self.record.reporter();
        move |_, _| match report() {
            Ok(()) => std::ops::ControlFlow::Continue(()),
            Err(_) => std::ops::ControlFlow::Break(()),
        }
    }
}
