//! Rounds of reciprocal nearest neighbours without a matrix, for reducible methods.
//!
//! A merge brings nothing closer, so a cluster searches again only when it or its neighbour has
//! merged. A round costs as much as its searches, and when merges are few, searches that no merge
//! waits for are put off. In the thinnest rounds that is the nearest-neighbour chain.

use cladix_core::parallel;

use super::Log;
use super::index::NONE;
use super::search::{Query, share_queries};
use crate::Error;

/// Searches that nothing waits for, for each merge of the round before.
const SEARCHES_PER_MERGE: usize = 16;

/// Clusters under one method, numbered from 0.
pub trait Clusters: Sync {
    /// How many there were at first.
    fn count(&self) -> usize;
    /// Roughly the cycles that one search takes.
    fn effort(&self) -> usize;
    fn nearest(&self, queries: &mut [Query]);
    /// Whether a search for this cluster is so dear that it should wait until nothing else can be done.
    fn is_dear(&self, _cluster: u32) -> bool {
        false
    }
    /// Merges `b` into `a`.
    fn merge(&mut self, a: u32, b: u32);
    /// Comes between merges and searches.
    fn settle(&mut self);
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Its neighbour is right.
    Known,
    Stale,
    /// Stale, and about to search.
    Queued,
    Gone,
}

/// A cluster, in a doubly linked list of the known clusters that have the same neighbour.
#[derive(Clone, Copy)]
struct Entry {
    cost: f64,
    nearest: u32,
    first_follower: u32,
    previous: u32,
    next: u32,
    state: State,
}

/// Merges until at most `left` clusters are.
pub fn link(clusters: &mut impl Clusters, left: usize, log: &mut Log) -> Result<(), Error> {
    let mut count = clusters.count();
    let fresh = Entry {
        cost: 0.0,
        nearest: NONE,
        first_follower: NONE,
        previous: NONE,
        next: NONE,
        state: State::Stale,
    };
    let mut graph = Graph {
        entries: vec![fresh; count],
        stale: (0..count as u32).rev().collect(),
        queued: Vec::new(),
        waiting: Vec::new(),
    };
    let (mut queries, mut allowance) = (Vec::new(), count);
    while count > left {
        graph.take_queries(allowance, |cluster| clusters.is_dear(cluster), &mut queries);
        share_queries(&mut queries, clusters.effort(), &log.record, |queries| {
            clusters.nearest(queries)
        })?;
        if let Some(lost) = queries.iter().find(|query| query.nearest == NONE) {
            return Err(Error::BadHeight { row: log.names[lost.cluster as usize] as usize });
        }
        queries.iter().for_each(|&query| graph.learn(query));
        let before = count;
        for query in &queries {
            if let Some((a, b, cost)) = graph.partner(query.cluster) {
                log.merge(a, b, cost)?;
                clusters.merge(a, b);
                graph.merge(a, b);
                count -= 1;
            }
        }
        clusters.settle();
        allowance = SEARCHES_PER_MERGE * (before - count).max(1);
    }
    Ok(())
}

struct Graph {
    entries: Vec<Entry>,
    /// Every stale cluster, and perhaps some that no longer are.
    stale: Vec<u32>,
    queued: Vec<u32>,
    /// Queued too, but dear.
    waiting: Vec<u32>,
}

impl Graph {
    /// The queued clusters and up to so many stale ones, in order.
    fn take_queries(
        &mut self,
        allowance: usize,
        is_dear: impl Fn(u32) -> bool,
        queries: &mut Vec<Query>,
    ) {
        loop {
            let wanted = self.queued.len() + allowance;
            while self.queued.len() < wanted
                && let Some(cluster) = self.stale.pop()
            {
                self.queue(cluster);
            }
            self.waiting.extend(self.queued.extract_if(.., |cluster| is_dear(*cluster)));
            if !self.queued.is_empty() || self.stale.is_empty() {
                break;
            }
        }
        if self.queued.is_empty() {
            std::mem::swap(&mut self.queued, &mut self.waiting);
        }
        assert!(!self.queued.is_empty(), "when all neighbours are known, some pair is reciprocal");
        parallel::sort(&mut self.queued);
        queries.clear();
        queries.extend(self.queued.drain(..).map(Query::new));
    }

    fn queue(&mut self, cluster: u32) {
        let entry = &mut self.entries[cluster as usize];
        if entry.state == State::Stale {
            entry.state = State::Queued;
            self.queued.push(cluster);
        }
    }

    fn learn(&mut self, Query { cluster, nearest, cost }: Query) {
        let next = std::mem::replace(&mut self.entries[nearest as usize].first_follower, cluster);
        if let Some(next) = self.entries.get_mut(next as usize) {
            next.previous = cluster;
        }
        let entry = &mut self.entries[cluster as usize];
        *entry = Entry { cost, nearest, previous: NONE, next, state: State::Known, ..*entry };
    }

    /// A merge for `cluster`, which has just searched: the lower cluster, the higher and the cost.
    ///
    /// If x points to y and y has nothing cheaper than that, they are each other's nearest, whichever
    /// of several equal ones y points to. So ties and rounding cannot close a loop without a merge.
    fn partner(&mut self, cluster: u32) -> Option<(u32, u32, f64)> {
        let own = Some(self.entries[cluster as usize]).filter(|own| own.state == State::Known)?;
        let target = self.entries[own.nearest as usize];
        let mut partner = (target.state == State::Known && own.cost <= target.cost)
            .then_some((own.nearest, own.cost));
        let mut follower = own.first_follower;
        while let (None, Some(entry)) = (partner, self.entries.get(follower as usize)) {
            (partner, follower) =
                ((entry.cost <= own.cost).then_some((follower, entry.cost)), entry.next);
        }
        if partner.is_none() {
            self.queue(own.nearest);
        }
        partner.map(|(other, cost)| (cluster.min(other), cluster.max(other), cost))
    }

    fn merge(&mut self, a: u32, b: u32) {
        for cluster in [a, b] {
            let Entry { nearest, previous, next, .. } = self.entries[cluster as usize];
            match self.entries.get_mut(previous as usize) {
                Some(previous) => previous.next = next,
                None => self.entries[nearest as usize].first_follower = next,
            }
            if let Some(next) = self.entries.get_mut(next as usize) {
                next.previous = previous;
            }
        }
        for cluster in [a, b] {
            let mut follower =
                std::mem::replace(&mut self.entries[cluster as usize].first_follower, NONE);
            while let Some(entry) = self.entries.get_mut(follower as usize) {
                entry.state = State::Stale;
                self.stale.push(follower);
                follower = entry.next;
            }
        }
        (self.entries[a as usize].state, self.entries[b as usize].state) =
            (State::Stale, State::Gone);
        self.queue(a);
    }
}
