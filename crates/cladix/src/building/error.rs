use cladix_core::{Explain, Names, Setting};

use super::AnyMethod;
use crate::ErrorClass;

/// What went wrong in building a tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// Both the settings and their `building` name a method, and not the same.
    TwoMethods,
    /// This setting is a parameter of a method that was not chosen.
    OnlyFor(Setting, AnyMethod),
    /// The number of nearest neighbours is not a whole number above 0.
    BadNeighbourCount,
    /// A GPU was asked for, in a build without its feature.
    NoGpu,
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::TwoMethods => "the settings name two methods; give one".into(),
            &Self::OnlyFor(setting, method) => {
                format!(
                    "{} goes with {}",
                    names.remedy(setting),
                    names.remedy(Setting::Method.to(method))
                )
            }
            Self::BadNeighbourCount => {
                "knn needs a number of neighbours above 0, as in knn:10".into()
            }
            Self::NoGpu => format!(
                "this cladix was built without the feature `gpu`; build it with that, or give {}",
                names.remedy(Setting::Device.to(super::Device::Cpu))
            ),
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}

impl Error {
    pub(crate) fn class(&self) -> ErrorClass {
        ErrorClass::Settings
    }
}

impl From<Error> for crate::Cause {
    fn from(error: Error) -> Self {
        Self::Building(error)
    }
}
