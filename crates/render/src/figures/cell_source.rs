//! The numbers of a heatmap, read one at a time so that they need not be stored.

use cladix_core::ndarray::{ArrayBase, Data, Ix2};
use cladix_core::{Distances, Float};

/// A grid of numbers, in which NaN is a missing cell. Any two-dimensional array of `f64` is one.
pub trait CellSource: Sync {
    /// The numbers of rows and of columns.
    fn size(&self) -> [usize; 2];

    /// One cell.
    fn cell(&self, row: usize, column: usize) -> f64;
}

impl<S: Data<Elem = f64> + Sync> CellSource for ArrayBase<S, Ix2> {
    fn size(&self) -> [usize; 2] {
        self.dim().into()
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        self[[row, column]]
    }
}

/// Distances as a square [`CellSource`].
#[derive(Clone, Copy)]
pub struct Pairs<'a, T>(pub &'a dyn Distances<T>);

impl<T: Float> CellSource for Pairs<'_, T> {
    fn size(&self) -> [usize; 2] {
        [self.0.items(); 2]
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        if row == column { 0.0 } else { self.0.pair(row, column).to_f64().unwrap_or(f64::NAN) }
    }
}
