use cladix_core::{Explain, Names, Setting, visible};

/// Why there is no document-term matrix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// There are no documents, or not one label for each.
    Core(cladix_core::Error),
    /// The document with this label has no terms.
    EmptyDocument(String),
    /// Every document is shorter than one segment. The first has this label.
    ShortDocument(String),
    /// No term is left after culling.
    NoTerms,
    /// No document uses any term of a listed vocabulary.
    NoListedTerm,
    /// A table of frequencies has a negative cell.
    NotAFrequency {
        /// Its row, from 0.
        row: usize,
        /// Its column.
        column: usize,
    },
    /// The named setting is out of range.
    BadSetting(OutOfRange),
}

/// The field of [`Terms`](crate::Terms) that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutOfRange {
    /// The unit is a run of no characters.
    Characters,
    /// The unit is a run of no words.
    Words,
    /// No term is to be kept.
    MostFrequent,
    /// A segment has no words.
    Segment,
    /// The share for culling is not from 0 to 1.
    Cull,
}

cladix_core::phrases!(OutOfRange {
    Characters => "an n-gram needs at least one character",
    Words => "an n-gram needs at least one word",
    MostFrequent => "at least one term must be kept",
    Segment => "a segment needs at least one word",
    Cull => "culling takes a share from 0 to 1",
});

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Core(error) => error.explain(names),
            Self::EmptyDocument(label) => {
                format!("the document \"{}\" has no words to count", visible(label))
            }
            Self::ShortDocument(label) => format!(
                "the document \"{}\" is shorter than one segment, as is any other; give a smaller {}",
                visible(label),
                names.remedy(Setting::Segment)
            ),
            Self::NoTerms => "no term is left after culling".into(),
            Self::NoListedTerm => format!(
                "no document uses any term that {} lists",
                names.remedy(Setting::Vocabulary)
            ),
            &Self::NotAFrequency { row, column } => format!(
                "{}, {} is negative, so the table has no frequencies to choose terms by",
                names.row(row),
                names.column(column)
            ),
            Self::BadSetting(setting) => setting.to_string(),
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
