//! What one pass over the distances collects for all the partitions of a nest.
//!
//! Each item walks down from the coarsest partition to the finest. When another cluster divides, one
//! of its sides is at least as near as the whole was, so the nearest cluster is a running minimum, and
//! a partition costs an item one step whatever its number of clusters.

use cladix_core::memory::Bytes;
use cladix_core::{Error, Partition};

use crate::outliers::is_real;
use crate::silhouette::width;
use crate::sweep::Reach;
use crate::{Nest, Weights};

/// The sums for one partition. An item counts for as many as it stands for.
#[derive(Clone)]
pub struct Level {
    pub width_sum: f64,
    /// The same if no item is measured against its own copies.
    pub distinct_width_sum: f64,
    pub separation: f64,
    pub diameter: f64,
    /// The width of each judged item, or nothing if they are not wanted.
    pub widths: Vec<f64>,
}

/// The sum of the widths in a partition whose outliers have none, and are nobody's next cluster. No
/// item is measured against its own copies.
pub struct WithoutOutliers {
    pub level: usize,
    real_groups: Vec<usize>,
    pub width_sum: f64,
}

/// What leaves an item's cluster with the item and all its copies.
#[derive(Clone, Copy)]
struct Copies {
    weight: f64,
    /// The change in the sum of its distances, since a sample then stands for other items.
    correction: f64,
}

impl Copies {
    /// The item's width, from its `sum` of distances to a cluster of this `size`.
    fn width_without(self, sum: f64, size: f64, next: f64) -> f64 {
        width(sum + self.correction, size - self.weight, next)
    }
}

pub struct Descent<'a> {
    nest: &'a Nest,
    /// The weight of each judged item, and of those in each part.
    weights: Weights<'a>,
    judged_sizes: Vec<f64>,
    coarsest: Vec<usize>,
    /// By the number of joins.
    pub levels: Vec<Level>,
    pub without_outliers: Vec<WithoutOutliers>,
    /// The sum of the squared distances over all ordered pairs, and over those within each group.
    pub all_squares: f64,
    pub inner_squares: Vec<f64>,
    /// For each part, and for each of its items in turn: its weight, and then the sum of squares to each
    /// of its holders.
    item_squares: Vec<Vec<f64>>,
    /// Of the present item: its reach to each group, and the groups that hold it.
    reach: Vec<Reach>,
    holders: Vec<usize>,
}

impl<'a> Descent<'a> {
    /// `judged` has the parts of the items that will be added, which may be a sample.
    pub fn new(
        nest: &'a Nest,
        judged: &Partition,
        weights: Weights<'a>,
        keeps_widths: bool,
    ) -> Result<Self, Error> {
        let room = |part: usize| judged.sizes()[part] * (1 + nest.holders(part).count());
        let rooms: Vec<_> = (0..judged.count()).map(room).collect();
        Bytes::of::<f64>(rooms.iter().sum::<usize>() as u128).check_available()?;

        let unseen = Level {
            width_sum: 0.0,
            distinct_width_sum: 0.0,
            separation: f64::INFINITY,
            diameter: 0.0,
            widths: Vec::new(),
        };
        let mut levels = vec![unseen; nest.joins.len() + 1];
        if keeps_widths {
            for &count in nest.counts() {
                levels[nest.level(count)].widths = vec![f64::NAN; judged.items()];
            }
        }
        Ok(Self {
            nest,
            weights,
            judged_sizes: weights.of_clusters(judged),
            coarsest: nest.groups_at(nest.joins.len()).collect(),
            levels,
            without_outliers: candidates_with_outliers(nest),
            all_squares: 0.0,
            inner_squares: vec![0.0; nest.group_sizes.len()],
            item_squares: rooms.into_iter().map(Vec::with_capacity).collect(),
            reach: Vec::new(),
            holders: Vec::new(),
        })
    }

    /// The number of items that a judged `item` of `part` stands for.
    pub fn weight(&self, item: usize, part: usize) -> f64 {
        self.nest.group_sizes[part] / self.judged_sizes[part] * self.weights.of(item)
    }

    /// Adds an `item` of `part` from its reach to the judged items of each part, and returns its reach
    /// to all of them.
    pub fn add(&mut self, item: usize, part: usize, to_judged: &[Reach]) -> &[Reach] {
        let itself = self.weights.of_one_copy(item);
        self.reach_all_groups(part, itself, to_judged);
        self.holders.clear();
        self.holders.extend(self.nest.holders(part));
        let weight = self.weight(item, part);
        self.item_squares[part].push(weight);
        for &group in &self.holders {
            self.inner_squares[group] += weight * self.reach[group].squares;
            self.item_squares[part].push(self.reach[group].squares);
        }
        for &group in &self.coarsest {
            self.all_squares += weight * self.reach[group].squares;
        }
        let own_weight = self.weights.of(item);
        let sum_without = to_judged[part].sum * self.others_per_judged(part, own_weight);
        let copies = Copies { weight: own_weight, correction: sum_without - self.reach[part].sum };
        self.descend(item, itself, copies, weight);
        self.add_without_outliers(copies, weight);
        &self.reach[..to_judged.len()]
    }

