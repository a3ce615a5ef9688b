//! Rows and columns that sum up the others, and so are not data.

use std::ops::Range;

use cladix_core::some_of;
use ndarray::ArrayView2;

use crate::error::quoted;
use crate::sheet::Sheet;
use crate::{Error, Options, Totals};

/// Sums of rounded figures may be off by this share.
const ROUNDING: f64 = 1e-3;
/// Labels stand in the first few columns.
const LABEL_COLUMNS: usize = 3;

/// What a label says of its row.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Called {
    /// It has such a word, as "All stores" and "Total protein" do.
    Perhaps,
    /// It is nothing else.
    Plainly,
}

pub fn is_total(label: &str) -> bool {
    called(label) == Some(Called::Plainly) || label.eq_ignore_ascii_case("all")
}

fn called(label: &str) -> Option<Called> {
    const PLAIN: [&str; 7] = ["total", "totals", "subtotal", "sum", "average", "mean", "gesamt"];
    const OTHERS: [&str; 6] = ["all", "overall", "avg", "summe", "totale", "totaal"];
    let among =
        |known: &[&str], word: &str| known.iter().any(|known| word.eq_ignore_ascii_case(known));
    let mut words = label
        .split([' ', '-', '_', ':', '(', ')'])
        .filter(|word| !word.is_empty() && !among(&["grand", "sub"], word));
    let (first, last) = (words.next()?, words.next_back());
    if last.is_none() && among(&PLAIN, first) {
        return Some(Called::Plainly);
    }
    [first]
        .into_iter()
        .chain(last)
        .any(|word| among(&PLAIN, word) || among(&OTHERS, word))
        .then_some(Called::Perhaps)
}

/// Drops the totals, means and repeated headers below row `top`, and a column of totals.
///
/// # Errors
/// Only the label or only the numbers of an item say that it is a total.
pub fn drop(sheet: &mut Sheet, top: usize, labelled: bool, options: &Options) -> Result<(), Error> {
    if options.totals == Some(Totals::Keep) {
        return Ok(());
    }
    let repeats_header = |row: usize| {
        top > 0
            && sheet.numbers[[row, 0]].to_bits() == sheet.numbers[[0, 0]].to_bits()
            && labelled
            && (0..sheet.width()).all(|column| sheet.text(row, column) == sheet.text(0, column))
    };
    let headers: Vec<_> = (top..sheet.height()).filter(|&row| repeats_header(row)).collect();
    skip_rows(sheet, "the repeated header", &headers);

    let label = |row: usize| {
        let texts =
            (0..sheet.width().min(LABEL_COLUMNS)).filter(|&column| sheet.is_text(row, column));
        texts.filter_map(|column| Some((called(sheet.text(row, column))?, column))).next()
    };
    let named: Vec<_> = (top..sheet.height()).filter_map(|row| Some((row, label(row)?))).collect();
    let lines = Lines::new(sheet.numbers.view(), top, named.iter().map(|&(row, _)| row));
    let (mut rows, last) = (Vec::new(), sheet.height() - 1);
    let mut doubt = None;
    for &(row, (called, column)) in &named {
        if lines.sums_up(row, called) {
            rows.push(row);
        } else if called == Called::Plainly && column == 0 && !options.transpose {
            doubt.get_or_insert((row, "is named like a total but does not add up"));
            rows.push(row);
        }
    }
    if labelled && !rows.contains(&last) && lines.is_exact_sum(last) {
        if !sheet.text(last, 0).is_empty() {
            doubt.get_or_insert((last, "is the sum of the rows above"));
        }
        rows.push(last);
    }
    if let (Some((row, problem)), None) = (doubt, options.totals) {
        let message = format!(
            "{} {problem}; give --totals skip or --totals keep",
            quoted(sheet.text(row, 0))
        );
        return Err(Error::ambiguous(message).at(sheet.line(row, 0)));
    }
    skip_rows(sheet, "the totals", &rows);
    if top > 0 {
        drop_columns(sheet, usize::from(labelled), options);
    }
    Ok(())
}

