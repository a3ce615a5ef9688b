//! Laws that all measures obey, and arithmetic that is easy to get wrong.

use cladix::consensus::Sampler;
use cladix::core::sprs::CsMat;
use cladix::metrics::{
    Items, Metric, Note, Options, RowDistances, SparseDistances, WordLists, WordSimilarity, pdist,
};
use cladix::ndarray::{Array2, Axis, ShapeBuilder, array, concatenate, s};
use cladix::{Condensed, Distances, Measure, Scaling};
use proptest::prelude::*;

use crate::common::*;

fn distances(rows: &Array2<f64>, measure: Measure) -> Vec<f64> {
    pdist(rows.view(), measure).unwrap().as_slice().to_vec()
}

fn measures() -> impl Iterator<Item = Measure> {
    Measure::NAMES.iter().map(|&(_, measure)| measure).chain([Measure::Minkowski(3.5)])
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn every_measure_obeys_the_laws(rows in 4..70usize, columns in prop_oneof![3..9usize, 120..300usize], seed: u64) {
        let mut all = noise(rows, columns, seed).mapv(|cell| (cell - 0.3).max(0.0));
        all.column_mut(0).mapv_inplace(|cell| cell + 1.0);
        let first = all.row(0).to_owned();
        all.row_mut(rows - 1).assign(&first);
        for measure in measures() {
            let cells = if measure == Measure::Haversine { all.slice(s![.., ..2]) } else { all.view() };
            let lazy = measure.over(cells).unwrap();
            let square = Condensed::of(&lazy).unwrap().to_square().unwrap();
            for (i, j) in (0..rows).map(|i| (i, (i * 7 + 1) % rows)).filter(|(i, j)| i != j) {
                prop_assert_eq!(lazy.pair(i, j), square[[i, j]], "{} alone", measure);
                prop_assert_eq!(lazy.pair(j, i), square[[i, j]], "{} reversed", measure);
            }
            prop_assert!(square[[0, rows - 1]] == 0.0 || measure == Measure::RussellRao, "{} of a copy", measure);
            if matches!(measure, Measure::Euclidean | Measure::Cityblock | Measure::Chebyshev | Measure::Minkowski(_) | Measure::Canberra | Measure::JensenShannon | Measure::Jaccard | Measure::Haversine) {
                prop_assert!(square.indexed_iter().all(|((i, j), &d)| d <= (square[[i, 1]] + square[[1, j]]) * (1.0 + 1e-12)), "{} triangle", measure);
            }
            let mut by_columns = Array2::zeros(cells.raw_dim().f());
            by_columns.assign(&cells);
            prop_assert_eq!(pdist(by_columns.view(), measure).unwrap().to_square().unwrap(), square, "{} in column order", measure);
        }
    }

    #[test]
    fn a_draw_of_packed_columns_is_those_columns_packed_anew(rows in 3..70usize, pairwise: bool, seed: u64) {
        let mut all = noise(rows, 30, seed).mapv(|cell| (cell - 0.2).max(0.0));
        all.zip_mut_with(&cells(rows, 30, 12, !seed), |cell, &die| if pairwise && die == 0.0 { *cell = f64::NAN });
        let (mut sampler, options) = (Sampler::new(seed, 1), Options { pairwise, ..Options::default() });
        let (order, mut columns) = (sampler.distinct(rows, rows), Vec::from_iter((0..42).map(|_| sampler.below(30))));
        columns.sort_unstable();
        let (drawn, mut compared) = (all.select(Axis(0), &order).select(Axis(1), &columns), 0);
        for measure in measures().filter(|measure| measure.takes_weights()) {
            if let Some(found) = RowDistances::<f64>::new(all.view(), measure, options)?.resample(&order, &columns) {
                println!("{measure}");
                let expected = Condensed::of(&RowDistances::new(drawn.view(), measure, options)?)?;
                assert_close(Condensed::of(&found?)?.as_slice(), expected.as_slice(), 1e-11);
                compared += 1;
            }
        }
        prop_assert!(compared >= 12);
    }

    #[test]
    fn with_gaps_each_pair_is_compared_on_the_columns_that_both_have(rows in 2..70usize, columns in prop_oneof![24..30usize, 130..200usize], one_in in 4..40usize, seed: u64) {
        let mut all = noise(rows, columns, seed);
        all.zip_mut_with(&cells(rows, columns, one_in, !seed), |cell, &die| if die == 0.0 { *cell = f64::NAN });
        // Nearly all of the first row's variance lies where the second has a gap.
        (all[[0, 0]], all[[1, 0]]) = (1e5, f64::NAN);
        all.push_row(all.row(1).to_owned().view())?;
        for measure in [Measure::Cosine, Measure::Correlation] {
            let shared = |a: &Vec<f64>, b: &Vec<f64>| {
                let (a, b): (Vec<f64>, Vec<f64>) = a.iter().zip(b).filter(|&(a, b)| !(a + b).is_nan()).unzip();
                measure.distance(&a[..], &b[..])
            };
            let items: Vec<_> = all.rows().into_iter().map(|row| row.to_vec()).collect();
            let lazy = RowDistances::<f64>::new(all.view(), measure, Options { pairwise: true, ..Options::default() })?;
            let found = Condensed::of(&lazy)?;
            assert_close(found.as_slice(), Condensed::of(&Items::new(&items, shared))?.as_slice(), 1e-9);
            prop_assert_eq!((lazy.pair(rows, 0), lazy.pair(1, rows)), (found.pair(0, rows), 0.0));
        }
    }

    #[test]
    fn sparse_rows_give_the_dense_distances(rows in 30..90usize, seed: u64) {
        // Some columns are full enough for the dense tile and most are not.
        let mut dense = noise(rows, 200, seed);
        dense.indexed_iter_mut().for_each(|((_, column), cell)| *cell = (*cell - if column < 8 { 0.1 } else { 0.96 }).max(0.0));
        let mut twin = dense.row(0).to_owned();
        dense.row_mut(1).assign(&twin);
        twin[3] += 1e-4;
        dense.row_mut(2).assign(&twin);
        let sparse = CsMat::csr_from_dense(dense.view(), 0.0);
        for measure in measures().filter(|&measure| SparseDistances::supports(measure)) {
            println!("{measure}");
            let found: Condensed<f64> = Condensed::of(&SparseDistances::new(sparse.view(), measure).unwrap()).unwrap();
            assert_close(found.as_slice(), &distances(&dense, measure), 1e-9);
        }
    }
}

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
    let (points, expected) = (line(&[0.0, 1.0, 3.0, 7.0]), [1.0, 3.0, 7.0, 2.0, 6.0, 4.0]);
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
    let mut rows = array![[1.0, 0.1], [2.0, 0.1], [4.0, 0.1], [8.0, 0.1]];
    let standardised = Measure::SEuclidean.over(rows.view()).unwrap();
    assert_eq!(standardised.notes(), [Note::ConstantColumns(vec![1])]);
    assert_eq!(Scaling::Z.columns(rows.view_mut()), Some(Note::ConstantColumns(vec![1])));
    assert_close(
        &[standardised.pair(0, 1), distances(&rows, Measure::Euclidean)[0]],
        &[(12.0f64 / 115.0).sqrt(); 2],
        1e-14,
    );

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
fn rows_scale_as_columns_do() {
    let mut rows = array![[1.0, 3.0, 5.0], [7.0, f64::NAN, 7.0]];
    assert_eq!(Scaling::Range.rows(rows.view_mut()), Some(Note::ConstantRows(vec![1])));
    assert_eq!(
        (rows.row(0).to_vec(), rows[[1, 0]], rows[[1, 1]].is_nan()),
        (vec![0.0, 0.5, 1.0], 0.0, true)
    );
}

