use cladix_core::Cells;
use cladix_prepare::algebra::Centred;

use crate::weights::checked_mean;
use crate::{Error, Ordination};

/// The first two columns as they are, with the second at zero if there is only one.
///
/// ```
/// use cladix_ordination::{columns, ndarray::array};
///
/// assert_eq!(columns(&array![[1.0], [3.0]].into())?.points, [[1.0, 0.0], [3.0, 0.0]]);
/// # Ok::<(), cladix_ordination::Error>(())
/// ```
///
/// # Errors
/// There are no items, or a cell is NaN or infinite.
pub fn columns(cells: &Cells) -> Result<Ordination, Error> {
    weighted_columns(cells, None)
}

/// [`columns`] of items that count as so many copies as their `weights` say.
///
/// # Errors
/// As there; or the weights are not one positive number for each item.
pub fn weighted_columns(cells: &Cells, weights: Option<&[f64]>) -> Result<Ordination, Error> {
    checked_mean(weights, cells.shape().0)?;
    let variances = Centred::new(cells, weights, None)?.variances;
    let mut axes = [(); 2].map(|()| vec![0.0; cells.shape().0]);
    cells.for_each(|item, column, cell| {
        if let Some(axis) = axes.get_mut(column) {
            axis[item] = cell;
        }
    });
    let shown = [0, 1].map(|axis| *variances.get(axis).unwrap_or(&0.0));
    Ok(Ordination::new(&axes[0], &axes[1], shown, variances.iter().sum()))
}
