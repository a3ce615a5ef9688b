//! Agreement with the stored results of SciPy, scikit-learn and R.

use cladix_metrics::ndarray::s;
use cladix_metrics::{Condensed, Measure, Options, RowDistances, cdist};
use cladix_testkit::peers::{PYTHON, R, Value, entries, json, matrix, numbers, stored};
use cladix_testkit::{assert_close, at_each_level, flat};

use crate::PAIRWISE;

fn check_measures(rows: &Value, expected: &Value, options: Options) {
    for (name, expected) in entries(expected) {
        println!("{name}");
        let measure = match name.strip_prefix("minkowski ") {
            Some(p) => Measure::Minkowski(p.parse().unwrap()),
            None => name.parse().unwrap(),
        };
        at_each_level(|| check_measure(rows, measure, options, &numbers(expected)));
    }
}

fn check_measure(rows: &Value, measure: Measure, options: Options, expected: &[f64]) {
    let double = RowDistances::<f64>::new(matrix(rows).view(), measure, options).unwrap();
    assert_close(Condensed::of(&double).unwrap().as_slice(), expected, 1e-11);
    let single = RowDistances::<f32>::new(matrix(rows).view(), measure, options).unwrap();
    let single = Condensed::of(&single).unwrap();
    let allowed = 1e-5 * f64::from(single.largest());
    for (&ours, theirs) in single.as_slice().iter().zip(expected) {
        assert!((f64::from(ours) - theirs).abs() < allowed, "{ours} for {theirs}");
    }
}

#[test]
fn measures_are_scipys() {
    let weights = numbers(&PYTHON["weights"]);
    let weighted = |count| Options { weights: Some(&weights[..count]), ..Options::default() };
    check_measures(&PYTHON["rows"], &PYTHON["plain"], Options::default());
    check_measures(&PYTHON["rows"], &PYTHON["weighted"], weighted(5));
    check_measures(&PYTHON["present"], &PYTHON["sets"], Options::default());
    check_measures(&PYTHON["present"], &PYTHON["weighted_sets"], weighted(70));
    check_measures(
        &PYTHON["places"],
        &json!({"haversine": PYTHON["kilometres"]}),
        Options::default(),
    );
    let rows = matrix(&PYTHON["rows"]);
    for (name, expected) in entries(&PYTHON["across"]) {
        let across = cdist(
            rows.slice(s![..5, ..]),
            rows.slice(s![5.., ..]),
            name.parse().unwrap(),
            Options::default(),
        );
        assert_close(&flat(across.unwrap().view()), &numbers(expected), 1e-11);
    }
}

#[test]
fn the_absolute_correlation_is_rs() {
    let stored = stored("preparing_r");
    let expected = json!({"abs-correlation": stored["abs_correlation"]});
    check_measures(&stored["counts"], &expected, Options::default());
}

#[test]
fn missing_cells_are_as_in_r() {
    check_measures(&R["gappy"], &R["pairwise"], PAIRWISE);
}
