use std::collections::HashMap;
use std::hash::Hash;

/// Items sorted into clusters, which are numbered from 0 by their first item.
///
/// ```
/// let partition = cladix_core::Partition::from_keys(["b", "a", "b"]);
/// assert_eq!(partition.clusters(), [0, 1, 0]);
/// assert_eq!(partition.sizes(), [2, 1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    clusters: Vec<usize>,
    sizes: Vec<usize>,
}

impl Partition {
    /// Items with equal keys share a cluster.
    pub fn from_keys<K: Eq + Hash>(keys: impl IntoIterator<Item = K>) -> Self {
        let mut numbers = HashMap::new();
        Self::from_numbers(keys.into_iter().map(|key| {
            let next = numbers.len();
            *numbers.entry(key).or_insert(next)
        }))
    }

    /// [`Partition::from_keys`] without hashing, in memory that follows the largest number.
    pub fn from_numbers(numbers: impl IntoIterator<Item = usize>) -> Self {
        let mut renamed = Vec::new();
        let mut sizes = Vec::new();
        let clusters = numbers.into_iter().map(|number| {
            renamed.resize(renamed.len().max(number + 1), usize::MAX);
            if renamed[number] == usize::MAX {
                renamed[number] = sizes.len();
                sizes.push(0);
            }
            sizes[renamed[number]] += 1;
            renamed[number]
        });
        Self { clusters: clusters.collect(), sizes }
    }

    /// The cluster of each item.
    pub fn clusters(&self) -> &[usize] {
        &self.clusters
    }

    /// The number of items in each cluster.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The items of each cluster, ascending.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members: Vec<_> = self.sizes.iter().map(|&size| Vec::with_capacity(size)).collect();
        for (item, &cluster) in self.clusters.iter().enumerate() {
            members[cluster].push(item);
        }
        members
    }

    /// The partition of just these `items`, in this order.
    pub fn select(&self, items: &[usize]) -> Self {
        Self::from_numbers(items.iter().map(|&item| self.clusters[item]))
    }
}
