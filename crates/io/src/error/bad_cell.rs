use cladix_core::{Explain, Names, Setting};

use super::doubt::either_decimal_mark;
use crate::quote::quoted;

/// A cell of a table that should be a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadCell {
    /// What it holds.
    pub text: String,
    /// The name of its column.
    pub column: String,
    /// The label of its row, if the rows have labels.
    pub label: Option<String>,
    /// What seems to be the matter.
    pub fault: CellFault,
}

/// Why a cell is not a number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum CellFault {
    /// It is a formula that was saved without its value.
    Uncalculated,
    /// Its whole row, which has so many `lines_above` it, seems to hold names or units.
    RowOfText { lines_above: usize },
    /// A workbook has it as text, with a point or a comma.
    StoredAsText,
    /// It may mark a missing cell, and these would then be all the table's markers.
    Marker(Vec<String>),
    /// As that; or its item, in a turned table, may describe the features, as their chromosome does.
    MayBeNoItem(Vec<String>),
    /// It is other text, or infinite.
    NotFinite,
}

impl Explain for BadCell {
    fn explain(&self, names: Names) -> String {
        let text = quoted(&self.text);
        let column = format!("column {}", quoted(&self.column));
        let place = match &self.label {
            Some(label) => format!("{column} of {}", quoted(label)),
            None => column.clone(),
        };
        let ignore = || names.remedy(Setting::Ignore.naming(&self.column));
        let factors = || names.remedy(Setting::Factors.naming(&self.column));
        match &self.fault {
            CellFault::Uncalculated => format!(
                "the formula in {place} has no value; save the workbook from a spreadsheet program, \
                 or give {}",
                ignore()
            ),
            CellFault::RowOfText { lines_above } => format!(
                "{text} in {column} is not a number; if the names are on this line give {}, and if \
                 it holds units remove it",
                names.remedy(Setting::Skip.to(lines_above))
            ),
            CellFault::StoredAsText => format!(
                "{text} in {place} is stored as text; give {} to read it",
                either_decimal_mark(names)
            ),
            CellFault::Marker(markers) => format!(
                "{text} in {place} is not a number; give {} if such cells are missing, {} if the \
                 column holds categories, or {}",
                names.remedy(Setting::Na.naming(markers.join(","))),
                factors(),
                ignore()
            ),
            CellFault::MayBeNoItem(markers) => format!(
                "{text} in {place} is not a number; give {} if that is no item, or {} if such cells \
                 are missing",
                names.remedy(Setting::Drop.naming(self.label.clone().unwrap_or_default())),
                names.remedy(Setting::Na.naming(markers.join(","))),
            ),
            CellFault::NotFinite => format!(
                "{text} in {place} is not a finite number; correct it, or give {} if the column \
                 holds categories, or {}",
                factors(),
                ignore()
            ),
        }
    }
}
