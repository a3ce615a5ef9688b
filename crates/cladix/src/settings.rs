use std::fmt;
use std::str::FromStr;

use cladix_core::memory::Bytes;
use cladix_core::{UnknownName, named};
use cladix_linkage::{Auto, DEFAULT_MAX_MEMORY, Engine, Method, Precision};
use cladix_metrics::{Measure, WordSimilarity};
use cladix_prepare::{Missing, Recipe, Scaling, Transform};

use crate::building::Building;
pub(crate) use crate::building::Joining;
use crate::{ColumnWeight, OwnLinker, OwnMetric};

/// How to cluster a [`Dataset`](crate::Dataset). `None` takes the default for its kind of data.
///
/// ```
/// use cladix::{Measure, Method, Scaling, Settings};
///
/// let settings = Settings {
///     scale: Scaling::Z,
///     metric: Some(Measure::Cityblock.into()),
///     method: Some(Method::Complete),
///     ..Settings::default()
/// };
/// assert_eq!(settings.metric, Some("manhattan".parse()?));
/// # Ok::<(), cladix::core::UnknownName>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Euclidean for a table and Gower for one with categories, shared letters for words, and Eder's
    /// Delta for five or more texts, or else and on their components the cosine.
    pub metric: Option<Dissimilarity>,
    /// Average, but Ward for texts under a Delta.
    pub method: Option<Method>,
    /// A linker or a rule of your own, in place of the method, the engine and the precision.
    pub linker: Option<OwnLinker>,
    /// Further methods and their parameters, which items may merge, and the device.
    pub building: Building,
    /// What to do about missing cells. Without it they are an error, except under Gower.
    pub missing: Option<Missing>,
    /// The largest share of its cells that a row may lack under [`Missing::Pairwise`].
    pub max_missing: f64,
    /// What is done to the numbers, in this order, after the missing cells are dealt with.
    pub transform: Vec<Transform>,
    /// Clusters on so many columns of numbers: those of the greatest variance after the transforms.
    pub top_features: Option<usize>,
    /// The scaling of each column.
    pub scale: Scaling,
    /// The scaling of each row, which follows that of the columns.
    pub scale_rows: Scaling,
    /// As how many copies some columns count, once they are scaled.
    pub column_weights: Vec<ColumnWeight>,
    /// Clusters on so many principal components of what the other steps leave.
    pub pca: Option<usize>,
    /// The column or annotation that says as how many copies each row counts. It is never clustered,
    /// and a row of weight 0 is left out.
    pub row_weights: Option<String>,
    /// The algorithm.
    pub engine: Engine,
    /// The type of the stored distances.
    pub precision: Precision,
    /// The limit on the memory for a tree that is not linear in the items. Only a method that needs
    /// its whole matrix goes beyond it.
    pub max_memory: Bytes,
    /// The order of the leaves; by default as merged, or as a given tree has them.
    pub order: Option<LeafOrder>,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let Recipe { missing, max_missing, scale, scale_rows, .. } = Recipe::default();
        Self {
            metric: None,
            method: None,
            linker: None,
            building: Building::default(),
            missing,
            max_missing,
            transform: Vec::new(),
            top_features: None,
            scale,
            scale_rows,
            column_weights: Vec::new(),
            pca: None,
            row_weights: None,
            engine: Engine::Auto,
            precision: Precision::Double,
            max_memory: DEFAULT_MAX_MEMORY,
            order: None,
            seed: cladix_consensus::Sampler::DEFAULT_SEED,
        }
    }
}

impl Settings {
    /// The part that prepares a table, but for the weights of its columns.
    pub(crate) fn recipe(&self) -> Recipe {
        let Self { missing, max_missing, top_features, scale, scale_rows, pca, .. } = *self;
        Recipe {
            missing,
            max_missing,
            transform: self.transform.clone(),
            top_features,
            scale,
            scale_rows,
            column_weights: None,
            pca,
        }
    }

    /// The same for cells that are prepared already, and whose weights come with them.
    pub(crate) fn for_prepared_cells(&self) -> Self {
        Self {
            transform: Vec::new(),
            top_features: None,
            scale: Scaling::None,
            scale_rows: Scaling::None,
            column_weights: Vec::new(),
            pca: None,
            row_weights: None,
            ..self.clone()
        }
    }

    /// The metric, if it is a standard one for rows.
    pub(crate) fn measure(&self) -> Option<Measure> {
        self.metric.as_ref()?.measure()
    }

    /// The part that picks an engine for `method`.
    pub(crate) fn auto(&self, method: Method) -> Auto {
        let Self { engine, precision, max_memory, .. } = *self;
        Auto { method, engine, precision, max_memory }
    }

    /// What joins the clusters.
    pub(crate) fn joining(&self) -> Joining<'_> {
        match &self.linker {
            Some(linker) => Joining::Own(linker),
            None => Joining::Method(
                self.building.method.unwrap_or(self.method.unwrap_or_default().into()),
            ),
        }
    }
}

/// How far apart two items are. A standard one can be parsed from its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Dissimilarity {
    /// Between rows of numbers.
    Rows(Measure),
    /// Between lists of words.
    Words(WordSimilarity),
    /// Between rows of numbers, in your own way.
    Own(OwnMetric),
}

impl Dissimilarity {
    /// The measure, if this is a standard one for rows.
    pub fn measure(&self) -> Option<Measure> {
        match self {
            Self::Rows(measure) => Some(*measure),
            _ => None,
        }
    }
}

impl From<OwnMetric> for Dissimilarity {
    fn from(metric: OwnMetric) -> Self {
        Self::Own(metric)
    }
}

impl From<Measure> for Dissimilarity {
    fn from(measure: Measure) -> Self {
        Self::Rows(measure)
    }
}

impl FromStr for Dissimilarity {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        name.parse().map(Self::Words).or_else(|_| name.parse().map(Self::Rows))
    }
}

impl fmt::Display for Dissimilarity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Rows(measure @ Measure::Minkowski(p)) => write!(f, "{measure} p={p}"),
            Self::Rows(measure) => measure.fmt(f),
            Self::Words(similarity) => similarity.fmt(f),
            Self::Own(metric) => metric.fmt(f),
        }
    }
}

/// The order of the leaves: see [`Order`](cladix_tree::Order).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafOrder {
    /// As merged.
    Merge,
    /// The smaller child first.
    Count,
    /// The lower child first.
    Distance,
    /// As near to the order of the input as the tree allows.
    Input,
    /// With the least sum of distances between neighbours.
    Optimal,
}

named!(LeafOrder { "merge" => Self::Merge, "count" => Self::Count, "distance" => Self::Distance, "input" => Self::Input, "optimal" => Self::Optimal });

/// A way to put the items in a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Principal components.
    Pca,
    /// Maximum-likelihood factor analysis.
    Factors,
    /// Principal coordinates of the distances.
    Pcoa,
    /// The first two columns.
    Columns,
}

named!(View { "pca" => Self::Pca, "factors" => Self::Factors, "pcoa" => Self::Pcoa, "columns" => Self::Columns } aliases { "mds" => Self::Pcoa });
