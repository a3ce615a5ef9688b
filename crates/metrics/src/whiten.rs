//! Mahalanobis distances are Euclidean in any basis of the centred columns that is orthogonal and
//! has unit variance. Gram-Schmidt finds one without forming the covariance, which would lose half
//! the digits, and drops each column that the earlier ones explain.

use cladix_core::parallel;
use cladix_core::simd::largest;
use cladix_prepare::Scaling;
use ndarray::{Array2, ArrayView2, Axis};

use crate::Note;

/// A column is dependent if less than this share of its spread is its own. Files often carry no
/// more than ten digits, and whitening would blow their rounding up into a dimension.
const LEAST_SHARE: f64 = 1e-8;

/// The whitened rows of `cells`, which carry a relative rounding error of `precision`.
pub fn whiten(cells: ArrayView2<f64>, precision: f64) -> (Array2<f64>, Option<Note>) {
    let (rows, columns) = cells.dim();
    let mut basis = cells.t().as_standard_layout().into_owned();
    let magnitudes = |basis: &Array2<f64>| {
        basis.map_axis(Axis(1), |column| largest(column.as_slice().expect("contiguous")))
    };
    let spreads = basis.map_axis(Axis(1), |column| {
        column.fold(f64::MIN, |a, &b| a.max(b)) / 2.0
            - column.fold(f64::MAX, |a, &b| a.min(b)) / 2.0
    });
    let noise = magnitudes(&basis) / spreads * (16.0 * precision);
    Scaling::Z.rows(basis.view_mut());
    let mut kept = Vec::new();
    let freedom = (rows - 1) as f64;
    for (at, noise) in noise.into_iter().enumerate() {
        let (mut done, mut later) = basis.view_mut().split_at(Axis(0), at + 1);
        let mut column = done.row_mut(at);
        let spread = (column.dot(&column) / freedom).sqrt();
        if spread > noise.max(LEAST_SHARE) && kept.len() + 1 < rows {
            column /= spread;
            kept.push(at);
            let threads = parallel::threads_for(later.len());
            parallel::for_each(threads, later.axis_iter_mut(Axis(0)), |mut other| {
                let shared = other.dot(&column) / freedom;
                other.scaled_add(-shared, &column);
            });
        }
    }
    let whitened = Array2::from_shape_fn((rows, kept.len().max(1)), |(row, at)| {
        kept.get(at).map_or(0.0, |&column| basis[[column, row]])
    });
    (whitened, (kept.len() < columns).then_some(Note::LowRank { rank: kept.len(), columns }))
}
