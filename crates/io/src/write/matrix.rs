//! A labelled matrix that is written without being held.

use std::io::{self, Write};

use super::tabular::{Entry, TableFormat, Tabular};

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

/// Writes a [`Matrix`] as CSV.
///
/// ```
/// let labels = ["a", "b"].map(String::from);
/// let mut csv = Vec::new();
/// cladix_io::write_matrix_csv(&mut csv, &labels, &labels, &|row, cells| cells[1 - row] = 2.5)?;
/// assert_eq!(csv, b",a,b\na,0,2.5\nb,2.5,0\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_matrix_csv(
    out: &mut dyn Write,
    labels: &[String],
    columns: &[String],
    fill: &(dyn Fn(usize, &mut [f64]) + Sync),
) -> io::Result<()> {
    TableFormat::Csv.write(&Matrix { labels, columns, fill }, out)
}
