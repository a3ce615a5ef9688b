//! Partitions of which each divides the clusters of the one before, as the cuts of a tree do.

use std::ops::AddAssign;

use cladix_core::{Error, Merges, Partition};
use cladix_tree::Cut;

use crate::Weights;

/// The parent of a group that no join takes.
const NO_PARENT: usize = usize::MAX;

/// Nested partitions, in memory that follows the items plus the clusters, and not their product.
///
/// The clusters of the finest partition are its *parts*. Joining two at a time gives the others. A
/// *group* is a part or the result of a join, numbered as the nodes of a linkage matrix are.
///
/// ```
/// use cladix_quality::{Nest, Tree};
///
/// let merges = Tree::from_newick("(((a:1,b:1):1,c:2):1,d:3);")?.merges()?;
/// let nest = Nest::of_merges(&merges, vec![2, 3])?;
/// assert_eq!((nest.sizes(2), nest.sizes(3)), (vec![3, 1], vec![2, 1, 1]));
/// # Ok::<(), cladix_tree::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Nest {
    parts: Partition,
    counts: Vec<usize>,
    pub(crate) joins: Vec<[usize; 2]>,
    weights: Option<Vec<f64>>,
    /// The number of items in each group, each counted as its weight says.
    pub(crate) group_sizes: Vec<f64>,
    parents: Vec<usize>,
}

impl Nest {
    /// The cuts of a tree into these `counts` of clusters, in linear time.
    ///
    /// # Errors
    /// A count is 0 or above the number of items.
    pub fn of_merges(merges: &Merges, counts: Vec<usize>) -> Result<Self, cladix_tree::Error> {
        let items = merges.items();
        if let Some(&count) = counts.iter().find(|count| !(1..=items).contains(count)) {
            return Err(cladix_tree::Error::BadCount { count, items });
        }
        let most = counts.iter().copied().max().unwrap_or(1);
        let fewest = counts.iter().copied().min().unwrap_or(1);
        let parts = Cut::Count(most).of(merges)?.partition;
        let mut group_of_node = parts.clusters().to_vec();
        let mut nest = Self::unjoined(parts, counts);
        for (row, merge) in merges[..items - fewest].iter().enumerate() {
            let sides = [merge.left, merge.right].map(|node| group_of_node[node]);
            let is_within_a_part = row < items - most;
            group_of_node.push(if is_within_a_part { sides[0] } else { nest.join(sides) });
        }
        Ok(nest)
    }

    /// One nest of all the `partitions` if they are nested, and otherwise one for each.
    ///
    /// # Errors
    /// A partition is not of so many `items`.
    pub fn of_partitions(items: usize, partitions: &[&Partition]) -> Result<Vec<Self>, Error> {
        for partition in partitions {
            Error::check_count("items in the partition", items, partition.items())?;
        }
        let alone =
            |&partition: &&Partition| Self::unjoined(partition.clone(), vec![partition.count()]);
        Ok(match Self::of_nested(partitions) {
            Some(nest) => vec![nest],
            None => partitions.iter().map(alone).collect(),
        })
    }

    fn of_nested(partitions: &[&Partition]) -> Option<Self> {
        let mut by_count = partitions.to_vec();
        by_count.sort_by_key(|partition| partition.count());
        let mut finer = by_count.pop()?;
        let counts = partitions.iter().map(|partition| partition.count()).collect();
        let mut nest = Self::unjoined(finer.clone(), counts);
        let mut groups: Vec<_> = (0..finer.count()).collect();
        while let Some(coarser) = by_count.pop() {
            let mut joined: Vec<Option<usize>> = vec![None; coarser.count()];
            for (group, home) in groups.into_iter().zip(homes(finer, coarser)?) {
                joined[home] = Some(joined[home].map_or(group, |other| nest.join([other, group])));
            }
            groups = joined.into_iter().flatten().collect();
            finer = coarser;
        }
        Some(nest)
    }

