use cladix_core::Float;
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
            let spreads = Spread::of(block.view());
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
    let spreads = cells.axis_chunks_iter(Axis(1), BLOCK).flat_map(Spread::of);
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
    fn of<T: Float>(block: ArrayView2<T>) -> Vec<Self> {
        let ends = fold(block, (f64::MAX, f64::MIN, 0.0), |(least, most, count), _, cell| {
            (least.min(cell.widen()), most.max(cell.widen()), count + 1.0)
        });
        let spreads = ends.iter().map(|&(least, most, _)| {
            let factor = least.abs().max(most.abs()).factor_towards(0);
            let range = (most * factor - least * factor).max(0.0);
            Self { factor, least: least * factor, range, mean: 0.0, variance: 0.0 }
        });
        let mut spreads: Vec<_> = spreads.collect();
        let sums = fold(block, 0.0, |sum, column, cell| sum + spreads[column].above_least(cell));
        (0..ends.len()).for_each(|column| spreads[column].mean = sums[column] / ends[column].2);
        let squares = fold(block, 0.0, |sum, column, cell| {
            sum + (spreads[column].above_least(cell) - spreads[column].mean).powi(2)
        });
        for ((spread, squares), (_, _, count)) in spreads.iter_mut().zip(squares).zip(ends) {
            spread.variance = squares / f64::max(count - 1.0, 1.0);
        }
        spreads
    }

    fn above_least<T: Float>(&self, cell: T) -> f64 {
        cell.widen() * self.factor - self.least
    }
}

/// Folds the finite cells of each column.
fn fold<T: Float, A: Copy>(
    block: ArrayView2<T>,
    start: A,
    step: impl Fn(A, usize, T) -> A,
) -> Vec<A> {
    let mut folded = vec![start; block.ncols()];
    for row in block.rows() {
        for (column, folded) in
            folded.iter_mut().enumerate().filter(|(column, _)| row[*column].is_finite())
        {
            *folded = step(*folded, column, row[column]);
        }
    }
    folded
}
