use cladix_core::Cells;
use cladix_prepare::Components;

use crate::occupied::without_empty_columns;
use crate::weights::checked_mean;
use crate::{Error, Ordination};

/// The first two principal components of the centred columns, dense or sparse, in a few dozen passes
/// over the cells. They are those of scikit-learn's `PCA`, signs included.
///
/// ```
/// use cladix_ordination::{ndarray::array, pca};
///
/// let view = pca(&array![[-2.0, 0.0], [2.0, 0.0], [0.0, 1.0], [0.0, -1.0]].into())?;
/// assert!((view.shares[0] - 0.8).abs() < 1e-12);
/// # Ok::<(), cladix_ordination::Error>(())
/// ```
///
/// # Errors
/// There are no items, or a cell is NaN or infinite.
pub fn pca(cells: &Cells) -> Result<Ordination, Error> {
    weighted_pca(cells, None)
}

/// [`pca`] of items that count as so many copies as their `weights` say.
///
/// # Errors
/// As there; or the weights are not one positive number for each item.
pub fn weighted_pca(cells: &Cells, weights: Option<&[f64]>) -> Result<Ordination, Error> {
    checked_mean(weights, cells.shape().0)?;
    without_empty_columns(cells, |cells| components(cells, weights))
}

fn components(cells: &Cells, weights: Option<&[f64]>) -> Result<Ordination, Error> {
    let components = Components::fit_weighted(cells, 2, weights, None)?;
    let shares = [0, 1].map(|axis| components.shares()[axis]);
    Ok(Ordination::of_scores(&components.scores(cells)?, shares, 1.0))
}
