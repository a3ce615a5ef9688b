use cladix_core::Cells;

use crate::centred::Centred;
use crate::eigen::{Axis, leading};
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
    let centred = Centred::new(cells)?;
    let width = centred.variances.len();
    let axes = if centred.is_sparse() && width > centred.items() {
        // The solver keeps a hundred vectors, which are then as long as the shorter side.
        let by_item = leading(centred.items(), &[], &|vectors| Ok(centred.gram_times(vectors)))?;
        by_item.map(|axis| Axis::along(axis.value, centred.combine_rows(&axis.vector)))
    } else {
        leading(width, &[], &|vectors| Ok(centred.covariance_times(vectors)))?
    };
    let [x, y] = axes.each_ref().map(|axis| {
        centred.project(&axis.vector).iter().map(|score| score / centred.factor).collect::<Vec<_>>()
    });
    Ok(Ordination::new(&x, &y, axes.map(|axis| axis.value), centred.variances.iter().sum()))
}
