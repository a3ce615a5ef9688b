//! Results held as rows and columns.

use std::io::{self, Write};

use super::tabular::{Entry, TableFormat, Tabular};

/// One cell of a [`Listing`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Text, which is never taken for a formula or a terminal command.
    Text(String),
    /// A number.
    Number(f64),
    /// An index that has no value here.
    Undefined,
    /// Nothing, in a column that does not apply to this row.
    Empty,
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Undefined } else { Self::Number(number) }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl<V: Into<Value>> From<Option<V>> for Value {
    fn from(value: Option<V>) -> Self {
        value.map_or(Self::Undefined, V::into)
    }
}

impl Value {
    /// The value for reading: numbers rounded, control characters escaped.
    pub fn shown(&self) -> String {
        self.entry().shown()
    }

    /// The value as a writer takes it.
    pub fn entry(&self) -> Entry<'_> {
        match self {
            Self::Text(text) => Entry::Text(text),
            Self::Number(number) => Entry::Number(*number),
            Self::Undefined => Entry::Undefined,
            Self::Empty => Entry::Empty,
        }
    }
}

impl From<Entry<'_>> for Value {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::Text(text) | Entry::Typed { text, number: None } => text.into(),
            Entry::Number(number) | Entry::Typed { number: Some(number), .. } => number.into(),
            Entry::Moment(_) | Entry::Truth(_) => entry.shown().into(),
            Entry::Undefined => Self::Undefined,
            Entry::Empty => Self::Empty,
        }
    }
}

/// Rows of values under a header.
///
/// ```
/// use cladix_io::Listing;
///
/// let rows = [("Crow", 0.45), ("=Owl", 0.6)].map(|(bird, length)| [bird.into(), length.into()]);
/// let mut csv = Vec::new();
/// Listing::new(["bird", "length"], rows).write_csv(&mut csv)?;
/// // The apostrophe keeps a spreadsheet from running the label.
/// assert_eq!(csv, b"bird,length\nCrow,0.45\n'=Owl,0.6\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// The names of the columns.
    pub header: Vec<String>,
    /// The rows, each as long as the header.
    pub rows: Vec<Vec<Value>>,
}

impl Listing {
    /// Collects `rows` under the names in `header`.
    pub fn new<const N: usize>(
        header: [&str; N],
        rows: impl IntoIterator<Item = [Value; N]>,
    ) -> Self {
        Self {
            header: header.map(String::from).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }

    /// All the cells of `table`, to keep or to read.
    pub fn of(table: &dyn Tabular) -> Self {
        let row = |row: usize| {
            let mut values = Vec::new();
            table.row(row, &mut |entry| values.push(entry.into()));
            values
        };
        Self {
            header: table.header().into_iter().map(String::from).collect(),
            rows: (0..table.height()).map(row).collect(),
        }
    }

    /// A labelled matrix of what `cell` gives for each row and column.
    pub fn matrix(
        labels: &[String],
        columns: &[String],
        cell: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let row = |(i, label): (usize, &String)| {
            let numbers = (0..columns.len()).map(|j| Value::from(cell(i, j)));
            [label.as_str().into()].into_iter().chain(numbers).collect()
        };
        Self {
            header: [&[String::new()], columns].concat(),
            rows: labels.iter().enumerate().map(row).collect(),
        }
    }

    /// Adds a column with a value for each row.
    pub fn push_column(&mut self, name: &str, values: impl IntoIterator<Item = impl Into<Value>>) {
        self.header.push(name.into());
        for (row, value) in self.rows.iter_mut().zip(values) {
            row.push(value.into());
        }
    }

    /// Writes CSV with every digit of each number.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        TableFormat::Csv.write(self, out)
    }

    /// Writes aligned columns, with numbers rounded and to the right.
    pub fn write_aligned(&self, out: &mut dyn Write) -> io::Result<()> {
        super::aligned::write_aligned(self, out)
    }
}

impl Tabular for Listing {
    fn header(&self) -> Vec<&str> {
        self.header.iter().map(String::as_str).collect()
    }

    fn height(&self) -> usize {
        self.rows.len()
    }

    fn row(&self, row: usize, put: &mut dyn FnMut(Entry)) {
        for value in &self.rows[row] {
            put(value.entry());
        }
    }
}
