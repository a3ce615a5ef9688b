use cladix_core::{Explain, Names, Setting};

/// What went wrong in a cut that may leave items unassigned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The dynamic cut was asked of a tree without its data.
    DynamicNeedsData,
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::DynamicNeedsData => format!(
                "the dynamic cut needs the data that the tree was made from, and not only the tree; \
                 {} needs no more than its heights",
                names.remedy(Setting::Stable.any("N"))
            ),
        }
    }
}

impl Error {
    pub(crate) fn class(&self) -> crate::ErrorClass {
        match self {
            Self::DynamicNeedsData => crate::ErrorClass::Settings,
        }
    }
}

impl From<Error> for crate::Cause {
    fn from(error: Error) -> Self {
        Self::Extraction(error)
    }
}
