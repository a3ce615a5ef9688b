//! Trees and cuts from end to end.

use cladix::ndarray::array;
use cladix::quality::silhouette;
use cladix::{Cut, CutRequest, Method, Scaling, Settings, Tree};

use crate::common::*;

fn clusters(tree: &Tree, cut: Cut) -> Vec<usize> {
    tree.cut(cut).unwrap().partition.clusters().to_vec()
}

#[test]
fn a_cut_follows_the_tie_rule_of_the_linkage() {
    let tree = tree_of(&line(&[4.0, 1.0, 5.0, 3.0]), Method::Complete);
    assert_eq!(clusters(&tree, Cut::Count(2)), [0, 1, 0, 0]);
}

#[test]
fn shipped_tables_have_their_answers() {
    let ten = example("ten_points", Settings::default());
    let (tree, r) = (ten.tree().unwrap(), ten.tree().unwrap().to_hclust().unwrap());
    assert_eq!(r.order, [1, 5, 3, 2, 4, 9, 8, 10, 6, 7]);
    assert_eq!([&r.merge[..2], &r.merge[7..]].concat(), [[-1, -5], [-2, -4], [-9, 7], [6, 8]]);
    assert_close(
        tree.cophenetic_correlation(ten.distances().unwrap()).unwrap().as_slice(),
        &[0.9104102835],
        1e-9,
    );

    let arrests = example("USArrests", Settings::default());
    let (tree, distances) = (arrests.tree().unwrap(), arrests.distances().unwrap());
    let three = tree.cut(Cut::Count(3)).unwrap().partition;
    assert_eq!(three.sizes(), [16, 14, 20]);
    let found = [
        tree.cophenetic_correlation(distances).unwrap().unwrap(),
        silhouette(distances, &three).unwrap().unwrap().mean,
    ];
    assert_close(&found, &[0.7658983177, 0.5319024108], 1e-9);

    let cars = example(
        "mtcars",
        Settings { method: Some(Method::Ward), scale: Scaling::Z, ..Settings::default() },
    );
    let mut sizes = cars.tree().unwrap().cut(Cut::Count(4)).unwrap().partition.sizes().to_vec();
    sizes.sort_unstable();
    assert_eq!(sizes, [5, 7, 8, 12]);
}

#[test]
fn steps_show_the_matrix_after_each_merge() {
    let steps = analysis(line(&[0.0, 1.0, 3.0, 7.0]), Settings::default()).steps().unwrap();
    assert_eq!(
        (steps.len(), &steps[1].clusters, steps[1].next),
        (4, &vec![vec![0, 1], vec![2], vec![3]], Some((0, 1)))
    );
    assert_eq!(steps[1].distances, array![[0.0, 2.5, 6.5], [2.5, 0.0, 4.0], [6.5, 4.0, 0.0]]);
    assert_fails(analysis(noise(31, 1, 1), Settings::default()).steps(), &["at most 30"]);
}

#[test]
fn the_automatic_cut_says_how_good_it_is() {
    let best = |points| analysis(points, Settings::default()).cut(&CutRequest::Best).unwrap();
    assert_eq!(best(line(&[0.0, 1.0, 50.0, 51.0, 90.0, 91.5])).clusters.partition.count(), 3);
    assert!(best(noise(60, 40, 1)).notes[0].to_string().contains("no cut is well supported"));
}

#[test]
fn a_lone_item_makes_a_tree() {
    let lone = tree_of(&line(&[1.0]), Method::Average);
    assert_eq!((clusters(&lone, Cut::Count(1)), lone.to_newick()), (vec![0], "1;".into()));
}
