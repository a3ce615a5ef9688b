//! Does the first row hold names? The first of the [`RULES`] that holds has the answer.

use ndarray::{ArrayView2, s};

use super::columns::{LONG_RUN, SAMPLE_ROWS, is_even, is_run, is_whole, mostly_numbers};
use super::names::names_an_identifier;
use crate::directory::match_columns;
use crate::sheet::{Sheet, is_text};
use crate::{Doubt, Error, Options};

/// Whether the first row of the file holds the names of the columns.
pub fn has_header(sheet: &Sheet, options: &Options) -> Result<bool, Error> {
    if let Some(header) = options.header {
        return Ok(header);
    }
    if has_expected_names(sheet, options) {
        return Ok(true);
    }
    let line = sheet.line(0, 0);
    let doubt = match deciding_rule(&TopRow::of(sheet, options)).map(|rule| RULES[rule].1) {
        Some(Verdict::Names) => return Ok(true),
        Some(Verdict::Data) | None => return Ok(false),
        Some(Verdict::Either) => Doubt::Header,
        Some(Verdict::MayBeHeading) => Doubt::Heading { line },
        Some(Verdict::MayBeDecimals) => Doubt::Commas,
    };
    Err(Error::on_line(line, doubt))
}

/// Whether the first row names all the columns that an earlier table had.
fn has_expected_names(sheet: &Sheet, options: &Options) -> bool {
    let Some(expected) = options.expected.as_ref().filter(|_| !options.transpose) else {
        return false;
    };
    let places = match_columns(&sheet.column_names(1), &expected.columns);
    expected.are_named && !places.is_empty() && !places.contains(&None)
}

#[derive(Clone, Copy)]
enum Verdict {
    Names,
    Data,
    Either,
    MayBeHeading,
    MayBeDecimals,
}

type Rule = fn(&TopRow) -> bool;

const RULES: [(Rule, Verdict); 18] = [
    (is_a_tools_header, Verdict::Names),
    (is_short_above_split_decimals, Verdict::MayBeDecimals),
    (is_one_cell_short, Verdict::Names),
    (is_the_only_row_and_has_numbers, Verdict::Data),
    (is_above_no_numbers, Verdict::Names),
    (has_names_over_merged_cells, Verdict::MayBeHeading),
    (is_mostly_text, Verdict::Names),
    (has_a_name_in_the_corner, Verdict::Names),
    (begins_with_an_identifier, Verdict::Either),
    (has_an_empty_corner_above_labels, Verdict::Names),
    (has_text_among_a_sequence, Verdict::Names),
    (has_text_among_numbers, Verdict::Either),
    (is_years_beyond_the_data, Verdict::Names),
    (is_a_long_run, Verdict::Names),
    (counts_the_columns, Verdict::Either),
    (stands_apart_from_the_data, Verdict::Either),
    (is_like_points_of_an_axis, Verdict::Either),
    (is_years_among_the_data, Verdict::Either),
];

fn deciding_rule(row: &TopRow) -> Option<usize> {
    RULES.iter().position(|(holds, _)| holds(row))
}

fn is_a_tools_header(row: &TopRow) -> bool {
    row.sheet.layout.as_ref().is_some_and(|layout| layout.header == Some(row.sheet.line(0, 0)))
}

fn is_short_above_split_decimals(row: &TopRow) -> bool {
    row.sheet.short_header
        && row.sheet.width() == 2
        && row.sheet.separator() == Some(b',')
        && row.options.separator.is_none()
        && row.body.iter().all(|cell| cell.fract() == 0.0)
}

/// R writes no name above the labels.
fn is_one_cell_short(row: &TopRow) -> bool {
    row.sheet.short_header
}

fn is_the_only_row_and_has_numbers(row: &TopRow) -> bool {
    row.sheet.height() == 1 && row.sheet.numbers.iter().any(|cell| !cell.is_nan())
}

fn is_above_no_numbers(row: &TopRow) -> bool {
    row.numeric.is_empty()
}

/// Merged cells leave a name only over the first of their columns.
fn has_names_over_merged_cells(row: &TopRow) -> bool {
    let is_merged = |&column: &usize| {
        column > 0 && row.sheet.text(0, column).is_empty() && row.sheet.is_text(0, column - 1)
    };
    row.options.skip.is_none()
        && row.texts > 0
        && row.numeric.iter().any(is_merged)
        && is_whole(row.body.row(0))
}

fn is_mostly_text(row: &TopRow) -> bool {
    row.texts > 0 && row.texts >= row.numbers.len()
}

fn has_a_name_in_the_corner(row: &TopRow) -> bool {
    let is_above_numbers = row.numeric[0] == 0;
    row.sheet.is_text(0, 0)
        && row.texts <= 1
        && (is_above_numbers || begins_with_an_identifier(row) && row.is_whole())
}

fn begins_with_an_identifier(row: &TopRow) -> bool {
    let corner = row.sheet.text(0, 0);
    names_an_identifier(corner) && !corner.contains(|c: char| c.is_ascii_digit())
}

/// The first column goes on with text or a numbering.
fn has_an_empty_corner_above_labels(row: &TopRow) -> bool {
    let below = row.body.column(0).to_vec();
    row.sheet.text(0, 0).is_empty()
        && (below.iter().all(|cell| !cell.is_finite()) || is_run(&below))
}

