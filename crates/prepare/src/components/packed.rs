//! A sparse matrix A, laid out for the product AᵀA V.

use std::ops::Range;

use cladix_core::memory::room;
use cladix_core::vectorized;

use super::eigen::{BLOCK, Vectors, add_scaled};
use super::shares::sum_runs;

/// One entry of each vector of a block, side by side, so that a cell takes one vector instruction.
type Lanes = [f64; BLOCK];

pub struct Packed {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Packed {
    /// `cell` gives the value for a stored one of `rows`, from its row, column and value.
    pub fn new(
        rows: &cladix_core::sprs::CsMat<f64>,
        cell: impl Fn(usize, usize, f64) -> f64,
    ) -> Self {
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

    pub fn transposed(&self) -> Self {
        let mut starts = vec![0; self.width + 1];
        for &column in &self.columns {
            starts[column as usize + 1] += 1;
        }
        for column in 0..self.width {
            starts[column + 1] += starts[column];
        }
        let mut ends = starts.clone();
        let mut columns = vec![0; self.values.len()];
        let mut values = vec![0.0; self.values.len()];
        for row in 0..self.height() {
            let (places, cells) = self.row(row);
            for (&column, &value) in places.iter().zip(cells) {
                let end = &mut ends[column as usize];
                columns[*end] = row as u32;
                values[*end] = value;
                *end += 1;
            }
        }
        Self { width: self.height(), starts, columns, values }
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
            let mut products = vec![[0.0; BLOCK]; self.height()];
            vectorized!(|_| for (row, product) in products.iter_mut().enumerate() {
                *product = self.row_times(row, &panel);
            });
            apart(&products, block.len())
        };
        let threads = cladix_core::parallel::threads_for(self.values.len());
        cladix_core::parallel::map(threads, vectors.chunks(BLOCK), of_block).concat()
    }

    /// AᵀA times each of `vectors`, in one pass over the cells for each block of them.
    pub fn square_times(&self, vectors: &[Vec<f64>]) -> Vectors {
        let of_block = |block: &[Vec<f64>]| {
            let panel = side_by_side(block, self.width);
            let sums = sum_runs(self.height(), 4 * self.values.len(), |rows| {
                vec![vectorized!(|_| self.square_of_run(rows, &panel)).into_flattened()]
            });
            apart(sums[0].as_chunks().0, block.len())
        };
        vectors.chunks(BLOCK).flat_map(of_block).collect()
    }

    #[inline(always)]
    fn square_of_run(&self, rows: Range<usize>, panel: &[Lanes]) -> Vec<Lanes> {
        let mut sums = vec![[0.0; BLOCK]; self.width];
        for row in rows {
            let scores = self.row_times(row, panel);
            let (columns, values) = self.row(row);
            for (&column, &value) in columns.iter().zip(values) {
                add_lanes(&mut sums[column as usize], value, scores);
            }
        }
        sums
    }

    #[inline(always)]
    fn row_times(&self, row: usize, panel: &[Lanes]) -> Lanes {
        let (columns, values) = self.row(row);
        let (columns, last_column) = columns.as_chunks::<2>();
        let (values, last_value) = values.as_chunks::<2>();
        // Two sums, so that neither waits for the other's addition.
        let mut even = [0.0; BLOCK];
        let mut odd = [0.0; BLOCK];
        for (columns, values) in columns.iter().zip(values) {
            add_lanes(&mut even, values[0], panel[columns[0] as usize]);
            add_lanes(&mut odd, values[1], panel[columns[1] as usize]);
        }
        for (&column, &value) in last_column.iter().zip(last_value) {
            add_lanes(&mut even, value, panel[column as usize]);
        }
        add_lanes(&mut even, 1.0, odd);
        even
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
        add_scaled(vector, -cladix_core::simd::dot(direction, of), direction);
    }
}

#[inline(always)]
fn add_lanes(sum: &mut Lanes, factor: f64, lanes: Lanes) {
    *sum = std::array::from_fn(|lane| sum[lane] + factor * lanes[lane]);
}

fn side_by_side(block: &[Vec<f64>], length: usize) -> Vec<Lanes> {
    let entry = |at: usize, lane: usize| block.get(lane).map_or(0.0, |vector| vector[at]);
    (0..length).map(|at| std::array::from_fn(|lane| entry(at, lane))).collect()
}

fn apart(panel: &[Lanes], count: usize) -> Vectors {
    (0..count).map(|lane| panel.iter().map(|lanes| lanes[lane]).collect()).collect()
}
