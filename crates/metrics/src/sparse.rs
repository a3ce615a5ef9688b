//! Distances between sparse rows, in time and memory that follow the non-zeros.
//!
//! Every measure here is a function of Σ(a − b)² or Σ|a − b|, which splits by columns. Well-filled
//! columns go to the dense tile. For the rest, the sum is that of the two rows on their own, less a
//! term for each column that they share, found through an index by columns.

use std::ops::Range;

use cladix_core::memory::{room, zeros};
use cladix_core::sprs::{CsMat, CsMatView, CsVecView};
use cladix_core::{Distances, Float};
use ndarray::Array2;

use crate::prepare::{column_weight, largest};
use crate::{Error, Measure, RowDistances};

/// A column filled in one row of this many is faster on the tile, at that many times the memory.
const DENSE_ONE_IN: usize = 12;
/// A sum below this share of what cancelled in it is computed again by subtracting first, so the
/// shortcut costs three digits at most.
const CANCELLED: f64 = 1e-3;

/// A [`Measure`] over the rows of a sparse matrix, computed on demand.
///
/// ```
/// use cladix_core::sprs::CsMat;
/// use cladix_metrics::{Distances, Measure, SparseDistances};
///
/// let rows = CsMat::new((2, 1000), vec![0, 1, 2], vec![7, 999], vec![3.0, 4.0]);
/// let distances = SparseDistances::new(rows.view(), Measure::Euclidean)?;
/// assert_eq!(Distances::<f64>::pair(&distances, 0, 1), 5.0);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
#[derive(Debug)]
pub struct SparseDistances {
    measure: Measure,
    squares: bool,
    /// The transformed rows, and the power of two that they were multiplied by.
    rows: CsMat<f64>,
    scale: f64,
    dense: RowDistances<f64>,
    /// The columns that are not in `dense`, and each row's sum over them on its own.
    thin: CsMat<f64>,
    alone: Vec<f64>,
    /// Each row's mean, for correlation.
    means: Vec<f64>,
}

impl SparseDistances {
    /// Whether `measure` works on sparse rows.
    pub fn supports(measure: Measure) -> bool {
        Self::sums_squares(measure).is_some()
    }

    fn sums_squares(measure: Measure) -> Option<bool> {
        use Measure::*;
        match measure {
            Euclidean | SqEuclidean | SEuclidean | Cosine | Correlation => Some(true),
            Cityblock | TotalVariation | BurrowsDelta | EderDelta | Jaccard => Some(false),
            _ => None,
        }
    }

    /// Prepares `rows`, stored by rows or by columns.
    ///
    /// # Errors
    /// The measure is not [supported](Self::supports) or is undefined for a row, or a cell is NaN or
    /// infinite.
    pub fn new(rows: CsMatView<f64>, measure: Measure) -> Result<Self, Error> {
        let squares = Self::sums_squares(measure)
            .ok_or(Error::Unsupported { measure, what: "sparse rows" })?;
        let mut rows = if rows.is_csr() { copy_of(rows) } else { rows.to_csr() };
        let (items, columns) = rows.shape();
        if let Some((&value, (row, column))) = rows.iter().find(|(value, _)| !value.is_finite()) {
            return Err(Error::BadCell { row, column, value, must: "a finite number" });
        }
        if columns == 0 {
            return Err(Error::NoColumns);
        }
        let scale = transform(&mut rows, measure)?;
        let mean = |row: CsVecView<f64>| row.data().iter().sum::<f64>() / columns as f64;
        let means = rows
            .outer_iterator()
            .map(|row| if measure == Measure::Correlation { mean(row) } else { 0.0 });

        let mut filled = vec![0; columns];
        rows.indices().iter().for_each(|&column| filled[column] += 1);
        // Place 0 of the dense part stays empty: it marks the thin columns.
        let mut width = 1;
        let places = filled.iter().map(|filled| {
            let dense = filled * DENSE_ONE_IN >= items.max(2 * DENSE_ONE_IN);
            width += usize::from(dense);
            if dense { width - 1 } else { 0 }
        });
        let places: Vec<_> = places.collect();
        let (mut dense, mut alone) = (
            Array2::from_shape_vec((items, width), zeros((items * width) as u128)?)
                .expect("the length fits"),
            vec![0.0; items],
        );
        let (mut starts, mut indices, mut values) = (vec![0], room(rows.nnz()), room(rows.nnz()));
        for (row, cells) in rows.outer_iterator().enumerate() {
            for (column, &value) in cells.iter() {
                if places[column] > 0 {
                    dense[[row, places[column]]] = value;
                } else {
                    alone[row] += if squares { value * value } else { value.abs() };
                    indices.push(column);
                    values.push(value);
                }
            }
            starts.push(values.len());
        }
        let thin = CsMat::new((items, columns), starts, indices, values).to_csc();
        let dense =
            if squares { Measure::SqEuclidean } else { Measure::Cityblock }.over(dense.view())?;
        Ok(Self { measure, squares, scale, dense, thin, alone, means: means.collect(), rows })
    }

    fn row(&self, i: usize) -> CsVecView<'_, f64> {
        self.rows.outer_view(i).expect("the row exists")
    }

    /// The sum for one pair, with nothing cancelling.
    fn exact_sum(&self, i: usize, j: usize) -> f64 {
        let difference = &self.row(i) - &self.row(j);
        let shift = self.means[i] - self.means[j];
        let term = |cell: &f64| if self.squares { (cell - shift).powi(2) } else { cell.abs() };
        let absent = (difference.dim() - difference.nnz()) as f64;
        difference.data().iter().map(term).sum::<f64>() + absent * term(&0.0)
    }

    fn finish(&self, sum: f64, i: usize, j: usize) -> f64 {
        match self.measure {
            Measure::Euclidean | Measure::SEuclidean => sum.sqrt() / self.scale,
            Measure::SqEuclidean => sum / self.scale / self.scale,
            Measure::Cosine | Measure::Correlation => sum / 2.0,
            Measure::Jaccard if sum > 0.0 => {
                2.0 * sum / (sum + (self.row(i).nnz() + self.row(j).nnz()) as f64)
            }
            _ => sum / self.scale,
        }
    }
}

