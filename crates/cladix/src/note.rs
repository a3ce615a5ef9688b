use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use cladix_core::memory::Bytes;
use cladix_core::{Explain, Labelled, Names, Remedy, Setting, counted, some_of, visible};
use cladix_linkage::{Forecast, Method};
use cladix_metrics::Measure;
use cladix_prepare::{Scaling, Transform};

use crate::{Dissimilarity, Error};

/// Below this mean silhouette there is no substantial structure (Kaufman and Rousseeuw 1990).
const WEAK: f64 = 0.25;

/// The most items that a note offers to leave out by name.
const MOST_TO_NAME: usize = 6;

/// A wait is worth a note from this long.
const LONG_WAIT: Duration = Duration::from_secs(60);

/// Something that did not stop a step, but that the data's owner should know. Each step's result
/// holds its own notes. Like an error, a note prints itself or is worded through [`Explain`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// Something was skipped or assumed in reading.
    Read(cladix_io::Note),
    /// A note about building a tree.
    Building(crate::building::Note),
    /// A note about a cut that may leave items unassigned.
    Extraction(crate::extraction::Note),
    /// A note about a model.
    Model(crate::model::Note),
    /// A note about comparing two trees.
    Pairing(crate::pairing::Note),
    /// The table of annotations at `path` has no row for these `labels`.
    NotAnnotated { path: PathBuf, labels: Vec<String> },
    /// Gower could compare these columns of text, but they were not read for it.
    /// [`Analysis::read`](crate::Analysis::read) does so.
    TextNotCompared(Vec<String>),
    /// Something was done to the table, or seen in it.
    Prepare(Labelled<cladix_prepare::Note>),
    /// The metric found columns that add nothing.
    Metric(Labelled<cladix_metrics::Note>),
    /// Only these two columns were kept, as the place that haversine takes.
    OnlyThePlace([String; 2]),
    /// The rows of these `labels` have nothing, so under the `measure` they are as one.
    EmptyRows { labels: Vec<String>, measure: Measure },
    /// The word lists are in these several scripts, each with the labels of its lists.
    SeveralScripts(Vec<(&'static str, Vec<String>)>),
    /// Two unscaled `columns` carry this `share` of the variance.
    DominantColumns { columns: [String; 2], share: f64 },
    /// The table looks like counts whose totals differ by this `ratio`, for which a `transform` allows.
    RawCounts { ratio: f64, transform: Vec<Transform> },
    /// The rows of these labels have no weight, or a weight of 0, and were left out.
    Weightless(Vec<String>),
    /// The documents of these `labels` have fewer `words` than a segment, and were left out.
    ShortDocuments { labels: Vec<String>, words: usize },
    /// New items have these `levels` in a `column` of categories, which no fitted item had.
    UnseenCategories { column: String, levels: Vec<String> },
    /// This method squares distances that are squared already.
    SquaredTwice(Method),
    /// The `method` assumes Euclidean distances. Without a `metric` the distances were given.
    NotEuclidean { method: Method, metric: Option<Dissimilarity> },
    /// A matrix of this size did not fit in memory, so the tree was built without one.
    BuiltWithoutMatrix(Bytes),
    /// The work that is about to be done will take more than a minute.
    LongWait(Forecast),
    /// This method was not compared, since its matrix would pass the limit on memory.
    MethodLeftOut(Method),
    /// This method was not compared, since it does not fit in memory or the engine cannot run it.
    MethodFailed(crate::building::AnyMethod, Error),
    /// The cut splits merges of equal height.
    SplitsTies,
    /// The cut into `count` clusters was chosen for its mean silhouette, which is `width`.
    BestSilhouette { count: usize, width: f64 },
    /// The chosen cut has so many `clusters` of outliers, with so many `items` in all.
    Outliers { clusters: usize, items: usize },
    /// The cut into `count` clusters has a higher silhouette, `width`, but only outliers make it.
    PassedOver { count: usize, width: f64 },
    /// No cut into one of the `counts` has two real clusters. That into `first_real` is the first that
    /// has, and another `method` may do better.
    OnlyOutliers {
        counts: RangeInclusive<usize>,
        first_real: Option<usize>,
        method: Option<Method>,
    },
    /// All the cuts score alike, so none is the best.
    AllAlike,
    /// A cut by the least size found one cluster, since the root has only so many items on one `side`.
    /// Another `method` may do better.
    NothingSplits { side: usize, method: Option<Method> },
    /// A consensus has only so many of the `possible` `clades`. Unless it `has_data`, its trees were
    /// given.
    MostlyUnresolved { clades: usize, possible: usize, has_data: bool },
    /// No cut has a silhouette, so the one into `count` clusters was chosen for its gap in height.
    /// `has_data` is false for a tree that was given.
    LargestGap { count: usize, has_data: bool },
    /// There are too few items to choose a cut.
    TooFewToCut,
    /// `what` was taken on a sample of `size` of the `items`, drawn with this `seed`.
    Sampled { what: Estimate, size: usize, items: usize, seed: u64 },
    /// So many clusters have no indices, since even a sample of each would take too long.
    TooManyToScore(usize),
}

/// What is taken from a sample when the items are very many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Estimate {
    /// The indices of cuts.
    Indices,
    /// The figures by which methods are compared.
    Comparisons,
    /// The most central item of each cluster.
    Medoids,
}

