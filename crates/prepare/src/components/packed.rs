//! A sparse matrix A, laid out for the product AᵀA V.

use std::ops::Range;

use cladix_core::memory::room;
use cladix_core::simd::{Simd, SimdBase, SimdFloat, dot};
use cladix_core::sprs::CsMat;
use cladix_core::{parallel, vectorized};
use fearless_simd::f64x4;

use super::eigen::{BLOCK, Vectors, add_scaled};
use super::shares::sum_runs;
use crate::sparse::for_each_in_band;

/// Sums of a row that are kept apart, so that none waits for another's addition.
const STRANDS: usize = 4;
/// Rows whose scores are all taken before any is added, so that the nearest cache has to hold only the
/// vectors or only the sums.
const BATCH: usize = 32;

/// One entry of each vector of a block, side by side, so that a cell takes one vector instruction.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([f64; BLOCK]);

impl Lanes {
    #[inline(always)]
    fn of<S: Simd>(vector: f64x4<S>) -> Self {
        Self(vector.into())
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S) -> f64x4<S> {
        f64x4::from_slice(simd, &self.0)
    }
}

pub struct Packed {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Packed {
    /// `cell` gives the value for a stored one of `rows`, from its row, column and value.
    pub fn new(rows: &CsMat<f64>, cell: impl Fn(usize, usize, f64) -> f64) -> Self {
        let mut values = room(rows.nnz());
        for (row, cells) in rows.outer_iterator().enumerate() {
            let stored = cells.indices().iter().zip(cells.data());
            values.extend(stored.map(|(&column, &value)| cell(row, column, value)));
        }
        Self {
            width: rows.cols(),
            starts: rows.proper_indptr().into_owned(),
            columns: rows.indices().iter().map(|&column| column as u32).collect(),
            values,
        }
    }

    /// The same with its columns as rows. Each thread fills a band of those.
    pub fn transposed(rows: &CsMat<f64>, cell: impl Fn(usize, usize, f64) -> f64 + Sync) -> Self {
        let mut starts = vec![0; rows.cols() + 1];
        for &column in rows.indices() {
            starts[column + 1] += 1;
        }
        for column in 0..rows.cols() {
            starts[column + 1] += starts[column];
        }
        let mut places = room(rows.nnz());
        let mut values = room(rows.nnz());
        places.resize(rows.nnz(), 0);
        values.resize(rows.nnz(), 0.0);
        let threads = parallel::threads_for(8 * rows.nnz());
        let width = rows.cols().div_ceil(threads).max(1);
        let mut rest = (&mut places[..], &mut values[..]);
        let bands = (0..rows.cols()).step_by(width).map(|first| {
            let band = first..rows.cols().min(first + width);
            let stored = ..starts[band.end] - starts[first];
            let parts = rest.0.split_off_mut(stored).zip(rest.1.split_off_mut(stored));
            (band, parts.expect("the bands lie end to end"))
        });
        parallel::for_each(threads, bands, |(band, (places, values))| {
            let mut ends = Vec::from_iter(band.clone().map(|at| starts[at] - starts[band.start]));
            for_each_in_band(rows, band.clone(), |row, column, value| {
                let end = &mut ends[column - band.start];
                places[*end] = row as u32;
                values[*end] = cell(row, column, value);
                *end += 1;
            });
        });
        Self { width: rows.rows(), starts, columns: places, values }
    }

    /// The sum of the rows, each times its entry of `shares`.
    pub fn combine_rows(&self, shares: &[f64]) -> Vec<f64> {
        let mut sum = vec![0.0; self.width];
        for (row, share) in shares.iter().enumerate() {
            let (columns, values) = self.row(row);
            for (&column, value) in columns.iter().zip(values) {
                sum[column as usize] += share * value;
            }
        }
        sum
    }

