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
    /// The input has no use for a `setting`, which `suits` only these.
    Unused { setting: Setting, suits: &'static str },
    /// There are `found` labels for the `expected` items.
    LabelCount { expected: usize, found: usize },
    /// A long table was not given three different columns.
    LongColumns,
    /// This `level` of an ordered `column` has no place in the order.
    Level { column: String, level: String },
    /// The options leave no column to cluster.
    NothingLeft,
    /// Several columns have this name, and one was expected.
    Twice(String),
    /// No encoding has this name.
    Encoding(String),
    /// The `name` given for a `setting` is none of the `known` columns, items or sheets.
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
            Self::Unused { setting, suits } => {
                format!(
                    "{} does not apply to this input; it is for {suits}",
                    names.remedy(*setting)
                )
            }
            Self::LabelCount { expected, found } => {
                let has_heading = *found == expected + 1;
                let hint = if has_heading { "; if the first is a heading, remove it" } else { "" };
                format!("expected {expected} labels but found {found}{hint}")
            }
            Self::LongColumns => format!(
                "{} takes three columns: the item, the feature and the value",
                names.remedy(Setting::Long)
            ),
            Self::Level { column, level } => format!(
                "{} in column {} is not among the levels that {} declared",
                quoted(level),
                quoted(column),
                names.remedy(Setting::Ordered)
            ),
            Self::Twice(name) => {
                format!("two columns are called {}; rename or remove one", quoted(name))
            }
            Self::NothingLeft => "no column is left to cluster".into(),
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
