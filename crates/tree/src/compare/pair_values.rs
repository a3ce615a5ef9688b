//! Correlating what two trees say of every pair of items, without visiting the pairs.
//!
//! A pair's value is a term for each of its leaves plus one for their lowest common ancestor. Every
//! sum that a correlation needs then takes one pass over a tree, but for that of the products of the
//! two ancestors' terms. For that we climb each path of largest children in the first tree, and keep
//! the items below in a set that sums over their [ancestors](super::ancestors) in the second. An
//! item is handled once for each time that it is on a smaller side, which is at most log n times.

use cladix_core::{pair_count, parallel};

use super::ancestors::{Paths, Present};
use crate::{Layout, NodeId, Tree};

/// The paths that are climbed as one task.
const TASK_PATHS: usize = 256;
/// Values are constant if their spread is no larger a share of their terms than rounding leaves.
const ROUNDING: f64 = 1e-24;

/// A number for each pair of a tree's items.
pub struct PairValues<'a> {
    tree: &'a Tree,
    /// One for each node. Those of the leaves sum to 0, and so do the others over all pairs.
    terms: Vec<f64>,
}

impl<'a> PairValues<'a> {
    /// The values of these `terms`, but for a shift and a factor, which no correlation sees.
    pub fn new(tree: &'a Tree, mut terms: Vec<f64>) -> Self {
        let largest = terms.iter().map(|term| term.abs()).fold(f64::MIN_POSITIVE, f64::max);
        let (of_leaves, of_ancestors) = terms.split_at_mut(tree.items());
        let pairs: Vec<_> = tree.inner_nodes().map(|node| pairs_parted_at(tree, node)).collect();
        centre(of_leaves, &vec![1.0; tree.items()], largest);
        centre(of_ancestors, &pairs, largest);
        Self { tree, terms }
    }

    /// Pearson's correlation over all pairs, unless the values of either are all equal.
    pub fn correlation(&self, other: &Self) -> Option<f64> {
        let spread = (self.squares()? * other.squares()?).sqrt();
        let products = self.ancestor_products(other) + self.leaf_products(other);
        Some((products / spread).clamp(-1.0, 1.0))
    }

    /// The sum of the squared values, unless they are all equal.
    fn squares(&self) -> Option<f64> {
        let items = self.tree.items();
        let square = |node: NodeId| pairs_parted_at(self.tree, node) * self.term(node).powi(2);
        let sum = self.tree.inner_nodes().map(square).sum::<f64>() + self.leaf_products(self);
        (items > 2 && sum > ROUNDING * pair_count(items) as f64).then_some(sum)
    }

    /// The part of the sum of the products in which a leaf's term is a factor.
    fn leaf_products(&self, other: &Self) -> f64 {
        let items = self.tree.items();
        let our_sums = self.ancestor_sums();
        let their_sums = other.ancestor_sums();
        let of_item = |item: usize| {
            let ours = self.terms[item];
            let theirs = other.terms[item];
            ours * their_sums[item] + theirs * our_sums[item] + (items as f64 - 2.0) * ours * theirs
        };
        (0..items).map(of_item).sum()
    }

    /// For each node, the sum of the terms of the ancestors that it shares with each item outside it.
    fn ancestor_sums(&self) -> Vec<f64> {
        let tree = self.tree;
        let mut sums = vec![0.0; self.terms.len()];
        for node in tree.inner_nodes().rev() {
            for child in tree.children(node) {
                let others = (tree.size(node) - tree.size(child)) as f64;
                sums[child.index()] = sums[node.index()] + others * self.term(node);
            }
        }
        sums
    }

    /// The sum over all pairs of the product of their two ancestors' terms.
    fn ancestor_products(&self, other: &Self) -> f64 {
        let layout = self.tree.layout();
        let paths = Paths::new(other.tree, &other.terms);
        let tasks = layout.order.chunks(TASK_PATHS);
        let mut sums = vec![0.0; tasks.len()];
        let mut team = vec![paths.none_present(); parallel::threads_for(500 * self.tree.items())];
        let onward = onward_parents(self.tree);
        parallel::share(&mut team, tasks.zip(&mut sums), |present, (leaves, sum)| {
            for &leaf in leaves.iter().filter(|&&leaf| onward[leaf].is_some()) {
                *sum += self.climb(NodeId::new(leaf), &onward, &layout, present);
            }
        });
        sums.into_iter().sum()
    }

    /// That sum for the pairs that part on the path up from a `leaf`.
    fn climb(
        &self,
        leaf: NodeId,
        onward: &[Option<NodeId>],
        layout: &Layout,
        present: &mut Present,
    ) -> f64 {
        let mut sum = 0.0;
        let mut node = leaf;
        present.insert(layout.items(node));
        while let Some(parent) = onward[node.index()] {
            for sibling in self.tree.children(parent).filter(|&child| child != node) {
                sum += self.term(parent) * present.ancestor_terms(layout.items(sibling));
                present.insert(layout.items(sibling));
            }
            node = parent;
        }
        present.clear(layout.items(node));
        sum
    }

    fn term(&self, node: NodeId) -> f64 {
        self.terms[node.index()]
    }
}

/// The number of pairs whose lowest common ancestor is `node`.
pub fn pairs_parted_at(tree: &Tree, node: NodeId) -> f64 {
    let below: u128 = tree.children(node).map(|child| pair_count(tree.size(child))).sum();
    (pair_count(tree.size(node)) - below) as f64
}

/// The parent of each node that is its largest child.
pub fn onward_parents(tree: &Tree) -> Vec<Option<NodeId>> {
    let mut onward = vec![None; tree.nodes().len()];
    for node in tree.inner_nodes() {
        let largest = tree.children(node).max_by_key(|&child| tree.size(child));
        onward[largest.expect("it has children").index()] = Some(node);
    }
    onward
}

/// Divides `terms` by a `unit`, and takes away their mean by these `weights`.
fn centre(terms: &mut [f64], weights: &[f64], unit: f64) {
    // An offset goes first, so that equal terms come out as exact zeros.
    let origin = terms.last().map_or(0.0, |last| last / unit);
    for term in terms.iter_mut() {
        *term = *term / unit - origin;
    }
    let total: f64 = terms.iter().zip(weights).map(|(term, weight)| term * weight).sum();
    let mean = total / weights.iter().sum::<f64>();
    for term in terms {
        *term -= mean;
    }
}
