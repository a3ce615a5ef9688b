//! Distances and similarities laid out as a square or a triangle.

use std::collections::HashMap;

use cladix_core::memory::zeros;
use cladix_core::{Condensed, numbered, pair_count, split_rows};
use ndarray::{Array2, ArrayView1, ArrayView2, CowArray, Ix2, s};

use crate::header::{all_different, has_header, has_labels, is_run};
use crate::names::key;
use crate::sheet::{Sheet, is_text};
use crate::{Content, Error, Flaw, Kind, MatrixFault, Options, Problem};

/// Halves may differ, and a diagonal from zero, by this share of the largest value.
const TOLERANCE: f64 = 1e-9;

/// Values between items, with NaN where none is given.
pub struct Square<'a> {
    pub values: CowArray<'a, f64, Ix2>,
    pub labels: Option<Vec<String>>,
}

/// What a table's shape suggests.
pub enum Looks {
    Distances,
    Unclear,
    Table,
}

/// What a sheet looks like, when no option says what it is.
pub fn looks(sheet: &Sheet) -> Looks {
    let (height, width) = (sheet.height(), sheet.width());
    if height.abs_diff(width) > 1 || height.min(width) < 2 {
        return Looks::Table;
    }
    let inner = sheet.numbers.slice(s![1.., 1..]);
    if height == width && height > 2 && !inner.iter().any(|&cell| is_text(cell)) {
        let mut rows: Vec<_> = (1..height).map(|at| key(sheet.text(at, 0))).collect();
        let mut columns: Vec<_> = (1..width).map(|at| key(sheet.text(0, at))).collect();
        // A symmetric matrix without labels has a first row like its first column too.
        let corner_is_data = sheet.numbers[[0, 0]].is_finite()
            || resembles_pairs(sheet.numbers.view()) && !sheet.text(0, 0).is_empty();
        if rows == columns && !corner_is_data && is_distances(inner) {
            return Looks::Distances;
        }
        rows.sort_unstable();
        columns.sort_unstable();
        if rows == columns && !corner_is_data {
            return Looks::Unclear;
        }
    }
    let parts =
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(top, left)| sheet.numbers.slice(s![top.., left..]));
    let has_border = |part: &ArrayView2<f64>| {
        (part.nrows() == height || is_border(sheet, sheet.numbers.row(0)) || sheet.is_text(0, 0))
            && (part.ncols() == width || is_border(sheet, sheet.numbers.column(0)))
    };
    if parts.into_iter().filter(has_border).any(resembles_pairs) {
        Looks::Unclear
    } else {
        Looks::Table
    }
}

/// Whether a first row or column holds names, or under an empty corner the numbering of a data frame.
fn is_border(sheet: &Sheet, cells: ArrayView1<f64>) -> bool {
    let rest: Vec<_> = cells.iter().skip(1).copied().collect();
    rest.iter().all(|cell| cell.is_nan()) || sheet.text(0, 0).is_empty() && is_run(&rest)
}

/// Whether `cells` are a symmetric square with an even diagonal, or one triangle of a square.
pub fn resembles_pairs(cells: ArrayView2<f64>) -> bool {
    if !cells.is_square()
        || cells.nrows() < 2
        || cells.iter().any(|&cell| is_text(cell))
        || largest(cells) == 0.0
    {
        return false;
    }
    let slack = 1e-6 * largest(cells);
    let even = cells.diag().iter().all(|cell| (cell - cells[[0, 0]]).abs() <= slack)
        || cells.diag().iter().all(|cell| cell.is_nan());
    let blank = |cells: ArrayView2<f64>| pairs(cells.nrows()).all(|place| cells[place].is_nan());
    let triangle = cells.nrows() > 2
        && (blank(cells) || blank(cells.t()) || even && (is_unused(cells) || is_unused(cells.t())));
    triangle
        || (even || cells.nrows() > 3)
            && pairs(cells.nrows()).all(|(i, j)| (cells[[i, j]] - cells[[j, i]]).abs() <= slack)
}

fn is_distances(cells: ArrayView2<f64>) -> bool {
    let slack = TOLERANCE * largest(cells);
    cells.diag().iter().all(|cell| cell.abs() <= slack)
        && pairs(cells.nrows()).all(|(i, j)| (cells[[i, j]] - cells[[j, i]]).abs() <= slack)
}

impl<'a> Square<'a> {
    pub fn from_sheet(sheet: &'a Sheet, options: &Options) -> Result<Self, Error> {
        let (height, width) = (sheet.height(), sheet.width());
        let top = usize::from(options.header.unwrap_or_else(|| has_names_on_top(sheet, options)));
        let text_first = (top..height).any(|row| sheet.is_text(row, 0)) && has_labels(sheet, top);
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
        match (rows, columns) {
            (Some(rows), Some(columns)) if keys(&rows) != keys(&columns) => {
                Self::by_labels(cells, rows, columns)
            }
            (rows, columns) => Self::by_position(cells, rows.or(columns)),
        }
    }

