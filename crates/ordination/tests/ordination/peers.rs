//! Agreement with the stored results of scikit-learn and R.

use cladix_ordination::ndarray::{Array2, Axis};
use cladix_ordination::{Condensed, Ordination, factors, pca, pcoa};
use cladix_testkit::assert_close;
use cladix_testkit::peers::{PYTHON, R, Value, matrix, numbers};

/// The points are as `expected`, but for the directions of the axes.
#[track_caller]
fn check(view: &Ordination, expected: &Value) {
    let ours = Array2::from(view.points.clone());
    let theirs = matrix(expected);
    let signs = (&ours * &theirs).sum_axis(Axis(0)).signum();
    assert!((ours * signs - theirs).abs().iter().all(|&gap| gap < 1e-6));
}

#[test]
fn principal_components_are_scikit_learns() {
    let view = pca(&matrix(&PYTHON["points"]).into()).unwrap();
    assert!(view.points[0][0] * numbers(&PYTHON["pca"])[0] > 0.0, "the sign is scikit-learn's too");
    assert_close(&view.shares, &numbers(&PYTHON["pca_shares"]), 1e-10);
    check(&view, &PYTHON["pca"]);
}

#[test]
fn factors_are_scikit_learns() {
    check(&factors(&matrix(&PYTHON["points"]).into()).unwrap(), &PYTHON["factors"]);
}

#[test]
fn principal_coordinates_are_rs() {
    let points = matrix(&PYTHON["points"]);
    let mut cityblock = Vec::new();
    for i in 0..points.nrows() {
        for j in i + 1..points.nrows() {
            cityblock.push((&points.row(i) - &points.row(j)).abs().sum());
        }
    }
    check(&pcoa(&Condensed::new(cityblock).unwrap()).unwrap(), &R["pcoa"]);
}
