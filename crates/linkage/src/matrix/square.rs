//! The [general](super::general) algorithm on a square matrix that fits the cache.
//!
//! With both halves stored, a merge is one pass over two whole rows. The loops never change their
//! length, and it is their mispredicted ends that cost time in a small job.

use cladix_core::simd::*;
use cladix_core::{Condensed, Distances, Float, vectorized};

use crate::record::Record;
use crate::rule::{Batch, Pair, Scale};
use crate::{Error, Rule};

/// Half as fast again as the triangle at 100 items, and level with it here.
pub const MOST_ITEMS: usize = 200;

pub fn link<T: Float>(
    matrix: &Condensed<T>,
    scale: Scale<T>,
    rule: &dyn Rule<T>,
    record: &mut Record<T>,
) -> Result<(), Error> {
    let items = matrix.items();
    let side = items.next_multiple_of(MAX_LANES);
    // An odd number of cache lines, so that a column uses all the cache's sets.
    let stride = side | 8;
    let mut memory = vec![T::zero(); items * stride + 4 * side + MAX_LANES];
    let aligned = memory.as_ptr().align_offset(64).min(MAX_LANES);
    let (values, rest) = memory[aligned..].split_at_mut(items * stride);
    let mut parts = rest.chunks_exact_mut(side);
    let [sizes, penalty, bounds, candidates] =
        std::array::from_fn(|_| parts.next().expect("there is room"));
    sizes.fill(T::one());
    penalty[items..].fill(T::infinity());
    bounds[items..].fill(T::infinity());
    let mut square =
        Square { values, stride, alive: (0..items).collect(), sizes, penalty, bounds, candidates };
    vectorized!(|simd| {
        square.load(simd, matrix, scale);
        square.merge_all(simd, rule, record)
    })
}

/// Each list has a place for each slot, and is padded to whole vectors.
struct Square<'a, T> {
    values: &'a mut [T],
    stride: usize,
    alive: Vec<usize>,
    sizes: &'a mut [T],
    /// Infinity for a slot out of use and 0 otherwise.
    penalty: &'a mut [T],
    /// A lower bound on the distance to the later slots, and the one that may meet it.
    bounds: &'a mut [T],
    candidates: &'a mut [T],
}

impl<T: Float> Square<'_, T> {
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, matrix: &Condensed<T>, scale: Scale<T>) {
        for i in 0..matrix.items() {
            let (above, row) = self.values.split_at_mut(i * self.stride);
            for (value, above) in row.iter_mut().zip(above.chunks_exact(self.stride)) {
                *value = above[i];
            }
            for (value, &distance) in row[i + 1..].iter_mut().zip(matrix.row(i)) {
                *value = scale.enter(distance);
            }
        }
        for i in 0..matrix.items() {
            self.search_later(simd, i);
        }
    }

    #[inline(always)]
    fn merge_all<S: Simd>(
        &mut self,
        simd: S,
        rule: &dyn Rule<T>,
        record: &mut Record<T>,
    ) -> Result<(), Error> {
        while self.alive.len() > 1 {
            let (between, a) = lowest(
                simd,
                self.bounds,
                #[inline(always)]
                |_, vector| vector,
            );
            let b = self.candidates[a].widen() as u32 as usize;
            if !between.is_finite() {
                return Err(Error::BadHeight { row: a });
            }
            if self.values[a * self.stride + b] + self.penalty[b] != between {
                self.search_later(simd, a);
                continue;
            }
            record.push(a, b, between)?;
            let pair = Pair { between, size_a: self.sizes[a], size_b: self.sizes[b] };
            let (low, to_b) = self.values.split_at_mut(b * self.stride);
            let to_a = &mut low[a * self.stride..][..self.sizes.len()];
            rule.update_all(Batch::Others { to_a, to_b, pair, sizes: self.sizes });
            self.sizes[a] = pair.size_a + pair.size_b;
            self.penalty[b] = T::infinity();
            self.bounds[b] = T::infinity();
            self.lower_earlier(simd, a);
            self.search_later(simd, a);
            self.mirror_and_retire(a, b);
        }
        Ok(())
    }

    #[inline(always)]
    fn search_later<S: Simd>(&mut self, simd: S, slot: usize) {
        let lane_numbers: Vector<T, S> = SimdBase::from_fn(simd, T::of_count);
        let row = &self.values[slot * self.stride..][..self.penalty.len()];
        let (distance, at) = lowest(
            simd,
            row,
            #[inline(always)]
            |at, vector| {
                let later = (lane_numbers + T::of_count(at)).simd_gt(T::of_count(slot));
                later.select(vector + load(simd, self.penalty, at), splat(simd, T::infinity()))
            },
        );
        self.bounds[slot] = distance;
        self.candidates[slot] = T::of_count(at);
    }

    /// Lowers the bounds of earlier slots that the new row of `a` undercuts.
    #[inline(always)]
    fn lower_earlier<S: Simd>(&mut self, simd: S, a: usize) {
        let row = &self.values[a * self.stride..];
        let merged_slot = splat(simd, T::of_count(a));
        let mut slots: Vector<T, S> = SimdBase::from_fn(simd, T::of_count);
        for at in (0..self.bounds.len()).step_by(lanes::<T, S>()) {
            let new = load(simd, row, at) + load(simd, self.penalty, at);
            let known = load(simd, self.bounds, at);
            let candidate = load(simd, self.candidates, at);
            let closer = new.simd_lt(known) | new.simd_eq(known) & merged_slot.simd_lt(candidate);
            let lower = slots.simd_lt(merged_slot) & closer;
            store::<T, S>(lower.select(new, known), self.bounds, at);
            store::<T, S>(lower.select(merged_slot, candidate), self.candidates, at);
            slots += T::of_count(lanes::<T, S>());
        }
    }

    /// Copies the row of `a` to its column, and takes `b` off the list of slots in use.
    #[inline(always)]
    fn mirror_and_retire(&mut self, a: usize, b: usize) {
        let alive = &mut self.alive[..];
        let mut kept = 0;
        for at in 0..alive.len() {
            let k = alive[at];
            self.values[k * self.stride + a] = self.values[a * self.stride + k];
            alive[kept] = k;
            kept += usize::from(k != b);
        }
        self.alive.truncate(kept);
    }
}
