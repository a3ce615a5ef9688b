//! The tests of `cladix-tree`.

mod compare;
mod cuts;
mod dynamic;
mod formats;
mod orders;
mod peers;
mod questions;
#[cfg(feature = "serde")]
mod saved;
mod stable;

use std::ops::Range;

use cladix_core::Link;
use cladix_testkit::strategy::{any_merges, labels};
use cladix_tree::{Cut, Merges, Order, Tree};
use proptest::prelude::*;

fn tree_of(merges: &Merges) -> Tree {
    Tree::from_merges(merges, None).unwrap()
}

/// The tree that joins the clusters of these pairs of items, at these heights.
fn linked(links: &[(usize, usize, f64)]) -> Tree {
    let links: Vec<_> = links.iter().map(|&(a, b, height)| Link { a, b, height }).collect();
    tree_of(&Merges::from_links(&links).unwrap())
}

/// A tree as deep as it has leaves.
fn chain(items: usize) -> Tree {
    linked(&Vec::from_iter((1..items).map(|item| (0, item, item as f64))))
}

/// The tree in which each item has so many `copies`, which merge at 0, and the original of each.
fn repeated(merges: &Merges, copies: &[usize]) -> (Merges, Vec<usize>) {
    let mut originals = Vec::from_iter(0..merges.items());
    let mut links = Vec::new();
    for (item, &count) in copies[..merges.items()].iter().enumerate() {
        for _ in 1..count {
            links.push(Link { a: item, b: originals.len(), height: 0.0 });
            originals.push(item);
        }
    }
    let mut firsts = Vec::from_iter(0..merges.items());
    for merge in merges {
        links.push(Link { a: firsts[merge.left], b: firsts[merge.right], height: merge.height });
        firsts.push(firsts[merge.left]);
    }
    (Merges::from_links(&links).unwrap(), originals)
}

fn clusters(tree: &Tree, cut: Cut) -> Vec<usize> {
    tree.cut(cut).unwrap().partition.clusters().to_vec()
}

/// Merges with a label for each item, one of which may be very long.
fn labelled_merges(items: Range<usize>) -> impl Strategy<Value = (Merges, Vec<String>)> {
    let labels = labels(items.end..items.end + 1);
    (any_merges(items), labels, any::<bool>()).prop_map(|(merges, mut labels, is_long)| {
        labels.truncate(merges.items());
        if is_long {
            labels[0] = "x".repeat(200);
        }
        (merges, labels)
    })
}

/// A tree whose leaves are not in the order of merging.
fn reordered((merges, labels): (Merges, Vec<String>)) -> Tree {
    Tree::from_merges(&merges, Some(labels)).unwrap().ordered(Order::Count).unwrap()
}

#[track_caller]
fn assert_identical(found: &Tree, expected: &Tree) {
    assert_eq!(found.merges().unwrap(), expected.merges().unwrap());
    assert_eq!(found.labels(), expected.labels());
    assert_eq!(found.layout(), expected.layout());
}
