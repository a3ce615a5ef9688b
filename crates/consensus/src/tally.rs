use cladix_core::{Partition, Progress, Silent};
use cladix_tree::{Builder, Clade, Layout, Node, NodeId, Tree};
use rustc_hash::FxHashMap;

use crate::nesting::Nesting;
use crate::replicates::run;
use crate::selection::{Candidate, Selection, WHOLE};
use crate::spans::Span;
use crate::together::Vote;
use crate::{Error, OutOfRange, Replicate, Replicates, Together};

/// How often each clade occurs among some replicates, by their weights. Memory follows the distinct
/// clades, and the trees that first had any.
///
/// ```
/// use cladix_consensus::{Given, Tally, Tree};
///
/// let trees = Tree::all_from_newick("((a,b),c); ((b,a),c); ((a,b),c); (a,(b,c));");
/// let tally = Tally::of(&Given::new(trees.collect::<Result<_, _>>()?, None)?)?;
/// assert_eq!(tally.consensus(0.5)?.to_newick(), "((a,b)75,c);");
/// assert_eq!(tally.support(Tree::from_newick("(a,(b,c));")?)?.to_newick(), "(a,(b,c)25);");
/// # Ok::<(), cladix_consensus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tally {
    labels: Vec<String>,
    rooted: bool,
    trees: usize,
    redraws: usize,
    clades: FxHashMap<Clade, Count>,
    /// The order of the items in each tree that was the first to have some clade.
    witnesses: Vec<Box<[u32]>>,
    weight: f64,
    is_weighted: bool,
    /// Sums over the trees by weight, which are NaN once a tree lacks the value.
    root_height: f64,
    leaf_lengths: Vec<f64>,
    stability: Vec<f64>,
    votes: Vec<Vote>,
}

#[derive(Clone, Copy, Debug)]
struct Count {
    weight: f64,
    height: f64,
    length: f64,
    witness: u32,
    span: Span,
}

impl Tally {
    /// Makes and counts all `replicates`, in parallel. The result is the same on any thread count.
    ///
    /// # Errors
    /// There are no replicates, or one fails.
    pub fn of(replicates: &dyn Replicates) -> Result<Self, Error> {
        Self::of_with(replicates, None, &Silent)
    }

    /// [`Tally::of`] with progress reports, and with the [stability](Tally::stability) of `clusters`.
    pub fn of_with(
        replicates: &dyn Replicates,
        clusters: Option<&Partition>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let items = replicates.labels().len();
        if let Some(clusters) = clusters {
            let found = clusters.clusters().len();
            cladix_core::Error::check_count("items in the partition", items, found)?;
        }
        let mut tally = Self {
            labels: replicates.labels().to_vec(),
            rooted: replicates.rooted(),
            trees: 0,
            redraws: 0,
            clades: FxHashMap::default(),
            witnesses: Vec::new(),
            weight: 0.0,
            is_weighted: false,
            root_height: 0.0,
            leaf_lengths: vec![0.0; items],
            stability: vec![0.0; clusters.map_or(0, Partition::count)],
            votes: Vec::new(),
        };
        let count = clusters.map(|clusters| clusters.count().max(1));
        run(replicates, 0..replicates.count(), count, progress, |replicate, partition| {
            let weight = check_weight(replicates.weight(tally.trees))?;
            tally.trees += 1;
            tally.redraws += replicate.redraws;
            tally.is_weighted |= weight != 1.0;
            if weight > 0.0 {
                tally.add(&replicate, weight);
            }
            if let Some((clusters, theirs)) = clusters.zip(partition) {
                tally.votes.push(Vote::of(&replicate, &theirs, weight));
                let best = best_jaccard(clusters, &replicate, &theirs);
                for (sum, best) in tally.stability.iter_mut().zip(best) {
                    *sum += weight * best;
                }
            }
            Ok(())
        })?;
        if !tally.weight.is_normal() {
            return Err(Error::BadParameter(OutOfRange::Weights));
        }
        Ok(tally)
    }