    /// A triangle may leave out its diagonal, and with that its empty row or column.
    pub fn by_position(
        cells: ArrayView2<'a, f64>,
        labels: Option<Vec<String>>,
    ) -> Result<Self, Error> {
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
        let is_offset =
            columns.len() == rows.len() && column_keys[1..] == row_keys[..rows.len() - 1];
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
        let most_items = rows.len().min(columns.len()) + 1;
        if repeats(&row_keys) || repeats(&column_keys) || labels.len() > most_items {
            return Err(Flaw::LabelsDiffer.into());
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

    /// Joins the halves, and turns similarities into distances.
    pub fn into_content(self, kind: Kind) -> Result<Content, Error> {
        let items = self.values.nrows();
        let labels = self.labels.unwrap_or_else(|| numbered(items));
        cladix_core::Error::check_count("labels", items, labels.len())?;
        let mut values = zeros(pair_count(items))?;
        match condense(self.values.view(), kind, &mut values) {
            Ok(()) => distances(values, labels),
            Err(fault) => Err(Problem::Matrix { fault, labels }.into()),
        }
    }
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

/// Writes the distances that a square of this `kind` gives into a condensed matrix of `values`.
fn condense(cells: ArrayView2<f64>, kind: Kind, values: &mut [f64]) -> Result<(), MatrixFault> {
    let largest = largest(cells);
    let slack = TOLERANCE * largest;
    let to_itself = (kind == Kind::Similarities).then(|| self_similarities(cells.diag(), largest));
    if to_itself.is_none()
        && let Some(row) = cells.diag().iter().position(|cell| cell.abs() > slack)
    {
        return Err(MatrixFault::Diagonal { row, value: cells[[row, row]] });
    }
    // A half that is all zeros beside one that is not was left unfilled.
    let (upper, lower) = match (is_unused(cells), is_unused(cells.t())) {
        (true, false) => (cells.t(), cells.t()),
        (false, true) => (cells.view(), cells.view()),
        _ => (cells.view(), cells.t()),
    };
    let mut rows = split_rows(values, cells.nrows());
    for (i, j) in pairs(cells.nrows()) {
        let above = upper[[i, j]];
        let below = lower[[i, j]];
        if (above - below).abs() > slack {
            return Err(MatrixFault::HalvesDisagree { rows: (i, j), above, below });
        }
        let value = if above.is_nan() { below } else { above };
        if value.is_nan() {
            return Err(MatrixFault::Missing { rows: (i, j) });
        }
        let greatest = to_itself.as_ref().map(|to_itself| (to_itself[i] + to_itself[j]) / 2.0);
        rows[i][j - i - 1] = match greatest {
            Some(greatest) if greatest < value - slack => {
                return Err(MatrixFault::TooSimilar { rows: (i, j) });
            }
            Some(greatest) => (greatest - value).max(0.0),
            None if value < 0.0 && value >= -slack => 0.0,
            None => value,
        };
    }
    Ok(())
}

pub fn distances(values: Vec<f64>, labels: Vec<String>) -> Result<Content, Error> {
    match Condensed::new(values) {
        Ok(matrix) => Ok(Content::Distances { matrix, labels }),
        Err(error) => Err(Problem::Matrix { fault: MatrixFault::Refused(error), labels }.into()),
    }
}

/// Each item's similarity to itself. A `diagonal` of nothing but zeros gives none.
fn self_similarities(diagonal: ArrayView1<f64>, largest: f64) -> Vec<f64> {
    let is_given = diagonal.iter().any(|cell| cell.abs() > 0.0);
    let usual = usual_self_similarity(largest);
    diagonal.iter().map(|&cell| if is_given && !cell.is_nan() { cell } else { usual }).collect()
}

/// An item's similarity to itself where none is given, beside the `largest` between any two.
pub fn usual_self_similarity(largest: f64) -> f64 {
    largest.max(1.0)
}

/// All (i, j) with i < j, in blocks that keep both (i, j) and (j, i) of a square in cache.
fn pairs(items: usize) -> impl Iterator<Item = (usize, usize)> {
    const BLOCK: usize = 32;
    let band = move |top: usize| {
        (top + 1..items).flat_map(move |j| (top..j.min(top + BLOCK)).map(move |i| (i, j)))
    };
    (0..items).step_by(BLOCK).flat_map(band)
}

/// Whether all above the diagonal is zero or missing.
fn is_unused(cells: ArrayView2<f64>) -> bool {
    pairs(cells.nrows()).all(|place| cells[place] == 0.0 || cells[place].is_nan())
}

fn largest(cells: ArrayView2<f64>) -> f64 {
    let is_larger = |cell: f64, largest: f64| cell.is_finite() && cell.abs() > largest;
    cells.fold(0.0, |largest, &cell| if is_larger(cell, largest) { cell.abs() } else { largest })
}
