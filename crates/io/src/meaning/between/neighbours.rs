//! A list of pairs without values, which says only which items are neighbours.

use crate::cells::text::composed;
use crate::meaning::names::is_unnamed;
use crate::sheet::Sheet;
use crate::{Error, Flaw};

/// What a file of pairs of labels holds.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelPairs {
    /// The first two cells of each row, with their accents composed. The first row may be a header,
    /// which only the labels themselves can tell. A file of one column has none.
    pub pairs: Vec<[String; 2]>,
    /// The number of columns after those.
    pub further_columns: usize,
}

pub fn read(sheet: &Sheet) -> Result<LabelPairs, Error> {
    // A data frame puts the numbers of its rows first, under a header.
    let first = usize::from(sheet.width() > 2 && is_unnamed(sheet.text(0, 0)));
    let top = first;
    let Some(further_columns) = sheet.width().checked_sub(first + 2) else {
        return Ok(LabelPairs { pairs: Vec::new(), further_columns: 0 });
    };
    let mut pairs = Vec::with_capacity(sheet.height());
    for row in top..sheet.height() {
        let columns = [first, first + 1];
        if let Some(column) = columns.into_iter().find(|&column| sheet.text(row, column).is_empty())
        {
            let flaw = Flaw::NoName { column: (column + 1).to_string() };
            return Err(Error::on_line(sheet.line(row, 0), flaw));
        }
        pairs.push(columns.map(|column| composed(sheet.text(row, column)).into_owned()));
    }
    Ok(LabelPairs { pairs, further_columns })
}
