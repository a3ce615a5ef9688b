//! Mahalanobis distances are Euclidean in any basis of the centred columns that is orthogonal and
//! has unit variance. Gram-Schmidt finds one without forming the covariance, which would lose half
//! the digits, and drops each column that the earlier ones explain.

use cladix_core::parallel;
use cladix_core::simd::largest;
use cladix_prepare::{ColumnScales, Scaling, degrees_of_freedom};
use ndarray::{Array1, Array2, ArrayView2, Axis, aview1};

use crate::Note;

/// A column is dependent if less than this share of its spread is its own. Files often carry no
/// more than ten digits, and whitening would blow their rounding up into a dimension.
const LEAST_SHARE: f64 = 1e-8;

/// The whitened rows of `cells`, which carry a relative rounding error of `precision`.
pub fn whiten(
    cells: ArrayView2<f64>,
    precision: f64,
    row_weights: Option<&[f64]>,
) -> (Array2<f64>, Option<Note>) {
    let (rows, columns) = cells.dim();
    let (Whitening { kept, .. }, basis) = Whitening::with_basis(cells, precision, row_weights);
    let whitened = Array2::from_shape_fn((rows, kept.len().max(1)), |(row, at)| {
        kept.get(at).map_or(0.0, |kept| basis[[kept.column, row]])
    });
    (whitened, (kept.len() < columns).then_some(Note::LowRank { rank: kept.len(), columns }))
}

/// The steps that whitened some rows, to be taken with others.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Whitening {
    scales: ColumnScales,
    kept: Vec<Kept>,
}

/// A column that the earlier ones do not explain.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Kept {
    column: usize,
    /// How much it has of each earlier whitened column, and the spread of the rest.
    shared: Vec<f64>,
    spread: f64,
}

impl Whitening {
    pub fn fit(cells: ArrayView2<f64>, precision: f64, row_weights: Option<&[f64]>) -> Self {
        Self::with_basis(cells, precision, row_weights).0
    }

    /// With the columns as rows, of which the kept ones are whitened.
    fn with_basis(
        cells: ArrayView2<f64>,
        precision: f64,
        row_weights: Option<&[f64]>,
    ) -> (Self, Array2<f64>) {
        let (rows, columns) = cells.dim();
        let mut basis = cells.t().as_standard_layout().into_owned();
        let noise = relative_noise(&basis, precision);
        let scales = Scaling::Z.fit_weighted(cells, row_weights).expect("z-scores are a scaling");
        scales.apply(basis.view_mut().reversed_axes()).expect("the columns are the fitted ones");
        let weight = row_weights.map_or(rows as f64, |weights| weights.iter().sum());
        let freedom = degrees_of_freedom(weight, rows);
        let mut shares = vec![Vec::new(); columns];
        let mut kept = Vec::new();
        for (at, noise) in noise.into_iter().enumerate() {
            let (mut done, mut later) = basis.view_mut().split_at(Axis(0), at + 1);
            let mut column = done.row_mut(at);
            let mut weighted = column.to_owned();
            if let Some(weights) = row_weights {
                weighted *= &aview1(weights);
            }
            let spread = (column.dot(&weighted) / freedom).sqrt();
            if spread > noise.max(LEAST_SHARE) && kept.len() + 1 < rows {
                column /= spread;
                weighted /= spread;
                kept.push(Kept { column: at, shared: std::mem::take(&mut shares[at]), spread });
                let threads = parallel::threads_for(later.len());
                let others = later.axis_iter_mut(Axis(0)).zip(&mut shares[at + 1..]);
                parallel::for_each(threads, others, |(mut other, shares)| {
                    let shared = other.dot(&weighted) / freedom;
                    other.scaled_add(-shared, &column);
                    shares.push(shared);
                });
            }
        }
        (Self { scales, kept }, basis)
    }

    /// The number of whitened columns.
    pub fn width(&self) -> usize {
        self.kept.len().max(1)
    }

    /// Whether one that was read from a file can whiten rows of so many `columns`.
    pub fn suits(&self, columns: usize) -> bool {
        self.kept.iter().all(|kept| kept.column < columns)
    }

    pub fn apply(&self, mut cells: Array2<f64>) -> Result<Array2<f64>, cladix_prepare::Error> {
        self.scales.apply(cells.view_mut())?;
        let mut whitened = Array2::zeros((cells.nrows(), self.width()));
        for (row, mut whitened) in cells.rows().into_iter().zip(whitened.rows_mut()) {
            for (at, Kept { column, shared, spread }) in self.kept.iter().enumerate() {
                let earlier = whitened.iter().zip(shared);
                let own =
                    earlier.fold(row[*column], |rest, (earlier, shared)| rest - shared * earlier);
                whitened[at] = own / spread;
            }
        }
        Ok(whitened)
    }
}

/// The share of the spread of each row of `basis` that may be rounding.
fn relative_noise(basis: &Array2<f64>, precision: f64) -> Array1<f64> {
    let magnitudes =
        basis.map_axis(Axis(1), |column| largest(column.as_slice().expect("contiguous")));
    let spreads = basis.map_axis(Axis(1), |column| {
        column.fold(f64::MIN, |a, &b| a.max(b)) / 2.0
            - column.fold(f64::MAX, |a, &b| a.min(b)) / 2.0
    });
    magnitudes / spreads * (16.0 * precision)
}
