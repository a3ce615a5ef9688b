//! The front door: prepared data and its tree, with the usual next steps at hand.

use std::ops::{Deref, RangeInclusive};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use cladix_core::{Partition, Progress};
use cladix_linkage::{Method, Step};
use cladix_tree::{Cut, Tree};

use crate::model::Model;
use crate::{
    Clustering, Comparisons, Consensus, ConsensusSettings, CutRequest, Cutting, Dataset,
    Dissimilarity, Error, HeatmapCells, Input, Prepared, Settings, Target, clustering, cutting,
};

/// [`Prepared`] data and its [`Clustering`], which is built once, when it is first needed.
///
/// An analysis does no work of its own: each method hands what it holds to one step. It also stands
/// in for its `Prepared`, both for that type's methods and as the argument of any other step.
///
/// ```
/// use cladix::{Analysis, CutRequest, Profiles, Settings, Table, ndarray::array};
///
/// let table = Table::new(array![[0.0], [1.0], [2.0], [50.0], [51.0]], None, None)?;
/// let analysis = Analysis::new(table.into(), Settings::default())?;
/// let partition = analysis.cut(&CutRequest::Best)?.clusters.partition;
/// assert_eq!(partition.sizes(), [3, 2]);
/// assert_eq!(analysis.labels()[Profiles::of(&analysis, &partition, 1)?[0].medoid], "2");
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Debug)]
pub struct Analysis {
    prepared: Prepared,
    clustering: OnceLock<Clustering>,
}

impl Analysis {
    /// Prepares `dataset`, as [`Prepared::new`] does, and clusters nothing yet.
    ///
    /// # Errors
    /// A setting does not fit the data or the other settings, or a cell is missing.
    pub fn new(dataset: Dataset, settings: Settings) -> Result<Self, Error> {
        Ok(Prepared::new(dataset, settings)?.into())
    }

    /// Reads a file in the way that [suits the settings](Input::for_settings), and prepares it. The
    /// results are those of the `cladix` command.
    ///
    /// # Errors
    /// As for [`Dataset::read`] and [`Analysis::new`]; or the file holds several trees.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = &folder.path().join("shirts.csv");
    /// use cladix::{Analysis, CutRequest, Input, Measure, Settings, listings};
    ///
    /// std::fs::write(path, "name,size,colour\na,40,red\nb,41,blue\nc,42,red\nd,43,blue\n")?;
    /// let settings = Settings { metric: Some(Measure::Gower.into()), ..Settings::default() };
    /// let shirts = Analysis::read(path, &Input::default(), settings)?;
    /// let partition = shirts.cut(&CutRequest::Best)?.clusters.partition;
    /// let mut csv = Vec::new();
    /// listings::assignments(shirts.labels(), &partition).write_csv(&mut csv)?;
    /// assert_eq!(csv, b"label,cluster\na,1\nb,2\nc,1\nd,2\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(path: &Path, input: &Input, settings: Settings) -> Result<Self, Error> {
        let input = input.clone().for_settings(&settings);
        Self::new(Dataset::read(path, &input)?.with_tree(None)?, settings)
    }

    /// Has every step report long work to `progress`, which may stop it.
    pub fn with_progress(self, progress: Arc<dyn Progress + Send>) -> Self {
        Self { prepared: self.prepared.with_progress(progress), ..self }
    }

    /// The tree and its notes. The first call that succeeds costs what [`Clustering::of`] does, and
    /// later ones nothing.
    ///
    /// # Errors
    /// A distance is undefined, the job does not fit in memory, or the work was stopped.
    pub fn clustering(&self) -> Result<&Clustering, Error> {
        if let Some(clustering) = self.clustering.get() {
            return Ok(clustering);
        }
        let clustering = Clustering::of(self)?;
        Ok(self.clustering.get_or_init(|| clustering))
    }

    /// A copy of the tree of [`Analysis::clustering`], to keep or change.
    pub fn tree(&self) -> Result<Tree, Error> {
        Ok(self.clustering()?.tree.clone())
    }

    /// Cuts the tree: see [`Cutting::of`].
    pub fn cut(&self, request: &CutRequest) -> Result<Cutting, Error> {
        request.check(self.items())?;
        Cutting::of(self, &self.clustering()?.tree, request)
    }

    /// One cut for each of [`CutRequest::Counts`], and for any other request just that of
    /// [`Analysis::cut`].
    pub fn cuts(&self, request: &CutRequest) -> Result<Vec<Cutting>, Error> {
        request.check(self.items())?;
        match request {
            CutRequest::Counts(counts) => {
                counts.iter().map(|&count| self.cut(&Cut::Count(count).into())).collect()
            }
            _ => Ok(vec![self.cut(request)?]),
        }
    }

    /// The model that assigns new items to the clusters of `partition`: see [`Model::of`].
    pub fn model(&self, partition: &Partition) -> Result<Model, Error> {
        Model::check(self)?;
        Model::of(self, &self.clustering()?.tree, partition)
    }

    /// The numbers of clusters that [`CutRequest::Best`] tries.
    pub fn usual_counts(&self) -> RangeInclusive<usize> {
        cutting::usual_counts(self.items())
    }

    /// The clusters and their distances before any merge and after each, for teaching.
    ///
    /// # Errors
    /// There are more than 30 items, the input is a tree, or a linker of your own has no rule.
    pub fn steps(&self) -> Result<Vec<Step>, Error> {
        clustering::check_steps(self)?;
        clustering::steps(self, &self.clustering()?.tree)
    }

    /// Tries other metrics and methods: see [`Comparisons::of`].
    pub fn compare(
        &self,
        metrics: &[Dissimilarity],
        methods: &[Method],
        cuts: &[Cut],
    ) -> Result<Comparisons, Error> {
        Comparisons::of(self, metrics, methods, cuts)
    }

    /// Clusters the data many times over: see [`Consensus::of`].
    pub fn consensus(&self, settings: &ConsensusSettings) -> Result<Consensus, Error> {
        let full_tree = match settings.target {
            Target::Consensus(_) => self.clustering.get(),
            Target::Support | Target::Unbiased => Some(self.clustering()?),
        };
        Consensus::of(self, settings, full_tree.map(|clustering| &clustering.tree))
    }

    /// The cells of a heatmap, in at most the `most` variable columns: see [`HeatmapCells::of`].
    pub fn shown(&self, most: usize) -> Result<HeatmapCells, Error> {
        HeatmapCells::of(self, most)
    }

    /// The tree of the `shown` columns: see [`HeatmapCells::column_tree`].
    pub fn column_tree(
        &self,
        shown: &HeatmapCells,
        metric: Option<Dissimilarity>,
        method: Option<Method>,
    ) -> Result<Tree, Error> {
        shown.column_tree(self, metric, method)
    }
}

impl From<Prepared> for Analysis {
    fn from(prepared: Prepared) -> Self {
        Self { prepared, clustering: OnceLock::new() }
    }
}

impl Deref for Analysis {
    type Target = Prepared;

    fn deref(&self) -> &Prepared {
        &self.prepared
    }
}
