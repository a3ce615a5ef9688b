//! From an item's distances to the references, to its cluster.
//!
//! The *references* are what an item is measured against: the members of each cluster in turn, or one
//! centroid for each. Under mutual reachability the unassigned items follow, since they add to the density.

use std::ops::Range;

use cladix_core::simd::sums;

use crate::Error;

/// An item is novel when it passes its cluster's radius by more than rounding could.
const ROUNDING: f64 = 1e-9;

/// Where a new item belongs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// The nearest cluster, and the first of equals. If the clustering left items unassigned, a novel
    /// item has none.
    pub cluster: Option<usize>,
    /// The distance to the nearest cluster.
    pub distance: f64,
    /// Whether that is more than any of the cluster's own members has to the rest of it.
    pub is_novel: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rule {
    /// Where the references of each cluster end.
    pub ends: Vec<usize>,
    pub reduction: Reduction,
    /// For each cluster, the distance of the member that is farthest from it.
    pub radii: Vec<f64>,
    pub leaves_unassigned: bool,
}

/// What makes one distance of those to a cluster's references. `shares`, `cores` and `copies` are of
/// the references, and `offsets` and `variances` of the clusters.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Reduction {
    Least,
    Greatest,
    Sum {
        shares: Vec<f64>,
        offsets: Vec<f64>,
    },
    /// The mean square of the distances is the square of that to the centroid, plus the variance.
    ImpliedCentroid {
        shares: Vec<f64>,
        variances: Vec<f64>,
    },
    Reachability {
        cores: Vec<f64>,
        copies: Vec<f64>,
        min_samples: usize,
    },
}

impl Rule {
    pub fn references_of(&self, cluster: usize) -> Range<usize> {
        cluster.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[cluster]
    }

    /// The place of an item at these `distances` from the references. A cluster to which one is missing
    /// is judged by the others, and `None` means that no cluster has any.
    pub fn place(&self, distances: &[f64]) -> Option<Placement> {
        let core = self.core_distance(distances);
        let mut nearest = (0, f64::INFINITY);
        for cluster in 0..self.ends.len() {
            let distance = self.reduce(cluster, &distances[self.references_of(cluster)]);
            if distance < nearest.1 {
                nearest = (cluster, distance);
            }
        }
        let (cluster, distance) = nearest;
        distance.is_finite().then(|| self.placement(cluster, distance.max(core)))
    }

    pub fn placement(&self, cluster: usize, distance: f64) -> Placement {
        let distance = distance.max(0.0);
        let is_novel = distance > self.radii[cluster] * (1.0 + ROUNDING);
        let is_left_out = is_novel && self.leaves_unassigned;
        Placement { cluster: (!is_left_out).then_some(cluster), distance, is_novel }
    }

    /// The distance to a `cluster` from those to its references, the item's own core distance aside.
    /// It is below zero where the item is nearer than Euclidean distances would allow.
    pub fn reduce(&self, cluster: usize, distances: &[f64]) -> f64 {
        let references = self.references_of(cluster);
        let known = distances.iter().copied();
        match &self.reduction {
            Reduction::Least => known.fold(f64::NAN, f64::min),
            Reduction::Greatest => known.fold(f64::NAN, f64::max),
            Reduction::Sum { shares, offsets } => {
                weighted_sum(distances, &shares[references], |distance| distance) + offsets[cluster]
            }
            Reduction::ImpliedCentroid { shares, variances } => {
                let square = mean_square(distances, &shares[references]) - variances[cluster];
                square.abs().sqrt().copysign(square)
            }
            Reduction::Reachability { cores, .. } => {
                let reach =
                    |(distance, &core): (f64, &f64)| if distance < core { core } else { distance };
                known.zip(&cores[references]).map(reach).fold(f64::NAN, f64::min)
            }
        }
    }

    /// Zero, unless the rule is mutual reachability.
    fn core_distance(&self, distances: &[f64]) -> f64 {
        let Reduction::Reachability { copies, min_samples, .. } = &self.reduction else {
            return 0.0;
        };
        let mut lacking = min_samples.saturating_sub(1) as f64;
        let mut neighbours: Vec<_> = distances.iter().copied().zip(copies).collect();
        neighbours.retain(|(distance, _)| !distance.is_nan());
        let by_distance = |a: &(f64, _), b: &(f64, _)| a.0.total_cmp(&b.0);
        let mut core = 0.0;
        let mut rest = &mut neighbours[..];
        // Light neighbours may take several rounds to make up the number.
        let mut round = *min_samples;
        while lacking > 0.0 && !rest.is_empty() {
            let last = round.min(rest.len()) - 1;
            rest.select_nth_unstable_by(last, by_distance);
            let (nearest, farther) = rest.split_at_mut(last + 1);
            nearest.sort_unstable_by(by_distance);
            for &mut (distance, copies) in nearest {
                if lacking > 0.0 {
                    core = distance;
                    lacking -= copies;
                }
            }
            rest = farther;
            round = round.saturating_mul(2);
        }
        core
    }

    /// Checks a rule that was read from a file against the number of its `references`.
    pub fn check(&self, references: usize) -> Result<(), Error> {
        let clusters = self.ends.len();
        let are_in_turn = self.ends.is_sorted_by(|a, b| a < b)
            && self.ends.first().is_some_and(|&first| first > 0)
            && self.ends.last().is_some_and(|&last| last <= references);
        let has_all = match &self.reduction {
            Reduction::Least | Reduction::Greatest => true,
            Reduction::Sum { shares, offsets: of_clusters }
            | Reduction::ImpliedCentroid { shares, variances: of_clusters } => {
                shares.len() == references && of_clusters.len() == clusters
            }
            Reduction::Reachability { cores, copies, .. } => {
                cores.len() == references && copies.len() == references
            }
        };
        (are_in_turn && has_all && self.radii.len() == clusters).then_some(()).ok_or(Error::Damaged)
    }
}

pub fn mean_square(distances: &[f64], shares: &[f64]) -> f64 {
    weighted_sum(distances, shares, |distance| distance * distance)
}

/// The shares of missing distances are spread over the others.
fn weighted_sum(distances: &[f64], shares: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let [sum, known, all] = sums(distances, shares, |distance, share| match distance.is_nan() {
        true => [0.0, 0.0, share],
        false => [share * term(distance), share, share],
    });
    sum * (all / known)
}
