use cladix_core::{Labelled, Table};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use crate::spread::{BLOCK, Spread};
use crate::{Error, Note};

/// Puts columns, or rows, on a common scale. NaN stays NaN and is left out of the statistics, and
/// what does not vary becomes 0.
///
/// ```
/// use cladix_prepare::{Scaling, ndarray::array};
///
/// let mut cells = array![[1.0, 10.0], [2.0, 30.0], [3.0, 20.0]];
/// Scaling::Z.columns(cells.view_mut());
/// assert_eq!(cells, array![[-1.0, -1.0], [0.0, 1.0], [1.0, 0.0]]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Scaling {
    /// Leaves the cells as they are.
    #[default]
    None,
    /// To mean 0 and sample standard deviation 1.
    Z,
    /// To run from 0 to 1.
    Range,
}

cladix_core::named!(Scaling { "none" => Self::None, "z" => Self::Z, "range" => Self::Range });

impl Scaling {
    /// Scales each column in place, in linear time, and returns those that are constant.
    pub fn columns(self, cells: ArrayViewMut2<f64>) -> Vec<usize> {
        self.weighted_columns(cells, None)
    }

    /// [`Scaling::columns`] for rows that count as so many copies each.
    ///
    /// # Panics
    /// There are fewer weights than rows.
    pub fn weighted_columns(
        self,
        mut cells: ArrayViewMut2<f64>,
        row_weights: Option<&[f64]>,
    ) -> Vec<usize> {
        let mut constant = Vec::new();
        // One block at a time, so that it is still in the cache when it is changed.
        for (number, block) in cells.axis_chunks_iter_mut(Axis(1), BLOCK).enumerate() {
            let Some(scales) = self.fit_weighted(block.view(), row_weights) else { break };
            scales.rescale(block);
            constant.extend(scales.constant_columns().iter().map(|at| number * BLOCK + at));
        }
        constant
    }

    /// Scales each row in place, in linear time, and returns those that are constant.
    pub fn rows(self, cells: ArrayViewMut2<f64>) -> Vec<usize> {
        self.columns(cells.reversed_axes())
    }

    /// Measures each column of `cells`, in linear time. [`Scaling::None`] has nothing to fit.
    pub fn fit(self, cells: ArrayView2<f64>) -> Option<ColumnScales> {
        self.fit_weighted(cells, None)
    }

    /// [`Scaling::fit`] for rows that count as so many copies each.
    ///
    /// # Panics
    /// There are fewer weights than rows.
    pub fn fit_weighted(
        self,
        cells: ArrayView2<f64>,
        row_weights: Option<&[f64]>,
    ) -> Option<ColumnScales> {
        (self != Self::None).then(|| ColumnScales::of(self, Spread::of_columns(cells, row_weights)))
    }
}

/// A [`Scaling`] that has been fitted to some columns.
///
/// ```
/// use cladix_prepare::{Scaling, ndarray::array};
///
/// let scales = Scaling::Range.fit(array![[10.0, 7.0], [20.0, 7.0]].view()).unwrap();
/// let mut new_rows = array![[25.0, 9.0]];
/// scales.apply(new_rows.view_mut())?;
/// assert_eq!(new_rows, array![[1.5, 0.0]]);
/// # Ok::<(), cladix_prepare::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ColumnScales(Vec<Option<Scale>>);

impl ColumnScales {
    /// Scales `cells` in place, as the fitted ones would be. A column that was constant becomes 0.
    ///
    /// # Errors
    /// The number of columns differs.
    pub fn apply(&self, cells: ArrayViewMut2<f64>) -> Result<(), Error> {
        cladix_core::Error::check_count("columns to scale", self.0.len(), cells.ncols())?;
        self.rescale(cells);
        Ok(())
    }

    /// The fitted columns that did not vary.
    pub fn constant_columns(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&column| self.0[column].is_none()).collect()
    }

    pub(crate) fn of(scaling: Scaling, spreads: Vec<Spread>) -> Self {
        let scale = |spread: Spread| {
            let (centre, unit) = match scaling {
                Scaling::Z => (spread.mean, spread.variance().sqrt()),
                _ => (0.0, spread.range),
            };
            let scale = Scale { factor: spread.factor, least: spread.least, centre, unit };
            (spread.range > 0.0).then_some(scale)
        };
        Self(spreads.into_iter().map(scale).collect())
    }

    /// What a unit of each column becomes.
    pub(crate) fn slopes(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|scale| scale.as_ref().map_or(0.0, |scale| scale.factor / scale.unit))
    }

    /// Names the constant columns of `table`, if it has any.
    pub(crate) fn note(&self, table: &Table) -> Option<Labelled<Note>> {
        let constant = Some(self.constant_columns()).filter(|constant| !constant.is_empty())?;
        Some(Labelled::new(Note::ConstantColumns(constant), &[], table.columns()))
    }

    fn rescale(&self, mut cells: ArrayViewMut2<f64>) {
        for mut row in cells.rows_mut() {
            for (cell, scale) in row.iter_mut().zip(&self.0) {
                if cell.is_finite() {
                    *cell = scale.as_ref().map_or(0.0, |scale| scale.of(*cell));
                }
            }
        }
    }
}

/// The scale of one column that varies, in the terms of its [`Spread`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Scale {
    factor: f64,
    least: f64,
    centre: f64,
    unit: f64,
}

impl Scale {
    fn of(&self, cell: f64) -> f64 {
        (cell * self.factor - self.least - self.centre) / self.unit
    }
}
