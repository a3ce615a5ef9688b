//! Agreement with the results that `cargo xtask fixtures` stores from SciPy, scikit-learn, DendroPy and R.

use cladix::io::{Options as Reading, TextColumns};
use cladix::quality::{adjusted_rand, indices, robinson_foulds};
use cladix::{Analysis, Condensed, Cut, Measure, Method, Settings, Tree};
use cladix_testkit::peers::{PYTHON, R, matrix, numbers, partition};

use crate::common::*;

#[test]
fn mixed_cells_are_as_in_r() {
    let dataset = read(
        R["mixed"].as_str().unwrap(),
        Reading { text_columns: TextColumns::Categories, ..Reading::default() },
    )
    .unwrap();
    let analysis = Analysis::new(
        dataset,
        Settings { metric: Some(Measure::Gower.into()), ..Settings::default() },
    )
    .unwrap();
    assert_close(
        Condensed::of(analysis.distances().unwrap()).unwrap().as_slice(),
        &numbers(&R["gower"]),
        1e-12,
    );
}

#[test]
fn indices_are_scikit_learns() {
    let points = matrix(&PYTHON["points"]);
    let (tree, distances) = (tree_of(&points, Method::Average), euclidean(&points));
    let cuts: Vec<_> = (2..9).map(|count| tree.cut(Cut::Count(count)).unwrap().partition).collect();
    let found = indices(&distances, &cuts).unwrap();
    let check = |name: &str, found: Vec<f64>| assert_close(&found, &numbers(&PYTHON[name]), 1e-7);
    check(
        "silhouettes",
        found.iter().flat_map(|own| own.silhouette.clone().unwrap().items).collect(),
    );
    check("calinski_harabasz", found.iter().flat_map(|own| own.calinski_harabasz).collect());
    check("davies_bouldin", found.iter().flat_map(|own| own.davies_bouldin).collect());
    check(
        "adjusted_rand",
        cuts.iter().map(|cut| adjusted_rand(cut, &partition(&PYTHON["truth"])).unwrap()).collect(),
    );
    assert_close(found[3].dunn.as_slice(), &numbers(&R["dunn"]), 1e-12);
}

#[test]
fn the_robinson_foulds_distance_is_apes() {
    let unrooted = |at: usize| {
        Tree::from_newick(R["newick"][at].as_str().unwrap()).unwrap().with_rooted(false)
    };
    assert_eq!(
        robinson_foulds(&unrooted(0), &unrooted(1)).unwrap() as f64,
        numbers(&R["robinson_foulds"])[0]
    );
}
