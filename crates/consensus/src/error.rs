use std::fmt;

/// Why there is no consensus. Trees and replicates count from 0, and are printed from 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// A tree could not be made, or the work was stopped.
    Tree(cladix_tree::Error),
    /// A parameter breaks the given rule.
    BadParameter(&'static str),
    /// So few `columns` cannot be resampled.
    TooFewColumns { columns: usize },
    /// The leaves of a `tree` are not those of the first, as the `cause` says.
    Leaves { tree: usize, cause: cladix_tree::Error },
    /// The clustering of a `replicate` failed with this `message`.
    Replicate { replicate: usize, message: String },
    /// Saved parts cannot be read or joined, for this reason.
    Parts(String),
}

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

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tree(error) => error.fmt(f),
            Self::BadParameter(rule) => f.write_str(rule),
            Self::TooFewColumns { columns } => {
                write!(f, "resampling needs at least 4 columns, and there are {columns}")
            }
            Self::Leaves { tree, cause } => write!(f, "in tree {}, {cause}", tree + 1),
            Self::Replicate { replicate, message } => {
                write!(f, "in replicate {}, {message}", replicate + 1)
            }
            Self::Parts(reason) => f.write_str(&cladix_core::visible(reason)),
        }
    }
}

impl std::error::Error for Error {}
