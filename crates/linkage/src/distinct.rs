//! Merges equal rows, which a search would find one pair at a time, and puts the rest in order.

use std::hash::{BuildHasher, Hash, Hasher};

use cladix_core::ndarray::{Array2, ArrayView2};
use cladix_core::parallel;
use cladix_metrics::{Measure, RowDistances};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Error;
use crate::merging::Log;

/// Rows that a thread copies at a time.
const TASK: usize = 1024;
/// Up to this many columns, rows are cheaper to copy than to swap into place.
const NARROW: usize = 8;

/// Points whose places are their clusters' numbers.
#[derive(Clone)]
pub struct Distinct {
    /// Row after row.
    pub cells: Vec<f64>,
    pub columns: usize,
    /// How many rows each point stands for.
    pub sizes: Vec<f64>,
}

impl Distinct {
    /// Every row as a point, with its size. [`Distinct::keep`] must follow.
    pub fn new(points: Array2<f64>, sizes: Vec<f64>) -> Self {
        let columns = points.ncols();
        Self { cells: points.into_raw_vec_and_offset().0, columns, sizes }
    }

    /// Merges each row into the first that equals it, and takes it off the log's names.
    pub fn merge_equal(&mut self, log: &mut Log) -> Result<(), Error> {
        let mut firsts = FxHashMap::with_capacity_and_hasher(self.sizes.len(), Default::default());
        let bits = bytemuck::cast_slice::<f64, u64>(&self.cells);
        let rows = hashes(bits, self.columns).zip(bits.chunks_exact(self.columns));
        for (row, (hash, cells)) in (0..).zip(rows) {
            let first = *firsts.entry(Hashed { hash, cells }).or_insert(row);
            if first != row {
                self.sizes[first as usize] += std::mem::take(&mut self.sizes[row as usize]);
                log.merge(first, row, 0.0)?;
            }
        }
        log.names.retain(|&row| self.sizes[row as usize] > 0.0);
        Ok(())
    }

    /// Leaves just these `rows`, in this order.
    pub fn keep(&mut self, rows: &[u32]) {
        if self.columns <= NARROW {
            self.copy_rows(rows);
        } else if rows.is_sorted() {
            self.close_gaps(rows);
        } else {
            self.swap_rows(rows);
        }
        self.sizes = rows.iter().map(|&row| self.sizes[row as usize]).collect();
    }

    /// The Euclidean distances of the points, or their squares.
    pub fn into_distances(self, squared: bool) -> Result<RowDistances<f64>, Error> {
        let shape = (self.sizes.len(), self.columns);
        let rows = ArrayView2::from_shape(shape, &self.cells).expect("whole rows");
        Ok(if squared { Measure::SqEuclidean } else { Measure::Euclidean }.over(rows)?)
    }

    fn copy_rows(&mut self, rows: &[u32]) {
        let columns = self.columns;
        // An index pads the last rows where they lie.
        let mut kept = Vec::with_capacity((rows.len() + 64) * columns);
        kept.resize(rows.len() * columns, 0.0);
        let tasks = kept.chunks_mut(TASK * columns).zip(rows.chunks(TASK));
        parallel::for_each(parallel::threads_for(20 * rows.len()), tasks, |(kept, rows)| {
            for column in 0..columns {
                for (kept, &row) in kept.chunks_exact_mut(columns).zip(rows) {
                    kept[column] = self.cells[row as usize * columns + column];
                }
            }
        });
        self.cells = kept;
    }

    fn close_gaps(&mut self, rows: &[u32]) {
        let mut end = 0;
        for run in rows.chunk_by(|row, next| row + 1 == *next) {
            let start = run[0] as usize * self.columns;
            let length = run.len() * self.columns;
            if start != end {
                self.cells.copy_within(start..start + length, end);
            }
            end += length;
        }
        self.cells.truncate(end);
    }

    fn swap_rows(&mut self, rows: &[u32]) {
        let columns = self.columns;
        let mut place_of: Vec<usize> = (0..self.sizes.len()).collect();
        let mut row_at = place_of.clone();
        for (place, &row) in rows.iter().enumerate() {
            let from = place_of[row as usize];
            let both = [place, from].map(|at| at * columns..(at + 1) * columns);
            if let Ok([here, there]) = self.cells.get_disjoint_mut(both) {
                here.swap_with_slice(there);
                row_at[from] = row_at[place];
                place_of[row_at[place]] = from;
            }
        }
        self.cells.truncate(rows.len() * columns);
    }
}

/// A row whose hash was taken beforehand.
#[derive(PartialEq, Eq)]
struct Hashed<'a> {
    hash: u64,
    cells: &'a [u64],
}

impl Hash for Hashed<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

/// The hash of each row, taken on all threads.
fn hashes(bits: &[u64], columns: usize) -> impl Iterator<Item = u64> {
    let of_rows = |rows: &[u64]| -> Vec<u64> {
        rows.chunks_exact(columns).map(|row| FxBuildHasher.hash_one(row)).collect()
    };
    let tasks = bits.chunks(TASK * columns);
    parallel::map(parallel::threads_for(bits.len()), tasks, of_rows).into_iter().flatten()
}
