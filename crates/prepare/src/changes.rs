use cladix_core::{Cells, Labelled};

use crate::Note;

/// What a [`Preparation`](crate::Preparation) did to a table, so that whatever else goes by its rows
/// and columns can follow.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Changes {
    /// The rows that remain, ascending, if any were dropped.
    pub kept_rows: Option<Vec<usize>>,
    /// The columns that remain, ascending, if any were dropped.
    pub kept_columns: Option<Vec<usize>>,
    /// Whether some cells are still missing.
    pub has_gaps: bool,
    /// The remaining cells in the units of the input, if they were scaled.
    pub unscaled: Option<Cells>,
    /// What the table's owner should know.
    pub notes: Vec<Labelled<Note>>,
}