cladix_core::named!(Estimate {
    "the indices" => Self::Indices,
    "the correlations and silhouettes" => Self::Comparisons,
    "the medoids" => Self::Medoids,
});

impl Note {
    /// [`Note::LongWait`], if the wait is a long one.
    pub fn of_wait(forecast: Forecast) -> Option<Self> {
        (forecast.time > LONG_WAIT).then_some(Self::LongWait(forecast))
    }
}

/// A time to the precision of a forecast.
fn roughly(time: Duration) -> String {
    let units = [(86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let seconds = time.as_secs_f64();
    let (length, unit) =
        units.into_iter().find(|unit| seconds >= 1.5 * unit.0).unwrap_or((1.0, "second"));
    counted((seconds / length).round().max(1.0) as usize, unit)
}

/// Such as "; try a or b", for another `method` and an `other` remedy.
fn to_try(names: Names, method: Option<Method>, other: Option<Remedy>) -> String {
    let method = method.map(|method| Setting::Method.to(method));
    match names.either(method.into_iter().chain(other)) {
        remedies if remedies.is_empty() => remedies,
        remedies => format!("; try {remedies}"),
    }
}

/// The remedy of leaving out the items of these `labels`, by name if they are few.
fn drop_all(labels: &[String]) -> Remedy {
    match labels.len() {
        ..=MOST_TO_NAME => Setting::Drop.naming(labels.join(",")),
        _ => Setting::Drop.into(),
    }
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Read(note) => note.explain(names),
            Self::Building(note) => note.explain(names),
            Self::Extraction(note) => note.explain(names),
            Self::Model(note) => note.explain(names),
            Self::Pairing(note) => note.explain(names),
            Self::NotAnnotated { path, labels } => {
                format!("{} has no row for {}", path.display(), some_of(labels.iter()))
            }
            Self::TextNotCompared(columns) => format!(
                "gower can compare text, but these were read as annotations: {}",
                some_of(columns.iter())
            ),
            Self::Prepare(note) => note.explain(names),
            Self::Metric(note) => note.explain(names),
            Self::OnlyThePlace([latitude, longitude]) => format!(
                "haversine takes only \"{}\" and \"{}\", so the other columns are left out",
                visible(latitude),
                visible(longitude)
            ),
            Self::EmptyRows { labels, measure } => format!(
                "all zeros, and so under {measure} at 1 from every other row and at 0 from each other: \
                 {}; {} leaves them out",
                some_of(labels.iter()),
                names.remedy(drop_all(labels))
            ),
            Self::SeveralScripts(scripts) => {
                let with_lists =
                    |(script, lists): &(_, Vec<_>)| format!("{script} ({})", some_of(lists.iter()));
                format!(
                    "the words are in {} scripts, which share no letter, so they cluster by script \
                     and not by kinship; transliterate them into one. The scripts are {}",
                    scripts.len(),
                    scripts.iter().map(with_lists).collect::<Vec<_>>().join("; ")
                )
            }
            Self::DominantColumns { columns: [first, second], share } => format!(
                "\"{}\" and \"{}\" carry {:.1}% of the variance; {} gives the columns equal weight",
                visible(first),
                visible(second),
                100.0 * share,
                names.remedy(Setting::Scale.to(Scaling::Z))
            ),
            Self::RawCounts { ratio, transform } => format!(
                "these look like raw counts, and the items' totals differ about {ratio:.0} times over, which \
                 weighs on the distances; {} compares their make-up instead",
                names.remedy(Setting::Transform.to(Transform::listed(transform)))
            ),
            Self::Weightless(labels) => format!(
                "left out {} of no weight: {}",
                counted(labels.len(), "row"),
                some_of(labels.iter())
            ),
            Self::ShortDocuments { labels, words } => format!(
                "skipped {} shorter than a segment of {}: {}",
                counted(labels.len(), "document"),
                counted(*words, "word"),
                some_of(labels.iter())
            ),
            Self::UnseenCategories { column, levels } => format!(
                "no fitted item had these in \"{}\", so they count as unlike all: {}",
                visible(column),
                some_of(levels.iter())
            ),
            Self::SquaredTwice(method) => format!(
                "{method} linkage squares the distances itself, unlike R's centroid and median; \
                 give {}",
                names.remedy(Setting::Metric.to(Measure::Euclidean))
            ),
            Self::NotEuclidean { method, metric: Some(metric) } => {
                format!("{method} linkage assumes Euclidean distances, which {metric} is not")
            }
            Self::NotEuclidean { method, metric: None } => {
                format!("{method} linkage assumes Euclidean distances, which these may not be")
            }
            Self::BuiltWithoutMatrix(size) => format!(
                "the matrix of {size} does not fit in memory, so the tree was built without one"
            ),
            Self::LongWait(Forecast { time, faster: None }) => {
                format!("this will take about {}", roughly(*time))
            }
            Self::LongWait(Forecast { time, faster: Some((method, less)) }) => format!(
                "this will take about {}; {} would take about {}",
                roughly(*time),
                names.remedy(Setting::Method.to(method)),
                roughly(*less)
            ),
            Self::MethodLeftOut(method) => format!(
                "{method} linkage is left out, since it needs a matrix above {}",
                names.remedy(Setting::MaxMemory)
            ),
            Self::MethodFailed(method, error) => {
                format!("{method} linkage is left out: {}", error.explain(names))
            }
            Self::Outliers { clusters, items } => format!(
                "{} in {} of under 1% count as outliers, and add nothing to that silhouette",
                counted(*items, "item"),
                counted(*clusters, "cluster")
            ),
            Self::PassedOver { count, width } => format!(
                "k = {count} has a silhouette of {width:.3}, but its last split only takes off \
                 outliers, which are clusters of under 1% of the items"
            ),
            Self::OnlyOutliers { counts, first_real, method } => format!(
                "no k from {} to {} gives two real clusters: each only splits off outliers, which are \
                 clusters of under 1% of the items{}",
                counts.start(),
                counts.end(),
                to_try(names, *method, first_real.map(|count| Setting::Count.to(count)))
            ),
            Self::AllAlike => "every cut scores the same, so none is the best".into(),
            Self::NothingSplits { side, method } => format!(
                "there is only one cluster, since the first split of the tree takes off just {}{}",
                counted(*side, "item"),
                to_try(names, *method, Some(Setting::MinSize.to(side)))
            ),
            Self::MostlyUnresolved { clades, possible, has_data } => format!(
                "the consensus is mostly unresolved, with {clades} of {possible} possible clades, and \
                 branches that stand side by side are no group; {}, and {} shows how often each \
                 pair of items is in one cluster",
                match has_data {
                    true =>
                        names.remedy(Setting::Support) + " shows the full tree with its support",
                    false => names.remedy(Setting::Cutoff.to(0)) + " adds the weaker clades",
                },
                names.remedy(Setting::Together)
            ),
            Self::SplitsTies => {
                "the cut splits merges of equal height, so other clusters would be as right".into()
            }
            Self::BestSilhouette { count, width } if *width < WEAK => format!(
                "no cut is well supported: the best silhouette is {width:.3}, at k = {count}"
            ),
            Self::BestSilhouette { count, width } => {
                format!("k = {count} has the best silhouette, {width:.3}")
            }
            Self::LargestGap { count, has_data } => {
                let why = if *has_data {
                    "no cut has a silhouette"
                } else {
                    "a silhouette needs the data"
                };
                format!("k = {count} has the largest gap in height; {why}")
            }
            Self::TooFewToCut => "there are too few items to choose a cut".into(),
            Self::Sampled { what, size, items, seed } => format!(
                "{what} come from a sample of {size} of the {items} items (seed {seed}){}",
                match what {
                    Estimate::Indices => ", weighted by cluster; no sample can tell Dunn's index",
                    _ => "",
                }
            ),
            Self::TooManyToScore(count) => {
                format!(
                    "{count} clusters are too many to score: even two items of each would take long"
                )
            }
        }
    }
}

cladix_core::display_by_index!(Note);

/// Adds each of the `new` notes that is not there already.
pub fn add_new(notes: &mut Vec<Note>, new: impl IntoIterator<Item = Note>) {
    for note in new {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
}