    fn add(&mut self, Replicate { tree, items, .. }: &Replicate, weight: f64) {
        let height = |node| tree.height(node).filter(|_| self.rooted).unwrap_or(f64::NAN);
        // Without a root, the two branches at a two-way root are one.
        let top: Vec<_> = tree.children(tree.root()).collect();
        let branch = |node| tree.length(node).unwrap_or(f64::NAN);
        let length = |node| {
            if !self.rooted && top.len() == 2 && top.contains(&node) {
                branch(top[0]) + branch(top[1])
            } else {
                branch(node)
            }
        };
        let clades = tree.clades(items, self.rooted);
        let mut as_witness = None;
        for node in tree.inner_nodes() {
            let Some(clade) = clades[node.index()] else { continue };
            let count = self.clades.entry(clade).or_insert_with(|| {
                let leaves = as_witness.get_or_insert_with(|| Leaves::of(tree, items, self.rooted));
                let witness = self.witnesses.len() as u32;
                Count { weight: 0.0, height: 0.0, length: 0.0, witness, span: leaves.span(node) }
            });
            count.weight += weight;
            count.height += weight * height(node);
            count.length += weight * length(node);
        }
        self.witnesses.extend(as_witness.map(|leaves| leaves.order(items)));
        for (leaf, &item) in tree.nodes().zip(items) {
            self.leaf_lengths[item] += weight * length(leaf);
        }
        self.root_height += weight * height(tree.root());
        self.weight += weight;
    }

    /// The number of trees counted.
    pub fn trees(&self) -> usize {
        self.trees
    }

    /// Whether any tree counted for more or less than one.
    pub fn is_weighted(&self) -> bool {
        self.is_weighted
    }

    /// Whether clades were counted, or else splits.
    pub fn is_rooted(&self) -> bool {
        self.rooted
    }

    /// How often data was drawn again because it left a distance undefined.
    pub fn redraws(&self) -> usize {
        self.redraws
    }

    /// For each cluster given to [`Tally::of_with`], its best Jaccard similarity to a cluster of a
    /// [replicate](Replicates::clustered), averaged over the replicates (Hennig 2007).
    pub fn stability(&self) -> Vec<f64> {
        self.stability.iter().map(|sum| sum / self.weight).collect()
    }

    /// How often each pair of items was in one of those clusters, if any were given.
    pub fn together(&self) -> Option<Together> {
        (!self.votes.is_empty()).then(|| Together::of_votes(&self.labels, &self.votes))
    }

    /// `tree`, which has the same items in the same order, with the percentage of replicates that have
    /// each of its clades as support.
    pub fn support(&self, mut tree: Tree) -> Result<Tree, Error> {
        cladix_core::Error::check_count("leaves", self.labels.len(), tree.items())?;
        let clades = tree.clades(&(0..tree.items()).collect::<Vec<_>>(), self.rooted);
        let support =
            |clade| self.percent(self.clades.get(&clade).map_or(0.0, |count| count.weight));
        for node in tree.inner_nodes() {
            tree.set_support(node, clades[node.index()].map(support));
        }
        Ok(tree)
    }

    fn percent(&self, weight: f64) -> f64 {
        if self.is_weighted {
            // The weights' own rounding should not show.
            100.0 * of_whole(weight / self.weight) as f64 / WHOLE as f64
        } else {
            100.0 * weight / self.weight
        }
    }

    /// The tree of the clades that at least the share `cutoff` of the replicates have: 1 is the strict
    /// consensus, 0.5 the majority and 0 the greedy one.
    ///
    /// At 0.5, two clades that conflict are both left out. Below it, compatible clades are added by
    /// falling support and then by their lowest items. Nodes have their support in percent, and their
    /// mean height or else mean branch length where the replicates have those. Children stand in the
    /// order of their lowest items, which says nothing of how close they are.
    ///
    /// # Errors
    /// The cutoff is not from 0 to 1.
    pub fn consensus(&self, cutoff: f64) -> Result<Tree, Error> {
        Self::check_cutoff(cutoff)?;
        self.tree_of(self.nest(cutoff))
    }

