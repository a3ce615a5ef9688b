//! Two trees side by side, against R and against plain versions that visit every pair.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use cladix_core::Silent;
use cladix_testkit::peers::{Value, entries, stored};
use cladix_testkit::strategy::{any_merges, shuffles};
use cladix_testkit::{
    assert_close, assert_fails, average_linkage, euclidean, noise, on_threads, seeded,
};
use cladix_tree::compare::{Matched, Untangle};
use cladix_tree::{Builder, Node, NodeId, Order, Tree};
use proptest::prelude::*;

use crate::{chain, tree_of};

fn matched(newicks: [&str; 2]) -> Matched {
    let [first, second] = newicks.map(|newick| Tree::from_newick(newick).unwrap());
    Matched::new(&first, &second).unwrap()
}

fn of_case(case: &Value) -> Matched {
    matched([0, 1].map(|side| case["trees"][side].as_str().unwrap()))
}

#[test]
fn dendrograms_measure_as_in_dendextend() {
    for (_, case) in entries(&stored("compare_r")["dendrograms"]) {
        let pair = of_case(case);
        let ours = [pair.cophenetic().unwrap(), pair.bakers_gamma().unwrap(), pair.entanglement()];
        let theirs = ["cophenetic", "bakers_gamma", "entanglement"];
        assert_close(&ours, &theirs.map(|name| case[name].as_f64().unwrap()), 1e-10);
        let unshared = pair.shared().clades.concat().into_iter().filter(|&shared| !shared);
        assert_eq!(unshared.count(), case["robinson_foulds"]);
    }
}

#[test]
fn phylogenies_measure_as_in_ape() {
    for (_, case) in entries(&stored("compare_r")["phylogenies"]) {
        let pair = of_case(case);
        assert_close(&[pair.cophenetic().unwrap()], &[case["cophenetic"].as_f64().unwrap()], 1e-10);
        assert_eq!(pair.bakers_gamma(), None);
        let unshared = pair.shared().clades.concat().into_iter().filter(|&shared| !shared);
        assert_eq!(unshared.count(), case["robinson_foulds"]);
    }
}

#[test]
fn no_more_entanglement_is_left_than_by_step2side() {
    for (name, case) in entries(&stored("compare_r")["dendrograms"]) {
        let ours = of_case(case).untangled(Untangle::Both, &Silent).unwrap().entanglement();
        let theirs = case["step2side"].as_f64().unwrap();
        assert!(ours <= theirs + 1e-12, "{name}: {ours} against {theirs}");
    }
}

#[test]
fn pruning_joins_branches_and_keeps_heights() {
    let pair = matched(["((a:1,x:2):3,(b:1,(c:1,y:1):1):1);", "((c:1,a:1):2,(z:2,b:2):1);"]);
    assert_eq!(
        pair.trees().each_ref().map(Tree::to_newick),
        ["(a:4,(b:1,c:2):1);", "((c:1,a:1):2,b:3);"]
    );
    assert_eq!(pair.origins(), &[[0, 2, 3], [1, 3, 0]]);
}

#[test]
fn labels_must_tell_the_common_items_apart() {
    let pair = |first, second| {
        Matched::new(&Tree::from_newick(first).unwrap(), &Tree::from_newick(second).unwrap())
    };
    assert_fails(pair("((a,a),b);", "(b,a);"), &["\"a\" is repeated"]);
    assert_fails(pair("(b,a);", "((a,a),b);"), &["\"a\" is repeated"]);
    assert!(pair("(a,b);", "(c,d);").is_err());
    assert_eq!(pair("((x,x),(a,b));", "(b,a);").unwrap().labels(), ["a", "b"]);
    assert_eq!(pair("((a,a),b);", "(a,(a,b));").unwrap().items(), 3);
    assert_eq!(pair("(Zürich,b);", "(b,Zu\u{308}rich);").unwrap().items(), 2);
}

#[test]
fn what_is_undefined_is_none() {
    let usual = "((a:1,b:1):2,c:3);";
    for other in ["(a:1,b:1,c:1);", "((a,b),c);", "(a:1,b:1);", "a;"] {
        let pair = matched([usual, other]).untangled(Untangle::Both, &Silent).unwrap();
        assert_eq!((pair.cophenetic(), pair.bakers_gamma()), (None, None), "{other}");
        assert_eq!(pair.entanglement(), 0.0);
    }
}

#[test]
fn the_scale_of_the_heights_does_not_matter() {
    let other = "((a:1,c:1):2,(b:2,d:2):1);";
    let at = |unit: &str| {
        let scaled = "(((a:1U,b:1U):1U,c:2U):2U,d:4U);".replace('U', unit);
        matched([&scaled, other]).cophenetic().unwrap()
    };
    assert_close(&[at("e300"), at("e-300")], &[at(""); 2], 1e-12);
}

