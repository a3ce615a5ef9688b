//! Principal components of dense or sparse cells.

pub mod centred;
mod dense;
pub mod eigen;
mod packed;
pub mod shares;

use std::ops::Range;

use cladix_core::memory::zeros;
use cladix_core::simd::dot;
use cladix_core::{Cells, parallel, vectorized};
use ndarray::{Array2, ArrayViewMut2, Axis};

use crate::Error;
use centred::{Centred, check_finite};
use dense::Deviations;

/// The cells that a thread projects at a time.
const TASK_CELLS: usize = 1 << 15;

/// The leading principal components of some cells. They are those of scikit-learn's `PCA`, signs
/// included: each points the way of its largest loading.
///
/// ```
/// use cladix_prepare::{Components, ndarray::array};
///
/// let components = Components::fit(&array![[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]].into(), 1)?;
/// assert!((components.shares()[0] - 1.0).abs() < 1e-12);
/// assert!((components.scores(&array![[9.0, 12.0]].into())?[[0, 0]] - 10.0).abs() < 1e-12);
/// # Ok::<(), cladix_prepare::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Components {
    centres: Vec<f64>,
    loadings: Vec<Vec<f64>>,
    shares: Vec<f64>,
}

impl Components {
    /// Finds the first `count`, in some dozens of passes over the stored cells. A component that the
    /// data does not have gives zeros.
    ///
    /// # Errors
    /// There are no rows, or a cell is NaN or infinite.
    pub fn fit(cells: &Cells, count: usize) -> Result<Self, Error> {
        Self::fit_weighted(cells, count, None, None)
    }

    /// The same for rows that count so many times each, and columns times their `multipliers`.
    pub fn fit_weighted(
        cells: &Cells,
        count: usize,
        row_weights: Option<&[f64]>,
        multipliers: Option<&[f64]>,
    ) -> Result<Self, Error> {
        let centred = Centred::new(cells, row_weights, multipliers)?;
        let total: f64 = centred.variances.iter().sum();
        let mut loadings = vec![vec![0.0; centred.centres.len()]; count];
        let mut shares = vec![0.0; count];
        if total > 0.0 && count > 0 {
            for (at, axis) in centred.axes(count).into_iter().enumerate() {
                let loading = |(entry, slope): (&f64, &f64)| entry * (slope / centred.factor);
                loadings[at] = axis.vector.iter().zip(&centred.slopes).map(loading).collect();
                shares[at] = axis.value / total;
            }
        }
        Ok(Self { centres: centred.centres, loadings, shares })
    }

    /// The share of all the variance that each component has.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// For each component, what a unit of each column adds to it.
    pub fn loadings(&self) -> &[Vec<f64>] {
        &self.loadings
    }

    /// The place of each row of `cells` on each component, which does not depend on the other rows.
    ///
    /// # Errors
    /// The number of columns differs from the fitted one, or a cell is NaN or infinite.
    pub fn scores(&self, cells: &Cells) -> Result<Array2<f64>, Error> {
        project(cells, &self.centres, &self.loadings)
    }
}

/// The products of the rows of `cells`, less the `centres`, with each of the `directions`.
pub fn project(
    cells: &Cells,
    centres: &[f64],
    directions: &[Vec<f64>],
) -> Result<Array2<f64>, Error> {
    let (height, width) = cells.shape();
    for fitted in directions.iter().map(Vec::len).chain([centres.len()]) {
        cladix_core::Error::check_count("columns for the components", fitted, width)?;
    }
    let count = directions.len();
    let scores = zeros(height as u128 * count as u128)?;
    let mut scores = Array2::from_shape_vec((height, count), scores).expect("the length fits");
    if let Cells::Sparse(cells) = cells {
        let origin: Vec<_> = directions.iter().map(|direction| -dot(centres, direction)).collect();
        let by_column =
            Array2::from_shape_fn((width, count), |(column, at)| directions[at][column]);
        share_rows(&mut scores, cells.nnz(), |rows, scores| {
            project_sparse(cells, rows, &origin, &by_column, scores);
        });
    } else {
        share_rows(&mut scores, height * width, |rows, scores| {
            Deviations { cells, centres }.times(rows, directions, scores);
        });
    }
    if !scores.iter().all(|score: &f64| score.is_finite()) {
        check_finite(cells)?;
    }
    Ok(scores)
}

/// Has threads `fill` runs of the rows of `scores`, which come from so many `stored` cells.
fn share_rows(
    scores: &mut Array2<f64>,
    stored: usize,
    fill: impl Fn(Range<usize>, ArrayViewMut2<f64>) + Sync,
) {
    let threads = parallel::threads_for(stored * scores.ncols() / 2);
    let task_rows = (TASK_CELLS * scores.nrows() / stored.max(1)).max(1);
    let tasks = (0..).step_by(task_rows).zip(scores.axis_chunks_iter_mut(Axis(0), task_rows));
    parallel::for_each(threads, tasks, |(first, scores)| {
        fill(first..first + scores.nrows(), scores)
    });
}

/// `origin` has the scores of a row of zeros.
fn project_sparse(
    cells: &cladix_core::sprs::CsMat<f64>,
    rows: Range<usize>,
    origin: &[f64],
    by_column: &Array2<f64>,
    mut scores: ArrayViewMut2<f64>,
) {
    let count = origin.len();
    let by_column = by_column.as_slice().expect("the layout is standard");
    for (row, mut scores) in rows.zip(scores.rows_mut()) {
        let scores = scores.as_slice_mut().expect("the layout is standard");
        let cells = cells.outer_view(row).expect("the row exists");
        scores.copy_from_slice(origin);
        vectorized!(|_| for (&column, cell) in cells.indices().iter().zip(cells.data()) {
            for (score, loading) in scores.iter_mut().zip(&by_column[column * count..]) {
                *score += cell * loading;
            }
        });
    }
}
