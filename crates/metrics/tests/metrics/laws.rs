//! Laws that all measures obey, with every instruction set.

use std::ops::Range;

use cladix_metrics::ndarray::{Array2, ArrayView2, Axis, ShapeBuilder, s};
use cladix_metrics::{Condensed, Distances, Items, Measure, Metric, Options, RowDistances, pdist};
use cladix_testkit::strategy::{points, shuffles, tables};
use cladix_testkit::{assert_close, at_each_level, noise, on_threads, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{PAIRWISE, distances, measures};

/// Cells of which about this share are `special`, and the rest are from 0 to 1.
fn sprinkled(special: f64, share: f64) -> impl Strategy<Value = f64> {
    (0.0..1.0f64)
        .no_shrink()
        .prop_map(move |cell| if cell < share { special } else { (cell - share) / (1.0 - share) })
}

/// Tables on both sides of the width from which the tile goes by in parts.
fn with_zeros(rows: Range<usize>) -> impl Strategy<Value = Array2<f64>> {
    prop_oneof![
        tables(rows.clone(), 3..9, sprinkled(0.0, 0.3)),
        tables(rows, 120..300, sprinkled(0.0, 0.3)),
    ]
}

fn with_gaps(rows: Range<usize>) -> impl Strategy<Value = Array2<f64>> {
    prop_oneof![
        tables(rows.clone(), 24..30, sprinkled(f64::NAN, 0.25)),
        tables(rows.clone(), 24..30, sprinkled(f64::NAN, 0.025)),
        tables(rows.clone(), 130..200, sprinkled(f64::NAN, 0.25)),
        tables(rows, 130..200, sprinkled(f64::NAN, 0.025)),
    ]
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_plainest_measures_are_their_definitions(
        rows in prop_oneof![points(2..70, 1..9), points(2..70, 120..300)],
    ) {
        at_each_level(|| check_definitions(&rows));
    }

    #[test]
    fn every_measure_obeys_the_laws(mut rows in with_zeros(3..69)) {
        // No row may be all zeros, and the last is a copy of the first.
        rows.column_mut(0).mapv_inplace(|cell| cell + 1.0);
        rows.push_row(rows.row(0).to_owned().view())?;
        at_each_level(|| {
            for measure in measures() {
                let columns = if measure == Measure::Haversine { 2 } else { rows.ncols() };
                check_laws(rows.slice(s![.., ..columns]), measure);
            }
        });
    }

    #[test]
    fn a_draw_of_packed_columns_is_those_columns_packed_anew(
        rows in prop_oneof![
            tables(3..70, 30..31, sprinkled(0.0, 0.2)),
            tables(3..70, 30..31, prop_oneof![11 => sprinkled(0.0, 0.2), 1 => Just(f64::NAN)]),
        ],
        order in shuffles(70),
        mut columns in vec((0..30usize).no_shrink(), 42),
    ) {
        columns.sort_unstable();
        check_draw(&rows, &order.of(rows.nrows()), &columns);
    }

    #[test]
    fn with_gaps_each_pair_is_compared_on_the_columns_that_both_have(mut rows in with_gaps(2..70)) {
        // Nearly all of the first row's variance lies where the second has a gap.
        rows[[0, 0]] = 1e5;
        rows[[1, 0]] = f64::NAN;
        rows.push_row(rows.row(1).to_owned().view())?;
        for measure in [Measure::Cosine, Measure::Correlation, Measure::AbsCorrelation] {
            check_gaps(&rows, measure);
        }
    }
}

fn pair_by_pair(rows: &Array2<f64>, metric: impl Fn(&[f64], &[f64]) -> f64 + Sync) -> Vec<f64> {
    let items: Vec<_> = rows.rows().into_iter().map(|row| row.to_vec()).collect();
    Condensed::of(&Items::new(&items, metric)).unwrap().into_vec()
}

fn check_definitions(rows: &Array2<f64>) {
    let of_differences = |total: fn(Vec<f64>) -> f64| {
        pair_by_pair(rows, |a, b| total(a.iter().zip(b).map(|(a, b)| (a - b).abs()).collect()))
    };
    let sum = of_differences(|gaps| gaps.iter().sum());
    let largest = of_differences(|gaps| gaps.into_iter().fold(0.0, f64::max));
    let length = of_differences(|gaps| gaps.iter().map(|gap| gap * gap).sum::<f64>().sqrt());
    assert_eq!(distances(rows, Measure::Cityblock), sum);
    assert_eq!(distances(rows, Measure::Chebyshev), largest);
    assert_close(&distances(rows, Measure::Euclidean), &length, 1e-14);
}

fn check_laws(rows: ArrayView2<f64>, measure: Measure) {
    let count = rows.nrows();
    let lazy = measure.over(rows).unwrap();
    let square = Condensed::of(&lazy).unwrap().to_square().unwrap();
    for (i, j) in (0..count).map(|i| (i, (i * 7 + 1) % count)).filter(|(i, j)| i != j) {
        assert_eq!(lazy.pair(i, j), square[[i, j]], "{measure} alone");
        assert_eq!(lazy.pair(j, i), square[[i, j]], "{measure} reversed");
    }
    if measure != Measure::RussellRao {
        assert_eq!(square[[0, count - 1]], 0.0, "{measure} of a copy");
    }
    if obeys_the_triangle_inequality(measure) {
        for ((i, j), &direct) in square.indexed_iter() {
            let detour = square[[i, 1]] + square[[1, j]];
            assert!(direct <= detour * (1.0 + 1e-12), "{measure} triangle");
        }
    }
    let mut by_columns = Array2::zeros(rows.raw_dim().f());
    by_columns.assign(&rows);
    let again = pdist(by_columns.view(), measure).unwrap().to_square().unwrap();
    assert_eq!(again, square, "{measure} in column order");
}

fn obeys_the_triangle_inequality(measure: Measure) -> bool {
    use Measure::*;
    matches!(measure, Euclidean | Cityblock | Chebyshev | Minkowski(_))
        || matches!(measure, Canberra | JensenShannon | Jaccard | Haversine)
}

fn check_draw(rows: &Array2<f64>, order: &[usize], columns: &[usize]) {
    let options = Options { pairwise: rows.sum().is_nan(), ..Options::default() };
    let drawn = rows.select(Axis(0), order).select(Axis(1), columns);
    let mut compared = 0;
    for measure in measures().filter(|measure| measure.takes_weights()) {
        let packed = RowDistances::<f64>::new(rows.view(), measure, options).unwrap();
        let Some(found) = packed.resample(order, columns) else { continue };
        println!("{measure}");
        let found = Condensed::of(&found.unwrap()).unwrap();
        let anew = RowDistances::new(drawn.view(), measure, options).unwrap();
        assert_close(found.as_slice(), Condensed::of(&anew).unwrap().as_slice(), 1e-11);
        compared += 1;
    }
    assert!(compared >= 12);
}

/// The last of the `rows` is a copy of the second.
fn check_gaps(rows: &Array2<f64>, measure: Measure) {
    let expected = pair_by_pair(rows, |a, b| {
        let shared = a.iter().zip(b).filter(|&(a, b)| !(a + b).is_nan());
        let (a, b): (Vec<f64>, Vec<f64>) = shared.unzip();
        measure.distance(&a[..], &b[..])
    });
    let copy = rows.nrows() - 1;
    at_each_level(|| {
        let lazy = RowDistances::<f64>::new(rows.view(), measure, PAIRWISE).unwrap();
        let found = Condensed::of(&lazy).unwrap();
        assert_close(found.as_slice(), &expected, 1e-9);
        assert_eq!(lazy.pair(copy, 0), found.pair(0, copy));
        assert_eq!(lazy.pair(1, copy), 0.0);
    });
}

#[test]
fn threads_change_no_bit() {
    let rows = noise(700, 20, 1);
    for measure in measures().filter(|&measure| measure != Measure::Haversine) {
        let [one, three] = [1, 3].map(|threads| on_threads(threads, || distances(&rows, measure)));
        assert!(one == three, "{measure}");
    }
}
