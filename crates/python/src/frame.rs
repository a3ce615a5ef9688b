//! A data frame, which is read as its CSV would be.

use cladix::io::{
    self, Entry, Options, Ordered, Reading, TableFormat, Tabular, TextColumns, Typed,
};
use cladix::ndarray::ArrayView1;
use cladix::{Annotation, core::Values};

use crate::error::Raised;

/// What stands for a gap in a frame. A row of empty cells would be skipped.
const GAP: &str = "NaN";

pub struct Frame<'a> {
    pub columns: Vec<Column<'a>>,
    pub starts_with_index: bool,
    pub index: Option<&'a [String]>,
}

pub struct Column<'a> {
    pub name: &'a str,
    pub cells: ColumnCells<'a>,
    pub is_categorical: bool,
    pub levels: Option<&'a Vec<String>>,
}

pub enum ColumnCells<'a> {
    Numbers(ArrayView1<'a, f64>),
    Texts(&'a [Option<String>]),
}

impl Frame<'_> {
    pub fn written(&self) -> Result<Written, Raised> {
        let mut csv = Vec::new();
        TableFormat::Csv.write(self, &mut csv).map_err(Raised::data)?;
        let categorical = self.columns.iter().filter(|column| column.is_categorical);
        let categories = categorical.map(|column| (column.name.into(), column.levels.cloned()));
        Ok(Written {
            csv,
            names: self.header().into_iter().map(String::from).collect(),
            starts_with_index: self.starts_with_index,
            index: self.index.map(Vec::from),
            categories: categories.collect(),
        })
    }
}

impl Tabular for Frame<'_> {
    fn header(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name).collect()
    }

    fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| match column.cells {
            ColumnCells::Numbers(numbers) => numbers.len(),
            ColumnCells::Texts(texts) => texts.len(),
        })
    }

    fn row(&self, row: usize, put: &mut dyn FnMut(Entry)) {
        for column in &self.columns {
            put(match column.cells {
                ColumnCells::Numbers(numbers) if numbers[row].is_nan() => Entry::Text(GAP),
                ColumnCells::Numbers(numbers) => Entry::Number(numbers[row]),
                // A signed number that is held as text must not be guarded like a formula.
                ColumnCells::Texts(texts) => {
                    Entry::Typed { text: texts[row].as_deref().unwrap_or(GAP), number: None }
                }
            });
        }
    }
}

/// A frame as CSV with every digit, so that the same rules apply to it, and what CSV cannot hold.
#[derive(Clone)]
pub struct Written {
    csv: Vec<u8>,
    names: Vec<String>,
    starts_with_index: bool,
    index: Option<Vec<String>>,
    categories: Vec<(String, Option<Vec<String>>)>,
}

impl Written {
    /// Rows that no column gives a label are known by the index.
    pub fn read(&self, name: &str, given: &Options) -> Result<Reading, io::Error> {
        let mut options = self.known(given.clone());
        let is_labelled =
            given.labels.is_some() || (self.starts_with_index && given.label.is_none());
        let Some(index) = self.index.as_ref().filter(|_| !is_labelled) else {
            return self.read_csv(name, &options);
        };
        // Only the reader can tell whether a column holds labels, and `drop` needs them first.
        let whole = self.read_csv(name, &Options { drop: Vec::new(), ..options.clone() })?;
        match (&whole.label_column, &whole.typed) {
            (None, Some(typed)) => {
                let rows = rows_of_items(typed).into_iter();
                options.labels = rows.map(|row| index.get(row).cloned()).collect();
            }
            _ if options.drop.is_empty() => return Ok(whole),
            _ => {}
        }
        drop(whole);
        self.read_csv(name, &options)
    }

    /// An error names the row, since the user has never seen the lines.
    fn read_csv(&self, name: &str, options: &Options) -> Result<Reading, io::Error> {
        io::read_bytes(self.csv_for(options), name, options).map_err(|mut error| {
            if let Some(row) = error.line.take().and_then(|line| self.row_on(line)) {
                error.file = match self.index.as_ref().and_then(|index| index.get(row)) {
                    Some(label) => format!("{name}, at index {label}"),
                    None => format!("{name}, row {}", row + 1),
                };
            }
            error
        })
    }

