use cladix_core::Cells;
use cladix_prepare::ndarray::{Array2, Axis, array};
use cladix_prepare::{Components, Error, Missing, Recipe, Scaling};
use cladix_testkit::peers::{entries, matrix, numbers, stored};
use cladix_testkit::{assert_close, cells, noise, on_threads};
use nalgebra::DMatrix;

use crate::{assert_near, cells_of, sparse_of, table_of};

/// The same numbers in each kind of storage. They must fit single precision.
fn stored_each_way(cells: &Array2<f64>) -> [Cells; 3] {
    let narrow = Cells::narrow(cells.mapv(|cell| cell as f32));
    [cells.clone().into(), narrow, sparse_of(cells).into_parts().0]
}

/// Whole numbers, most of them zero.
fn counts(rows: usize, columns: usize) -> Array2<f64> {
    cells(rows, columns, 8, 3).mapv(|cell| (8.0 * cell - 4.0).round().max(0.0))
}

/// The scores from a full singular value decomposition, up to their signs.
fn by_decomposition(cells: &Array2<f64>, count: usize) -> Array2<f64> {
    let centred = cells - cells.mean_axis(Axis(0)).unwrap();
    let svd =
        DMatrix::from_fn(cells.nrows(), cells.ncols(), |i, j| centred[[i, j]]).svd(true, false);
    let score = |(row, at)| svd.u.as_ref().unwrap()[(row, at)] * svd.singular_values[at];
    Array2::from_shape_fn((cells.nrows(), count), score)
}

#[test]
fn components_are_scikit_learns() {
    for (_, case) in entries(&stored("preparing_py")["components"]) {
        let expected = matrix(&case["scores"]);
        for cells in stored_each_way(&matrix(&case["cells"])) {
            let components = Components::fit(&cells, expected.ncols()).unwrap();
            assert_near(&components.scores(&cells).unwrap(), &expected, 1e-9);
            assert_close(components.shares(), &numbers(&case["shares"]), 1e-12);
            for new in stored_each_way(&matrix(&case["new_cells"])) {
                assert_near(&components.scores(&new).unwrap(), &matrix(&case["new_scores"]), 1e-9);
            }
        }
    }
}

#[test]
fn crowded_components_of_every_shape_are_those_of_a_full_decomposition() {
    for (rows, columns, count) in [(260, 130, 12), (130, 260, 12), (250, 220, 1), (40, 9, 9)] {
        let counts = counts(rows, columns);
        let expected = by_decomposition(&counts, count).abs();
        for cells in stored_each_way(&counts) {
            let scores = Components::fit(&cells, count).unwrap().scores(&cells).unwrap();
            assert_near(&scores.abs(), &expected, 1e-5);
        }
    }
}

#[test]
fn every_copy_of_an_eigenvalue_is_found() {
    // Each row has one cell, and its opposite follows, so the columns are the components.
    let size = |column: usize| if column < 11 { 3.0 } else { 2.0 / (1.0 + column as f64 / 500.0) };
    let cell =
        |(row, column)| if row / 2 == column { size(column) * [1.0, -1.0][row % 2] } else { 0.0 };
    let cells = sparse_of(&Array2::from_shape_fn((600, 300), cell)).into_parts().0;
    let total: f64 = (0..300).map(|column| size(column).powi(2)).sum();
    let expected: Vec<_> = (0..12).map(|column| size(column).powi(2) / total).collect();
    assert_close(Components::fit(&cells, 12).unwrap().shares(), &expected, 1e-9);
}

#[test]
fn neither_the_size_of_the_cells_nor_their_place_costs_digits() {
    let near = counts(40, 6);
    let scores = |cells: Cells| Components::fit(&cells, 3).unwrap().scores(&cells).unwrap();
    let expected = scores(near.clone().into());
    for (factor, offset) in [(1e200, 0.0), (1e-200, 0.0), (1.0, 1e8)] {
        let far = &near * factor + offset;
        assert_near(&(scores(sparse_of(&far).into_parts().0) / factor), &expected, 1e-6);
        assert_near(&(scores(far.into()) / factor), &expected, 1e-6);
    }
}

#[test]
fn a_component_that_the_data_lacks_is_zeros() {
    let line = array![[0.0, 0.0, 7.0], [3.0, 4.0, 7.0], [6.0, 8.0, 7.0]];
    for cells in stored_each_way(&line) {
        let scores = Components::fit(&cells, 2).unwrap().scores(&cells).unwrap();
        assert_near(&scores, &array![[-5.0, 0.0], [0.0, 0.0], [5.0, 0.0]], 1e-12);
    }
    let point = array![[1.0, 2.0], [1.0, 2.0]].into();
    assert_eq!(Components::fit(&point, 1).unwrap().shares(), [0.0]);
}

#[test]
fn scaling_on_the_way_to_components_leaves_a_table_sparse() {
    let counts = counts(30, 8);
    for scale in [Scaling::Z, Scaling::Range] {
        let mut scaled = counts.clone();
        scale.columns(scaled.view_mut());
        let mut table = sparse_of(&counts);
        let recipe = Recipe { scale, pca: Some(3), ..Recipe::default() };
        let (_, changes) = recipe.fit(&mut table, &[]).unwrap();
        assert!(matches!(changes.unscaled, Some(Cells::Sparse(_))));
        assert_near(&cells_of(&table).abs(), &by_decomposition(&scaled, 3).abs(), 1e-8);
    }
}

#[test]
fn a_column_of_weight_two_is_two_columns() {
    let cells = noise(20, 3, 1);
    let recipe = Recipe { scale: Scaling::Z, pca: Some(2), ..Recipe::default() };
    let mut copied = table_of(cells.select(Axis(1), &[0, 0, 2]));
    recipe.fit(&mut copied, &[]).unwrap();
    let mut weighted = table_of(cells);
    let recipe = Recipe { column_weights: Some(vec![2.0, 0.0, 1.0]), ..recipe };
    let (preparation, _) = recipe.fit(&mut weighted, &[]).unwrap();
    assert_near(&cells_of(&weighted).abs(), &cells_of(&copied).abs(), 1e-10);
    assert_eq!(preparation.column_weights(), None);
}

#[test]
fn threads_change_no_bit() {
    for cells in [(900, 300), (300, 900)].iter().flat_map(|&(n, p)| stored_each_way(&counts(n, p)))
    {
        let run = || Components::fit(&cells, 4).unwrap().scores(&cells).unwrap();
        assert!(on_threads(1, run) == on_threads(3, run));
    }
}

#[test]
fn what_has_no_components_is_refused() {
    let refusal = |count, cells, categories| {
        let recipe =
            Recipe { pca: Some(count), missing: Some(Missing::Pairwise), ..Recipe::default() };
        recipe.fit(&mut table_of(cells), categories).unwrap_err()
    };
    let with = |cell| array![[1.0, 2.0], [3.0, cell], [0.0, 1.0]];
    assert_eq!(refusal(0, with(5.0), &[]), Error::NoComponents);
    assert_eq!(refusal(3, with(5.0), &[]), Error::TooManyComponents { rows: 3, columns: 2 });
    assert_eq!(refusal(1, with(5.0), &[0]), Error::ComponentsOfCategories);
    assert_eq!(refusal(1, with(f64::NAN), &[]), Error::ComponentsOfGaps);
    assert_eq!(refusal(1, with(f64::INFINITY), &[]), Error::NotFinite { row: 1, column: 1 });
}
