//! The indices of Dunn (1974), Caliński and Harabasz (1974), and Davies and Bouldin (1979), from
//! distances alone.
//!
//! The partitions together cut the items into parts that none of them divides. One pass sums the
//! distances by part, and each partition adds up its own parts. No centroid is needed: the mean
//! squared distance to a cluster is that to its centroid plus its variance.

use cladix_core::memory::Bytes;
use cladix_core::{Distances, Error, Float, Merges, Partition};

use crate::silhouette::{Silhouette, width};
use crate::sweep::{Detail, Reach, sweep};

/// The indices of one partition.
///
/// Calinski-Harabasz and Davies-Bouldin use centroids, which are found here from squared distances.
/// For Euclidean distances they equal scikit-learn's; others are treated as if they were Euclidean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Indices {
    /// Higher is better.
    pub silhouette: Option<Silhouette>,
    /// The least distance between clusters over the greatest within one. Higher is better.
    pub dunn: Option<f64>,
    /// The variance between clusters over that within them. Higher is better.
    pub calinski_harabasz: Option<f64>,
    /// The mean overlap of a cluster with the one most like it. Lower is better.
    pub davies_bouldin: Option<f64>,
}

/// The indices of each of `partitions`, in one pass over the distances: O(n²) time. That suits the
/// cuts of one tree best, since memory grows with the square of the clusters that all the partitions
/// make together.
///
/// # Errors
/// A partition has another number of items, a distance is invalid, or the clusters are too many for
/// the memory.
///
/// ```
/// use cladix_quality::{Condensed, Partition, indices};
///
/// // The points 0, 1, 9 and 10 on a line.
/// let distances = Condensed::new(vec![1.0, 9.0, 10.0, 8.0, 9.0, 1.0])?;
/// let cuts = [[0, 0, 1, 1], [0, 0, 0, 1]].map(Partition::from_numbers);
/// let found = indices(&distances, &cuts)?;
/// assert_eq!((found[0].dunn, found[1].dunn), (Some(8.0), Some(1.0 / 9.0)));
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub fn indices<T: Float>(
    distances: &dyn Distances<T>,
    partitions: &[Partition],
) -> Result<Vec<Indices>, Error> {
    let parts = common_parts(distances.items(), partitions)?;
    let count = parts.count();
    Bytes::of::<f64>(2 * count as u128 * count as u128).check_available()?;
    let first_items: Vec<_> = parts.members().iter().map(|members| members[0]).collect();
    let mut tallies: Vec<_> =
        partitions.iter().map(|partition| Tally::new(partition, &first_items)).collect();
    let mut part_squares = vec![vec![0.0; count]; count];
    sweep(distances, &parts, Detail::All, &mut |item, part, reach| {
        for tally in &mut tallies {
            tally.add(item, reach);
        }
        for (sum, reach) in part_squares[part].iter_mut().zip(reach) {
            *sum += reach.squares;
        }
    })?;
    Ok(tallies.into_iter().map(|tally| tally.finish(&part_squares)).collect())
}

/// How far the next merge lies above the last one that a cut into so many `clusters` keeps. `None`
/// for one cluster, which has no next merge.
pub fn height_gap(merges: &Merges, clusters: usize) -> Option<f64> {
    let kept = merges.items().checked_sub(clusters)?;
    let last_height = kept.checked_sub(1).map_or(Some(0.0), |last| Some(merges.get(last)?.height));
    Some(merges.get(kept)?.height - last_height?)
}

/// The largest groups of items that all `partitions` treat alike. Every item is in one.
fn common_parts(items: usize, partitions: &[Partition]) -> Result<Partition, Error> {
    let mut parts = Partition::from_numbers(vec![0; items]);
    for partition in partitions {
        Error::check_count("items in the partition", items, partition.items())?;
        parts = Partition::from_keys(parts.clusters().iter().zip(partition.clusters()));
    }
    Ok(parts)
}

fn ratio(top: f64, bottom: f64) -> Option<f64> {
    Some(top / bottom).filter(|ratio| ratio.is_finite())
}

/// What the pass collects for one partition.
struct Tally<'a> {
    partition: &'a Partition,
    /// Each part that is assigned, with the cluster that it lies in.
    parts: Vec<(usize, usize)>,
    reach: Vec<Reach>,
    widths: Vec<f64>,
    /// For each item, the sum of its squared distances within its cluster.
    inner_squares: Vec<f64>,
    separation: f64,
    diameter: f64,
}

