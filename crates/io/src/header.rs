//! Does the first row hold names, and does the first column?

use std::collections::HashSet;

use ndarray::{ArrayView1, s};

use crate::error::quoted;
use crate::names::{is_unnamed, names_a_key, names_an_identifier, words};
use crate::sheet::{Sheet, is_text};
use crate::{Error, Options};

/// A run of this many evenly spaced whole numbers is no accident.
const LONG_RUN: usize = 6;
/// Rows that are looked at to tell what a column holds.
pub const SAMPLE_ROWS: usize = 200;

/// Whether the first row of the file holds the names of the columns.
pub fn has_header(sheet: &Sheet, options: &Options) -> Result<bool, Error> {
    if let Some(header) = options.header {
        return Ok(header);
    }
    let ask = |problem: &str, choices: &str| {
        Err(Error::ambiguous(format!("{problem}; give {choices}")).at(sheet.line(0, 0)))
    };
    let unclear = || {
        ask(
            "this row may be names or data",
            "--header yes or --header no, or --skip N if the table begins further down",
        )
    };
    let body = sheet.numbers.slice(s![1..sheet.height().min(SAMPLE_ROWS), ..]);
    if sheet.short_header {
        if sheet.width() == 2
            && sheet.separator() == Some(b',')
            && options.separator.is_none()
            && body.iter().all(|cell| cell.fract() == 0.0)
        {
            return ask(
                "the commas may separate cells or mark decimals",
                "--separator , or --separator ';'",
            );
        }
        return Ok(true);
    }
    let numeric: Vec<_> =
        (0..sheet.width()).filter(|&column| mostly_numbers(body.column(column))).collect();
    let named = numeric.iter().filter(|&&column| sheet.is_text(0, column)).count();
    let top: Vec<f64> = numeric
        .iter()
        .map(|&column| sheet.numbers[[0, column]])
        .filter(|cell| !cell.is_nan())
        .collect();
    if numeric.is_empty() {
        return Ok(sheet.height() > 1 || sheet.numbers.iter().all(|cell| cell.is_nan()));
    }
    let corner = sheet.text(0, 0);
    let whole = top.iter().all(|cell| cell.fract() == 0.0);
    let identifies = names_an_identifier(corner) && !corner.contains(|c: char| c.is_ascii_digit());
    // Merged cells leave a name only over the first of their columns.
    let merged = numeric.iter().any(|&column| {
        column > 0 && sheet.text(0, column).is_empty() && sheet.is_text(0, column - 1)
    });
    if merged && named > 0 && options.skip.is_none() && is_whole(body.row(0)) {
        let line = sheet.line(0, 0);
        return ask(
            "this row may be a heading above the names",
            &format!("--skip {line} --header yes if so, or else --skip {}", line - 1),
        );
    }
    if named >= top.len() && named > 0
        || sheet.is_text(0, 0) && named <= 1 && (numeric[0] == 0 || identifies && whole)
    {
        return Ok(true);
    }
    if identifies {
        return unclear();
    }
    let mut first_column = body.column(0).into_iter();
    if corner.is_empty()
        && (first_column.all(|&cell| !cell.is_finite()) || is_run(&body.column(0).to_vec()))
    {
        return Ok(true);
    }
    if named > 0 {
        // Names among years, or a typing error among data.
        return if is_run(&top) && top.len() > 1 { Ok(true) } else { unclear() };
    }

    // All are numbers: years, gene numbers, wavelengths, or just data.
    let second: Vec<_> = numeric.iter().map(|&column| body[[0, column]]).collect();
    let beyond = |margin: f64| {
        numeric.iter().all(|&column| {
            let cells = body.column(column);
            let (low, high) = cells
                .fold((f64::MAX, f64::MIN), |(low, high), &cell| (low.min(cell), high.max(cell)));
            !(low - margin * (high - low)..=high + margin * (high - low))
                .contains(&sheet.numbers[[0, column]])
        })
    };
    let ordered = top.is_sorted_by(|a, b| a < b) || top.is_sorted_by(|a, b| a > b);
    let years = whole
        && ordered
        && !top.is_empty()
        && top.iter().all(|year| (1800.0..2100.0).contains(year));
    let run = is_run(&top) && !is_run(&second);
    if years && beyond(0.0) && top.len() > 1 || run && top.len() >= LONG_RUN {
        return Ok(true);
    }
    let only_whole_row = whole && body.iter().any(|cell| cell.fract().abs() > 0.0);
    let counts_columns = run
        && top.len() > 1
        && top[0] <= 1.0
        && top[1] == top[0] + 1.0
        && (only_whole_row || top.len() > 2 || beyond(1.0) && body.nrows() > 2);
    let stands_apart = top.len() > 2 && body.nrows() > 2 && (whole || ordered) && beyond(1.0);
    let evenly_spaced = top.len() >= LONG_RUN && is_even(&top) && !is_even(&second);
    let fractions_below =
        body.rows().into_iter().all(|row| row.iter().any(|cell| cell.fract().abs() > 0.0));
    let like_times = whole && ordered && top.len() > 2 && fractions_below;
    if counts_columns
        || stands_apart
        || evenly_spaced
        || like_times
        || years && (top.len() > 1 || beyond(1.0))
    {
        unclear()
    } else {
        Ok(false)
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
        let message = "another table seems to begin here; save each in a file of its own";
        return Err(Error::invalid(message).at(sheet.line(row, 0)));
    }
    if !copies.is_empty() && sheet.width() > 1 {
        let lines =
            cladix_core::some_of(copies.iter().map(|&row| format!("line {}", sheet.line(row, 0))));
        sheet.notes.push(format!("skipped the repeated header on {lines}"));
        sheet.forget(&copies, &[]);
    }
    Ok(())
}

/// Whether the first column holds labels. `top` is the first row of data.
pub fn has_labels(sheet: &Sheet, top: usize) -> bool {
    let (name, cells) = (sheet.text(0, 0), sheet.numbers.slice(s![top.., 0]));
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
    let name = quoted(name);
    Err(Error::ambiguous(format!(
        "column {name} goes up by one in each row; give --label {name} to use it as labels, or --label none to cluster it"
    )))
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
    let is_code = || {
        let names = [
            "zip",
            "zipcode",
            "zip code",
            "postcode",
            "postal code",
            "fips",
            "sku",
            "isbn",
            "phone",
            "date",
        ];
        names.contains(&words(name).join(" ").as_str()) && cells.iter().any(|&cell| cell >= 1000.0)
    };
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
