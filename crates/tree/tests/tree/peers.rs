//! Agreement with the stored results of SciPy, DendroPy and R.

use cladix_testkit::peers::{
    PYTHON, R, Value, entries, from_value, json, matrix, merges, numbers, partition,
};
use cladix_testkit::{assert_close, at_each_level, euclidean};
use cladix_tree::{Cut, Hclust, NodeId, Tree};

use crate::tree_of;

#[test]
fn merges_take_rs_form_order_and_cut() {
    for (method, theirs) in entries(&R["trees"]) {
        let hclust = Hclust {
            merge: from_value(theirs["merge"].clone()).unwrap(),
            height: numbers(&theirs["height"]),
            order: from_value(theirs["order"].clone()).unwrap(),
            labels: None,
        };
        // The merges alone say nothing of R's order, so the tree must find it again.
        let tree = tree_of(&Tree::from_hclust(hclust.clone()).unwrap().merges().unwrap());
        assert_eq!(Hclust { labels: None, ..tree.to_hclust().unwrap() }, hclust, "{method}");
        assert_eq!(tree.cut(Cut::Count(5)).unwrap().partition, partition(&theirs["cut"]));
    }
}

#[test]
fn the_cophenetic_correlation_is_scipys() {
    let tree = tree_of(&merges(&PYTHON["trees"]["centroid"]));
    let distances = euclidean(&matrix(&PYTHON["points"]));
    for found in at_each_level(|| tree.cophenetic_correlation(&distances).unwrap()) {
        assert_close(found.as_slice(), &numbers(&PYTHON["cophenetic"]), 1e-7);
    }
}

#[test]
fn the_cut_by_inconsistency_is_scipys() {
    let cut = Cut::Inconsistency { threshold: 1.1, depth: 3 };
    let found = cut.of(&merges(&PYTHON["trees"]["average"])).unwrap();
    assert_eq!(found.partition, partition(&PYTHON["inconsistent"]));
}

#[test]
fn newick_reads_as_in_dendropy() {
    for case in PYTHON["newick"].as_array().unwrap() {
        let tree = Tree::from_newick(case["text"].as_str().unwrap()).unwrap();
        let nodes = tree.preorder(tree.root()).map(|node| as_in_dendropy(&tree, node));
        assert_eq!(nodes.collect::<Value>(), case["nodes"]);
    }
}

/// A node's label, length and number of children.
fn as_in_dendropy(tree: &Tree, node: NodeId) -> Value {
    let label = tree.labels().get(node.index()).cloned();
    let name = tree.node(node).name.as_deref().map(String::from);
    let support = tree.node(node).support.map(|support| support.to_string());
    json!([label.or(name).or(support), tree.length(node), tree.children(node).count()])
}
