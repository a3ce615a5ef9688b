//! What the cells of one column have in common.

use std::collections::HashSet;

use ndarray::{ArrayView1, s};

use crate::sheet::{Sheet, is_text};
use crate::{Error, Flaw, Problem};

/// A run of this many evenly spaced whole numbers is no accident.
pub const LONG_RUN: usize = 6;
/// Rows that are looked at to tell what a column holds.
pub const SAMPLE_ROWS: usize = 200;

/// More values than this are names, however often each one comes. That spares a large table the count.
const MOST_GROUPS: usize = 20_000;

/// The columns that hold mostly numbers or nothing, and those that hold text, going by their first rows
/// below the top one.
pub fn by_content(sheet: &Sheet) -> (Vec<usize>, Vec<usize>) {
    let body = sheet.numbers.slice(s![1..sheet.height().min(SAMPLE_ROWS), ..]);
    (0..sheet.width()).partition(|&column| {
        let cells = body.column(column);
        mostly_numbers(cells) || !cells.iter().any(|&cell| is_text(cell))
    })
}

/// Refuses a list, from row `top` on, that has no rows or lacks a name in one of two `columns`. A row of
/// totals would otherwise become an item.
pub fn check_names(sheet: &Sheet, top: usize, columns: [usize; 2]) -> Result<(), Error> {
    if sheet.height() <= top {
        return Err(Problem::NoRows.into());
    }
    let mut places = (top..sheet.height()).flat_map(|row| columns.map(|column| (row, column)));
    let Some((row, column)) = places.find(|&(row, column)| sheet.text(row, column).is_empty())
    else {
        return Ok(());
    };
    let column = sheet.column_names(top).swap_remove(column);
    Err(Error::on_line(sheet.line(row, 0), Flaw::NoName { column }))
}

pub fn is_whole(cells: ArrayView1<f64>) -> bool {
    cells.iter().all(|cell| cell.is_nan() || cell.fract() == 0.0)
}

pub fn mostly_numbers(cells: ArrayView1<f64>) -> bool {
    let numbers = cells.iter().filter(|cell| !cell.is_nan()).count();
    numbers > 0 && numbers >= cells.iter().filter(|&&cell| is_text(cell)).count()
}

pub fn all_different<'a>(mut texts: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = HashSet::new();
    texts.all(|text| seen.insert(text))
}

/// Whether `texts` have so few values that they name groups: one for every two of them.
pub fn name_groups<'a>(mut texts: impl ExactSizeIterator<Item = &'a str>) -> bool {
    let most = texts.len().div_ceil(2).min(texts.len().saturating_sub(1)).min(MOST_GROUPS);
    let mut seen = HashSet::new();
    texts.all(|text| {
        seen.insert(text);
        seen.len() <= most
    })
}

pub fn counts_rows(cells: ArrayView1<f64>) -> bool {
    cells.len() >= LONG_RUN
        && cells[0].fract() == 0.0
        && cells.iter().zip(cells.iter().skip(1)).all(|(a, b)| a + 1.0 == *b)
}

pub fn is_run(cells: &[f64]) -> bool {
    cells.iter().all(|cell| cell.fract() == 0.0) && is_even(cells)
}

pub fn is_even(cells: &[f64]) -> bool {
    let [first, second, ..] = *cells else { return true };
    let step = second - first;
    step != 0.0 && cells.windows(2).all(|two| (two[1] - two[0] - step).abs() <= 1e-6 * step.abs())
}
