//! How much each item counts.

use cladix_core::{Error, Partition};

/// A positive weight for each item, or none. A weight of 3 gives what three copies of the item would.
///
/// Where the number of observations matters, as in a test value, weights whose mean is below 1 are
/// first raised to a mean of 1: shares that sum to 1 are not a single observation.
///
/// ```
/// use cladix_quality::{Condensed, Partition, weighted_medoids};
///
/// // The points 0, 1 and 3 on a line.
/// let distances = Condensed::new(vec![1.0, 3.0, 2.0])?;
/// let weights = Some(&[1.0, 1.0, 5.0][..]).into();
/// assert_eq!(weighted_medoids(&distances, &Partition::from_numbers([0; 3]), weights)?, [2]);
/// # Ok::<(), cladix_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weights<'a>(Option<&'a [f64]>);

impl<'a> From<Option<&'a [f64]>> for Weights<'a> {
    fn from(weights: Option<&'a [f64]>) -> Self {
        Self(weights)
    }
}

impl<'a> Weights<'a> {
    /// Each item counts once.
    pub const EQUAL: Self = Self(None);

    /// The weights, unless each item counts once.
    pub fn as_slice(self) -> Option<&'a [f64]> {
        self.0
    }

    /// The weight of one `item`.
    #[inline]
    pub fn of(self, item: usize) -> f64 {
        self.0.map_or(1.0, |weights| weights[item])
    }

    /// The weight of each cluster.
    pub fn of_clusters(self, partition: &Partition) -> Vec<f64> {
        let Some(weights) = self.0 else {
            return partition.sizes().iter().map(|&size| size as f64).collect();
        };
        let mut sums = vec![0.0; partition.count()];
        for (cluster, weight) in partition.iter().zip(weights) {
            if let Some(cluster) = cluster {
                sums[cluster] += weight;
            }
        }
        sums
    }

    /// The weights of just these `items`, in this order.
    pub fn select(self, items: &[usize]) -> Option<Vec<f64>> {
        self.0.map(|weights| items.iter().map(|&item| weights[item]).collect())
    }

    /// The part of an item's weight that is the item itself, and not its copies.
    pub(crate) fn of_one_copy(self, item: usize) -> f64 {
        self.of(item).min(1.0)
    }

    /// The observations that a unit of weight makes among the assigned items.
    pub(crate) fn copies_per_unit(self, partition: &Partition) -> f64 {
        let assigned = partition.items() - partition.unassigned();
        (assigned as f64 / self.of_clusters(partition).iter().sum::<f64>()).max(1.0)
    }

    /// The observations that the assigned items make.
    pub(crate) fn observations(self, partition: &Partition) -> f64 {
        let assigned = partition.items() - partition.unassigned();
        self.of_clusters(partition).iter().sum::<f64>().max(assigned as f64)
    }

    pub(crate) fn check(self, items: usize) -> Result<(), Error> {
        Error::check_count("weights", items, self.0.map_or(items, <[f64]>::len))
    }
}
