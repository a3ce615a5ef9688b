use cladix_core::ndarray::{Array2, Axis};
use cladix_core::{Condensed, Distances, Silent};
use cladix_testkit::strategy::{any_merges, points, shuffles};
use cladix_testkit::{assert_close, at_each_level, average_linkage, euclidean, noise, seeded};
use cladix_tree::{Merges, Order};
use proptest::prelude::*;

use crate::{linked, tree_of};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_optimal_order_is_the_shortest_of_all(
        merges in any_merges(1..13),
        points in points(12..13, 1..4),
    ) {
        let rows: Vec<_> = (0..merges.items()).collect();
        let distances = euclidean(&points.select(Axis(0), &rows));
        let lengths = all_orders(&merges).into_iter().map(|order| path_length(&order, &distances));
        check_optimal(&merges, &distances, lengths.fold(f64::MAX, f64::min));
    }

    #[test]
    fn an_order_like_a_list_has_the_fewest_inversions(
        merges in any_merges(1..13),
        list in shuffles(12),
    ) {
        let list = list.of(merges.items());
        let found = tree_of(&merges).ordered(Order::Like(&list))?.layout().order;
        let fewest = all_orders(&merges).iter().map(|order| inversions(order, &list)).min();
        prop_assert_eq!(Some(inversions(&found, &list)), fewest);
    }
}

#[test]
fn the_optimal_order_of_a_larger_tree_matches_the_plain_recurrence() {
    let distances = euclidean(&noise(150, 4, 1));
    let merges = average_linkage(&distances);
    check_optimal(&merges, &distances, shortest_by_recurrence(&merges, &distances));
}

#[test]
fn four_points_have_their_optimal_order() {
    // The city-block distances of (5, 3), (0, 2), (7, 1) and (5, 8), and their average linkage.
    let distances = Condensed::new(vec![6.0, 4.0, 5.0, 8.0, 11.0, 9.0]).unwrap();
    let tree = linked(&[(0, 2, 4.0), (0, 1, 7.0), (0, 3, 25.0 / 3.0)]);
    check_optimal(&tree.merges().unwrap(), &distances, 17.0);
}

fn check_optimal(merges: &Merges, distances: &Condensed<f64>, shortest: f64) {
    for tree in at_each_level(|| tree_of(merges).optimally_ordered(distances, &Silent).unwrap()) {
        assert_close(&[path_length(&tree.layout().order, distances)], &[shortest], 1e-12);
        assert_eq!(&tree.merges().unwrap(), merges);
    }
}

fn path_length(order: &[usize], distances: &Condensed<f64>) -> f64 {
    order.windows(2).map(|two| distances.pair(two[0], two[1])).sum()
}

/// The pairs that `order` and `list` have the other way round.
fn inversions(order: &[usize], list: &[usize]) -> usize {
    let rank = |item: &usize| list.iter().position(|other| other == item);
    let ranks: Vec<_> = order.iter().map(rank).collect();
    let higher_before = |at: usize| ranks[..at].iter().filter(|&&rank| rank > ranks[at]).count();
    (0..ranks.len()).map(higher_before).sum()
}

/// Every order that turning the nodes allows.
fn all_orders(merges: &Merges) -> Vec<Vec<usize>> {
    let mut orders: Vec<_> = (0..merges.items()).map(|item| vec![vec![item]]).collect();
    for merge in merges {
        let mut joined = Vec::new();
        for left in &orders[merge.left] {
            for right in &orders[merge.right] {
                joined.push([&left[..], right].concat());
                joined.push([&right[..], left].concat());
            }
        }
        orders.push(joined);
    }
    orders.pop().unwrap()
}

fn shortest_by_recurrence(merges: &Merges, distances: &Condensed<f64>) -> f64 {
    let items = merges.items();
    // For each node, the least length for each pair of ends.
    let mut best: Vec<_> = (0..items).map(|item| vec![(item, item, 0.0)]).collect();
    for merge in merges {
        let mut least = Array2::from_elem((items, items), f64::MAX);
        for &(u, m, left) in &best[merge.left] {
            for &(k, w, right) in &best[merge.right] {
                least[[u, w]] = least[[u, w]].min(left + distances.pair(m, k) + right);
            }
        }
        let reached = least.indexed_iter().filter(|(_, sum)| **sum < f64::MAX);
        best.push(reached.flat_map(|((u, w), &sum)| [(u, w, sum), (w, u, sum)]).collect());
    }
    best.pop().unwrap().into_iter().map(|(.., sum)| sum).fold(f64::MAX, f64::min)
}
