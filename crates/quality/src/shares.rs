//! The categories that set each cluster apart.

use cladix_core::{Error, Partition};

use crate::Weights;
use crate::hypergeometric::Fourfold;

/// How common one category is in one cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    /// The category.
    pub category: usize,
    /// The share of the cluster that has it.
    pub share: f64,
    /// The share of all items in a cluster that have it.
    pub overall: f64,
    /// The difference, in sample standard deviations of having it.
    pub z: f64,
    /// The normal deviate that is as rare as this share would be in a cluster drawn at random, as in
    /// FactoMineR's `catdes`. It is negative for a share below the overall one.
    pub test_value: f64,
}

/// The shares of categories in one cluster at a time. An item may have any number of categories: one
/// for each of several columns, or the words of a text.
///
/// ```
/// use cladix_quality::{Partition, Shares, Weights};
///
/// let sexes = [0, 0, 0, 1, 1, 0];
/// let clusters = Partition::from_numbers([0, 0, 0, 1, 1, 1]);
/// let shares = Shares::new(sexes.map(|sex| [sex]), &clusters, Weights::EQUAL)?;
/// let [only] = shares.present_in(0)[..] else { panic!("the cluster has one sex") };
/// assert_eq!((only.category, only.share, only.overall), (0, 1.0, 4.0 / 6.0));
/// assert!(shares.in_categories(0, &[1])[0].test_value < 0.0);
/// # Ok::<(), cladix_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shares {
    /// For each cluster, the categories that it has, ascending, each with its count of observations.
    counts: Vec<Vec<(usize, f64)>>,
    sizes: Vec<f64>,
    totals: Vec<f64>,
    observations: f64,
}

impl Shares {
    /// Counts the `categories` of each item in turn, in time and memory linear in them. They are numbered
    /// from 0, and an item has each at most once.
    ///
    /// # Errors
    /// The partition or the weights are of another number of items.
    pub fn new(
        categories: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
        partition: &Partition,
        weights: Weights,
    ) -> Result<Self, Error> {
        let mut all = Vec::new();
        let mut starts = vec![0];
        for of_item in categories {
            all.extend(of_item);
            starts.push(all.len());
        }
        Error::check_count("items in the partition", starts.len() - 1, partition.items())?;
        weights.check(partition.items())?;

        let copies_per_unit = weights.copies_per_unit(partition);
        let width = all.iter().max().map_or(0, |last| last + 1);
        let mut totals = vec![0.0; width];
        let mut in_cluster = vec![0.0; width];
        let mut counts = Vec::new();
        let mut sizes = Vec::new();
        for members in partition.members() {
            let mut present = Vec::new();
            let mut size = 0.0;
            for item in members {
                let copies = weights.of(item) * copies_per_unit;
                size += copies;
                for &category in &all[starts[item]..starts[item + 1]] {
                    present.extend((in_cluster[category] == 0.0).then_some(category));
                    in_cluster[category] += copies;
                }
            }
            present.sort_unstable();
            let take = |category: usize| {
                totals[category] += in_cluster[category];
                (category, std::mem::take(&mut in_cluster[category]))
            };
            counts.push(present.into_iter().map(take).collect());
            sizes.push(size);
        }
        Ok(Self { counts, observations: sizes.iter().sum(), sizes, totals })
    }

    /// The observations that have each category, up to the last that any item has.
    pub fn totals(&self) -> &[f64] {
        &self.totals
    }

    /// The shares of the categories that a `cluster` has, unless every item has them.
    pub fn present_in(&self, cluster: usize) -> Vec<Share> {
        let counts = self.counts[cluster].iter();
        counts.filter_map(|&(category, count)| self.share(cluster, category, count)).collect()
    }

    /// The shares of a `cluster` in those of these `categories` that some items have and others lack.
    pub fn in_categories(&self, cluster: usize, categories: &[usize]) -> Vec<Share> {
        let counts = &self.counts[cluster];
        let share = |&category: &usize| {
            let place = counts.binary_search_by_key(&category, |&(category, _)| category);
            self.share(cluster, category, place.map_or(0.0, |place| counts[place].1))
        };
        categories.iter().filter_map(share).collect()
    }

    fn share(&self, cluster: usize, category: usize, count: f64) -> Option<Share> {
        let size = self.sizes[cluster];
        let total = *self.totals.get(category)?;
        let share = count / size;
        let overall = total / self.observations;
        let variance = overall * (1.0 - overall) * self.observations / (self.observations - 1.0);
        let z = (share - overall) / variance.sqrt();
        let whole = |count: f64| count.round().max(0.0);
        let fourfold = Fourfold {
            inside: [count, size - count].map(whole),
            outside: [total - count, self.observations - size - total + count].map(whole),
        };
        let test_value = z.is_finite().then(|| fourfold.test_value())?;
        Some(Share { category, share, overall, z, test_value })
    }
}
