//! A table with centred columns, as an operator. The cells are not copied, and sparse ones stay sparse.
//!
//! Call A the cells, with each column times its slope and each row times the root of its share of all the
//! weight, and s the vector of those roots. The centred table is (I − ssᵀ)A. Its covariance is AᵀA − mmᵀ
//! for m = Aᵀs, and the products of its rows with each other have the same eigenvalues.

use std::convert::Infallible;
use std::ops::Range;

use cladix_core::simd::dot;
use cladix_core::sprs::CsMat;
use cladix_core::{Cells, Float, vectorized};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Zip, aview1, s};

use super::eigen::{Eigenpair, Vectors, add_scaled, leading};
use super::packed::{Packed, subtract_along};
use super::shares::sum_runs;
use crate::Error;
use crate::spread::Spread;

/// With up to so many columns for each axis, forming the covariance costs less than the passes that it
/// saves. Beyond the most, its shares take too much memory.
const FEW_COLUMNS_PER_AXIS: usize = 100;
const MOST_COLUMNS_TO_FORM: usize = 1500;
/// Dense rows are centred in batches of about so many cells, and for a matrix product at least so many rows.
const BATCH_CELLS: usize = 1 << 14;
const BATCH_ROWS: usize = 128;

/// A table with centred columns.
pub struct Centred<'a> {
    cells: &'a Cells,
    /// The root of each row's share of all the weight.
    roots: Vec<f64>,
    /// Whether each column is all on one side of zero, and so stored in full.
    is_full: Vec<bool>,
    /// The mean of each column.
    pub centres: Vec<f64>,
    /// What each centred column is multiplied by, which includes the `factor`. A constant one has 0.
    pub slopes: Vec<f64>,
    /// A power of two that keeps squares in range.
    pub factor: f64,
    /// After the slopes, and over n, not n − 1.
    pub variances: Vec<f64>,
}

impl<'a> Centred<'a> {
    /// Centres `cells`, and takes each column times its one of the `multipliers`.
    pub fn new(
        cells: &'a Cells,
        row_weights: Option<&[f64]>,
        multipliers: Option<&[f64]>,
    ) -> Result<Self, Error> {
        let (items, width) = cells.shape();
        if items == 0 {
            return Err(cladix_core::Error::NoItems.into());
        }
        let spreads = Spread::of(cells, row_weights);
        if spreads.iter().any(|spread| !spread.is_whole) {
            check_finite(cells)?;
        }
        let multiplier = |column: usize| match spreads[column].range > 0.0 {
            true => multipliers.map_or(1.0, |multipliers| multipliers[column]),
            false => 0.0,
        };
        let deviation = |column: usize| spreads[column].deviation_over_n() * multiplier(column);
        let largest = (0..width).map(deviation).fold(0.0, f64::max);
        let is_moderate = (1e-50..1e50).contains(&largest) || largest == 0.0;
        let factor = if is_moderate { 1.0 } else { largest.factor_towards(0) };
        let total = row_weights.map_or(items as f64, |weights| weights.iter().sum());
        let root = |row: usize| (row_weights.map_or(1.0, |weights| weights[row]) / total).sqrt();
        Ok(Self {
            cells,
            roots: (0..items).map(root).collect(),
            is_full: spreads.iter().map(Spread::avoids_zero).collect(),
            centres: spreads.iter().map(Spread::centre).collect(),
            slopes: (0..width).map(|column| multiplier(column) * factor).collect(),
            variances: (0..width).map(|column| (deviation(column) * factor).powi(2)).collect(),
            factor,
        })
    }

    /// The number of rows.
    pub fn items(&self) -> usize {
        self.roots.len()
    }

    /// The `count` leading eigenpairs of the covariance.
    pub fn axes(&self, count: usize) -> Vec<Eigenpair> {
        let width = self.centres.len();
        match self.cells {
            // The solver keeps a hundred vectors, which are then as long as the shorter side.
            Cells::Sparse(rows) if width > self.items() => self.axes_by_items(rows, count),
            _ => solved(width, count, &self.covariance(count)),
        }
    }

    fn axes_by_items(&self, rows: &CsMat<f64>, count: usize) -> Vec<Eigenpair> {
        let columns = self.packed(rows).transposed();
        let centred = |vectors: Vectors| {
            let mut centred = vectors.clone();
            subtract_along(&self.roots, &vectors, &mut centred);
            centred
        };
        let times = |vectors: &[Vec<f64>]| centred(columns.square_times(&centred(vectors.into())));
        let pairs = solved(self.items(), count, &times).into_iter();
        let (values, by_item): (Vec<_>, _) = pairs.map(|pair| (pair.value, pair.vector)).unzip();
        let directions = values.into_iter().zip(columns.times(&centred(by_item)));
        directions.map(|(value, direction)| Eigenpair::along(value, direction)).collect()
    }

