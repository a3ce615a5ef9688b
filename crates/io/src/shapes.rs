//! Finds a linkage matrix, a list of pairs or a square matrix by its names, whatever the order of its
//! columns and whatever else the sheet holds.

use std::collections::HashSet;

use ndarray::s;

use crate::header::{SAMPLE_ROWS, mostly_numbers};
use crate::names::{is_unnamed, key};
use crate::sheet::{Part, Sheet};
use crate::totals::is_total;

pub fn linkage(sheet: &Sheet) -> Option<Part> {
    let find = |name: &str| {
        (0..sheet.width()).find(|&column| sheet.text(0, column).eq_ignore_ascii_case(name))
    };
    let columns =
        ["left", "right", "height", "size"].into_iter().map(find).collect::<Option<_>>()?;
    // Measurements may have these names too, but then there are more of them.
    (sheet.width() <= 5).then(|| Part::of_columns(sheet, columns))
}

/// The only column of numbers, after two columns of text that share names.
pub fn pairs(sheet: &Sheet) -> Option<Part> {
    let (mut numbers, texts) = columns_by_content(sheet);
    numbers.retain(|&column| column > 0 || !is_unnamed(sheet.text(0, 0)));
    let [value] = numbers[..] else { return None };
    if !(2..=6).contains(&texts.len()) {
        return None;
    }
    let names: Vec<HashSet<_>> = texts
        .iter()
        .map(|&column| (1..sheet.height()).map(|row| sheet.text(row, column)).collect())
        .collect();
    let mut candidates = (0..texts.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let (a, b) = candidates.find(|&(a, b)| {
        2 * names[a].intersection(&names[b]).count() >= names[a].len().max(names[b].len())
    })?;
    Some(Part::of_columns(sheet, vec![texts[a], texts[b], value]))
}

/// A square matrix within a sheet.
pub struct NamedSquare {
    pub part: Part,
    /// Whether all else in the sheet is text and totals.
    pub rest_is_margins: bool,
}

/// The rows and columns that have the same names, if they are nearly all.
pub fn square(sheet: &Sheet) -> Option<NamedSquare> {
    let shorter = sheet.height().min(sheet.width());
    let longer = sheet.height().max(sheet.width());
    if shorter < 4 || 5 * shorter + 10 < 4 * longer {
        return None;
    }
    let (numbers, texts) = columns_by_content(sheet);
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

/// The columns that hold mostly numbers, and those that hold text, going by their first rows.
fn columns_by_content(sheet: &Sheet) -> (Vec<usize>, Vec<usize>) {
    let body = sheet.numbers.slice(s![1..sheet.height().min(SAMPLE_ROWS), ..]);
    (0..sheet.width()).partition(|&column| {
        mostly_numbers(body.column(column))
            || (1..=body.nrows()).all(|row| !sheet.is_text(row, column))
    })
}
