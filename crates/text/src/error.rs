use std::fmt;

use cladix_core::visible;

/// Why there is no document-term matrix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// There are no documents, or not one label for each.
    Core(cladix_core::Error),
    /// The document with this label has no terms.
    EmptyDocument(String),
    /// The document with this label is shorter than one segment.
    ShortDocument(String),
    /// No term is left after culling.
    NoTerms,
    /// The named setting is out of range.
    BadSetting(OutOfRange),
}

/// The field of [`Terms`](crate::Terms) that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutOfRange {
    /// The unit is a run of no characters.
    Characters,
    /// No term is to be kept.
    MostFrequent,
    /// A segment has no words.
    Segment,
    /// The share for culling is not from 0 to 1.
    Cull,
}

cladix_core::phrases!(OutOfRange {
    Characters => "an n-gram needs at least one character",
    MostFrequent => "at least one term must be kept",
    Segment => "a segment needs at least one word",
    Cull => "culling takes a share from 0 to 1",
});

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Core(error) => error.fmt(f),
            Self::EmptyDocument(label) => {
                write!(f, "the document \"{}\" has no words to count", visible(label))
            }
            Self::ShortDocument(label) => {
                write!(
                    f,
                    "the document \"{}\" is shorter than one segment; give a smaller --segment",
                    visible(label)
                )
            }
            Self::NoTerms => f.write_str("no term is left after culling"),
            Self::BadSetting(rule) => rule.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
