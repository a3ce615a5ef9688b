use cladix_core::{Explain, Names};

/// Why there is no result. Rows and columns are called by their labels, or counted from 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    Read(cladix_io::Error),
    /// The data does not allow what was asked, or the work was stopped.
    Data(String),
    /// A setting is out of range, or does not fit the others or the kind of input.
    Settings(String),
}

impl From<cladix_io::Error> for Error {
    fn from(error: cladix_io::Error) -> Self {
        Self::Read(error)
    }
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        cladix_tree::Error::from(error).into()
    }
}

impl From<cladix_tree::Error> for Error {
    fn from(error: cladix_tree::Error) -> Self {
        let message = cladix_core::Explain::explain(&error, cladix_core::Names::new(&[], &[]));
        match error {
            cladix_tree::Error::BadCount { .. } | cladix_tree::Error::BadParameter(_) => {
                Self::Settings(message)
            }
            _ => Self::Data(message),
        }
    }
}

impl From<cladix_text::Error> for Error {
    fn from(error: cladix_text::Error) -> Self {
        match error {
            cladix_text::Error::BadSetting(_) => Self::Settings(error.to_string()),
            _ => Self::Data(error.to_string()),
        }
    }
}

impl From<cladix_consensus::Error> for Error {
    fn from(error: cladix_consensus::Error) -> Self {
        match error {
            cladix_consensus::Error::Tree(error) => error.into(),
            cladix_consensus::Error::BadParameter(_) => Self::Settings(error.to_string()),
            cladix_consensus::Error::TooFewColumns { .. } => {
                Self::Data(format!("{error}; give --vary order or --vary settings instead"))
            }
            _ => Self::Data(error.to_string()),
        }
    }
}

#[cfg(feature = "figures")]
impl From<cladix_render::Error> for Error {
    fn from(error: cladix_render::Error) -> Self {
        match error {
            cladix_render::Error::Core(error) => error.into(),
            cladix_render::Error::Encoding(_) => Self::Data(error.to_string()),
            _ => Self::Settings(error.to_string()),
        }
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Read(error) => error.explain(names),
            Self::Data(message) | Self::Settings(message) => message.clone(),
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
