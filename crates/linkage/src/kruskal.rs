//! Kruskal's algorithm: the shortest edge that joins two trees, again and again.

use cladix_core::{Link, UnionFind, parallel};

/// The merges of single linkage along just these `edges`, the lowest first, of clusters that are named
/// by their lowest rows. The edges' distances are not negative.
pub fn spanning_forest(
    items: usize,
    edges: impl Iterator<Item = ([usize; 2], f64)>,
) -> impl Iterator<Item = Link> {
    let key =
        |([a, b], distance): ([usize; 2], f64)| ((distance + 0.0).to_bits(), a as u32, b as u32);
    let mut keys: Vec<_> = edges.map(key).collect();
    parallel::sort(&mut keys);
    let mut trees = UnionFind::new(items);
    let links = keys.into_iter().filter_map(move |(bits, a, b)| {
        let (a, b) = trees.join(a as usize, b as usize)?;
        Some(Link { a, b, height: f64::from_bits(bits) })
    });
    links.take(items - 1)
}