#[test]
fn pairwise_stretches_or_names_the_pair() {
    let rows = array![[0.0, f64::NAN], [3.0, 4.0], [f64::NAN, 1.0]];
    let lazy = RowDistances::<f64>::new(
        rows.view(),
        Measure::Euclidean,
        Options { pairwise: true, ..Options::default() },
    )
    .unwrap();
    assert_close(&[lazy.pair(0, 1)], &[4.2426407], 1e-7);
    assert_fails(Condensed::of(&lazy), &["row 0 and row 2", "no column in common"]);
    let flat_where_shared = array![[0.1, 0.1, 0.1, 7.0], [1.0, 2.0, 4.0, f64::NAN]];
    let options = Options { pairwise: true, ..Options::default() };
    let lazy = RowDistances::<f64>::new(flat_where_shared.view(), Measure::Correlation, options);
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
fn words_compare_by_normalised_letters() {
    let alike = |a, b, similarity| {
        1.0 - Distances::<f64>::pair(&WordLists::new(&[[a], [b]], similarity).unwrap(), 0, 1)
    };
    let pairs = [("hello", "hello"), ("home", "dome"), ("spam", "eggs"), ("Café", "cafe\u{301}")];
    assert_close(
        &pairs.map(|(a, b)| alike(a, b, WordSimilarity::SharedLetters)),
        &[1.0, 0.6, 1.0 / 6.0, 1.0],
        1e-15,
    );
    assert_close(&[alike("kitten", "sitting", WordSimilarity::Edit)], &[4.0 / 7.0], 1e-15);
    let apart = WordLists::new(&[["a", ""], ["", "b"]], WordSimilarity::Edit).unwrap();
    assert_fails(Condensed::<f64>::of(&apart), &["no meaning"]);
}
