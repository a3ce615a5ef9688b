//! Rounds of reciprocal nearest neighbours (Bruynooghe 1977), for reducible rules.
//!
//! Many [pairs](super::pairing) merge at once. A round is one parallel sweep from the last row to
//! the first, in which each row takes in the merges, shrinks where it lies, and is searched for the
//! next round's neighbours.
//!
//! When b merges into a, the distance from b to a slot k between them lies in row k but is needed
//! in row a. So the sweep goes by blocks of rows: each row leaves those values in a tile, and the
//! tile is then read the other way into the rows that are still to come. No column is ever walked.

use std::mem::take;
use std::ops::Range;

use cladix_core::simd::*;
use cladix_core::{Float, parallel, vectorized};

use super::nearest::Neighbour;
use super::pairing::partners;
use super::shortlist::{Shortlist, Shortlists};
use super::triangle::Triangle;
use crate::record::Record;
use crate::rule::{Batch, Pair};
use crate::{Error, Rule};

/// With fewer clusters the matrix fits the cache, and the chain is faster.
const FEWEST_CLUSTERS: usize = 700;
/// A round must merge one pair in this many clusters, or the sweeps would add up to cubic time.
const CLUSTERS_PER_PAIR: usize = 50;
/// Rows in a block, for all threads together, and the range of one thread's share of them.
const BLOCK_ROWS: usize = 256;
const SHARE_ROWS: (usize, usize) = (16, 128);
/// How many values ahead a row is fetched: a fifth faster at 20,000 items than not at all.
const LOOK_AHEAD: usize = 1024;

/// Runs rounds while they pay, and returns the neighbours of the clusters that are left.
pub fn link<T: Float>(
    triangle: &mut Triangle<T>,
    mut lists: Vec<Shortlist<T>>,
    rule: &dyn Rule<T>,
    ceiling: T,
    record: &mut Record<T>,
) -> Result<Vec<Neighbour<T>>, Error> {
    let mut tiles = vec![Vec::new(); parallel::threads_for(lists.len().pow(2) / 2)];
    while lists.len() >= FEWEST_CLUSTERS {
        let round = Round::plan(triangle, &partners(triangle, &lists, rule, ceiling), rule);
        if round.pairs.len() * CLUSTERS_PER_PAIR < lists.len() {
            break;
        }
        for (&(a, b), &between) in round.pairs.iter().zip(&round.columns.between) {
            let names = &triangle.slots.names;
            record.push(names[a as usize], names[b as usize], between)?;
        }
        lists = round.sweep(&mut triangle.rows, &mut tiles);
        triangle.rows = round.survivors(take(&mut triangle.rows));
        triangle.slots.names = round.survivors(take(&mut triangle.slots.names));
        triangle.slots.sizes = round.survivors(round.merged_sizes.clone());
    }
    Ok(lists.into_iter().map(|list| list[0]).collect())
}

struct Round<'a, T> {
    rule: &'a dyn Rule<T>,
    /// The slots (a, b) that merge, by ascending a, and what an update needs of each.
    pairs: Vec<(u32, u32)>,
    columns: Pair<Vec<T>>,
    /// For each pair: a's place among the slots that survive, and b's among those that do not.
    places: Vec<(u32, u32)>,
    /// For each slot: the slot that it ends up in, which is its own unless it is some pair's b.
    homes: Vec<u32>,
    /// For each slot, and for one past the last: how many lower slots are an a, and how many a b.
    as_before: Vec<u32>,
    bs_before: Vec<u32>,
    retiring_slots: Vec<u32>,
    /// One bit for each slot that survives.
    survives: Vec<u8>,
    sizes: Vec<T>,
    merged_sizes: Vec<T>,
}

/// A pair whose b the sweep has reached and whose a it has not.
struct Open<'a, T> {
    a: u32,
    b: u32,
    row_a: &'a mut [T],
}

/// What a thread keeps through a sweep. It reads only the tile that it wrote itself, because moving
/// a cache line between cores can cost more than fetching it from memory.
struct Worker<'a, T> {
    search: Shortlists<T>,
    tile: &'a mut [T],
    to_a: Vec<T>,
    to_b: Vec<T>,
    retiring: Vec<T>,
}

