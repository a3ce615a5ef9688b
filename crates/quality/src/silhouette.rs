//! The silhouette of Rousseeuw (1987).

use cladix_core::{Distances, Error, Float, Partition};

use crate::sweep::{Detail, sweep};

/// How much closer items are to their own cluster than to the next, from −1 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Silhouette {
    /// The mean over all items that are in a cluster.
    pub mean: f64,
    /// The mean in each cluster.
    pub clusters: Vec<f64>,
    /// The width of each item: 0 for one that is alone, and NaN for one that is unassigned.
    pub items: Vec<f64>,
}

/// The silhouette, in O(n²) time and linear memory. `None` for one cluster, or one for each item.
///
/// # Errors
/// The partition has another number of items, or a distance is invalid.
///
/// ```
/// use cladix_quality::{Condensed, Partition, silhouette};
///
/// // The points 0, 1, 4 and 10 on a line, of which 4 is unassigned.
/// let distances = Condensed::new(vec![1.0, 4.0, 10.0, 3.0, 9.0, 6.0])?;
/// let clusters = Partition::from_optional_keys([Some('a'), Some('a'), None, Some('b')]);
/// let widths = silhouette(&distances, &clusters)?.unwrap();
/// assert!(widths.items[0] == 0.9 && widths.items[2].is_nan());
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub fn silhouette<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
) -> Result<Option<Silhouette>, Error> {
    let mut widths = vec![f64::NAN; partition.items()];
    sweep(distances, partition, Detail::Sums, &mut |item, cluster, reach| {
        let sizes = partition.sizes();
        let others = (0..sizes.len()).filter(|&other| other != cluster);
        let means = others.map(|other| reach[other].sum / sizes[other] as f64);
        widths[item] =
            width(reach[cluster].sum, sizes[cluster], means.fold(f64::INFINITY, f64::min));
    })?;
    Ok(Silhouette::of_widths(partition, widths))
}

impl Silhouette {
    fn of_widths(partition: &Partition, widths: Vec<f64>) -> Option<Self> {
        let assigned = partition.items() - partition.unassigned();
        if !(2..assigned).contains(&partition.count()) {
            return None;
        }
        let mut sum = 0.0;
        let mut clusters = vec![0.0; partition.count()];
        for (item, width) in widths.iter().enumerate() {
            if let Some(cluster) = partition.cluster_of(item) {
                sum += width;
                clusters[cluster] += width / partition.sizes()[cluster] as f64;
            }
        }
        Some(Self { mean: sum / assigned as f64, clusters, items: widths })
    }
}

/// The width of an item from the `sum` of its distances within its cluster of this `size`, and its mean
/// distance to the `next` cluster.
pub fn width(sum: f64, size: usize, next: f64) -> f64 {
    let within = sum / (size - 1) as f64;
    let width = (next - within) / next.max(within);
    if width.is_finite() { width } else { 0.0 }
}
