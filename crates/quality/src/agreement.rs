//! How far two partitions, or two trees, agree.

use std::collections::HashSet;

use cladix_core::{Annotation, Error, Partition};
use cladix_tree::{Clade, Tree, match_labels};

use crate::Weights;

/// The adjusted Rand index (Hubert and Arabie 1985) over the items that both partitions assign: 1
/// where they agree, and about 0 where they are unrelated. Linear time.
///
/// # Errors
/// The numbers of items differ, or no item is assigned in both.
///
/// ```
/// use cladix_quality::{Partition, adjusted_rand};
///
/// let halves = Partition::from_numbers([0, 0, 1, 1]);
/// assert_eq!(adjusted_rand(&halves, &Partition::from_keys(["x", "x", "y", "y"]))?, 1.0);
/// assert!(adjusted_rand(&halves, &Partition::from_numbers([0, 1, 0, 1]))? < 0.0);
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub fn adjusted_rand(a: &Partition, b: &Partition) -> Result<f64, Error> {
    weighted_adjusted_rand(a, b, Weights::EQUAL)
}

/// [`adjusted_rand`] of items that count as their `weights` say.
pub fn weighted_adjusted_rand(
    a: &Partition,
    b: &Partition,
    weights: Weights,
) -> Result<f64, Error> {
    let Pairs { all, in_a, in_b, in_both, are_alike } = Pairs::of(a, b, weights)?;
    let by_chance = in_a * in_b / all;
    Ok(if are_alike { 1.0 } else { (in_both - by_chance) / (in_a.midpoint(in_b) - by_chance) })
}

/// The index of Fowlkes and Mallows (1983) over the items that both partitions assign: the geometric
/// mean of the shares of each one's pairs that the other keeps together. `None` if either has no pair.
///
/// # Errors
/// As for [`adjusted_rand`].
pub fn fowlkes_mallows(a: &Partition, b: &Partition) -> Result<Option<f64>, Error> {
    let Pairs { in_a, in_b, in_both, .. } = Pairs::of(a, b, Weights::EQUAL)?;
    Ok((in_a * in_b > 0.0).then(|| in_both / (in_a * in_b).sqrt()))
}

/// The pairs of the items that two partitions assign, and how many of them are in one cluster.
struct Pairs {
    all: f64,
    in_a: f64,
    in_b: f64,
    in_both: f64,
    are_alike: bool,
}

impl Pairs {
    fn of(a: &Partition, b: &Partition, weights: Weights) -> Result<Self, Error> {
        Error::check_count("items in the partition", a.items(), b.items())?;
        weights.check(a.items())?;
        let is_in_both = |&item: &usize| a.cluster_of(item).and(b.cluster_of(item)).is_some();
        let items: Vec<_> = (0..a.items()).filter(is_in_both).collect();
        if items.is_empty() {
            return Err(Error::NoItems);
        }
        let a = a.select(&items);
        let b = b.select(&items);
        let weights = weights.select(&items);
        let weights = Weights::from(weights.as_deref());
        let copies = weights.copies_per_unit(&a);
        let among = |size: f64| size * copies * (size * copies - 1.0) / 2.0;
        let together = |partition| weights.of_clusters(partition).into_iter().map(among).sum();
        let both = Partition::from_keys(a.clusters().iter().zip(b.clusters()));
        Ok(Self {
            all: among(weights.of_clusters(&a).iter().sum()),
            in_a: together(&a),
            in_b: together(&b),
            in_both: together(&both),
            are_alike: a == b,
        })
    }
}

/// The [adjusted Rand index](adjusted_rand) of `partition` and known groups, over the items that
/// have both a cluster and a group. `None` if there are none, or the numbers of items differ.
pub fn agreement(partition: &Partition, truth: &Annotation) -> Option<f64> {
    adjusted_rand(partition, &Partition::from_optional_keys(truth.texts())).ok()
}

/// The number of clades that only one of the trees has, or of splits if either is unrooted (Robinson
/// and Foulds 1981). Linear time.
///
/// # Errors
/// The leaves cannot be matched by their labels.
///
/// ```
/// use cladix_quality::{Tree, robinson_foulds};
///
/// let [a, b] = ["((a,b),c);", "(a,(b,c));"].map(Tree::from_newick);
/// assert_eq!(robinson_foulds(&a?, &b?)?, 2);
/// # Ok::<(), cladix_tree::Error>(())
/// ```
pub fn robinson_foulds(a: &Tree, b: &Tree) -> Result<usize, cladix_tree::Error> {
    let rooted = a.is_rooted() && b.is_rooted();
    let clades = |tree: &Tree| -> Result<HashSet<Clade>, cladix_tree::Error> {
        let items = match_labels(a.labels(), tree.labels())?;
        Ok(tree.clades(&items, rooted).into_iter().flatten().collect())
    };
    Ok(clades(a)?.symmetric_difference(&clades(b)?).count())
}
