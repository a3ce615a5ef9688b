//! Support is a count of sets.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use cladix_consensus::{Error, Given, Tally, Tree};
use cladix_core::ndarray::{Array2, Axis};
use cladix_testkit::peers::{R, Value};
use cladix_testkit::strategy::points;
use cladix_testkit::{assert_fails, average_linkage, euclidean, seeded};
use proptest::prelude::*;

use crate::{Set, sets};

fn consensus(trees: Vec<Tree>, rooted: Option<bool>, cutoff: f64) -> Result<Tree, Error> {
    Tally::of(&Given::new(trees, rooted)?)?.consensus(cutoff)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn support_is_a_direct_count_of_sets(
        points in points(2..12, 2..10),
        rooted: bool,
        tenths in 0..=10u8,
    ) {
        let trees = similar_trees(&points);
        let cutoff = f64::from(tenths) / 10.0;
        let expected = by_definition(&trees, rooted, cutoff);
        prop_assert_eq!(sets(&consensus(trees, Some(rooted), cutoff)?, rooted), expected);
    }

    #[test]
    fn a_weight_counts_as_so_many_copies(
        points in points(2..12, 2..6),
        copies in proptest::collection::vec(0..4usize, 5),
        rooted: bool,
        tenths in 0..=10u8,
    ) {
        let mut weighted = Vec::new();
        let mut copied = Vec::new();
        for (tree, &copies) in similar_trees(&points).into_iter().zip([1].iter().chain(&copies)) {
            let newick = format!("[&W {}] {}", copies as f64 / 10.0, tree.to_newick());
            weighted.push(Tree::from_newick(&newick)?);
            copied.extend(vec![Tree::from_newick(&tree.to_newick())?; copies]);
        }
        let [weighted, copied] = [weighted, copied].map(|trees| {
            let tree = consensus(trees, Some(rooted), f64::from(tenths) / 10.0).unwrap();
            let supports = sets(&tree, rooted).into_iter();
            supports.map(|(set, support)| (set, format!("{support:.5?}"))).collect::<Vec<_>>()
        });
        prop_assert_eq!(weighted, copied);
    }
}

#[test]
fn weights_that_are_all_zero_are_refused() {
    assert_fails(of_newick("[&W 0] ((A,B),C); [&W 0] ((A,C),B);", 0.5), &["not all 0"]);
}

#[test]
fn paths_are_counted_in_branches() {
    let trees =
        ["[&W 2] (a,(b,c,d));", "((d,a),(c,b));"].map(|text| Tree::from_newick(text).unwrap());
    let paths = Given::new(trees.into(), None).unwrap().path_lengths().unwrap().unwrap();
    assert_eq!(paths.as_slice(), [10.0, 10.0, 8.0, 6.0, 8.0, 8.0]);
}

/// A tree of the first column together with each of the others.
fn similar_trees(points: &Array2<f64>) -> Vec<Tree> {
    let tree = |column: usize| {
        let merges = average_linkage(&euclidean(&points.select(Axis(1), &[0, 0, column])));
        let tree = Tree::from_merges(&merges, None).unwrap();
        // Through Newick the leaves come in another order each time.
        if column == 1 { tree } else { Tree::from_newick(&tree.to_newick()).unwrap() }
    };
    (1..points.ncols()).map(tree).collect()
}

fn by_definition(trees: &[Tree], rooted: bool, cutoff: f64) -> BTreeMap<Set, Option<f64>> {
    let mut counts: BTreeMap<Set, usize> = BTreeMap::new();
    for (set, _) in trees.iter().flat_map(|tree| sets(tree, rooted)) {
        *counts.entry(set).or_default() += 1;
    }
    let total = trees.len() as f64;
    let mut often: Vec<_> =
        counts.into_iter().filter(|&(_, seen)| seen as f64 / total >= cutoff).collect();
    let items =
        |set: &Set| set.iter().map(|label| label.parse().unwrap()).collect::<BTreeSet<u8>>();
    often.sort_by_key(|(set, seen)| (Reverse(*seen), items(set)));
    let mut kept = BTreeMap::new();
    for (set, seen) in &often {
        let fits =
            |other: &Set| set.is_disjoint(other) || set.is_subset(other) || other.is_subset(set);
        let is_kept = if cutoff >= 0.5 {
            often.iter().all(|(other, _)| fits(other))
        } else {
            kept.keys().all(fits)
        };
        if is_kept {
            kept.insert(set.clone(), Some(100.0 * *seen as f64 / total));
        }
    }
    kept
}

/// The clades of the consensus, each with its support.
fn of_newick(text: &str, cutoff: f64) -> Result<String, Error> {
    let trees = Tree::all_from_newick(text).map(Result::unwrap).collect();
    let clades = sets(&consensus(trees, None, cutoff)?, true).into_iter();
    let show = |(set, support): (Set, Option<f64>)| {
        format!("{} {:.1}", String::from_iter(set), support.unwrap())
    };
    Ok(clades.map(show).collect::<Vec<_>>().join(", "))
}

#[test]
fn worked_examples_have_their_clades() {
    assert_eq!(
        of_newick("((A,B),(C,D)); ((C,A),(B,D)); ((C,A),(D,B));", 0.5).unwrap(),
        "AC 66.7, BD 66.7"
    );
    assert_eq!(of_newick("(((A,B),C),D); (D,(C,(B,A)));", 1.0).unwrap(), "AB 100.0, ABC 100.0");
    assert_eq!(of_newick("(((A,B),C),D); (((A,C),B),D);", 0.5).unwrap(), "ABC 100.0");
    assert_fails(of_newick("((A,B),C); ((A,B),X);", 0.5), &["tree 2", "\"X\""]);
    assert_fails(of_newick("((A,B),C); (A,B);", 0.5), &["tree 2", "\"C\" is missing"]);
    assert_fails(of_newick("((A,A),C);", 0.5), &["tree 1", "\"A\" is repeated"]);
    assert_fails(of_newick("((A,B),C);", 1.5), &["cutoff"]);
    let trees =
        ["((A:1,B:1):3,C:4);", "((B:2,A:2):4,C:6);"].map(|text| Tree::from_newick(text).unwrap());
    assert_eq!(
        consensus(trees.into(), None, 0.5).unwrap().to_newick(),
        "((A:1.5,B:1.5)100:3.5,C:5);"
    );
}

#[test]
fn consensus_trees_are_apes() {
    let parse = |text: &Value| Tree::from_newick(text.as_str().unwrap()).unwrap();
    let trees: Vec<_> = R["newick"].as_array().unwrap().iter().map(parse).collect();
    for (name, rooted) in [("rooted", true), ("unrooted", false)] {
        let ours = consensus(trees.clone(), Some(rooted), 0.5).unwrap();
        assert!(ours.inner_nodes().count() > 3);
        assert!(sets(&ours, rooted).keys().eq(sets(&parse(&R[name]), rooted).keys()), "{name}");
    }
}
