use cladix_core::{Explain, Names, counted, some_of};

/// Something that was done to a table, or seen in it. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// These rows had missing cells, and were left out.
    DroppedRows(Vec<usize>),
    /// The columns of these names had missing cells, and were left out.
    DroppedColumns(Vec<String>),
    /// So many missing cells were kept, to be skipped pair by pair.
    KeptGaps(usize),
    /// So many missing cells were filled with their column's mean.
    FilledGaps(usize),
    /// These columns do not vary, so they add nothing after scaling.
    ConstantColumns(Vec<usize>),
    /// These rows do not vary, so scaling makes them all zeros.
    ConstantRows(Vec<usize>),
    /// These rows are all zeros, so they have no total or length to be divided by.
    EmptyRows(Vec<usize>),
    /// The principal components were taken.
    Components {
        /// How many.
        count: usize,
        /// Their share of all the variance.
        share: f64,
    },
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        let some_rows = |rows: &[usize]| some_of(rows.iter().map(|&row| names.row(row)));
        match self {
            Self::DroppedRows(rows) => {
                let count = counted(rows.len(), "row");
                format!("dropped {count} with missing cells: {}", some_rows(rows))
            }
            Self::DroppedColumns(columns) => {
                let count = counted(columns.len(), "column");
                format!("dropped {count} with missing cells: {}", some_of(columns.iter()))
            }
            Self::KeptGaps(count) => {
                format!("skipped {} pair by pair", counted(*count, "missing cell"))
            }
            Self::FilledGaps(count) => {
                format!("filled {} with the column's mean", counted(*count, "missing cell"))
            }
            Self::ConstantColumns(columns) => {
                let columns = some_of(columns.iter().map(|&column| names.column(column)));
                format!("constant, and so adding nothing: {columns}")
            }
            Self::ConstantRows(rows) => {
                format!("constant, and so scaled to zeros: {}", some_rows(rows))
            }
            Self::EmptyRows(rows) => {
                format!("all zeros, and so left as zeros by the transform: {}", some_rows(rows))
            }
            Self::Components { count: 1, share } => {
                format!("the first component holds {:.1}% of the variance", 100.0 * share)
            }
            Self::Components { count, share } => {
                format!("the first {count} components hold {:.1}% of the variance", 100.0 * share)
            }
        }
    }
}

cladix_core::display_by_index!(Note);
