use cladix_core::{Float, vectorized};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use crate::Note;

/// Columns handled together, which keeps to few cache lines in either memory order.
const BLOCK: usize = 32;

/// Puts columns, or rows, on a common scale. NaN stays NaN and is left out of the statistics.
///
/// ```
/// use cladix_metrics::{Scaling, ndarray::array};
///
/// let mut cells = array![[1.0, 10.0], [2.0, 30.0], [3.0, 20.0]];
/// Scaling::Z.columns(cells.view_mut());
/// assert_eq!(cells, array![[-1.0, -1.0], [0.0, 1.0], [1.0, 0.0]]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// Leaves the cells as they are.
    #[default]
    None,
    /// To mean 0 and sample standard deviation 1.
    Z,
    /// To run from 0 to 1.
    Range,
}

cladix_core::named!(Scaling { "none" => Self::None, "z" => Self::Z, "range" => Self::Range });

impl Scaling {
    /// Scales each column in place. Constant ones become 0 and are named in the note.
    pub fn columns<T: Float>(self, cells: ArrayViewMut2<T>) -> Option<Note> {
        self.apply(cells).map(Note::ConstantColumns)
    }

    /// Scales each row in place. Constant ones become 0 and are named in the note.
    pub fn rows<T: Float>(self, cells: ArrayViewMut2<T>) -> Option<Note> {
        self.apply(cells.reversed_axes()).map(Note::ConstantRows)
    }

    fn apply<T: Float>(self, mut cells: ArrayViewMut2<T>) -> Option<Vec<usize>> {
        if self == Self::None {
            return None;
        }
        let mut constant = Vec::new();
        for (at, mut block) in cells.axis_chunks_iter_mut(Axis(1), BLOCK).enumerate() {
            let spreads = vectorized!(|_| Spread::of(block.view()));
            constant.extend(
                (at * BLOCK..).zip(&spreads).filter(|(_, s)| s.range == 0.0).map(|(c, _)| c),
            );
            let pick = |s: &Spread| {
                if self == Self::Z { (s.mean, s.variance.sqrt()) } else { (0.0, s.range) }
            };
            let moves: Vec<_> =
                spreads.iter().map(|s| if s.range > 0.0 { pick(s) } else { (0.0, 1.0) }).collect();
            for mut row in block.rows_mut() {
                for ((cell, spread), (centre, unit)) in row.iter_mut().zip(&spreads).zip(&moves) {
                    if cell.is_finite() {
                        *cell = T::of((spread.above_least(*cell) - centre) / unit);
                    }
                }
            }
        }
        (!constant.is_empty()).then_some(constant)
    }
}

/// The sample variance of each column, passing over NaN; 0 with fewer than two values.
pub fn column_variances<T: Float>(cells: ArrayView2<T>) -> Vec<f64> {
    let spreads =
        cells.axis_chunks_iter(Axis(1), BLOCK).flat_map(|block| vectorized!(|_| Spread::of(block)));
    spreads.map(|spread| spread.variance / spread.factor / spread.factor).collect()
}

/// A column's finite cells, times a power of two and measured from the least of them, so that
/// neither their size nor their distance from zero costs digits.
struct Spread {
    factor: f64,
    least: f64,
    range: f64,
    mean: f64,
    variance: f64,
}

impl Spread {
    #[inline(always)]
    fn of<T: Float>(block: ArrayView2<T>) -> Vec<Self> {
        let (mut least, mut most, mut count) = ([f64::MAX; BLOCK], [f64::MIN; BLOCK], [0.0; BLOCK]);
        each_cell(
            block,
            #[inline(always)]
            |at, cell, counts| {
                least[at] = if counts & (cell < least[at]) { cell } else { least[at] };
                most[at] = if counts & (cell > most[at]) { cell } else { most[at] };
                count[at] += f64::from(counts);
            },
        );
        let mut factor = [1.0; BLOCK];
        for at in 0..block.ncols() {
            factor[at] = least[at].abs().max(most[at].abs()).factor_towards(0);
            least[at] *= factor[at];
        }
        let (mut mean, mut squares) = ([0.0; BLOCK], [0.0; BLOCK]);
        each_cell(
            block,
            #[inline(always)]
            |at, cell, counts| mean[at] += if counts { cell * factor[at] - least[at] } else { 0.0 },
        );
        (0..BLOCK).for_each(|at| mean[at] /= count[at]);
        each_cell(
            block,
            #[inline(always)]
            |at, cell, counts| {
                squares[at] +=
                    if counts { (cell * factor[at] - least[at] - mean[at]).powi(2) } else { 0.0 };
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

    fn above_least<T: Float>(&self, cell: T) -> f64 {
        cell.widen() * self.factor - self.least
    }
}

/// Calls `visit` with each cell's column and value, and whether that is finite.
#[inline(always)]
fn each_cell<T: Float>(block: ArrayView2<T>, mut visit: impl FnMut(usize, f64, bool)) {
    for row in block.rows() {
        match row.as_slice() {
            // Only this loop vectorises.
            Some(cells) => {
                for (at, cell) in cells[..cells.len().min(BLOCK)].iter().enumerate() {
                    visit(at, cell.widen(), cell.is_finite());
                }
            }
            None => (0..row.len()).for_each(|at| visit(at, row[at].widen(), row[at].is_finite())),
        }
    }
}
