//! Scaling columns and rows.

use cladix::metrics::Note;
use cladix::ndarray::array;
use cladix::{Distances, Scaling};

use crate::common::*;

#[test]
fn a_constant_column_is_noted_and_adds_nothing() {
    let mut rows = array![[1.0, 0.1], [2.0, 0.1], [4.0, 0.1], [8.0, 0.1]];
    assert_eq!(Scaling::Z.columns(rows.view_mut()), Some(Note::ConstantColumns(vec![1])));
    assert_close(&[euclidean(&rows).pair(0, 1)], &[(12.0f64 / 115.0).sqrt()], 1e-14);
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
