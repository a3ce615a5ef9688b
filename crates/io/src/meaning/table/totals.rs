//! Rows and columns that sum up the others, and so are not data.

use std::cell::OnceCell;
use std::ops::Range;

use ndarray::{ArrayView2, s};

use crate::sheet::Sheet;
use crate::{Doubt, Error, Note, Options, Totals};

/// Sums of rounded figures may be off by this share.
const ROUNDING: f64 = 1e-3;
/// A label may stand behind a few empty cells.
const LABEL_COLUMNS: usize = 3;

/// Named rows that are looked at to tell whether a name repeats, as "Average" does among ratings.
const FEW: usize = 20;

/// What a label says of its row.
#[derive(Clone, Copy)]
struct Called {
    sum: bool,
    mean: bool,
    /// Whether it says nothing else, unlike "All stores" and "Total protein".
    plainly: bool,
}

pub fn is_total(label: &str) -> bool {
    called(label).is_some_and(|called| called.plainly)
}

fn called(label: &str) -> Option<Called> {
    const SUMS: [&str; 8] =
        ["total", "totals", "subtotal", "sum", "gesamt", "summe", "totale", "totaal"];
    let among =
        |known: &[&str], word: &str| known.iter().any(|known| word.eq_ignore_ascii_case(known));
    let mut words = label
        .split([' ', '-', '_', ':', '(', ')'])
        .filter(|word| !word.is_empty() && !among(&["grand", "sub"], word));
    let first = words.next()?;
    let last = words.next_back();
    let has = |known: &[&str]| among(known, first) || last.is_some_and(|last| among(known, last));
    let either = has(&["all", "overall"]);
    let sum = either || has(&SUMS);
    let mean = either || has(&["average", "mean", "avg"]);
    (sum || mean).then_some(Called { sum, mean, plainly: last.is_none() })
}

/// Drops the totals and means among the rows from `top` on.
///
/// # Errors
/// Only the label or only the numbers of a row at either end say that it is a total.
pub fn drop_rows(
    sheet: &mut Sheet,
    top: usize,
    labelled: bool,
    options: &Options,
) -> Result<(), Error> {
    if options.totals == Some(Totals::Keep) {
        return Ok(());
    }
    let label = |row: usize| label_of(sheet, row);
    let named = (top..sheet.height()).filter_map(|row| Some((row, called(label(row)?)?)));
    let lines = Lines::new(sheet.numbers.view(), top, named.collect());
    let last = sheet.height() - 1;
    let name = |row: usize| label(row).unwrap_or_default().to_owned();
    let mut rows = Vec::new();
    let mut doubt = None;
    for (at, &(row, called)) in lines.named.iter().enumerate() {
        let at_an_end = row == top + at || last - row == lines.named.len() - 1 - at;
        let is_a_category = || {
            lines.named.iter().take(FEW).any(|other| other.0 != row && label(other.0) == label(row))
        };
        // "All" says neither sum nor mean, and is also a common word and a diagnosis.
        let is_specific = called.plainly && called.sum != called.mean;
        if lines.sums_up(at) {
            rows.push(row);
        } else if is_specific && at_an_end && !options.transpose && !is_a_category() {
            doubt.get_or_insert((row, Doubt::NamedLikeTotal { label: name(row) }));
            rows.push(row);
        }
    }
    if labelled && !rows.contains(&last) {
        match (lines.sums_in_last_row(), sheet.text(last, 0).is_empty()) {
            (1.., true) => rows.push(last),
            (2.., false) if last > top + 2 => {
                doubt.get_or_insert((last, Doubt::SumsLikeTotal { label: name(last) }));
                rows.push(last);
            }
            _ => {}
        }
    }
    if let Some((row, doubt)) = doubt.filter(|_| options.totals.is_none()) {
        return Err(Error::on_line(sheet.line(row, 0), doubt));
    }
    if !rows.is_empty() {
        let mut lines = sheet.lines(&rows);
        if let Some(Note::TotalRows(earlier)) =
            sheet.notes.pop_if(|note| matches!(note, Note::TotalRows(_)))
        {
            lines.extend(earlier);
            lines.sort_unstable();
        }
        sheet.notes.push(Note::TotalRows(lines));
        sheet.forget(&rows, &[]);
    }
    Ok(())
}

pub fn label_of<'a>(sheet: &'a Sheet, row: usize) -> Option<&'a str> {
    let column =
        (0..sheet.width().min(LABEL_COLUMNS)).find(|&column| !sheet.is_blank(row, column))?;
    sheet.is_text(row, column).then(|| sheet.text(row, column))
}

