use cladix_core::{Explain, Names, counted, visible};

/// What went wrong in comparing two trees.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// The trees have only so many labels in `common`. The `examples` are one label of each.
    TooFewInCommon { common: usize, examples: [String; 2] },
}

impl Explain for Error {
    fn explain(&self, _: Names) -> String {
        match self {
            Self::TooFewInCommon { common, examples: [first, second] } => format!(
                "the trees have {} in common, and need two; items are matched by labels, such as \
                 \"{}\" in the first and \"{}\" in the second",
                counted(*common, "item"),
                visible(first),
                visible(second)
            ),
        }
    }
}

impl Error {
    pub(crate) fn class(&self) -> crate::ErrorClass {
        match self {
            Self::TooFewInCommon { .. } => crate::ErrorClass::Data,
        }
    }
}

impl From<Error> for crate::Cause {
    fn from(error: Error) -> Self {
        Self::Pairing(error)
    }
}