    fn reach_all_groups(&mut self, home: usize, itself: f64, to_judged: &[Reach]) {
        self.reach.clear();
        for (part, reach) in to_judged.iter().enumerate() {
            // An item is not among those that it is measured against.
            let itself = if part == home { itself } else { 0.0 };
            self.reach.push(reach.times(self.others_per_judged(part, itself)));
        }
        for &[left, right] in &self.nest.joins {
            self.reach.push(self.reach[left].join(self.reach[right]));
        }
    }

    /// The items of `part` that a judged one stands for, once the weight of an item `itself` is taken out.
    fn others_per_judged(&self, part: usize, itself: f64) -> f64 {
        let others = self.nest.group_sizes[part] - itself;
        let judged_others = self.judged_sizes[part] - itself;
        if judged_others > 0.0 { others / judged_others } else { 0.0 }
    }

    fn descend(&mut self, item: usize, itself: f64, copies: Copies, weight: f64) {
        let Self { nest, reach, holders, levels, coarsest, .. } = self;
        let mut depth = holders.len() - 1;
        let mut next = f64::INFINITY;
        let mut separation = f64::INFINITY;
        for (level, sums) in levels.iter_mut().enumerate().rev() {
            let new_groups = nest.joins.get(level).map_or(&coarsest[..], |sides| sides);
            if holders[depth] == nest.parts().count() + level {
                depth -= 1;
            }
            let home = holders[depth];
            for &other in new_groups.iter().filter(|&&group| group != home) {
                next = next.min(reach[other].sum / nest.group_sizes[other]);
                separation = separation.min(reach[other].least);
            }
            let size = nest.group_sizes[home];
            let width = width(reach[home].sum, size - itself, next);
            sums.width_sum += weight * width;
            sums.distinct_width_sum += weight * copies.width_without(reach[home].sum, size, next);
            sums.separation = sums.separation.min(separation);
            sums.diameter = sums.diameter.max(reach[home].most);
            if let Some(kept) = sums.widths.get_mut(item) {
                *kept = width;
            }
        }
    }

    fn add_without_outliers(&mut self, copies: Copies, weight: f64) {
        let Self { nest, reach, holders, .. } = self;
        let sizes = &nest.group_sizes;
        for partition in &mut self.without_outliers {
            let made = nest.parts().count() + partition.level;
            let home = holders[holders.partition_point(|&group| group < made) - 1];
            if !partition.real_groups.contains(&home) {
                continue;
            }
            let others = partition.real_groups.iter().filter(|&&group| group != home);
            let means = others.map(|&group| reach[group].sum / sizes[group]);
            let next = means.fold(f64::INFINITY, f64::min);
            partition.width_sum +=
                weight * copies.width_without(reach[home].sum, sizes[home], next);
        }
    }

    /// The mean squared distance of each group's items from its centroid.
    pub fn variances(&self) -> Vec<f64> {
        let groups = self.inner_squares.iter().zip(&self.nest.group_sizes);
        groups.map(|(squares, &size)| squares / size / size / 2.0).collect()
    }

    /// The mean distance of each group's items from its centroid.
    pub fn scatters(&self) -> Vec<f64> {
        let variances = self.variances();
        let mut scatters = vec![0.0; variances.len()];
        for (part, squares) in self.item_squares.iter().enumerate() {
            let holders: Vec<_> = self.nest.holders(part).collect();
            for item in squares.chunks_exact(1 + holders.len()) {
                let weight = item[0];
                for (&group, squares) in holders.iter().zip(&item[1..]) {
                    let size = self.nest.group_sizes[group];
                    let from_centroid = (squares / size - variances[group]).max(0.0).sqrt();
                    scatters[group] += weight * from_centroid / size;
                }
            }
        }
        scatters
    }
}

fn candidates_with_outliers(nest: &Nest) -> Vec<WithoutOutliers> {
    let assigned = nest.assigned();
    let mut candidates = Vec::new();
    for (&count, standing) in nest.counts().iter().zip(nest.standings()) {
        if standing.is_candidate && standing.outliers > 0 {
            let level = nest.level(count);
            let real =
                nest.groups_at(level).filter(|&group| is_real(nest.group_sizes[group], assigned));
            candidates.push(WithoutOutliers { level, real_groups: real.collect(), width_sum: 0.0 });
        }
    }
    candidates
}
