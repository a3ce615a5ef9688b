//! What the formats that hold only numbers give.

use cladix_core::{Annotation, Cells};
use ndarray::Array1;

/// Numbers, with whatever names either axis. What they mean is still open.
pub struct Array {
    pub numbers: Numbers,
    pub rows: Axis,
    pub columns: Axis,
}

pub enum Numbers {
    Vector(Vec<f64>),
    Dense(Cells),
    /// Stored by rows or by columns, whichever will be the items.
    #[cfg(feature = "sparse")]
    Sparse(cladix_core::sprs::CsMat<f64>),
}

/// The rows of a table, or its columns.
#[derive(Default)]
pub struct Axis {
    pub names: Option<Vec<String>>,
    pub annotations: Vec<Annotation>,
    /// Those, ascending, that are of another kind than the rest, and count only if they are chosen.
    pub strangers: Vec<usize>,
}

impl From<Numbers> for Array {
    fn from(numbers: Numbers) -> Self {
        Self { numbers, rows: Axis::default(), columns: Axis::default() }
    }
}

impl From<Vec<String>> for Axis {
    fn from(names: Vec<String>) -> Self {
        Self { names: Some(names), ..Self::default() }
    }
}

impl Numbers {
    /// The numbers as a table, which may be `turned`.
    pub fn into_cells(self, turned: bool) -> Cells {
        let cells: Cells = match self {
            Self::Vector(values) => Array1::from(values).insert_axis(ndarray::Axis(1)).into(),
            Self::Dense(cells) => cells,
            #[cfg(feature = "sparse")]
            Self::Sparse(cells) => {
                return if turned { cells.transpose_into() } else { cells }.into();
            }
        };
        if turned { cells.transposed() } else { cells }
    }

    /// The numbers of rows and of columns. A vector is one column.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Vector(values) => (values.len(), 1),
            Self::Dense(cells) => cells.shape(),
            #[cfg(feature = "sparse")]
            Self::Sparse(cells) => cells.shape(),
        }
    }
}
