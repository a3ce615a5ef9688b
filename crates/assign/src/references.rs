//! The rows that new items are measured against.

use cladix_core::sprs::{self, CsMat};
use cladix_core::{Cells, Distances};
use cladix_metrics::{FittedMeasure, SparseDistances};
use ndarray::{Axis, concatenate};

use crate::Error;

/// Standardised rows, which stay sparse if the measure has a kernel for that.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "saved::Rows", try_from = "saved::Rows"))]
pub struct References(pub Cells);

impl References {
    /// `cells` in the form that suits `measure` and a table such as the `fitted` one. New rows are
    /// brought to the same form, so that their distances do not depend on each other.
    pub fn new(cells: Cells, fitted: &Cells, measure: &FittedMeasure) -> Result<Self, Error> {
        let stays_sparse = matches!(fitted, Cells::Sparse(rows) if rows.rows() * rows.cols() > 4 * rows.nnz())
            && takes_sparse(measure);
        Ok(Self(if stays_sparse { sparse(&cells).into() } else { cells.into_dense()?.into() }))
    }

    pub fn count(&self) -> usize {
        self.0.shape().0
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self(self.0.select_rows(rows))
    }

    /// The distances among standardised `rows` and, numbered after them, the references.
    pub fn after(
        &self,
        rows: &Cells,
        measure: &FittedMeasure,
    ) -> Result<Box<dyn Distances<f64>>, Error> {
        if let Cells::Sparse(references) = &self.0 {
            let both = sprs::vstack(&[sparse(rows).view(), references.view()]);
            return Ok(Box::new(SparseDistances::new(both.view(), measure.plain())?));
        }
        let both = concatenate(Axis(0), &[rows.dense()?.view(), self.0.dense()?.view()]);
        Ok(Box::new(measure.distances(both.expect("the widths were checked").view())?))
    }

    /// Whether references that were read from a file suit `measure`.
    pub fn suit(&self, measure: &FittedMeasure) -> bool {
        let is_sparse = matches!(self.0, Cells::Sparse(_));
        self.0.shape().1 == measure.standardised_columns() && (!is_sparse || takes_sparse(measure))
    }
}

/// Gaps are equal to each other.
impl PartialEq for References {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Cells::Dense(a), Cells::Dense(b)) => {
                a.dim() == b.dim()
                    && a.iter().zip(b).all(|(a, b)| a == b || a.is_nan() && b.is_nan())
            }
            (a, b) => a == b,
        }
    }
}

fn takes_sparse(measure: &FittedMeasure) -> bool {
    SparseDistances::supports(measure.plain())
        && measure.weights().is_none()
        && !measure.allows_gaps()
}

fn sparse(cells: &Cells) -> CsMat<f64> {
    let (height, width) = cells.shape();
    let mut starts = vec![0; height + 1];
    let mut columns = Vec::new();
    let mut values = Vec::new();
    cells.for_each(|row, column, cell| {
        if cell != 0.0 {
            starts[row + 1] += 1;
            columns.push(column);
            values.push(cell);
        }
    });
    for row in 0..height {
        starts[row + 1] += starts[row];
    }
    CsMat::new((height, width), starts, columns, values)
}

#[cfg(feature = "serde")]
mod saved {
    use cladix_core::Cells;
    use cladix_core::sprs::CsMat;
    use ndarray::Array2;

    use super::References;

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Rows {
        /// `None` is a gap.
        Dense(Vec<Vec<Option<f64>>>),
        Sparse {
            width: usize,
            starts: Vec<usize>,
            columns: Vec<usize>,
            values: Vec<f64>,
        },
    }

    impl From<References> for Rows {
        fn from(References(cells): References) -> Self {
            let (height, width) = cells.shape();
            if let Cells::Sparse(rows) = cells {
                let (starts, columns, values) = rows.into_raw_storage();
                return Self::Sparse { width, starts, columns, values };
            }
            let mut rows: Vec<_> = (0..height).map(|_| Vec::with_capacity(width)).collect();
            cells.for_each(|row, _, cell| rows[row].push((!cell.is_nan()).then_some(cell)));
            Self::Dense(rows)
        }
    }

    impl TryFrom<Rows> for References {
        type Error = &'static str;

        fn try_from(rows: Rows) -> Result<Self, Self::Error> {
            match rows {
                Rows::Dense(rows) => {
                    let width = rows.first().map_or(0, Vec::len);
                    if rows.iter().any(|row| row.len() != width) {
                        return Err("the rows differ in length");
                    }
                    let cell =
                        |(row, column): (usize, usize)| rows[row][column].unwrap_or(f64::NAN);
                    Ok(Self(Array2::from_shape_fn((rows.len(), width), cell).into()))
                }
                Rows::Sparse { width, starts, columns, values } => {
                    let shape = (starts.len().saturating_sub(1), width);
                    let starts_at_zero = starts.first() == Some(&0);
                    let rows = CsMat::try_new(shape, starts, columns, values).ok();
                    let rows = rows
                        .filter(|_| starts_at_zero)
                        .ok_or("the sparse rows are not in order")?;
                    Ok(Self(rows.into()))
                }
            }
        }
    }
}