    /// A times each of `vectors`.
    pub fn times(&self, vectors: &[Vec<f64>]) -> Vectors {
        let of_block = |block: &[Vec<f64>]| {
            let panel = side_by_side(block, self.width);
            let mut products = vec![Lanes::default(); self.height()];
            vectorized!(|simd| for (row, product) in products.iter_mut().enumerate() {
                *product = Lanes::of(self.row_times(simd, row, &panel));
            });
            apart(&products, block.len())
        };
        let threads = parallel::threads_for(self.values.len());
        parallel::map(threads, vectors.chunks(BLOCK), of_block).concat()
    }

    /// AᵀA times each of `vectors`, in one pass over the cells for each block of them.
    pub fn square_times(&self, vectors: &[Vec<f64>]) -> Vectors {
        let of_block = |block: &[Vec<f64>]| {
            let panel = side_by_side(block, self.width);
            sum_runs(self.height(), 4 * self.values.len(), |rows| {
                apart(&vectorized!(|simd| self.square_of_run(simd, rows, &panel)), block.len())
            })
        };
        vectors.chunks(BLOCK).flat_map(of_block).collect()
    }

    #[inline(always)]
    fn square_of_run<S: Simd>(&self, simd: S, rows: Range<usize>, panel: &[Lanes]) -> Vec<Lanes> {
        let mut sums = vec![Lanes::default(); self.width];
        let mut scores = [Lanes::default(); BATCH];
        for first in rows.clone().step_by(BATCH) {
            let batch = first..rows.end.min(first + BATCH);
            for (row, scores) in batch.clone().zip(&mut scores) {
                *scores = Lanes::of(self.row_times(simd, row, panel));
            }
            for (row, scores) in batch.zip(&scores) {
                self.add_row(simd, row, scores.vector(simd), &mut sums);
            }
        }
        sums
    }

    #[inline(always)]
    fn add_row<S: Simd>(&self, simd: S, row: usize, scores: f64x4<S>, sums: &mut [Lanes]) {
        let (columns, values) = self.row(row);
        for (&column, &value) in columns.iter().zip(values) {
            let sum = &mut sums[column as usize];
            *sum = Lanes::of(scores.mul_add(value, sum.vector(simd)));
        }
    }

    #[inline(always)]
    fn row_times<S: Simd>(&self, simd: S, row: usize, panel: &[Lanes]) -> f64x4<S> {
        let (columns, values) = self.row(row);
        let (columns, last_columns) = columns.as_chunks::<STRANDS>();
        let (values, last_values) = values.as_chunks::<STRANDS>();
        let mut sums = [Lanes::default().vector(simd); STRANDS];
        for (columns, values) in columns.iter().zip(values) {
            for at in 0..STRANDS {
                sums[at] = panel[columns[at] as usize].vector(simd).mul_add(values[at], sums[at]);
            }
        }
        for (&column, &value) in last_columns.iter().zip(last_values) {
            sums[0] = panel[column as usize].vector(simd).mul_add(value, sums[0]);
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }

    #[inline(always)]
    fn row(&self, row: usize) -> (&[u32], &[f64]) {
        let stored = self.starts[row]..self.starts[row + 1];
        (&self.columns[stored.clone()], &self.values[stored])
    }

    fn height(&self) -> usize {
        self.starts.len() - 1
    }
}

/// Takes ddᵀv from each of `vectors`, where d is the `direction` and v the vector at its place in `of`.
pub fn subtract_along(direction: &[f64], of: &[Vec<f64>], vectors: &mut [Vec<f64>]) {
    for (vector, of) in vectors.iter_mut().zip(of) {
        add_scaled(vector, -dot(direction, of), direction);
    }
}

fn side_by_side(block: &[Vec<f64>], length: usize) -> Vec<Lanes> {
    let entry = |at: usize, lane: usize| block.get(lane).map_or(0.0, |vector| vector[at]);
    (0..length).map(|at| Lanes(std::array::from_fn(|lane| entry(at, lane)))).collect()
}

fn apart(panel: &[Lanes], count: usize) -> Vectors {
    (0..count).map(|lane| panel.iter().map(|lanes| lanes.0[lane]).collect()).collect()
}