impl<'a, T: Float> Round<'a, T> {
    fn plan(
        triangle: &Triangle<T>,
        partners: &[Option<Neighbour<T>>],
        rule: &'a dyn Rule<T>,
    ) -> Self {
        let count = partners.len();
        let sizes = triangle.slots.sizes.clone();
        let mut pairs = Vec::new();
        let mut as_before = vec![0];
        let mut bs_before = vec![0];
        let mut homes: Vec<u32> = (0..count as u32).collect();
        let mut survives = vec![0; count / 8 + 4];
        let mut merged_sizes = sizes.clone();
        let mut between = Vec::new();
        for (a, partner) in partners.iter().enumerate() {
            if let Some(Neighbour { distance, slot: b }) = *partner
                && a < b
            {
                between.push(distance);
                pairs.push((a as u32, b as u32));
                merged_sizes[a] += sizes[b];
                homes[b] = a as u32;
            }
            let retires = homes[a] != a as u32;
            survives[a / 8] |= u8::from(!retires) << (a % 8);
            as_before.push(pairs.len() as u32);
            bs_before.push(bs_before[a] + u32::from(retires));
        }
        let slots = || pairs.iter().map(|&(a, b)| (a as usize, b as usize));
        let columns = Pair {
            between,
            size_a: slots().map(|(a, _)| sizes[a]).collect(),
            size_b: slots().map(|(_, b)| sizes[b]).collect(),
        };
        let places = slots().map(|(a, b)| (a as u32 - bs_before[a], bs_before[b])).collect();
        let retiring_slots = (0..count as u32).filter(|&b| homes[b as usize] != b).collect();
        Self {
            retiring_slots,
            rule,
            pairs,
            columns,
            places,
            homes,
            as_before,
            bs_before,
            survives,
            sizes,
            merged_sizes,
        }
    }

    fn retires(&self, slot: usize) -> bool {
        self.homes[slot] as usize != slot
    }

    fn survivors<V>(&self, mut values: Vec<V>) -> Vec<V> {
        let mut slots = 0..;
        values.retain(|_| slots.next().is_some_and(|slot| !self.retires(slot)));
        values
    }

    /// The pair whose a is `slot`, if there is one, and its b.
    fn pair_of(&self, slot: usize) -> Option<(Pair<T>, usize)> {
        let at = self.as_before[slot] as usize;
        let b = self.pairs[at..self.as_before[slot + 1] as usize].first()?.1 as usize;
        let (size_a, size_b) = (self.sizes[slot], self.sizes[b]);
        Some((Pair { between: self.columns.between[at], size_a, size_b }, b))
    }

    /// The length of a row of a tile: an odd number of cache lines, so that a column of the tile
    /// uses all the cache's sets.
    fn stride(&self) -> usize {
        ((self.pairs.len() + MAX_LANES).div_ceil(8) | 1) * 8
    }

    fn sweep(&self, rows: &mut [&mut [T]], tiles: &mut [Vec<T>]) -> Vec<Shortlist<T>> {
        let count = rows.len();
        let stride = self.stride();
        let searches = Shortlists::team(count - self.pairs.len());
        let share = (BLOCK_ROWS.min(count / 16) / searches.len()).clamp(SHARE_ROWS.0, SHARE_ROWS.1);
        let block_rows = share * searches.len();
        let zeros = || vec![T::zero(); stride.max(share)];
        let workers = searches.into_iter().zip(tiles).map(|(search, tile)| {
            tile.resize(tile.len().max(stride * share), T::zero());
            Worker { search, tile, to_a: zeros(), to_b: zeros(), retiring: zeros() }
        });
        let mut team: Vec<_> = workers.collect();
        // The row of a b is only read, so it moves here, where all threads can see it.
        let mut retired: Vec<&[T]> = vec![&[]; count];
        let mut open: Vec<Open<T>> = Vec::new();
        let mut columns = vec![T::zero(); block_rows * block_rows];
        for start in (0..count).step_by(block_rows).rev() {
            let block = start..count.min(start + block_rows);
            for b in block.clone().rev().filter(|&slot| self.retires(slot)) {
                let a = self.homes[b];
                retired[b] = take::<&mut [T]>(&mut rows[b]);
                open.push(Open { a, b: b as u32, row_a: take(&mut rows[a as usize]) });
            }
            for pair in open.extract_if(.., |pair| pair.a as usize >= start) {
                rows[pair.a as usize] = pair.row_a;
            }
            self.absorb_within(block.clone(), rows, &retired, &mut columns, team.len());
            let pieces = split_open(&mut open, block.clone(), share);
            let shares = block.clone().step_by(share).zip(rows[block].chunks_mut(share));
            parallel::share(&mut team, shares.zip(pieces).rev(), |worker, (share, mut pieces)| {
                let (first, rows) = share;
                self.shrink_and_search(first, rows, &retired, worker);
                self.absorb_tile(first, &mut pieces, worker);
            });
        }
        Shortlists::finish(team.iter().map(|worker| &worker.search))
    }

