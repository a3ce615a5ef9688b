//! The indices of Dunn (1974), Caliński and Harabasz (1974), and Davies and Bouldin (1979), from
//! distances alone.
//!
//! One pass sums the distances from each item to each part of a [`Nest`], and every partition is
//! judged from those sums.

use cladix_core::{Distances, Error, Float, Merges, Partition};

use crate::descent::{Descent, Level};
use crate::overlap::{Between, davies_bouldin};
use crate::silhouette::can_be_judged;
use crate::sweep::{Detail, Survey, sweep};
use crate::{Nest, Silhouette, Standing, Weights};

/// The most clusters for Davies-Bouldin, which holds a number for each two of them.
const MOST_FOR_OVERLAPS: usize = 10_000;
/// The most widths that several partitions keep together.
const MOST_WIDTHS: usize = 1 << 22;

/// The indices of one partition.
///
/// Calinski-Harabasz and Davies-Bouldin use centroids, which are found here from squared distances.
/// For Euclidean distances they equal scikit-learn's; others are treated as if they were Euclidean.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Indices {
    /// Higher is better.
    pub silhouette: Option<Silhouette>,
    /// The least distance between clusters over the greatest within one. Higher is better. A sample
    /// cannot tell such extremes, and has none.
    pub dunn: Option<f64>,
    /// The variance between clusters over that within them. Higher is better.
    pub calinski_harabasz: Option<f64>,
    /// The mean overlap of a cluster with the one most like it. Lower is better. Over 10,000
    /// clusters have none.
    pub davies_bouldin: Option<f64>,
}

/// How one partition of a [`Nest`] does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// Its indices.
    pub indices: Indices,
    /// The mean silhouette if no item is measured against its own copies. Those lie at distance 0, so
    /// that the larger the weights, the better small clusters would look. This does not depend on the
    /// scale of the weights, and without any it is the usual mean.
    pub distinct_silhouette: Option<f64>,
    /// What a choice goes by, if it is a [candidate](Standing::is_candidate): the distinct silhouette, in
    /// which outliers count as 0 and are nobody's next cluster.
    pub merit: Option<f64>,
}

/// The indices of each of `partitions`, in O(n²) time: one pass over the distances if they are nested,
/// as the cuts of a tree are, and otherwise one for each.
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
    let partitions: Vec<_> = partitions.iter().collect();
    let mut indices = Vec::new();
    for nest in Nest::of_partitions(distances.items(), &partitions)? {
        let verdicts = nest.judge_all(distances, nest.parts(), nest.weights(), true)?;
        indices.extend(verdicts.into_iter().map(|verdict| verdict.indices));
    }
    Ok(indices)
}

/// How far the next merge lies above the last one that a cut into so many `clusters` keeps. `None`
/// for one cluster, which has no next merge.
pub fn height_gap(merges: &Merges, clusters: usize) -> Option<f64> {
    let kept = merges.items().checked_sub(clusters)?;
    let last_height = kept.checked_sub(1).map_or(Some(0.0), |last| Some(merges.get(last)?.height));
    Some(merges.get(kept)?.height - last_height?)
}

impl Nest {
    /// The verdict on each partition, in one pass over the distances. Memory follows the items, and
    /// the square of the parts; so of very many partitions, a silhouette has only its mean.
    ///
    /// With a `sample` only its items are read, and each stands for its share of its part. It should
    /// have two items of each part that has two. A silhouette's `items` are then the sample's.
    ///
    /// # Errors
    /// The distances are of other items or invalid, the sample does not come to each part in turn, or
    /// the clusters are too many for the memory.
    pub fn judge<T: Float>(
        &self,
        distances: &dyn Distances<T>,
        sample: Option<&[usize]>,
    ) -> Result<Vec<Verdict>, Error> {
        Error::check_count("items in the partition", distances.items(), self.parts().items())?;
        let judged_items = sample.map_or(distances.items(), <[usize]>::len);
        let partitions = self.counts().len();
        let keeps_widths = partitions == 1 || partitions * judged_items <= MOST_WIDTHS;
        let Some(rows) = sample else {
            return self.judge_all(distances, self.parts(), self.weights(), keeps_widths);
        };
        let judged = self.parts().select(rows);
        let in_turn = judged.members().into_iter().enumerate();
        let in_turn = in_turn.filter(|(part, at)| self.parts().clusters()[rows[at[0]]] == *part);
        Error::check_count("parts in turn in the sample", self.parts().count(), in_turn.count())?;
        let weights = self.weights().select(rows);
        self.judge_all(&*distances.subset(rows)?, &judged, weights.as_deref().into(), keeps_widths)
    }

