//! The range, mean and variance of columns, by the two-pass algorithm.
//!
//! Each column is first brought near 1 by a power of two and measured from its least cell, so that
//! neither the size of its cells nor their distance from zero costs digits.

mod sparse;

use cladix_core::simd::prefetch;
use cladix_core::{Cells, Float, parallel, vectorized};
use ndarray::{ArrayView2, Axis};

/// Columns handled together, which keeps to few cache lines in either memory order.
pub const BLOCK: usize = 32;
/// A block's rows lie too far apart for the processor to foresee, so they are asked for so many ahead.
const ROWS_AHEAD: usize = 16;

/// The sample variance of each column, in linear time. NaN is passed over, and a column with fewer
/// than two values has 0.
///
/// ```
/// use cladix_prepare::{column_variances, ndarray::array};
///
/// assert_eq!(column_variances(array![[1.0, 5.0], [3.0, f64::NAN]].view()), [2.0, 0.0]);
/// ```
pub fn column_variances(cells: ArrayView2<f64>) -> Vec<f64> {
    Spread::of_columns(cells, None).iter().map(Spread::plain_variance).collect()
}

/// What a sum of squares is divided by for a sample variance, where so many `rows` have this `weight`
/// in all. That is one less than the weight, as for repeated rows; but weights whose mean is below 1
/// are no counts, and are taken as if it were 1.
///
/// ```
/// assert_eq!(cladix_prepare::degrees_of_freedom(7.0, 4), 6.0);
/// assert_eq!(cladix_prepare::degrees_of_freedom(1.0, 4), 0.75);
/// ```
pub fn degrees_of_freedom(weight: f64, rows: usize) -> f64 {
    weight - (weight / rows as f64).min(1.0)
}

/// The statistics of a column's finite cells, after they are multiplied by `factor`.
pub struct Spread {
    pub factor: f64,
    pub least: f64,
    pub range: f64,
    /// How far the mean lies above the least.
    pub mean: f64,
    /// Whether every cell is finite.
    pub is_whole: bool,
    squares: f64,
    weight: f64,
    count: usize,
}

impl Spread {
    pub fn of(cells: &Cells, row_weights: Option<&[f64]>) -> Vec<Self> {
        match cells {
            Cells::Dense(cells) => Self::of_columns(cells.view(), row_weights),
            Cells::Narrow(cells) => Self::of_columns(cells.view(), row_weights),
            Cells::Sparse(rows) => Self::of_sparse(rows, row_weights),
            _ => unreachable!("there are no other cells"),
        }
    }

    pub fn of_columns<T: Float>(cells: ArrayView2<T>, row_weights: Option<&[f64]>) -> Vec<Self> {
        let blocks = cells.axis_chunks_iter(Axis(1), BLOCK);
        let threads = parallel::threads_for(3 * cells.len()).min(blocks.len().max(1));
        let of_block = |block| vectorized!(|_| Self::of_block(block, row_weights));
        parallel::map(threads, blocks, of_block).into_iter().flatten().collect()
    }

    /// The sample variance, in the units of the `factor`.
    pub fn variance(&self) -> f64 {
        if self.count < 2 {
            0.0
        } else {
            self.squares / degrees_of_freedom(self.weight, self.count)
        }
    }

    /// The sample variance, in the column's own units.
    pub fn plain_variance(&self) -> f64 {
        self.variance() / self.factor / self.factor
    }

    /// The standard deviation of the cells as a population, in the column's own units.
    pub fn deviation_over_n(&self) -> f64 {
        (self.squares / self.weight).sqrt() / self.factor
    }

    /// The mean in the column's own units, or 0 if it has no cells.
    pub fn centre(&self) -> f64 {
        if self.count == 0 { 0.0 } else { (self.least + self.mean) / self.factor }
    }

    pub fn avoids_zero(&self) -> bool {
        self.least > 0.0 || self.least + self.range < 0.0
    }

    #[inline(always)]
    fn of_block<T: Float>(block: ArrayView2<T>, row_weights: Option<&[f64]>) -> Vec<Self> {
        let mut least = [f64::MAX; BLOCK];
        let mut most = [f64::MIN; BLOCK];
        let mut count = [0.0; BLOCK];
        each_cell(
            block,
            None,
            #[inline(always)]
            |at, cell, is_finite, _| {
                least[at] = if is_finite & (cell < least[at]) { cell } else { least[at] };
                most[at] = if is_finite & (cell > most[at]) { cell } else { most[at] };
                count[at] += f64::from(is_finite);
            },
        );
        let mut factor = [1.0; BLOCK];
        for at in 0..block.ncols() {
            factor[at] = least[at].abs().max(most[at].abs()).factor_towards(0);
            least[at] *= factor[at];
        }
        let mut mean = [0.0; BLOCK];
        let mut weights = [0.0; BLOCK];
        each_cell(
            block,
            row_weights,
            #[inline(always)]
            |at, cell, is_finite, weight| {
                mean[at] += if is_finite { (cell * factor[at] - least[at]) * weight } else { 0.0 };
                weights[at] += if is_finite { weight } else { 0.0 };
            },
        );
        for (mean, weight) in mean.iter_mut().zip(weights) {
            *mean /= weight;
        }
        let mut squares = [0.0; BLOCK];
        each_cell(
            block,
            row_weights,
            #[inline(always)]
            |at, cell, is_finite, weight| {
                let deviation = cell * factor[at] - least[at] - mean[at];
                squares[at] += if is_finite { deviation * deviation * weight } else { 0.0 };
            },
        );
        let spread = |at: usize| Self {
            factor: factor[at],
            least: least[at],
            range: (most[at] * factor[at] - least[at]).max(0.0),
            mean: mean[at],
            is_whole: count[at] as usize == block.nrows(),
            squares: squares[at],
            weight: weights[at],
            count: count[at] as usize,
        };
        (0..block.ncols()).map(spread).collect()
    }
}

/// Calls `visit` with each cell's column and value, whether that is finite, and its row's weight.
#[inline(always)]
fn each_cell<T: Float>(
    block: ArrayView2<T>,
    row_weights: Option<&[f64]>,
    mut visit: impl FnMut(usize, f64, bool, f64),
) {
    let ahead = ROWS_AHEAD * block.strides()[0].unsigned_abs();
    for (number, row) in block.rows().into_iter().enumerate() {
        let weight = row_weights.map_or(1.0, |weights| weights[number]);
        if let Some(cells) = row.as_slice() {
            for at in (0..=BLOCK).step_by(64 / size_of::<T>()) {
                prefetch(cells, ahead + at.min(cells.len()));
            }
            // Only this loop vectorises.
            for (at, &cell) in cells[..cells.len().min(BLOCK)].iter().enumerate() {
                visit(at, cell.widen(), cell.is_finite(), weight);
            }
        } else {
            for at in 0..row.len() {
                visit(at, row[at].widen(), row[at].is_finite(), weight);
            }
        }
    }
}
