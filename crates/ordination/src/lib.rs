//! Where do the items lie in two dimensions?
//!
//! Each method finds just its first two axes, by iteration. An axis points the way of its largest
//! loading, or for [`pcoa`] of its farthest item, so results do not flip from run to run.
//!
//! ```
//! use cladix_ordination::ndarray::array;
//!
//! let view = cladix_ordination::pca(&array![[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]].into())?;
//! assert!((view.points[2][0] - 5.0).abs() < 1e-12);
//! assert!((view.shares[0] - 1.0).abs() < 1e-12);
//! # Ok::<(), cladix_ordination::Error>(())
//! ```

mod centred;
mod eigen;
mod factors;
mod pcoa;

use centred::Centred;
use cladix_core::{Cells, Explain, Names};
pub use cladix_core::{Condensed, ndarray};
pub use factors::factors;
pub use pcoa::pcoa;

/// Items in a plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Ordination {
    /// The place of each item. An axis that the data does not have is all zeros.
    pub points: Vec<[f64; 2]>,
    /// The share of the total variance on each axis. Together they are at most 1.
    pub shares: [f64; 2],
    /// Whether that total comes from a sample, as it may under [`pcoa`]. The points never do.
    pub estimated: bool,
}

impl Ordination {
    fn new(x: &[f64], y: &[f64], variances: [f64; 2], total: f64) -> Self {
        let shares = variances.map(|variance| if total > 0.0 { variance / total } else { 0.0 });
        Self {
            points: x.iter().zip(y).map(|(x, y)| [x + 0.0, y + 0.0]).collect(),
            shares,
            estimated: false,
        }
    }
}

/// The first two principal components of the centred columns, dense or sparse, in a few dozen passes
/// over the cells.
///
/// # Errors
/// There are no items, or a cell is NaN or infinite.
pub fn pca(cells: &Cells) -> Result<Ordination, Error> {
    let centred = Centred::new(cells)?;
    let axes = eigen::leading(centred.variances.len(), &[], &|vectors| {
        Ok(centred.covariance_times(vectors))
    })?;
    let [x, y] = axes.each_ref().map(|axis| {
        centred.project(&axis.vector).iter().map(|score| score / centred.factor).collect::<Vec<_>>()
    });
    Ok(Ordination::new(&x, &y, axes.map(|axis| axis.value), centred.variances.iter().sum()))
}

/// The first two columns as they are, with the second at zero if there is only one.
pub fn columns(cells: &Cells) -> Result<Ordination, Error> {
    let variances = Centred::new(cells)?.variances;
    let mut axes = [(); 2].map(|()| vec![0.0; cells.shape().0]);
    cells.for_each(|item, column, cell| {
        axes.get_mut(column).into_iter().for_each(|axis| axis[item] = cell)
    });
    Ok(Ordination::new(
        &axes[0],
        &axes[1],
        [0, 1].map(|axis| *variances.get(axis).unwrap_or(&0.0)),
        variances.iter().sum(),
    ))
}

/// Why there is no view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// There are no items, or a distance is invalid.
    Core(cladix_core::Error),
    /// A cell is NaN or infinite.
    BadCell {
        /// Its row, from 0.
        row: usize,
        /// Its column.
        column: usize,
    },
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match *self {
            Self::Core(ref error) => error.explain(names),
            Self::BadCell { row, column } => {
                format!(
                    "{}, {} is missing or infinite; principal coordinates can do without it",
                    names.row(row),
                    names.column(column)
                )
            }
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
