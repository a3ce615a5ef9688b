use cladix_core::sprs::CsMat;
use cladix_prepare::ndarray::{Array2, Axis, array};
use cladix_prepare::{Error, Missing, Preparation, Recipe, Roles, Scaling, Table, Transform};
use cladix_testkit::{seeded, strategy};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{assert_near, cells_of, comparable, sparse_of, table_of};

/// Any choice about missing cells, and any scaling.
fn scalings() -> impl Strategy<Value = Recipe> {
    let scalings = || select(Scaling::NAMES).prop_map(|(_, scaling)| scaling);
    (select(Missing::NAMES), scalings(), scalings()).prop_map(
        |((_, missing), scale, scale_rows)| Recipe {
            missing: Some(missing),
            max_missing: 1.0,
            scale,
            scale_rows,
            ..Recipe::default()
        },
    )
}

fn recipes() -> impl Strategy<Value = Recipe> {
    use Transform::*;
    let transforms = select(vec![
        vec![],
        vec![Centre],
        vec![Rank],
        vec![Chord, Centre],
        vec![Add(10.0), Clr],
        vec![Add(10.0), Total(50.0), Log1p],
        vec![Rank, Hellinger],
    ]);
    let weights = option::of(vec(0.5..3.0, 3));
    (scalings(), transforms, option::of(2..4usize), weights, option::of(1..3usize)).prop_map(
        |(recipe, transform, top_features, column_weights, pca)| Recipe {
            transform,
            top_features,
            column_weights,
            pca,
            ..recipe
        },
    )
}

fn tables() -> impl Strategy<Value = Array2<f64>> {
    strategy::tables(1..8, 3..4, prop_oneof![12 => -9.0..9.0, 1 => Just(f64::NAN)])
}

/// Tables in which rounding decides nothing: no two columns or components vary alike.
fn counts() -> impl Strategy<Value = Array2<f64>> {
    let cell = prop_oneof![20 => 1.0..9.0, 4 => Just(0.0), 1 => Just(f64::NAN)].no_shrink();
    strategy::tables(9..14, 3..4, cell)
}

fn fitted(recipe: &Recipe, cells: &Array2<f64>) -> Option<Preparation> {
    Some(recipe.fit(&mut table_of(cells.clone()), &[]).ok()?.0)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn applying_to_the_fitted_table_gives_what_fitting_gave(recipe in recipes(), cells in tables()) {
        let mut table = table_of(cells.clone());
        let Ok((preparation, changes)) = recipe.fit(&mut table, &[]) else { return Ok(()) };
        let mut again = table_of(cells);
        let applied = preparation.apply(&mut again).unwrap();
        // With components, fitting also tells what they hold.
        if recipe.pca.is_none() {
            prop_assert_eq!(applied.notes, changes.notes);
        }
        prop_assert_eq!((again.labels(), again.columns()), (table.labels(), table.columns()));
        prop_assert_eq!(comparable(&cells_of(&again)), comparable(&cells_of(&table)));
    }

    #[test]
    fn a_new_row_does_not_depend_on_the_others(recipe in recipes(), old in tables(), new in tables()) {
        let Some(preparation) = fitted(&recipe, &old) else { return Ok(()) };
        let given = table_of(new);
        let mut together = given.clone();
        let Ok(changes) = preparation.apply(&mut together) else { return Ok(()) };
        let kept = changes.kept_rows.unwrap_or_else(|| (0..given.labels().len()).collect());
        for (place, row) in kept.into_iter().enumerate() {
            let mut alone = given.select_rows(&[row]);
            preparation.apply(&mut alone).unwrap();
            let expected = together.select_rows(&[place]);
            prop_assert_eq!(comparable(&cells_of(&alone)), comparable(&cells_of(&expected)));
        }
    }

    #[test]
    fn the_unscaled_cells_are_those_of_the_recipe_without_scaling(recipe in scalings(), cells in tables()) {
        let Ok((_, changes)) = recipe.fit(&mut table_of(cells.clone()), &[]) else { return Ok(()) };
        prop_assert_eq!(changes.unscaled.is_some(), recipe.scales());
        let mut plain = table_of(cells);
        Recipe { scale: Scaling::None, scale_rows: Scaling::None, ..recipe }.fit(&mut plain, &[]).unwrap();
        if let Some(unscaled) = changes.unscaled {
            let unscaled = unscaled.dense().unwrap().into_owned();
            prop_assert_eq!(comparable(&unscaled), comparable(&cells_of(&plain)));
        }
    }

    #[test]
    fn whole_weights_give_what_repeated_rows_give(
        recipe in recipes(),
        cells in counts(),
        copies in vec(1..4usize, 14),
    ) {
        let rows: Vec<_> = (0..cells.nrows()).flat_map(|row| vec![row; copies[row]]).collect();
        let Some(repeated) = fitted(&recipe, &cells.select(Axis(0), &rows)) else { return Ok(()) };
        let mut expected = table_of(cells.clone());
        repeated.apply(&mut expected).unwrap();
        let weights: Vec<_> = copies[..cells.nrows()].iter().map(|&count| count as f64).collect();
        for mut table in [sparse_of(&cells), table_of(cells)] {
            let roles = Roles { row_weights: Some(&weights), ..Roles::default() };
            recipe.fit_with(&mut table, roles).unwrap();
            assert_near(&cells_of(&table), &cells_of(&expected), 1e-7);
        }
    }

    #[cfg(feature = "serde")]
    #[test]
    fn a_preparation_survives_saving(recipe in recipes(), cells in tables()) {
        let Some(preparation) = fitted(&recipe, &cells) else { return Ok(()) };
        let json = serde_json::to_string(&preparation).unwrap();
        prop_assert_eq!(serde_json::from_str::<Preparation>(&json).unwrap(), preparation);
    }
}

