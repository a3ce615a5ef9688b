use cladix_core::{Explain, Names, Setting};

use crate::Kind;
use crate::quote::{quoted, some_quoted};

/// How an option does not fit a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Misfit {
    /// A folder was to be read as this, and not as texts.
    Folder(Kind),
    /// An array of numbers was to be read as this.
    Array(Kind),
    /// A workbook was to be read as texts.
    WorkbookAsTexts,
    /// A sheet was chosen in a file that is no workbook.
    NoSheets,
    /// Columns were chosen in an input that has none.
    NoColumns,
    /// No encoding has this name.
    Encoding(String),
    /// The `name` given for a `setting` is none of the `known` columns or sheets.
    Name { setting: Setting, name: String, known: Vec<String> },
    /// This column was chosen for clustering, but holds text.
    TextColumn(String),
}

impl Explain for Misfit {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Folder(kind) => format!("a folder can only be read as texts, not as {kind}"),
            Self::Array(kind) => format!("an array of numbers cannot be {kind}"),
            Self::WorkbookAsTexts => "a workbook cannot be read as texts".into(),
            Self::NoSheets => {
                format!("{} is for workbooks, and this is none", names.remedy(Setting::Sheet))
            }
            Self::NoColumns => format!(
                "{} and {} are for tables and word lists",
                names.remedy(Setting::Columns),
                names.remedy(Setting::Ignore)
            ),
            Self::Encoding(name) => {
                format!("{} {name} is not a known encoding", names.remedy(Setting::Encoding))
            }
            Self::Name { setting, name, known } => format!(
                "{} {} is not one of {}",
                names.remedy(*setting),
                quoted(name),
                some_quoted(known)
            ),
            Self::TextColumn(column) => format!(
                "column {} holds text; {} can cluster categories",
                quoted(column),
                names.remedy(Setting::Metric.to("gower"))
            ),
        }
    }
}
