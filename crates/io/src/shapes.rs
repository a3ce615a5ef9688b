//! Finds a linkage matrix, a list of pairs or a square matrix by its names, whatever the order of its
//! columns and whatever else the sheet holds.

use std::collections::HashSet;

use ndarray::s;

use crate::header::mostly_numbers;
use crate::names::is_unnamed;
use crate::sheet::Sheet;
use crate::square::key;
use crate::totals::is_total;

/// Rows and columns of a sheet, in the order that a reader expects.
pub struct Part {
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
}

impl Part {
    fn of_columns(sheet: &Sheet, columns: Vec<usize>) -> Self {
        Self { rows: (0..sheet.height()).collect(), columns }
    }
}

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
    let (&[value], 2..=6) = (&numbers[..], texts.len()) else { return None };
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

/// The rows and columns that have the same names, if they are nearly all. The flag says whether the
/// rest is only text and totals.
pub fn square(sheet: &Sheet) -> Option<(Part, bool)> {
    if sheet.height().min(sheet.width()) < 4
        || 5 * sheet.height().min(sheet.width()) + 10 < 4 * sheet.height().max(sheet.width())
    {
        return None;
    }
    let (numbers, texts) = columns_by_content(sheet);
    let headings: HashSet<_> = numbers.iter().map(|&column| key(sheet.text(0, column))).collect();
    texts.iter().find_map(|&label| {
        let (rows, other_rows): (Vec<_>, Vec<_>) = (1..sheet.height()).partition(|&row| {
            headings.contains(&key(sheet.text(row, label))) && !is_total(sheet.text(row, label))
        });
        let labels: HashSet<_> = rows.iter().map(|&row| key(sheet.text(row, label))).collect();
        let (columns, others): (Vec<_>, Vec<_>) =
            numbers.iter().partition(|&&column| labels.contains(&key(sheet.text(0, column))));
        let margins = other_rows.iter().all(|&row| is_total(sheet.text(row, label)))
            && others.iter().all(|&column| is_total(sheet.text(0, column)));
        let diagonal_is_zero = || {
            let own = |row: usize| {
                columns
                    .iter()
                    .find(|&&column| key(sheet.text(0, column)) == key(sheet.text(row, label)))
            };
            rows.iter()
                .all(|&row| own(row).is_some_and(|&column| sheet.numbers[[row, column]] == 0.0))
        };
        let extra = other_rows.len().max(others.len());
        let nearly_all = margins || 4 * extra <= rows.len() || extra == 1 && diagonal_is_zero();
        (rows.len() >= 3 && rows.len() == columns.len() && nearly_all).then(|| {
            (
                Part { rows: [vec![0], rows].concat(), columns: [vec![label], columns].concat() },
                margins,
            )
        })
    })
}

/// The columns that hold mostly numbers, and those that hold text, going by their first rows.
fn columns_by_content(sheet: &Sheet) -> (Vec<usize>, Vec<usize>) {
    let body = sheet.numbers.slice(s![1..sheet.height().min(200), ..]);
    (0..sheet.width()).partition(|&column| {
        mostly_numbers(body.column(column))
            || (1..=body.nrows()).all(|row| !sheet.is_text(row, column))
    })
}