    /// `judged` and `weights` have the part and the weight of each item of `distances`.
    fn judge_all<T: Float>(
        &self,
        distances: &dyn Distances<T>,
        judged: &Partition,
        weights: Weights,
        keeps_widths: bool,
    ) -> Result<Vec<Verdict>, Error> {
        let parts = self.parts().count();
        let mut descent = Descent::new(self, judged, weights, keeps_widths)?;
        let mut between = (parts <= MOST_FOR_OVERLAPS).then(|| Between::new(parts)).transpose()?;
        let survey = Survey::of_all(judged, weights, Detail::All);
        sweep(distances, survey, &mut |item, part, reach| {
            let weight = descent.weight(item, part);
            let reach = descent.add(item, part, reach);
            if let Some(between) = &mut between {
                between.add(part, weight, reach);
            }
        })?;
        let overlaps = between.map_or_else(Vec::new, |between| {
            davies_bouldin(self, between, &descent.variances(), &descent.scatters())
        });
        let observations = self.weights().observations(self.parts());
        let assigned = self.assigned();
        let sums = Sums { nest: self, judged, assigned, observations, descent, overlaps };
        let standings = self.counts().iter().zip(self.standings());
        Ok(standings.map(|(&count, standing)| sums.verdict(count, standing)).collect())
    }
}

/// All that the pass has found.
struct Sums<'a> {
    nest: &'a Nest,
    judged: &'a Partition,
    /// The weight of the items that are in a cluster, and the observations that they make.
    assigned: f64,
    observations: f64,
    descent: Descent<'a>,
    /// Davies-Bouldin at each level, if it was taken.
    overlaps: Vec<f64>,
}

impl Sums<'_> {
    fn verdict(&self, count: usize, standing: Standing) -> Verdict {
        if !can_be_judged(count, self.observations) {
            return Verdict::default();
        }
        let level = self.nest.level(count);
        let sums = &self.descent.levels[level];
        let is_sample = self.judged.sizes() != self.nest.parts().sizes();
        let indices = Indices {
            silhouette: Some(self.silhouette(count, sums)),
            dunn: finite(sums.separation / sums.diameter).filter(|_| !is_sample),
            calinski_harabasz: self.calinski_harabasz(count),
            davies_bouldin: self.overlaps.get(level).copied().and_then(finite),
        };
        let without_outliers = self.descent.without_outliers.iter().find(|of| of.level == level);
        let width_sum = without_outliers.map_or(sums.distinct_width_sum, |of| of.width_sum);
        let items = self.nest.parts().items() - self.nest.parts().unassigned();
        let mean = |sum: f64| can_be_judged(count, items as f64).then_some(sum / self.assigned);
        Verdict {
            indices,
            distinct_silhouette: mean(sums.distinct_width_sum),
            merit: mean(width_sum).filter(|_| standing.is_candidate),
        }
    }

    fn silhouette(&self, count: usize, sums: &Level) -> Silhouette {
        let mean = sums.width_sum / self.assigned;
        if sums.widths.is_empty() {
            return Silhouette { mean, clusters: Vec::new(), items: Vec::new() };
        }
        let of_parts = self.nest.of_parts(count);
        let sizes = self.nest.totals(count, &self.nest.group_sizes);
        let mut clusters = vec![0.0; count];
        for (item, (part, width)) in self.judged.iter().zip(&sums.widths).enumerate() {
            let Some(part) = part else { continue };
            let cluster = of_parts.clusters()[part];
            clusters[cluster] += self.descent.weight(item, part) * width / sizes[cluster];
        }
        Silhouette { mean, clusters, items: sums.widths.clone() }
    }

    fn calinski_harabasz(&self, count: usize) -> Option<f64> {
        let about_centroid = |squares: f64, size: f64| squares / (2.0 * size);
        let within_group = |group: usize| {
            about_centroid(self.descent.inner_squares[group], self.nest.group_sizes[group])
        };
        let within: f64 = self.nest.groups_at(self.nest.level(count)).map(within_group).sum();
        let between = about_centroid(self.descent.all_squares, self.assigned) - within;
        finite(between * (self.observations - count as f64) / (within * (count - 1) as f64))
    }
}

fn finite(index: f64) -> Option<f64> {
    index.is_finite().then_some(index)
}
