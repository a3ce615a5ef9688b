use cladix_core::Partition;
use cladix_io::Listing;

use crate::Analysis;

impl Analysis {
    /// The label and the cluster, from 1, of each item.
    pub fn assignments(&self, partition: &Partition) -> Listing {
        let items = self.labels().iter().zip(partition.clusters());
        let rows = items.map(|(label, cluster)| [label.as_str().into(), (cluster + 1).into()]);
        Listing::new(["label", "cluster"], rows)
    }
}
