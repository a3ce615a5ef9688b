//! Every cluster's few nearest neighbours, from one pass over the rows of a triangle.

use cladix_core::simd::*;
use cladix_core::{Float, parallel, vectorized};

use super::nearest::{Among, Neighbour, Search};

/// On blobs in 16 columns, rounds read 4.5 matrices' worth with one neighbour, 2.8 with two, 2.2
/// with four and 2.1 with eight.
const LENGTH: usize = 4;
/// In shorter rows the lists change so often that keeping them costs more than the rounds saved.
const FEWEST_CLUSTERS: usize = 5000;

/// The closest clusters by (distance, slot), filled up with ones at infinity.
pub type Shortlist<T> = [Neighbour<T>; LENGTH];

/// One thread's share of the search. It must see its rows from the last to the first.
pub enum Shortlists<T> {
    /// Only the first of each list.
    First(Search<T>),
    Whole(Ranks<T>),
}

impl<T: Float> Shortlists<T> {
    /// One search for each thread that a triangle of `count` rows is worth.
    pub fn team(count: usize) -> Vec<Self> {
        let start = || match count {
            ..FEWEST_CLUSTERS => Self::First(Search::new(count)),
            _ => Self::Whole(Ranks(std::array::from_fn(|_| Search::new(count)))),
        };
        (0..parallel::threads_for(count * count / 2)).map(|_| start()).collect()
    }

    /// Takes in the distances from cluster `i` to the later ones, while fetching the `next` row.
    pub fn scan(&mut self, i: usize, row: &[T], next: &[T]) {
        match self {
            Self::First(search) => search.scan(i, row, Among::All, next),
            Self::Whole(ranks) => vectorized!(|simd| ranks.scan(simd, i, row, next)),
        }
    }

    /// Joins what the threads found.
    pub fn finish<'a>(team: impl Iterator<Item = &'a Self>) -> Vec<Shortlist<T>> {
        let mut lists = Vec::new();
        for member in team {
            let (searches, length) = match member {
                Self::First(search) => (std::slice::from_ref(search), 1),
                Self::Whole(Ranks(ranks)) => (&ranks[..], LENGTH),
            };
            lists.resize(searches[0].found().len(), [Neighbour::none(); LENGTH]);
            for search in searches {
                for (list, found) in lists.iter_mut().zip(search.found()) {
                    insert(&mut list[..length], found);
                }
            }
        }
        lists
    }
}

/// Every cluster's first neighbour, its second, and so on.
pub struct Ranks<T>([Search<T>; LENGTH]);

impl<T: Float> Ranks<T> {
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, i: usize, row: &[T], next: &[T]) {
        let reach = self.offer(simd, i, row, next);
        for (rank, found) in self.0.iter_mut().zip(closest(simd, row, reach)) {
            rank.distances[i] = found.distance;
            rank.slots[i] = T::of_count(i + 1 + found.slot);
        }
    }

    /// Offers cluster `i` to the later ones. Returns a distance within which its own list lies.
    #[inline(always)]
    fn offer<S: Simd>(&mut self, simd: S, i: usize, row: &[T], next: &[T]) -> T {
        let lanes = lanes::<T, S>();
        let infinity = splat(simd, T::infinity());
        let mut ranks =
            self.0.each_mut().map(|rank| (&mut rank.distances[i + 1..], &mut rank.slots[i + 1..]));
        let mut least = [infinity; 2];
        for at in (0..row.len()).step_by(2 * lanes) {
            let two = load_two(simd, row, at);
            let last = load_two(simd, ranks[LENGTH - 1].0, at);
            for half in 0..2 {
                prefetch(next, at + half * lanes);
                least[half] = least[half].min_precise(two[half]);
            }
            if !(two[0].simd_le(last[0]) | two[1].simd_le(last[1])).any_true() {
                continue;
            }
            for (at, vector, last) in [(at, two[0], last[0]), (at + lanes, two[1], last[1])] {
                if vector.simd_le(last).any_true() {
                    insert_in_lanes(simd, &mut ranks, at, vector, i);
                }
            }
        }
        // Each lane's least is another cluster's distance, so the list ends at or before the
        // `LENGTH`th of them.
        let mut reach = T::infinity();
        for _ in 0..LENGTH {
            reach = least[0].min(least[1]).reduce_min();
            least[0] = least[0].simd_eq(reach).select(infinity, least[0]);
            least[1] = least[1].simd_eq(reach).select(infinity, least[1]);
        }
        reach
    }
}

/// Puts cluster `i`, at these `offered` distances, on the lists from place `at` on. Each of the
/// `ranks` is its distances and its slots, and passes on to the next what it gives up.
#[inline(always)]
fn insert_in_lanes<T: Float, S: Simd>(
    simd: S,
    ranks: &mut [(&mut [T], &mut [T]); LENGTH],
    at: usize,
    offered: Vector<T, S>,
    i: usize,
) {
    let mut distance = offered;
    let mut slot = splat(simd, T::of_count(i));
    for (distances, slots) in ranks {
        let known_distance = load(simd, distances, at);
        let known_slot = load(simd, slots, at);
        let closer = offered.simd_le(known_distance);
        store::<T, S>(closer.select(distance, known_distance), distances, at);
        store::<T, S>(closer.select(slot, known_slot), slots, at);
        distance = closer.select(known_distance, distance);
        slot = closer.select(known_slot, slot);
    }
}

/// The shortlist of the places in `row`, of which none beyond `reach` is on it.
#[inline(always)]
fn closest<T: Float, S: Simd>(simd: S, row: &[T], reach: T) -> Shortlist<T> {
    let mut list = [Neighbour::none(); LENGTH];
    let lanes = lanes::<T, S>();
    // Once the list is full, a later place at the same distance comes too late.
    let mut below = reach + reach.abs() * T::epsilon() + T::min_positive_value();
    for at in (0..row.len()).step_by(2 * lanes) {
        let [first, second] = load_two(simd, row, at);
        let mut hits =
            first.simd_lt(below).to_bitmask() | second.simd_lt(below).to_bitmask() << lanes;
        while hits != 0 {
            let slot = at + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            insert(&mut list, Neighbour { distance: row[slot], slot });
            below = below.min(list[LENGTH - 1].distance);
        }
    }
    list
}

#[inline(always)]
fn insert<T: Float>(list: &mut [Neighbour<T>], mut found: Neighbour<T>) {
    for known in list {
        if found < *known {
            std::mem::swap(known, &mut found);
        }
    }
}

/// The two vectors from `values[at]` on, filled up with NaN.
#[inline(always)]
fn load_two<T: Float, S: Simd>(simd: S, values: &[T], at: usize) -> [Vector<T, S>; 2] {
    let lanes = lanes::<T, S>();
    if let Some(whole) = values.get(at..at + 2 * lanes) {
        return [load(simd, whole, 0), load(simd, whole, lanes)];
    }
    let mut padded = [T::nan(); 2 * MAX_LANES];
    padded[..values.len() - at].copy_from_slice(&values[at..]);
    [load(simd, &padded, 0), load(simd, &padded, lanes)]
}
