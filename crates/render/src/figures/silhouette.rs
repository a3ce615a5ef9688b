//! The silhouette plot of Rousseeuw (1987).

use cladix_core::Partition;

/// How well each item fits its cluster, as a bar, cluster by cluster from the best down.
/// Drawing takes O(n log n) time, and bars thinner than a pixel are averaged.
///
/// ```
/// use cladix_core::{Partition, numbered};
/// use cladix_render::{Figure, SilhouettePlot, Style};
///
/// let figure = SilhouettePlot {
///     widths: &[0.8, 0.6, 0.1],
///     clusters: &Partition::from_numbers([0, 0, 1]),
///     labels: &numbered(3),
/// };
/// assert!(figure.scene(&Style::default())?.texts().any(|text| text.text == "mean 0.50"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SilhouettePlot<'a> {
    /// The silhouette width of each item, from −1 to 1, or NaN for one that is left out.
    pub widths: &'a [f64],
    /// The clusters.
    pub clusters: &'a Partition,
    /// The label of each item, shown if all have room.
    pub labels: &'a [String],
}
