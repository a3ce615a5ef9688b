//! The order of a consensus's unresolved branches.
//!
//! Left in the order of the input, they would show whatever groups the input was sorted by.

use cladix_consensus::Given;
use cladix_linkage::{Method, linkage};
use cladix_tree::{Order, Tree};

use crate::{Error, Note};

/// `tree` with its leaves as near to an `order` as it allows, if any of its nodes is unresolved.
pub fn arranged(
    tree: Tree,
    order: impl FnOnce() -> Result<Vec<usize>, Error>,
) -> Result<Tree, Error> {
    if clades(&tree) == possible_clades(&tree) {
        return Ok(tree);
    }
    Ok(tree.ordered(Order::Like(&order()?))?)
}

/// The items in an order that keeps those together which lie close in the `given` trees.
pub fn by_closeness(given: &Given) -> Result<Vec<usize>, Error> {
    let Some(paths) = given.path_lengths()? else { return Ok(given.leading_order()) };
    Ok(Tree::from_merges(&linkage(paths, Method::Average)?, None)?.layout().order)
}

/// A note if `tree` has under half of the clades that it could have.
pub fn unresolved(tree: &Tree, has_data: bool) -> Option<Note> {
    let clades = clades(tree);
    let possible = possible_clades(tree);
    (2 * clades < possible).then_some(Note::MostlyUnresolved { clades, possible, has_data })
}

fn clades(tree: &Tree) -> usize {
    tree.inner_nodes().len().saturating_sub(1)
}

fn possible_clades(tree: &Tree) -> usize {
    tree.items().saturating_sub(if tree.is_rooted() { 2 } else { 3 })
}
