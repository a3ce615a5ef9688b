//! Distances between sparse rows, in time and memory that follow the non-zeros.
//!
//! Every measure here is a function of Σ(a − b)² or Σ|a − b|, which splits by columns. Well-filled
//! columns go to the dense tile. For the rest, the sum is that of the two rows on their own, less a
//! term for each column that they share, found through an index by columns.

use std::ops::Range;

use cladix_core::memory::{room, zeros};
use cladix_core::simd::largest;
use cladix_core::sprs::{CsMat, CsMatView, CsVecView};
use cladix_core::{Distances, Float, precompiled};
use ndarray::Array2;

use crate::prepare::column_weight;
use crate::{Error, Measure, Request, Requirement, RowDistances, RowFault};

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
            .ok_or(Error::Unsupported { measure, what: Request::SparseRows })?;
        let mut rows = if rows.is_csr() { copy_of(rows) } else { rows.to_csr() };
        let columns = rows.cols();
        if let Some((&value, (row, column))) = rows.iter().find(|(value, _)| !value.is_finite()) {
            return Err(Error::BadCell { row, column, value, must: Requirement::Finite });
        }
        if columns == 0 {
            return Err(Error::NoColumns);
        }
        let scale = transform(&mut rows, measure)?;
        let mean = |row: CsVecView<f64>| row.data().iter().sum::<f64>() / columns as f64;
        let means = rows
            .outer_iterator()
            .map(|row| if measure == Measure::Correlation { mean(row) } else { 0.0 });
        let means = means.collect();
        Self::of_transformed(rows, measure, squares, scale, means)
    }

    fn of_transformed(
        rows: CsMat<f64>,
        measure: Measure,
        squares: bool,
        scale: f64,
        means: Vec<f64>,
    ) -> Result<Self, Error> {
        let Split { dense, thin, alone } = Split::of(&rows, squares)?;
        let plain_sum = if squares { Measure::SqEuclidean } else { Measure::Cityblock };
        let dense = plain_sum.over(dense.view())?;
        Ok(Self { measure, squares, rows, scale, dense, thin, alone, means })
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

    /// Takes off the `sums` from row `i` to the `others` a term for each thin column that they share.
    fn subtract_shared(&self, i: usize, others: Range<usize>, sums: &mut [f64]) {
        let starts = self.thin.proper_indptr();
        let items = self.thin.indices();
        let values = self.thin.data();
        for (column, &a) in self.row(i).iter() {
            let span = starts[column]..starts[column + 1];
            let first = span.start + items[span.clone()].partition_point(|&j| j < others.start);
            let sharing = items[first..span.end].iter().zip(&values[first..]);
            for (&j, &b) in sharing.take_while(|(j, _)| **j < others.end) {
                sums[j - others.start] -=
                    if self.squares { 2.0 * a * b } else { a.abs() + b.abs() - (a - b).abs() };
            }
        }
    }

    /// The whole sum for one pair, from that of the dense columns less the shared thin ones.
    #[inline]
    fn whole_sum(&self, partial: f64, i: usize, j: usize) -> f64 {
        let alone = self.alone[i] + self.alone[j];
        let centring = self.rows.cols() as f64 * (self.means[i] - self.means[j]).powi(2);
        let sum = partial + alone - centring;
        if sum < CANCELLED * (alone + centring) { self.exact_sum(i, j) } else { sum }
    }

    #[inline]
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
        type Fill<T> = fn(&SparseDistances, usize, Range<usize>, &mut [&mut [T]]);
        precompiled!(fill_block::<T> as Fill<T>)(self, first, others, out);
    }

    fn subset<'a>(
        &'a self,
        rows: &'a [usize],
    ) -> Result<Box<dyn Distances<T> + 'a>, cladix_core::Error> {
        // Sorting the cells by column takes time for every column, even an empty one.
        let cells_per_row = self.rows.nnz() / self.rows.rows() + 1;
        if rows.len() * rows.len() * cells_per_row < 4 * self.rows.cols() || rows.len() < 8 {
            return Ok(Box::new(cladix_core::Subset { distances: self, rows }));
        }
        let mut selected = CsMat::empty(cladix_core::sprs::CSR, self.rows.cols());
        for &row in rows {
            selected = selected.append_outer_csvec(self.row(row));
        }
        let means = rows.iter().map(|&row| self.means[row]).collect();
        match Self::of_transformed(selected, self.measure, self.squares, self.scale, means) {
            Ok(subset) => Ok(Box::new(subset)),
            Err(Error::Core(error)) => Err(error),
            Err(error) => unreachable!("the rows were checked before: {error}"),
        }
    }

    fn cost(&self) -> usize {
        10 + self.dense.cost() + self.thin.nnz() / self.rows.rows() / DENSE_ONE_IN
    }
}

