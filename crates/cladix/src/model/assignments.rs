use cladix_assign::Placement;
use cladix_core::{Partition, counted};

use crate::Dataset;

/// The most clusters whose counts are given one by one.
const MOST_SHOWN: usize = 20;

/// New items and their places.
#[derive(Debug)]
pub struct Assignments {
    /// The items as they were compared, with the notes of reading and preparing them.
    pub dataset: Dataset,
    /// The place of each, with the clusters numbered as in the model.
    pub placements: Vec<Placement>,
}

impl Assignments {
    /// The items that share a cluster. A partition has its own numbers for them.
    pub fn partition(&self) -> Partition {
        Partition::from_optional_keys(self.placements.iter().map(|placement| placement.cluster))
    }

    /// Where the items went, such as "5 items: 4 to cluster 1, 1 to cluster 3; 2 novel".
    pub fn describe(&self) -> String {
        let mut counts = std::collections::BTreeMap::new();
        for cluster in self.placements.iter().filter_map(|placement| placement.cluster) {
            *counts.entry(cluster + 1).or_insert(0) += 1;
        }
        let assigned: usize = counts.values().sum();
        let mut parts: Vec<_> = match counts.len() {
            ..=MOST_SHOWN => counts
                .iter()
                .map(|(cluster, count)| format!("{count} to cluster {cluster}"))
                .collect(),
            clusters => vec![format!("{assigned} to {clusters} clusters")],
        };
        let items = self.placements.len();
        parts.extend((assigned < items).then(|| format!("{} unassigned", items - assigned)));
        let novel = self.placements.iter().filter(|placement| placement.is_novel).count();
        format!("{}: {}; {novel} novel", counted(items, "item"), parts.join(", "))
    }
}
