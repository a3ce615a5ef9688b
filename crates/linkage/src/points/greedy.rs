//! Centroid and median linkage, which must merge the closest pair every time.
//!
//! Each cluster remembers its nearest at the time of its last search. Of any two, the one that
//! searched later saw the other, so the lowest remembered cost is a bound on all pairs; and if its
//! neighbour is unchanged, it is the closest pair.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cladix_core::parallel;

use super::Log;
use super::centroids::Centroids;
use super::cost::Plain;
use super::search::Query;
use crate::{Error, Method};

const GONE: u32 = u32::MAX;

pub fn link(
    Centroids { mut index, mut sizes, .. }: Centroids<Plain>,
    method: Method,
    log: &mut Log,
) -> Result<(), Error> {
    let count = sizes.len();
    let mut queries: Vec<_> = (0..count as u32).map(Query::new).collect();
    index.nearest_in_parallel(&mut queries, &log.record)?;
    // The step at which each cluster last changed. An entry holds the step of its search.
    let mut changed = vec![0; count];
    let entry = |query: &Query, step: u32| {
        Reverse((query.cost.to_bits(), query.cluster, query.nearest, step))
    };
    // The first searches are sorted once, so that the heap holds only later ones and stays small.
    let mut first: Vec<_> = queries.drain(..).map(|query| entry(&query, 0)).collect();
    parallel::sort(&mut first);
    let mut later = BinaryHeap::new();
    let mut step = 0;
    while (step as usize) < count - 1 {
        let next = if later.peek() > first.last() { later.pop() } else { first.pop() };
        let Reverse((cost, own, other, searched)) = next.expect("every cluster has an entry");
        if changed[own as usize] > searched {
            continue;
        }
        let mut query = [Query::new(own)];
        if changed[other as usize] <= searched {
            log.merge(own, other, f64::from_bits(cost))?;
            sizes[own as usize] += sizes[other as usize];
            index.merge(
                own,
                other,
                if method == Method::Median {
                    0.5
                } else {
                    sizes[other as usize] / sizes[own as usize]
                },
            );
            index.settle();
            step += 1;
            (changed[own as usize], changed[other as usize]) = (step, GONE);
        }
        index.nearest(&mut query);
        later.push(entry(&query[0], step));
    }
    Ok(())
}
