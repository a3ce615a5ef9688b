//! Two trees over the items that both have.

use std::collections::HashMap;

use crate::clades::composed;
use crate::{Builder, Error, Mismatch, NodeId, Tree};

/// Two trees in which item i is the same item.
#[derive(Clone, Debug)]
pub struct Matched {
    pub(super) trees: [Tree; 2],
    pub(super) origins: [Vec<usize>; 2],
}

impl Matched {
    /// Matches the leaves by their labels, and prunes those that only one tree has, in O(n log n)
    /// time. Equal lists of labels match by position, and two Unicode forms of a label match each
    /// other. The items keep the order of the `first`.
    ///
    /// # Errors
    /// No label is in both trees, or one that is comes twice in either.
    pub fn new(first: &Tree, second: &Tree) -> Result<Self, Error> {
        let origins = common_items(first.labels(), second.labels())?;
        if origins[0].is_empty() {
            return Err(cladix_core::Error::NoItems.into());
        }
        let labels: Vec<_> = origins[0].iter().map(|&item| first.labels()[item].clone()).collect();
        let trees = [
            restricted(first, &origins[0], labels.clone())?,
            restricted(second, &origins[1], labels)?,
        ];
        Ok(Self { trees, origins })
    }

    /// The first tree and the second.
    pub fn trees(&self) -> &[Tree; 2] {
        &self.trees
    }

    /// The number that each item had in the first tree, and in the second.
    pub fn origins(&self) -> &[Vec<usize>; 2] {
        &self.origins
    }

    /// The label of each item.
    pub fn labels(&self) -> &[String] {
        self.trees[0].labels()
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.trees[0].items()
    }
}

/// The places in each list of the labels that both have.
fn common_items(first: &[String], second: &[String]) -> Result<[Vec<usize>; 2], Error> {
    if first == second {
        return Ok([(); 2].map(|()| (0..first.len()).collect()));
    }
    // A label has no place if it has several, or once it is matched.
    let mut places = HashMap::with_capacity(second.len());
    for (place, label) in second.iter().enumerate() {
        places.entry(composed(label)).and_modify(|known| *known = None).or_insert(Some(place));
    }
    let mut common = [Vec::new(), Vec::new()];
    for (item, label) in first.iter().enumerate() {
        let Some(place) = places.get_mut(&composed(label)) else { continue };
        let repeated = || Error::Unmatched { label: label.clone(), reason: Mismatch::Repeated };
        common[1].push(place.take().ok_or_else(repeated)?);
        common[0].push(item);
    }
    Ok(common)
}

/// `tree` with just these `items`. A node that is left with one child gives way to it, and their
/// branches become one.
fn restricted(tree: &Tree, items: &[usize], labels: Vec<String>) -> Result<Tree, Error> {
    let has_heights = tree.height(tree.root()).is_some();
    let length = |node| tree.length(node).filter(|_| !has_heights);
    // What each node has become, and the length from there to its parent.
    let mut kept = vec![None; tree.nodes().len()];
    for (leaf, &item) in items.iter().enumerate() {
        kept[item] = Some((NodeId::new(leaf), length(NodeId::new(item))));
    }
    let mut builder = Builder::new(labels);
    let mut children = Vec::new();
    for node in tree.inner_nodes() {
        children.clear();
        children.extend(tree.children(node).filter_map(|child| kept[child.index()]));
        kept[node.index()] = match children[..] {
            [] => None,
            [(only, below)] => Some((only, below.zip(length(node)).map(|(a, b)| a + b))),
            _ => {
                let joined = builder.join(children.iter().copied(), tree.node(node).clone())?;
                Some((joined, length(node)))
            }
        };
    }
    Ok(builder.finish()?.with_rooted(tree.is_rooted()))
}