/// The columns from `left` on whose names, in the first row, and numbers show them to be totals. A
/// mean is a measurement like any other, unless the columns are the items.
pub fn columns(sheet: &Sheet, left: usize, options: &Options) -> Vec<usize> {
    if options.totals == Some(Totals::Keep) {
        return Vec::new();
    }
    let called = |column: usize| {
        called(sheet.text(0, column))
            .map(|called| Called { mean: called.mean && options.transpose, ..called })
    };
    let named = (left..sheet.width()).filter_map(|column| Some((column, called(column)?)));
    let lines = Lines::new(sheet.numbers.slice(s![1.., ..]).reversed_axes(), left, named.collect());
    (0..lines.named.len()).filter(|&at| lines.sums_up(at)).map(|at| lines.named[at].0).collect()
}

/// The rows of `numbers` from `first` on, of which some are `named` like totals.
struct Lines<'a> {
    numbers: ArrayView2<'a, f64>,
    first: usize,
    named: Vec<(usize, Called)>,
    whole: OnceCell<Vec<Tally>>,
}

/// The cells of one column in some rows.
#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f64,
    count: f64,
    not_zero: usize,
    first: Option<f64>,
    varies: bool,
}

impl Tally {
    fn add(&mut self, cell: f64) {
        if cell.is_nan() {
            return;
        }
        self.sum += cell;
        self.count += 1.0;
        self.not_zero += usize::from(cell != 0.0);
        self.varies |= *self.first.get_or_insert(cell) != cell;
    }
}

/// The columns in which a row sums up others, and those in which it does not. A fit that any item
/// would have counts as neither.
#[derive(Default)]
struct Verdict {
    fitting: usize,
    failing: usize,
}

impl<'a> Lines<'a> {
    fn new(numbers: ArrayView2<'a, f64>, first: usize, named: Vec<(usize, Called)>) -> Self {
        Self { numbers, first, named, whole: OnceCell::new() }
    }

    /// Whether one of the named rows sums up all the unnamed ones, or those next to it.
    fn sums_up(&self, at: usize) -> bool {
        let (row, called) = self.named[at];
        // Rates and years do not add up.
        let whole = self.whole.get_or_init(|| self.tallies(self.first..self.numbers.nrows()));
        let Verdict { fitting, failing } = self.judge(row, called, whole);
        if fitting > 0 && failing <= if called.plainly { fitting } else { 0 } {
            return true;
        }
        let above = at.checked_sub(1).map_or(self.first, |at| self.named[at].0 + 1)..row;
        let below = row + 1..self.named.get(at + 1).map_or(self.numbers.nrows(), |next| next.0);
        let enough = if called.plainly && !called.mean { 1 } else { 3 };
        [above, below].into_iter().any(|rows| {
            let Verdict { fitting, failing } = self.judge(row, called, &self.tallies(rows));
            fitting >= enough && failing == 0
        })
    }

    fn judge(&self, row: usize, called: Called, tallies: &[Tally]) -> Verdict {
        let mut verdict = Verdict::default();
        let cells = self.numbers.row(row).into_iter().zip(tallies);
        for (&cell, tally) in cells.filter(|(cell, _)| cell.is_finite()) {
            let is_sum = called.sum && is_near(cell, tally.sum);
            let is_mean = called.mean && is_near_as_written(cell, tally.sum / tally.count);
            verdict.fitting += usize::from(is_sum && tally.not_zero > 1 || is_mean && tally.varies);
            verdict.failing += usize::from(!is_sum && !is_mean);
        }
        verdict
    }

    /// How many of the last row's numbers are true sums of those above, or 0 if any is not their sum.
    fn sums_in_last_row(&self) -> usize {
        let last = self.numbers.nrows() - 1;
        let mut count = 0;
        let cells = self.numbers.row(last).into_iter().enumerate();
        for (column, &total) in cells.filter(|(_, cell)| cell.is_finite()) {
            let above = self.numbers.slice(s![self.first..last, column]);
            let terms = above.iter().filter(|cell| cell.abs() > 0.0);
            if !is_near(total, terms.clone().sum()) {
                return 0;
            }
            count += usize::from(terms.count() > 1);
        }
        count
    }

    fn tallies(&self, rows: Range<usize>) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.numbers.ncols()];
        let is_unnamed =
            |row: &usize| self.named.binary_search_by_key(row, |named| named.0).is_err();
        for row in rows.filter(is_unnamed) {
            for (tally, &cell) in tallies.iter_mut().zip(self.numbers.row(row)) {
                tally.add(cell);
            }
        }
        tallies
    }
}

fn is_near(cell: f64, value: f64) -> bool {
    (cell - value).abs() <= ROUNDING * value.abs()
}

/// Whether `cell` may be `value`, rounded to its digits. Small whole numbers would fit by chance.
pub fn is_near_as_written(cell: f64, value: f64) -> bool {
    let decimals = cell.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let may_be_rounded = decimals > 0 || cell.abs() >= 10.0;
    is_near(cell, value)
        || may_be_rounded && (cell - value).abs() <= 0.501 * 0.1f64.powi(decimals as i32)
}
