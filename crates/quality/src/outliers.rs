//! Which cuts are worth choosing among. A few far items, split off alone, have the best silhouette
//! of all, and say nothing of the rest.

use crate::Nest;

/// A cluster with less than one in this many of the items is outliers.
const OUTLIERS_ONE_IN: f64 = 100.0;
/// Sums of weights are rounded, which must not decide for a cluster that is exactly at a limit.
const NEARLY_ALL: f64 = 1.0 - 1e-10;

/// How one of several partitions stands in a choice among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// The items in clusters of under 1% of all. Where such clusters hold most items they are the
    /// rule, and there are no outliers.
    pub outliers: usize,
    /// The number of the other clusters, which are the real ones.
    pub real_clusters: usize,
    /// Whether it has two real clusters, and is more than a coarser partition with outliers split off.
    pub is_candidate: bool,
}

impl Nest {
    /// The standing of each partition, in linear time.
    ///
    /// ```
    /// use cladix_quality::{Nest, Partition};
    ///
    /// let one_off = Partition::from_numbers((0..200).map(|item| usize::from(item == 0)));
    /// let standing = Nest::of_partitions(200, &[&one_off])?[0].standings()[0];
    /// assert_eq!((standing.outliers, standing.is_candidate), (1, false));
    /// # Ok::<(), cladix_core::Error>(())
    /// ```
    pub fn standings(&self) -> Vec<Standing> {
        let mut is_wanted = vec![false; self.joins.len() + 1];
        for &count in self.counts() {
            is_wanted[self.level(count)] = true;
        }
        let assigned = self.assigned();
        let is_real = |group: usize| is_real(self.group_sizes[group], assigned);
        let mut census = Census::new(self);
        for group in self.groups_at(self.joins.len()) {
            census.add(group);
        }

        let mut by_level = Vec::new();
        let mut has_new_division = true;
        for level in (0..=self.joins.len()).rev() {
            if let Some(&sides) = self.joins.get(level) {
                census.remove(self.parts().count() + level);
                for side in sides {
                    census.add(side);
                }
                has_new_division |= sides.into_iter().all(is_real);
            }
            let count = self.parts().count() - level;
            by_level.push(census.standing(count, has_new_division));
            has_new_division &= !is_wanted[level];
        }
        by_level.reverse();
        self.counts().iter().map(|&count| by_level[self.level(count)]).collect()
    }
}

pub fn is_real(size: f64, assigned: f64) -> bool {
    size * OUTLIERS_ONE_IN >= assigned * NEARLY_ALL
}

/// The real clusters of one partition.
struct Census<'a> {
    /// The weight and the number of the items of each group, and of all that are assigned.
    group_sizes: &'a [f64],
    group_items: Vec<usize>,
    assigned: f64,
    assigned_items: usize,
    clusters: usize,
    size: f64,
    items: usize,
}

impl<'a> Census<'a> {
    fn new(nest: &'a Nest) -> Self {
        let mut group_items = nest.parts().sizes().to_vec();
        let assigned_items = group_items.iter().sum();
        for &[left, right] in &nest.joins {
            group_items.push(group_items[left] + group_items[right]);
        }
        Self {
            group_sizes: &nest.group_sizes,
            group_items,
            assigned: nest.assigned(),
            assigned_items,
            clusters: 0,
            size: 0.0,
            items: 0,
        }
    }

    fn add(&mut self, group: usize) {
        if is_real(self.group_sizes[group], self.assigned) {
            self.clusters += 1;
            self.size += self.group_sizes[group];
            self.items += self.group_items[group];
        }
    }

    fn remove(&mut self, group: usize) {
        if is_real(self.group_sizes[group], self.assigned) {
            self.clusters -= 1;
            self.size -= self.group_sizes[group];
            self.items -= self.group_items[group];
        }
    }

    fn standing(&self, count: usize, has_new_division: bool) -> Standing {
        if 2.0 * self.size < self.assigned * NEARLY_ALL {
            return Standing { outliers: 0, real_clusters: count, is_candidate: true };
        }
        Standing {
            outliers: self.assigned_items - self.items,
            real_clusters: self.clusters,
            is_candidate: self.clusters > 1 && has_new_division,
        }
    }
}
