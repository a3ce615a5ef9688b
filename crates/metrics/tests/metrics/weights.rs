//! A weight is so many copies of a row or a column.

use cladix_metrics::ndarray::{Array1, Array2, Axis};
use cladix_metrics::{Condensed, Measure, Options, RowDistances};
use cladix_testkit::{assert_close, noise};

use crate::{distances, measures};

fn with_options(rows: &Array2<f64>, measure: Measure, options: Options) -> Vec<f64> {
    Condensed::of(&RowDistances::<f64>::new(rows.view(), measure, options).unwrap())
        .unwrap()
        .into_vec()
}

#[test]
fn a_weighted_column_is_its_copies_or_its_multiple() {
    let rows = noise(9, 5, 1).mapv(|cell| if cell < 0.2 { 0.0 } else { cell });
    let weights = [2.0, 0.0, 1.0, 3.0, 1.0];
    let copies = rows.select(Axis(1), &[0, 0, 2, 3, 3, 3, 4]);
    // Under Eder's Delta a copy would push the later columns down the ranks.
    for measure in measures().filter(|&one| one.takes_weights() && one != Measure::EderDelta) {
        println!("{measure}");
        let options = Options { weights: Some(&weights), ..Options::default() };
        let expected = distances(&copies, measure);
        assert_close(&with_options(&rows, measure, options), &expected, 1e-10);
        let factors: Option<Array1<_>> = weights.iter().map(|&by| measure.factor_for(by)).collect();
        if let Some(factors) = factors {
            assert_close(&distances(&(&rows * factors), measure), &expected, 1e-10);
        }
    }
}

#[test]
fn a_weighted_row_counts_as_its_copies_in_what_a_measure_learns() {
    let rows = noise(7, 3, 2);
    let repeated = rows.select(Axis(0), &[0, 1, 2, 3, 4, 5, 6, 1, 1, 4]);
    let weights = [1.0, 3.0, 1.0, 1.0, 2.0, 1.0, 1.0];
    for measure in measures().filter(|measure| measure.needs_all_rows()) {
        println!("{measure}");
        let all = measure.over(repeated.view()).unwrap();
        let expected = Condensed::of(&all.select(&[0, 1, 2, 3, 4, 5, 6]).unwrap()).unwrap();
        let options = Options { row_weights: Some(&weights), ..Options::default() };
        assert_close(&with_options(&rows, measure, options), expected.as_slice(), 1e-10);
    }
}
