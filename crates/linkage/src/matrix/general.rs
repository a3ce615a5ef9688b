//! The closest pair at every step, for any rule (Müllner 2011, the "generic" algorithm).
//!
//! Each slot keeps a lower bound on its distance to the later slots, and a candidate that may meet
//! it. A row is searched again only when its bound is the lowest of all and turns out to be stale.
//! Ties go to the lowest slots, as in the textbook engine.

use std::hint::select_unpredictable;

use cladix_core::simd::*;
use cladix_core::{Float, vectorized};

use super::live::Live;
use super::nearest::Neighbour;
use crate::record::Record;
use crate::{Error, Rule};

pub fn link<T: Float>(
    mut live: Live<T>,
    later: &[Neighbour<T>],
    rule: &dyn Rule<T>,
    record: &mut Record<T>,
) -> Result<(), Error> {
    let mut bounds = Bounds::new(later);
    while live.count() > 1 {
        let a = bounds.lowest();
        let distance = bounds.distances[a];
        let b = bounds.candidates[a];
        if !distance.is_finite() {
            return Err(Error::BadHeight { row: live.slots.names[a] });
        }
        if live.is_alive(b) && live.distance(a, b) == distance {
            live.merge((a, b), rule, record)?;
            bounds.set(b, Neighbour::none());
            vectorized!(|simd| bounds.lower(simd, a, live.column()));
        }
        bounds.set(a, live.nearest_later(a));
    }
    Ok(())
}

struct Bounds<T> {
    distances: Vec<T>,
    candidates: Vec<usize>,
    /// A tournament: node 1 is the root, the slots are the last half, and each holds its lower child.
    nodes: Vec<u128>,
}

impl<T: Float> Bounds<T> {
    fn new(later: &[Neighbour<T>]) -> Self {
        let leaves = later.len().next_power_of_two();
        let mut nodes = vec![u128::MAX; 2 * leaves];
        for (slot, bound) in later.iter().enumerate() {
            nodes[leaves + slot] = key(bound.distance, slot);
        }
        for node in (1..leaves).rev() {
            nodes[node] = nodes[2 * node].min(nodes[2 * node + 1]);
        }
        let distances = later.iter().map(|bound| bound.distance).chain([T::zero(); MAX_LANES]);
        let candidates = later.iter().map(|bound| bound.slot).collect();
        Self { distances: distances.collect(), candidates, nodes }
    }

    fn lowest(&self) -> usize {
        self.nodes[1] as usize
    }

    #[inline]
    fn set(&mut self, slot: usize, bound: Neighbour<T>) {
        self.distances[slot] = bound.distance;
        self.candidates[slot] = bound.slot;
        let mut node = self.nodes.len() / 2 + slot;
        let mut key = key(bound.distance, slot);
        while node > 0 {
            self.nodes[node] = key;
            let sibling = self.nodes[node ^ 1];
            key = select_unpredictable(sibling < key, sibling, key);
            node /= 2;
        }
    }

    /// Lowers the bounds that the new column of slot `a` undercuts.
    #[inline(always)]
    fn lower<S: Simd>(&mut self, simd: S, a: usize, (column, penalty): (&[T], &[T])) {
        for at in (0..a).step_by(lanes::<T, S>()) {
            let known = load(simd, &self.distances, at) - load(simd, penalty, at);
            let mut undercut = load(simd, column, at).simd_le(known).to_bitmask();
            while undercut != 0 {
                let k = at + undercut.trailing_zeros() as usize;
                undercut &= undercut - 1;
                if k < a && (column[k] < self.distances[k] || a < self.candidates[k]) {
                    self.set(k, Neighbour { distance: column[k], slot: a });
                }
            }
        }
    }
}

/// Sorts by distance and then by slot. A negative distance comes first, to be refused.
#[inline(always)]
fn key<T: Float>(distance: T, slot: usize) -> u128 {
    let bits = (distance.widen().to_bits() as i64).max(0);
    (bits as u128) << 64 | slot as u128
}
