use cladix_core::{Explain, Names};

/// Why rows cannot be assigned. Rows count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A count does not fit, the memory is full, or the work was stopped.
    Core(cladix_core::Error),
    /// The measure cannot take a row.
    Metric(cladix_metrics::Error),
    /// Every item is unassigned.
    NoClusters,
    /// This row has no distance to any cluster.
    NoDistance(usize),
    /// The parts of a saved assigner do not fit each other.
    Damaged,
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Core(error) => error.explain(names),
            Self::Metric(error) => error.explain(names),
            Self::NoClusters => "there is no cluster to assign items to".into(),
            Self::NoDistance(row) => format!(
                "{} has no distance to any cluster: it has too few cells, or too large a value",
                names.row(*row)
            ),
            Self::Damaged => "the model is damaged: its parts do not fit each other".into(),
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl From<cladix_metrics::Error> for Error {
    fn from(error: cladix_metrics::Error) -> Self {
        match error {
            cladix_metrics::Error::Core(error) => Self::Core(error),
            error => Self::Metric(error),
        }
    }
}
