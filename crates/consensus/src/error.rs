use cladix_core::{Explain, Names, visible};

use crate::resampled::MOST_DRAWS;

/// Why there is no consensus. Trees and replicates count from 0, and are printed from 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// A tree could not be made, or the work was stopped.
    Tree(cladix_tree::Error),
    /// A parameter is out of range.
    BadParameter(OutOfRange),
    /// So few `columns` cannot be resampled.
    TooFewColumns { columns: usize },
    /// The leaves of a `tree` are not those of the first, as the `cause` says.
    Leaves { tree: usize, cause: cladix_tree::Error },
    /// The clustering of a `replicate` failed, with the `message` of its [`Failure`](crate::Failure).
    Replicate { replicate: usize, message: String },
    /// Every draw of a `replicate` left a distance undefined; the `message` is that of the last.
    AllDrawsFailed { replicate: usize, message: String },
    /// The leaves of a `replicate` are not each item once.
    WrongItems { replicate: usize },
    /// The JSON parser refuses a saved part, with this `complaint`.
    BadPart { complaint: String },
    /// A saved `part` differs from the first in this `setting`, or in its `labels`.
    PartsDiffer { part: usize, setting: String },
    /// Two saved parts hold the `replicate` of this number.
    PartsOverlap { replicate: usize },
}

/// The parameter that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutOfRange {
    /// There is no part to join.
    NoParts,
    /// The number of replicates is 0.
    NoReplicates,
    /// The list of trees is empty.
    NoTrees,
    /// A tree is asked for that was not given.
    TreeNumber,
    /// There are no bands, or one is empty or wider than the data.
    Band,
    /// The share of the columns is out of range.
    Fraction,
    /// The cutoff is not from 0 to 1.
    Cutoff,
    /// A tree's weight is negative or not finite, or all are 0.
    Weights,
    /// The shares of pairs are asked for, and no cut.
    NoCut,
}

cladix_core::phrases!(OutOfRange {
    NoParts => "there must be at least one part",
    NoReplicates => "there must be at least one replicate",
    NoTrees => "there must be at least one tree",
    TreeNumber => "there is no tree of that number",
    Band => "a band must have from one column to all of them",
    Fraction => "the fraction of the columns must be above 0 and at most 1, or 2 with replacement",
    Cutoff => "the cutoff must be a share from 0 to 1",
    Weights => "the trees' weights must be finite, not negative, and not all 0",
    NoCut => "counting how often items are together needs a cut",
});

impl From<cladix_tree::Error> for Error {
    fn from(error: cladix_tree::Error) -> Self {
        Self::Tree(error)
    }
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Tree(error.into())
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Tree(error) => error.explain(names),
            Self::BadParameter(parameter) => parameter.to_string(),
            Self::TooFewColumns { columns } => {
                format!("resampling needs at least 4 columns, and there are {columns}")
            }
            Self::Leaves { tree, cause } => {
                format!("in tree {}, {}", tree + 1, cause.explain(names))
            }
            Self::Replicate { replicate, message } => {
                format!("in replicate {}, {message}", replicate + 1)
            }
            Self::AllDrawsFailed { replicate, message } => format!(
                "in replicate {}, all {MOST_DRAWS} draws failed; in the last, {message}",
                replicate + 1
            ),
            Self::WrongItems { replicate } => {
                format!("in replicate {}, the leaves are not each item once", replicate + 1)
            }
            Self::BadPart { complaint } => visible(complaint).into(),
            Self::PartsDiffer { part, setting } => {
                format!("parts 1 and {} differ in their {}", part + 1, visible(setting))
            }
            Self::PartsOverlap { replicate } => {
                format!("the parts overlap: two of them hold replicate {replicate}")
            }
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