    /// Takes the `rows` from slot `first` on into the next round, from the last to the first.
    fn shrink_and_search(
        &self,
        first: usize,
        mut rows: &mut [&mut [T]],
        retired: &[&[T]],
        worker: &mut Worker<T>,
    ) {
        while let Some(row) = rows.split_off_last_mut() {
            let k = first + rows.len();
            if self.shrink(k, row, rows.len(), retired, worker) {
                let next = rows.last().map_or(&**row, |next| next);
                worker.search.scan(k - self.bs_before[k] as usize, row, next);
            }
        }
    }

    /// Serves the pairs whose a is in the `block` itself, and so cannot wait for the tile.
    fn absorb_within(
        &self,
        block: Range<usize>,
        rows: &mut [&mut [T]],
        retired: &[&[T]],
        columns: &mut [T],
        threads: usize,
    ) {
        let pairs =
            &self.pairs[self.as_before[block.start] as usize..self.as_before[block.end] as usize];
        let between = |&(a, b): &(u32, u32)| a as usize + 1..block.end.min(b as usize);
        let sources: Vec<&[T]> =
            block.clone().map(|k| if self.retires(k) { retired[k] } else { &*rows[k] }).collect();
        // Every value here is a miss of the cache, so long walks are shared out.
        let threads = threads.min(parallel::threads_for(rows.len() * block.len() / 2));
        let walks = pairs.iter().zip(columns.chunks_mut(block.len()));
        parallel::for_each(threads, walks, |(pair, column)| {
            for (to_b, k) in column.iter_mut().zip(between(pair)) {
                *to_b = sources[k - block.start][pair.1 as usize - k - 1];
            }
        });
        for (pair, to_b) in pairs.iter().zip(columns.chunks_mut(block.len())) {
            let a = pair.0 as usize;
            self.absorb(a, &mut rows[a][..between(pair).len()], a + 1, to_b);
        }
    }

    /// Serves the `pieces` of earlier rows, which start at the slot of the tile's `first` row.
    fn absorb_tile(&self, first: usize, pieces: &mut [Open<T>], worker: &mut Worker<T>) {
        for at in 0..pieces.len() {
            if let Some(Open { row_a, .. }) = pieces.get(at + 4) {
                for line in (0..=row_a.len()).step_by(64 / size_of::<T>()) {
                    prefetch(row_a, line);
                }
            }
            let Open { a, b, row_a } = &mut pieces[at];
            let column = worker.tile[self.bs_before[*b as usize] as usize..].chunks(self.stride());
            for (to_b, tile_row) in worker.to_b[..row_a.len()].iter_mut().zip(column) {
                *to_b = tile_row[0];
            }
            self.absorb(*a as usize, row_a, first, &mut worker.to_b);
        }
    }

    /// Updates the distances from `a` to the slots from `first` on, which lie between it and its b.
    fn absorb(&self, a: usize, to_a: &mut [T], first: usize, to_b: &mut [T]) {
        let (pair, _) = self.pair_of(a).expect("a merges");
        let to_b = &mut to_b[..to_a.len()];
        let slots = first..first + to_a.len();
        // With the roles swapped, the results land in the scratch space.
        let pair = Pair { size_a: pair.size_b, size_b: pair.size_a, ..pair };
        let sizes = &self.sizes[slots.clone()];
        self.rule.update_all(Batch::Others { to_a: to_b, to_b: to_a, pair, sizes });
        // A slot that moves below `a` must keep its old distance, which its own pair has yet to read.
        let homes = &self.homes[slots];
        vectorized!(|_| for ((old, &new), &home) in to_a.iter_mut().zip(&*to_b).zip(homes) {
            *old = if home > a as u32 { new } else { *old };
        });
    }

