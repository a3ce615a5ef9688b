use cladix_core::{Cells, Explain, Setting};
use cladix_prepare::ndarray::{Array2, array};
use cladix_prepare::{Error, Missing, Note, Recipe, Roles, Transform, most_variable};
use cladix_testkit::peers::{entries, matrix, stored};
use cladix_testkit::{assert_fails, cells, on_threads};

use crate::{assert_near, cells_of, comparable, sparse_of, table_of};

fn recipe(listed: &str) -> Recipe {
    let transform = listed.split(',').map(|name| name.parse().unwrap()).collect();
    Recipe { transform, ..Recipe::default() }
}

fn transformed(listed: &str, cells: Array2<f64>) -> Result<Array2<f64>, Error> {
    let mut table = table_of(cells);
    recipe(listed).fit(&mut table, &[])?;
    Ok(cells_of(&table))
}

#[test]
fn transforms_are_vegans_and_stay_sparse_where_zeros_stay() {
    let stored = stored("preparing_r");
    let counts = matrix(&stored["counts"]);
    for (listed, expected) in entries(&stored["transforms"]) {
        println!("{listed}");
        let recipe = recipe(listed);
        assert_eq!(Transform::listed(&recipe.transform), *listed);
        assert_near(&transformed(listed, counts.clone()).unwrap(), &matrix(expected), 1e-13);

        let mut sparse = sparse_of(&counts);
        recipe.fit(&mut sparse, &[]).unwrap();
        assert_near(&cells_of(&sparse), &matrix(expected), 1e-13);
        let keeps_zeros = !listed.starts_with("add") && !listed.starts_with("centre");
        assert_eq!(matches!(sparse.cells(), Cells::Sparse(_)), keeps_zeros);
    }
}

#[test]
fn a_refusal_names_the_cell_and_offers_what_works() {
    let zero = array![[1.0, 2.0, 3.0], [4.0, 0.0, 6.0]];
    let negative = array![[1.0, 2.0, 3.0], [4.0, -5.0, 6.0]];
    let of_zero = ["log", "log2", "log10", "clr", "total:10,log"].map(|listed| (listed, &zero));
    let of_negative = ["log", "log1p", "sqrt", "total", "hellinger"].map(|at| (at, &negative));
    for (listed, cells) in of_zero.into_iter().chain(of_negative) {
        let error = transformed(listed, cells.clone()).unwrap_err();
        assert!(matches!(error, Error::OutOfDomain { row: 1, column: 1, .. }), "{error}");
        assert_eq!(recipe(listed).fit(&mut sparse_of(cells), &[]).unwrap_err(), error);
        assert!(!error.remedies().is_empty());
        for remedy in error.remedies() {
            transformed(remedy.value.text(), cells.clone()).unwrap();
        }
    }
    let error = transformed("total:10,log", zero).unwrap_err();
    assert_eq!(error.remedies(), [Setting::Transform.to("total:10,log1p")]);
    assert_fails(transformed("sqrt", array![[f64::INFINITY]]), &["infinite"]);
}

#[test]
fn numbers_out_of_range_are_refused() {
    for text in ["total:0", "total:-1", "total:x", "add:inf", "log:2", "logit"] {
        assert!(text.parse::<Transform>().is_err(), "{text}");
    }
    let recipe = Recipe { transform: vec![Transform::Total(f64::NAN)], ..Recipe::default() };
    assert!(recipe.check().is_err());
}

#[test]
fn a_row_of_zeros_stays_so_and_is_named() {
    for listed in ["total", "hellinger", "chord"] {
        let mut table = table_of(array![[0.0, 2.0], [0.0, 0.0]]);
        let (_, changes) = recipe(listed).fit(&mut table, &[]).unwrap();
        assert_eq!(cells_of(&table), array![[0.0, 1.0], [0.0, 0.0]]);
        assert_eq!(changes.notes[0].message, Note::EmptyRows(vec![1]));
    }
}

#[test]
fn huge_and_tiny_rows_have_a_length() {
    let chord = transformed("chord", array![[3e200, 4e200], [3e-200, -4e-200]]).unwrap();
    assert_near(&chord, &array![[0.6, 0.8], [0.6, -0.8]], 1e-15);
}

