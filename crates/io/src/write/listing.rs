//! Results as rows and columns: CSV for programs, aligned text for people.

use std::io::{self, Write};

use cladix_core::{parallel, push_exact, rounded, visible};
use unicode_width::UnicodeWidthStr;

use crate::cells::grid::guarded;

/// One cell of a [`Listing`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Text, which is never taken for a formula or a terminal command.
    Text(String),
    /// A number.
    Number(f64),
    /// An index that has no value here.
    Undefined,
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
        match self {
            Self::Text(text) => visible(text).into_owned(),
            Self::Number(number) => rounded(*number, 4),
            Self::Undefined => "undefined".into(),
        }
    }

    /// Appends the value as a cell of CSV.
    fn push_to(&self, line: &mut String) {
        match self {
            Self::Text(text) => push_text(line, text),
            Self::Number(number) => push_exact(line, *number),
            Self::Undefined => line.push_str(&self.shown()),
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
        write_rows(out, self.header.iter().map(String::as_str), self.rows.len(), |row, line| {
            for value in &self.rows[row] {
                value.push_to(line);
                line.push(',');
            }
        })
    }

    /// Writes aligned columns, with numbers rounded and to the right.
    pub fn write_aligned(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = self.header.iter().map(|name| visible(name).into_owned()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(Value::shown).collect());
        let lines: Vec<Vec<String>> = [header].into_iter().chain(rows).collect();
        let layout = (0..self.header.len()).map(|column| {
            let width = lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
            (width, self.rows.iter().any(|row| matches!(row[column], Value::Text(_))))
        });
        let layout: Vec<_> = layout.collect();
        for line in &lines {
            let cells = line.iter().zip(&layout).map(|(cell, &(width, left))| {
                let padding = " ".repeat(width - cell.width());
                if left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
            });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

/// Writes a labelled matrix as CSV without holding it: `fill` gives one row at a time, perhaps on
/// several threads.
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
    let header = [""].into_iter().chain(columns.iter().map(String::as_str));
    write_rows(out, header, labels.len(), |row, line| {
        let mut numbers = vec![0.0; columns.len()];
        fill(row, &mut numbers);
        push_text(line, &labels[row]);
        line.push(',');
        for number in numbers {
            push_exact(line, number);
            line.push(',');
        }
    })
}

/// `push_row` appends the cells of a row, each followed by a comma.
fn write_rows<'a>(
    out: &mut dyn Write,
    header: impl Iterator<Item = &'a str>,
    count: usize,
    push_row: impl Fn(usize, &mut String) + Sync,
) -> io::Result<()> {
    let end_line = |text: &mut String| {
        text.pop();
        text.push('\n');
    };
    let mut text = String::new();
    let mut width = 0;
    for name in header {
        push_text(&mut text, name);
        text.push(',');
        width += 1;
    }
    end_line(&mut text);
    out.write_all(text.as_bytes())?;
    let task_rows = 32_768usize.div_ceil(width.max(1));
    let threads = parallel::threads_for(50 * count * width);
    let task = |first: usize| {
        let mut text = String::new();
        for row in first..count.min(first + task_rows) {
            push_row(row, &mut text);
            end_line(&mut text);
        }
        text
    };
    for start in (0..count).step_by(8 * threads * task_rows) {
        let firsts = (start..count).step_by(task_rows).take(8 * threads);
        for text in parallel::map(threads, firsts, task) {
            out.write_all(text.as_bytes())?;
        }
    }
    Ok(())
}

fn push_text(line: &mut String, text: &str) {
    let text = guarded(text);
    // Other separators are quoted too, for the spreadsheets that split on them.
    if text.contains([',', ';', '\t', '"', '\n', '\r'])
        || text.starts_with([' ', '#'])
        || text.ends_with(' ')
    {
        line.extend(["\"", &text.replace('"', "\"\""), "\""]);
    } else {
        line.push_str(&text);
    }
}