fn drop_columns(sheet: &mut Sheet, left: usize, options: &Options) {
    let asked_for = |name: &str| {
        options
            .columns
            .iter()
            .chain(&options.ignore)
            .chain(&options.annotations)
            .any(|own| own.trim().eq_ignore_ascii_case(name))
    };
    let named: Vec<_> =
        (left..sheet.width()).filter(|&column| called(sheet.text(0, column)).is_some()).collect();
    if named.is_empty() {
        return;
    }
    let lines = Lines::new(
        sheet.numbers.slice(ndarray::s![1.., ..]).reversed_axes(),
        left,
        named.iter().copied(),
    );
    let totals: Vec<_> = named
        .into_iter()
        .filter(|&column| {
            lines.sums_up(column, Called::Perhaps) && !asked_for(sheet.text(0, column))
        })
        .collect();
    if !totals.is_empty() {
        sheet.notes.push(format!(
            "skipped as totals: {}",
            some_of(totals.iter().map(|&column| quoted(sheet.text(0, column))))
        ));
        sheet.forget(&[], &totals);
    }
}

fn skip_rows(sheet: &mut Sheet, what: &str, rows: &[usize]) {
    if !rows.is_empty() {
        sheet.notes.push(format!(
            "skipped {what} on {}",
            some_of(rows.iter().map(|&row| format!("line {}", sheet.line(row, 0))))
        ));
        sheet.forget(rows, &[]);
    }
}

/// The rows of `numbers` from `first` on, of which some are `named` like totals.
struct Lines<'a> {
    numbers: ArrayView2<'a, f64>,
    first: usize,
    named: Vec<usize>,
    /// The sum and the count of each column over the other rows.
    whole: std::cell::OnceCell<Vec<(f64, f64)>>,
}

impl<'a> Lines<'a> {
    fn new(numbers: ArrayView2<'a, f64>, first: usize, named: impl Iterator<Item = usize>) -> Self {
        Self { numbers, first, named: named.collect(), whole: Default::default() }
    }

    /// Whether `row` is the sum or the mean of all the unnamed rows, or of those next to it. Plainly
    /// named, one column is enough, since rates and years do not add up.
    fn sums_up(&self, row: usize, called: Called) -> bool {
        let at = self.named.binary_search(&row).expect("the row is named");
        let above = at.checked_sub(1).map_or(self.first, |at| self.named[at] + 1)..row;
        let below = row + 1..self.named.get(at + 1).copied().unwrap_or(self.numbers.nrows());
        let whole = self.whole.get_or_init(|| self.sums(self.first..self.numbers.nrows()));
        [whole, &self.sums(above), &self.sums(below)].into_iter().any(|sums| {
            let cells = self
                .numbers
                .row(row)
                .into_iter()
                .zip(sums)
                .filter(|(cell, (_, count))| cell.is_finite() && *count > 1.0);
            let (mut fitting, mut all) = (0, 0);
            for (&cell, &(sum, count)) in
                cells.filter(|&(&cell, &(sum, _))| cell != 0.0 || sum != 0.0)
            {
                fitting += usize::from(
                    [sum, sum / count].iter().any(|own| (own - cell).abs() <= ROUNDING * own.abs()),
                );
                all += 1;
            }
            fitting > 0 && (called == Called::Plainly || fitting == all)
        })
    }

    /// Whether each number of the last `row` is the sum of at least two above it.
    fn is_exact_sum(&self, row: usize) -> bool {
        let own = self.numbers.row(row);
        let mut columns =
            (0..own.len()).filter(|&column| own[column].is_finite() && own[column] != 0.0);
        let adds_up = |column: usize| {
            let cells = self.numbers.slice(ndarray::s![self.first..row, column]);
            let sum: f64 = cells.iter().filter(|cell| !cell.is_nan()).sum();
            (sum - own[column]).abs() <= ROUNDING * sum.abs()
        };
        row > self.first + 1 && columns.clone().count() > 1 && columns.all(adds_up)
    }

    fn sums(&self, rows: Range<usize>) -> Vec<(f64, f64)> {
        let mut sums = vec![(0.0, 0.0); self.numbers.ncols()];
        for row in rows.filter(|row| self.named.binary_search(row).is_err()) {
            for ((sum, count), cell) in
                sums.iter_mut().zip(self.numbers.row(row)).filter(|(_, cell)| !cell.is_nan())
            {
                (*sum, *count) = (*sum + cell, *count + 1.0);
            }
        }
        sums
    }
}
