use cladix_core::{Explain, Names, rounded};

/// What a figure thinned, shortened or averaged to fit. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// Some labels end in an ellipsis.
    LabelsShortened,
    /// One in `every` labels `of` these is shown.
    LabelsThinned { of: Subject, every: usize },
    /// Only so many of `all` the labels of points are `shown`.
    PointLabels { shown: usize, all: usize },
    /// Only so many of `all` the texts on branches are `shown`.
    BranchLabels { shown: usize, all: usize },
    /// Only the first of `all` the panels are `shown`.
    Panels { shown: usize, all: usize },
    /// An even sample of `all` the lines between two trees is `shown`.
    Connections { shown: usize, all: usize },
    /// Only the largest of `all` the branches of a condensed tree are `shown`.
    Branches { shown: usize, all: usize },
    /// The values of a clustermap were asked for, and have no room.
    ValuesLeftOut,
    /// A pixel stands for a `count` `of` rows or columns, of which only some are read if `sampled`.
    Averaged { of: Subject, count: f64, sampled: bool },
    /// The font has only so many `points`.
    FontReduced { points: f64 },
}

/// What stands along one side of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The leaves of a tree, or bars.
    Items,
    /// The rows of a clustermap.
    Rows,
    /// Its columns.
    Columns,
}

cladix_core::named!(Subject {
    "items" => Self::Items,
    "rows" => Self::Rows,
    "columns" => Self::Columns,
});

impl Explain for Note {
    fn explain(&self, _: Names) -> String {
        match *self {
            Self::LabelsShortened => "Long labels are shortened.".into(),
            Self::LabelsThinned { of, every } => {
                let label = match of {
                    Subject::Items => "label",
                    Subject::Rows => "row label",
                    Subject::Columns => "column label",
                };
                format!("One {label} in {every} is shown.")
            }
            Self::PointLabels { shown, all } => format!("{shown} of {all} labels have room."),
            Self::BranchLabels { shown, all } => {
                format!("{shown} of {all} branch labels have room.")
            }
            Self::Panels { shown, all } => {
                format!("The first {shown} of {all} panels are shown.")
            }
            Self::Connections { shown, all } => {
                format!("An even sample of {shown} of the {all} lines is shown.")
            }
            Self::Branches { shown, all } => {
                format!("The {shown} largest of {all} branches are shown.")
            }
            Self::ValuesLeftOut => "The cells are too small to show their values.".into(),
            Self::Averaged { of, count, sampled } => {
                let sample = if sampled { "an even sample of " } else { "" };
                format!("Each pixel averages {sample}about {} {of}.", rounded(count, 2))
            }
            Self::FontReduced { points } => {
                format!("The font is reduced to {points:.1} points to fit the size.")
            }
        }
    }
}

cladix_core::display_by_index!(Note);
