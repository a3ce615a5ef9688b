//! The saved tree.

use std::collections::BTreeMap;

use cladix_testkit::{assert_fails, seeded};
use cladix_tree::{Saved, Tree};
use proptest::prelude::*;

use crate::{assert_identical, chain, labelled_merges, linked, reordered};

fn saved(tree: &Tree) -> String {
    let mut json = Vec::new();
    Saved::write(tree, &BTreeMap::from([("method".into(), "x".into())]), &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_saved_tree_reads_back(merges in labelled_merges(1..30)) {
        let tree = reordered(merges);
        assert_identical(&Saved::read(&saved(&tree))?.tree, &tree);
    }
}

#[test]
fn a_chain_of_any_depth_reads_back() {
    let tree = chain(100_000);
    assert_identical(&Saved::read(&saved(&tree)).unwrap().tree, &tree);
}

#[test]
fn a_malformed_file_is_refused_with_its_place() {
    let good = saved(&linked(&[(0, 1, 1.0), (1, 2, 2.0)]));
    assert_fails(Saved::read(&good[..40]), &["line 1, column 40"]);
    assert_fails(Saved::read(&good.replace("[2,3,", "[1,3,")), &["row 1", "second time"]);
    assert_fails(Saved::read(&good.replace("\"version\":1", "\"version\":2")), &["version 2"]);
    assert_fails(Saved::read(&good.replace("[2,0,1]", "[2,2,1]")), &["exactly once"]);
}

/// This file must open, whole, in every later release.
#[test]
fn a_saved_tree_of_format_version_1_opens() {
    let Saved { tree, settings } =
        Saved::read(include_str!("fixtures/saved-version-1.json")).unwrap();
    assert_eq!(tree.to_newick(), "(((a:1,'Poe''s':1):1.5,007:2.5):3.25,Ωμέγα:5.75);");
    assert_eq!(
        (settings["method"].as_str(), settings["metric"].as_str()),
        ("average", "euclidean")
    );
}
