//! The clades and the whole subtrees that two trees have in common.

use std::collections::HashMap;

use super::Matched;
use crate::{NodeId, Partition};

/// What two trees have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shared {
    /// For each node of the first tree, and of the second, whether the other has its clade too; or
    /// its split, if either is unrooted.
    pub clades: [Vec<bool>; 2],
    /// The largest subtrees that have the same shape in both. Other items are unassigned.
    pub subtrees: Partition,
}

impl Matched {
    /// The clades and subtrees that both trees have, in linear time.
    ///
    /// ```
    /// use cladix_tree::{Tree, compare::Matched};
    ///
    /// let [first, second] = ["(((a,b),c),d);", "((b,a),(c,d));"].map(Tree::from_newick);
    /// let subtrees = Matched::new(&first?, &second?)?.shared().subtrees;
    /// assert_eq!((subtrees.members(), subtrees.unassigned()), (vec![vec![0, 1]], 2));
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    pub fn shared(&self) -> Shared {
        Shared { clades: self.shared_clades(), subtrees: self.shared_subtrees() }
    }

    fn shared_clades(&self) -> [Vec<bool>; 2] {
        let items: Vec<_> = (0..self.items()).collect();
        let rooted = self.trees.iter().all(|tree| tree.is_rooted());
        let clades = self.trees.each_ref().map(|tree| tree.clades(&items, rooted));
        let mut trees_with = HashMap::new();
        for &clade in clades.iter().flatten().flatten() {
            *trees_with.entry(clade).or_insert(0) += 1;
        }
        clades.map(|clades| {
            clades.iter().map(|clade| clade.is_none_or(|clade| trees_with[&clade] > 1)).collect()
        })
    }

    fn shared_subtrees(&self) -> Partition {
        let [first, second] = &self.trees;
        // A node has a twin if the twins of its children are all the children of one node.
        let mut twins: Vec<_> = first.nodes().take(self.items()).map(Some).collect();
        for node in first.inner_nodes() {
            let parents = first.children(node).map(|child| second.parent(twins[child.index()]?));
            let parent = parents.reduce(|a, b| a.filter(|_| a == b)).flatten();
            twins.push(parent.filter(|&parent| second.size(parent) == first.size(node)));
        }
        let mut tops: Vec<Option<NodeId>> = vec![None; twins.len()];
        for node in first.inner_nodes().rev() {
            let top = tops[node.index()].or(twins[node.index()].map(|_| node));
            for child in first.children(node) {
                tops[child.index()] = top;
            }
        }
        let number = |top: &Option<NodeId>| top.map_or(Partition::UNASSIGNED, NodeId::index);
        Partition::from_numbers(tops[..self.items()].iter().map(number))
    }
}