    /// The covariance times any vectors, in the way that is fastest for finding so many `axes`.
    pub fn covariance(&self, axes: usize) -> Box<dyn Fn(&[Vec<f64>]) -> Vectors + '_> {
        let width = self.centres.len();
        let few_columns = (FEW_COLUMNS_PER_AXIS * axes).min(MOST_COLUMNS_TO_FORM).min(self.items());
        match self.cells {
            Cells::Sparse(rows) => {
                let packed = self.packed(rows);
                let means = packed.combine_rows(&self.roots);
                Box::new(move |vectors| {
                    let mut images = packed.square_times(vectors);
                    subtract_along(&means, vectors, &mut images);
                    images
                })
            }
            _ if width <= few_columns => {
                let covariance = self.formed();
                let times = move |vector: &Vec<f64>| {
                    covariance.chunks(width).map(|row| dot(row, vector)).collect()
                };
                Box::new(move |vectors| vectors.iter().map(&times).collect())
            }
            _ => Box::new(|vectors| self.row_by_row(vectors)),
        }
    }

    /// A full column is centred here, since its mean may dwarf its spread. No other's can.
    fn packed(&self, rows: &CsMat<f64>) -> Packed {
        let origin = |(&is_full, &centre): (&bool, &f64)| if is_full { centre } else { 0.0 };
        let origins: Vec<_> = self.is_full.iter().zip(&self.centres).map(origin).collect();
        Packed::new(rows, |row, column, cell| {
            (cell - origins[column]) * self.slopes[column] * self.roots[row]
        })
    }

    /// The covariance of dense cells, row after row.
    fn formed(&self) -> Vec<f64> {
        let width = self.centres.len();
        let mut sums = sum_runs(self.items(), self.items() * width * width / 4, |run| {
            let mut sum = Array2::zeros((width, width));
            self.for_each_batch(run, BATCH_ROWS, |batch| {
                general_mat_mul(1.0, &batch.t(), &batch, 1.0, &mut sum);
            });
            vec![sum.into_raw_vec_and_offset().0]
        });
        sums.remove(0)
    }

    fn row_by_row(&self, vectors: &[Vec<f64>]) -> Vectors {
        let width = self.centres.len();
        sum_runs(self.items(), self.items() * width * vectors.len(), |run| {
            let mut sums = vec![vec![0.0; width]; vectors.len()];
            self.for_each_batch(run, 1, |batch| {
                for row in batch.as_slice().expect("a batch is contiguous").chunks(width) {
                    for (sum, vector) in sums.iter_mut().zip(vectors) {
                        add_scaled(sum, dot(row, vector), row);
                    }
                }
            });
            sums
        })
    }

    /// Hands `visit` a `run` of the centred rows, in batches of at least the `fewest`.
    fn for_each_batch(
        &self,
        run: Range<usize>,
        fewest: usize,
        mut visit: impl FnMut(ArrayView2<f64>),
    ) {
        let width = self.centres.len();
        let height = (BATCH_CELLS / width).max(fewest);
        let mut buffer = Array2::zeros((height.min(run.len()), width));
        for first in run.clone().step_by(height) {
            let rows = first..run.end.min(first + height);
            let mut batch = buffer.slice_mut(s![..rows.len(), ..]);
            let cells = batch.as_slice_mut().expect("a batch is contiguous");
            copy_centred(self.cells, rows.clone(), &self.centres, cells);
            vectorized!(|_| for (row, root) in cells.chunks_mut(width).zip(&self.roots[rows]) {
                for (cell, slope) in row.iter_mut().zip(&self.slopes) {
                    *cell *= slope * root;
                }
            });
            visit(batch.view());
        }
    }
}

fn solved(size: usize, count: usize, times: &dyn Fn(&[Vec<f64>]) -> Vectors) -> Vec<Eigenpair> {
    let Ok(pairs) = leading(size, count, &[], &|vectors| Ok::<_, Infallible>(times(vectors)));
    pairs
}

/// Writes these `rows` of dense `cells`, less the `centres`, into `out`.
pub fn copy_centred(cells: &Cells, rows: Range<usize>, centres: &[f64], out: &mut [f64]) {
    fn copy<T: Float>(rows: ArrayView2<T>, centres: &[f64], out: &mut [f64]) {
        let out = ndarray::ArrayViewMut2::from_shape(rows.dim(), out).expect("the length fits");
        Zip::from(out).and(rows).and_broadcast(aview1(centres)).for_each(|out, cell, centre| {
            *out = cell.widen() - centre;
        });
    }
    match cells {
        Cells::Dense(cells) => copy(cells.slice(s![rows, ..]), centres, out),
        Cells::Narrow(cells) => copy(cells.slice(s![rows, ..]), centres, out),
        _ => unreachable!("sparse cells are never centred"),
    }
}

/// Refuses the first cell that is NaN or infinite.
pub fn check_finite(cells: &Cells) -> Result<(), Error> {
    let mut first = None;
    cells.for_each(|row, column, cell| {
        if !cell.is_finite() {
            first.get_or_insert(Error::NotFinite { row, column });
        }
    });
    first.map_or(Ok(()), Err)
}
