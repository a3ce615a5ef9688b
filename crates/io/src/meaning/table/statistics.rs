//! Rows such as SD and Median at either end of a table, which describe the others and are not data.

use std::ops::Range;

use ndarray::ArrayView2;

use super::totals::{is_near_as_written, is_total, label_of};
use crate::meaning::names::words;
use crate::sheet::Sheet;
use crate::{Doubt, Error, Note, Options, Totals};

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Count,
    /// The share of the values below it.
    Quantile(f64),
    Range,
    Variance,
    Deviation,
    Error,
}

fn statistic(label: &str) -> Option<Statistic> {
    if label.len() > 24 {
        return None;
    }
    let quartile = |share| {
        (label.ends_with('%') || label.contains(['Q', 'q'])).then_some(Statistic::Quantile(share))
    };
    match words(label).concat().as_str() {
        "n" | "count" => Some(Statistic::Count),
        "min" | "minimum" => Some(Statistic::Quantile(0.0)),
        "25" | "1stqu" => quartile(0.25),
        "median" => Some(Statistic::Quantile(0.5)),
        "50" => quartile(0.5),
        "75" | "3rdqu" => quartile(0.75),
        "max" | "maximum" => Some(Statistic::Quantile(1.0)),
        "range" => Some(Statistic::Range),
        "var" | "variance" => Some(Statistic::Variance),
        "sd" | "std" | "stdev" | "stddev" | "standarddeviation" | "stddeviation" => {
            Some(Statistic::Deviation)
        }
        "se" | "sem" | "stderr" | "stderror" | "standarderror" => Some(Statistic::Error),
        _ => None,
    }
}

/// Max is also a person, N an element, SE Sweden; and among codes, SD is South Dakota.
fn may_be_an_item(label: &str, neighbour: &str) -> bool {
    const NAMES: [&str; 7] = ["n", "count", "min", "max", "range", "var", "se"];
    NAMES.contains(&label.to_lowercase().as_str()) || label.len() == 2 && neighbour.len() == 2
}

impl Statistic {
    /// Whether `cell` is this statistic of the `sorted` values, for a sample or for a population.
    fn fits(self, cell: f64, sorted: &[f64]) -> bool {
        let count = sorted.len() as f64;
        let mean = sorted.iter().sum::<f64>() / count;
        let squares: f64 = sorted.iter().map(|value| (value - mean).powi(2)).sum();
        let quantile = |share: f64| {
            let place = share * (count - 1.0);
            let below = sorted[place as usize];
            below + place.fract() * (sorted[place.ceil() as usize] - below)
        };
        let value = |variance: f64| match self {
            Self::Count => count,
            Self::Quantile(share) => quantile(share),
            Self::Range => quantile(1.0) - quantile(0.0),
            Self::Variance => variance,
            Self::Deviation => variance.sqrt(),
            Self::Error => (variance / count).sqrt(),
        };
        [count - 1.0, count]
            .iter()
            .any(|freedom| is_near_as_written(cell, value(squares / freedom)))
    }
}

/// Drops such rows from `top` on, if the rows are the items; or else such columns from `left` on.
///
/// # Errors
/// Only the label or only the numbers say that one is a statistic.
pub fn drop_from(
    sheet: &mut Sheet,
    top: usize,
    left: usize,
    options: &Options,
) -> Result<(), Error> {
    if options.totals == Some(Totals::Keep) || options.transpose && top == 0 {
        return Ok(());
    }
    if !options.transpose {
        let rows = find(sheet, top, options)?;
        sheet.notes.extend((!rows.is_empty()).then(|| Note::TotalRows(sheet.lines(&rows))));
        sheet.forget(&rows, &[]);
        return Ok(());
    }
    sheet.turn();
    let columns = find(sheet, left, options);
    sheet.turn();
    let columns = columns?;
    let names = columns.iter().map(|&column| sheet.text(0, column).to_owned());
    let note = (!columns.is_empty()).then(|| Note::TotalColumns(names.collect()));
    sheet.notes.extend(note);
    sheet.forget(&[], &columns);
    Ok(())
}

fn find(sheet: &Sheet, top: usize, options: &Options) -> Result<Vec<usize>, Error> {
    let label = |row: usize| {
        // pandas calls the quartiles 25%, 50% and 75%, which read as numbers.
        let first = sheet.text(row, 0);
        if first.ends_with('%') && sheet.is_text(top, 0) {
            first
        } else {
            label_of(sheet, row).unwrap_or_default()
        }
    };
    let is_summary = |&row: &usize| statistic(label(row)).is_some() || is_total(label(row));
    let start = top + (top..sheet.height()).take_while(is_summary).count();
    let end = sheet.height() - (start..sheet.height()).rev().take_while(is_summary).count();
    let mut found = Vec::new();
    if end - start < 2 {
        return Ok(found);
    }
    for (block, neighbour) in [(top..start, start), (end..sheet.height(), end - 1)] {
        for row in block.clone() {
            // A name that comes twice in a row is that of a group, such as N for north.
            let is_repeated = [row.wrapping_sub(1), row + 1]
                .iter()
                .any(|other| block.contains(other) && label(*other) == label(row));
            let Some(statistic) = statistic(label(row)).filter(|_| !is_repeated) else { continue };
            let fits = fits_the_rest(sheet.numbers.view(), row, statistic, start..end, |row| {
                is_total(label(row))
            });
            let may_be_item = may_be_an_item(label(row), label(neighbour));
            let is_plain = !may_be_item || block.len() > 1;
            if !is_plain && !fits {
                continue;
            }
            if !(is_plain && fits) && options.totals.is_none() {
                let doubt = Doubt::Statistic { label: label(row).into(), fits };
                return Err(Error::on_line(sheet.line(row, 0), doubt));
            }
            found.push(row);
        }
    }
    Ok(found)
}

/// Whether most numbers of a `row` are this `statistic` of the `body`, but for its subtotals.
fn fits_the_rest(
    numbers: ArrayView2<f64>,
    row: usize,
    statistic: Statistic,
    body: Range<usize>,
    is_subtotal: impl Fn(usize) -> bool,
) -> bool {
    let body: Vec<_> = body.filter(|&row| !is_subtotal(row)).collect();
    let mut fitting = 0;
    let mut failing = 0;
    for cells in numbers.columns().into_iter().filter(|cells| cells[row].is_finite()) {
        let mut values: Vec<_> =
            body.iter().map(|&row| cells[row]).filter(|cell| cell.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        if values.len() > 1 {
            *(if statistic.fits(cells[row], &values) { &mut fitting } else { &mut failing }) += 1;
        }
    }
    fitting > failing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_statistic_fits_what_r_prints() {
        let values = [1.0, 3.0, 5.0, 9.0];
        for (label, cell) in [
            ("n", 4.0),
            ("Min.", 1.0),
            ("1st Qu.", 2.5),
            ("Median", 4.0),
            ("75%", 6.0),
            ("Range", 8.0),
            ("Var", 11.67),
            ("Std. Dev.", 3.42),
            ("std", 2.958),
            ("SEM", 1.7),
        ] {
            let statistic = statistic(label).unwrap();
            assert!(
                statistic.fits(cell, &values) && !statistic.fits(cell + 0.3, &values),
                "{label}"
            );
        }
    }
}
