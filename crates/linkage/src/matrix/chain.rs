//! The nearest-neighbour chain (Benzécri 1982; Murtagh 1983), for reducible rules.
//!
//! Follow nearest neighbours until two clusters point at each other, and merge those. A merge
//! cannot bring a third cluster closer, so the rest of the chain stays valid, and so does every
//! remembered neighbour that is still as close as it was.

use cladix_core::{Float, UnionFind};

use super::live::Live;
use super::nearest::Neighbour;
use crate::record::Record;
use crate::{Error, Rule};

/// Makes the merges that cost no more than the `ceiling`.
pub fn link<T: Float>(
    live: &mut Live<T>,
    mut nearest: Vec<Neighbour<T>>,
    rule: &dyn Rule<T>,
    ceiling: T,
    record: &mut Record<T>,
) -> Result<(), Error> {
    let mut merged = UnionFind::new(nearest.len());
    let mut on_chain = vec![false; nearest.len()];
    let mut chain = Vec::with_capacity(nearest.len());
    // The clusters in lower slots have nothing under the ceiling.
    let mut first = 0;
    while live.count() > 1 {
        if chain.is_empty() {
            let is_done = |slot: usize| !live.is_alive(slot) || nearest[slot].distance > ceiling;
            let Some(slot) = (first..nearest.len()).find(|&slot| !is_done(slot)) else { break };
            first = slot;
            chain.push(first);
            on_chain[first] = true;
        }
        let tip = chain[chain.len() - 1];
        let mut next = merged.find(nearest[tip].slot);
        let still_nearest = next != tip && live.distance(tip, next) <= nearest[tip].distance;
        if !still_nearest {
            nearest[tip] = live.nearest(tip);
            next = nearest[tip].slot;
        }
        if !nearest[tip].distance.is_finite() {
            return Err(Error::BadHeight { row: live.slots.names[tip] });
        }
        if nearest[tip].distance > ceiling {
            for slot in chain.drain(..) {
                on_chain[slot] = false;
            }
            first += 1;
            continue;
        }
        if !on_chain[next] {
            chain.push(next);
            on_chain[next] = true;
            continue;
        }
        // `next` is the link before the tip, unless rounding has closed a longer loop of ties.
        while on_chain[next] {
            on_chain[chain.pop().expect("next is on the chain")] = false;
        }
        let (a, b) = merged.join(tip, next).expect("two clusters");
        live.merge((a, b), rule, record)?;
        nearest[a] = live.nearest_given_column(a);
    }
    Ok(())
}