impl<'a> Tally<'a> {
    fn new(partition: &'a Partition, first_items: &[usize]) -> Self {
        let placed = |(part, &item)| Some((part, partition.cluster_of(item)?));
        Self {
            partition,
            parts: first_items.iter().enumerate().filter_map(placed).collect(),
            reach: vec![Reach::NONE; partition.count()],
            widths: vec![f64::NAN; partition.items()],
            inner_squares: vec![0.0; partition.items()],
            separation: f64::INFINITY,
            diameter: 0.0,
        }
    }

    fn add(&mut self, item: usize, reach_to_parts: &[Reach]) {
        let Some(home) = self.partition.cluster_of(item) else { return };
        self.reach.fill(Reach::NONE);
        for &(part, cluster) in &self.parts {
            self.reach[cluster] = self.reach[cluster].join(reach_to_parts[part]);
        }
        self.widths[item] = width(home, self.partition.sizes(), &self.reach);
        self.inner_squares[item] = self.reach[home].squares;
        self.diameter = self.diameter.max(self.reach[home].most);
        for earlier in &self.reach[..home] {
            self.separation = self.separation.min(earlier.least);
        }
    }

    /// `part_squares` sums the squared distances between each two parts.
    fn finish(self, part_squares: &[Vec<f64>]) -> Indices {
        let assigned = self.partition.items() - self.partition.unassigned();
        if self.partition.count() == 0 {
            return Indices::default();
        }
        let moments = Moments::new(self.partition.sizes(), &self.parts, part_squares);
        let is_proper = (2..assigned).contains(&self.partition.count());
        Indices {
            dunn: ratio(self.separation, self.diameter),
            calinski_harabasz: moments.calinski_harabasz(assigned),
            davies_bouldin: moments.davies_bouldin(&self.scatter(&moments)).filter(|_| is_proper),
            silhouette: Silhouette::of_widths(self.partition, self.widths),
        }
    }

    /// The mean distance of each cluster's items from its centroid.
    fn scatter(&self, moments: &Moments) -> Vec<f64> {
        let mut scatter = vec![0.0; self.partition.count()];
        for (item, squares) in self.inner_squares.iter().enumerate() {
            let Some(cluster) = self.partition.cluster_of(item) else { continue };
            let size = moments.sizes[cluster];
            scatter[cluster] += (squares / size - moments.variance(cluster)).max(0.0).sqrt() / size;
        }
        scatter
    }
}

/// The squared distances of one partition, by cluster.
struct Moments {
    sizes: Vec<f64>,
    /// Their mean between each two clusters.
    mean_squares: Vec<Vec<f64>>,
    /// Their sum over all ordered pairs of assigned items.
    sum: f64,
}

impl Moments {
    fn new(sizes: &[usize], parts: &[(usize, usize)], part_squares: &[Vec<f64>]) -> Self {
        let sizes: Vec<_> = sizes.iter().map(|&size| size as f64).collect();
        let mut mean_squares = vec![vec![0.0; sizes.len()]; sizes.len()];
        let mut sum = 0.0;
        for &(part_a, a) in parts {
            for &(part_b, b) in parts {
                let squares = part_squares[part_a][part_b];
                mean_squares[a][b] += squares / sizes[a] / sizes[b];
                sum += squares;
            }
        }
        Self { sizes, mean_squares, sum }
    }

    fn variance(&self, cluster: usize) -> f64 {
        self.mean_squares[cluster][cluster] / 2.0
    }

    fn calinski_harabasz(&self, items: usize) -> Option<f64> {
        let count = self.sizes.len();
        let within: f64 =
            (0..count).map(|cluster| self.variance(cluster) * self.sizes[cluster]).sum();
        let total = self.sum / (2 * items) as f64;
        ratio((total - within) * (items - count) as f64, within * (count - 1) as f64)
    }

    fn davies_bouldin(&self, scatter: &[f64]) -> Option<f64> {
        let count = self.sizes.len();
        let mut sum = 0.0;
        for a in 0..count {
            let mut worst_overlap: f64 = 0.0;
            for b in (0..count).filter(|&b| b != a) {
                let apart = (self.mean_squares[a][b] - self.variance(a) - self.variance(b)).sqrt();
                worst_overlap = worst_overlap.max(ratio(scatter[a] + scatter[b], apart)?);
            }
            sum += worst_overlap;
        }
        Some(sum / count as f64)
    }
}
