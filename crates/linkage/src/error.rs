use cladix_core::{Explain, Names, Setting, rounded, visible};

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
    /// A weight is not positive, or the sum of the weights is not finite or is over 10¹² times it.
    BadWeight {
        /// Its item.
        row: usize,
        /// The weight.
        weight: f64,
    },
    /// The job has weights, and the engine counts each item once.
    TakesNoWeights,
    /// The job has a graph of neighbours, and the engine merges any two clusters.
    TakesNoGraph,
    /// An edge of a [`Graph`](crate::Graph) ends at no item.
    BadEdge {
        /// Its ends.
        ends: [usize; 2],
        /// The number of items.
        items: usize,
    },
    /// The β of flexible linkage is not from −1 to below 1.
    BadBeta(f64),
    /// A core distance is to count no items, or more than there are.
    BadMinSamples {
        /// The number to count.
        min_samples: usize,
        /// The number that there are.
        items: usize,
    },
    /// A core distance is to count more copies than the weights make.
    TooLittleWeight {
        /// The number to count.
        min_samples: usize,
        /// The sum of the weights.
        total: f64,
    },
    /// HDBSCAN's `alpha` is not a positive number.
    BadAlpha,
    /// The device that was to screen the neighbours did not.
    Device {
        /// Why.
        fault: DeviceFault,
        /// What its driver said, or what the job lacks; it may be empty.
        message: String,
    },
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

/// What is wrong with a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceFault {
    /// None was found.
    Absent,
    /// It failed or went away during the work.
    Lost,
    /// The job does not fit in its memory.
    Full,
    /// It has no algorithm for this job.
    Unsuited,
}

impl DeviceFault {
    fn explain(self, message: &str, names: Names) -> String {
        let fault = match self {
            Self::Absent => "no GPU was found",
            Self::Lost => "the GPU failed during the work",
            Self::Full => "the job does not fit in the GPU's memory",
            Self::Unsuited => "the GPU does not serve this job",
        };
        let remedy = names.remedy(Setting::Device.to("cpu"));
        match message {
            "" => format!("{fault}; give {remedy}"),
            _ => format!("{fault} ({}); give {remedy}", visible(message)),
        }
    }
}

impl Error {
    /// Whether a setting is at fault, rather than the data or the machine.
    pub fn is_of_settings(&self) -> bool {
        matches!(
            self,
            Self::NoKodama
                | Self::TakesNoWeights
                | Self::TakesNoGraph
                | Self::BadBeta(_)
                | Self::BadMinSamples { .. }
                | Self::TooLittleWeight { .. }
                | Self::BadAlpha
                | Self::Device { fault: DeviceFault::Unsuited, .. }
        )
    }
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
            Self::BadWeight { row, weight } => format!(
                "{} has the weight {weight:?}, but a weight is finite, above 0, and at least 1e-12 of \
                 the sum of all",
                names.row(*row)
            ),
            Self::TakesNoWeights => {
                format!(
                    "this engine counts each item once, so it takes no {}",
                    names.remedy(Setting::RowWeights)
                )
            }
            Self::TakesNoGraph => {
                format!(
                    "this engine merges any two clusters, so it takes no {}",
                    names.remedy(Setting::Connect)
                )
            }
            Self::BadEdge { ends: [a, b], items } => {
                format!("an edge joins the items {a} and {b}, but there are only {items}, from 0")
            }
            Self::BadBeta(beta) => {
                format!("{} must be from -1 to below 1, not {beta}", names.remedy(Setting::Beta))
            }
            Self::BadMinSamples { min_samples, items } => format!(
                "{} must be from 1 to the number of items, which is {items}, not {min_samples}",
                names.remedy(Setting::MinSamples)
            ),
            Self::TooLittleWeight { min_samples, total } => format!(
                "the weights count as copies and sum to {}, which is less than the {min_samples} of {}; \
                 if they are shares, scale them to a mean of 1",
                rounded(*total, 6),
                names.remedy(Setting::MinSamples)
            ),
            Self::BadAlpha => "alpha must be a positive number".into(),
            Self::Device { fault, message } => fault.explain(message, names),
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
