//! Lance and Williams's flexible linkage.

use cladix_linkage::ndarray::s;
use cladix_linkage::{Diana, Error, Flexible, Job, Linker, Silent, Textbook, Update, Workspace};
use cladix_testkit::{assert_close, assert_same_tree, euclidean, noise, peers};

use crate::common::cophenetic;

#[test]
fn the_trees_and_coefficients_are_those_of_agnes() {
    let stored = peers::stored("building_r");
    let points = peers::matrix(&stored["cases"]["cloud"]["points"]);
    let matrix = euclidean(&points.slice(s![..30, ..]).to_owned());
    for case in stored["flexible"].as_array().unwrap() {
        let merges = Flexible::new(case["beta"].as_f64().unwrap()).unwrap().link(&matrix).unwrap();
        assert_close(&cophenetic(&merges), &peers::numbers(&case["cophenetic"]), 1e-12);
        assert_close(
            &[Diana::coefficient(&merges).unwrap()],
            &[case["coefficient"].as_f64().unwrap()],
            1e-12,
        );
    }
}

#[test]
fn every_size_gives_the_tree_of_the_formula() {
    let formula = |update: Update<f64>| 0.625 * (update.to_a + update.to_b) - 0.25 * update.between;
    for items in [1, 2, 40, 150, 400] {
        let matrix = euclidean(&noise(items, 3, 1));
        let found = Flexible::new(Flexible::DEFAULT_BETA).unwrap().link(&matrix).unwrap();
        assert_same_tree(&found, &Textbook(formula).link(&matrix).unwrap(), 1e-12);
    }
}

#[test]
fn weights_and_a_beta_out_of_range_are_refused() {
    for beta in [-1.01, 1.0, f64::NAN] {
        assert!(matches!(Flexible::new(beta), Err(Error::BadBeta(_))));
    }
    let job = Job::from(euclidean(&noise(2, 1, 1))).with_weights(&[1.0, 2.0]);
    let found = Flexible::new(0.0).unwrap().link_with(job, &mut Workspace::default(), &Silent);
    assert_eq!(found, Err(Error::TakesNoWeights));
}
