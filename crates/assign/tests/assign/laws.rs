//! What holds under every measure and every closeness.

use std::ops::ControlFlow;

use cladix_assign::ndarray::{Array2, Axis, array, s};
use cladix_assign::{Cells, Closeness, Error, Measure, Options, Partition, Silent};
use cladix_core::Distances;
use cladix_core::sprs::CsMat;
use cladix_metrics::{FittedMeasure, RowDistances};
use cladix_testkit::{assert_close, assert_fails, noise, on_threads, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{Case, assert_alike, cases, fit, placed};

const CLOSENESSES: [Closeness; 4] =
    [Closeness::Centroid, Closeness::Single, Closeness::Complete, Closeness::Average];

/// A case that its measure can take, with some zeros for those that compare sets.
fn measured_cases() -> impl Strategy<Value = (Case, Measure)> {
    let mut measures: Vec<_> = Measure::NAMES.iter().map(|&(_, measure)| measure).collect();
    measures.extend([3.0, f64::INFINITY].map(Measure::Minkowski));
    (cases(), prop::sample::select(measures)).prop_map(|(case, measure)| {
        let suited = |rows: Array2<f64>| match measure {
            Measure::Haversine => rows.slice(s![.., ..2]).to_owned(),
            _ if measure.compares_sets() => rows.mapv(f64::round),
            _ => rows,
        };
        (Case { rows: suited(case.rows), new: suited(case.new), ..case }, measure)
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_fitted_measure_gives_its_own_rows_their_distances((case, measure) in measured_cases(), is_weighted: bool) {
        let row_weights: Vec<_> = (0..case.rows.nrows()).map(|row| 1.0 + (row % 3) as f64).collect();
        let options = Options {
            weights: (is_weighted && measure.takes_weights()).then_some(&[2.0, 0.5, 1.0, 3.0]),
            row_weights: is_weighted.then_some(&row_weights),
            ..Options::default()
        };
        let cells = Cells::from(case.rows.clone());
        let fitted = FittedMeasure::new(&cells, measure, options).unwrap();
        let found = fitted.distances(fitted.standardised(&cells).unwrap().dense().unwrap().view()).unwrap();
        let expected = RowDistances::<f64>::new(case.rows.view(), measure, options).unwrap();
        let from_first = |distances: &RowDistances<f64>| Vec::from_iter((1..distances.items()).map(|row| distances.pair(0, row)));
        assert_close(&from_first(&found), &from_first(&expected), 1e-9);
    }

    #[test]
    fn an_item_s_place_does_not_depend_on_the_other_new_items((case, measure) in measured_cases(), has_gap: bool) {
        let pairwise = has_gap && measure.takes_weights();
        let mut new = case.new.clone();
        new[[0, 0]] *= if pairwise { f64::NAN } else { 80.0 };
        for closeness in CLOSENESSES {
            let assigner = fit(case.rows.clone(), &case.partition, measure, Options { pairwise, ..Options::default() }, closeness);
            for (row, together) in placed(&assigner, new.clone()).into_iter().enumerate() {
                prop_assert_eq!(placed(&assigner, new.select(Axis(0), &[row])), [together], "{:?}", closeness);
            }
        }
    }

    #[test]
    fn no_member_is_novel_to_its_own_cluster((case, measure) in measured_cases()) {
        // Under Russell-Rao a row is not at zero from its copy.
        prop_assume!(measure != Measure::RussellRao);
        for closeness in CLOSENESSES {
            let as_one = Partition::from_optional_keys(case.partition.iter().map(|cluster| cluster.filter(|&cluster| cluster == 0)));
            let assigner = fit(case.rows.clone(), &as_one, measure, Options::default(), closeness);
            let members = case.rows.select(Axis(0), &as_one.members()[0]);
            prop_assert!(placed(&assigner, members).iter().all(|placement| !placement.is_novel), "{closeness:?}");
        }
    }

    #[test]
    fn whole_weights_give_what_repeated_rows_give((case, measure) in measured_cases(), copies in vec(1..4usize, 14)) {
        // Measures of few values tie, and rounding then decides.
        prop_assume!(!measure.compares_sets() && !matches!(measure, Measure::Hamming | Measure::Spearman));
        let items = case.rows.nrows();
        let weights: Vec<_> = copies[..items].iter().map(|&copies| copies as f64).collect();
        let rows: Vec<_> = (0..items).flat_map(|item| vec![item; copies[item]]).collect();
        for closeness in CLOSENESSES {
            let options = Options { row_weights: Some(&weights), ..Options::default() };
            let weighted = fit(case.rows.clone(), &case.partition, measure, options, closeness);
            let repeated = fit(case.rows.select(Axis(0), &rows), &case.partition.select(&rows), measure, Options::default(), closeness);
            assert_alike(&placed(&weighted, case.new.clone()), &placed(&repeated, case.new.clone()), closeness);
        }
    }

    #[cfg(feature = "serde")]
    #[test]
    fn an_assigner_survives_saving((mut case, measure) in measured_cases(), has_gap: bool) {
        let pairwise = has_gap && measure.takes_weights();
        if pairwise {
            case.rows[[1, 1]] = f64::NAN;
        }
        for closeness in CLOSENESSES {
            let assigner = fit(case.rows.clone(), &case.partition, measure, Options { pairwise, ..Options::default() }, closeness);
            let opened: cladix_assign::Assigner = serde_json::from_str(&serde_json::to_string(&assigner).unwrap()).unwrap();
            prop_assert_eq!(opened, assigner);
        }
    }
}

#[test]
fn sparse_rows_are_placed_as_dense_ones() {
    let thinned = |rows: usize, seed| {
        let cells = noise(rows, 60, seed);
        Array2::from_shape_fn(cells.dim(), |(row, column)| {
            if (row + column) % 7 == 0 { cells[[row, column]] } else { 0.0 }
        })
    };
    let sparse = |rows: &Array2<f64>| CsMat::csr_from_dense(rows.view(), 0.0);
    let rows = thinned(40, 1);
    let new = thinned(9, 2);
    let partition = Partition::from_numbers((0..40).map(|item| item % 7));
    for measure in [Measure::Euclidean, Measure::Cosine, Measure::Correlation, Measure::EderDelta] {
        for closeness in CLOSENESSES {
            let dense = fit(rows.clone(), &partition, measure, Options::default(), closeness);
            let expected = placed(&dense, new.clone());
            let assigner = fit(sparse(&rows), &partition, measure, Options::default(), closeness);
            assert_alike(&placed(&assigner, sparse(&new)), &expected, (measure, closeness));
            assert_alike(&placed(&assigner, new.clone()), &expected, (measure, closeness));
            assert_alike(&placed(&dense, sparse(&new)), &expected, (measure, closeness));
            #[cfg(feature = "serde")]
            assert_eq!(serde_json::from_value(serde_json::json!(assigner)).ok(), Some(assigner));
        }
    }
}

#[test]
fn batches_and_threads_change_nothing_and_an_error_has_its_row() {
    let partition = Partition::from_numbers((0..30).map(|item| item % 4));
    let assigner =
        fit(noise(30, 300, 1), &partition, Measure::Cosine, Options::default(), Closeness::Single);
    let mut new = noise(4000, 300, 2);
    let on_one = on_threads(1, || placed(&assigner, new.clone()));
    assert_eq!(on_threads(3, || placed(&assigner, new.clone())), on_one);
    assert_eq!(placed(&assigner, new.slice(s![3990.., ..]).to_owned()), on_one[3990..]);

    let stopped = assigner.assign(&new.clone().into(), &|_, _| ControlFlow::Break(()));
    assert_eq!(stopped, Err(Error::Core(cladix_core::Error::Stopped)));
    new.row_mut(3500).fill(0.0);
    assert_fails(assigner.assign(&new.into(), &Silent), &["row 3500"]);
}

#[test]
fn only_members_and_lone_centroids_are_rows_held() {
    let rows = array![[1.0, 2.0], [2.0, 1.0], [9.0, 1.0]];
    let held = |measure, closeness| {
        fit(
            rows.clone(),
            &Partition::from_numbers([0, 0, 1]),
            measure,
            Options::default(),
            closeness,
        )
        .rows_held()
    };
    assert_eq!(held(Measure::Euclidean, Closeness::Centroid), 1);
    assert_eq!(held(Measure::Cosine, Closeness::Average), 1);
    assert_eq!(held(Measure::Euclidean, Closeness::Average), 3);
    assert_eq!(held(Measure::Gower, Closeness::Centroid), 3);
}

#[test]
fn rows_that_cannot_be_placed_are_refused() {
    let clusters = Partition::from_numbers([0, 1]);
    let assigner = |measure| {
        fit(
            array![[0.0, 1.0], [2.0, 3.0]],
            &clusters,
            measure,
            Options::default(),
            Closeness::Centroid,
        )
    };
    let assign = |measure, new: Array2<f64>| assigner(measure).assign(&new.into(), &Silent);
    assert_fails(assign(Measure::Euclidean, array![[0.0]]), &["columns"]);
    assert_fails(
        assign(Measure::Euclidean, array![[0.0, 0.0], [0.0, f64::NAN]]),
        &["row 1", "column 1"],
    );
    assert_eq!(
        assign(Measure::Gower, array![[0.0, 0.0], [f64::NAN, f64::NAN]]),
        Err(Error::NoDistance(1))
    );
}
