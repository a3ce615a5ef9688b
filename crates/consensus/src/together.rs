//! How often two items fall into one cluster (Monti and others 2003).

use cladix_core::{Distances, Partition, Progress};

use crate::replicates::run;
use crate::tally::check_weight;
use crate::{Error, OutOfRange, Replicate, Replicates};

/// For each pair of items, the share of some replicates that put them in one cluster. That shows
/// groups whose edges vary, and which therefore never recur as exact clades.
///
/// It stores each item's cluster in each replicate, and works out a share when it is asked. As
/// [`Distances`] it gives the share in which two items are apart.
///
/// ```
/// use cladix_consensus::{Given, Silent, Together, Tree};
///
/// let trees = Tree::all_from_newick("((a,b),c); ((b,a),c); ((a,b),c); (a,(b,c));");
/// let together = Together::of(&Given::new(trees.collect::<Result<_, _>>()?, None)?, 2, &Silent)?;
/// assert_eq!([together.share(0, 1), together.share(1, 2), together.share(0, 2)], [0.75, 0.25, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Together {
    labels: Vec<String>,
    replicates: usize,
    /// For each item in turn, its cluster in each replicate.
    clusters: Vec<u32>,
    /// Those of the replicates and their sum, unless all are 1.
    weights: Option<(Vec<f64>, f64)>,
}

/// The clusters of one replicate.
#[derive(Clone, Debug)]
pub(crate) struct Vote {
    weight: f64,
    /// One for each item. An unassigned item has one of its own.
    clusters: Vec<u32>,
}

impl Vote {
    /// The `partition` is of the leaves of the `replicate`.
    pub fn of(replicate: &Replicate, partition: &Partition, weight: f64) -> Self {
        let mut clusters = vec![0; replicate.items.len()];
        for (&item, cluster) in replicate.items.iter().zip(partition.iter()) {
            clusters[item] = cluster.unwrap_or(partition.count() + item) as u32;
        }
        Self { weight, clusters }
    }
}

impl Together {
    /// Makes all `replicates` in parallel, and [cuts](Replicates::clustered) each into `count`
    /// clusters. The result is the same on any thread count.
    ///
    /// # Errors
    /// There are no replicates, one fails, or the count or a weight is out of range.
    pub fn of(
        replicates: &dyn Replicates,
        count: usize,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let mut votes = Vec::new();
        run(replicates, 0..replicates.count(), Some(count), progress, |replicate, partition| {
            let weight = check_weight(replicates.weight(votes.len()))?;
            votes.extend(partition.map(|partition| Vote::of(&replicate, &partition, weight)));
            Ok(())
        })?;
        if !votes.iter().map(|vote| vote.weight).sum::<f64>().is_normal() {
            return Err(Error::BadParameter(OutOfRange::Weights));
        }
        Ok(Self::of_votes(replicates.labels(), &votes))
    }

    pub(crate) fn of_votes(labels: &[String], votes: &[Vote]) -> Self {
        let of_item = |item: usize| votes.iter().map(move |vote| vote.clusters[item]);
        let weights: Vec<_> = votes.iter().map(|vote| vote.weight).collect();
        let total = weights.iter().sum();
        Self {
            labels: labels.to_vec(),
            replicates: votes.len(),
            clusters: (0..labels.len()).flat_map(of_item).collect(),
            weights: weights.iter().any(|&weight| weight != 1.0).then_some((weights, total)),
        }
    }

    /// The label of each item.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The number of replicates.
    pub fn replicates(&self) -> usize {
        self.replicates
    }

    /// The share of the replicates, by their weights, in which two items are in one cluster. An
    /// unassigned item is together only with itself.
    pub fn share(&self, first: usize, second: usize) -> f64 {
        let agreements = self.of_item(first).iter().zip(self.of_item(second)).map(|(a, b)| a == b);
        match &self.weights {
            None => f64::from(agreements.map(u32::from).sum::<u32>()) / self.replicates as f64,
            Some((weights, total)) => {
                let agreeing = agreements.zip(weights).filter(|(agrees, _)| *agrees);
                agreeing.fold(0.0, |sum, (_, weight)| sum + weight) / total
            }
        }
    }

    fn of_item(&self, item: usize) -> &[u32] {
        &self.clusters[item * self.replicates..][..self.replicates]
    }
}

impl Distances<f64> for Together {
    fn items(&self) -> usize {
        self.labels.len()
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        1.0 - self.share(i, j)
    }

    fn cost(&self) -> usize {
        4 + self.replicates / 4
    }
}
