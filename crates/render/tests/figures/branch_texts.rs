//! Text on branches belongs plainly to its node.

use cladix_render::{Area, Colour, Dendrogram, Orientation, Point, Scene, Shape, Text};
use cladix_tree::Tree;

use crate::support::*;

/// A consensus of little resolution: many leaves at the root, and nested clades just below it.
fn crowded() -> Tree {
    let mut children = Vec::from_iter((0..40).map(|leaf| format!("x{leaf}:100")));
    for clade in 0..8 {
        let [inner, outer] = [51 + clade, 71 + clade];
        let nested = format!("((a{clade}:96,b{clade}:96){inner}:1,c{clade}:97){outer}:3");
        children.insert(5 * clade, nested);
    }
    Tree::from_newick(&format!("({});", children.join(","))).unwrap()
}

/// The middle of each bar, which joins the stems of a node's children.
fn nodes(scene: &Scene, orientation: Orientation) -> Vec<Point> {
    let is_bar = |points: &[Point]| match orientation {
        Orientation::Fan => points.len() > 2,
        Orientation::Top | Orientation::Bottom => points[0][1] == points[1][1],
        _ => points[0][0] == points[1][0],
    };
    let middle = |shape: &Shape| match shape {
        Shape::Line { points, colour: Colour::BRANCH, .. } if is_bar(points) => {
            Some(Area::around([points[(points.len() - 1) / 2], points[points.len() / 2]]).centre())
        }
        _ => None,
    };
    scene.shapes.iter().filter_map(middle).collect()
}

fn gap(text: &Text, point: Point) -> f64 {
    let (sin, cos) = text.angle.to_radians().sin_cos();
    let [x, y] = [0, 1].map(|axis| point[axis] - text.at[axis]);
    let along = (x * cos + y * sin).abs() - text.width() / 2.0;
    let across = (y * cos - x * sin).abs() - 0.58 * text.size;
    along.max(0.0).hypot(across.max(0.0))
}

#[test]
fn each_support_is_at_its_own_node_and_no_line_strikes_it() {
    let tree = crowded();
    for orientation in orientations() {
        let scene = draw(&Dendrogram { orientation, ..Dendrogram::new(&tree) });
        let nodes = nodes(&scene, orientation);
        for clade in 0..8 {
            // The inner node of each pair is the nearer one to its first leaf.
            let leaf = find(&scene, &format!("a{clade}")).at;
            let [inner, outer] = [51, 71].map(|first| find(&scene, &(first + clade).to_string()));
            let [inner_node, outer_node] = [inner, outer].map(|text| {
                assert!(!is_struck(&scene, text), "{} in {orientation}", text.text);
                let nearest = nodes.iter().min_by(|a, b| gap(text, **a).total_cmp(&gap(text, **b)));
                assert!(gap(text, *nearest.unwrap()) < 4.0, "{} in {orientation}", text.text);
                *nearest.unwrap()
            });
            assert!(distance(inner_node, leaf) < distance(outer_node, leaf), "{orientation}");
        }
    }
}

#[test]
fn no_branch_of_a_fan_strikes_the_numbers_of_its_axis() {
    for tree in [crowded(), tree(labels(30), 12_000.0), tree(labels(300), 0.004)] {
        let scene = draw(&Dendrogram { orientation: Orientation::Fan, ..Dendrogram::new(&tree) });
        let numbers: Vec<_> = scene
            .texts()
            .filter(|text| text.angle == 0.0 && text.text.parse::<f64>().is_ok())
            .collect();
        assert!(numbers.len() >= 2);
        assert!(numbers.iter().all(|number| !is_struck(&scene, number)));
    }
}

#[test]
fn a_second_support_follows_the_first() {
    let tree = Tree::from_newick("(((a:1,b:1)99.4:1,c:2)100:1,d:3);").unwrap();
    let second_support = &[None, None, None, None, Some(2.6), Some(99.8), None];
    let scene = draw(&Dendrogram { second_support, ..Dendrogram::new(&tree) });
    assert!(find(&scene, "100/99").at[1] < find(&scene, "99/3").at[1]);
}