    /// The index is to name the columns of a turned table, and only one without a name is sure to.
    fn csv_for(&self, options: &Options) -> Vec<u8> {
        let is_asked_for =
            |label: &String| self.names.iter().any(|name| io::same_name(name, label));
        let is_other_label = options.label.as_ref().is_some_and(|label| !is_asked_for(label));
        if !(self.starts_with_index && options.transpose && is_other_label) {
            return self.csv.clone();
        }
        let mut is_quoted = false;
        let ends_name = |&byte: &u8| {
            is_quoted ^= byte == b'"';
            byte == b',' && !is_quoted
        };
        self.csv[self.csv.iter().position(ends_name).unwrap_or(0)..].to_vec()
    }

    /// The row that is written on a `line`, unless that is the header. A quoted cell may take several.
    fn row_on(&self, line: usize) -> Option<usize> {
        let mut is_quoted = false;
        let mut records = 0_usize;
        for text in self.csv.split(|&byte| byte == b'\n').take(line.saturating_sub(1)) {
            is_quoted ^= text.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            records += usize::from(!is_quoted);
        }
        records.checked_sub(1)
    }

    /// The index gives the labels unless they are asked of another column, and is never clustered.
    fn place_index(&self, options: &mut Options) {
        let index = &self.names[0];
        let Some(label) = &options.label else {
            // The reader takes a first column without a name for labels by itself.
            options.label = Some(index.clone()).filter(|name| !name.is_empty());
            return;
        };
        if !options.transpose && !io::same_name(label, index) {
            options.annotations.push(index.clone());
        }
        if options.transpose && self.names[1..].iter().any(|name| io::same_name(name, label)) {
            options.ignore.push(index.clone());
        }
    }

    /// Adds to `options` what need not be guessed of a frame.
    fn known(&self, mut options: Options) -> Options {
        // That tells which row of the frame each item is.
        options.keep_typed = true;
        options.header = Some(true);
        options.separator = Some(b',');
        if let Some(markers) = &mut options.na {
            markers.push(GAP.into());
        }
        let may_be_table = matches!(options.kind, None | Some(io::Kind::Table));
        if !may_be_table || !options.long.is_empty() {
            return options;
        }
        if self.starts_with_index {
            self.place_index(&mut options);
        }
        let is_under_gower = options.text_columns == TextColumns::Categories
            || !options.factors.is_empty()
            || !options.ordered.is_empty();
        for (column, levels) in self.categories.iter().cloned() {
            let is_declared = options.label.as_ref() == Some(&column)
                || options.factors.contains(&column)
                || options.ordered.iter().any(|ordered| ordered.column == column);
            if is_declared || options.text_columns == TextColumns::YesNo {
                continue;
            }
            match levels {
                _ if !is_under_gower && !options.columns.contains(&column) => {
                    options.annotations.push(column);
                }
                Some(levels) => options.ordered.push(Ordered { column, levels }),
                None => options.factors.push(column),
            }
        }
        options
    }
}

/// The row that each item is.
pub fn rows_of_items(typed: &Typed) -> Vec<usize> {
    (0..typed.height()).filter(|&row| typed.item(row).is_some()).collect()
}

/// A `column` that has a value for each row, without those of the rows that were left out.
pub fn of_items(column: Annotation, typed: Option<&Typed>) -> Annotation {
    let Some(typed) = typed.filter(|typed| typed.height() == column.texts().len()) else {
        return column;
    };
    let rows = rows_of_items(typed).into_iter();
    let values = match column.values {
        Values::Numbers(numbers) => Values::Numbers(rows.map(|row| numbers[row]).collect()),
        Values::Categories(texts) => {
            Values::Categories(rows.map(|row| texts[row].clone()).collect())
        }
    };
    Annotation { name: column.name, values }
}
