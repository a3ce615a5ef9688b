//! Distances and similarities laid out as a square or a triangle.

use std::collections::HashMap;

use cladix_core::memory::zeros;
use cladix_core::{Condensed, Explain, Names, numbered, pair_count, split_rows};
use ndarray::{Array2, ArrayView1, ArrayView2, CowArray, Ix2, s};

use crate::error::quoted;
use crate::header::{all_different, has_header, has_labels, is_run};
use crate::sheet::{Sheet, is_text};
use crate::{Content, Error, Kind, Options};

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

pub fn unclear() -> Error {
    Error::ambiguous(
        "this square matrix may be distances, similarities or measurements; give --as distances, --as similarities or --as table",
    )
}

fn is_distances(cells: ArrayView2<f64>) -> bool {
    let slack = TOLERANCE * largest(cells);
    cells.diag().iter().all(|cell| cell.abs() <= slack)
        && pairs(cells.nrows()).all(|(i, j)| (cells[[i, j]] - cells[[j, i]]).abs() <= slack)
}

impl<'a> Square<'a> {
    pub fn from_sheet(sheet: &'a Sheet, options: &Options) -> Result<Self, Error> {
        let names_on_top = (1..sheet.width()).any(|column| sheet.is_text(0, column));
        let numbered_alike = || {
            sheet.height() > 1
                && sheet.width() == sheet.height()
                && !sheet.numbers[[0, 0]].is_finite()
                && sheet
                    .numbers
                    .row(0)
                    .iter()
                    .skip(1)
                    .all(|cell| cell.is_finite() && cell.fract() == 0.0)
                && ((1..sheet.width()).all(|at| sheet.text(0, at) == sheet.text(at, 0))
                    || is_border(sheet, sheet.numbers.row(0)) && sheet.is_text(1, 0))
                && sheet.numbers[[1, 1]].is_finite()
        };
        let wider = sheet.height() == sheet.width() + 1
            && sheet.ragged.is_none()
            && has_header(sheet, options).unwrap_or(true);
        let top = usize::from(options.header.unwrap_or(
            names_on_top
                || sheet.short_header && sheet.ragged.is_none()
                || numbered_alike()
                || wider,
        ));
        let text_first =
            (top..sheet.height()).any(|row| sheet.is_text(row, 0)) && has_labels(sheet, top);
        let left = usize::from(
            text_first || top == 1 && sheet.width() == sheet.height() && sheet.width() > 1,
        );
        let cells = sheet.numbers.slice(s![top.., left..]);
        if let Some(((row, column), _)) = cells.indexed_iter().find(|(_, cell)| is_text(**cell)) {
            let (row, column) = (top + row, left + column);
            return Err(Error::invalid(format!(
                "{} is not a number",
                quoted(sheet.text(row, column))
            ))
            .at(sheet.line(row, column)));
        }
        let rows = (left == 1).then(|| {
            (top..sheet.height()).map(|row| sheet.text(row, 0).to_owned()).collect::<Vec<_>>()
        });
        let columns = (top == 1).then(|| {
            (left..sheet.width()).map(|column| sheet.text(0, column).to_owned()).collect::<Vec<_>>()
        });
        match (rows, columns) {
            (Some(rows), Some(columns))
                if !rows
                    .iter()
                    .map(|row| key(row))
                    .eq(columns.iter().map(|column| key(column))) =>
            {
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
            _ => {
                return Err(Error::invalid(format!(
                    "{height} rows and {width} columns of numbers are not a square matrix"
                )));
            }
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
        let offset = columns.len() == rows.len()
            && columns[1..]
                .iter()
                .map(|c| key(c))
                .eq(rows[..rows.len() - 1].iter().map(|r| key(r)));
        let (mut labels, mut places) = (Vec::new(), HashMap::new());
        for label in columns.iter().take(usize::from(offset)).chain(&rows).chain(&columns) {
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
        let distinct = |names: &[String]| {
            all_different(
                names.iter().map(|name| key(name)).collect::<Vec<_>>().iter().map(String::as_str),
            )
        };
        if !distinct(&rows)
            || !distinct(&columns)
            || labels.len() > rows.len().min(columns.len()) + 1
        {
            return Err(Error::invalid(
                "the labels of the rows and of the columns do not name the same items",
            ));
        }
        let [rows, columns] = [rows, columns]
            .map(|names| names.iter().map(|name| places[&key(name)]).collect::<Vec<_>>());
        let mut values = Array2::from_elem((labels.len(), labels.len()), f64::NAN);
        cells.indexed_iter().for_each(|((i, j), &cell)| values[[rows[i], columns[j]]] = cell);
        Ok(Self { values: values.into(), labels: Some(labels) })
    }

    /// Joins the halves, and turns similarities into distances.
    pub fn into_content(self, kind: Kind) -> Result<Content, Error> {
        let (cells, items) = (self.values.view(), self.values.nrows());
        let labels = self.labels.unwrap_or_else(|| numbered(items));
        cladix_core::Error::check_count("labels", items, labels.len())?;
        let (names, slack) = (Names::new(&labels, &[]), TOLERANCE * largest(cells));
        let own = match kind {
            Kind::Similarities => own_similarities(cells.diag().to_vec(), largest(cells)),
            _ => match cells.diag().iter().position(|cell| cell.abs() > slack) {
                Some(i) => {
                    let message = format!(
                        "{} is at {} from itself, not 0; if these are similarities, give --as similarities",
                        names.row(i),
                        cells[[i, i]]
                    );
                    return Err(Error::invalid(message));
                }
                None => Vec::new(),
            },
        };
        // A half that is all zeros beside one that is not was left unfilled.
        let (upper, lower) = match (is_unused(cells), is_unused(cells.t())) {
            (true, false) => (cells.t(), cells.t()),
            (false, true) => (cells, cells),
            _ => (cells, cells.t()),
        };
        let mut values = zeros(pair_count(items))?;
        let mut rows = split_rows(&mut values, items);
        for (i, j) in pairs(items) {
            let (above, below) = (upper[[i, j]], lower[[i, j]]);
            let pair = || format!("{} and {}", names.row(i), names.row(j));
            if (above - below).abs() > slack {
                return Err(Error::invalid(format!(
                    "the halves disagree for {}: {above} and {below}",
                    pair()
                )));
            }
            let value = if above.is_nan() { below } else { above };
            if value.is_nan() {
                return Err(Error::invalid(format!("the value for {} is missing or NaN", pair())));
            }
            rows[i][j - i - 1] = match own.get(j) {
                Some(own_j) if (own[i] + own_j) / 2.0 < value - slack => {
                    return Err(Error::invalid(format!(
                        "{} are more similar to each other than to themselves",
                        pair()
                    )));
                }
                Some(own_j) => ((own[i] + own_j) / 2.0 - value).max(0.0),
                None if value < 0.0 && value >= -slack => 0.0,
                None => value,
            };
        }
        distances(values, labels)
    }
}

pub fn distances(values: Vec<f64>, labels: Vec<String>) -> Result<Content, Error> {
    let matrix = Condensed::new(values)
        .map_err(|error| Error::invalid(error.explain(Names::new(&labels, &[]))))?;
    Ok(Content::Distances { matrix, labels })
}

/// Each item's similarity to itself, where the `diagonal` gives none.
pub fn own_similarities(diagonal: Vec<f64>, largest: f64) -> Vec<f64> {
    let given = diagonal.iter().any(|cell| cell.abs() > 0.0);
    diagonal
        .into_iter()
        .map(|cell| if given && !cell.is_nan() { cell } else { largest.max(1.0) })
        .collect()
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
    cells.fold(
        0.0,
        |largest, &cell| {
            if cell.is_finite() && cell.abs() > largest { cell.abs() } else { largest }
        },
    )
}

/// A label without what R's `make.names` changes when it is a column's name.
pub fn key(label: &str) -> String {
    let plain: String = label.chars().filter(|c| c.is_alphanumeric()).collect();
    let digits =
        plain.strip_prefix('X').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    digits.unwrap_or(&plain).to_lowercase()
}
