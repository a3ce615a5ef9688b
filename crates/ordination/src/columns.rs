use cladix_core::Cells;
use cladix_prepare::algebra::Centred;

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
    let variances = Centred::new(cells, None, None)?.variances;
    let mut axes = [(); 2].map(|()| vec![0.0; cells.shape().0]);
    cells.for_each(|item, column, cell| {
        if let Some(axis) = axes.get_mut(column) {
            axis[item] = cell;
        }
    });
    let shown = [0, 1].map(|axis| *variances.get(axis).unwrap_or(&0.0));
    Ok(Ordination::new(&axes[0], &axes[1], shown, variances.iter().sum()))
}
