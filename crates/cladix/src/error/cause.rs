use std::path::PathBuf;

use cladix_core::Setting;

use crate::{Conflict, Dissimilarity, View, WeightFault};

/// Whose trouble an [`Error`](crate::Error) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorClass {
    /// A file could not be read.
    Read,
    /// The data does not allow what was asked.
    Data,
    /// A setting is out of range, or does not fit the others or the kind of input.
    Settings,
    /// The work does not fit in memory.
    Memory,
    /// [`Progress`](crate::Progress) asked to stop.
    Stopped,
}

/// What went wrong. The first variants wrap the error of another crate, but one that itself only
/// wraps another is unwrapped: a request to stop is always `Core(Stopped)`, whichever crate heard it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Cause {
    /// A distance or a count is invalid, memory ran out, or the work was stopped.
    Core(cladix_core::Error),
    /// A file could not be read.
    Read(cladix_io::Error),
    /// Texts gave no table of terms.
    Text(cladix_text::Error),
    /// The table could not be prepared.
    Prepare(cladix_prepare::Error),
    /// The rows do not suit the metric.
    Metric(cladix_metrics::Error),
    /// The engine gave no tree.
    Linkage(cladix_linkage::Error),
    /// A tree could not be read, cut or matched.
    Tree(cladix_tree::Error),
    /// There is no consensus.
    Consensus(cladix_consensus::Error),
    /// The items could not be put in a plane.
    Ordination(cladix_ordination::Error),
    /// A figure could not be drawn.
    #[cfg(feature = "figures")]
    Render(cladix_render::Error),
    /// An error of building a tree.
    Building(crate::building::Error),
    /// An error of a cut that may leave items unassigned.
    Extraction(crate::extraction::Error),
    /// An error of a model.
    Model(crate::model::Error),
    /// An error of comparing two trees.
    Pairing(crate::pairing::Error),

    /// A file that should hold a tree has none.
    NoTree,
    /// The file at `path` holds `count` trees, and none was chosen.
    SeveralTrees { path: PathBuf, count: usize },
    /// The chosen tree is not one of the `count` that there are.
    NoSuchTree { count: usize },
    /// A tree was chosen, but the input holds none.
    NotTrees,
    /// Reading a saved tree needs the feature `serde`.
    NeedsSerde,
    /// A file has `found` labels for the `expected` items.
    LabelCount { expected: usize, found: usize },
    /// Labels were given for several trees.
    LabelsForTrees,
    /// Letter case was settled for an input without categories or texts.
    CaseWithoutText,
    /// A table of annotations has two rows for this label.
    RepeatedLabel(String),
    /// A table of annotations has no row for any of these labels.
    NoLabelMatches(Vec<String>),
    /// No annotation has this `name`; the `known` columns do exist.
    NoSuchColumn { name: String, known: Vec<String> },
    /// The weight of a `row` has this `fault`.
    RowWeight { row: usize, fault: WeightFault },
    /// New items are not of the kind that was fitted, or if those `are_texts`, were counted otherwise.
    NotAsFitted { are_texts: bool },
    /// New items lack these columns, which the fitted ones had.
    LackingColumns(Vec<String>),
    /// New items have categories in this column, where the fitted ones had numbers.
    NotNumbers(String),

    /// This step of preparing was asked of something other than a table or texts.
    OnlyForTables(Setting),
    /// Scaling was asked of something other than a table.
    ScaleWithoutTable,
    /// A choice about missing cells was made for something other than a table.
    MissingWithoutTable,
    /// A metric, a method or a linker was given for a tree.
    AlreadyATree,
    /// The input is saved replicates, which only a consensus can use.
    OnlyReplicates,
    /// Some settings would undo each other, or come to nothing.
    Conflict(Conflict),
    /// Minkowski's power is not above 0.
    BadPower,
    /// A method, an engine or a precision was given beside a linker of one's own.
    BesideOwnLinker,
    /// The input is words, which this metric does not compare.
    NotForWords(Dissimilarity),
    /// The input is a table, and this metric compares words.
    OnlyForWords(Dissimilarity),
    /// The table has categories, which this metric does not compare.
    NotForCategories(Dissimilarity),
    /// A metric was given for distances.
    NoRows,

    /// The step needs distances, and the input is a tree.
    NeedsData,
    /// A matrix does not fit in memory, as this error says, and there is no way without one.
    MatrixTooLarge(cladix_core::Error),
    /// The steps of so many `items` are more than the `most` that are shown.
    TooManyForSteps { items: usize, most: usize },
    /// Steps were asked of a linker that has no rule to give the distances between clusters.
    StepsNeedRule,
    /// The best cut was asked of a tree that has neither data nor heights.
    NothingToCutBy,
    /// The list of cuts to judge is empty.
    NoCuts,
    /// No cut has a silhouette to draw.
    NoSilhouette,
    /// Principal coordinates take at most so many items.
    TooManyForPcoa(usize),
    /// This view needs a table of numbers.
    ViewNeedsNumbers(View),
    /// A clustermap needs columns of numbers.
    NoCellsToShow,
    /// A side of a clustermap that stays in its order was to be cut.
    CutWithoutTree,

    /// Distances have no columns to resample.
    NothingToResample,
    /// There are fewer `terms` than the `fewest` that make two bands.
    TooFewForBands { terms: usize, fewest: usize },
    /// There are fewer iterations than these combinations of metric and method.
    TooFewIterations(usize),
    /// AU p-values were asked with another resampling, or with clusters.
    BesideUnbiased,
    /// Several inputs are not all trees, or not all parts of a run.
    MixedInputs,
}

