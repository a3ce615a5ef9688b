use cladix_core::{Labelled, Table};

use crate::gaps::Gaps;
use crate::{Changes, ColumnScales, Error, Missing, Note, Scaling};

/// The steps that prepare a table, in the order in which they are taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// What to do about missing cells. Without it they are an error.
    pub missing: Option<Missing>,
    /// The largest share of its cells that a row may lack under [`Missing::Pairwise`].
    pub max_missing: f64,
    /// The scaling of each column.
    pub scale: Scaling,
    /// The scaling of each row.
    pub scale_rows: Scaling,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { missing: None, max_missing: 0.5, scale: Scaling::None, scale_rows: Scaling::None }
    }
}

impl Recipe {
    /// Fits each step to what the steps before it leave of `table`, and applies it. The table ends as
    /// [`Preparation::apply`] would leave it. `categories` are the columns that hold codes for text.
    ///
    /// Time is linear in the cells. Scaling keeps a copy of them, and writes a sparse table out.
    ///
    /// # Errors
    /// The recipe is [out of range](Recipe::check), a missing cell cannot be dealt with as it says,
    /// or the cells do not fit in memory. The rows and columns of an error are those of the table
    /// as it is left.
    ///
    /// ```
    /// use cladix_prepare::{Missing, Recipe, Table, ndarray::array};
    ///
    /// let mut table = Table::new(array![[1.0, 2.0], [f64::NAN, 4.0], [5.0, 6.0]], None, None)?;
    /// assert!(Recipe::default().fit(&mut table, &[]).is_err());
    ///
    /// let recipe = Recipe { missing: Some(Missing::DropRows), ..Recipe::default() };
    /// let (_, changes) = recipe.fit(&mut table, &[])?;
    /// assert_eq!(table.labels(), ["1", "3"]);
    /// assert_eq!(changes.notes[0].to_string(), "dropped 1 row with missing cells: row 2");
    /// # Ok::<(), cladix_prepare::Error>(())
    /// ```
    pub fn fit(
        &self,
        table: &mut Table,
        categories: &[usize],
    ) -> Result<(Preparation, Changes), Error> {
        self.check()?;
        let mut preparation = Preparation {
            columns: table.columns().len(),
            gaps: Gaps::fit(self.missing, self.max_missing, table.cells(), categories),
            column_scales: None,
            scale_rows: self.scale_rows,
        };
        let mut changes = preparation.gaps.apply(table)?;
        if self.scales() {
            changes.unscaled = Some(table.cells().clone());
            preparation.column_scales = self.scale.fit(table.dense_mut()?.view());
            preparation.scale(table, &mut changes.notes)?;
        }
        Ok((preparation, changes))
    }

    /// Checks what can be checked without a table.
    ///
    /// # Errors
    /// The limit on missing cells is not a share.
    pub fn check(&self) -> Result<(), Error> {
        if (0.0..=1.0).contains(&self.max_missing) { Ok(()) } else { Err(Error::BadLimit) }
    }

    /// Whether columns or rows are scaled.
    pub fn scales(&self) -> bool {
        self.scale != Scaling::None || self.scale_rows != Scaling::None
    }
}

/// A [`Recipe`] that has been fitted to a table. With the feature `serde` it can be saved.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Preparation {
    columns: usize,
    gaps: Gaps,
    column_scales: Option<ColumnScales>,
    scale_rows: Scaling,
}

impl Preparation {
    /// Treats the rows of `table` as the fitted ones were, and fits nothing again: the cells that a
    /// row gets do not depend on the other rows. The costs are those of [`Recipe::fit`].
    ///
    /// # Errors
    /// The number of columns differs from the fitted table's, a missing cell cannot be dealt with as
    /// those were, or the cells do not fit in memory.
    pub fn apply(&self, table: &mut Table) -> Result<Changes, Error> {
        cladix_core::Error::check_count("columns", self.columns, table.columns().len())?;
        let mut changes = self.gaps.apply(table)?;
        if self.column_scales.is_some() || self.scale_rows != Scaling::None {
            changes.unscaled = Some(table.cells().clone());
            self.scale(table, &mut changes.notes)?;
        }
        Ok(changes)
    }

    fn scale(&self, table: &mut Table, notes: &mut Vec<Labelled<Note>>) -> Result<(), Error> {
        if let Some(scales) = &self.column_scales {
            scales.apply(table.dense_mut()?)?;
            let constant = scales.constant_columns();
            if !constant.is_empty() {
                notes.push(Labelled::new(Note::ConstantColumns(constant), &[], table.columns()));
            }
        }
        let constant = self.scale_rows.rows(table.dense_mut()?);
        if !constant.is_empty() {
            notes.push(Labelled::new(Note::ConstantRows(constant), table.labels(), &[]));
        }
        Ok(())
    }
}
