//! The tests of `cladix-consensus`.

mod given;
#[cfg(feature = "serde")]
mod parts;
mod resampled;
mod together;

use std::collections::{BTreeMap, BTreeSet};

use cladix_consensus::{Draw, Failure, Merges, Resampled, Scheme, Tree};
use cladix_core::ndarray::{Array2, Axis};
use cladix_testkit::{average_linkage, euclidean};

type Set = BTreeSet<String>;

/// Each clade, or each split by its side without the lowest label, with its support.
fn sets(tree: &Tree, rooted: bool) -> BTreeMap<Set, Option<f64>> {
    let all: Set = tree.labels().iter().cloned().collect();
    let mut sets = BTreeMap::new();
    for node in tree.inner_nodes() {
        let mut set: Set = tree.leaves(node).map(|item| tree.labels()[item].clone()).collect();
        if !rooted && set.first() == all.first() {
            set = &all - &set;
        }
        if set.len() > 1 && set.len() + usize::from(!rooted) < all.len() {
            sets.insert(set, tree.node(node).support);
        }
    }
    sets
}

/// A hundred bootstrap replicates of the average linkage of `cells`.
fn bootstrap<'a>(
    cells: &'a Array2<f64>,
    labels: &'a [String],
) -> Resampled<'a, impl Fn(&Draw) -> Result<Merges, Failure> + Sync> {
    let cluster = |draw: &Draw| {
        let drawn = cells.select(Axis(0), &draw.rows).select(Axis(1), &draw.columns);
        Ok(average_linkage(&euclidean(&drawn)))
    };
    let scheme = Scheme::Bootstrap(1.0);
    Resampled { labels, columns: cells.ncols(), scheme, iterations: 100, seed: 1, cluster }
}