impl Cause {
    pub(super) fn class(&self) -> ErrorClass {
        match self {
            Self::Core(cladix_core::Error::Stopped) => ErrorClass::Stopped,
            Self::Core(cladix_core::Error::OutOfMemory { .. }) | Self::MatrixTooLarge(_) => {
                ErrorClass::Memory
            }
            Self::Read(error) if error.is_out_of_memory() => ErrorClass::Memory,
            Self::Read(_) => ErrorClass::Read,
            Self::Linkage(error) if error.is_of_settings() => ErrorClass::Settings,
            Self::Pairing(error) => error.class(),
            Self::Model(error) => error.class(),
            Self::Extraction(error) => error.class(),
            Self::Building(error) => error.class(),
            #[cfg(feature = "figures")]
            Self::Render(cladix_render::Error::Encoding(_)) => ErrorClass::Data,
            #[cfg(feature = "figures")]
            Self::Render(_) => ErrorClass::Settings,
            Self::Prepare(error) if error.is_of_recipe() => ErrorClass::Settings,
            Self::Text(cladix_text::Error::BadSetting(_))
            | Self::Tree(
                cladix_tree::Error::BadCount { .. } | cladix_tree::Error::BadParameter(_),
            )
            | Self::Consensus(cladix_consensus::Error::BadParameter(_))
            | Self::NoSuchTree { .. }
            | Self::NotTrees
            | Self::LabelsForTrees
            | Self::CaseWithoutText
            | Self::NoSuchColumn { .. }
            | Self::OnlyForTables(_)
            | Self::ScaleWithoutTable
            | Self::MissingWithoutTable
            | Self::AlreadyATree
            | Self::Conflict(_)
            | Self::BadPower
            | Self::BesideOwnLinker
            | Self::NotForWords(_)
            | Self::OnlyForWords(_)
            | Self::NotForCategories(_)
            | Self::NoRows
            | Self::StepsNeedRule
            | Self::NothingToCutBy
            | Self::NoCuts
            | Self::ViewNeedsNumbers(_)
            | Self::CutWithoutTree
            | Self::TooFewIterations(_)
            | Self::BesideUnbiased
            | Self::MixedInputs => ErrorClass::Settings,
            _ => ErrorClass::Data,
        }
    }
}

/// Wraps a crate's error in a variant, unless it is one of those listed, which only wrap another's.
macro_rules! wrap {
    ($crate_name:ident in $variant:ident $(, unless $($wrapper:ident)|+)?) => {
        impl From<$crate_name::Error> for Cause {
            fn from(error: $crate_name::Error) -> Self {
                match error {
                    $($($crate_name::Error::$wrapper(inner) => inner.into(),)+)?
                    error => Self::$variant(error),
                }
            }
        }
    };
}

wrap!(cladix_core in Core);
wrap!(cladix_io in Read);
wrap!(cladix_text in Text, unless Core);
wrap!(cladix_prepare in Prepare, unless Core);
wrap!(cladix_metrics in Metric, unless Core);
wrap!(cladix_linkage in Linkage, unless Core | Metric);
wrap!(cladix_tree in Tree, unless Core);
wrap!(cladix_consensus in Consensus, unless Tree);
wrap!(cladix_ordination in Ordination, unless Core);
#[cfg(feature = "figures")]
wrap!(cladix_render in Render, unless Core);
