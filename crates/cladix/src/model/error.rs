use cladix_core::{Explain, Names, Setting, visible};

use crate::{Cause, ErrorClass};

/// Why there is no model, or no use for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The input has no columns that new items could be compared in.
    NeedsRows,
    /// A metric or a linker of your own cannot be saved.
    OwnParts,
    /// The file is something else.
    NotAModel,
    /// The file has this format version, of a later release.
    Version(u64),
    /// The file is not the JSON of a model, for this reason.
    Malformed(String),
    /// The clusters cannot take a row.
    Assign(cladix_assign::Error),
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::NeedsRows => {
                "a model needs a table or texts: with distances, word lists or a tree \
                                there is nothing to compare a new item with"
                    .into()
            }
            Self::OwnParts => "a model cannot hold a metric or a linker of your own".into(),
            Self::NotAModel => {
                format!("this is not a model; {} saves one", names.remedy(Setting::Step.to("cut")))
            }
            Self::Version(version) => {
                format!(
                    "this model has format version {version}, and needs a later release of cladix"
                )
            }
            Self::Malformed(reason) => format!("the model is damaged: {}", visible(reason)),
            Self::Assign(error) => error.explain(names),
        }
    }
}

impl Error {
    pub(crate) fn class(&self) -> ErrorClass {
        match self {
            Self::NeedsRows | Self::OwnParts => ErrorClass::Settings,
            _ => ErrorClass::Data,
        }
    }
}

impl From<Error> for Cause {
    fn from(error: Error) -> Self {
        Self::Model(error)
    }
}

impl From<cladix_assign::Error> for Cause {
    fn from(error: cladix_assign::Error) -> Self {
        match error {
            cladix_assign::Error::Core(error) => error.into(),
            cladix_assign::Error::Metric(error) => error.into(),
            error => Error::Assign(error).into(),
        }
    }
}
