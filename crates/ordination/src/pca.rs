use cladix_core::Cells;
use cladix_prepare::Components;

use crate::occupied::without_empty_columns;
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
    without_empty_columns(cells, components)
}

fn components(cells: &Cells) -> Result<Ordination, Error> {
    let components = Components::fit(cells, 2)?;
    let shares = [0, 1].map(|axis| components.shares()[axis]);
    Ok(Ordination::of_scores(&components.scores(cells)?, shares, 1.0))
}
