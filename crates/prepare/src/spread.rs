//! The range, mean and variance of columns, by the two-pass algorithm.
//!
//! Each column is first brought near 1 by a power of two and measured from its least cell, so that
//! neither the size of its cells nor their distance from zero costs digits.

use cladix_core::{Float, vectorized};
use ndarray::{ArrayView2, Axis};

/// Columns handled together, which keeps to few cache lines in either memory order.
pub const BLOCK: usize = 32;

/// The sample variance of each column, in linear time. NaN is passed over, and a column with fewer
/// than two values has 0.
///
/// ```
/// use cladix_prepare::{column_variances, ndarray::array};
///
/// assert_eq!(column_variances(array![[1.0, 5.0], [3.0, f64::NAN]].view()), [2.0, 0.0]);
/// ```
pub fn column_variances(cells: ArrayView2<f64>) -> Vec<f64> {
    Spread::of_columns(cells)
        .map(|spread| spread.variance / spread.factor / spread.factor)
        .collect()
}

/// The statistics of a column's finite cells, after they are multiplied by `factor`.
pub struct Spread {
    pub factor: f64,
    pub least: f64,
    pub range: f64,
    /// How far the mean lies above the least.
    pub mean: f64,
    pub variance: f64,
}

impl Spread {
    pub fn of_columns(cells: ArrayView2<f64>) -> impl Iterator<Item = Self> {
        let mut spreads = Vec::with_capacity(cells.ncols());
        for block in cells.axis_chunks_iter(Axis(1), BLOCK) {
            spreads.extend(vectorized!(|_| Self::of_block(block)));
        }
        spreads.into_iter()
    }

    #[inline(always)]
    fn of_block(block: ArrayView2<f64>) -> Vec<Self> {
        let mut least = [f64::MAX; BLOCK];
        let mut most = [f64::MIN; BLOCK];
        let mut count = [0.0; BLOCK];
        each_cell(
            block,
            #[inline(always)]
            |at, cell, is_finite| {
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
        each_cell(
            block,
            #[inline(always)]
            |at, cell, is_finite| {
                mean[at] += if is_finite { cell * factor[at] - least[at] } else { 0.0 };
            },
        );
        for (mean, count) in mean.iter_mut().zip(count) {
            *mean /= count;
        }
        let mut squares = [0.0; BLOCK];
        each_cell(
            block,
            #[inline(always)]
            |at, cell, is_finite| {
                let deviation = cell * factor[at] - least[at] - mean[at];
                squares[at] += if is_finite { deviation * deviation } else { 0.0 };
            },
        );
        let spread = |at: usize| Self {
            factor: factor[at],
            least: least[at],
            range: (most[at] * factor[at] - least[at]).max(0.0),
            mean: mean[at],
            variance: squares[at] / f64::max(count[at] - 1.0, 1.0),
        };
        (0..block.ncols()).map(spread).collect()
    }
}

/// Calls `visit` with each cell's column and value, and whether that is finite.
#[inline(always)]
fn each_cell(block: ArrayView2<f64>, mut visit: impl FnMut(usize, f64, bool)) {
    for row in block.rows() {
        if let Some(cells) = row.as_slice() {
            // Only this loop vectorises.
            for (at, &cell) in cells[..cells.len().min(BLOCK)].iter().enumerate() {
                visit(at, cell, cell.is_finite());
            }
        } else {
            for at in 0..row.len() {
                visit(at, row[at], row[at].is_finite());
            }
        }
    }
}