fn fill_block<T: Float>(
    distances: &SparseDistances,
    first: usize,
    others: Range<usize>,
    out: &mut [&mut [T]],
) {
    let mut sums: Vec<_> = out.iter().map(|row| vec![0.0; row.len()]).collect();
    let mut sum_rows: Vec<_> = sums.iter_mut().map(Vec::as_mut_slice).collect();
    distances.dense.block(first, others.clone(), &mut sum_rows);
    for ((i, sums), out) in (first..).zip(sum_rows).zip(out) {
        let from = others.end - out.len();
        distances.subtract_shared(i, from..others.end, sums);
        for ((j, &partial), out) in (from..).zip(&*sums).zip(out.iter_mut()) {
            *out = T::of(distances.finish(distances.whole_sum(partial, i, j), i, j));
        }
    }
}

/// The well-filled columns and the thin ones, as the fields of [`SparseDistances`] hold them.
struct Split {
    dense: Array2<f64>,
    thin: CsMat<f64>,
    alone: Vec<f64>,
}

impl Split {
    fn of(rows: &CsMat<f64>, squares: bool) -> Result<Self, Error> {
        let items = rows.rows();
        let (places, width) = dense_places(rows);
        let dense = zeros((items * width) as u128)?;
        let mut dense = Array2::from_shape_vec((items, width), dense).expect("the length fits");
        let mut alone = vec![0.0; items];
        let mut starts = vec![0];
        let mut indices = room(rows.nnz());
        let mut values = room(rows.nnz());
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
        let thin = CsMat::new(rows.shape(), starts, indices, values).to_csc();
        Ok(Self { dense, thin, alone })
    }
}

/// Each column's place in the dense part, and that part's width. Place 0 stays empty: it marks the
/// thin columns.
fn dense_places(rows: &CsMat<f64>) -> (Vec<usize>, usize) {
    let mut filled = vec![0; rows.cols()];
    for &column in rows.indices() {
        filled[column] += 1;
    }
    let mut places = vec![0; rows.cols()];
    let mut width = 1;
    for (place, filled) in places.iter_mut().zip(filled) {
        if filled * DENSE_ONE_IN >= rows.rows().max(2 * DENSE_ONE_IN) {
            *place = width;
            width += 1;
        }
    }
    (places, width)
}

fn copy_of(rows: CsMatView<f64>) -> CsMat<f64> {
    let mut indices = room(rows.nnz());
    let mut values = room(rows.nnz());
    indices.extend_from_slice(rows.indices());
    values.extend_from_slice(rows.data());
    CsMat::new(rows.shape(), rows.proper_indptr().into_owned(), indices, values)
}

/// Changes the cells so that the plain sum gives the measure. Returns the power of two that the
/// distances must be divided by.
fn transform(rows: &mut CsMat<f64>, measure: Measure) -> Result<f64, Error> {
    match measure {
        Measure::Jaccard => *rows = presence(rows),
        Measure::Cosine | Measure::Correlation => normalise_rows(rows, measure)?,
        Measure::SEuclidean | Measure::BurrowsDelta | Measure::EderDelta => {
            *rows = standardised_columns(rows, measure);
        }
        _ => {
            let scale = largest(rows.data()).factor_towards(400);
            rows.scale(scale * column_weight(measure, 0, rows.cols()));
            return Ok(scale);
        }
    }
    Ok(1.0)
}

/// A 1 for each cell that is not zero, and no stored zeros.
fn presence(rows: &CsMat<f64>) -> CsMat<f64> {
    let mut starts = vec![0];
    let mut indices = Vec::new();
    for row in rows.outer_iterator() {
        indices.extend(row.iter().filter(|(_, cell)| **cell != 0.0).map(|(column, _)| column));
        starts.push(indices.len());
    }
    let ones = vec![1.0; indices.len()];
    CsMat::new(rows.shape(), starts, indices, ones)
}

fn normalise_rows(rows: &mut CsMat<f64>, measure: Measure) -> Result<(), Error> {
    let columns = rows.cols();
    let is_centred = measure != Measure::Cosine;
    let mut undefined = Vec::new();
    for (row, mut cells) in rows.outer_iterator_mut().enumerate() {
        let factor = largest(cells.data()).factor_towards(0);
        cells.map_inplace(|cell| cell * factor);
        let length =
            if is_centred { centred_length(cells.data(), columns) } else { cells.l2_norm() };
        if length == 0.0 {
            undefined.push(row);
        }
        cells.map_inplace(|cell| cell / length);
    }
    let reason = if is_centred { RowFault::Constant } else { RowFault::AllZeros };
    Error::check_defined(undefined, measure, reason)
}

/// A column's mean drops out of a difference, so z-scores need only its spread.
fn standardised_columns(rows: &CsMat<f64>, measure: Measure) -> CsMat<f64> {
    let (items, columns) = rows.shape();
    let mut by_column = rows.to_csc();
    for (column, mut cells) in by_column.outer_iterator_mut().enumerate() {
        let factor = largest(cells.data()).factor_towards(0);
        cells.map_inplace(|cell| cell * factor);
        let spread = centred_length(cells.data(), items) / ((items - 1) as f64).sqrt();
        let weight = column_weight(measure, column, columns);
        cells.map_inplace(|cell| if spread > 0.0 { cell / spread * weight } else { 0.0 });
    }
    by_column.to_csr()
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
