use cladix_consensus::{Given, Tally, Unbiased, approximately_unbiased};
use cladix_core::Progress;
use cladix_tree::Tree;

use super::run::Run;
use super::settings::{ConsensusSettings, Target};
use crate::{Cause, Clustering, Error, Note, Prepared};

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
    /// if there is none on a tree that is built here.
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
            if settings.vary != ConsensusSettings::default().vary || settings.clusters.is_some() {
                return Err(Cause::BesideUnbiased.into());
            }
            return Self::unbiased(&run, full_tree()?, progress);
        }
        let tally = run
            .count(|replicates| Tally::of_with(replicates, settings.clusters.as_ref(), progress))?;
        let (tree, target) = match settings.target {
            Target::Consensus(cutoff) => (tally.consensus(cutoff)?, format!("cutoff {cutoff}")),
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
        Ok(Self {
            stability: tally.stability(),
            notes: run.notes(),
            ..Self::new(tree, run.measure, summary)
        })
    }

    /// The clades that at least a share `cutoff` of `trees` have, in time about linear in their size.
    /// Unless `rooted` says, they are rooted if all of them are.
    ///
    /// # Errors
    /// The cutoff is not a share, or the trees differ in their leaves.
    ///
    /// ```
    /// use cladix::{Consensus, Tree, core::Silent};
    ///
    /// let trees = Tree::all_from_newick("(((A,B),C),D); ((A,(B,C)),D);").collect::<Result<_, _>>()?;
    /// let strict = Consensus::of_trees(trees, None, 1.0, &Silent)?;
    /// assert_eq!(strict.tree.to_newick(), "((A,B,C)100,D);");
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of_trees(
        trees: Vec<Tree>,
        rooted: Option<bool>,
        cutoff: f64,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        Self::of_given(&Given::new(trees, rooted)?, cutoff, SUPPORT, progress)
    }

    /// A sentence that says what the numbers on the branches are.
    pub fn caption(&self) -> String {
        format!("Numbers on branches: {}, in percent.", self.measure)
    }

    fn new(tree: Tree, measure: &'static str, summary: String) -> Self {
        Self { tree, unbiased: None, stability: Vec::new(), measure, summary, notes: Vec::new() }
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

    pub(super) fn of_given(
        given: &Given,
        cutoff: f64,
        measure: &'static str,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let tally = Tally::of_with(given, None, progress)?;
        let counted = match tally.is_rooted() {
            true => format!("the clades of {} rooted trees", tally.trees()),
            false => format!("the splits of {} unrooted trees", tally.trees()),
        };
        let summary =
            format!("{measure} from {counted}{}; cutoff {cutoff}", redrawn(tally.redraws()));
        Ok(Self::new(tally.consensus(cutoff)?, measure, summary))
    }
}

fn redrawn(redraws: usize) -> String {
    match redraws {
        0 => String::new(),
        _ => format!("; {redraws} draws left a distance undefined and were drawn again"),
    }
}
