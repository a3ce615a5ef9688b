//! What the writers of tables take, and the choice among them.

use std::io::{self, Write};

use cladix_core::{rounded, visible};

use super::delimited;

/// The word for an index that has no value.
pub const UNDEFINED: &str = "undefined";

/// Rows under a header, which a writer asks for one at a time, perhaps on several threads.
pub trait Tabular: Sync {
    /// The names of the columns.
    fn header(&self) -> Vec<&str>;

    /// The number of rows.
    fn height(&self) -> usize;

    /// Calls `put` with each cell of a `row`, from the left.
    fn row(&self, row: usize, put: &mut dyn FnMut(Entry));
}

/// One cell of something [`Tabular`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry<'a> {
    /// Text, which is never taken for a formula.
    Text(&'a str),
    /// A number, with all its digits.
    Number(f64),
    /// A cell of an input.
    Typed {
        /// What was typed.
        text: &'a str,
        /// What a workbook holds for it, if it was read as a number.
        number: Option<f64>,
    },
    /// A date, a time of day or both, as in `2020-01-31 06:00:00`.
    Moment(&'a str),
    /// True or false.
    Truth(bool),
    /// An index that has no value here.
    Undefined,
    /// Nothing.
    Empty,
}

impl Entry<'_> {
    /// The cell for reading: numbers rounded, control characters escaped.
    pub fn shown(self) -> String {
        match self {
            Self::Text(text) | Self::Typed { text, .. } | Self::Moment(text) => {
                visible(text).into_owned()
            }
            Self::Truth(truth) => truth.to_string(),
            Self::Number(number) => rounded(number, 4),
            Self::Undefined => UNDEFINED.into(),
            Self::Empty => String::new(),
        }
    }
}

/// The formats of a table for other programs.
///
/// ```
/// use cladix_io::{Listing, TableFormat};
///
/// let mut tsv = Vec::new();
/// let birds = Listing::new(["bird", "length"], [["Owl, snowy".into(), 0.6.into()]]);
/// TableFormat::Tsv.write(&birds, &mut tsv)?;
/// assert_eq!(tsv, b"bird\tlength\nOwl, snowy\t0.6\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// Text with commas between the cells.
    #[default]
    Csv,
    /// Text with tabs between the cells.
    Tsv,
    /// A workbook of one sheet, whose text is stored as text.
    #[cfg(feature = "xlsx")]
    Xlsx,
}

impl TableFormat {
    /// Writes `table` in time linear in its cells, and holds no copy of them.
    ///
    /// # Errors
    /// `out` fails, or the table is [too large](TableFormat::check_size) for a workbook or has a text
    /// that is too long for its cell.
    pub fn write(self, table: &dyn Tabular, out: &mut dyn Write) -> io::Result<()> {
        self.check_size(table.height(), table.header().len())?;
        match self {
            Self::Csv => delimited::write(table, ',', out),
            Self::Tsv => delimited::write(table, '\t', out),
            #[cfg(feature = "xlsx")]
            Self::Xlsx => super::workbook::write(table, out),
        }
    }

    /// Checks that so many rows and columns fit, before any work is done for them.
    ///
    /// # Errors
    /// A sheet holds 1,048,575 rows under its header, and 16,384 columns. The kind is `InvalidInput`.
    #[cfg_attr(not(feature = "xlsx"), allow(unused_variables))]
    pub fn check_size(self, height: usize, width: usize) -> io::Result<()> {
        match self {
            Self::Csv | Self::Tsv => Ok(()),
            #[cfg(feature = "xlsx")]
            Self::Xlsx => super::workbook::check_size(height, width),
        }
    }
}
