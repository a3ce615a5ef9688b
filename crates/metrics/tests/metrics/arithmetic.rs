//! Arithmetic that is easy to get wrong, and what is refused.

use cladix_metrics::ndarray::{Array2, Axis, array, concatenate};
use cladix_metrics::{Condensed, Distances, Items, Measure, Note, Options, RowDistances, pdist};
use cladix_testkit::{assert_close, assert_fails, line, noise};

use crate::{PAIRWISE, distances};

#[test]
fn long_rows_sum_every_column() {
    let rows = noise(70, 700, 1);
    let plain =
        |a: &Vec<f64>, b: &Vec<f64>| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();
    let items: Vec<_> = rows.rows().into_iter().map(|row| row.to_vec()).collect();
    assert_eq!(
        distances(&rows, Measure::Cityblock),
        Condensed::of(&Items::new(&items, plain)).unwrap().as_slice()
    );
    assert_eq!(
        distances(&rows, Measure::SEuclidean),
        Condensed::of(&Items::new(&items, Measure::SEuclidean)).unwrap().as_slice()
    );
}

#[test]
fn canberra_keeps_its_terms_over_the_whole_range() {
    let rows = array![
        [1e140, 0.0, 1e-140, 3e-140, 0.0, 0.0, 1.0],
        [3e140, 0.0, 3e-140, 1e-140, 0.0, 1e-140, 4.0]
    ];
    assert_close(&distances(&rows, Measure::Canberra), &[0.5 + 0.5 + 0.5 + 1.0 + 0.6], 1e-15);
    let units = array![[1e12, 1e-35], [3e12, 4e-35]];
    let single = RowDistances::<f32>::new(units.view(), Measure::Canberra, Options::default());
    assert_close(&[single.unwrap().pair(0, 1).into()], &[0.5 + 0.6], 1e-6);
}

#[test]
fn offsets_and_extreme_scales_cost_no_digits() {
    let points = line(&[0.0, 1.0, 3.0, 7.0]);
    let expected = [1.0, 3.0, 7.0, 2.0, 6.0, 4.0];
    assert_eq!(distances(&(&points + 1e9), Measure::Euclidean), expected);
    let single =
        RowDistances::<f32>::new((&points + 1e9).view(), Measure::Euclidean, Options::default())
            .unwrap();
    assert_eq!(
        Condensed::of(&single).unwrap().as_slice(),
        expected.map(|distance| distance as f32)
    );
    let rows = noise(9, 4, 2);
    for scale in [1e160, 1e-170] {
        assert_close(
            &distances(&(&points * scale), Measure::Euclidean),
            &expected.map(|distance| distance * scale),
            1e-15,
        );
        for measure in [
            Measure::Cosine,
            Measure::Correlation,
            Measure::SEuclidean,
            Measure::Mahalanobis,
            Measure::Canberra,
            Measure::JensenShannon,
        ] {
            assert_close(&distances(&(&rows * scale), measure), &distances(&rows, measure), 1e-12);
        }
        assert_fails(
            RowDistances::<f32>::new(
                (&points * scale).view(),
                Measure::Euclidean,
                Options::default(),
            ),
            &["use double"],
        );
    }
    assert_eq!(distances(&array![[0.0, 0.0], [3.0, 4.0]], Measure::Minkowski(600.0)), [4.0]);
}

#[test]
fn zeros_are_at_no_distance_or_an_error() {
    assert_eq!(distances(&array![[2.0, 0.0, 1.0], [3.0, 0.0, 1.0]], Measure::Dice), [0.0]);
    for measure in [
        Measure::Jaccard,
        Measure::Dice,
        Measure::BrayCurtis,
        Measure::Canberra,
        Measure::SokalSneath,
        Measure::Yule,
    ] {
        assert_eq!(distances(&Array2::zeros((2, 3)), measure), [0.0]);
    }
    let with =
        |cell: f64, measure| pdist(array![[1.0, 2.0, 4.0], [cell, cell, cell]].view(), measure);
    assert_fails(with(0.0, Measure::Cosine), &["row 1", "all zeros"]);
    assert_fails(with(0.0, Measure::JensenShannon), &["row 1", "all zeros"]);
    assert_fails(with(0.1, Measure::Correlation), &["row 1", "constant"]);
    assert_fails(with(-1.0, Measure::JensenShannon), &["row 1, column 0"]);
    assert_fails(with(f64::NAN, Measure::Euclidean), &["row 1, column 0", "NaN"]);
    assert_fails(with(f64::INFINITY, Measure::Hamming), &["row 1, column 0", "inf"]);
    assert_fails(pdist(Array2::<f64>::zeros((0, 3)).view(), Measure::Euclidean), &["no rows"]);
    assert_fails(pdist(array![[91.0, 0.0]].view(), Measure::Haversine), &["latitude"]);
}

