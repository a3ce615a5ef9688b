use cladix_consensus::{Given, Tally, Together, Unbiased, approximately_unbiased};
use cladix_core::{Progress, counted};
use cladix_tree::{Order, Tree};

use super::arrange::{arranged, by_closeness, unresolved};
use super::run::Run;
use super::settings::{ConsensusSettings, Target};
use super::together::TOGETHER;
use crate::clustering::ordered_without_data;
use crate::{Clustering, Error, LeafOrder, Note, Prepared};

/// What the share of given trees that have a clade is called.
pub const SUPPORT: &str = "support";

/// The result of a consensus run.
#[derive(Clone, Debug)]
pub struct Consensus {
    /// The tree, with support in percent.
    pub tree: Tree,
    /// For [`Target::Unbiased`], the evidence for each node.
    pub unbiased: Option<Vec<Option<Unbiased>>>,
    /// The mean best Jaccard similarity of each cluster that was given.
    pub stability: Vec<f64>,
    /// If any were, how often each pair of items was in one cluster.
    pub together: Option<Together>,
    /// What the support values are, such as "bootstrap support".
    pub measure: &'static str,
    /// What was counted, in a line.
    pub summary: String,
    /// What the data's owner should know about the replicates.
    pub notes: Vec<Note>,
}

impl Consensus {
    /// Clusters the data many times over, in parallel, and counts the clades that recur. Each
    /// replicate takes O(n²·columns) time, and each thread a matrix. Support goes on `full_tree`, or
    /// if there is none on a tree that is built here. A consensus that leaves branches unresolved
    /// is ordered as that tree is.
    ///
    /// # Errors
    /// A setting is out of range, the data has too few columns to resample, or a replicate fails.
    ///
    /// ```
    /// use cladix::{Consensus, ConsensusSettings, Prepared, Settings, Table, ndarray::array};
    ///
    /// let cells = array![[0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 1.0, 1.0], [9.0, 9.0, 9.0, 9.0]];
    /// let prepared = Prepared::new(Table::new(cells, None, None)?.into(), Settings::default())?;
    /// let consensus = Consensus::of(&prepared, &ConsensusSettings::default(), None)?;
    /// assert_eq!(consensus.tree.to_newick(), "((1:2,2:2)100:15,3:17);");
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of(
        prepared: &Prepared,
        settings: &ConsensusSettings,
        full_tree: Option<&Tree>,
    ) -> Result<Self, Error> {
        if let Target::Consensus(cutoff) = settings.target {
            Tally::check_cutoff(cutoff)?;
        }
        let run = Run::new(prepared, settings)?;
        let progress = &**prepared.progress();
        let full_tree = || match full_tree {
            Some(tree) => Ok::<_, Error>(tree.numbered_as(prepared.labels())?),
            None => Ok(Clustering::of(prepared)?.tree),
        };
        if settings.target == Target::Unbiased {
            return Self::unbiased(&run, full_tree()?, progress);
        }
        let tally = run.tally(settings.clusters.as_ref())?;
        let mut notes = run.notes();
        let (tree, target) = match settings.target {
            Target::Consensus(cutoff) => {
                let counted = tally.consensus(cutoff)?;
                notes.extend(unresolved(&counted, true));
                let order = || Ok(full_tree()?.layout().order);
                let tree = match prepared.settings().order {
                    None => arranged(counted, order)?,
                    Some(LeafOrder::Optimal) => counted.ordered(Order::Like(&order()?))?,
                    Some(order) => ordered_without_data(counted, order)?,
                };
                (tree, format!("cutoff {cutoff}"))
            }
            _ => (tally.support(full_tree()?)?, "on the full tree".into()),
        };
        let summary = format!(
            "{} from {} rooted replicates of {}, seed {}{}; {target}",
            run.measure,
            tally.trees(),
            run.variation,
            prepared.settings().seed,
            redrawn(tally.redraws())
        );
        Ok(Self { notes, ..Self::new(tree, run.measure, summary).with_clusters_of(&tally) })
    }