    /// The clades of the consensus.
    fn nest(&self, cutoff: f64) -> Nesting<&Count> {
        let candidates = self.clades.values().map(|count| Candidate {
            share: of_whole(count.weight / self.weight),
            witness: count.witness as usize,
            span: count.span,
            value: count,
        });
        let candidates = candidates.filter(|clade| clade.share >= of_whole(cutoff)).collect();
        let selection = Selection { items: self.labels.len(), orders: &self.witnesses };
        if cutoff >= 0.5 {
            selection.without_conflicts(candidates)
        } else {
            selection.greedy(candidates)
        }
    }

    fn tree_of(&self, nesting: Nesting<&Count>) -> Result<Tree, Error> {
        let mean = |sum: f64, weight: f64| Some(sum / weight).filter(|mean| mean.is_finite());
        let root_height = mean(self.root_height, self.weight);
        let length = |sum, weight| mean(sum, weight).filter(|_| root_height.is_none());
        let mut builder = Builder::new(self.labels.clone());
        let leaves = self
            .leaf_lengths
            .iter()
            .enumerate()
            .map(|(item, &sum)| (NodeId::new(item), length(sum, self.weight)));
        nesting.build(leaves.collect(), |children, count| {
            let height = count.map_or(root_height, |count| mean(count.height, count.weight));
            let node =
                Node { name: None, height, support: count.map(|count| self.percent(count.weight)) };
            let length = count.and_then(|count| length(count.length, count.weight));
            Ok((builder.join(children, node)?, length))
        })?;
        Ok(builder.finish()?.with_rooted(self.rooted))
    }

    /// `Ok` if [`Tally::consensus`] takes this cutoff, for checking it before the long work.
    pub fn check_cutoff(cutoff: f64) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&cutoff) {
            return Err(Error::BadParameter(OutOfRange::Cutoff));
        }
        Ok(())
    }
}

pub(crate) fn check_weight(weight: f64) -> Result<f64, Error> {
    let is_valid = (0.0..f64::INFINITY).contains(&weight);
    is_valid.then_some(weight).ok_or(Error::BadParameter(OutOfRange::Weights))
}

fn of_whole(share: f64) -> u64 {
    (share * WHOLE as f64).round() as u64
}

/// A tree's leaves in a ring that starts where each clade is one stretch. A split is known by its
/// side without item 0, so an unrooted tree starts at that item.
struct Leaves {
    layout: Layout,
    first: usize,
    rooted: bool,
}

impl Leaves {
    fn of(tree: &Tree, items: &[usize], rooted: bool) -> Self {
        let layout = tree.layout();
        let first = layout.order.iter().position(|&leaf| rooted || items[leaf] == 0);
        Self { first: first.expect("item 0 is there"), layout, rooted }
    }

    fn span(&self, node: NodeId) -> Span {
        let count = self.layout.order.len();
        let mut places = self.layout.span(node);
        if !self.rooted && places.contains(&self.first) {
            places = places.end..places.start + count;
        }
        let start = (places.start + count - self.first) % count;
        Span { start: start as u32, end: (start + places.len()) as u32 }
    }

    fn order(&self, items: &[usize]) -> Box<[u32]> {
        let (before, from_first) = self.layout.order.split_at(self.first);
        from_first.iter().chain(before).map(|&leaf| items[leaf] as u32).collect()
    }
}

/// For each of the `clusters`, against `theirs`, which are of the leaves of the `replicate`. Items
/// that the first leave unassigned count on neither side.
fn best_jaccard(clusters: &Partition, replicate: &Replicate, theirs: &Partition) -> Vec<f64> {
    let mut shared = FxHashMap::default();
    let mut their_sizes = vec![0; theirs.count()];
    for (&item, other) in replicate.items.iter().zip(theirs.iter()) {
        if let Some((cluster, other)) = clusters.cluster_of(item).zip(other) {
            *shared.entry((cluster, other)).or_insert(0) += 1;
            their_sizes[other] += 1;
        }
    }
    let mut best = vec![0f64; clusters.count()];
    for ((cluster, other), shared) in shared {
        let either = clusters.sizes()[cluster] + their_sizes[other] - shared;
        best[cluster] = best[cluster].max(shared as f64 / either as f64);
    }
    best
}
