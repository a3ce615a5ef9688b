//! Agreement with the results that `cargo xtask fixtures` stores from scikit-learn and R.

use cladix_quality::{Tree, adjusted_rand, indices, robinson_foulds};
use cladix_testkit::peers::{PYTHON, R, matrix, numbers, partition};
use cladix_testkit::{assert_close, average_linkage, euclidean};
use cladix_tree::Cut;

#[test]
fn indices_are_scikit_learns() {
    let distances = euclidean(&matrix(&PYTHON["points"]));
    let merges = average_linkage(&distances);
    let cuts: Vec<_> =
        (2..9).map(|count| Cut::Count(count).of(&merges).unwrap().partition).collect();
    let found = indices(&distances, &cuts).unwrap();
    let check = |name: &str, found: Vec<f64>| assert_close(&found, &numbers(&PYTHON[name]), 1e-7);
    check(
        "silhouettes",
        found.iter().flat_map(|cut| cut.silhouette.clone().unwrap().items).collect(),
    );
    check("calinski_harabasz", found.iter().flat_map(|cut| cut.calinski_harabasz).collect());
    check("davies_bouldin", found.iter().flat_map(|cut| cut.davies_bouldin).collect());
    let truth = partition(&PYTHON["truth"]);
    check("adjusted_rand", cuts.iter().map(|cut| adjusted_rand(cut, &truth).unwrap()).collect());
    assert_close(found[3].dunn.as_slice(), &numbers(&R["dunn"]), 1e-12);
}

#[test]
fn the_robinson_foulds_distance_is_apes() {
    let unrooted = |at: usize| {
        Tree::from_newick(R["newick"][at].as_str().unwrap()).unwrap().with_rooted(false)
    };
    let found = robinson_foulds(&unrooted(0), &unrooted(1)).unwrap();
    assert_eq!(found as f64, numbers(&R["robinson_foulds"])[0]);
}
