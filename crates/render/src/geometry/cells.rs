//! The cells of a heatmap in the order drawn, and their means where they are too many to draw.

use std::ops::Range;

use cladix_core::parallel;

use crate::CellSource;

/// Cells beyond which only an even sample is read: a few seconds of distances computed on demand.
const MOST_READS: usize = 40_000_000;

/// The cells of a clustermap, by the slots of their rows and columns.
#[derive(Clone, Copy)]
pub struct OrderedCells<'a> {
    pub(super) matrix: &'a dyn CellSource,
    /// A copy of the cells that are read, in the order drawn.
    pub(super) copy: Option<&'a dyn CellSource>,
    pub(super) rows: &'a [usize],
    pub(super) columns: &'a [usize],
}

impl OrderedCells<'_> {
    /// The numbers of rows and of columns.
    pub fn size(&self) -> [usize; 2] {
        self.matrix.size()
    }

    /// The cell so many slots `down` and `across`.
    pub fn value(&self, down: usize, across: usize) -> f64 {
        self.matrix.cell(self.rows[down], self.columns[across])
    }

    /// Whether [`means`](Self::means) reads only an even sample, as it does of over 40 million cells.
    pub fn are_sampled(&self) -> bool {
        stride(self.matrix) > 1
    }

    /// The fewest slots that [`means`](Self::means) tells apart.
    pub fn grain(&self) -> usize {
        if self.copy.is_some() { stride(self.matrix) } else { 1 }
    }

    /// The mean of the cells that are not missing in each block, row by row. A block is one of the
    /// [`bins`](super::bins) of slots `down` and one of those `across`.
    pub fn means(&self, down: &[Range<usize>], across: &[Range<usize>]) -> Vec<f64> {
        let stride = stride(self.matrix);
        let read = |order: &[usize], bin: &Range<usize>| -> Vec<usize> {
            let index = |slot| if self.copy.is_some() { slot / stride } else { order[slot] };
            bin.clone().step_by(stride).map(index).collect()
        };
        let column_bins: Vec<_> = across.iter().map(|bin| read(self.columns, bin)).collect();
        let threads = parallel::threads_for(4 * self.rows.len() * self.columns.len());
        let line = |bin: &Range<usize>| self.line_means(&read(self.rows, bin), &column_bins);
        parallel::map(threads, down.iter(), line).concat()
    }

    fn line_means(&self, rows: &[usize], column_bins: &[Vec<usize>]) -> Vec<f64> {
        let source = self.copy.unwrap_or(self.matrix);
        let mut means = vec![Mean::default(); column_bins.len()];
        for &row in rows {
            for (mean, columns) in means.iter_mut().zip(column_bins) {
                for &column in columns {
                    mean.add(source.cell(row, column));
                }
            }
        }
        means.into_iter().map(|Mean { sum, count }| sum / count).collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, cell: f64) {
        if !cell.is_nan() {
            self.sum += cell;
            self.count += 1.0;
        }
    }
}

/// One in so many rows and columns is read.
pub fn stride(matrix: &dyn CellSource) -> usize {
    let [rows, columns] = matrix.size();
    (rows as f64 * columns as f64 / MOST_READS as f64).sqrt().ceil().max(1.0) as usize
}

/// The cells that are read, row by row, and whether each lies on the diagonal.
pub fn sample(matrix: &dyn CellSource) -> impl Iterator<Item = (f64, bool)> {
    let [rows, columns] = matrix.size();
    let stride = stride(matrix);
    let cell = move |row, column| (matrix.cell(row, column), row == column);
    let line = move |row| (0..columns).step_by(stride).map(move |column| cell(row, column));
    (0..rows).step_by(stride).flat_map(line)
}
