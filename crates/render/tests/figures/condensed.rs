//! The condensed tree of a stable cut.

use cladix_render::{Area, Colour, CondensedPlot, Note, Point, Style, Tree};
use cladix_testkit::assert_close;
use cladix_tree::{Basis, CondensedTree, Stable};

use crate::support::{check, draw, labels, sized, swatch, tree};

fn condensed(tree: &Tree, least: usize) -> CondensedTree {
    Stable::new(least).condense(&tree.merges().unwrap(), &Basis::default()).unwrap()
}

fn area(outline: &[Point]) -> f64 {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0
}

#[test]
fn the_area_of_a_branch_is_its_stability() {
    let newick = "((((a:1,b:1):1,c:2):2,(d:2,e:2):2):4,f:8);";
    let tree = condensed(&Tree::from_newick(newick).unwrap(), 2);
    let figure = CondensedPlot::new(&tree);
    let branches = figure.geometry(&Style::default()).unwrap().branches;
    let mut areas: Vec<_> = branches[1..].iter().map(|branch| area(&branch.outline)).collect();
    areas.sort_by(f64::total_cmp);
    assert_close(&areas, &[2.0 * 0.25, 3.0 * 0.25 + 2.0 * 0.5], 1e-12);

    let scene = draw(&figure);
    let chosen = |cluster| branches.iter().find(|branch| branch.lineage.cluster == Some(cluster));
    assert_eq!(swatch(&scene, "1 (n = 3)"), chosen(0).unwrap().fill);
    assert_eq!(swatch(&scene, "2 (n = 2)"), chosen(1).unwrap().fill);
    assert_eq!(branches[0].fill, Colour::FAINT);
    let geometry = figure.geometry(&Style::default()).unwrap();
    assert_eq!(geometry.legend.swatches.len(), 2);
    assert!(geometry.captions[1].ends_with("unassigned: 1 item."));
    assert!(branches[1..].iter().all(|branch| branch.join.unwrap().1 == Colour::FAINT));
}

#[test]
fn branches_stay_apart_and_within_the_plot() {
    let tree = condensed(&tree(labels(600), 1.0), 5);
    let geometry = CondensedPlot::new(&tree).geometry(&Style::default()).unwrap();
    let plot =
        Area::around([[0.0, geometry.densities[0]], [geometry.width, geometry.densities[1]]]);
    let boxes: Vec<_> =
        geometry.branches.iter().map(|branch| Area::around(branch.outline.clone())).collect();
    assert!(boxes.len() > 20);
    for (index, one) in boxes.iter().enumerate() {
        assert!(plot.contains(one.min) && plot.contains(one.max));
        let is_apart = |other: &Area| {
            (0..2).any(|axis| one.max[axis] <= other.min[axis] || other.max[axis] <= one.min[axis])
        };
        assert!(boxes[..index].iter().all(is_apart));
    }
    check(&CondensedPlot::new(&tree), &sized("600x400"));
}

#[test]
fn duplicates_single_items_and_any_scale_can_be_drawn() {
    for newick in ["a;", "(a:0,b:0);", "((a:0,b:0):1,(c:0,d:0):1);", "((a:0,b:0):2,(c:1,d:1):1);"] {
        let tree = condensed(&Tree::from_newick(newick).unwrap(), 2);
        let branches = CondensedPlot::new(&tree).geometry(&Style::default()).unwrap().branches;
        assert_eq!(branches.len(), tree.lineages.len(), "{newick}");
        draw(&CondensedPlot::new(&tree));
    }
    for scale in [1e-200, 1e200] {
        draw(&CondensedPlot::new(&condensed(&tree(labels(40), scale), 3)));
    }
    let many = condensed(&tree(labels(20_000), 1.0), 2);
    let all = many.lineages.len();
    assert_eq!(draw(&CondensedPlot::new(&many)).notes, [Note::Branches { shown: 2000, all }]);
}
