use cladix_core::{Cells, Labelled};

use crate::Note;

/// What a [`Preparation`](crate::Preparation) did to a table, so that whatever else goes by its rows
/// and columns can follow.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Changes {
    /// The rows that remain, ascending, if any were dropped.
    pub kept_rows: Option<Vec<usize>>,
    /// The columns that remain, ascending, if any were dropped for their missing cells.
    pub kept_columns: Option<Vec<usize>>,
    /// Whether some cells are still missing.
    pub has_gaps: bool,
    /// Those of the remaining columns that were chosen for their variance, ascending.
    pub features: Option<Vec<usize>>,
    /// After fitting: the remaining cells in the units of the input, if they were then transformed or
    /// chosen from.
    pub original: Option<Cells>,
    /// After fitting: the cells of the features, if they were then scaled or replaced by components.
    pub unscaled: Option<Cells>,
    /// What the table's owner should know.
    pub notes: Vec<Labelled<Note>>,
}

impl Changes {
    /// The places among the remaining columns of these `columns`, but for those that were dropped.
    pub fn remaining(&self, columns: &[usize]) -> Vec<usize> {
        match &self.kept_columns {
            Some(kept) => columns.iter().filter_map(|at| kept.binary_search(at).ok()).collect(),
            None => columns.to_vec(),
        }
    }

    /// Of `values` for each column that the table had, those for its features.
    pub fn of_features(&self, values: &[f64]) -> Vec<f64> {
        picked(&picked(values, self.kept_columns.as_deref()), self.features.as_deref())
    }

    /// Adds a `note` that points at no row or column.
    pub(crate) fn note(&mut self, note: Note) {
        self.notes.push(Labelled::new(note, &[], &[]));
    }
}

/// The `values` at these `places`, or all.
pub fn picked(values: &[f64], places: Option<&[usize]>) -> Vec<f64> {
    places.map_or_else(|| values.to_vec(), |places| places.iter().map(|&at| values[at]).collect())
}
