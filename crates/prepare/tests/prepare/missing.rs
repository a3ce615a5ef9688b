use cladix_core::{Explain, Setting};
use cladix_prepare::ndarray::{Array2, array};
use cladix_prepare::{Changes, Error, Missing, Recipe, Share, Table};
use cladix_testkit::{seeded, strategy};
use proptest::prelude::*;

use crate::{cells_of, comparable, table_of};

const GAP: f64 = f64::NAN;

fn gappy() -> Array2<f64> {
    array![[1.0, GAP, GAP], [2.0, 4.0, 1.0], [4.0, 8.0, 3.0]]
}

fn with(missing: Option<Missing>, cells: Array2<f64>) -> Result<(Table, Changes), Error> {
    let mut table = table_of(cells);
    let (_, changes) = Recipe { missing, ..Recipe::default() }.fit(&mut table, &[])?;
    Ok((table, changes))
}

#[track_caller]
fn check(missing: Missing, expected: Array2<f64>, note: &str) -> Changes {
    let (table, changes) = with(Some(missing), gappy()).unwrap();
    assert_eq!(cells_of(&table), expected);
    assert_eq!(changes.notes.iter().map(ToString::to_string).collect::<Vec<_>>(), [note]);
    changes
}

#[test]
fn each_choice_does_what_it_says() {
    let rows = array![[2.0, 4.0, 1.0], [4.0, 8.0, 3.0]];
    let changes = check(Missing::DropRows, rows, "dropped 1 row with missing cells: row 1");
    assert_eq!(changes.kept_rows, Some(vec![1, 2]));

    let note = "dropped 2 columns with missing cells: 2, 3";
    let changes = check(Missing::DropColumns, array![[1.0], [2.0], [4.0]], note);
    assert_eq!(changes.kept_columns, Some(vec![0]));

    let filled = array![[1.0, 6.0, 2.0], [2.0, 4.0, 1.0], [4.0, 8.0, 3.0]];
    check(Missing::Mean, filled, "filled 2 missing cells with the column's mean");
}

#[test]
fn pairwise_keeps_the_gaps_up_to_its_limit() {
    let too_empty = Error::TooEmpty {
        row: 0,
        cells: Share { some: 2, all: 3 },
        limit: 0.5,
        some_are_whole: true,
    };
    assert_eq!(with(Some(Missing::Pairwise), gappy()).unwrap_err(), too_empty);

    let recipe = Recipe { missing: Some(Missing::Pairwise), max_missing: 0.7, ..Recipe::default() };
    let mut table = table_of(gappy());
    assert!(recipe.fit(&mut table, &[]).unwrap().1.has_gaps);
    assert_eq!(comparable(&cells_of(&table)), comparable(&gappy()));

    let beyond = Recipe { max_missing: 1.5, ..recipe };
    assert_eq!(beyond.fit(&mut table, &[]).unwrap_err(), Error::BadLimit);
}

#[test]
fn a_gap_is_refused_with_its_place_and_the_cost_of_each_way_out() {
    assert_eq!(
        with(None, gappy()).unwrap_err().to_string(),
        "row 0, column 1 is missing (2 in all); give `missing = drop-rows` (drops 1 of 3) or \
         `missing = drop-columns` (drops 2 of 3) or `missing = mean`; too much is missing for pairwise"
    );
}

#[test]
fn what_cannot_be_filled_or_dropped_is_refused() {
    let heading = array![[1.0, 2.0], [GAP, GAP], [3.0, 4.0]];
    for missing in [None, Some(Missing::Mean)] {
        let expected = Error::EmptyRow { row: 1, rows: Share { some: 1, all: 3 } };
        assert_eq!(with(missing, heading.clone()).unwrap_err(), expected);
    }
    let crossed = array![[1.0, GAP], [GAP, 2.0]];
    let no_row = with(Some(Missing::DropRows), crossed.clone()).unwrap_err();
    let no_column = with(Some(Missing::DropColumns), crossed).unwrap_err();
    assert!(matches!((no_row, no_column), (Error::NoWholeRow(_), Error::NoWholeColumn(_))));

    let mean = Recipe { missing: Some(Missing::Mean), ..Recipe::default() };
    let of_category = mean.fit(&mut table_of(gappy()), &[2]).unwrap_err();
    assert!(matches!(of_category, Error::NoMean { column: 2, .. }));
    let of_blank = with(Some(Missing::Mean), array![[1.0, GAP], [2.0, GAP]]).unwrap_err();
    assert!(matches!(of_blank, Error::NoMean { column: 1, .. }));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_ways_out_that_are_offered_are_those_that_work(
        cells in strategy::tables(1..5, 1..4, prop_oneof![3 => Just(1.0), 1 => Just(GAP)]),
        tried in 0..5usize,
        categories in prop_oneof![Just(vec![]), Just(vec![0])],
    ) {
        let fit = |missing| {
            Recipe { missing, ..Recipe::default() }.fit(&mut table_of(cells.clone()), &categories)
        };
        let choices = Missing::NAMES.iter().map(|&(_, choice)| choice);
        let error = match fit(choices.clone().nth(tried)) {
            Ok(_) | Err(Error::EmptyRow { .. } | Error::TooEmpty { .. }) => return Ok(()),
            Err(error) => error,
        };
        for choice in choices {
            let is_offered = error.remedies().contains(&Setting::Missing.to(choice));
            prop_assert_eq!(is_offered, fit(Some(choice)).is_ok(), "{}", choice);
        }
    }
}