    fn unjoined(parts: Partition, counts: Vec<usize>) -> Self {
        let group_sizes = Weights::EQUAL.of_clusters(&parts);
        let parents = vec![NO_PARENT; parts.count()];
        Self { parts, counts, joins: Vec::new(), weights: None, group_sizes, parents }
    }

    /// The same partitions, to be judged with items that count as these `weights` say.
    ///
    /// # Errors
    /// The weights are of another number of items.
    pub fn weighted(mut self, weights: Weights) -> Result<Self, Error> {
        weights.check(self.parts.items())?;
        self.weights = weights.as_slice().map(Vec::from);
        self.group_sizes = weights.of_clusters(&self.parts);
        for &[left, right] in &self.joins {
            self.group_sizes.push(self.group_sizes[left] + self.group_sizes[right]);
        }
        Ok(self)
    }

    /// How much each item counts.
    pub fn weights(&self) -> Weights<'_> {
        self.weights.as_deref().into()
    }

    fn join(&mut self, sides: [usize; 2]) -> usize {
        let group = self.parents.len();
        for side in sides {
            self.parents[side] = group;
        }
        self.parents.push(NO_PARENT);
        self.group_sizes.push(self.group_sizes[sides[0]] + self.group_sizes[sides[1]]);
        self.joins.push(sides);
        group
    }

    /// The finest of the partitions.
    pub fn parts(&self) -> &Partition {
        &self.parts
    }

    /// The number of clusters of each partition, in the order in which they were given.
    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    /// The sizes of the clusters of the partition into `count`, in time that follows the parts.
    ///
    /// # Panics
    /// `count` is outside the range of [`Nest::counts`].
    pub fn sizes(&self, count: usize) -> Vec<usize> {
        self.totals(count, self.parts.sizes())
    }

    /// The sums over the clusters of the partition into `count` of a value for each part.
    pub(crate) fn totals<V: Copy + Default + AddAssign>(
        &self,
        count: usize,
        of_parts: &[V],
    ) -> Vec<V> {
        let mut totals = vec![V::default(); count];
        for (&cluster, &value) in self.of_parts(count).clusters().iter().zip(of_parts) {
            totals[cluster] += value;
        }
        totals
    }

    /// The partition into `count` clusters, with the parts as its items.
    pub(crate) fn of_parts(&self, count: usize) -> Partition {
        let parts = self.parts.count();
        let mut tops: Vec<_> = (0..parts + self.level(count)).collect();
        for (join, sides) in self.joins[..self.level(count)].iter().enumerate().rev() {
            for &side in sides {
                tops[side] = tops[parts + join];
            }
        }
        Partition::from_numbers(tops[..parts].iter().copied())
    }

    /// The number of joins that leave `count` clusters.
    pub(crate) fn level(&self, count: usize) -> usize {
        self.parts.count() - count
    }

    /// The groups that are the clusters after `level` joins.
    pub(crate) fn groups_at(&self, level: usize) -> impl Iterator<Item = usize> {
        let made = self.parts.count() + level;
        (0..made).filter(move |&group| self.parents[group] >= made)
    }

    /// A `part` and the groups that hold it, from the smallest up.
    pub(crate) fn holders(&self, part: usize) -> impl Iterator<Item = usize> {
        let parent = |&group: &usize| Some(self.parents[group]).filter(|&up| up != NO_PARENT);
        std::iter::successors(Some(part), parent)
    }

    /// The weight of the items that are in a cluster.
    pub(crate) fn assigned(&self) -> f64 {
        self.group_sizes[..self.parts.count()].iter().sum()
    }
}

/// The cluster of `coarser` that each cluster of `finer` lies in, if each lies in one.
fn homes(finer: &Partition, coarser: &Partition) -> Option<Vec<usize>> {
    let mut homes = vec![None; finer.count()];
    for clusters in finer.iter().zip(coarser.iter()) {
        match clusters {
            (None, None) => {}
            (Some(cluster), Some(home)) if *homes[cluster].get_or_insert(home) == home => {}
            _ => return None,
        }
    }
    homes.into_iter().collect()
}