#[test]
fn deep_and_large_trees_give_the_same_bits_on_any_threads() {
    let bushy = tree_of(&average_linkage(&euclidean(&noise(900, 3, 1))));
    let pair = Matched::new(&chain(100_000), &bushy).unwrap();
    let measures = || (pair.cophenetic().unwrap(), pair.bakers_gamma().unwrap());
    assert_eq!(on_threads(1, measures), on_threads(3, measures));

    let deep = chain(100_000);
    let reversed = deep.clone().ordered(Order::Like(&Vec::from_iter((0..100_000).rev()))).unwrap();
    let pair = Matched::new(&deep, &reversed).unwrap();
    assert_close(&[pair.cophenetic().unwrap(), pair.bakers_gamma().unwrap()], &[1.0; 2], 1e-10);
    assert_eq!(pair.untangled(Untangle::Both, &Silent).unwrap().entanglement(), 0.0);
}

#[test]
fn untangling_can_be_stopped() {
    let stopped = matched(["((a,b),(c,d));", "((a,c),(b,d));"])
        .untangled(Untangle::Both, &|_, _| ControlFlow::Break(()));
    assert_eq!(stopped.unwrap_err(), cladix_core::Error::Stopped.into());
}

/// `tree` without the inner nodes that are not `kept`, and with branches of these `lengths`.
fn as_phylogeny(tree: &Tree, kept: &[bool], lengths: &[u8]) -> Tree {
    let mut builder = Builder::new(tree.labels().to_vec());
    let branch = |node: NodeId| (node, Some(f64::from(lengths[node.index()])));
    let mut below: Vec<_> =
        tree.nodes().take(tree.items()).map(|leaf| vec![branch(leaf)]).collect();
    for node in tree.inner_nodes() {
        let children: Vec<_> =
            tree.children(node).flat_map(|child| below[child.index()].clone()).collect();
        below.push(match kept[node.index()] || node == tree.root() {
            true => vec![branch(builder.join(children, Node::default()).unwrap())],
            false => children,
        });
    }
    builder.finish().unwrap()
}

/// Dendrograms whose items are in any order.
fn dendrograms(items: Range<usize>) -> impl Strategy<Value = Tree> {
    (any_merges(items.clone()), shuffles(items.end)).prop_map(|(merges, shuffle)| {
        let labels = shuffle.of(merges.items()).iter().map(usize::to_string).collect();
        Tree::from_merges(&merges, Some(labels)).unwrap()
    })
}

/// Those, and trees without heights whose nodes have any number of children.
fn trees(items: Range<usize>) -> impl Strategy<Value = Tree> {
    let kept = prop::collection::vec(any::<bool>(), 2 * items.end);
    let lengths = prop::collection::vec(0..9u8, 2 * items.end);
    let phylogenies = (dendrograms(items.clone()), kept, lengths)
        .prop_map(|(tree, kept, lengths)| as_phylogeny(&tree, &kept, &lengths));
    prop_oneof![dendrograms(items), phylogenies]
}

/// The `value` of each pair of the items that a tree had at these `origins`, and of their ancestor.
fn of_pairs(
    tree: &Tree,
    origins: &[usize],
    value: impl Fn([NodeId; 2], NodeId) -> f64,
) -> Vec<f64> {
    let mut values = Vec::new();
    for (place, &first) in origins.iter().enumerate() {
        for &second in &origins[..place] {
            let leaves = [first, second].map(NodeId::new);
            values.push(value(leaves, tree.common_ancestor(leaves[0], leaves[1])));
        }
    }
    values
}

fn plain_distances(tree: &Tree, origins: &[usize]) -> Vec<f64> {
    of_pairs(tree, origins, |leaves, ancestor| {
        let way_up = |leaf| tree.ancestors(leaf).take_while(|&node| node != ancestor);
        let path = leaves.into_iter().flat_map(way_up).map(|node| tree.length(node).unwrap());
        tree.height(ancestor).unwrap_or_else(|| path.sum())
    })
}

fn plain_ranks(tree: &Tree) -> Vec<f64> {
    let first_of_its_height = |_, ancestor: NodeId| {
        let earlier = (tree.items()..=ancestor.index()).rev();
        let tied = earlier.take_while(|&at| tree.height(NodeId::new(at)) == tree.height(ancestor));
        tied.last().unwrap() as f64
    };
    let steps = of_pairs(tree, &Vec::from_iter(0..tree.items()), first_of_its_height);
    let rank = |step: &f64| {
        let lower = steps.iter().filter(|other| *other < step).count();
        let not_higher = steps.iter().filter(|other| *other <= step).count();
        (lower + not_higher) as f64 / 2.0
    };
    steps.iter().map(rank).collect()
}