#[test]
fn new_rows_lose_the_fitted_columns_and_must_have_the_others() {
    let recipe = Recipe { missing: Some(Missing::DropColumns), ..Recipe::default() };
    let preparation = fitted(&recipe, &array![[1.0, f64::NAN], [2.0, 3.0]]).unwrap();
    let mut whole = table_of(array![[5.0, 6.0]]);
    preparation.apply(&mut whole).unwrap();
    assert_eq!(cells_of(&whole), array![[5.0]]);

    let refusal = |cells| preparation.apply(&mut table_of(cells)).unwrap_err();
    assert_eq!(refusal(array![[5.0, 6.0], [f64::NAN, 6.0]]), Error::NewGap { row: 1, column: 0 });
    assert_eq!(refusal(array![[5.0]]).to_string(), "expected 2 columns but found 1");
}

#[test]
fn weights_that_are_shares_scale_as_if_their_mean_were_one() {
    let scaled = |weights: &[f64]| {
        let mut table = table_of(array![[1.0], [2.0], [7.0]]);
        let roles = Roles { row_weights: Some(weights), ..Roles::default() };
        Recipe { scale: Scaling::Z, ..Recipe::default() }.fit_with(&mut table, roles)?;
        Ok::<_, Error>(cells_of(&table))
    };
    assert_near(&scaled(&[0.5, 0.25, 0.25]).unwrap(), &scaled(&[1.5, 0.75, 0.75]).unwrap(), 1e-14);
    assert_eq!(scaled(&[1.0, 0.0, 1.0]), Err(Error::BadRowWeight { row: 1, weight: 0.0 }));
}

#[test]
fn a_sparse_table_stays_so_until_it_is_scaled() {
    let cells = array![[0.0, 2.0], [4.0, 0.0], [0.0, 0.0]];
    let sparse = Table::new(CsMat::csr_from_dense(cells.view(), 0.0), None, None).unwrap();
    let mut table = sparse.clone();
    Recipe { missing: Some(Missing::Mean), ..Recipe::default() }.fit(&mut table, &[]).unwrap();
    assert_eq!(table, sparse);
    Recipe { scale: Scaling::Range, ..Recipe::default() }.fit(&mut table, &[]).unwrap();
    assert_eq!(cells_of(&table), array![[0.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
}
