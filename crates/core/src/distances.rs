use std::ops::Range;

use crate::condensed::check_row;
use crate::{Condensed, Error, Float};

/// Items, known by their row, and how far apart they are: stored, or computed on demand.
///
/// Distances are symmetric. Whoever stores or clusters them checks that they are finite and not
/// negative.
///
/// ```
/// use cladix_core::{Condensed, Distances};
///
/// struct Line(Vec<f64>);
///
/// impl Distances<f64> for Line {
///     fn items(&self) -> usize {
///         self.0.len()
///     }
///     fn pair(&self, i: usize, j: usize) -> f64 {
///         (self.0[i] - self.0[j]).abs()
///     }
/// }
///
/// assert_eq!(Condensed::of(&Line(vec![0.0, 1.0, 3.0]))?.as_slice(), [1.0, 3.0, 2.0]);
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub trait Distances<T: Float>: Sync {
    /// The number of items.
    fn items(&self) -> usize;

    /// The distance between rows `i` and `j`. May panic if either is out of range.
    fn pair(&self, i: usize, j: usize) -> T;

    /// Fills `out[r]` with the distances from row `first + r` to the last `out[r].len()` rows of
    /// `others`. Slices of full length thus make a rectangle, and shrinking ones a triangle.
    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        for (i, row) in (first..).zip(out) {
            for (j, distance) in (others.end - row.len()..).zip(row.iter_mut()) {
                *distance = self.pair(i, j);
            }
        }
    }

    /// About how many cycles a pair takes in a block, which decides when threads are worth waking.
    fn cost(&self) -> usize {
        50
    }

    /// Why the distance of two rows is not a valid number, for the error that reports it.
    fn why_undefined(&self, _i: usize, _j: usize) -> Option<&'static str> {
        None
    }

    /// Checks a row of a block, which holds the distances from `i` to the rows from `first` on, and
    /// returns the largest.
    fn check_row(&self, i: usize, first: usize, row: &[T]) -> Result<T, Error> {
        check_row(i, first, row, &|i, j| self.why_undefined(i, j))
    }

    /// The stored matrix, if these distances are one, so that a reader need not copy it.
    fn stored(&self) -> Option<&Condensed<T>> {
        None
    }
}
