//! Two trees, face to face.

use cladix_core::{Partition, Silent};
use cladix_render::{Colour, Figure, Note, Scene, Style, Tanglegram, Text, Tree};
use cladix_tree::compare::{Matched, Untangle};
use cladix_tree::{Cut, Order};

use crate::support::{
    awkward_labels, check, draw, find, is_struck, kinds, labels, lines, sized, tree, weights,
};

fn matched(newicks: [&str; 2]) -> Matched {
    let [left, right] = newicks.map(|newick| Tree::from_newick(newick).unwrap());
    Matched::new(&left, &right).unwrap()
}

/// Two trees of one shape, whose leaves have these `labels` in other orders.
fn unlike(labels: Vec<String>) -> Matched {
    let left = tree(labels.clone(), 1.0);
    let mut others = labels;
    others.rotate_left(1);
    let right = tree(others, 500.0).numbered_as(left.labels());
    Matched::new(&left, &right.unwrap_or(left.clone().ordered(Order::Count).unwrap())).unwrap()
}

/// The `label` on the left and on the right.
fn both<'a>(scene: &'a Scene, label: &str) -> [&'a Text; 2] {
    let found: Vec<_> = scene.texts().filter(|text| text.text == label).collect();
    found.try_into().unwrap()
}

/// The colour of the line that runs from just after a `label` on the left to just before it on the right.
#[track_caller]
fn line_of(scene: &Scene, label: &str) -> Colour {
    let [left, right] = both(scene, label);
    let ends =
        [[left.at[0] + left.width(), left.at[1]], [right.at[0] - right.width(), right.at[1]]];
    let is_near =
        |at: [f64; 2], end: [f64; 2]| (at[0] - end[0]).abs() < 5.0 && (at[1] - end[1]).abs() < 1e-6;
    let joins = |([from, to], _): &([[f64; 2]; 2], Colour)| {
        is_near(*from, ends[0]) && is_near(*to, ends[1])
    };
    lines(scene).find(joins).expect("a line joins the labels").1
}

#[test]
fn lines_join_equal_labels_in_the_colours_of_shared_subtrees() {
    let trees = matched(["(((a,b),c),((d,e),f));", "((f,(b,a)),(c,(e,d)));"]);
    let scene = draw(&Tanglegram::new(&trees));
    let [a, b, c, d, e, f] = ["a", "b", "c", "d", "e", "f"].map(|label| line_of(&scene, label));
    assert!(a == b && d == e && a != d && a != Colour::GUIDE);
    assert_eq!([c, f], [Colour::GUIDE; 2]);
    let heights = |label| both(&scene, label).map(|text| text.at[1]);
    assert!(heights("f")[0] > heights("a")[0] && heights("f")[1] < heights("a")[1]);

    let geometry = Tanglegram::new(&trees).geometry(&Style::default()).unwrap();
    for (half, unshared) in geometry.halves.iter().zip(&geometry.unshared) {
        let sizes: Vec<_> = unshared.iter().map(|&node| half.skeleton.tree.size(node)).collect();
        assert_eq!(sizes, [3, 3]);
        assert!(unshared.iter().all(|node| half.skeleton.colours[node.index()] == Colour::MUTED));
        assert_eq!(half.skeleton.colours[0], a);
    }
}

#[test]
fn neighbouring_subtrees_differ_in_colour_on_both_sides() {
    let pair = |at: &usize| format!("(a{at},b{at})");
    let star =
        |order: Vec<usize>| format!("(x,{});", Vec::from_iter(order.iter().map(pair)).join(","));
    // The colours come round after nine, which is the step between neighbours on the right.
    let right = star((0..28).map(|at| at * 9 % 28).collect()).replace("(x,(a0,b0)", "((x,(a0,b0))");
    let trees = matched([&star((0..28).collect()), &right]);
    let geometry = Tanglegram::new(&trees).geometry(&Style::default()).unwrap();
    for half in &geometry.halves {
        let mut colours: Vec<_> =
            half.leaves.order.iter().map(|&item| geometry.colours[item]).collect();
        colours.dedup();
        assert_eq!(colours.len(), 29);
    }
}

#[test]
fn a_cluster_on_the_right_takes_the_colour_of_its_counterpart() {
    let trees = matched(["((a,b),((c,d),e));", "(a,(b,((c,d),e)));"]);
    let clusters = [[0, 0, 1, 1, 1], [0, 1, 2, 2, 2]].map(Partition::from_numbers);
    let figure = Tanglegram { clusters: Some(&clusters), ..Tanglegram::new(&trees) };
    let halves = figure.geometry(&Style::default()).unwrap().halves;
    let [left, right] = halves.map(|half| half.leaves.clusters.unwrap().colours);
    assert_eq!([right[0], right[2]], left[..]);
    assert!(!left.contains(&right[1]));
    assert_eq!(line_of(&draw(&figure), "b"), left[0]);

    let others = [Partition::from_numbers([0]), clusters[1].clone()];
    assert!(Tanglegram { clusters: Some(&others), ..figure }.scene(&Style::default()).is_err());
}

#[test]
fn no_text_is_spoilt_at_any_size() {
    for labels in [labels(1), labels(2), awkward_labels(), labels(150), labels(900)] {
        let trees = unlike(labels);
        let strips = [weights(trees.items())];
        let colour_by = kinds(trees.items());
        let count = Cut::Count(trees.items().min(4));
        let clusters = trees.trees().each_ref().map(|tree| tree.cut(count).unwrap().partition);
        let plain = Tanglegram::new(&trees);
        let long = "a long title ".repeat(12);
        let full = Tanglegram {
            titles: [&long, "Right"],
            clusters: Some(&clusters),
            colour_by: Some(&colour_by),
            strips: &strips,
            ..plain
        };
        for figure in [plain, full, Tanglegram { labels: false, ..plain }] {
            let scene = draw(&figure);
            assert!(scene.texts().all(|text| !is_struck(&scene, text)));
            check(&figure, &sized("900x700"));
        }
        find(&draw(&full), "Right");
    }
}

#[test]
fn many_items_make_a_small_file_and_say_so() {
    let trees = unlike(labels(20_000)).untangled(Untangle::Second, &Silent).unwrap();
    let scene = draw(&Tanglegram::new(&trees));
    assert!(scene.notes.contains(&Note::Connections { shown: 1500, all: 20_000 }));
    assert!(scene.to_svg().unwrap().len() < 3_000_000);
}
