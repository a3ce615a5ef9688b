//! A fitted recipe, and applying it.

use cladix_core::{Cells, Labelled, Table};
use ndarray::Array2;

use crate::gaps::Gaps;
use crate::transform::step::Transforms;
use crate::{Changes, ColumnScales, Components, Error, Note, Scaling, features};

/// A [`Recipe`](crate::Recipe) that has been fitted to a table. With the feature `serde` it can be saved.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Preparation {
    pub(crate) columns: usize,
    pub(crate) gaps: Gaps,
    pub(crate) transforms: Transforms,
    pub(crate) features: Option<Vec<usize>>,
    pub(crate) column_scales: Option<ColumnScales>,
    pub(crate) scale_rows: Scaling,
    pub(crate) column_weights: Option<Vec<f64>>,
    pub(crate) components: Option<Components>,
}

impl Preparation {
    /// Treats the rows of `table` as the fitted ones were, and fits nothing again: the cells that a
    /// row gets do not depend on the other rows. It takes linear time, and keeps no copy of the cells.
    ///
    /// # Errors
    /// The number of columns differs from the fitted table's, a missing cell cannot be dealt with as
    /// those were, a transform cannot take a cell, or the cells do not fit in memory.
    pub fn apply(&self, table: &mut Table) -> Result<Changes, Error> {
        cladix_core::Error::check_count("columns", self.columns, table.columns().len())?;
        let mut changes = self.gaps.apply(table)?;
        self.transforms.apply(table, &mut changes.notes)?;
        keep_features(table, self.features.as_deref())?;
        changes.features.clone_from(&self.features);
        scale(table, self.column_scales.as_ref(), self.scale_rows, &mut changes.notes)?;
        if let Some(components) = &self.components {
            as_scores(table, components)?;
        }
        Ok(changes)
    }

    /// The same, for tables that come without the columns that were dropped for their missing cells.
    pub fn without_dropped_columns(&self) -> Self {
        let (gaps, dropped) = self.gaps.without_dropped_columns();
        Self { columns: self.columns - dropped, gaps, ..self.clone() }
    }

    /// The same, for tables that come [without the dropped columns](Self::without_dropped_columns), and
    /// whose rows with a missing cell are left out.
    #[must_use]
    pub fn dropping_rows(&self) -> Self {
        let preparation = self.without_dropped_columns();
        Self { gaps: preparation.gaps.dropping_rows(), ..preparation }
    }

    /// How much each column of the prepared table is to count, unless the components took that in.
    pub fn column_weights(&self) -> Option<&[f64]> {
        self.column_weights.as_deref()
    }

    /// The principal components, whose loadings are of the columns as they were before them.
    pub fn components(&self) -> Option<&Components> {
        self.components.as_ref()
    }
}

/// Leaves `table` with the `features`, if some were chosen, and then returns the cells that it had.
pub fn keep_features(
    table: &mut Table,
    features: Option<&[usize]>,
) -> Result<Option<Cells>, Error> {
    let Some(kept) = features else { return Ok(None) };
    // A saved preparation may have been edited.
    let is_sound = kept.is_sorted_by(|a, b| a < b) && kept.last() < Some(&table.columns().len());
    if !is_sound {
        return Err(Error::Damaged);
    }
    let names = kept.iter().map(|&column| table.columns()[column].clone()).collect();
    let cells = features::select(table.cells(), kept)?;
    replace_columns(table, cells, names).map(Some)
}

/// Gives the rows of `table` other `cells` under other `names`, and returns those that they had.
fn replace_columns(table: &mut Table, cells: Cells, names: Vec<String>) -> Result<Cells, Error> {
    let (old, labels, _) = take(table).into_parts();
    *table = Table::new(cells, Some(labels), Some(names))?;
    Ok(old)
}

/// Leaves an empty table in its place.
pub fn take(table: &mut Table) -> Table {
    std::mem::replace(table, Table::new(Array2::zeros((0, 0)), None, None).expect("it fits"))
}

pub fn scale(
    table: &mut Table,
    columns: Option<&ColumnScales>,
    rows: Scaling,
    notes: &mut Vec<Labelled<Note>>,
) -> Result<(), Error> {
    if let Some(scales) = columns {
        scales.apply(table.dense_mut()?)?;
        notes.extend(scales.note(table));
    }
    if rows != Scaling::None {
        let constant = rows.rows(table.dense_mut()?);
        if !constant.is_empty() {
            notes.push(Labelled::new(Note::ConstantRows(constant), table.labels(), &[]));
        }
    }
    Ok(())
}

/// Replaces the columns of `table` by the `components`, and returns the cells that it had.
pub fn as_scores(table: &mut Table, components: &Components) -> Result<Cells, Error> {
    let scores = components.scores(table.cells())?;
    let names = (1..=scores.ncols()).map(|number| format!("PC{number}")).collect();
    replace_columns(table, scores.into(), names)
}
