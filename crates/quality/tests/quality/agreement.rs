use std::collections::BTreeSet;

use cladix_core::{Link, Merges, Values};
use cladix_quality::{Annotation, Partition, Tree, adjusted_rand, agreement, robinson_foulds};
use cladix_testkit::{assert_close, assert_fails, average_linkage, euclidean, seeded, strategy};
use cladix_tree::Order;
use cladix_tree::compare::Matched;
use proptest::prelude::*;

use crate::{are_close, clustered_points};

/// The index from its table of pairs: together or apart in `a`, and in `b`.
fn by_counting_pairs(a: &Partition, b: &Partition) -> Option<f64> {
    let items: Vec<_> =
        (0..a.items()).filter_map(|item| a.cluster_of(item).zip(b.cluster_of(item))).collect();
    let mut pairs = [[0.0; 2]; 2];
    for (at, first) in items.iter().enumerate() {
        for second in &items[..at] {
            pairs[usize::from(first.0 == second.0)][usize::from(first.1 == second.1)] += 1.0;
        }
    }
    let [[neither, only_b], [only_a, both]] = pairs;
    let scale = (both + only_a) * (only_a + neither) + (both + only_b) * (only_b + neither);
    let index = 2.0 * (both * neither - only_a * only_b) / scale;
    (!items.is_empty()).then_some(if only_a + only_b == 0.0 { 1.0 } else { index })
}

fn clades(tree: &Tree) -> BTreeSet<BTreeSet<usize>> {
    tree.inner_nodes().map(|node| tree.leaves(node).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_adjusted_rand_index_counts_pairs((_, [a, b]) in clustered_points()) {
        prop_assert!(are_close(adjusted_rand(&a, &b).ok(), by_counting_pairs(&a, &b)));
    }

    #[test]
    fn the_robinson_foulds_distance_counts_clades(points in strategy::points(1..12, 2..3)) {
        let [a, b] = [0, 1].map(|axis| {
            let along = points.select(cladix_core::ndarray::Axis(1), &[axis]);
            Tree::from_merges(&average_linkage(&euclidean(&along)), None).unwrap()
        });
        let expected = clades(&a).symmetric_difference(&clades(&b)).count();
        prop_assert_eq!(robinson_foulds(&a, &b), Ok(expected));
    }
}

#[test]
fn known_groups_count_only_where_they_are_known() {
    let truth =
        |values: &[f64]| Annotation { name: "kind".into(), values: Values::Numbers(values.into()) };
    let partition = Partition::from_numbers([0, 0, 1, 1, 1]);
    assert_eq!(agreement(&partition, &truth(&[7.0, 7.0, f64::NAN, 2.0, 2.0])), Some(1.0));
    assert_eq!(agreement(&partition, &truth(&[f64::NAN; 5])), None);
}

#[test]
fn two_trees_are_compared_by_label() {
    let [a, b, c] =
        ["((a:1,b:1):2,(c:2,d:2):1);", "((d:4,c:4):2,(b:2,a:2):4);", "((a:1,c:1):2,(b:2,d:2):1);"]
            .map(|text| Tree::from_newick(text).unwrap());
    assert_eq!([robinson_foulds(&a, &b), robinson_foulds(&a, &c)], [Ok(0), Ok(4)]);
    let correlations = [&b, &c].map(|other| Matched::new(&a, other).unwrap().cophenetic().unwrap());
    assert_close(&correlations, &[1.0, -3.0 / 7.0], 1e-12);
    let other_leaves = Tree::from_newick("((a,b),(c,x));").unwrap();
    assert_fails(robinson_foulds(&a, &other_leaves), &["\"x\" is extra"]);
}

#[test]
fn chains_of_any_depth_are_compared() {
    let links: Vec<_> =
        (1..100_000).map(|item| Link { a: 0, b: item, height: item as f64 }).collect();
    let tree = Tree::from_merges(&Merges::from_links(&links).unwrap(), None).unwrap();
    let back = Tree::from_newick(&tree.to_newick()).unwrap();
    assert_eq!(robinson_foulds(&back.ordered(Order::Distance).unwrap(), &tree), Ok(0));
}