impl<T: Float> Distances<T> for SparseDistances {
    fn items(&self) -> usize {
        self.rows.rows()
    }

    fn pair(&self, i: usize, j: usize) -> T {
        T::of(self.finish(self.exact_sum(i, j), i, j))
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        let mut sums: Vec<_> = out.iter().map(|row| vec![0.0; row.len()]).collect();
        self.dense.block(
            first,
            others.clone(),
            &mut sums.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
        );
        let (starts, items, values) =
            (self.thin.proper_indptr(), self.thin.indices(), self.thin.data());
        for ((i, mut sums), out) in (first..).zip(sums).zip(out) {
            let from = others.end - out.len();
            for (column, &a) in self.row(i).iter() {
                let span = starts[column]..starts[column + 1];
                let sharing = items[span.clone()].iter().zip(&values[span]).rev();
                for (&j, &b) in
                    sharing.skip_while(|(j, _)| **j >= others.end).take_while(|(j, _)| **j >= from)
                {
                    sums[j - from] -=
                        if self.squares { 2.0 * a * b } else { a.abs() + b.abs() - (a - b).abs() };
                }
            }
            for ((j, sum), out) in (from..).zip(sums).zip(out.iter_mut()) {
                let alone = self.alone[i] + self.alone[j];
                let centring = self.rows.cols() as f64 * (self.means[i] - self.means[j]).powi(2);
                let sum = sum + alone - centring;
                let sum =
                    if sum < CANCELLED * (alone + centring) { self.exact_sum(i, j) } else { sum };
                *out = T::of(self.finish(sum, i, j));
            }
        }
    }

    fn cost(&self) -> usize {
        10 + self.dense.cost() + self.thin.nnz() / self.rows.rows() / DENSE_ONE_IN
    }
}

fn copy_of(rows: CsMatView<f64>) -> CsMat<f64> {
    let (mut indices, mut values) = (room(rows.nnz()), room(rows.nnz()));
    indices.extend_from_slice(rows.indices());
    values.extend_from_slice(rows.data());
    CsMat::new(rows.shape(), rows.proper_indptr().into_owned(), indices, values)
}

/// Changes the cells so that the plain sum gives the measure. Returns the power of two that the
/// distances must be divided by.
fn transform(rows: &mut CsMat<f64>, measure: Measure) -> Result<f64, Error> {
    let (items, columns) = rows.shape();
    match measure {
        Measure::Jaccard => {
            let present = |row: CsVecView<f64>| {
                row.iter().filter(|(_, v)| **v != 0.0).map(|(c, _)| c).collect::<Vec<_>>()
            };
            let sets: Vec<_> = rows.outer_iterator().map(present).collect();
            *rows = sets.into_iter().fold(
                CsMat::empty(cladix_core::sprs::CSR, columns),
                |rows, set| {
                    let ones = vec![1.0; set.len()];
                    rows.append_outer_csvec(CsVecView::new(columns, &set, &ones))
                },
            );
        }
        Measure::Cosine | Measure::Correlation => {
            for (row, mut cells) in rows.outer_iterator_mut().enumerate() {
                let factor = largest(cells.data()).factor_towards(0);
                cells.map_inplace(|cell| cell * factor);
                let (length, reason) = match measure {
                    Measure::Cosine => (cells.l2_norm(), "is all zeros"),
                    _ => (centred_length(cells.data(), columns), "is constant"),
                };
                if length == 0.0 {
                    return Err(Error::UndefinedRow { row, measure, reason });
                }
                cells.map_inplace(|cell| cell / length);
            }
        }
        Measure::SEuclidean | Measure::BurrowsDelta | Measure::EderDelta => {
            // A column's mean drops out of a difference, so z-scores need only its spread.
            let mut by_column = rows.to_csc();
            for (column, mut cells) in by_column.outer_iterator_mut().enumerate() {
                let factor = largest(cells.data()).factor_towards(0);
                cells.map_inplace(|cell| cell * factor);
                let spread = centred_length(cells.data(), items) / ((items - 1) as f64).sqrt();
                let weight = column_weight(measure, column, columns);
                cells.map_inplace(|cell| if spread > 0.0 { cell / spread * weight } else { 0.0 });
            }
            *rows = by_column.to_csr();
        }
        _ => {
            let scale = largest(rows.data()).factor_towards(400);
            rows.scale(scale * column_weight(measure, 0, columns));
            return Ok(scale);
        }
    }
    Ok(1.0)
}

/// The length, after centring, of a vector of `count` values that is zero but for `cells`.
fn centred_length(cells: &[f64], count: usize) -> f64 {
    let absent = (count - cells.len()) as f64;
    // Measuring from one of the values makes a constant vector exactly zero.
    let origin = if absent > 0.0 { 0.0 } else { cells.first().copied().unwrap_or(0.0) };
    let mean = cells.iter().map(|cell| cell - origin).sum::<f64>() / count as f64;
    (cells.iter().map(|cell| (cell - origin - mean).powi(2)).sum::<f64>() + absent * mean * mean)
        .sqrt()
}
