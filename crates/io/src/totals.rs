//! Rows and columns that sum up the others, and so are not data.

use std::cell::OnceCell;
use std::ops::Range;

use cladix_core::some_of;
use ndarray::{ArrayView2, s};

use crate::error::quoted;
use crate::sheet::Sheet;
use crate::{Error, Options, Totals};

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
    let (first, last) = (words.next()?, words.next_back());
    let has = |known: &[&str]| among(known, first) || last.is_some_and(|last| among(known, last));
    let either = has(&["all", "overall"]);
    let (sum, mean) = (either || has(&SUMS), either || has(&["average", "mean", "avg"]));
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
    let label = |row: usize| {
        let column =
            (0..sheet.width().min(LABEL_COLUMNS)).find(|&column| !sheet.is_blank(row, column))?;
        sheet.is_text(row, column).then(|| sheet.text(row, column))
    };
    let named = (top..sheet.height()).filter_map(|row| Some((row, called(label(row)?)?)));
    let lines = Lines::new(sheet.numbers.view(), top, named.collect());
    let (mut rows, mut doubt, last) = (Vec::new(), None, sheet.height() - 1);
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
            doubt.get_or_insert((row, "is named like a total but does not add up"));
            rows.push(row);
        }
    }
    if labelled && !rows.contains(&last) {
        match (lines.sums_in_last_row(), sheet.text(last, 0).is_empty()) {
            (1.., true) => rows.push(last),
            (2.., false) if last > top + 2 => {
                doubt.get_or_insert((last, "is the sum of the rows above"));
                rows.push(last);
            }
            _ => {}
        }
    }
    if let (Some((row, problem)), None) = (doubt, options.totals) {
        let name = quoted(label(row).unwrap_or_default());
        let message = format!("{name} {problem}; give --totals skip or --totals keep");
        return Err(Error::ambiguous(message).at(sheet.line(row, 0)));
    }
    if !rows.is_empty() {
        sheet.notes.push(note(rows.iter().map(|&row| format!("line {}", sheet.line(row, 0)))));
        sheet.forget(&rows, &[]);
    }
    Ok(())
}

/// The columns from `left` on whose names, in the first row, and numbers show them to be totals. A
/// mean is a measurement like any other, unless the columns are the items.
pub fn columns(sheet: &Sheet, left: usize, options: &Options) -> Vec<usize> {
    let called = |column: usize| {
        called(sheet.text(0, column))
            .map(|called| Called { mean: called.mean && options.transpose, ..called })
    };
    let named = (left..sheet.width())
        .filter(|_| options.totals != Some(Totals::Keep))
        .filter_map(|column| Some((column, called(column)?)));
    let lines = Lines::new(sheet.numbers.slice(s![1.., ..]).reversed_axes(), left, named.collect());
    (0..lines.named.len()).filter(|&at| lines.sums_up(at)).map(|at| lines.named[at].0).collect()
}

pub fn note(skipped: impl ExactSizeIterator<Item = String>) -> String {
    format!("skipped as totals, which --totals keep would cluster: {}", some_of(skipped))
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

impl<'a> Lines<'a> {
    fn new(numbers: ArrayView2<'a, f64>, first: usize, named: Vec<(usize, Called)>) -> Self {
        Self { numbers, first, named, whole: OnceCell::new() }
    }

    /// Whether one of the named rows sums up all the unnamed ones, or those next to it.
    fn sums_up(&self, at: usize) -> bool {
        let (row, called) = self.named[at];
        // The columns that fit and those that do not. A fit that any item would have counts as neither.
        let judge = |tallies: &[Tally]| {
            let (mut fitting, mut failing) = (0, 0);
            for (&cell, tally) in
                self.numbers.row(row).into_iter().zip(tallies).filter(|(cell, _)| cell.is_finite())
            {
                let (sum, mean) = (
                    called.sum && is_near(cell, tally.sum),
                    called.mean && is_near(cell, tally.sum / tally.count),
                );
                fitting += usize::from(sum && tally.not_zero > 1 || mean && tally.varies);
                failing += usize::from(!sum && !mean);
            }
            (fitting, failing)
        };
        // Rates and years do not add up.
        let (fitting, failing) =
            judge(self.whole.get_or_init(|| self.tallies(self.first..self.numbers.nrows())));
        if fitting > 0 && failing <= if called.plainly { fitting } else { 0 } {
            return true;
        }
        let above = at.checked_sub(1).map_or(self.first, |at| self.named[at].0 + 1)..row;
        let below = row + 1..self.named.get(at + 1).map_or(self.numbers.nrows(), |next| next.0);
        let enough = if called.plainly && !called.mean { 1 } else { 3 };
        [above, below]
            .into_iter()
            .map(|rows| judge(&self.tallies(rows)))
            .any(|(fitting, failing)| fitting >= enough && failing == 0)
    }

    /// How many of the last row's numbers are true sums of those above, or 0 if any is not their sum.
    fn sums_in_last_row(&self) -> usize {
        let (last, mut count) = (self.numbers.nrows() - 1, 0);
        for (column, &own) in
            self.numbers.row(last).iter().enumerate().filter(|(_, cell)| cell.is_finite())
        {
            let above = self.numbers.slice(s![self.first..last, column]);
            let terms = above.iter().filter(|cell| cell.abs() > 0.0);
            if !is_near(own, terms.clone().sum()) {
                return 0;
            }
            count += usize::from(terms.count() > 1);
        }
        count
    }

    fn tallies(&self, rows: Range<usize>) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.numbers.ncols()];
        for row in rows.filter(|row| self.named.binary_search_by_key(row, |named| named.0).is_err())
        {
            for (tally, &cell) in
                tallies.iter_mut().zip(self.numbers.row(row)).filter(|(_, cell)| !cell.is_nan())
            {
                (tally.sum, tally.count) = (tally.sum + cell, tally.count + 1.0);
                tally.not_zero += usize::from(cell != 0.0);
                tally.varies |= *tally.first.get_or_insert(cell) != cell;
            }
        }
        tallies
    }
}

fn is_near(cell: f64, value: f64) -> bool {
    (cell - value).abs() <= ROUNDING * value.abs()
}
