use std::collections::HashMap;
use std::hash::Hash;

use crate::counted;

const MOST_SIZES_SHOWN: usize = 20;

/// Items sorted into clusters, which are numbered from 0 by their first item. An item may be
/// unassigned, and is then in no cluster.
///
/// ```
/// use cladix_core::Partition;
///
/// let partition = Partition::from_keys(["b", "a", "b"]);
/// assert_eq!(partition.clusters(), [0, 1, 0]);
/// assert_eq!(partition.sizes(), [2, 1]);
///
/// let with_noise = Partition::from_optional_keys([None, Some("a"), Some("a")]);
/// assert_eq!((with_noise.cluster_of(0), with_noise.cluster_of(1)), (None, Some(0)));
/// assert_eq!((with_noise.sizes(), with_noise.unassigned()), (&[2][..], 1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    clusters: Vec<usize>,
    sizes: Vec<usize>,
}

impl Partition {
    /// What [`Partition::clusters`] holds for an item that is in no cluster.
    pub const UNASSIGNED: usize = usize::MAX;

    /// Items with equal keys share a cluster.
    pub fn from_keys<K: Eq + Hash>(keys: impl IntoIterator<Item = K>) -> Self {
        Self::from_optional_keys(keys.into_iter().map(Some))
    }

    /// Items with equal keys share a cluster, and those without a key are unassigned.
    pub fn from_optional_keys<K: Eq + Hash>(keys: impl IntoIterator<Item = Option<K>>) -> Self {
        let mut numbers = HashMap::new();
        Self::from_numbers(keys.into_iter().map(|key| {
            let next = numbers.len();
            key.map_or(Self::UNASSIGNED, |key| *numbers.entry(key).or_insert(next))
        }))
    }

    /// [`Partition::from_keys`] without hashing, in memory that follows the largest number. An item
    /// numbered [`Partition::UNASSIGNED`] stays so.
    pub fn from_numbers(numbers: impl IntoIterator<Item = usize>) -> Self {
        let mut renamed = Vec::new();
        let mut sizes = Vec::new();
        let clusters = numbers.into_iter().map(|number| {
            if number == Self::UNASSIGNED {
                return number;
            }
            renamed.resize(renamed.len().max(number + 1), Self::UNASSIGNED);
            if renamed[number] == Self::UNASSIGNED {
                renamed[number] = sizes.len();
                sizes.push(0);
            }
            sizes[renamed[number]] += 1;
            renamed[number]
        });
        Self { clusters: clusters.collect(), sizes }
    }

    /// The cluster of each item, or [`Partition::UNASSIGNED`].
    pub fn clusters(&self) -> &[usize] {
        &self.clusters
    }

    /// The cluster of `item`, unless it is unassigned.
    pub fn cluster_of(&self, item: usize) -> Option<usize> {
        Some(self.clusters[item]).filter(|&cluster| cluster != Self::UNASSIGNED)
    }

    /// [`Partition::cluster_of`] for each item in turn.
    pub fn iter(&self) -> impl Iterator<Item = Option<usize>> {
        (0..self.items()).map(|item| self.cluster_of(item))
    }

    /// The number of items, whether assigned or not.
    pub fn items(&self) -> usize {
        self.clusters.len()
    }

    /// The number of items that are in no cluster.
    pub fn unassigned(&self) -> usize {
        self.items() - self.sizes.iter().sum::<usize>()
    }

    /// The number of items in each cluster.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The clusters and their sizes in words, such as "3 clusters, of 12, 30 and 8 items". Of many,
    /// it gives the largest sizes and the range of the rest.
    pub fn describe(&self) -> String {
        let sizes = if self.count() <= MOST_SIZES_SHOWN {
            self.sizes_in_turn()
        } else {
            self.sizes_by_rank()
        };
        let unassigned = match self.unassigned() {
            0 => String::new(),
            count => format!("; {count} unassigned"),
        };
        format!("{}{sizes}{unassigned}", counted(self.count(), "cluster"))
    }

    fn sizes_in_turn(&self) -> String {
        match self.sizes[..] {
            [] => String::new(),
            [only] => format!(", of {}", counted(only, "item")),
            [ref first @ .., last] => format!(", of {} and {last} items", listed(first)),
        }
    }

    fn sizes_by_rank(&self) -> String {
        let mut sizes = self.sizes.clone();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let (largest, rest) = sizes.split_at(MOST_SIZES_SHOWN / 2);
        let range = match (rest[rest.len() - 1], rest[0]) {
            (least, most) if least == most => most.to_string(),
            (least, most) => format!("{least} to {most}"),
        };
        format!(
            ", the largest of {} items and the other {} of {range}",
            listed(largest),
            rest.len()
        )
    }

    /// The items of each cluster, ascending.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members: Vec<_> = self.sizes.iter().map(|&size| Vec::with_capacity(size)).collect();
        for item in 0..self.items() {
            if let Some(cluster) = self.cluster_of(item) {
                members[cluster].push(item);
            }
        }
        members
    }

    /// The partition of just these `items`, in this order.
    pub fn select(&self, items: &[usize]) -> Self {
        Self::from_numbers(items.iter().map(|&item| self.clusters[item]))
    }
}

fn listed(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_description_gives_the_sizes() {
        let described = |sizes: &[usize]| {
            let clusters = sizes.iter().enumerate().flat_map(|(at, &size)| vec![at; size]);
            Partition::from_numbers(clusters).describe()
        };
        assert_eq!(described(&[1]), "1 cluster, of 1 item");
        assert_eq!(described(&[2, 5, 1]), "3 clusters, of 2, 5 and 1 items");
        assert_eq!(
            described(&Vec::from_iter(1..=21)),
            "21 clusters, the largest of 21, 20, 19, 18, 17, 16, 15, 14, 13, 12 items and the other \
             11 of 1 to 11"
        );
        assert_eq!(
            Partition::from_optional_keys([None::<u8>]).describe(),
            "0 clusters; 1 unassigned"
        );
    }
}
