//! SciPy's linkage matrix.

use cladix_core::Merges;
use ndarray::{ArrayView2, s};

use super::names::is_unnamed;
use crate::sheet::{Part, Sheet};
use crate::{Content, Error, Options, Reading};

/// The columns of a sheet that names them as cladix does, in SciPy's order.
pub fn named(sheet: &Sheet) -> Option<Part> {
    let find = |name: &str| {
        (0..sheet.width()).find(|&column| sheet.text(0, column).eq_ignore_ascii_case(name))
    };
    // Measurements may have these names too, but then there are more of them.
    (sheet.width() <= 5).then_some(())?;
    let columns =
        ["left", "right", "height", "size"].into_iter().map(find).collect::<Option<_>>()?;
    Some(Part::of_columns(sheet, columns))
}

/// The first row and column of the numbers, below any names and beside a data frame's numbering.
pub fn corner(sheet: &Sheet) -> (usize, usize) {
    let left = usize::from(sheet.width() == 5 && is_unnamed(sheet.text(0, 0)));
    let first = sheet.numbers.slice(s![0, left..]);
    // No merge has the numbers 0, 1, 2, 3, since two items make a cluster of 2.
    let has_names = sheet.is_text(0, left) || first.iter().eq(&[0.0, 1.0, 2.0, 3.0]);
    (usize::from(has_names), left)
}

pub fn is_legal(cells: ArrayView2<f64>) -> bool {
    // The first merge is of two items, which spares most tables the full check.
    cells.ncols() == 4
        && cells.nrows() > 0
        && cells[[0, 3]] == 2.0
        && Merges::from_matrix(cells).is_ok()
}

pub fn from_sheet(mut sheet: Sheet, options: &Options) -> Result<Reading, Error> {
    if let Some(part) = named(&sheet) {
        sheet.keep(part);
    }
    let (top, left) = corner(&sheet);
    let top = options.header.map_or(top, usize::from);
    match from_numbers(sheet.numbers.slice(s![top.., left..])) {
        Ok(reading) => Ok(Reading { notes: sheet.notes, ..reading }),
        Err(error @ cladix_core::Error::BadMerge { row, .. }) => {
            Err(Error::on_line(sheet.line(top + row, 0), error))
        }
        Err(error) => Err(error.into()),
    }
}

pub fn from_numbers(cells: ArrayView2<f64>) -> Result<Reading, cladix_core::Error> {
    let merges = Merges::from_matrix(cells)?;
    let has_own_order = cells.rows().into_iter().any(|row| row[0] > row[1]);
    Ok(Reading {
        leaf_order: has_own_order.then(|| leaves(cells)),
        ..Content::Linkage(merges).into()
    })
}

/// The items from left to right, where the first child of each merge is on the left.
fn leaves(merges: ArrayView2<f64>) -> Vec<usize> {
    let items = merges.nrows() + 1;
    let mut leaves = Vec::with_capacity(items);
    let mut stack = vec![2 * items - 2];
    while let Some(node) = stack.pop() {
        match node.checked_sub(items) {
            Some(row) => stack.extend([1, 0].map(|child| merges[[row, child]] as usize)),
            None => leaves.push(node),
        }
    }
    leaves
}
