//! Every cluster's nearest neighbour, from one pass over the rows of a triangle.

use cladix_core::simd::*;
use cladix_core::{Float, parallel, vectorized};

/// Rows that a thread takes at a time.
pub const TASK_ROWS: usize = 8;

/// The closest other cluster, and the lowest-numbered among equally close ones.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Neighbour<T> {
    pub distance: T,
    pub slot: usize,
}

impl<T: Float> Neighbour<T> {
    /// What a cluster with no neighbour has.
    pub fn none() -> Self {
        Self { distance: T::infinity(), slot: 0 }
    }
}

/// Which clusters count as neighbours.
#[derive(Clone, Copy)]
pub enum Among<'a, T> {
    All,
    /// Those with a higher number.
    Later,
    /// Those with another entry in this list, which is padded by [`MAX_LANES`].
    OtherGroups(&'a [T]),
}

/// One thread's share of the search. It must see its rows from the last to the first: then an equal
/// distance met later always belongs to a lower neighbour.
pub struct Search<T> {
    /// Both are padded by [`MAX_LANES`].
    pub distances: Vec<T>,
    pub slots: Vec<T>,
}

impl<T: Float> Search<T> {
    pub fn new(count: usize) -> Self {
        let mut distances = vec![T::infinity(); count];
        distances.resize(count + MAX_LANES, T::neg_infinity());
        Self { distances, slots: vec![T::zero(); count + MAX_LANES] }
    }

    /// One search for each thread that a triangle of `count` rows is worth.
    pub fn team(count: usize) -> Vec<Self> {
        (0..parallel::threads_for(count * count / 2)).map(|_| Self::new(count)).collect()
    }

    /// Takes in the distances from cluster `i` to the later ones, while fetching the `next` row.
    pub fn scan(&mut self, i: usize, row: &[T], among: Among<T>, next: &[T]) {
        vectorized!(|simd| self.scan_with(simd, i, row, among, next));
    }

    #[inline(always)]
    fn scan_with<S: Simd>(&mut self, simd: S, i: usize, row: &[T], among: Among<T>, next: &[T]) {
        let distances = &mut self.distances[i + 1..];
        let slots = &mut self.slots[i + 1..];
        let this_slot = splat(simd, T::of_count(i));
        let (distance, at) = lowest(
            simd,
            row,
            #[inline(always)]
            |at, mut vector| {
                prefetch(next, at);
                match among {
                    Among::All => {}
                    Among::Later => return vector,
                    Among::OtherGroups(groups) => {
                        let same = load(simd, groups, i + 1 + at).simd_eq(groups[i]);
                        vector = same.select(splat(simd, T::infinity()), vector);
                    }
                }
                let known = load(simd, distances, at);
                let closer = vector.simd_le(known);
                if closer.any_true() {
                    store::<T, S>(closer.select(vector, known), distances, at);
                    store::<T, S>(closer.select(this_slot, load(simd, slots, at)), slots, at);
                }
                vector
            },
        );
        self.distances[i] = distance;
        self.slots[i] = T::of_count(i + 1 + at);
    }

    /// The neighbour of each cluster, among the rows that this thread saw.
    pub fn found(&self) -> impl ExactSizeIterator<Item = Neighbour<T>> {
        let found = self.distances.iter().zip(&self.slots).take(self.slots.len() - MAX_LANES);
        found.map(|(&distance, slot)| Neighbour { distance, slot: slot.widen() as u32 as usize })
    }

    /// Joins what the threads found. A cluster with no neighbour is at infinity from any slot.
    pub fn finish<'a>(team: impl Iterator<Item = &'a Self>) -> Vec<Neighbour<T>> {
        let mut nearest = Vec::new();
        for search in team {
            nearest.resize(search.found().len(), Neighbour::none());
            for (best, found) in nearest.iter_mut().zip(search.found()) {
                if found < *best {
                    *best = found;
                }
            }
        }
        nearest
    }
}
