//! Products with dense rows, which are centred as they are read.

use std::ops::Range;

use cladix_core::{Cells, Float, vectorized};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};

use super::eigen::{BLOCK, Vectors};
use super::shares::sum_runs;

/// Cells that are summed side by side.
const STRANDS: usize = 8;
/// For a matrix product, rows are centred in batches of about so many cells, and at least so many rows.
const BATCH_CELLS: usize = 1 << 14;
const BATCH_ROWS: usize = 128;

/// Calls a generic function with the view of dense cells of either precision.
macro_rules! with_rows {
    ($cells:expr, |$rows:ident| $body:expr) => {
        match $cells {
            Cells::Dense($rows) => $body,
            Cells::Narrow($rows) => $body,
            _ => unreachable!("sparse cells have products of their own"),
        }
    };
}

/// Dense cells less the `centres` of their columns.
#[derive(Clone, Copy)]
pub struct Deviations<'a> {
    pub cells: &'a Cells,
    pub centres: &'a [f64],
}

impl Deviations<'_> {
    /// For each column the sum of the deviations, of their sizes and of their squares. The first and
    /// the last weigh each row by the square of its one of the `roots`.
    pub fn sums(self, roots: &[f64]) -> Vectors {
        sum_runs(roots.len(), roots.len() * self.centres.len(), |run| {
            with_rows!(self.cells, |rows| self
                .sums_of(rows.slice(s![run.clone(), ..]), &roots[run]))
        })
    }

    fn sums_of<T: Float>(self, rows: ArrayView2<T>, roots: &[f64]) -> Vectors {
        let [mut sums, mut sizes, mut squares] = [(); 3].map(|()| vec![0.0; self.centres.len()]);
        let rows = rows.as_standard_layout();
        vectorized!(|_| for (row, root) in self.split(&rows.view()).zip(roots) {
            let totals = sums.iter_mut().zip(&mut sizes).zip(&mut squares);
            for ((cell, centre), ((sum, size), square)) in row.iter().zip(self.centres).zip(totals)
            {
                let deviation = cell.widen() - centre;
                *sum += deviation * (root * root);
                *size += deviation.abs();
                *square += deviation * deviation * (root * root);
            }
        });
        vec![sums, sizes, squares]
    }

    /// AᵀA row after row, where A has each column times its slope and each row times its root.
    pub fn square(self, slopes: &[f64], roots: &[f64]) -> Vec<f64> {
        let width = self.centres.len();
        let height = (BATCH_CELLS / width).max(BATCH_ROWS);
        let mut sums = sum_runs(roots.len(), roots.len() * width * width / 4, |run| {
            let mut sum = Array2::zeros((width, width));
            let mut buffer = vec![0.0; height.min(run.len()) * width];
            for first in run.clone().step_by(height) {
                let batch = first..run.end.min(first + height);
                let cells = &mut buffer[..batch.len() * width];
                with_rows!(self.cells, |rows| {
                    self.copy(
                        rows.slice(s![batch.clone(), ..]),
                        slopes,
                        &roots[batch.clone()],
                        cells,
                    )
                });
                let batch = ArrayView2::from_shape((batch.len(), width), cells).expect("it fits");
                general_mat_mul(1.0, &batch.t(), &batch, 1.0, &mut sum);
            }
            vec![sum.into_raw_vec_and_offset().0]
        });
        sums.remove(0)
    }

    fn copy<T: Float>(self, rows: ArrayView2<T>, slopes: &[f64], roots: &[f64], out: &mut [f64]) {
        let rows = rows.as_standard_layout();
        let out = out.chunks_exact_mut(slopes.len());
        vectorized!(|_| for ((row, root), out) in self.split(&rows.view()).zip(roots).zip(out) {
            let columns = self.centres.iter().zip(slopes);
            for ((out, cell), (centre, slope)) in out.iter_mut().zip(row).zip(columns) {
                *out = (cell.widen() - centre) * slope * root;
            }
        });
    }

    /// That matrix times each of `vectors`, in one pass over the cells for each block of them.
    pub fn square_times(self, slopes: &[f64], roots: &[f64], vectors: &[Vec<f64>]) -> Vectors {
        let sloped = |vector: &Vec<f64>| vector.iter().zip(slopes).map(|(x, by)| x * by).collect();
        let of_block = |block: &[Vec<f64>]| {
            let block: Vectors = block.iter().map(sloped).collect();
            let sums = sum_runs(roots.len(), 2 * roots.len() * slopes.len(), |run| {
                with_rows!(self.cells, |rows| {
                    self.square_of_run(rows.slice(s![run.clone(), ..]), &roots[run], filled(&block))
                })
            });
            Vec::from_iter(sums.iter().take(block.len()).map(sloped))
        };
        vectors.chunks(BLOCK).flat_map(of_block).collect()
    }

    fn square_of_run<T: Float>(
        self,
        rows: ArrayView2<T>,
        roots: &[f64],
        block: [&[f64]; BLOCK],
    ) -> Vectors {
        let width = self.centres.len();
        let mut sums = [(); BLOCK].map(|()| vec![0.0; width]);
        let [a, b, c, d] = sums.each_mut().map(|sum| &mut sum[..width]);
        let rows = rows.as_standard_layout();
        vectorized!(|_| for (row, root) in self.split(&rows.view()).zip(roots) {
            let scores = row_times(row, self.centres, block).map(|score| score * (root * root));
            add_row(row, self.centres, scores, a, b, c, d);
        });
        sums.into()
    }

    /// Writes the products of some `rows` with each of the `directions` into `scores`.
    pub fn times(self, rows: Range<usize>, directions: &[Vec<f64>], scores: ArrayViewMut2<f64>) {
        with_rows!(self.cells, |all| self.times_of(all.slice(s![rows, ..]), directions, scores));
    }

    fn times_of<T: Float>(
        self,
        rows: ArrayView2<T>,
        directions: &[Vec<f64>],
        mut scores: ArrayViewMut2<f64>,
    ) {
        let rows = rows.as_standard_layout();
        let scores = scores.as_slice_mut().expect("the layout is standard");
        for (first, block) in (0..).step_by(BLOCK).zip(directions.chunks(BLOCK)) {
            let scores = scores.chunks_exact_mut(directions.len());
            let block = filled(block);
            vectorized!(|_| for (row, scores) in self.split(&rows.view()).zip(scores) {
                for (score, found) in
                    scores[first..].iter_mut().zip(row_times(row, self.centres, block))
                {
                    *score = found;
                }
            });
        }
    }

    #[inline(always)]
    fn split<'a, T>(self, rows: &ArrayView2<'a, T>) -> std::slice::ChunksExact<'a, T> {
        rows.to_slice().expect("the layout is standard").chunks_exact(self.centres.len().max(1))
    }
}

