//! Cosine and correlation over the columns that both rows have.
//!
//! With zeros in the gaps, the sum of products is a plain dot product. A row's own sums are those
//! over all its cells, less those at the other row's gaps, so they cost as much as there are gaps.

use std::ops::Range;

use cladix_core::simd::*;
use cladix_core::{Float, vectorized};

use crate::kernels::or_zero;
use crate::panels::{Panels, read, write};

/// If less than this share of a row's weight or squares is left, the pair is computed again without
/// the shortcut, which therefore costs six bits at most.
const CANCELLED: f64 = 1.0 / 64.0;

/// The weight of some cells, their weighted sum, and that of their squares.
type Sums<V> = [V; 3];

#[derive(Debug)]
pub struct Gaps<T> {
    /// The columns that each row lacks, row after row, and where each row's begin.
    columns: Vec<usize>,
    starts: Vec<usize>,
    /// Each row's sums over all that it has.
    totals: Sums<Vec<T>>,
    /// Whether this is correlation.
    centred: bool,
}

impl<T: Float> Gaps<T> {
    pub fn new(panels: &Panels<T>, centred: bool) -> Self {
        let mut gaps =
            Self { columns: Vec::new(), starts: vec![0], totals: Default::default(), centred };
        vectorized!(|simd| gaps.survey(simd, panels));
        gaps
    }

    #[inline(always)]
    fn survey<S: Simd>(&mut self, simd: S, panels: &Panels<T>) {
        let mut lacking = vec![(0, 0); panels.columns() + 1];
        let mut row_gaps = vec![0; panels.columns() + 1];
        for first in (0..panels.rows()).step_by(lanes::<T, S>()) {
            let totals = sums(simd, panels, first, 0..panels.columns());
            for (known, total) in self.totals.iter_mut().zip(&totals) {
                known.extend_from_slice(total.as_slice());
            }
            // Gaps fall at random, so both lists are made without a branch.
            let mut count = 0;
            for column in 0..panels.columns() {
                let cells = panels.vector(simd, first, column);
                lacking[count] = (column, (!cells.simd_eq(cells)).to_bitmask());
                count += usize::from(lacking[count].1 != 0);
            }
            for lane in 0..lanes::<T, S>() {
                let mut length = 0;
                for &(column, rows) in &lacking[..count] {
                    row_gaps[length] = column;
                    length += (rows >> lane & 1) as usize;
                }
                self.columns.extend_from_slice(&row_gaps[..length]);
                self.starts.push(self.columns.len());
            }
        }
    }

    /// Turns a block of dot products into distances. An undefined one is NaN.
    pub fn finish(
        &self,
        panels: &Panels<T>,
        first: usize,
        others: Range<usize>,
        out: &mut [&mut [T]],
    ) {
        vectorized!(|simd| self.finish_with(simd, panels, first, others, out));
    }

    /// Goes by a vector of rows and a vector of others at a time.
    #[inline(always)]
    fn finish_with<S: Simd>(
        &self,
        simd: S,
        panels: &Panels<T>,
        first: usize,
        others: Range<usize>,
        out: &mut [&mut [T]],
    ) {
        let lanes = lanes::<T, S>();
        let mut by_other = [[splat(simd, T::zero()); 3]; MAX_LANES];
        for top in (first / lanes * lanes..first + out.len()).step_by(lanes) {
            let rows = top.max(first)..(top + lanes).min(first + out.len());
            let longest = rows.clone().map(|i| out[i - first].len()).max().unwrap_or(0);
            for left in ((others.end - longest) / lanes * lanes..others.end).step_by(lanes) {
                for (j, sums) in (left..left + lanes).zip(&mut by_other) {
                    *sums = self.shared(simd, panels, top, j);
                }
                for i in rows.clone() {
                    let row = &mut *out[i - first];
                    let b = self.shared(simd, panels, left, i);
                    let a = lane_of_each(simd, &by_other, i - top);
                    self.finish_vector(simd, panels, (i, left..others.end), [a, b], row);
                }
            }
        }
    }

    /// Finishes the distances in the `row` of item `i` to the first vector of `others`, given each
    /// side's sums over the columns that it shares with the other.
    #[inline(always)]
    fn finish_vector<S: Simd>(
        &self,
        simd: S,
        panels: &Panels<T>,
        (i, others): (usize, Range<usize>),
        [a, b]: [Sums<Vector<T, S>>; 2],
        row: &mut [T],
    ) {
        let left = others.start;
        let products = read(simd, row, left, others.end);
        let (mut distances, [spread_a, spread_b]) = self.distances(simd, products, a, b);
        let [weights, _, squares] = &self.totals;
        let share = T::of(CANCELLED);
        let sound = spread_a.simd_gt(squares[i] * share)
            & spread_b.simd_gt(load(simd, squares, left) * share)
            & a[0].simd_gt(weights[i] * share)
            & b[0].simd_gt(load(simd, weights, left) * share);
        let mut doubtful = (!sound).to_bitmask();
        while doubtful != 0 {
            let lane = doubtful.trailing_zeros() as usize;
            doubtful &= doubtful - 1;
            if (others.end - row.len()..others.end).contains(&(left + lane)) {
                distances[lane] = T::of(self.afresh(panels, i, left + lane));
            }
        }
        write::<T, S>(distances, row, left, others.end);
    }

