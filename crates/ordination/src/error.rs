use cladix_core::{Explain, Names};

/// Why there is no view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// There are no items, or a distance is invalid.
    Core(cladix_core::Error),
    /// A cell is NaN or infinite.
    BadCell {
        /// Its row, from 0.
        row: usize,
        /// Its column.
        column: usize,
    },
    /// A weight is not a positive number.
    BadWeight {
        /// Its row, from 0.
        row: usize,
    },
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl From<cladix_prepare::Error> for Error {
    fn from(error: cladix_prepare::Error) -> Self {
        match error {
            cladix_prepare::Error::Core(error) => Self::Core(error),
            cladix_prepare::Error::NotFinite { row, column } => Self::BadCell { row, column },
            other => unreachable!("components alone never find that {other}"),
        }
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match *self {
            Self::Core(ref error) => error.explain(names),
            Self::BadWeight { row } => {
                format!("the weight of {} is not a positive number", names.row(row))
            }
            Self::BadCell { row, column } => {
                format!(
                    "{}, {} is missing or infinite; principal coordinates can do without it",
                    names.row(row),
                    names.column(column)
                )
            }
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
