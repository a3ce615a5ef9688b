//! A labelled matrix that is written without being held.

use super::tabular::{Entry, Tabular};

/// A labelled matrix that gives one row at a time, perhaps on several threads.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    /// The label of each row.
    pub labels: &'a [String],
    /// The name of each column.
    pub columns: &'a [String],
    /// Fills in a row, whose cells start as zero.
    pub fill: &'a (dyn Fn(usize, &mut [f64]) + Sync),
}

impl Tabular for Matrix<'_> {
    fn header(&self) -> Vec<&str> {
        [""].into_iter().chain(self.columns.iter().map(String::as_str)).collect()
    }

    fn height(&self) -> usize {
        self.labels.len()
    }

    fn row(&self, row: usize, put: &mut dyn FnMut(Entry)) {
        let mut numbers = vec![0.0; self.columns.len()];
        (self.fill)(row, &mut numbers);
        put(Entry::Text(&self.labels[row]));
        for number in numbers {
            put(Entry::Number(number));
        }
    }
}
