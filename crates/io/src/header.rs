//! Does the first row hold names, and does the first column?

use std::collections::HashSet;

use ndarray::{ArrayView1, ArrayView2, s};

use crate::names::{is_unnamed, names_a_code, names_a_key, names_an_identifier, words};
use crate::sheet::{Sheet, is_text};
use crate::{Doubt, Error, Flaw, Note, Options};

/// A run of this many evenly spaced whole numbers is no accident.
const LONG_RUN: usize = 6;
/// Rows that are looked at to tell what a column holds.
pub const SAMPLE_ROWS: usize = 200;

/// Whether the first row of the file holds the names of the columns.
pub fn has_header(sheet: &Sheet, options: &Options) -> Result<bool, Error> {
    if let Some(header) = options.header {
        return Ok(header);
    }
    TopRow::of(sheet).holds_names(options).map_err(|doubt| Error::on_line(sheet.line(0, 0), doubt))
}

/// The first row of a sheet, beside the rows below it.
struct TopRow<'a> {
    sheet: &'a Sheet<'a>,
    /// The first of the rows below.
    body: ArrayView2<'a, f64>,
    /// The columns that hold mostly numbers there.
    numeric: Vec<usize>,
    /// The numbers that this row has in those columns.
    numbers: Vec<f64>,
    /// How many of its cells in them are text.
    texts: usize,
}

impl<'a> TopRow<'a> {
    fn of(sheet: &'a Sheet) -> Self {
        let body = sheet.numbers.slice(s![1..sheet.height().min(SAMPLE_ROWS), ..]);
        let numeric: Vec<_> =
            (0..sheet.width()).filter(|&column| mostly_numbers(body.column(column))).collect();
        let cells = numeric.iter().map(|&column| sheet.numbers[[0, column]]);
        let numbers = cells.clone().filter(|cell| !cell.is_nan()).collect();
        let texts = cells.filter(|&cell| is_text(cell)).count();
        Self { sheet, body, numeric, numbers, texts }
    }

    fn holds_names(&self, options: &Options) -> Result<bool, Doubt> {
        let Self { sheet, body, .. } = self;
        if sheet.short_header {
            let may_be_decimals = sheet.width() == 2
                && sheet.separator() == Some(b',')
                && options.separator.is_none()
                && body.iter().all(|cell| cell.fract() == 0.0);
            return if may_be_decimals { Err(Doubt::Commas) } else { Ok(true) };
        }
        if self.numeric.is_empty() {
            return Ok(sheet.height() > 1 || sheet.numbers.iter().all(|cell| cell.is_nan()));
        }
        if options.skip.is_none() && self.may_be_heading() {
            return Err(Doubt::Heading { line: sheet.line(0, 0) });
        }
        let corner = sheet.text(0, 0);
        let identifies =
            names_an_identifier(corner) && !corner.contains(|c: char| c.is_ascii_digit());
        let is_mostly_text = self.texts >= self.numbers.len() && self.texts > 0;
        let corner_is_name = sheet.is_text(0, 0)
            && self.texts <= 1
            && (self.numeric[0] == 0 || identifies && self.is_whole());
        if is_mostly_text || corner_is_name {
            return Ok(true);
        }
        if identifies {
            return Err(Doubt::Header);
        }
        if corner.is_empty() && self.is_above_labels() {
            return Ok(true);
        }
        if self.texts > 0 {
            // Names among years, or a typing error among data.
            let is_sequence = is_run(&self.numbers) && self.numbers.len() > 1;
            return if is_sequence { Ok(true) } else { Err(Doubt::Header) };
        }
        self.numbers_are_names()
    }

    /// For a row of nothing but numbers: years, gene numbers, wavelengths, or just data.
    fn numbers_are_names(&self) -> Result<bool, Doubt> {
        let Self { numbers, body, .. } = self;
        let count = numbers.len();
        let second: Vec<_> = self.numeric.iter().map(|&column| body[[0, column]]).collect();
        let whole = self.is_whole();
        let ordered = numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b);
        let in_years = |year: &f64| (1800.0..2100.0).contains(year);
        let years = whole && ordered && count > 0 && numbers.iter().all(in_years);
        let run = is_run(numbers) && !is_run(&second);
        if years && self.lies_beyond_body(0.0) && count > 1 || run && count >= LONG_RUN {
            return Ok(true);
        }

