use std::path::PathBuf;
use std::time::Duration;

use cladix_core::memory::Bytes;
use cladix_core::{Explain, Labelled, Names, Setting, counted, some_of, visible};
use cladix_linkage::{Forecast, Method};
use cladix_metrics::Measure;
use cladix_prepare::Scaling;

use crate::Dissimilarity;

/// Below this mean silhouette there is no substantial structure (Kaufman and Rousseeuw 1990).
const WEAK: f64 = 0.25;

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
    /// The table of annotations at `path` has no row for these `labels`.
    NotAnnotated { path: PathBuf, labels: Vec<String> },
    /// Gower could compare these columns of text, but they were not read for it.
    /// [`Analysis::read`](crate::Analysis::read) does so.
    TextNotCompared(Vec<String>),
    /// Something was done to the table, or seen in it.
    Prepare(Labelled<cladix_prepare::Note>),
    /// The metric found columns that add nothing.
    Metric(Labelled<cladix_metrics::Note>),
    /// Two unscaled `columns` carry this `share` of the variance.
    DominantColumns { columns: [String; 2], share: f64 },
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
    /// The cut splits merges of equal height.
    SplitsTies,
    /// The cut into `count` clusters was chosen for its mean silhouette, which is `width`.
    BestSilhouette { count: usize, width: f64 },
    /// No cut has a silhouette, so the one into `count` clusters was chosen for its gap in height.
    /// `has_data` is false for a tree that was given.
    LargestGap { count: usize, has_data: bool },
    /// There are too few items to choose a cut.
    TooFewToCut,
    /// `what` was taken on a sample of `size` of the `items`, drawn with this `seed`.
    Sampled { what: Estimate, size: usize, items: usize, seed: u64 },
    /// The profiles leave out these columns of categories.
    CategoriesLeftOut(Vec<String>),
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

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Read(note) => note.explain(names),
            Self::NotAnnotated { path, labels } => {
                format!("{} has no row for {}", path.display(), some_of(labels.iter()))
            }
            Self::TextNotCompared(columns) => format!(
                "gower can compare text, but these were read as annotations: {}",
                some_of(columns.iter())
            ),
            Self::Prepare(note) => note.explain(names),
            Self::Metric(note) => note.explain(names),
            Self::DominantColumns { columns: [first, second], share } => format!(
                "\"{}\" and \"{}\" carry {:.1}% of the variance; {} gives the columns equal weight",
                visible(first),
                visible(second),
                100.0 * share,
                names.remedy(Setting::Scale.to(Scaling::Z))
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
            Self::Sampled { what, size, items, seed } => {
                format!("{what} come from a sample of {size} of the {items} items (seed {seed})")
            }
            Self::CategoriesLeftOut(columns) => format!(
                "categories have no mean, so the profiles leave out {}",
                some_of(columns.iter())
            ),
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
