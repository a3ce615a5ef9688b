//! What is wrong in a column of measurements, and what would mend it.

use super::content::{Census, MOST_MARKS};
use super::items::Items;
use crate::cells::number::{could_be_number, evidence, unit};
use crate::cells::text::{UNCALCULATED, is_spoilt_number, withholds_a_value};
use crate::{BadCell, CellFault, Doubt, Error, Flaw};

/// The error for the first cell of a `column` that is text or infinite.
pub fn bad_cell(items: &Items, column: usize, censuses: &[Census]) -> Error {
    let sheet = &items.sheet;
    let is_bad =
        |&row: &usize| sheet.is_text(row, column) || sheet.numbers[[row, column]].is_infinite();
    let row = items.rows().find(is_bad).expect("the census saw one");
    let text = sheet.text(row, column);
    let line = sheet.line(row, column);
    let is_from_workbook = sheet.separator().is_none();
    let is_row_of_text = sheet.numbers.row(row).iter().all(|cell| cell.is_nan());
    let fault = if text == UNCALCULATED {
        CellFault::Uncalculated
    } else if is_row_of_text && row == items.top && !items.options.transpose && is_word(text) {
        CellFault::RowOfText { lines_above: line - 1 }
    } else if items.options.transpose && items.label.is_some() && is_word(text) {
        CellFault::MayBeNoItem(markers(items, censuses).unwrap_or_else(|| vec![text.into()]))
    } else if is_from_workbook && evidence(text).is_some() {
        CellFault::StoredAsText
    } else if let Some(markers) =
        markers(items, censuses).filter(|all| all.iter().any(|one| one == text))
    {
        CellFault::Marker(markers)
    } else {
        CellFault::NotFinite
    };
    let label = items.label.map(|_| items.labels[row - items.top].clone());
    let column = items.names[column].clone();
    Error::on_line(line, BadCell { text: text.into(), column, label, fault })
}

/// Whether text has nothing of a number about it.
fn is_word(text: &str) -> bool {
    !text.contains(char::is_numeric) && !is_spoilt_number(text) && !could_be_number(text)
}

/// All that stands for a missing cell, if the words and bounds among the measurements do. Given markers
/// replace the usual ones, so those in use are listed too.
fn markers(items: &Items, censuses: &[Census]) -> Option<Vec<String>> {
    let sheet = &items.sheet;
    let mut markers = Vec::new();
    for (column, census) in censuses.iter().enumerate() {
        let is_measured = items.choice.columns[column].may_cluster()
            && Some(column) != items.label
            && census.is_of_measurements(sheet, items.rows(), column);
        for row in items.rows().filter(|&row| sheet.numbers[[row, column]].is_nan()) {
            let text = sheet.text(row, column);
            let may_mark = withholds_a_value(text) || is_word(text);
            let is_marker = sheet.is_blank(row, column) || is_measured && may_mark;
            if is_marker && !text.is_empty() && !markers.iter().any(|known| known == text) {
                markers.push(text.to_owned());
            }
            if markers.len() > 3 * MOST_MARKS {
                return None;
            }
        }
    }
    Some(markers)
}

/// Refuses a column in two currencies, and one in which only some numbers are percentages.
pub fn check_units(items: &Items, column: usize) -> Result<(), Error> {
    let sheet = &items.sheet;
    let text = |row: usize| sheet.text(row, column).to_owned();
    let unit_in = |row: usize| unit(sheet.text(row, column));
    let numbers = items.rows().filter(|&row| sheet.numbers[[row, column]].abs() > 0.0);
    let Some(first) = numbers.clone().find(|&row| unit_in(row).is_some()) else { return Ok(()) };
    // Accountants write a currency only at the top and in the totals.
    let may_be_bare = unit_in(first) != Some('%');
    let differs =
        |&row: &usize| unit_in(row) != unit_in(first) && !(may_be_bare && unit_in(row).is_none());
    let Some(other) = numbers.into_iter().find(differs) else { return Ok(()) };
    let line = sheet.line(other, column);
    let column = items.names[column].clone();
    Err(match unit_in(other) {
        Some(_) => {
            Error::on_line(line, Flaw::MixedUnits { column, cells: [text(first), text(other)] })
        }
        None => Error::on_line(line, Doubt::Percent { cell: text(other), column }),
    })
}
