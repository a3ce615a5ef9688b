//! The numbers of a heatmap, read one at a time so that they need not be stored.

use std::sync::Arc;

use cladix_core::ndarray::{ArrayBase, Data, Ix2};
use cladix_core::{Condensed, Distances, Float};

/// A grid of numbers, in which NaN is a missing cell. Any two-dimensional array of `f64` is one.
pub trait CellSource: Sync {
    /// The numbers of rows and of columns.
    fn size(&self) -> [usize; 2];

    /// One cell.
    fn cell(&self, row: usize, column: usize) -> f64;

    /// A copy of these rows of the same columns, if that is faster than reading them one at a time.
    fn square_of(&self, _items: &[usize]) -> Option<Arc<dyn CellSource + Send>> {
        None
    }
}

impl<S: Data<Elem = f64> + Sync> CellSource for ArrayBase<S, Ix2> {
    fn size(&self) -> [usize; 2] {
        self.dim().into()
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        self[[row, column]]
    }
}

/// Distances as a square [`CellSource`]. They need not be stored: a figure computes those that it shows.
#[derive(Clone, Copy)]
pub struct Pairs<'a, T>(pub &'a dyn Distances<T>);

impl<T: Float> CellSource for Pairs<'_, T> {
    fn size(&self) -> [usize; 2] {
        [self.0.items(); 2]
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        if row == column { 0.0 } else { self.0.pair(row, column).to_f64().unwrap_or(f64::NAN) }
    }

    /// Without the memory for it, or if a pair has no distance, there is none.
    fn square_of(&self, items: &[usize]) -> Option<Arc<dyn CellSource + Send>> {
        if self.0.stored().is_some() {
            return None;
        }
        let subset = self.0.subset(items).ok()?;
        Some(Arc::new(StoredPairs(Condensed::of(&*subset).ok()?)))
    }
}

struct StoredPairs<T>(Condensed<T>);

impl<T: Float> CellSource for StoredPairs<T> {
    fn size(&self) -> [usize; 2] {
        Pairs(&self.0).size()
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        Pairs(&self.0).cell(row, column)
    }
}