    /// Leaves in a row of the tile the distances from slot `k` to each later b. Then, if the slot survives,
    /// turns its row into that of the next round and returns true.
    fn shrink(
        &self,
        k: usize,
        row: &mut &mut [T],
        tile_row: usize,
        retired: &[&[T]],
        worker: &mut Worker<T>,
    ) -> bool {
        let first_b = self.bs_before[k + 1] as usize;
        let mut retiring = &mut worker.tile[tile_row * self.stride()..];
        if self.retires(k) {
            self.pick_retiring(k, retired[k], &mut retiring[first_b..]);
            return false;
        }
        if let Some((pair, b)) = self.pair_of(k) {
            self.pick_retiring(k, row, &mut retiring[first_b..]);
            retiring = &mut worker.retiring;
            let to_a = &mut row[b - k..];
            let sizes = &self.sizes[b + 1..];
            self.rule.update_all(Batch::Others { to_a, to_b: retired[b], pair, sizes });
        }
        let kept = vectorized!(|simd| self.separate(simd, k, row, &mut retiring[first_b..]));
        *row = &mut take(row)[..kept];
        self.absorb_later(k, row, retiring, [&mut worker.to_a, &mut worker.to_b]);
        true
    }

    /// Takes the merges of later pairs into the shrunken `row` of slot `k`, given its distances to
    /// the `retiring` slots and scratch space.
    #[inline]
    fn absorb_later(&self, k: usize, row: &mut [T], retiring: &[T], scratch: [&mut [T]; 2]) {
        let first = self.as_before[k + 1] as usize;
        let offset = k + 1 - self.bs_before[k + 1] as usize;
        let places = &self.places[first..];
        let [to_a, to_b] = scratch.map(|scratch| &mut scratch[..places.len()]);
        for ((to_a, to_b), &(a, b)) in to_a.iter_mut().zip(to_b.iter_mut()).zip(places) {
            *to_a = row[a as usize - offset];
            *to_b = retiring[b as usize];
        }
        let Pair { between, size_a, size_b } = &self.columns;
        let pairs =
            Pair { between: &between[first..], size_a: &size_a[first..], size_b: &size_b[first..] };
        self.rule.update_all(Batch::Pairs { to_a, to_b, pairs, size: self.merged_sizes[k] });
        for (&merged, &(a, _)) in to_a.iter().zip(places) {
            row[a as usize - offset] = merged;
        }
    }

    fn pick_retiring(&self, k: usize, row: &[T], retiring: &mut [T]) {
        let slots = &self.retiring_slots[self.bs_before[k + 1] as usize..];
        for (out, &b) in retiring.iter_mut().zip(slots) {
            *out = row[b as usize - k - 1];
        }
    }

    /// Closes up the survivors in the row of slot `k`, counts them, and moves the rest to `retiring`.
    #[inline(always)]
    fn separate<S: Simd>(&self, simd: S, k: usize, row: &mut [T], retiring: &mut [T]) -> usize {
        let lanes = lanes::<T, S>();
        let bits = self.survives.as_slice();
        let bits_from = |at: usize| {
            let bytes = bits[(k + 1 + at) / 8..].first_chunk().expect("the bits are padded");
            u32::from_le_bytes(*bytes) >> ((k + 1 + at) % 8)
        };
        let mut at = 0;
        let mut kept = 0;
        while at + lanes <= row.len() {
            prefetch(row, at + LOOK_AHEAD);
            let vector = load(simd, row, at);
            let keep = bits_from(at) & ((1 << lanes) - 1);
            let mask: <Vector<T, S> as SimdBase<S>>::Mask =
                SimdMask::from_bitmask(simd, keep.into());
            store::<T, S>(vector.compress(mask), row, kept);
            store::<T, S>(vector.compress(!mask), retiring, at - kept);
            at += lanes;
            kept += keep.count_ones() as usize;
        }
        for at in at..row.len() {
            let distance = row[at];
            row[kept] = distance;
            retiring[at - kept] = distance;
            kept += bits_from(at) as usize & 1;
        }
        kept
    }
}

/// For each `share` of the rows of a `block`, the same slots of the `open` pairs' rows.
fn split_open<'a, T>(
    open: &'a mut [Open<T>],
    block: Range<usize>,
    share: usize,
) -> Vec<Vec<Open<'a, T>>> {
    let mut pieces: Vec<_> =
        block.clone().step_by(share).map(|_| Vec::with_capacity(open.len())).collect();
    for &mut Open { a, b, ref mut row_a } in open {
        let first_slot = a as usize + 1;
        let between = block.start - first_slot..block.end.min(b as usize) - first_slot;
        for (pieces, row_a) in pieces.iter_mut().zip(row_a[between].chunks_mut(share)) {
            pieces.push(Open { a, b, row_a });
        }
    }
    pieces
}
