//! Newick, R's form, DOT and text.

use cladix_testkit::{AWKWARD_LABELS, assert_close, assert_fails, seeded};
use cladix_tree::{Cut, NodeId, Order, Tree};
use proptest::prelude::*;

use crate::{assert_identical, chain, labelled_merges, reordered};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rs_form_reads_back(merges in labelled_merges(1..30)) {
        let tree = reordered(merges);
        assert_identical(&Tree::from_hclust(tree.to_hclust()?)?, &tree);
    }

    #[test]
    fn newick_reads_back(merges in labelled_merges(1..30)) {
        let tree = reordered(merges);
        let back = Tree::from_newick(&tree.to_newick())?;
        prop_assert_eq!(back.to_newick(), tree.to_newick());
        let in_order = tree.layout().order.into_iter().map(|item| &tree.labels()[item]);
        prop_assert!(back.labels().iter().eq(in_order));
        let heights = [&back, &tree].map(|tree| tree.height(tree.root()).unwrap());
        // An inversion may bring the root down to 0, where no relative tolerance holds.
        assert_close(&[heights[0] + 1.0], &[heights[1] + 1.0], 1e-13);
    }
}

#[test]
fn a_chain_of_any_depth_is_exported_and_read_back() {
    let tree = chain(100_000);
    let back = Tree::from_newick(&tree.to_newick()).unwrap();
    assert_eq!(back.cut(Cut::AtHeight(99_990.0)).unwrap().partition.count(), 10);
    let [ours, theirs] = [back, tree.clone()].map(|tree| tree.ordered(Order::Count).unwrap());
    assert_eq!(ours.to_newick(), theirs.to_newick());
    assert_eq!(tree.to_dot().matches("->").count(), 199_998);
    assert_eq!(tree.to_text(20, 80, None).lines().count(), 21);
}

#[test]
fn labels_are_safe_in_dot_and_text() {
    let tree =
        chain(AWKWARD_LABELS.len()).with_labels(AWKWARD_LABELS.map(String::from).into()).unwrap();
    let dot = tree.to_dot();
    let text = tree.to_text(99, 99, None);
    assert!(
        dot.contains(r#"6 [label="<b>&amp;\"</script>"]"#) && dot.contains(r#""line\\nbreak""#)
    );
    assert!(
        text.contains(r"bell\u{7} ") && text.contains(r"line\nbreak ") && text.contains("紅樓夢 ")
    );
    assert!(tree.to_newick().contains("'a_b'") && tree.to_newick().contains("'Poe''s'"));
}

#[test]
fn malformed_trees_are_refused_with_their_place() {
    for (text, expected) in [
        ("((a,b),c;", "column 9: a bracket is still open"),
        ("(a,\n b:x);", "line 2, column 4"),
        ("(a,'b);", "column 4: this quote never closes"),
        ("(a b,c);", "column 4: a comma is missing"),
        ("(a,b));", "column 6: \")\" is out of place"),
        ("(a,b)", "without a semicolon"),
        ("(a[,b);", "comment never closes"),
    ] {
        assert_fails(Tree::from_newick(text), &[expected]);
    }
}

#[test]
fn newick_marks_are_understood() {
    let tree = Tree::from_newick("\u{feff}(a:1,(b:1,b:2):3[95],c:1);").unwrap();
    assert_eq!(
        (tree.is_rooted(), tree.node(NodeId::new(4)).support, tree.height(tree.root())),
        (false, Some(95.0), None)
    );
    assert_eq!(
        Tree::all_from_newick("[&R](a,b,c); [&U](a,b);")
            .map(|tree| tree.unwrap().is_rooted())
            .collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn a_weight_is_a_number_or_a_fraction() {
    let weight = |mark: &str| Tree::from_newick(&format!("{mark}(a,b);")).map(|tree| tree.weight());
    assert_eq!(weight("[&R] [&W 0.9]"), Ok(Some(0.9)));
    assert_eq!(weight("[&w 1/4][&U]"), Ok(Some(0.25)));
    assert_eq!(weight("[&width=2]"), Ok(None));
    for bad in ["[&W -1]", "[&W 1/0]", "[&W much]"] {
        assert_fails(weight(bad), &["is not a weight"]);
    }
}

#[test]
fn leaves_are_equally_deep_within_the_digits_that_were_written() {
    let height = |text: &str| {
        let tree = Tree::from_newick(text).unwrap();
        tree.height(tree.root())
    };
    assert_eq!(height("(a:0.04514,(b:0.03106,c:0.03106):0.01409);"), Some(0.03106 + 0.01409));
    assert_eq!(height("(a:123.5,(b:0.1234,c:0.1234):123.3);"), Some(123.5));
    assert_eq!(height("(a:0.04514,(b:0.03106,c:0.03106):0.01411);"), None);
    assert_eq!(height("(a:100,b:101);"), None);
    assert_eq!(height("(a:0.1,b:0.2);"), None);
}

#[test]
fn nexus_gives_the_trees_of_its_trees_blocks() {
    let taxa = "#NEXUS\n[made by; us]\nBEGIN TAXA; DIMENSIONS NTAX=3; TAXLABELS a 'b; c' d_e; END;\n\
                begin data; matrix\ntree ACG(T,A)\n; end;\n";
    for block in [
        "TRANSLATE\n1 a,\n2 'b; c',\n3 d_e\n;\nTREE * UNTITLED = [&R] [&W 0.5] ((1:1,2:1):1,3:2);",
        "tree STATE_0 [&lnP=-1] = [&W 1/2] ((1[&rate=1]:1,2:[&x={1,2}]1):1,3:2);",
        "translate x a, y 'b; c', z d_e,; tree 'a = b' [&W .5]=((x:1,y:1):1,z:2);",
        "Tree t=[&W 0.5]((a:1,'b; c':1):1,d_e:2);",
    ] {
        let text = format!("{taxa}Begin Trees;\n{block}\nEnd;\nbegin figtree; set a=1; end;");
        let trees: Vec<_> = Tree::all_from_nexus(&text).map(Result::unwrap).collect();
        assert_eq!(trees.len(), 1, "{block}");
        assert_eq!(trees[0].to_newick(), "((a:1,'b; c':1):1,'d_e':2);", "{block}");
        assert_eq!(trees[0].weight(), Some(0.5), "{block}");
    }
    for (block, expected) in [("translate 1 a 2 b;", "a comma"), ("tree (a,b);", "a name and =")] {
        let text = format!("#NEXUS\nbegin trees;\n{block}");
        assert_fails(Tree::all_from_nexus(&text).next().unwrap(), &["line 3", expected]);
    }
}
