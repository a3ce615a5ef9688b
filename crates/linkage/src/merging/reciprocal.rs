//! Rounds of reciprocal nearest neighbours without a matrix, for reducible methods.
//!
//! A merge brings nothing closer, so a cluster searches again only when it or its neighbour has
//! merged. A round costs as much as its searches, and when merges are few, searches that no merge
//! waits for are left for later. In the thinnest rounds that is the nearest-neighbour chain.
//!
//! Expensive searches wait until nothing else can be done, or until looking for something else has
//! cost as much as they would.

use cladix_core::parallel;

use super::{Clusters, Log, Query, share_queries};
use crate::{Error, NONE};

/// Searches that nothing waits for, for each merge of the round before.
const SEARCHES_PER_MERGE: usize = 16;

/// Merges until at most `left` clusters are, or until they will answer no more.
pub fn link(clusters: &mut impl Clusters, left: usize, log: &mut Log) -> Result<(), Error> {
    let mut graph = Graph::new(clusters.count(), clusters.live());
    let mut count = graph.stale.len();
    let mut queries = Vec::new();
    let mut put_off = Vec::new();
    let mut searches_allowed = count;
    let mut wasted_effort = 0;
    while count > left {
        graph.take_queries(searches_allowed, &mut queries);
        let effort = queries.len() * clusters.effort();
        share_queries(&mut queries, clusters.effort(), log, |queries| clusters.nearest(queries))?;
        put_off.extend(queries.extract_if(.., |query| !query.is_answered()));
        let is_stuck = queries.is_empty() && graph.stale.is_empty();
        if is_stuck || wasted_effort > clusters.effort_to_insist(put_off.len()) {
            put_off.sort_unstable_by_key(|query| query.cluster);
            clusters.insist(&mut put_off, log)?;
            queries.extend(put_off.extract_if(.., |query| query.is_answered()));
            if queries.is_empty() {
                return Ok(());
            }
            wasted_effort = 0;
        }
        let merges = graph.merge_reciprocal(&queries, clusters, log)?;
        count -= merges;
        if merges == 0 && !put_off.is_empty() && graph.queued.is_empty() {
            wasted_effort += effort;
            searches_allowed = count.min(2 * searches_allowed);
        } else {
            searches_allowed = SEARCHES_PER_MERGE * merges.max(1);
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Its neighbour is right.
    Known,
    Stale,
    /// Stale, and about to search or put off.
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

struct Graph {
    entries: Vec<Entry>,
    /// Every stale cluster, and perhaps some that no longer are.
    stale: Vec<u32>,
    queued: Vec<u32>,
}

impl Graph {
    fn new(count: usize, mut stale: Vec<u32>) -> Self {
        let fresh = Entry {
            cost: 0.0,
            nearest: NONE,
            first_follower: NONE,
            previous: NONE,
            next: NONE,
            state: State::Stale,
        };
        stale.reverse();
        Self { entries: vec![fresh; count], stale, queued: Vec::new() }
    }

    /// The queued clusters and up to so many stale ones, in order.
    fn take_queries(&mut self, searches_allowed: usize, queries: &mut Vec<Query>) {
        let wanted = self.queued.len() + searches_allowed;
        while self.queued.len() < wanted
            && let Some(cluster) = self.stale.pop()
        {
            self.queue(cluster);
        }
        parallel::sort(&mut self.queued);
        queries.clear();
        queries.extend(self.queued.drain(..).map(Query::new));
    }

    /// Takes in the `answers`, makes the merges that they allow, and counts those.
    fn merge_reciprocal(
        &mut self,
        answers: &[Query],
        clusters: &mut impl Clusters,
        log: &mut Log,
    ) -> Result<usize, Error> {
        for &answer in answers {
            self.learn(answer);
        }
        let mut merges = 0;
        for answer in answers {
            if let Some((partner, cost)) = self.partner(answer.cluster) {
                let a = answer.cluster.min(partner);
                let b = answer.cluster.max(partner);
                log.merge(a, b, clusters.merge(a, b, cost))?;
                self.merge(a, b);
                merges += 1;
            }
        }
        clusters.settle();
        Ok(merges)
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

    /// A cluster that `cluster`, which has just searched, may merge with, and the cost.
    ///
    /// If x points to y and y has nothing cheaper than that, they are each other's nearest, whichever
    /// of several equal ones y points to. So ties and rounding cannot close a loop without a merge.
    fn partner(&mut self, cluster: u32) -> Option<(u32, f64)> {
        let searcher = self.entries[cluster as usize];
        if searcher.state != State::Known {
            return None;
        }
        let target = self.entries[searcher.nearest as usize];
        if target.state == State::Known && searcher.cost <= target.cost {
            return Some((searcher.nearest, searcher.cost));
        }
        let mut follower = searcher.first_follower;
        while let Some(entry) = self.entries.get(follower as usize) {
            if entry.cost <= searcher.cost {
                return Some((follower, entry.cost));
            }
            follower = entry.next;
        }
        self.queue(searcher.nearest);
        None
    }

    fn merge(&mut self, a: u32, b: u32) {
        for cluster in [a, b] {
            self.unfollow(cluster);
        }
        for cluster in [a, b] {
            self.release_followers(cluster);
        }
        self.entries[a as usize].state = State::Stale;
        self.entries[b as usize].state = State::Gone;
        self.queue(a);
    }

    fn unfollow(&mut self, cluster: u32) {
        let Entry { nearest, previous, next, .. } = self.entries[cluster as usize];
        match self.entries.get_mut(previous as usize) {
            Some(previous) => previous.next = next,
            None => self.entries[nearest as usize].first_follower = next,
        }
        if let Some(next) = self.entries.get_mut(next as usize) {
            next.previous = previous;
        }
    }

    fn release_followers(&mut self, cluster: u32) {
        let first = &mut self.entries[cluster as usize].first_follower;
        let mut follower = std::mem::replace(first, NONE);
        while let Some(entry) = self.entries.get_mut(follower as usize) {
            entry.state = State::Stale;
            self.stale.push(follower);
            follower = entry.next;
        }
    }
}
