//! Cuts, leaf orders, exports and indices.

use cladix::core::Link;
use cladix::ndarray::{Array2, array};
use cladix::quality::{
    contrasts, cophenetic_agreement, indices, medoids, robinson_foulds, silhouette,
};
use cladix::tree::Order;
use cladix::{Cut, Measure, Merges, Method, Partition, Scaling, Settings, Tree};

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
fn chains_of_any_depth_are_compared() {
    let links: Vec<_> =
        (1..100_000).map(|item| Link { a: 0, b: item, height: item as f64 }).collect();
    let tree = Tree::from_merges(&Merges::from_links(&links).unwrap(), None).unwrap();
    let back = Tree::from_newick(&tree.to_newick()).unwrap();
    assert_eq!(robinson_foulds(&back.ordered(Order::Distance).unwrap(), &tree), Ok(0));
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
fn two_trees_are_compared_by_label() {
    let [a, b, c] =
        ["((a:1,b:1):2,(c:2,d:2):1);", "((d:4,c:4):2,(b:2,a:2):4);", "((a:1,c:1):2,(b:2,d:2):1);"]
            .map(|text| Tree::from_newick(text).unwrap());
    assert_eq!([robinson_foulds(&a, &b), robinson_foulds(&a, &c)], [Ok(0), Ok(4)]);
    assert_close(
        &[
            cophenetic_agreement(&a, &b).unwrap().unwrap(),
            cophenetic_agreement(&a, &c).unwrap().unwrap(),
        ],
        &[1.0, -3.0 / 7.0],
        1e-12,
    );
    assert_fails(
        robinson_foulds(&a, &Tree::from_newick("((a,b),(c,x));").unwrap()),
        &["\"x\" is extra"],
    );
}

#[test]
fn indices_without_a_value_are_none() {
    let equal = euclidean(&line(&[5.0; 4]));
    let found =
        indices(&equal, &[[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 3]].map(Partition::from_numbers))
            .unwrap();
    assert!(
        found.iter().all(|own| [own.dunn, own.calinski_harabasz, own.davies_bouldin] == [None; 3])
    );
    assert_eq!(
        found.iter().map(|own| own.silhouette.as_ref().map(|own| own.mean)).collect::<Vec<_>>(),
        [None, Some(0.0), None]
    );
}

#[test]
fn indices_ignore_offset_scale_and_threads() {
    let (points, halves) =
        (cells(700, 2, 64, 1), [Partition::from_numbers((0..700).map(|item| item % 3))]);
    let of = |points: Array2<f64>| {
        indices(&Measure::Euclidean.over(points.view()).unwrap(), &halves).unwrap()
    };
    let expected = on_threads(1, || of(points.clone()));
    assert_eq!(
        [on_threads(3, || of(&points + 1e9)), of(&points * 2f64.powi(600))],
        [expected.clone(), expected]
    );
}

#[test]
fn profiles_name_the_middle_and_the_difference() {
    let points = array![[0.0, 5.0], [1.0, 6.0], [2.0, 4.0], [10.0, 5.0], [11.0, f64::NAN]];
    let partition = Partition::from_numbers([0, 0, 0, 1, 1]);
    assert_eq!(medoids(&euclidean(&line(&points.column(0).to_vec())), &partition).unwrap(), [1, 3]);
    let found = &contrasts(&(points + 1e9).into(), &partition).unwrap()[1];
    assert_eq!((found[0].column, found[1].z), (0, 0.0));
    assert_close(
        &[found[0].mean, found[0].overall, found[0].z],
        &[1e9 + 10.5, 1e9 + 4.8, 5.7 / 27.7f64.sqrt()],
        1e-12,
    );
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
    let note_of = |points| {
        let analysis = analysis(points, Settings::default());
        let count = analysis
            .best_cut(&analysis.tree().unwrap(), analysis.usual_counts())
            .unwrap()
            .partition
            .count();
        (count, analysis.take_notes().concat())
    };
    assert_eq!(note_of(line(&[0.0, 1.0, 50.0, 51.0, 90.0, 91.5])).0, 3);
    assert!(note_of(noise(60, 40, 1)).1.contains("no cut is well supported"));
}
