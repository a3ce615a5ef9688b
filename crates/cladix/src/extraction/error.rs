use cladix_core::{Explain, Names};

/// What went wrong in a cut that may leave items unassigned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {}

impl Explain for Error {
    fn explain(&self, _: Names) -> String {
        match *self {}
    }
}

impl Error {
    pub(crate) fn class(&self) -> crate::ErrorClass {
        match *self {}
    }
}

impl From<Error> for crate::Cause {
    fn from(error: Error) -> Self {
        Self::Extraction(error)
    }
}
