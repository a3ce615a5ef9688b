//! Each cause in words.

use cladix_core::{Explain, Names, Setting, counted, some_of, visible};

use super::cause::Cause;
use crate::{Precision, View};

const PATHS: &str = "These need no matrix: single, complete, average and weighted linkage under any \
    metric; and ward, centroid or median under euclidean, seuclidean or mahalanobis, on a dense table \
    without gaps";

impl Explain for Cause {
    fn explain(&self, names: Names) -> String {
        let other_variation = || names.either(["order", "settings"].map(|to| Setting::Vary.to(to)));
        match self {
            Self::Core(error) => error.explain(names),
            Self::Read(error) => error.explain(names),
            Self::Text(error) => error.explain(names),
            Self::Prepare(error) => error.explain(names),
            Self::Metric(error) => error.explain(names),
            Self::Linkage(cladix_linkage::Error::NeedsMatrix(_)) => {
                format!("the points engine cannot run this method on these distances. {PATHS}")
            }
            Self::Linkage(error) => error.explain(names),
            Self::Tree(error) => error.explain(names),
            Self::Consensus(error @ cladix_consensus::Error::TooFewColumns { .. }) => {
                format!("{}; give {} instead", error.explain(names), other_variation())
            }
            Self::Consensus(error) => error.explain(names),
            Self::Ordination(error) => error.explain(names),
            #[cfg(feature = "figures")]
            Self::Render(error) => error.explain(names),
            Self::Building(error) => error.explain(names),
            Self::Extraction(error) => error.explain(names),
            Self::Model(error) => error.explain(names),
            Self::Pairing(error) => error.explain(names),

            Self::NoTree => "there is no tree".into(),
            Self::SeveralTrees { path, count } => format!(
                "{} holds {count} trees; give {} for one, or run {}",
                path.display(),
                names.remedy(Setting::Tree.any("N")),
                names.remedy(Setting::Step.to("consensus"))
            ),
            Self::NoSuchTree { count } => {
                format!("{} must be from 1 to {count}", names.remedy(Setting::Tree))
            }
            Self::NotTrees => format!("{} is for a file of trees", names.remedy(Setting::Tree)),
            Self::NeedsSerde => "reading a saved tree needs the `serde` feature".into(),
            &Self::LabelCount { expected, found } => {
                cladix_io::Misfit::LabelCount { expected, found }.explain(names)
            }
            Self::CaseWithoutText => format!(
                "{} and {} are for tables, annotations and texts",
                names.remedy(Setting::KeepCase),
                names.remedy(Setting::FoldCase)
            ),
            Self::LabelsForTrees => {
                "several trees are matched by their own labels, so they take no others".into()
            }
            Self::RepeatedLabel(label) => format!("the label \"{}\" has two rows", visible(label)),
            Self::NoLabelMatches(labels) => {
                let labels = some_of(labels.iter());
                format!("its first column matches no label; the labels are {labels}")
            }
            Self::NoSuchColumn { name, known } => {
                let hint = match &known[..] {
                    [] => {
                        format!("give {} with one", names.remedy(Setting::Annotations.any("FILE")))
                    }
                    known => format!("there are {}", some_of(known.iter())),
                };
                format!("there is no column \"{}\"; {hint}", visible(name))
            }
            Self::RowWeight { row, fault } => fault.of_row(*row, names),
            Self::NotAsFitted { are_texts: true } => {
                "the new items must be texts, and be counted as the fitted ones were".into()
            }
            Self::NotAsFitted { .. } => {
                "the new items must be a table, as the fitted ones were".into()
            }
            Self::LackingColumns(columns) => format!(
                "the new items lack {} that the fitted ones had: {}",
                counted(columns.len(), "column"),
                some_of(columns.iter())
            ),
            Self::NotNumbers(column) => format!(
                "the column \"{}\" holds categories, where the fitted items had numbers",
                visible(column)
            ),

            Self::OnlyForTables(setting) => {
                format!("{} is for a table or texts", names.remedy(*setting))
            }
            Self::ScaleWithoutTable => "only a table can be scaled".into(),
            Self::MissingWithoutTable => "only a table has missing cells to deal with".into(),
            Self::AlreadyATree => {
                "the input is already a tree, so it takes no metric or method, and no engine".into()
            }
            Self::OnlyReplicates => {
                "these are saved replicates, which only a consensus can use".into()
            }
            Self::Conflict(conflict) => conflict.explain(names),
            Self::BadPower => "minkowski needs a p above 0".into(),
            Self::BesideOwnLinker => {
                "a linker of your own takes no method, engine or precision".into()
            }
            Self::NotForWords(metric) => {
                format!("words are compared by letters, edit or levenshtein, not by {metric}")
            }
            Self::OnlyForWords(metric) => {
                format!("{metric} compares words; give {}", names.remedy(Setting::Kind.to("words")))
            }
            Self::NotForCategories(metric) => {
                let remedy = names.remedy(Setting::Metric.to(cladix_metrics::Measure::Gower));
                format!("{metric} cannot compare categories; only gower can, so give {remedy}")
            }
            Self::NoRows => "the input has no rows for a metric to compare".into(),

            Self::NeedsData => {
                "this needs the data that the tree was made from, not the tree".into()
            }
            Self::MatrixTooLarge(error) => format!(
                "{}; {} halves a matrix. {PATHS}",
                error.explain(names),
                names.remedy(Setting::Precision.to(Precision::Single))
            ),
            Self::TooManyForSteps { items, most } => {
                format!("steps are shown for at most {most} items, and there are {items}")
            }
            Self::StepsNeedRule => "steps need a rule for the distances between clusters".into(),
            Self::NothingToCutBy => format!(
                "this tree has no heights to choose a cut by; give {}",
                names.remedy(Setting::Count.any("N"))
            ),
            Self::NoCuts => "there is no cut to judge".into(),
            Self::NoSilhouette => {
                "a silhouette plot needs the data, and from 2 to n - 1 clusters".into()
            }
            Self::TooManyForPcoa(most) => format!(
                "principal coordinates take at most {most} items; give {}",
                names.remedy(Setting::View.to(View::Pca))
            ),
            Self::ViewNeedsNumbers(view) => format!(
                "{view} needs a table of numbers; give {}",
                names.remedy(Setting::View.to(View::Pcoa))
            ),
            Self::NoCellsToShow => format!(
                "a clustermap needs columns of numbers; draw {} instead",
                names.remedy(Setting::Step.to("distances"))
            ),
            Self::CutWithoutTree => format!(
                "what {} leaves in order takes no tree and no cut",
                names.remedy(Setting::NoCluster)
            ),

            Self::NothingToResample => {
                format!("a distance matrix has no columns to resample; give {}", other_variation())
            }
            Self::TooFewForBands { terms, fewest } => {
                format!("bands need at least {fewest} terms, and there are {terms}")
            }
            Self::TooFewIterations(combinations) => format!(
                "{combinations} combinations of metric and method need at least as many iterations"
            ),
            Self::BesideUnbiased => {
                "AU p-values choose their own fractions of the columns, and take no cut".into()
            }
            Self::MixedInputs => {
                "several inputs must all be trees, or all be parts of one run".into()
            }
        }
    }
}

cladix_core::display_by_index!(Cause);
