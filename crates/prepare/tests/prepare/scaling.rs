use cladix_prepare::ndarray::{Array2, ArrayView1, array};
use cladix_prepare::{Scaling, column_variances};
use cladix_testkit::{assert_close, at_each_level, flat, noise, seeded, strategy};
use proptest::prelude::*;

use crate::comparable;

/// Small whole numbers and gaps, in up to more columns than are scaled together.
fn tables() -> impl Strategy<Value = Array2<f64>> {
    let cell = prop_oneof![6 => (-4..5).prop_map(f64::from), 1 => Just(f64::NAN)];
    strategy::tables(1..7, 1..40, cell)
}

fn present(column: ArrayView1<f64>) -> Vec<f64> {
    column.iter().copied().filter(|cell| !cell.is_nan()).collect()
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, squares / (count - 1.0).max(1.0))
}

/// What is subtracted from a column and what it is divided by, unless it is constant.
fn by_definition(scaling: Scaling, values: &[f64]) -> Option<(f64, f64)> {
    let least = values.iter().copied().reduce(f64::min)?;
    let most = values.iter().copied().reduce(f64::max)?;
    let (mean, variance) = mean_and_variance(values);
    let moves = if scaling == Scaling::Z { (mean, variance.sqrt()) } else { (least, most - least) };
    (least < most).then_some(moves)
}

fn scaled(scaling: Scaling, mut cells: Array2<f64>) -> Array2<f64> {
    scaling.columns(cells.view_mut());
    cells
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn columns_follow_the_definition(cells in tables()) {
        for scaling in [Scaling::Z, Scaling::Range] {
            let mut found = cells.clone();
            let constant = scaling.columns(found.view_mut());
            for ((row, column), &cell) in cells.indexed_iter() {
                let moves = by_definition(scaling, &present(cells.column(column)));
                prop_assert_eq!(constant.contains(&column), moves.is_none());
                let expected = moves.map_or(0.0, |(centre, unit)| (cell - centre) / unit);
                let found = found[[row, column]];
                let is_right =
                    if cell.is_nan() { found.is_nan() } else { (found - expected).abs() < 1e-13 };
                prop_assert!(is_right, "{} for {}", found, expected);
            }
        }
    }

    #[test]
    fn variances_follow_the_definition(cells in tables()) {
        for (column, found) in column_variances(cells.view()).into_iter().enumerate() {
            let (_, expected) = mean_and_variance(&present(cells.column(column)));
            prop_assert!((found - expected).abs() < 1e-13, "{} for {}", found, expected);
        }
    }

    #[test]
    fn offset_and_size_cost_no_digit(cells in tables()) {
        let expected = comparable(&scaled(Scaling::Z, cells.clone()));
        for moved in [&cells + 1e15, &cells * 2f64.powi(1000), &cells * 2f64.powi(-1000)] {
            prop_assert_eq!(comparable(&scaled(Scaling::Z, moved)), &expected);
        }
    }

    #[test]
    fn rows_and_fitted_scales_give_what_columns_give(cells in tables()) {
        let expected = comparable(&scaled(Scaling::Z, cells.clone()));
        let mut turned = cells.t().as_standard_layout().into_owned();
        Scaling::Z.rows(turned.view_mut());
        prop_assert_eq!(comparable(&turned.reversed_axes()), &expected);

        let mut applied = cells.clone();
        Scaling::Z.fit(cells.view()).unwrap().apply(applied.view_mut()).unwrap();
        prop_assert_eq!(comparable(&applied), &expected);
    }
}

#[test]
fn a_constant_column_is_named_and_adds_nothing() {
    let mut cells = array![[1.0, 0.1], [2.0, 0.1], [4.0, 0.1], [8.0, 0.1]];
    assert_eq!(Scaling::Z.columns(cells.view_mut()), [1]);
    assert_eq!(cells.column(1).to_vec(), [0.0; 4]);
    assert_close(&[cells[[1, 0]] - cells[[0, 0]]], &[(12.0f64 / 115.0).sqrt()], 1e-14);
}

#[test]
fn a_constant_row_is_named_and_keeps_its_gaps() {
    let mut cells = array![[1.0, 3.0, 5.0], [7.0, f64::NAN, 7.0]];
    assert_eq!(Scaling::Range.rows(cells.view_mut()), [1]);
    assert_eq!(comparable(&cells), comparable(&array![[0.0, 0.5, 1.0], [0.0, f64::NAN, 0.0]]));
}

#[test]
fn every_vector_level_gives_the_same_bits() {
    let found = at_each_level(|| flat(scaled(Scaling::Z, noise(50, 70, 1)).view()));
    assert!(found.iter().all(|cells| *cells == found[0]));
}
