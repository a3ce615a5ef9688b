//! Distances and similarities laid out as a square or a triangle.

use std::collections::{HashMap, HashSet};

use cladix_core::numbered;
use ndarray::{Array2, ArrayView1, ArrayView2, CowArray, Ix2, s};

use super::symmetry::Symmetry;
use super::values::{Between, Values};
use crate::meaning::columns::{all_different, is_run, mostly_numbers};
use crate::meaning::header::has_header;
use crate::meaning::names::key;
use crate::sheet::{Sheet, is_text};
use crate::{Error, Flaw, Options};

/// Values between items, with NaN where none is given.
pub struct Square<'a> {
    values: CowArray<'a, f64, Ix2>,
    labels: Option<Vec<String>>,
}

/// The numbers of a sheet, and the names of its rows and of its columns.
type Named<'a> = (ArrayView2<'a, f64>, Vec<String>, Vec<String>);

/// The sheet as a square, if its first row and its first column name the same items in some order.
pub fn named_alike<'a>(sheet: &'a Sheet) -> Option<Named<'a>> {
    let size = sheet.height();
    if size != sheet.width() || size < 3 {
        return None;
    }
    let cells = sheet.numbers.slice(s![1.., 1..]);
    let rows: Vec<_> = (1..size).map(|row| sheet.text(row, 0).to_owned()).collect();
    let columns = sheet.column_names(1).split_off(1);
    let [mut row_keys, mut column_keys] = [keys(&rows), keys(&columns)];
    row_keys.sort_unstable();
    column_keys.sort_unstable();
    // A symmetric matrix without labels has a first row like its first column too.
    let corner_is_data = || {
        let whole = || Symmetry::of_dense(sheet.numbers.view());
        sheet.numbers[[0, 0]].is_finite()
            || !sheet.text(0, 0).is_empty() && whole().is_some_and(|whole| whole.is_between_items())
    };
    (row_keys == column_keys && !corner_is_data() && !cells.iter().any(|&cell| is_text(cell)))
        .then_some((cells, rows, columns))
}

/// The squares that a sheet may hold: all of it, or all but a first row or column of names.
pub fn within_borders<'a>(sheet: &'a Sheet) -> impl Iterator<Item = ArrayView2<'a, f64>> {
    let fits = move |&(top, left): &(usize, usize)| {
        sheet.height() + left == sheet.width() + top
            && (top == 0 || is_border(sheet, sheet.numbers.row(0)) || sheet.is_text(0, 0))
            && (left == 0 || is_border(sheet, sheet.numbers.column(0)))
    };
    let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().filter(fits);
    corners.map(|(top, left)| sheet.numbers.slice(s![top.., left..]))
}

/// Whether a first row or column holds names, or under an empty corner the numbering of a data frame.
fn is_border(sheet: &Sheet, cells: ArrayView1<f64>) -> bool {
    let rest: Vec<_> = cells.iter().skip(1).copied().collect();
    rest.iter().all(|cell| cell.is_nan()) || sheet.text(0, 0).is_empty() && is_run(&rest)
}

impl<'a> Square<'a> {
    pub fn from_sheet(sheet: &'a Sheet, options: &Options) -> Result<Self, Error> {
        let (height, width) = (sheet.height(), sheet.width());
        let top = usize::from(options.header.unwrap_or_else(|| has_names_on_top(sheet, options)));
        let first = sheet.numbers.slice(s![top.., 0]);
        let text_first =
            width > 1 && first.iter().any(|&cell| is_text(cell)) && !mostly_numbers(first);
        let left = usize::from(text_first || top == 1 && width == height && width > 1);
        let cells = sheet.numbers.slice(s![top.., left..]);
        if let Some(((row, column), _)) = cells.indexed_iter().find(|(_, cell)| is_text(**cell)) {
            let (row, column) = (top + row, left + column);
            let flaw = Flaw::NotANumber(sheet.text(row, column).into());
            return Err(Error::on_line(sheet.line(row, column), flaw));
        }
        let row_labels = || Vec::from_iter((top..height).map(|row| sheet.text(row, 0).to_owned()));
        let rows = (left == 1).then(row_labels);
        let columns = (top == 1).then(|| sheet.column_names(top).split_off(left));
        Self::of(cells, rows, columns)
    }

    /// The square of `cells`, with any names of its `rows` and its `columns`.
    pub fn of(
        cells: ArrayView2<'a, f64>,
        rows: Option<Vec<String>>,
        columns: Option<Vec<String>>,
    ) -> Result<Self, Error> {
        match (rows, columns) {
            (Some(rows), Some(columns)) if keys(&rows) != keys(&columns) => {
                Self::by_labels(cells, rows, columns)
            }
            (rows, columns) => Self::by_position(cells, rows.or(columns)),
        }
    }

