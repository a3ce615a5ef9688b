//! The command's tables as columns for Python.

use cladix::io::{Entry, Tabular};
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// It holds numbers until it is given a text.
pub enum Column {
    Numbers(Vec<f64>),
    Texts(Vec<Option<String>>),
}

pub fn columns_of(table: &dyn Tabular) -> Vec<(String, Column)> {
    let empty = |name: &str| (name.into(), Column::Numbers(Vec::with_capacity(table.height())));
    let mut columns: Vec<_> = table.header().into_iter().map(empty).collect();
    for row in 0..table.height() {
        let mut places = columns.iter_mut();
        table.row(row, &mut |entry| {
            places.next().expect("it is as long as the header").1.push(entry)
        });
    }
    columns
}

impl Column {
    fn push(&mut self, entry: Entry) {
        let as_text = |number: f64| (!number.is_nan()).then(|| number.to_string());
        match (&mut *self, entry) {
            (
                Self::Numbers(numbers),
                Entry::Number(number) | Entry::Typed { number: Some(number), .. },
            ) => {
                numbers.push(number);
            }
            (
                Self::Numbers(numbers),
                Entry::Undefined | Entry::Empty | Entry::Typed { text: "", .. },
            ) => {
                numbers.push(f64::NAN);
            }
            (Self::Numbers(numbers), _) => {
                *self = Self::Texts(numbers.iter().copied().map(as_text).collect());
                self.push(entry);
            }
            (
                Self::Texts(texts),
                Entry::Text(text) | Entry::Typed { text, .. } | Entry::Moment(text),
            ) => {
                texts.push(Some(text.into()));
            }
            (Self::Texts(texts), Entry::Number(number)) => texts.push(as_text(number)),
            (Self::Texts(texts), Entry::Truth(truth)) => texts.push(Some(truth.to_string())),
            (Self::Texts(texts), Entry::Undefined | Entry::Empty) => texts.push(None),
        }
    }
}

impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Numbers(numbers) => numbers.into_pyarray(py).into_bound_py_any(py),
            Self::Texts(texts) => texts.into_bound_py_any(py),
        }
    }
}
