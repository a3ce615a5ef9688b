//! Finds a square matrix by its names, whatever the order of its columns and whatever else the sheet holds.

use std::collections::HashSet;

use crate::meaning::columns;
use crate::meaning::names::key;
use crate::meaning::table::totals::is_total;
use crate::sheet::{Part, Sheet};

/// A square matrix within a sheet.
pub struct NamedSquare {
    pub part: Part,
    /// Whether all else in the sheet is text and totals.
    pub rest_is_margins: bool,
}

/// The rows and columns that have the same names, if they are nearly all.
pub fn find(sheet: &Sheet) -> Option<NamedSquare> {
    let shorter = sheet.height().min(sheet.width());
    let longer = sheet.height().max(sheet.width());
    if shorter < 4 || 5 * shorter + 10 < 4 * longer {
        return None;
    }
    let (numbers, texts) = columns::by_content(sheet);
    let headings = numbers.iter().map(|&column| key(sheet.text(0, column))).collect();
    texts.iter().find_map(|&label| square_labelled_by(sheet, label, &numbers, &headings))
}

/// The square of the columns of `numbers`, which have these `headings`, and the rows that the
/// column `label` names alike.
fn square_labelled_by(
    sheet: &Sheet,
    label: usize,
    numbers: &[usize],
    headings: &HashSet<String>,
) -> Option<NamedSquare> {
    let row_name = |row: usize| sheet.text(row, label);
    let column_name = |column: usize| sheet.text(0, column);
    let (rows, other_rows): (Vec<_>, Vec<_>) = (1..sheet.height())
        .partition(|&row| headings.contains(&key(row_name(row))) && !is_total(row_name(row)));
    let labels: HashSet<_> = rows.iter().map(|&row| key(row_name(row))).collect();
    let (columns, other_columns): (Vec<_>, Vec<_>) =
        numbers.iter().partition(|&&column| labels.contains(&key(column_name(column))));
    let rest_is_margins = other_rows.iter().all(|&row| is_total(row_name(row)))
        && other_columns.iter().all(|&column| is_total(column_name(column)));
    let is_zero_to_itself = |&row: &usize| {
        let same = columns.iter().find(|&&column| key(column_name(column)) == key(row_name(row)));
        same.is_some_and(|&column| sheet.numbers[[row, column]] == 0.0)
    };
    let extra = other_rows.len().max(other_columns.len());
    let is_nearly_all = rest_is_margins
        || 4 * extra <= rows.len()
        || extra == 1 && rows.iter().all(is_zero_to_itself);
    if rows.len() < 3 || rows.len() != columns.len() || !is_nearly_all {
        return None;
    }
    let part = Part { rows: [vec![0], rows].concat(), columns: [vec![label], columns].concat() };
    Some(NamedSquare { part, rest_is_margins })
}
