//! Which cuts are worth choosing among. A few far items, split off alone, have the best silhouette
//! of all, and say nothing of the rest.

use crate::Nest;

/// A cluster with less than one in this many of the items is outliers.
const OUTLIERS_ONE_IN: usize = 100;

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
        let mut census = Census::default();
        for group in self.groups_at(self.joins.len()) {
            census.add(self.group_sizes[group], assigned);
        }

        let mut by_level = Vec::new();
        let mut has_new_division = true;
        for level in (0..=self.joins.len()).rev() {
            if let Some(&sides) = self.joins.get(level) {
                census.remove(self.group_sizes[self.parts().count() + level], assigned);
                for side in sides {
                    census.add(self.group_sizes[side], assigned);
                }
                has_new_division |= sides.into_iter().all(is_real);
            }
            let count = self.parts().count() - level;
            by_level.push(census.standing(count, assigned, has_new_division));
            has_new_division &= !is_wanted[level];
        }
        by_level.reverse();
        self.counts().iter().map(|&count| by_level[self.level(count)]).collect()
    }
}

pub fn is_real(size: usize, assigned: usize) -> bool {
    size * OUTLIERS_ONE_IN >= assigned
}

/// The real clusters of one partition.
#[derive(Default)]
struct Census {
    clusters: usize,
    items: usize,
}

impl Census {
    fn add(&mut self, size: usize, assigned: usize) {
        if is_real(size, assigned) {
            self.clusters += 1;
            self.items += size;
        }
    }

    fn remove(&mut self, size: usize, assigned: usize) {
        if is_real(size, assigned) {
            self.clusters -= 1;
            self.items -= size;
        }
    }

    fn standing(&self, count: usize, assigned: usize, has_new_division: bool) -> Standing {
        if 2 * self.items < assigned {
            return Standing { outliers: 0, real_clusters: count, is_candidate: true };
        }
        Standing {
            outliers: assigned - self.items,
            real_clusters: self.clusters,
            is_candidate: self.clusters > 1 && has_new_division,
        }
    }
}
