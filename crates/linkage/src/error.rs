use cladix_core::{Explain, Names};

/// Why there is no tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The distances are invalid or too many, or the work was stopped.
    Core(cladix_core::Error),
    /// The rows do not suit the measure.
    Metric(cladix_metrics::Error),
    /// No engine without a matrix has an algorithm for this method on these distances.
    NeedsMatrix(crate::Method),
    /// The kodama engine was asked for, in a build without its feature.
    NoKodama,
    /// The rule left a cluster with no valid distance at which to merge.
    BadHeight {
        /// An item of that cluster.
        row: usize,
    },
    /// [`replay`](crate::replay) found a merge that is not of a closest pair at its height.
    Illegal {
        /// The row of the linkage matrix.
        merge: usize,
    },
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl From<cladix_metrics::Error> for Error {
    fn from(error: cladix_metrics::Error) -> Self {
        Self::Metric(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Core(error) => error.explain(names),
            Self::Metric(error) => error.explain(names),
            Self::NeedsMatrix(method) => {
                format!("{method} linkage of these distances needs a matrix")
            }
            Self::NoKodama => "the kodama engine needs the feature of that name".into(),
            Self::BadHeight { row } => format!(
                "the cluster of {} would merge at a height that is negative, NaN or too large to \
                 represent",
                names.row(*row)
            ),
            Self::Illegal { merge } => {
                format!("merge {merge} does not join a closest pair at their distance")
            }
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
