use cladix_core::{Explain, Names, visible};

/// Why a tree could not be made or a question answered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// A merge or distance is invalid, a count does not fit, or memory ran out.
    Core(cladix_core::Error),
    /// The tree has no heights, because it is not ultrametric.
    NoHeights,
    /// A cut asks for a `count` of clusters outside 1 to the number of `items`.
    BadCount { count: usize, items: usize },
    /// A parameter breaks the given rule.
    BadParameter(&'static str),
    /// Text is malformed at a `line` and `column`, both from 1.
    Syntax { line: usize, column: usize, problem: String },
    /// A saved tree has a format `version` that this release does not know.
    Version { version: u64 },
    /// A `label` cannot be matched between two sets of leaves, for the `reason` given.
    Unmatched { label: String, reason: &'static str },
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Core(error @ cladix_core::Error::BadMerge { .. }) => {
                error.explain(names.without_labels())
            }
            Self::Core(error) => error.explain(names),
            Self::NoHeights => {
                "the tree has no heights: its branches have no lengths, or leave its leaves at different depths".into()
            }
            Self::BadCount { count, items } => {
                format!("cannot cut into {count} clusters; choose from 1 to {items}")
            }
            Self::BadParameter(rule) => (*rule).into(),
            Self::Syntax { line, column, problem } => {
                format!("line {line}, column {column}: {}", visible(problem))
            }
            Self::Version { version } => {
                format!("the saved tree has format version {version}, which needs a later cladix")
            }
            Self::Unmatched { label, reason } => {
                format!("the leaf \"{}\" {reason}", visible(label))
            }
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
