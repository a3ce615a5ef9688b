//! Validity indices from distances alone.

use cladix_core::memory::Bytes;
use cladix_core::{Distances, Error, Float, Merges, Partition};

use crate::sweep::{Reach, sweep};

/// How much closer items are to their own cluster than to the next, from −1 to 1 (Rousseeuw 1987).
#[derive(Clone, Debug, PartialEq)]
pub struct Silhouette {
    /// The mean over all items.
    pub mean: f64,
    /// The mean in each cluster.
    pub clusters: Vec<f64>,
    /// The width of each item; 0 for one that is alone.
    pub items: Vec<f64>,
}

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

/// The silhouette, in O(n²) time and linear memory. `None` for one cluster, or one for each item.
///
/// # Errors
/// The partition has another number of items, or a distance is invalid.
pub fn silhouette<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
) -> Result<Option<Silhouette>, Error> {
    let mut widths = Vec::new();
    sweep(distances, partition, false, |item, reach| widths.push(width(partition, item, reach)))?;
    Ok(summarise(partition, widths))
}

/// The indices of each of `partitions`, in one pass over the distances. That suits the cuts of one
/// tree best: memory grows with the square of the clusters that all the partitions make together.
pub fn indices<T: Float>(
    distances: &dyn Distances<T>,
    partitions: &[Partition],
) -> Result<Vec<Indices>, Error> {
    let mut finest = Partition::from_numbers(vec![0; distances.items()]);
    for partition in partitions {
        Error::check_count(
            "items in the partition",
            distances.items(),
            partition.clusters().len(),
        )?;
        finest = Partition::from_keys(finest.clusters().iter().zip(partition.clusters()));
    }
    let parts = finest.count();
    Bytes::of::<f64>(2 * parts as u128 * parts as u128).check_available()?;
    let first_items: Vec<_> = finest.members().iter().map(|members| members[0]).collect();
    let mut tallies: Vec<_> =
        partitions.iter().map(|partition| Tally::new(partition, &first_items)).collect();
    let mut squares = vec![vec![0.0; parts]; parts];
    sweep(distances, &finest, true, |item, reach| {
        tallies.iter_mut().for_each(|tally| tally.add(item, reach));
        squares[finest.clusters()[item]]
            .iter_mut()
            .zip(reach)
            .for_each(|(sum, reach)| *sum += reach.squares);
    })?;
    Ok(tallies.into_iter().map(|tally| tally.finish(&squares)).collect())
}

/// How far the next merge lies above the last one that `clusters` clusters keep.
pub fn height_gap(merges: &Merges, clusters: usize) -> Option<f64> {
    let next = merges.items().checked_sub(clusters)?;
    Some(merges.get(next)?.height - next.checked_sub(1).map_or(0.0, |last| merges[last].height))
}

fn width(partition: &Partition, item: usize, reach: &[Reach]) -> f64 {
    let (own, sizes) = (partition.clusters()[item], partition.sizes());
    let within = reach[own].sum / (sizes[own] - 1) as f64;
    let others = (0..sizes.len()).filter(|&cluster| cluster != own);
    let next = others
        .map(|cluster| reach[cluster].sum / sizes[cluster] as f64)
        .fold(f64::INFINITY, f64::min);
    ratio(next - within, next.max(within)).unwrap_or(0.0)
}

fn summarise(partition: &Partition, items: Vec<f64>) -> Option<Silhouette> {
    let mut clusters = vec![0.0; partition.count()];
    items.iter().zip(partition.clusters()).for_each(|(width, &cluster)| {
        clusters[cluster] += width / partition.sizes()[cluster] as f64
    });
    (2..items.len()).contains(&clusters.len()).then(|| Silhouette {
        mean: items.iter().sum::<f64>() / items.len() as f64,
        clusters,
        items,
    })
}

fn ratio(top: f64, bottom: f64) -> Option<f64> {
    Some(top / bottom).filter(|ratio| ratio.is_finite())
}

/// What the pass collects for one partition.
struct Tally<'a> {
    partition: &'a Partition,
    /// The cluster that each part of the finest partition lies in.
    cluster_of: Vec<usize>,
    reach: Vec<Reach>,
    widths: Vec<f64>,
    own_squares: Vec<f64>,
    separation: f64,
    diameter: f64,
}

impl<'a> Tally<'a> {
    fn new(partition: &'a Partition, first_items: &[usize]) -> Self {
        let cluster_of = first_items.iter().map(|&item| partition.clusters()[item]).collect();
        let reach = vec![Reach::NONE; partition.count()];
        Self {
            partition,
            cluster_of,
            reach,
            widths: Vec::new(),
            own_squares: Vec::new(),
            separation: f64::INFINITY,
            diameter: 0.0,
        }
    }

    fn add(&mut self, item: usize, parts: &[Reach]) {
        self.reach.fill(Reach::NONE);
        parts
            .iter()
            .zip(&self.cluster_of)
            .for_each(|(&part, &cluster)| self.reach[cluster] = self.reach[cluster].join(part));
        let own = self.partition.clusters()[item];
        self.widths.push(width(self.partition, item, &self.reach));
        self.own_squares.push(self.reach[own].squares);
        self.diameter = self.diameter.max(self.reach[own].most);
        self.separation =
            self.reach[..own].iter().map(|reach| reach.least).fold(self.separation, f64::min);
    }

    /// `part_squares` sums the squared distances between each two parts.
    fn finish(self, part_squares: &[Vec<f64>]) -> Indices {
        let (count, items) = (self.partition.count(), self.widths.len());
        let sizes: Vec<_> = self.partition.sizes().iter().map(|&size| size as f64).collect();
        let mut mean_squares = vec![vec![0.0; count]; count];
        for (row, &a) in part_squares.iter().zip(&self.cluster_of) {
            row.iter()
                .zip(&self.cluster_of)
                .for_each(|(sum, &b)| mean_squares[a][b] += sum / sizes[a] / sizes[b]);
        }
        // The mean squared distance to a cluster is that to its centroid plus its variance.
        let variance = |cluster: usize| mean_squares[cluster][cluster] / 2.0;
        let within: f64 = (0..count).map(|cluster| variance(cluster) * sizes[cluster]).sum();
        let total = part_squares.iter().flatten().sum::<f64>() / (2 * items) as f64;
        let mut scatter = vec![0.0; count];
        for (squares, &own) in self.own_squares.iter().zip(self.partition.clusters()) {
            scatter[own] += (squares / sizes[own] - variance(own)).max(0.0).sqrt() / sizes[own];
        }
        let overlap = |a: usize, b: usize| {
            ratio(scatter[a] + scatter[b], (mean_squares[a][b] - variance(a) - variance(b)).sqrt())
        };
        let worst = |a: usize| {
            (0..count).filter(|&b| b != a).try_fold(0.0, |worst, b| Some(overlap(a, b)?.max(worst)))
        };
        let defined = (2..items).contains(&count);
        Indices {
            dunn: ratio(self.separation, self.diameter),
            calinski_harabasz: ratio(
                (total - within) * (items - count) as f64,
                within * (count - 1) as f64,
            ),
            davies_bouldin: (0..count)
                .map(worst)
                .sum::<Option<f64>>()
                .filter(|_| defined)
                .map(|sum| sum / count as f64),
            silhouette: summarise(self.partition, self.widths),
        }
    }
}
