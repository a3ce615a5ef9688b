use cladix_core::{Partition, Progress, Silent};
use cladix_tree::{Builder, Clade, Cut, Node, NodeId, Tree};
use rustc_hash::FxHashMap;

use crate::nesting::Nesting;
use crate::replicates::run;
use crate::{Error, Replicate, Replicates};

/// How often each clade occurs among some replicates, in memory that follows the distinct clades.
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
        cladix_core::Error::check_count(
            "items in the partition",
            items,
            clusters.map_or(items, |own| own.clusters().len()),
        )?;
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
            clusters.map_or(Ok(()), |clusters| {
                add_best_jaccard(&mut tally.stability, clusters, &replicate)
            })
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
        for (node, clade) in tree.inner_nodes().zip(&tree.clades(items, self.rooted)[items.len()..])
        {
            let parts = tree.children(node).map(|child| sets[child.index()]);
            let key = parts.clone().fold(Clade::default(), |key, (part, _)| key.join(part));
            let set = *self.set_numbers.entry(key).or_insert_with(|| {
                self.sets.push(parts.map(|(_, set)| set).collect());
                self.sets.len() as u32 - 1
            });
            sets.push((key, set));
            if let &Some(clade) = clade {
                let count = self.clades.entry(clade).or_insert(Count {
                    trees: 0,
                    height: 0.0,
                    length: 0.0,
                    set,
                    complement: clade != key,
                });
                *count = Count {
                    trees: count.trees + 1,
                    height: count.height + height(node),
                    length: count.length + length(node),
                    ..*count
                };
            }
        }
        tree.nodes().zip(items).for_each(|(leaf, &item)| self.leaf_lengths[item] += length(leaf));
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
        for node in tree.inner_nodes() {
            tree.set_support(
                node,
                clades[node.index()].map(|clade| {
                    self.percent(self.clades.get(&clade).map_or(0, |count| count.trees))
                }),
            );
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
            // Clades in over half the trees cannot conflict, so their order is of no account.
            let mut equal: Vec<_> = equal
                .iter()
                .map(|&count| ((2 * count.trees <= self.trees).then(|| self.members(count)), count))
                .collect();
            equal.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            equal.retain(|(members, count)| {
                !nesting.add(&members.clone().unwrap_or_else(|| self.members(count)), *count)
            });
            if cutoff >= 0.5 {
                equal
                    .iter()
                    .flat_map(|(members, _)| members)
                    .for_each(|members| nesting.drop_conflicting(members));
            }
        }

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
            Ok((
                builder.join(children, node)?,
                count.and_then(|count| length(count.length, count.trees)),
            ))
        })?;
        Ok(builder.finish()?.with_rooted(self.rooted))
    }

    /// `Ok` if [`Tally::consensus`] takes this cutoff, for checking it before the long work.
    pub fn check_cutoff(cutoff: f64) -> Result<(), Error> {
        (0.0..=1.0)
            .contains(&cutoff)
            .then_some(())
            .ok_or(Error::BadParameter("the cutoff must be a share from 0 to 1"))
    }

    /// The items of a clade, ascending.
    fn members(&self, count: &Count) -> Vec<u32> {
        let items = self.labels.len() as u32;
        let (mut members, mut stack) = (Vec::new(), vec![count.set]);
        while let Some(set) = stack.pop() {
            members.extend((set < items).then_some(set));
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

fn add_best_jaccard(
    sums: &mut [f64],
    clusters: &Partition,
    replicate: &Replicate,
) -> Result<(), Error> {
    let theirs = replicate.tree.cut(Cut::Count(clusters.count()))?.partition;
    let mut shared = FxHashMap::default();
    for (&item, &other) in replicate.items.iter().zip(theirs.clusters()) {
        *shared.entry((clusters.clusters()[item], other)).or_insert(0) += 1;
    }
    let mut best = vec![0f64; sums.len()];
    for ((own, other), shared) in shared {
        best[own] = best[own]
            .max(shared as f64 / (clusters.sizes()[own] + theirs.sizes()[other] - shared) as f64);
    }
    sums.iter_mut().zip(best).for_each(|(sum, best)| *sum += best);
    Ok(())
}
