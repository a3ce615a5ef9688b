//! A table as it was typed, for writing it back beside the results.

use std::fmt;

use crate::Entry;
use crate::cells::grid::Stored;
use crate::cells::text::is_padded;
use crate::sheet::Sheet;

/// An `f64`, and so a spreadsheet, keeps no more digits than this.
const MOST_DIGITS: usize = 15;

/// Every row and column of a table below its header, with the item that each row became.
///
/// ```
/// use cladix_io::{Options, read_bytes};
///
/// let options = Options { keep_typed: true, drop: vec!["a".into()], ..Options::default() };
/// let file = "name;code;x\na;007;1,50\nb;012;2,25\n";
/// let typed = read_bytes(file.into(), "agents.csv", &options)?.typed.unwrap();
/// assert_eq!((typed.text(0, 1), typed.number(0, 1)), ("007", None));
/// assert_eq!((typed.text(0, 2), typed.number(0, 2)), ("1,50", Some(1.5)));
/// assert_eq!((typed.item(0), typed.item(1)), (None, Some(0)));
/// # Ok::<(), cladix_io::Error>(())
/// ```
pub struct Typed {
    sheet: Box<Sheet<'static>>,
    /// The first row below the header.
    top: usize,
    header: Vec<String>,
    holds_numbers: Vec<bool>,
    items: Vec<Option<usize>>,
}

impl Typed {
    /// `sheet` is the whole, and `of_items` what is left of it once the `label` column is known.
    pub(crate) fn new(
        sheet: Sheet<'static>,
        top: usize,
        of_items: &Sheet,
        label: Option<usize>,
    ) -> Self {
        let item_rows = top..of_items.height();
        let mut origins = item_rows.clone().map(|row| of_items.origin(row)).enumerate().peekable();
        let item = |row| origins.next_if(|&(_, origin)| origin == sheet.origin(row));
        let items = (top..sheet.height()).map(item).map(|found| Some(found?.0)).collect();
        let holds_numbers = |column: usize| {
            let is_text =
                |row| of_items.is_text(row, column) || is_padded(of_items.text(row, column));
            Some(column) != label && !item_rows.clone().any(is_text)
        };
        Self {
            header: sheet.column_names(top),
            holds_numbers: (0..sheet.width()).map(holds_numbers).collect(),
            sheet: sheet.into(),
            top,
            items,
        }
    }

    /// The name of each column, or its number if the table has no header.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.items.len()
    }

    /// A cell, without its quotes and the spaces around it.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.sheet.text(self.top + row, column)
    }

    /// The value of a cell that is a plain number in a column of numbers. Labels, codes and numbers
    /// with a unit or a flag are none, since only their text says all.
    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        let value = self.sheet.numbers[[self.top + row, column]];
        let text = self.text(row, column);
        let is_plain = || text.chars().all(|c| c.is_ascii_digit() || "+-−.,eE '".contains(c));
        let is_long_code = || text.len() > MOST_DIGITS && text.bytes().all(|b| b.is_ascii_digit());
        let is_number = self.holds_numbers[column] && value.is_finite();
        (is_number && is_plain() && !is_long_code()).then_some(value)
    }

    /// A cell for writing back. One from a workbook keeps its type.
    pub fn entry(&self, row: usize, column: usize) -> Entry<'_> {
        let text = self.text(row, column);
        match self.sheet.stored(self.top + row, column) {
            None => Entry::Typed { text, number: self.number(row, column) },
            Some(Stored::Text) => Entry::Typed { text, number: None },
            Some(Stored::Number) => text.parse().map_or(Entry::Text(text), Entry::Number),
            Some(Stored::Moment) => Entry::Moment(text),
            Some(Stored::Truth(truth)) => Entry::Truth(truth),
        }
    }

    /// The item that a row became, unless it was left out.
    pub fn item(&self, row: usize) -> Option<usize> {
        self.items[row]
    }

    /// Follows a later step that leaves only the `kept` items, which are ascending.
    pub fn keep_items(&mut self, kept: &[usize]) {
        for item in &mut self.items {
            *item = item.and_then(|item| kept.binary_search(&item).ok());
        }
    }
}

impl fmt::Debug for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Typed").field("header", &self.header).finish_non_exhaustive()
    }
}