/// A whole block, in which the last of some `vectors` stands in for those that are lacking.
fn filled(vectors: &[Vec<f64>]) -> [&[f64]; BLOCK] {
    std::array::from_fn(|at| &vectors[at.min(vectors.len() - 1)][..])
}

#[inline(always)]
fn row_times<T: Float>(row: &[T], centres: &[f64], block: [&[f64]; BLOCK]) -> [f64; BLOCK] {
    let (whole, _) = row.as_chunks::<STRANDS>();
    let mut totals = [0.0; BLOCK];
    if !whole.is_empty() {
        let [a, b, c, d] = block;
        let runs = std::convert::identity(
            #[inline(always)]
            |values| &<[f64]>::as_chunks::<STRANDS>(values).0[..whole.len()],
        );
        totals = strands_times(whole, runs(centres), [runs(a), runs(b), runs(c), runs(d)]);
    }
    for at in whole.len() * STRANDS..row.len() {
        let deviation = row[at].widen() - centres[at];
        for (total, vector) in totals.iter_mut().zip(block) {
            *total += deviation * vector[at];
        }
    }
    totals
}

#[inline(always)]
fn strands_times<T: Float>(
    row: &[[T; STRANDS]],
    centres: &[[f64; STRANDS]],
    block: [&[[f64; STRANDS]]; BLOCK],
) -> [f64; BLOCK] {
    let mut strands = [[0.0; STRANDS]; BLOCK];
    for (run, (cells, centres)) in row.iter().zip(centres).enumerate() {
        for at in 0..BLOCK {
            let entries = &block[at][run];
            for lane in 0..STRANDS {
                strands[at][lane] += (cells[lane].widen() - centres[lane]) * entries[lane];
            }
        }
    }
    // Left in sight, the final sums lead the compiler to put the vectors, not the cells, side by side.
    let strands = std::hint::black_box(strands);
    std::array::from_fn(|at| strands[at].iter().sum())
}

/// The sums are apart, so that the compiler knows that they do not overlap.
#[inline(always)]
fn add_row<T: Float>(
    row: &[T],
    centres: &[f64],
    scores: [f64; BLOCK],
    a: &mut [f64],
    b: &mut [f64],
    c: &mut [f64],
    d: &mut [f64],
) {
    let sums = a.iter_mut().zip(b).zip(c.iter_mut().zip(d));
    for ((cell, centre), ((a, b), (c, d))) in row.iter().zip(centres).zip(sums) {
        let deviation = cell.widen() - centre;
        *a += scores[0] * deviation;
        *b += scores[1] * deviation;
        *c += scores[2] * deviation;
        *d += scores[3] * deviation;
    }
}