#[test]
fn gaps_and_categories_stay_as_they_are() {
    let mut table = table_of(array![[2.0, 1.0, f64::NAN, 3.0, 1.0], [0.0, 2.0, 2.0, 4.0, 3.0]]);
    let recipe = Recipe { missing: Some(Missing::Pairwise), ..recipe("total") };
    let roles = Roles { categories: &[0], ordered: &[4], ..Roles::default() };
    recipe.fit_with(&mut table, roles).unwrap();
    let expected = array![[2.0, 0.25, f64::NAN, 0.75, 1.0], [0.0, 0.25, 0.25, 0.5, 3.0]];
    assert_eq!(comparable(&cells_of(&table)), comparable(&expected));

    let error = recipe.fit_with(&mut table_of(array![[-1.0, 1.0, -2.0, 1.0, 1.0]]), roles);
    assert!(matches!(error, Err(Error::OutOfDomain { column: 2, .. })));
}

#[test]
fn a_new_value_is_ranked_between_the_fitted_ones() {
    let mut known = table_of(array![[-1.0], [5.0], [5.0], [9.0]]);
    let (preparation, _) = recipe("rank").fit(&mut known, &[]).unwrap();
    let mut new = table_of(array![[-7.0], [0.0], [5.0], [6.0], [99.0]]);
    preparation.apply(&mut new).unwrap();
    assert_eq!(cells_of(&new), array![[0.5], [1.5], [2.5], [3.5], [4.5]]);
}

#[test]
fn ranks_count_the_cells_below_and_half_of_the_equal_ones() {
    for height in [1, 2, 15, 16, 17, 100] {
        let cells = cladix_testkit::noise(height, 11, 3).mapv(|cell| (cell * 60.0).round() - 200.0);
        let expected = Array2::from_shape_fn(cells.dim(), |(row, column)| {
            let cell = cells[[row, column]];
            let below = cells.column(column).iter().filter(|&&other| other < cell).count();
            let equal = cells.column(column).iter().filter(|&&other| other == cell).count();
            below as f64 + (equal + 1) as f64 / 2.0
        });
        assert_eq!(transformed("rank", cells).unwrap(), expected);
    }
}

#[test]
fn a_large_table_keeps_its_original_cells_and_names_a_late_bad_one() {
    let mut counts = cells(3000, 40, 9, 1) * 9.0;
    for listed in ["log1p", "total,sqrt", "rank", "add:1,log", "centre"] {
        for mut table in [table_of(counts.clone()), sparse_of(&counts)] {
            let before = table.cells().clone();
            let (_, changes) = recipe(listed).fit(&mut table, &[]).unwrap();
            assert!(changes.original == Some(before), "{listed}");
        }
    }
    counts[[2900, 7]] = -1.0;
    for mut table in [table_of(counts.clone()), sparse_of(&counts)] {
        let error = recipe("log1p").fit(&mut table, &[]);
        assert!(matches!(error, Err(Error::OutOfDomain { row: 2900, column: 7, .. })));
    }
}

#[test]
fn threads_change_no_bit_and_no_error() {
    let mut counts = cells(3000, 40, 9, 1) * 9.0;
    let run = |counts: &Array2<f64>| {
        [1, 3].map(|threads| on_threads(threads, || transformed("hellinger,rank", counts.clone())))
    };
    let [one, three] = run(&counts);
    assert!(one.is_ok() && one == three);
    counts.column_mut(7).slice_mut(cladix_prepare::ndarray::s![1000..]).fill(-1.0);
    for result in run(&counts) {
        assert!(matches!(result, Err(Error::OutOfDomain { row: 1000, column: 7, .. })));
    }
}

#[test]
fn the_top_features_keep_their_order_and_the_earlier_of_equals() {
    // Columns 1, 2 and 4 have the same cells in another order, and the last holds categories.
    let cells = array![
        [0.0, 0.1, 0.7, 0.0, 0.3, 0.0],
        [0.0, 0.7, 0.3, 9.0, 0.0, 0.0],
        [0.1, 0.3, 0.0, 0.0, 0.1, 0.0],
        [0.0, 0.0, 0.1, 0.0, 0.7, 0.0],
    ];
    for mut table in [table_of(cells.clone()), sparse_of(&cells)] {
        let recipe = Recipe { top_features: Some(3), ..Recipe::default() };
        let (_, changes) = recipe.fit(&mut table, &[5]).unwrap();
        assert_eq!(table.columns(), ["2", "3", "4", "6"]);
        assert_eq!(cells_of(&table).row(1).to_vec(), [0.7, 0.3, 9.0, 0.0]);
        assert_eq!(changes.original.unwrap().dense().unwrap(), cells);
    }
    assert_eq!(most_variable(&[1.0, 2.0], 5), [0, 1]);
}