fn pearson(a: &[f64], b: &[f64]) -> Option<f64> {
    let centred = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        Vec::from_iter(values.iter().map(|value| value - mean))
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let [a, b] = [a, b].map(centred);
    let spreads = [dot(&a, &a), dot(&b, &b)];
    (spreads[0].min(spreads[1]) > 1e-20).then(|| dot(&a, &b) / (spreads[0] * spreads[1]).sqrt())
}

#[track_caller]
fn assert_same_correlation(found: Option<f64>, expected: Option<f64>) {
    assert_eq!(found.is_some(), expected.is_some(), "{found:?} against {expected:?}");
    let gap = found.zip(expected).map_or(0.0, |(found, expected)| (found - expected).abs());
    assert!(gap < 1e-10, "{found:?} against {expected:?}");
}

fn all_orders(tree: &Tree, node: NodeId) -> Vec<Vec<usize>> {
    let [left, right] = match Vec::from_iter(tree.children(node))[..] {
        [left, right] => [left, right].map(|child| all_orders(tree, child)),
        _ => return vec![vec![node.index()]],
    };
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (&a[..], &b[..])));
    pairs.flat_map(|(a, b)| [[a, b].concat(), [b, a].concat()]).collect()
}

fn plain_tangle(first: &[usize], second: &[usize]) -> f64 {
    let moved = |(from, item): (usize, &usize)| {
        from.abs_diff(second.iter().position(|other| other == item).unwrap()) as f64
    };
    first.iter().enumerate().map(moved).map(|places| places.powf(1.5)).sum()
}

fn clades(tree: &Tree, top: NodeId) -> BTreeSet<BTreeSet<usize>> {
    tree.preorder(top).map(|node| tree.leaves(node).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_correlations_are_those_of_all_pairs(first in trees(1..40), second in trees(1..40)) {
        let pair = Matched::new(&first, &second).unwrap();
        let [ours, theirs] = pair.origins();
        let expected = pearson(&plain_distances(&first, ours), &plain_distances(&second, theirs));
        assert_same_correlation(pair.cophenetic(), expected);
        if pair.trees().iter().all(|tree| tree.height(tree.root()).is_some()) {
            let [ours, theirs] = pair.trees().each_ref().map(plain_ranks);
            assert_same_correlation(pair.bakers_gamma(), pearson(&ours, &theirs));
        }
    }

    #[test]
    fn shared_subtrees_are_the_largest_of_one_shape(first in trees(2..9), second in trees(2..9)) {
        let pair = Matched::new(&first, &second).unwrap();
        let [first, second] = pair.trees();
        let theirs: Vec<_> = second.inner_nodes().map(|node| clades(second, node)).collect();
        let is_shared = |node: NodeId| theirs.contains(&clades(first, node));
        let is_top = |&node: &NodeId| is_shared(node) && !first.parent(node).is_some_and(is_shared);
        let expected: BTreeSet<BTreeSet<_>> =
            first.inner_nodes().filter(is_top).map(|node| first.leaves(node).collect()).collect();
        let found = pair.shared().subtrees.members().into_iter().map(BTreeSet::from_iter).collect();
        prop_assert_eq!(expected, found);
    }

    #[test]
    fn untangling_only_turns_branches_and_never_loses(first in trees(1..25), second in trees(1..25)) {
        let pair = Matched::new(&first, &second).unwrap();
        let untangled = pair.clone().untangled(Untangle::Both, &Silent).unwrap();
        prop_assert!(untangled.entanglement() <= pair.entanglement());
        for (after, before) in untangled.trees().iter().zip(pair.trees()) {
            prop_assert_eq!(clades(after, after.root()), clades(before, before.root()));
            prop_assert_eq!(after.levels(), before.levels());
        }
    }

    #[test]
    fn one_tree_is_turned_as_well_as_it_can_be(first in dendrograms(2..11), second in dendrograms(2..11)) {
        let pair = Matched::new(&first, &second).unwrap();
        let fixed = pair.trees()[0].layout().order;
        let orders = all_orders(&pair.trees()[1], pair.trees()[1].root());
        let least = orders.iter().map(|order| plain_tangle(&fixed, order)).fold(f64::MAX, f64::min);
        let untangled = pair.untangled(Untangle::Second, &Silent).unwrap();
        let [kept, turned] = untangled.trees().each_ref().map(|tree| tree.layout().order);
        prop_assert_eq!(&kept, &fixed);
        prop_assert!(plain_tangle(&fixed, &turned) <= least + 1e-9);
    }
}
