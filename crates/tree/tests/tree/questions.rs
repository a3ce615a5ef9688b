//! The graph and its cophenetic distances.

use cladix_core::ndarray::Array2;
use cladix_core::{Condensed, Distances};
use cladix_testkit::strategy::{Heights, any_merges, merges, shuffles};
use cladix_testkit::{at_each_level, euclidean, line, seeded};
use cladix_tree::{NodeId, Order, Tree, petgraph};
use proptest::prelude::*;

use crate::{linked, tree_of};

fn square(distances: &dyn Distances<f64>) -> Array2<f64> {
    Condensed::of(distances).unwrap().to_square().unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn cophenetic_distances_are_the_common_ancestors_heights(merges in any_merges(1..30)) {
        let tree = tree_of(&merges);
        for heights in at_each_level(|| square(&tree.cophenetic().unwrap())) {
            for ((i, j), &height) in heights.indexed_iter() {
                let ancestor = tree.common_ancestor(NodeId::new(i), NodeId::new(j));
                prop_assert_eq!(Some(height), tree.height(ancestor));
            }
        }
    }

    #[test]
    fn without_inversions_they_are_ultrametric(merges in merges(3..30, Heights::Tied)) {
        let heights = square(&tree_of(&merges).cophenetic()?);
        for ((i, j), &height) in heights.indexed_iter() {
            for k in 0..merges.items() {
                prop_assert!(height <= heights[[i, k]].max(heights[[k, j]]));
            }
        }
    }

    #[test]
    fn selected_items_keep_their_distances(merges in any_merges(1..30), order in shuffles(30)) {
        let all = tree_of(&merges).cophenetic()?;
        let some = &order.of(merges.items())[..merges.items() / 2 + 1];
        let heights = square(&all);
        for ((i, j), &height) in square(&all.select(some)).indexed_iter() {
            prop_assert_eq!(height, heights[[some[i], some[j]]]);
        }
    }
}

#[test]
fn constant_distances_have_no_correlation() {
    let two = euclidean(&line(&[0.0, 1.0]));
    assert_eq!(linked(&[(0, 1, 1.0)]).cophenetic_correlation(&two), Ok(None));
    let equal = euclidean(&line(&[5.0; 4]));
    let flat = linked(&[(0, 1, 0.0), (0, 2, 0.0), (0, 3, 0.0)]);
    assert_eq!(flat.cophenetic_correlation(&equal), Ok(None));
}

#[test]
fn the_graph_answers_petgraphs_questions_and_ours() {
    let tree = Tree::from_newick("((a:1,b:1):2,(c:2,d:2,e:2):1);").unwrap();
    let paths = petgraph::algo::dijkstra(tree.graph(), tree.root(), None, |edge| {
        edge.weight().length.unwrap()
    });
    assert_eq!(paths[&NodeId::new(4)], 3.0);
    let numbers = |nodes: Vec<NodeId>| nodes.into_iter().map(NodeId::index).collect::<Vec<_>>();
    assert_eq!(numbers(tree.preorder(tree.root()).collect()), [7, 5, 0, 1, 6, 2, 3, 4]);
    assert_eq!(numbers(tree.postorder(tree.root()).collect()), [0, 1, 5, 2, 3, 4, 6, 7]);
    assert_eq!(tree.subtree(NodeId::new(6)).tree.to_newick(), "[&R] (c:2,d:2,e:2);");
    assert_eq!(tree.top(3).tree.to_newick(), "('(2)':3,'(3)':3);");
    assert_eq!(
        tree.clone().ordered(Order::Like(&[4, 2, 3, 1, 0])).unwrap().layout().order,
        [4, 2, 3, 1, 0]
    );
    assert_eq!(
        tree.to_text(9, 14, None),
        "a ───┬──────┐\nb ───┘      │\nc ───────┐  │\nd ───────┼──┘\ne ───────┘\n  0         3\n"
    );
}