#[test]
fn columns_that_add_nothing_are_noted() {
    let rows = array![[1.0, 0.1], [2.0, 0.1], [4.0, 0.1], [8.0, 0.1]];
    let standardised = Measure::SEuclidean.over(rows.view()).unwrap();
    assert_eq!(standardised.notes(), [Note::ConstantColumns(vec![1])]);
    assert_close(&[standardised.pair(0, 1)], &[(12.0f64 / 115.0).sqrt()], 1e-14);

    let two = noise(20, 2, 3);
    let three = concatenate![Axis(1), two, two.dot(&array![[0.1], [0.3]])];
    assert_eq!(
        Measure::Mahalanobis.over(three.view()).unwrap().notes(),
        [Note::LowRank { rank: 2, columns: 3 }]
    );
    assert_close(
        &distances(&three, Measure::Mahalanobis),
        &distances(&two, Measure::Mahalanobis),
        1e-12,
    );
}

#[test]
fn pairwise_stretches_or_names_the_pair() {
    let rows = array![[0.0, f64::NAN], [3.0, 4.0], [f64::NAN, 1.0]];
    let lazy = RowDistances::<f64>::new(rows.view(), Measure::Euclidean, PAIRWISE).unwrap();
    assert_close(&[lazy.pair(0, 1)], &[4.2426407], 1e-7);
    assert_fails(Condensed::of(&lazy), &["row 0 and row 2", "no column in common"]);
    let flat_where_shared = array![[0.1, 0.1, 0.1, 7.0], [1.0, 2.0, 4.0, f64::NAN]];
    let lazy = RowDistances::<f64>::new(flat_where_shared.view(), Measure::Correlation, PAIRWISE);
    assert_fails(Condensed::of(&lazy.unwrap()), &["constant in the columns that both have"]);
}

#[test]
fn deltas_match_the_worked_example() {
    let rows = array![[1.0, 3.0, 2.0], [2.0, 1.0, 2.0], [4.0, 5.0, 9.0]];
    assert_close(
        &distances(&rows, Measure::BurrowsDelta),
        &[0.5515512, 1.5653373, 1.6804527],
        1e-6,
    );
    assert_close(&distances(&rows, Measure::EderDelta), &[1.872872, 4.773315, 4.900444], 1e-6);
    assert_close(&distances(&rows, Measure::CosineDelta), &[0.5740783, 1.8241365, 1.8634658], 1e-6);
}

#[test]
fn single_precision_rounds_the_distances_and_never_the_cells() {
    // Few close pairs are taken again one by one, and many as a block.
    for far_rows in [4, 100] {
        let mut rows = noise(200, 3, 4) * 1e3 + 1.0;
        for mut row in rows.rows_mut().into_iter().take(far_rows) {
            row.mapv_inplace(|cell| 1.7e9 + cell / 10.0);
        }
        for &(_, measure) in Measure::NAMES.iter().filter(|(name, _)| *name != "haversine") {
            let single =
                RowDistances::<f32>::new(rows.view(), measure, Options::default()).unwrap();
            let some = single.select(&[3, 1]).unwrap();
            assert_eq!(some.pair(0, 1), single.pair(3, 1), "{measure}");
            let single = Condensed::of(&single).unwrap();
            for (&single, double) in single.as_slice().iter().zip(distances(&rows, measure)) {
                assert!(
                    (f64::from(single) - double).abs() <= 2e-6 * double,
                    "{measure}: {single} for {double}"
                );
            }
        }
    }
}
