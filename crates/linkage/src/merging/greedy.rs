//! Centroid and median linkage, which must merge the closest pair every time (after Müllner 2011).
//!
//! Each cluster remembers its nearest at the time of its last search. Of any two, the one that
//! searched later saw the other, so the lowest remembered cost is a bound on all pairs; and if its
//! neighbour is unchanged, it is the closest pair. A search that was put off leaves a lower bound,
//! and is made only if that comes to be the lowest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cladix_core::parallel;

use super::{Clusters, Log, Query, share_queries};
use crate::{Error, NONE};

const GONE: u32 = u32::MAX;

pub fn link(clusters: &mut impl Clusters, log: &mut Log) -> Result<(), Error> {
    let count = clusters.count();
    let mut queries: Vec<Query> = (0..count as u32).map(Query::new).collect();
    share_queries(&mut queries, clusters.effort(), log, |queries| clusters.nearest(queries))?;
    let mut answers = Answers::of(queries);
    // The step at which each cluster last changed.
    let mut changed = vec![0; count];
    let mut step = 0;
    while (step as usize) < count - 1 {
        let Answer { cost, cluster, nearest, searched } = answers.pop();
        if changed[cluster as usize] > searched {
            continue;
        }
        let mut query = [Query { cost: f64::from_bits(cost), ..Query::new(cluster) }];
        if nearest == NONE {
            clusters.insist(&mut query, log)?;
            answers.push(query[0], step);
            continue;
        }
        if changed[nearest as usize] <= searched {
            let cost = clusters.merge(cluster, nearest, f64::from_bits(cost));
            log.merge(cluster, nearest, cost)?;
            clusters.settle();
            step += 1;
            changed[cluster as usize] = step;
            changed[nearest as usize] = GONE;
        }
        query[0] = Query::new(cluster);
        clusters.nearest(&mut query)?;
        answers.push(query[0], step);
    }
    Ok(())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Answer {
    /// Costs are not negative, so their bits sort as they do.
    cost: u64,
    cluster: u32,
    nearest: u32,
    /// The step of the search.
    searched: u32,
}

impl Answer {
    fn of(Query { cluster, nearest, cost }: Query, searched: u32) -> Reverse<Self> {
        Reverse(Self { cost: cost.to_bits(), cluster, nearest, searched })
    }
}

/// The first answers are sorted once, so that the heap holds only later ones and stays small.
struct Answers {
    first: Vec<Reverse<Answer>>,
    later: BinaryHeap<Reverse<Answer>>,
}

impl Answers {
    fn of(queries: Vec<Query>) -> Self {
        let mut first: Vec<_> = queries.into_iter().map(|query| Answer::of(query, 0)).collect();
        parallel::sort(&mut first);
        Self { first, later: BinaryHeap::new() }
    }

    fn push(&mut self, query: Query, step: u32) {
        self.later.push(Answer::of(query, step));
    }

    fn pop(&mut self) -> Answer {
        let is_later = self.later.peek() > self.first.last();
        let lowest = if is_later { self.later.pop() } else { self.first.pop() };
        lowest.expect("every cluster has an answer").0
    }
}
