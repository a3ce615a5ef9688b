//! A table with centred columns, as an operator. The cells are not copied, and sparse ones stay sparse.
//!
//! Call A the cells, with each column times its slope and each row times the root of its share of all the
//! weight, and s the vector of those roots. The centred table is (I − ssᵀ)A. Its covariance is AᵀA − mmᵀ
//! for m = Aᵀs, and the products of its rows with each other have the same eigenvalues.

use std::convert::Infallible;

use cladix_core::simd::dot;
use cladix_core::sprs::CsMat;
use cladix_core::{Cells, Float};

use super::dense::Deviations;
use super::eigen::{Eigenpair, Vectors, leading};
use super::packed::{Packed, subtract_along};
use crate::Error;
use crate::spread::Spread;

/// A matrix, as what it makes of some vectors.
type Product<'a> = Box<dyn Fn(&[Vec<f64>]) -> Vectors + 'a>;

/// With up to so many columns for each axis, forming the covariance costs less than the passes that it
/// saves. Beyond the most, its shares take too much memory.
const FEW_COLUMNS_PER_AXIS: usize = 100;
const MOST_COLUMNS_TO_FORM: usize = 1500;

/// A table with centred columns.
pub struct Centred<'a> {
    cells: &'a Cells,
    /// The root of each row's share of all the weight.
    roots: Vec<f64>,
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
        let total = row_weights.map_or(items as f64, |weights| weights.iter().sum());
        let roots = match row_weights {
            Some(weights) => weights.iter().map(|weight| (weight / total).sqrt()).collect(),
            None => vec![total.recip().sqrt(); items],
        };
        let quick = Moments::quick(cells, &roots);
        let moments = quick.map_or_else(|| Moments::exact(cells, row_weights), Ok)?;
        let multiplier = |column: usize| match moments[column].deviation > 0.0 {
            true => multipliers.map_or(1.0, |multipliers| multipliers[column]),
            false => 0.0,
        };
        let deviation = |column: usize| moments[column].deviation * multiplier(column);
        let largest = (0..width).map(deviation).fold(0.0, f64::max);
        let is_moderate = (1e-50..1e50).contains(&largest) || largest == 0.0;
        let factor = if is_moderate { 1.0 } else { largest.factor_towards(0) };
        Ok(Self {
            cells,
            roots,
            is_full: moments.iter().map(|column| column.is_full).collect(),
            centres: moments.iter().map(|column| column.centre).collect(),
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
        let columns = Packed::transposed(rows, self.cell());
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
    pub fn covariance(&self, axes: usize) -> Product<'_> {
        let width = self.centres.len();
        let few_columns = (FEW_COLUMNS_PER_AXIS * axes).min(MOST_COLUMNS_TO_FORM).min(self.items());
        match self.cells {
            Cells::Sparse(rows) => {
                let packed = Packed::new(rows, self.cell());
                let means = packed.combine_rows(&self.roots);
                Box::new(move |vectors| {
                    let mut images = packed.square_times(vectors);
                    subtract_along(&means, vectors, &mut images);
                    images
                })
            }
            _ if width <= few_columns => {
                let covariance = self.deviations().square(&self.slopes, &self.roots);
                let times = move |vector: &Vec<f64>| {
                    covariance.chunks(width).map(|row| dot(row, vector)).collect()
                };
                Box::new(move |vectors| vectors.iter().map(&times).collect())
            }
            _ => Box::new(|vectors| {
                self.deviations().square_times(&self.slopes, &self.roots, vectors)
            }),
        }
    }

    /// The cells of A. A full column is centred here, since its mean may dwarf its spread. No other's can.
    fn cell(&self) -> impl Fn(usize, usize, f64) -> f64 + Sync {
        let origin = |(&is_full, &centre): (&bool, &f64)| if is_full { centre } else { 0.0 };
        let origins: Vec<_> = self.is_full.iter().zip(&self.centres).map(origin).collect();
        move |row, column, cell| (cell - origins[column]) * self.slopes[column] * self.roots[row]
    }

    fn deviations(&self) -> Deviations<'_> {
        Deviations { cells: self.cells, centres: &self.centres }
    }
}

/// What is known of a column before the components are sought.
struct Moments {
    centre: f64,
    /// Over n, not n − 1.
    deviation: f64,
    /// Whether it is all on one side of zero, and so stored in full if it is sparse.
    is_full: bool,
}

impl Moments {
    fn exact(cells: &Cells, row_weights: Option<&[f64]>) -> Result<Vec<Self>, Error> {
        let spreads = Spread::of(cells, row_weights);
        if spreads.iter().any(|spread| !spread.is_whole) {
            check_finite(cells)?;
        }
        let moments = |spread: Spread| Self {
            centre: spread.centre(),
            deviation: if spread.range > 0.0 { spread.deviation_over_n() } else { 0.0 },
            is_full: spread.avoids_zero(),
        };
        Ok(spreads.into_iter().map(moments).collect())
    }

    /// From one pass over dense cells, which are measured from their first row. `None` if some sum has
    /// left the range of numbers, or lost more than four digits.
    fn quick(cells: &Cells, roots: &[f64]) -> Option<Vec<Self>> {
        let first_row: Vec<f64> = match cells {
            Cells::Dense(cells) => cells.row(0).to_vec(),
            Cells::Narrow(cells) => cells.row(0).iter().map(|&cell| cell.into()).collect(),
            _ => return None,
        };
        let sums = Deviations { cells, centres: &first_row }.sums(roots);
        let moments = |(column, origin): (usize, &f64)| {
            let [mean, size, square] = [0, 1, 2].map(|sum| sums[sum][column]);
            let variance = square - mean * mean;
            let is_sound = (1e-200..1e200).contains(&square) && variance > 1e-4 * square;
            let moments =
                Self { centre: origin + mean, deviation: variance.sqrt(), is_full: false };
            (is_sound || size == 0.0).then_some(moments)
        };
        first_row.iter().enumerate().map(moments).collect()
    }
}

fn solved(size: usize, count: usize, times: &dyn Fn(&[Vec<f64>]) -> Vectors) -> Vec<Eigenpair> {
    let Ok(pairs) = leading(size, count, &[], &|vectors| Ok::<_, Infallible>(times(vectors)));
    pairs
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
