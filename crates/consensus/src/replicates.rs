use std::ops::Range;

use cladix_core::{Partition, Progress, Stage, parallel};
use cladix_tree::{Cut, Mismatch, Tree, match_labels};

use crate::{Error, OutOfRange};

/// Replicates that each thread may have finished before they are counted.
const WAVE: usize = 16;

/// Numbered trees over the same items.
pub trait Replicates: Sync {
    /// The label of each item.
    fn labels(&self) -> &[String];

    /// The number of trees.
    fn count(&self) -> usize;

    /// The tree of this number, which must not depend on any other call.
    fn replicate(&self, number: usize) -> Result<Replicate, Error>;

    /// The tree of this number, and the clusters of its leaves that are to be compared with `count`
    /// others. By default it is cut into as many.
    fn clustered(&self, number: usize, count: usize) -> Result<(Replicate, Partition), Error> {
        let replicate = self.replicate(number)?;
        let partition = replicate.tree.cut(Cut::Count(count))?.partition;
        Ok((replicate, partition))
    }

    /// Whether to count clades, or else the splits of unrooted trees.
    fn rooted(&self) -> bool {
        true
    }

    /// How much the tree of this number counts.
    fn weight(&self, _number: usize) -> f64 {
        1.0
    }
}

/// One of the [`Replicates`].
#[derive(Clone, Debug)]
pub struct Replicate {
    /// The tree. Its own labels are not used.
    pub tree: Tree,
    /// The item that each of its leaves stands for.
    pub items: Vec<usize>,
    /// How often its data had to be drawn again.
    pub redraws: usize,
}

impl Replicate {
    fn has_each_once(&self, items: usize) -> bool {
        let mut seen = vec![false; items];
        let is_new = |&item: &usize| item < items && !std::mem::replace(&mut seen[item], true);
        self.tree.items() == items && self.items.len() == items && self.items.iter().all(is_new)
    }
}

/// Makes replicates in parallel and visits them in order, so that sums do not depend on the threads.
/// With a `count`, each comes with its clusters.
pub(crate) fn run(
    replicates: &dyn Replicates,
    numbers: Range<usize>,
    count: Option<usize>,
    progress: &dyn Progress,
    mut visit: impl FnMut(Replicate, Option<Partition>) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    if numbers.is_empty() {
        return Err(Error::BadParameter(OutOfRange::NoReplicates));
    }
    let threads = parallel::threads_for(usize::MAX);
    let make = |number: usize| {
        let done = (number - numbers.start) as f64 / numbers.len() as f64;
        progress.check(Stage::Replicates, done)?;
        let (replicate, partition) = match count {
            Some(count) => {
                replicates.clustered(number, count).map(|(made, cut)| (made, Some(cut)))?
            }
            None => (replicates.replicate(number)?, None),
        };
        let items = replicates.labels().len();
        if !replicate.has_each_once(items) || partition.iter().any(|cut| cut.items() != items) {
            return Err(Error::WrongItems { replicate: number });
        }
        Ok((replicate, partition))
    };
    parallel::enter(threads, || {
        for start in numbers.clone().step_by(WAVE * threads) {
            let mut wave = vec![None; (WAVE * threads).min(numbers.end - start)];
            let tasks = (start..).zip(&mut wave);
            parallel::try_share(&mut vec![(); threads], tasks, |(), (number, made)| {
                *made = Some(make(number)?);
                Ok::<(), Error>(())
            })?;
            for (replicate, partition) in wave.into_iter().flatten() {
                visit(replicate, partition)?;
            }
        }
        Ok(progress.check(Stage::Replicates, 1.0)?)
    })
}

/// Trees that already exist, with their leaves matched by label.
#[derive(Clone, Debug)]
pub struct Given {
    pub(crate) labels: Vec<String>,
    pub(crate) replicates: Vec<Replicate>,
    pub(crate) weights: Vec<f64>,
    pub(crate) rooted: bool,
}

impl Given {
    /// Unless `rooted` says, clades are counted if all the trees are rooted, and splits otherwise. A
    /// tree counts by its [weight](Tree::weight), or else as 1.
    ///
    /// # Errors
    /// There are no trees, or one has a leaf that is repeated, extra or missing.
    pub fn new(trees: Vec<Tree>, rooted: Option<bool>) -> Result<Self, Error> {
        let first = trees.first().ok_or(Error::BadParameter(OutOfRange::NoTrees))?;
        let labels = first.labels().to_vec();
        let mut seen = rustc_hash::FxHashSet::default();
        if let Some(label) = labels.iter().find(|&label| !seen.insert(label)).cloned() {
            let cause = cladix_tree::Error::Unmatched { label, reason: Mismatch::Repeated };
            return Err(Error::Leaves { tree: 0, cause });
        }
        let rooted = rooted.unwrap_or_else(|| trees.iter().all(Tree::is_rooted));
        let weights = trees.iter().map(|tree| tree.weight().unwrap_or(1.0)).collect();
        let replicates = trees.into_iter().enumerate().map(|(number, tree)| {
            let items = match_labels(&labels, tree.labels())
                .map_err(|cause| Error::Leaves { tree: number, cause })?;
            Ok(Replicate { tree, items, redraws: 0 })
        });
        Ok(Self { replicates: replicates.collect::<Result<_, Error>>()?, labels, weights, rooted })
    }
}

impl Replicates for Given {
    fn labels(&self) -> &[String] {
        &self.labels
    }

    fn count(&self) -> usize {
        self.replicates.len()
    }

    fn replicate(&self, number: usize) -> Result<Replicate, Error> {
        self.replicates.get(number).cloned().ok_or(Error::BadParameter(OutOfRange::TreeNumber))
    }

    fn rooted(&self) -> bool {
        self.rooted
    }

    fn weight(&self, number: usize) -> f64 {
        self.weights[number]
    }
}
