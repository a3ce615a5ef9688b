//! The measures of agreement.

use super::Matched;
use super::arrangement::{Arrangement, tangle};
use super::pair_values::{PairValues, pairs_parted_at};
use crate::Tree;

impl Matched {
    /// Pearson's correlation of the heights at which each pair of items joins (Sokal and Rohlf 1962).
    /// A tree without heights gives the lengths of the paths between its leaves instead.
    ///
    /// It takes O(n log³ n) time at worst, and linear memory. It is `None` if a tree lacks the length
    /// of a branch, or has all its pairs equally far apart.
    pub fn cophenetic(&self) -> Option<f64> {
        let distances = |tree| heights(tree).or_else(|| path_lengths(tree));
        let [first, second] = &self.trees;
        distances(first)?.correlation(&distances(second)?)
    }

    /// Baker's gamma (1974), as dendextend defines it: Spearman's correlation of the numbers of
    /// clusters at which each pair of items parts. Merges of one height count as one.
    ///
    /// It costs what [`Matched::cophenetic`] does. It is `None` if a tree has no heights, or only one.
    pub fn bakers_gamma(&self) -> Option<f64> {
        let [first, second] = &self.trees;
        ranks(first)?.correlation(&ranks(second)?)
    }

    /// How far the two orders of the leaves differ, from 0 if they are the same to 1 if one is the
    /// other reversed. It sums how far each item moves, to the power 1.5, as dendextend does.
    pub fn entanglement(&self) -> f64 {
        let [first, second] = self.trees.each_ref().map(Arrangement::of);
        let ascending: Vec<_> = (0..self.items() as u32).collect();
        let descending: Vec<_> = ascending.iter().rev().copied().collect();
        let mut moved = vec![0; self.items()];
        for (&from, &to) in first.places().iter().zip(second.places()) {
            moved[from as usize] = to;
        }
        tangle(&ascending, &moved) / tangle(&ascending, &descending).max(1.0)
    }
}

fn heights(tree: &Tree) -> Option<PairValues<'_>> {
    let terms = tree.nodes().map(|node| tree.height(node)).collect::<Option<_>>()?;
    Some(PairValues::new(tree, terms))
}

/// A path goes up from two leaves to their ancestor, so it is their depths less twice the ancestor's.
fn path_lengths(tree: &Tree) -> Option<PairValues<'_>> {
    let branches = tree.nodes().filter(|&node| node != tree.root());
    let lengths: Vec<_> = branches.map(|node| tree.length(node)).collect::<Option<_>>()?;
    let longest = lengths.iter().map(|length| length.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let mut terms = vec![0.0; tree.nodes().len()];
    for node in tree.inner_nodes().rev() {
        for child in tree.children(node) {
            terms[child.index()] = terms[node.index()] + lengths[child.index()] / longest;
        }
        terms[node.index()] *= -2.0;
    }
    Some(PairValues::new(tree, terms))
}

/// The rank of each pair by the order of the merges. Pairs that tie share the mean of their ranks.
fn ranks(tree: &Tree) -> Option<PairValues<'_>> {
    tree.height(tree.root())?;
    let inner: Vec<_> = tree.inner_nodes().collect();
    let mut terms = vec![0.0; tree.items()];
    let mut lower = 0.0;
    for tied in inner.chunk_by(|&a, &b| tree.height(a) == tree.height(b)) {
        let pairs: f64 = tied.iter().map(|&node| pairs_parted_at(tree, node)).sum();
        terms.extend(tied.iter().map(|_| lower + pairs / 2.0));
        lower += pairs;
    }
    Some(PairValues::new(tree, terms))
}