    /// A triangle may leave out its diagonal, and with that its empty row or column.
    fn by_position(cells: ArrayView2<'a, f64>, labels: Option<Vec<String>>) -> Result<Self, Error> {
        let (height, width) = cells.dim();
        let blank = |cells: ArrayView2<f64>| {
            cells.indexed_iter().all(|((i, j), cell)| i >= j || cell.is_nan())
        };
        let even =
            cells.diag().iter().all(|&cell| cell == cells[[0, 0]] && (cell == 0.0 || cell == 1.0));
        let no_diagonal = height > 1
            && !even
            && cells.diag().iter().all(|cell| !cell.is_nan())
            && labels.as_ref().is_none_or(|labels| labels.len() > height);
        let (items, top, left) = match height as isize - width as isize {
            0 if no_diagonal && blank(cells) => (height + 1, 1, 0),
            0 if no_diagonal && blank(cells.t()) => (height + 1, 0, 1),
            0 if height > 0 => return Ok(Self { values: cells.into(), labels }),
            1 if blank(cells) && cells.diag().iter().all(|cell| cell.is_nan()) => (height, 0, 0),
            -1 if blank(cells.t()) && cells.diag().iter().all(|cell| cell.is_nan()) => {
                (width, 0, 0)
            }
            _ => return Err(Flaw::NotSquare { rows: height, columns: width }.into()),
        };
        let mut values = Array2::from_elem((items, items), f64::NAN);
        values.slice_mut(s![top..top + height, left..left + width]).assign(&cells);
        Ok(Self { values: values.into(), labels })
    }

    /// For columns in another order than the rows, or offset by one as R prints them.
    fn by_labels(
        cells: ArrayView2<'a, f64>,
        rows: Vec<String>,
        columns: Vec<String>,
    ) -> Result<Self, Error> {
        let row_keys = keys(&rows);
        let column_keys = keys(&columns);
        let follows = |later: &[String], earlier: &[String]| {
            later.len() == earlier.len() && later.split_last().map(|all| all.1) == earlier.get(1..)
        };
        let is_offset = follows(&row_keys, &column_keys);
        let mut labels = Vec::new();
        let mut places = HashMap::new();
        for label in columns.iter().take(usize::from(is_offset)).chain(&rows).chain(&columns) {
            places.entry(key(label)).or_insert_with(|| {
                labels.push(label.clone());
                labels.len() - 1
            });
        }
        if labels.len() == rows.len() + columns.len() && rows.len() == columns.len() {
            // One side may be only a data frame's numbering.
            let numbered = rows.iter().all(|row| row.parse::<usize>().is_ok());
            return Self::by_position(cells, Some(if numbered { columns } else { rows }));
        }
        let repeats = |keys: &[String]| !all_different(keys.iter().map(String::as_str));
        // Only a triangle without its diagonal has an item on one side alone.
        let lacks_diagonal =
            is_offset || follows(&column_keys, &row_keys) || rows.len() != columns.len();
        let most_items = rows.len().min(columns.len()) + usize::from(lacks_diagonal);
        if repeats(&row_keys) || repeats(&column_keys) || labels.len() > most_items {
            let [row, column] = [only_in(&rows, &column_keys), only_in(&columns, &row_keys)];
            return Err(Flaw::LabelsDiffer { row, column }.into());
        }
        let [rows, columns] =
            [row_keys, column_keys].map(|keys| Vec::from_iter(keys.iter().map(|key| places[key])));
        let mut values = Array2::from_elem((labels.len(), labels.len()), f64::NAN);
        for (line, &row) in cells.rows().into_iter().zip(&rows) {
            for (&cell, &column) in line.iter().zip(&columns) {
                values[[row, column]] = cell;
            }
        }
        Ok(Self { values: values.into(), labels: Some(labels) })
    }

    pub fn into_between(self) -> Result<Between<'a>, Error> {
        let items = self.values.nrows();
        let labels = self.labels.unwrap_or_else(|| numbered(items));
        cladix_core::Error::check_count("labels", items, labels.len())?;
        Ok(Between { labels, values: Values::Square(self.values) })
    }
}

/// The first of the `labels` that has none of the keys of the other side.
fn only_in(labels: &[String], other_keys: &[String]) -> Option<String> {
    let other_keys: HashSet<_> = other_keys.iter().collect();
    labels.iter().find(|label| !other_keys.contains(&key(label))).cloned()
}

fn has_names_on_top(sheet: &Sheet, options: &Options) -> bool {
    let is_rectangle = sheet.ragged.is_none();
    let has_spare_row = sheet.height() == sheet.width() + 1;
    (1..sheet.width()).any(|column| sheet.is_text(0, column))
        || is_rectangle && sheet.short_header
        || is_numbered_on_top(sheet)
        || is_rectangle && has_spare_row && has_header(sheet, options).unwrap_or(true)
}

/// Whether the first row numbers the columns as the first column does the rows, or above their names.
fn is_numbered_on_top(sheet: &Sheet) -> bool {
    let top = sheet.numbers.row(0);
    if sheet.height() < 2 || sheet.width() != sheet.height() || top[0].is_finite() {
        return false;
    }
    let is_whole = top.iter().skip(1).all(|cell| cell.is_finite() && cell.fract() == 0.0);
    let is_like_left = (1..sheet.width()).all(|at| sheet.text(0, at) == sheet.text(at, 0));
    let is_above_names = is_border(sheet, top) && sheet.is_text(1, 0);
    is_whole && (is_like_left || is_above_names) && sheet.numbers[[1, 1]].is_finite()
}

fn keys(labels: &[String]) -> Vec<String> {
    labels.iter().map(|label| key(label)).collect()
}
