use cladix_core::{Partition, Progress, Silent};
use cladix_tree::{Builder, Clade, Cut, Node, NodeId, Tree};
use rustc_hash::FxHashMap;

use crate::nesting::Nesting;
use crate::replicates::run;
use crate::{Error, OutOfRange, Replicate, Replicates};

/// How often each clade occurs among some replicates, in memory that follows the distinct clades.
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
    /// Every set of items seen, as the smaller sets that first made it. The items come first.
    sets: Vec<Box<[u32]>>,
    set_numbers: FxHashMap<Clade, u32>,
    /// Sums over the trees, which are NaN once a tree lacks the value.
    root_height: f64,
    leaf_lengths: Vec<f64>,
    stability: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Count {
    trees: usize,
    height: f64,
    length: f64,
    /// The items are this set, or all but this set.
    set: u32,
    complement: bool,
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
            sets: vec![Box::default(); items],
            set_numbers: FxHashMap::default(),
            root_height: 0.0,
            leaf_lengths: vec![0.0; items],
            stability: vec![0.0; clusters.map_or(0, Partition::count)],
        };
        run(replicates, 0..replicates.count(), progress, |replicate| {
            tally.add(&replicate);
            if let Some(clusters) = clusters {
                add_best_jaccard(&mut tally.stability, clusters, &replicate)?;
            }
            Ok(())
        })?;
        Ok(tally)
    }

    fn add(&mut self, Replicate { tree, items, redraws }: &Replicate) {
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
        let mut sets: Vec<_> = items.iter().map(|&item| (Clade::of(item), item as u32)).collect();
        let clades = tree.clades(items, self.rooted);
        for node in tree.inner_nodes() {
            let parts = tree.children(node).map(|child| sets[child.index()]);
            let key = parts.clone().fold(Clade::default(), |key, (part, _)| key.join(part));
            let set = *self.set_numbers.entry(key).or_insert_with(|| {
                self.sets.push(parts.map(|(_, set)| set).collect());
                self.sets.len() as u32 - 1
            });
            sets.push((key, set));
            let Some(clade) = clades[node.index()] else { continue };
            let unseen =
                Count { trees: 0, height: 0.0, length: 0.0, set, complement: clade != key };
            let count = self.clades.entry(clade).or_insert(unseen);
            count.trees += 1;
            count.height += height(node);
            count.length += length(node);
        }
        for (leaf, &item) in tree.nodes().zip(items) {
            self.leaf_lengths[item] += length(leaf);
        }
        self.root_height += height(tree.root());
        self.trees += 1;
        self.redraws += redraws;
    }

    /// The number of trees counted.
    pub fn trees(&self) -> usize {
        self.trees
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
    /// replicate cut into as many, averaged over the replicates (Hennig 2007).
    pub fn stability(&self) -> Vec<f64> {
        self.stability.iter().map(|sum| sum / self.trees as f64).collect()
    }

    /// `tree`, which has the same items in the same order, with the percentage of replicates that have
    /// each of its clades as support.
    pub fn support(&self, mut tree: Tree) -> Result<Tree, Error> {
        cladix_core::Error::check_count("leaves", self.labels.len(), tree.items())?;
        let clades = tree.clades(&(0..tree.items()).collect::<Vec<_>>(), self.rooted);
        let support = |clade| self.percent(self.clades.get(&clade).map_or(0, |count| count.trees));
        for node in tree.inner_nodes() {
            tree.set_support(node, clades[node.index()].map(support));
        }
        Ok(tree)
    }

    fn percent(&self, trees: usize) -> f64 {
        100.0 * trees as f64 / self.trees as f64
    }

    /// The tree of the clades that at least the share `cutoff` of the replicates have: 1 is the strict
    /// consensus, 0.5 the majority and 0 the greedy one.
    ///
    /// At 0.5, two clades that conflict are both left out. Below it, compatible clades are added by
    /// falling support and then by their lowest items. Nodes have their support in percent, and their
    /// mean height or else mean branch length where the replicates have those.
    ///
    /// # Errors
    /// The cutoff is not from 0 to 1.
    pub fn consensus(&self, cutoff: f64) -> Result<Tree, Error> {
        Self::check_cutoff(cutoff)?;
        self.tree_of(self.nest(cutoff))
    }

    /// The clades of the consensus.
    fn nest(&self, cutoff: f64) -> Nesting<&Count> {
        let mut candidates: Vec<_> = self
            .clades
            .values()
            .filter(|count| count.trees as f64 / self.trees as f64 >= cutoff)
            .collect();
        candidates.sort_unstable_by_key(|count| std::cmp::Reverse(count.trees));
        let mut nesting = Nesting::new(self.labels.len());
        for equal in candidates.chunk_by(|a, b| a.trees == b.trees) {
            if nesting.is_resolved() {
                break;
            }
            let mut refused = Vec::new();
            for (members, count) in self.in_order(equal) {
                if !nesting.add(&members, count) && cutoff >= 0.5 {
                    refused.push(members);
                }
            }
            for members in &refused {
                nesting.drop_conflicting(members);
            }
        }
        nesting
    }

    /// Clades of `equal` support with their members, by their lowest items. Those in over half the
    /// trees cannot conflict, so they stay as they come and are written out one at a time.
    fn in_order<'a>(&self, equal: &[&'a Count]) -> impl Iterator<Item = (Vec<u32>, &'a Count)> {
        let may_conflict = 2 * equal[0].trees <= self.trees;
        let with_members = |&count| (may_conflict.then(|| self.members(count)), count);
        let mut clades: Vec<_> = equal.iter().map(with_members).collect();
        clades.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let written_out = |(members, count): (Option<_>, _)| {
            (members.unwrap_or_else(|| self.members(count)), count)
        };
        clades.into_iter().map(written_out)
    }

    fn tree_of(&self, nesting: Nesting<&Count>) -> Result<Tree, Error> {
        let mean =
            |sum: f64, trees: usize| Some(sum / trees as f64).filter(|mean| mean.is_finite());
        let root_height = mean(self.root_height, self.trees);
        let length = |sum, trees| mean(sum, trees).filter(|_| root_height.is_none());
        let mut builder = Builder::new(self.labels.clone());
        let leaves = self
            .leaf_lengths
            .iter()
            .enumerate()
            .map(|(item, &sum)| (NodeId::new(item), length(sum, self.trees)));
        nesting.build(leaves.collect(), |children, count| {
            let height = count.map_or(root_height, |count| mean(count.height, count.trees));
            let node =
                Node { name: None, height, support: count.map(|count| self.percent(count.trees)) };
            let length = count.and_then(|count| length(count.length, count.trees));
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

    /// The items of a clade, ascending.
    fn members(&self, count: &Count) -> Vec<u32> {
        let items = self.labels.len() as u32;
        let mut members = Vec::new();
        let mut stack = vec![count.set];
        while let Some(set) = stack.pop() {
            if set < items {
                members.push(set);
            }
            stack.extend(&self.sets[set as usize]);
        }
        members.sort_unstable();
        if count.complement {
            (0..items).filter(|item| members.binary_search(item).is_err()).collect()
        } else {
            members
        }
    }
}

/// Items that `clusters` leaves unassigned count on neither side.
fn add_best_jaccard(
    sums: &mut [f64],
    clusters: &Partition,
    replicate: &Replicate,
) -> Result<(), Error> {
    let theirs = replicate.tree.cut(Cut::Count(clusters.count().max(1)))?.partition;
    let mut shared = FxHashMap::default();
    let mut their_sizes = vec![0; theirs.count()];
    for (&item, &other) in replicate.items.iter().zip(theirs.clusters()) {
        if let Some(cluster) = clusters.cluster_of(item) {
            *shared.entry((cluster, other)).or_insert(0) += 1;
            their_sizes[other] += 1;
        }
    }
    let mut best = vec![0f64; sums.len()];
    for ((cluster, other), shared) in shared {
        let either = clusters.sizes()[cluster] + their_sizes[other] - shared;
        best[cluster] = best[cluster].max(shared as f64 / either as f64);
    }
    for (sum, best) in sums.iter_mut().zip(best) {
        *sum += best;
    }
    Ok(())
}
