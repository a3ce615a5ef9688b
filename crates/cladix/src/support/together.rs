//! How often each pair of items falls into one cluster, and the tree of those shares.

use cladix_consensus::{Given, OutOfRange, Together};
use cladix_core::{Distances, Partition, Progress, counted};
use cladix_linkage::{Auto, Job, Linker, Method, Workspace};
use cladix_tree::{Order, Tree};

use super::consensus::{Consensus, redrawn};
use super::run::Run;
use super::settings::ConsensusSettings;
use crate::{Cause, Error, Prepared};

/// What the shares are called.
pub const TOGETHER: &str = "share together";

impl Consensus {
    /// Clusters the data many times over, as [`Consensus::of`] does, for the share of the replicates
    /// in which each pair of items is [together](Consensus::together). Each replicate is cut as the
    /// `clusters` of the settings were. The tree is that of [`Consensus::tree_of_shares`].
    ///
    /// # Errors
    /// As for [`Consensus::of`]; or the settings have no clusters.
    ///
    /// ```
    /// use cladix::{Analysis, Consensus, ConsensusSettings, Cut, Settings, Table, ndarray::array};
    ///
    /// let cells = array![[0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 1.0, 1.0], [9.0, 9.0, 9.0, 9.0]];
    /// let analysis = Analysis::new(Table::new(cells, None, None)?.into(), Settings::default())?;
    /// let clusters = Some(analysis.tree()?.cut(Cut::Count(2))?.partition);
    /// let settings = ConsensusSettings { clusters, ..ConsensusSettings::default() };
    /// let together = Consensus::of_shares(&analysis, &settings)?.together.unwrap();
    /// assert_eq!((together.share(0, 1), together.share(0, 2)), (1.0, 0.0));
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of_shares(prepared: &Prepared, settings: &ConsensusSettings) -> Result<Self, Error> {
        let clusters = settings.clusters.as_ref().ok_or_else(no_cut)?;
        let run = Run::new(prepared, settings)?;
        let progress = &**prepared.progress();
        let tally = run.tally(Some(clusters))?;
        let together = tally.together().expect("there are clusters");
        let summary = format!(
            "{TOGETHER} in {} replicates of {}, seed {}{}; each cut {}",
            tally.trees(),
            run.variation,
            prepared.settings().seed,
            redrawn(tally.redraws()),
            run.cut.map_or_else(|| into_clusters(clusters.count()), |_| "by the same rule".into())
        );
        let tree = Self::tree_of_shares(&together, Some(clusters), progress)?;
        let consensus = Self::new(tree, TOGETHER, summary);
        Ok(Self {
            stability: tally.stability(),
            together: Some(together),
            notes: run.notes(),
            ..consensus
        })
    }

    /// The same for trees that are `given`, each cut into `count` clusters.
    ///
    /// # Errors
    /// The count is out of range.
    pub fn of_given_shares(
        given: &Given,
        count: usize,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let together = Together::of(given, count, progress)?;
        let trees = counted(together.replicates(), "tree");
        let summary = format!("{TOGETHER} in {trees}; each cut {}", into_clusters(count));
        let tree = Self::tree_of_shares(&together, None, progress)?;
        Ok(Self { together: Some(together), ..Self::new(tree, TOGETHER, summary) })
    }

    /// The tree, by average linkage, of the shares in which items are apart. Its leaves keep any
    /// `clusters` as near to whole as it allows.
    ///
    /// # Errors
    /// The work was stopped, or does not fit in memory.
    pub fn tree_of_shares(
        together: &Together,
        clusters: Option<&Partition>,
        progress: &dyn Progress,
    ) -> Result<Tree, Error> {
        let workspace = &mut Workspace::default();
        let merges = Auto::new(Method::Average).link_with(
            Job::from(together as &dyn Distances<f64>),
            workspace,
            progress,
        )?;
        let tree = Tree::from_merges(&merges, Some(together.labels().to_vec()))?;
        let Some(clusters) = clusters else { return Ok(tree) };
        cladix_core::Error::check_count("items in the partition", tree.items(), clusters.items())?;
        let mut order = tree.layout().order;
        order.sort_by_key(|&item| clusters.clusters()[item]);
        Ok(tree.ordered(Order::Like(&order))?)
    }
}

fn into_clusters(count: usize) -> String {
    format!("into {}", counted(count, "cluster"))
}

fn no_cut() -> Cause {
    cladix_consensus::Error::BadParameter(OutOfRange::NoCut).into()
}
