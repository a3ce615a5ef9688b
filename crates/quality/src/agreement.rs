//! How far two partitions, or two trees, agree.

use std::collections::HashSet;

use cladix_core::{Error, Partition, pair_count};
use cladix_tree::{Tree, correlation, match_labels};

/// The adjusted Rand index (Hubert and Arabie 1985): 1 for equal partitions and about 0 for unrelated
/// ones. Linear time.
///
/// # Errors
/// The numbers of items differ.
pub fn adjusted_rand(a: &Partition, b: &Partition) -> Result<f64, Error> {
    Error::check_count("items in the partition", a.clusters().len(), b.clusters().len())?;
    if a == b {
        return Ok(1.0);
    }
    let together = |partition: &Partition| {
        partition.sizes().iter().map(|&size| pair_count(size)).sum::<u128>() as f64
    };
    let in_both = together(&Partition::from_keys(a.clusters().iter().zip(b.clusters())));
    let by_chance = together(a) * together(b) / pair_count(a.clusters().len()) as f64;
    Ok((in_both - by_chance) / (together(a).midpoint(together(b)) - by_chance))
}

/// The number of clades that only one of the trees has, or of splits if either is unrooted (Robinson
/// and Foulds 1981). Linear time.
///
/// # Errors
/// The leaves cannot be matched by their labels.
pub fn robinson_foulds(a: &Tree, b: &Tree) -> Result<usize, cladix_tree::Error> {
    let clades = |tree: &Tree| {
        let items = match_labels(a.labels(), tree.labels())?;
        Ok::<HashSet<_>, cladix_tree::Error>(
            tree.clades(&items, a.is_rooted() && b.is_rooted()).into_iter().flatten().collect(),
        )
    };
    Ok(clades(a)?.symmetric_difference(&clades(b)?).count())
}

/// The correlation of two trees' cophenetic distances, in O(n²) time and linear memory.
///
/// # Errors
/// The leaves cannot be matched by their labels, or a tree has no heights.
pub fn cophenetic_agreement(a: &Tree, b: &Tree) -> Result<Option<f64>, cladix_tree::Error> {
    let items = match_labels(a.labels(), b.labels())?;
    correlation::<f64, f64>(&a.cophenetic()?.select(&items), &b.cophenetic()?)
}
