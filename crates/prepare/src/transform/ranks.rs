//! The ranks of a column's cells.

use std::hint::select_unpredictable;

use cladix_core::{Cells, parallel};
use ndarray::{ArrayViewMut2, Axis};

/// Dense columns that a thread ranks at a time: a cache line of each row.
const BAND: usize = 8;
/// Searches that go in step, so that none waits for another's load.
const SEARCHES: usize = 16;
/// Sorting a cell, or searching for it, takes about so many cycles.
const STEPS_PER_CELL: usize = 40;

/// The distinct values of a fitted column, and how much weight lies up to and with each.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ranks {
    values: Vec<f64>,
    reached: Vec<f64>,
    /// Whether the column has no negative cells, so that a zero is an absence.
    pub keeps_zero: bool,
}

impl Ranks {
    /// Sparse `cells` must have no negative ones.
    pub fn of_columns(cells: &Cells, row_weights: Option<&[f64]>) -> Vec<Self> {
        let (height, width) = cells.shape();
        let threads = parallel::threads_for(STEPS_PER_CELL * height * width);
        let weight_of = |row: usize| row_weights.map_or(1.0, |weights| weights[row]);
        if let Cells::Dense(cells) = cells {
            return parallel::map(threads, cells.axis_iter(Axis(1)), |column| {
                let weighted = column.iter().enumerate().map(|(row, &cell)| (cell, weight_of(row)));
                Self::of(weighted.collect())
            });
        }
        let mut columns = vec![Vec::new(); width];
        cells.for_each(|row, column, cell| columns[column].push((cell, weight_of(row))));
        parallel::map(threads, columns.into_iter(), Self::of)
    }

    /// Each cell comes with its weight, which is above 0.
    fn of(mut cells: Vec<(f64, f64)>) -> Self {
        cells.retain(|(cell, _)| cell.is_finite());
        let keeps_zero = cells.iter().all(|&(cell, _)| cell >= 0.0);
        cells.retain(|&(cell, _)| cell != 0.0 || !keeps_zero);
        // Whole numbers are sorted much faster.
        let key = |(cell, weight): (f64, f64)| {
            i128::from(flipped((cell + 0.0).to_bits().cast_signed())) << 64
                | i128::from(weight.to_bits())
        };
        let mut keys: Vec<_> = cells.into_iter().map(key).collect();
        keys.sort_unstable();
        let mut ranks = Self { values: Vec::new(), reached: Vec::new(), keeps_zero };
        let mut reached = 0.0;
        for equal in keys.chunk_by(|a, b| a >> 64 == b >> 64) {
            reached += equal.iter().map(|&key| f64::from_bits(key as u64)).sum::<f64>();
            ranks.values.push(f64::from_bits(flipped((equal[0] >> 64) as i64).cast_unsigned()));
            ranks.reached.push(reached);
        }
        ranks
    }

    /// Ranks `cells`, which lie row after row. It goes by columns, so that the values that it searches
    /// stay in the cache.
    pub fn apply_to_dense(columns: &[Self], cells: &mut [f64]) {
        let Some(height) = cells.len().checked_div(columns.len()) else { return };
        let threads = parallel::threads_for(STEPS_PER_CELL * cells.len());
        let cells = ArrayViewMut2::from_shape((height, columns.len()), cells);
        let mut cells = cells.expect("the length fits");
        let bands = columns.chunks(BAND).zip(cells.axis_chunks_iter_mut(Axis(1), BAND));
        parallel::for_each(threads, bands, |(columns, mut band)| {
            let mut turned = band.t().as_standard_layout().into_owned();
            for (ranks, mut column) in columns.iter().zip(turned.rows_mut()) {
                ranks.apply(column.as_slice_mut().expect("the layout is standard"));
            }
            band.assign(&turned.t());
        });
    }

    /// [`Ranks::rank`] for each of the `cells` that is not missing.
    fn apply(&self, cells: &mut [f64]) {
        for cells in cells.chunks_mut(SEARCHES) {
            let mut below = [0; SEARCHES];
            let mut left = self.values.len();
            while left > 0 {
                let step = left.div_ceil(2);
                for (below, &cell) in below.iter_mut().zip(&*cells) {
                    *below += select_unpredictable(self.values[*below + step - 1] < cell, step, 0);
                }
                left -= step;
            }
            for (cell, below) in cells.iter_mut().zip(below).filter(|(cell, _)| !cell.is_nan()) {
                *cell = self.rank_above(below, *cell);
            }
        }
    }

    /// A value that the column did not have lies halfway between the ranks around it.
    pub fn rank(&self, cell: f64) -> f64 {
        self.rank_above(self.values.partition_point(|&value| value < cell), cell)
    }

    /// The rank of a `cell` that has so many of the values `below` it.
    fn rank_above(&self, below: usize, cell: f64) -> f64 {
        if self.keeps_zero && cell <= 0.0 {
            return 0.0;
        }
        let reached = |count: usize| self.reached.get(count.wrapping_sub(1)).map_or(0.0, |&to| to);
        let up_to = below + usize::from(self.values.get(below) == Some(&cell));
        (reached(below) + reached(up_to) + 1.0) / 2.0
    }
}

/// Turns the bits of a float into a number that sorts as the float does, and back.
fn flipped(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