        let has_fraction = |cell: &f64| cell.fract().abs() > 0.0;
        let is_far = self.lies_beyond_body(1.0);
        let only_whole_row = whole && body.iter().any(has_fraction);
        let counts_columns = run
            && count > 1
            && numbers[0] <= 1.0
            && numbers[1] == numbers[0] + 1.0
            && (only_whole_row || count > 2 || is_far && body.nrows() > 2);
        let stands_apart = count > 2 && body.nrows() > 2 && (whole || ordered) && is_far;
        let evenly_spaced = count >= LONG_RUN && is_even(numbers) && !is_even(&second);
        let fractions_below = body.rows().into_iter().all(|row| row.iter().any(has_fraction));
        let like_times = whole && ordered && count > 2 && fractions_below;
        let like_years = years && (count > 1 || is_far);
        if counts_columns || stands_apart || evenly_spaced || like_times || like_years {
            return Err(Doubt::Header);
        }
        Ok(false)
    }

    fn is_whole(&self) -> bool {
        self.numbers.iter().all(|cell| cell.fract() == 0.0)
    }

    /// Merged cells leave a name only over the first of their columns.
    fn may_be_heading(&self) -> bool {
        let is_merged = |&column: &usize| {
            column > 0 && self.sheet.text(0, column).is_empty() && self.sheet.is_text(0, column - 1)
        };
        self.numeric.iter().any(is_merged) && self.texts > 0 && is_whole(self.body.row(0))
    }

    /// Whether the first column goes on with text or a numbering.
    fn is_above_labels(&self) -> bool {
        let cells = self.body.column(0).to_vec();
        cells.iter().all(|cell| !cell.is_finite()) || is_run(&cells)
    }

    /// Whether each number is outside the range of its column, by this `margin` of the range.
    fn lies_beyond_body(&self, margin: f64) -> bool {
        self.numeric.iter().all(|&column| {
            let cells = self.body.column(column);
            let low = cells.fold(f64::MAX, |low, &cell| low.min(cell));
            let high = cells.fold(f64::MIN, |high, &cell| high.max(cell));
            let slack = margin * (high - low);
            !(low - slack..=high + slack).contains(&self.sheet.numbers[[0, column]])
        })
    }
}

/// Drops the copies of the header that join stacked tables or pages.
///
/// # Errors
/// After a gap, a row begins as the header does but goes on otherwise.
pub fn drop_repeats(sheet: &mut Sheet) -> Result<(), Error> {
    let same = |row: usize, column: usize| sheet.text(row, column) == sheet.text(0, column);
    let begins_alike = |&row: &usize| sheet.numbers[[row, 0]].is_nan() && same(row, 0);
    let (copies, others): (Vec<_>, Vec<_>) = (1..sheet.height())
        .filter(begins_alike)
        .partition(|&row| (1..sheet.width()).all(|column| same(row, column)));
    if let Some(&row) = others.iter().find(|&&row| sheet.is_text(row, 0) && sheet.follows_gap(row))
    {
        return Err(Error::on_line(sheet.line(row, 0), Flaw::SecondTable));
    }
    if !copies.is_empty() && sheet.width() > 1 {
        sheet.notes.push(Note::RepeatedHeader(sheet.lines(&copies)));
        sheet.forget(&copies, &[]);
    }
    Ok(())
}

/// Whether the first column holds labels. `top` is the first row of data.
pub fn has_labels(sheet: &Sheet, top: usize) -> bool {
    let name = sheet.text(0, 0);
    let cells = sheet.numbers.slice(s![top.., 0]);
    let by_name = top > 0 && (is_unnamed(name) || names_an_identifier(name) && is_whole(cells));
    // R calls an unnamed column X when it reads one back.
    let numbered = top > 0 && name == "X" && counts_rows(cells);
    sheet.width() > 1
        && (by_name
            || numbered
            || !mostly_numbers(cells) && cells.iter().any(|&cell| is_text(cell)))
}

/// Stops where a first column that is about to be clustered just numbers the rows.
pub fn refuse_row_numbers(sheet: &Sheet, top: usize, name: &str) -> Result<(), Error> {
    if sheet.width() == 1 || !counts_rows(sheet.numbers.slice(s![top.., 0])) {
        return Ok(());
    }
    Err(Doubt::RowNumbers { column: name.into() }.into())
}

/// Whether a first column is the axis along which the others were measured, such as years.
pub fn is_axis(sheet: &Sheet, top: usize) -> bool {
    let cells = sheet.numbers.slice(s![top.., 0]).to_vec();
    let is_time = words(sheet.text(0, 0)).first().is_some_and(|word| {
        ["year", "month", "week", "day", "date", "time"].contains(&word.as_str())
    });
    top > 0
        && cells.len() > 2
        && sheet.width() > 2
        && (is_even(&cells) || is_time && cells.is_sorted_by(|a, b| a < b))
}

/// Whether any column is a numbering of the rows, by its name and its cells.
pub fn is_numbering(name: &str, cells: ArrayView1<f64>) -> bool {
    let is_code = || names_a_code(name) && cells.iter().any(|&cell| cell >= 1000.0);
    (names_a_key(name) || is_code()) && is_whole(cells)
        || (is_unnamed(name) || names_an_identifier(name)) && counts_rows(cells)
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

fn counts_rows(cells: ArrayView1<f64>) -> bool {
    cells.len() >= LONG_RUN
        && cells[0].fract() == 0.0
        && cells.iter().zip(cells.iter().skip(1)).all(|(a, b)| a + 1.0 == *b)
}

pub fn is_run(cells: &[f64]) -> bool {
    cells.iter().all(|cell| cell.fract() == 0.0) && is_even(cells)
}

fn is_even(cells: &[f64]) -> bool {
    let [first, second, ..] = *cells else { return true };
    let step = second - first;
    step != 0.0 && cells.windows(2).all(|two| (two[1] - two[0] - step).abs() <= 1e-6 * step.abs())
}