    /// The clades that at least a share `cutoff` of `trees` have, in time about linear in their size.
    /// Unless `rooted` says, they are rooted if all of them are. Trees count by their weights. Unresolved
    /// branches are ordered by how closely they lie in the trees.
    ///
    /// # Errors
    /// The cutoff is not a share, or the trees differ in their leaves.
    ///
    /// ```
    /// use cladix::{Consensus, Tree, core::Silent};
    ///
    /// let trees = Tree::all_from_newick("(((A,B),C),D); ((A,(B,C)),D);").collect::<Result<_, _>>()?;
    /// let strict = Consensus::of_trees(trees, None, 1.0, &Silent)?;
    /// assert_eq!(strict.tree.to_newick(), "(D,(C,A,B)100);");
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of_trees(
        trees: Vec<Tree>,
        rooted: Option<bool>,
        cutoff: f64,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        Self::of_given(&Given::new(trees, rooted)?, cutoff, SUPPORT, None, progress)
    }

    /// A sentence that says what the numbers on the branches are, or the cells for shares.
    pub fn caption(&self) -> String {
        if let Some(together) = self.together.as_ref().filter(|_| self.measure == TOGETHER) {
            let trees = counted(together.replicates(), "tree");
            return format!(
                "A cell is the share of {trees} in which two items are in one cluster."
            );
        }
        let second = if self.unbiased.is_some() { " / bootstrap support" } else { "" };
        format!("Numbers on branches: {}{second}, in percent.", self.measure)
    }

    /// The same result with its leaves in another `order`.
    ///
    /// # Errors
    /// The optimal order needs the data: ask for it in the settings.
    pub fn ordered(self, order: LeafOrder) -> Result<Self, Error> {
        Ok(Self { tree: ordered_without_data(self.tree, order)?, ..self })
    }

    /// For [`Target::Unbiased`], the ordinary bootstrap support of each node, in percent.
    pub fn bootstrap_shares(&self) -> Option<Vec<Option<f64>>> {
        let share = |evidence: &Option<Unbiased>| evidence.map(|evidence| 100.0 * evidence.bp);
        Some(self.unbiased.as_ref()?.iter().map(share).collect())
    }

    pub(super) fn new(tree: Tree, measure: &'static str, summary: String) -> Self {
        Self {
            tree,
            unbiased: None,
            stability: Vec::new(),
            together: None,
            measure,
            summary,
            notes: Vec::new(),
        }
    }

    /// With what `tally` found of the clusters that it was given.
    pub(super) fn with_clusters_of(self, tally: &Tally) -> Self {
        Self { stability: tally.stability(), together: tally.together(), ..self }
    }

    fn unbiased(run: &Run, mut tree: Tree, progress: &dyn Progress) -> Result<Self, Error> {
        let (evidence, redraws) =
            run.count(|replicates| approximately_unbiased(&tree, replicates, progress))?;
        for node in tree.inner_nodes() {
            tree.set_support(node, evidence[node.index()].map(|evidence| 100.0 * evidence.au));
        }
        let summary = format!(
            "AU p-values from {} replicates at each scale{}",
            run.iterations,
            redrawn(redraws)
        );
        Ok(Self {
            unbiased: Some(evidence),
            notes: run.notes(),
            ..Self::new(tree, "AU p-value", summary)
        })
    }

    /// `order` is that of the full data's tree, if it is known.
    pub(super) fn of_given(
        given: &Given,
        cutoff: f64,
        measure: &'static str,
        order: Option<Vec<usize>>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let tally = Tally::of_with(given, None, progress)?;
        let counted = match tally.is_rooted() {
            true => format!("the clades of {} rooted trees", tally.trees()),
            false => format!("the splits of {} unrooted trees", tally.trees()),
        };
        let weighted = if tally.is_weighted() { ", by their weights" } else { "" };
        let redrawn = redrawn(tally.redraws());
        let summary = format!("{measure} from {counted}{weighted}{redrawn}; cutoff {cutoff}");
        let tree = tally.consensus(cutoff)?;
        let notes = unresolved(&tree, false).filter(|_| cutoff > 0.0).into_iter().collect();
        let tree = arranged(tree, || order.map_or_else(|| by_closeness(given), Ok))?;
        Ok(Self { notes, ..Self::new(tree, measure, summary) })
    }
}

pub fn redrawn(redraws: usize) -> String {
    match redraws {
        0 => String::new(),
        _ => format!("; {redraws} draws left a distance undefined and were drawn again"),
    }
}