    /// The sums of the vector of rows from `first` on, over the columns that the `other` has too.
    #[inline(always)]
    fn shared<S: Simd>(
        &self,
        simd: S,
        panels: &Panels<T>,
        first: usize,
        other: usize,
    ) -> Sums<Vector<T, S>> {
        let gaps = &self.columns[self.starts[other]..self.starts[other + 1]];
        let mut sums = sums(simd, panels, first, gaps.iter().copied());
        for (sum, totals) in sums.iter_mut().zip(&self.totals) {
            *sum = load(simd, totals, first) - *sum;
        }
        sums
    }

    /// The distances, and the squared lengths that they were divided by.
    #[inline(always)]
    fn distances<S: Simd>(
        &self,
        simd: S,
        products: Vector<T, S>,
        [weight, sum_a, squares_a]: Sums<Vector<T, S>>,
        [_, sum_b, squares_b]: Sums<Vector<T, S>>,
    ) -> (Vector<T, S>, [Vector<T, S>; 2]) {
        let share = splat(simd, if self.centred { T::one() } else { T::zero() }) / weight;
        let spreads = [squares_a - sum_a * sum_a * share, squares_b - sum_b * sum_b * share];
        let cosine = (products - sum_a * sum_b * share) / (spreads[0] * spreads[1]).sqrt();
        ((splat(simd, T::one()) - cosine).max(T::zero()).min(T::of(2.0)), spreads)
    }

    /// One pair by the definition.
    #[cold]
    fn afresh(&self, panels: &Panels<T>, i: usize, j: usize) -> f64 {
        let cells = panels.weights().iter().enumerate().map(|(column, weight)| {
            (weight.widen(), [i, j].map(|row| panels.cell(row, column).widen()))
        });
        let mut shared: Vec<_> =
            cells.filter(|(_, both)| !both.iter().any(|cell| cell.is_nan())).collect();
        for side in 0..2 {
            if self.centred {
                centre(&mut shared, side);
            }
            let largest = shared.iter().fold(0.0, |most, (_, both)| both[side].abs().max(most));
            let factor = largest.factor_towards(0);
            for (_, both) in &mut shared {
                both[side] *= factor;
            }
        }
        let sum = |a: usize, b: usize| {
            shared.iter().map(|(weight, both)| both[a] * both[b] * weight).sum::<f64>()
        };
        (1.0 - sum(0, 1) / (sum(0, 0) * sum(1, 1)).sqrt()).clamp(0.0, 2.0)
    }
}

/// Takes its mean off one `side` of some `columns`, each of which is a weight and two cells.
fn centre(columns: &mut [(f64, [f64; 2])], side: usize) {
    // Measuring from one of the cells makes a constant row exactly zero.
    let origin = columns.first().map_or(0.0, |(_, both)| both[side]);
    let total_weight: f64 = columns.iter().map(|(weight, _)| weight).sum();
    let sum: f64 = columns.iter().map(|(weight, both)| weight * (both[side] - origin)).sum();
    let mean = sum / total_weight;
    for (_, both) in columns {
        both[side] = both[side] - origin - mean;
    }
}

/// One `lane` of the sums for each of the others, as vectors across those others.
#[inline(always)]
fn lane_of_each<V: SimdBase<S>, S: Simd>(
    simd: S,
    by_other: &[Sums<V>; MAX_LANES],
    lane: usize,
) -> Sums<V> {
    let mut across = by_other[0];
    for (at, vector) in across.iter_mut().enumerate() {
        *vector = V::from_fn(
            simd,
            #[inline(always)]
            |other| by_other[other][at][lane],
        );
    }
    across
}

/// The sums over some `columns` of the vector of rows from `first` on. The squares add up as the
/// dot product does, so that equal rows are at exactly no distance.
#[inline(always)]
fn sums<T: Float, S: Simd>(
    simd: S,
    panels: &Panels<T>,
    first: usize,
    columns: impl Iterator<Item = usize>,
) -> Sums<Vector<T, S>> {
    let [mut total, mut sum, mut squares] = [splat(simd, T::zero()); 3];
    for column in columns {
        let cells = panels.vector(simd, first, column);
        let weight = panels.weights()[column];
        total = cells.simd_eq(cells).select(total + weight, total);
        let cells = or_zero::<T, S>(simd, cells);
        sum += cells * weight;
        squares = (cells * weight).mul_add(cells, squares);
    }
    [total, sum, squares]
}
