//! The numbers of a heatmap, read one at a time so that they need not be stored.

use std::ops::Range;

use cladix_core::ndarray::{ArrayBase, Data, Ix2};
use cladix_core::{Distances, Float, parallel};

/// Cells beyond which only an even sample is read: a few seconds of distances computed on demand.
const MOST_READS: usize = 40_000_000;

/// A grid of numbers, in which NaN is a missing cell. Any two-dimensional array of `f64` is one.
pub trait Matrix: Sync {
    /// The numbers of rows and of columns.
    fn size(&self) -> [usize; 2];

    /// One cell.
    fn cell(&self, row: usize, column: usize) -> f64;
}

impl<S: Data<Elem = f64> + Sync> Matrix for ArrayBase<S, Ix2> {
    fn size(&self) -> [usize; 2] {
        self.dim().into()
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        self[[row, column]]
    }
}

/// Distances as a square [`Matrix`].
#[derive(Clone, Copy)]
pub struct Pairs<'a, T>(pub &'a dyn Distances<T>);

impl<T: Float> Matrix for Pairs<'_, T> {
    fn size(&self) -> [usize; 2] {
        [self.0.items(); 2]
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        if row == column { 0.0 } else { self.0.pair(row, column).to_f64().unwrap_or(f64::NAN) }
    }
}

impl dyn Matrix + '_ {
    /// One in so many rows and columns is read: 1 unless the matrix has over 40 million cells.
    pub fn stride(&self) -> usize {
        let [rows, columns] = self.size();
        (rows as f64 * columns as f64 / MOST_READS as f64).sqrt().ceil().max(1.0) as usize
    }

    /// The mean of the cells that are not missing in each block, row by row. A block is a range of
    /// places in the `orders` of the rows and of the columns.
    pub fn means(&self, orders: [&[usize]; 2], bins: [&[Range<usize>]; 2]) -> Vec<f64> {
        let stride = self.stride();
        let read = |axis: usize, bin: &Range<usize>| -> Vec<usize> {
            orders[axis][bin.clone()].iter().copied().step_by(stride).collect()
        };
        let column_bins: Vec<_> = bins[1].iter().map(|bin| read(1, bin)).collect();
        let line = |bin: &Range<usize>| {
            let mut means = vec![(0.0, 0.0); column_bins.len()];
            for row in read(0, bin) {
                for ((sum, count), columns) in means.iter_mut().zip(&column_bins) {
                    for cell in columns.iter().map(|&column| self.cell(row, column)) {
                        if !cell.is_nan() {
                            (*sum, *count) = (*sum + cell, *count + 1.0);
                        }
                    }
                }
            }
            means.into_iter().map(|(sum, count)| sum / count).collect::<Vec<_>>()
        };
        let threads = parallel::threads_for(4 * orders[0].len() * orders[1].len());
        parallel::map(threads, bins[0].iter(), line).concat()
    }

    /// The cells that are read, row by row.
    pub(super) fn sample(&self) -> impl Iterator<Item = f64> {
        let ([rows, columns], stride) = (self.size(), self.stride());
        let line =
            move |row| (0..columns).step_by(stride).map(move |column| self.cell(row, column));
        (0..rows).step_by(stride).flat_map(line)
    }
}