fn has_text_among_a_sequence(row: &TopRow) -> bool {
    row.texts > 0 && row.numbers.len() > 1 && is_run(&row.numbers)
}

/// That is a name among names that are numbers, or a typing error among data.
fn has_text_among_numbers(row: &TopRow) -> bool {
    row.texts > 0
}

fn is_years_beyond_the_data(row: &TopRow) -> bool {
    row.is_years() && row.numbers.len() > 1 && row.lies_beyond_body(0.0)
}

fn is_a_long_run(row: &TopRow) -> bool {
    row.is_the_only_run() && row.numbers.len() >= LONG_RUN
}

/// A data frame without names has 0, 1, 2 or 1, 2, 3.
fn counts_the_columns(row: &TopRow) -> bool {
    let [first, second, ..] = row.numbers[..] else { return false };
    let is_unlike_data = row.body.iter().any(has_fraction)
        || row.numbers.len() > 2
        || row.body.nrows() > 2 && row.lies_beyond_body(1.0);
    row.is_the_only_run() && first <= 1.0 && second == first + 1.0 && is_unlike_data
}

fn stands_apart_from_the_data(row: &TopRow) -> bool {
    row.numbers.len() > 2
        && row.body.nrows() > 2
        && (row.is_whole() || row.is_ordered())
        && row.lies_beyond_body(1.0)
}

/// Wavelengths are evenly spaced, and times are whole and rising above measurements that are not.
fn is_like_points_of_an_axis(row: &TopRow) -> bool {
    let count = row.numbers.len();
    let is_evenly_spaced = count >= LONG_RUN && is_even(&row.numbers) && !is_even(&row.second());
    let is_above_fractions = row.body.rows().into_iter().all(|row| row.iter().any(has_fraction));
    is_evenly_spaced || count > 2 && row.is_whole() && row.is_ordered() && is_above_fractions
}

fn is_years_among_the_data(row: &TopRow) -> bool {
    row.is_years() && (row.numbers.len() > 1 || row.lies_beyond_body(1.0))
}

fn has_fraction(cell: &f64) -> bool {
    cell.fract().abs() > 0.0
}

/// The first row of a sheet, beside the rows below it.
struct TopRow<'a> {
    sheet: &'a Sheet<'a>,
    options: &'a Options,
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
    fn of(sheet: &'a Sheet, options: &'a Options) -> Self {
        let body = sheet.numbers.slice(s![1..sheet.height().min(SAMPLE_ROWS), ..]);
        let numeric: Vec<_> =
            (0..sheet.width()).filter(|&column| mostly_numbers(body.column(column))).collect();
        let cells = numeric.iter().map(|&column| sheet.numbers[[0, column]]);
        let numbers = cells.clone().filter(|cell| !cell.is_nan()).collect();
        let texts = cells.filter(|&cell| is_text(cell)).count();
        Self { sheet, options, body, numeric, numbers, texts }
    }

    /// What the next row has in the columns of numbers.
    fn second(&self) -> Vec<f64> {
        self.numeric.iter().map(|&column| self.body[[0, column]]).collect()
    }

    fn is_whole(&self) -> bool {
        self.numbers.iter().all(|cell| cell.fract() == 0.0)
    }

    fn is_ordered(&self) -> bool {
        self.numbers.is_sorted_by(|a, b| a < b) || self.numbers.is_sorted_by(|a, b| a > b)
    }

    fn is_years(&self) -> bool {
        let is_year = |number: &f64| (1800.0..2100.0).contains(number);
        !self.numbers.is_empty()
            && self.is_whole()
            && self.is_ordered()
            && self.numbers.iter().all(is_year)
    }

    fn is_the_only_run(&self) -> bool {
        is_run(&self.numbers) && !is_run(&self.second())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::delimited;

    fn rule_for(text: &str) -> Option<usize> {
        let options = Options::default();
        let sheet = Sheet::new(delimited::parse(text, None, 0).unwrap(), &options).unwrap();
        deciding_rule(&TopRow::of(&sheet, &options))
    }

    #[test]
    fn each_rule_decides_a_file_that_no_earlier_one_does() {
        let examples: [&str; RULES.len()] = [
            "geo\\time,1,5\nAT,2,3\n",
            "x\n1,5\n2,5\n",
            "1,2\na,1,5\nb,2,5\n",
            "a,1,2\n",
            "one,two\nhund,dog\n",
            ",Sales,,Costs,\nstore,2023,2024,2023,2024\nA,1,2,3,4\nB,2,3,4,5\n",
            "n,x,7\na,1,2\n",
            "gene,7,3\na,1,2\n",
            "NO,5.4,82\nSE,10.4,83\n",
            ",7.5,3\na,1,2\n",
            "n,x,1,2\na,1,2,3\n",
            "a,12o,7,3,9\nb,1,2,3,4\n",
            "land,1990,1995\na,1,2\n",
            "n,10,20,30,40,50,60\na,1,5,2,4,4,9\n",
            "0,1\n.5,.7\n",
            "n,700,300,900\na,1,2,3\nb,2,3,1\nc,3,1,2\n",
            "protein,0,6,24\np,5.5,7.1,30.2\n",
            "a,1990,1995\nb,1980,2100\nc,2000,1500\n",
        ];
        for (rule, text) in examples.into_iter().enumerate() {
            assert_eq!(rule_for(text), Some(rule), "{text:?}");
        }
        assert_eq!(rule_for("a,1.5,2\nb,3,4\n"), None);
    }
}
