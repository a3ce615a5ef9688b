//! The silhouette of Rousseeuw (1987).

use cladix_core::{Distances, Error, Float, Partition};

use crate::Weights;
use crate::sweep::{Detail, Survey, sweep};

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
    let widths = silhouette_widths(distances, partition, Weights::EQUAL, None)?;
    Ok(Silhouette::of_widths(partition, widths))
}

/// The silhouette width of every item, or NaN where it has none, in time that follows the items times
/// those that they are measured against: all of them, or else a `sample`, which should have two of each
/// cluster that has two.
///
/// # Errors
/// The partition or the weights are of another number of items, or a distance is invalid.
pub fn silhouette_widths<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
    weights: Weights,
    sample: Option<&[usize]>,
) -> Result<Vec<f64>, Error> {
    let items = distances.items();
    Error::check_count("items in the partition", items, partition.items())?;
    weights.check(items)?;
    if !can_be_judged(partition.count(), weights.observations(partition)) {
        return Ok(vec![f64::NAN; items]);
    }
    let Some(sample) = sample else {
        return widths(distances, Survey::of_all(partition, weights, Detail::Sums), |_| true);
    };
    let mut is_sampled = vec![false; items];
    for &item in sample {
        is_sampled[item] = true;
    }
    let rows: Vec<_> = sample.iter().copied().chain(0..items).collect();
    let row_weights = weights.select(&rows);
    let survey = Survey {
        partition: &partition.select(&rows),
        weights: row_weights.as_deref().into(),
        detail: Detail::Sums,
        references: Some(sample.len()),
    };
    widths(&*distances.subset(&rows)?, survey, |item| is_sampled[item])
}

/// Those of the items that `survey` visits, which `is_reference` counts from 0.
fn widths<T: Float>(
    distances: &dyn Distances<T>,
    survey: Survey,
    is_reference: impl Fn(usize) -> bool,
) -> Result<Vec<f64>, Error> {
    let Survey { partition, weights, references, .. } = survey;
    let first = references.unwrap_or(0);
    let mut sizes = vec![0.0; partition.count()];
    for item in 0..references.unwrap_or(partition.items()) {
        if let Some(cluster) = partition.cluster_of(item) {
            sizes[cluster] += weights.of(item);
        }
    }
    let mut widths = vec![f64::NAN; partition.items() - first];
    sweep(distances, survey, &mut |item, cluster, reach| {
        let others = (0..sizes.len()).filter(|&other| other != cluster);
        let means = others.map(|other| reach[other].sum / sizes[other]);
        let itself = if is_reference(item - first) { weights.of_one_copy(item) } else { 0.0 };
        let next = means.fold(f64::INFINITY, f64::min);
        widths[item - first] = width(reach[cluster].sum, sizes[cluster] - itself, next);
    })?;
    Ok(widths)
}

impl Silhouette {
    fn of_widths(partition: &Partition, widths: Vec<f64>) -> Option<Self> {
        let assigned = partition.items() - partition.unassigned();
        if !can_be_judged(partition.count(), assigned as f64) {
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

/// Whether so many `clusters` are neither just one, nor one for each of the `observations`.
pub fn can_be_judged(clusters: usize, observations: f64) -> bool {
    clusters > 1 && (clusters as f64) < observations
}

/// The width of an item from the `sum` of its distances to so many `others` in its cluster, and its
/// mean distance to the `next` cluster.
pub fn width(sum: f64, others: f64, next: f64) -> f64 {
    let within = sum / others;
    let width = (next - within) / next.max(within);
    if width.is_finite() { width } else { 0.0 }
}
