//! What a column of a sheet holds: measurements, text, or numbers that only tell the rows apart.

use std::collections::HashSet;

use cladix_core::parallel;
use ndarray::s;

use crate::cells::text::{are_codes, is_spoilt_number};
use crate::meaning::columns::{SAMPLE_ROWS, counts_rows, is_whole};
use crate::meaning::names::{digits_of_codes, is_unnamed, names_a_key, names_an_identifier};
use crate::sheet::{SAMPLE_CELLS, Sheet, is_text};

/// So many different marks, such as "ND" and "<LOD", may stand among the values and outnumber them.
pub const MOST_MARKS: usize = 6;

/// What a column's cells are.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub numbers: usize,
    pub texts: usize,
    pub infinite: bool,
}

impl Census {
    /// That of each column, in these `rows`.
    pub fn of_columns(sheet: &Sheet, rows: &[usize]) -> Vec<Self> {
        let threads = parallel::threads_for(2 * sheet.numbers.len());
        let shares = rows.chunks(rows.len().div_ceil(threads).max(1));
        let mut all = vec![Self::default(); sheet.width()];
        for share in parallel::map(threads, shares, |rows| Self::of_share(sheet, rows)) {
            for (all, share) in all.iter_mut().zip(share) {
                all.numbers += share.numbers;
                all.texts += share.texts;
                all.infinite |= share.infinite;
            }
        }
        all
    }

    fn of_share(sheet: &Sheet, rows: &[usize]) -> Vec<Self> {
        let mut censuses = vec![Self { numbers: rows.len(), ..Self::default() }; sheet.width()];
        for &row in rows {
            let cells = sheet.numbers.row(row);
            // The usual row has only numbers after its label.
            let is_usual =
                cells.slice(s![1..]).fold(true, |finite, cell| finite & cell.is_finite());
            let unusual = if is_usual { 1 } else { cells.len() };
            for (census, &cell) in censuses[..unusual].iter_mut().zip(cells) {
                census.numbers -= usize::from(cell.is_nan());
                census.texts += usize::from(is_text(cell));
                census.infinite |= cell.is_infinite();
            }
        }
        censuses
    }

    /// Whether these `rows` of a `column` with text in it were meant to hold numbers.
    pub fn is_of_measurements(
        self,
        sheet: &Sheet,
        rows: impl Iterator<Item = usize> + Clone,
        column: usize,
    ) -> bool {
        let texts =
            rows.filter(|&row| sheet.is_text(row, column)).map(|row| sheet.text(row, column));
        let (spoilt, others) = (texts.clone().filter(|text| is_spoilt_number(text)), texts);
        let has_few_marks = || {
            let mut marks = HashSet::new();
            others.filter(|text| !is_spoilt_number(text)).all(|text| {
                marks.insert(text);
                marks.len() <= MOST_MARKS
            }) && (self.numbers > 1 || marks.is_empty())
        };
        // Without a number among them, ND and NM are North Dakota and New Mexico.
        let has_digit = |text: &&str| text.contains(|c: char| c.is_ascii_digit() || c == '#');
        self.numbers >= self.texts
            || self.numbers > 0 && has_few_marks()
            || 2 * spoilt.filter(has_digit).count() >= self.numbers + self.texts
    }
}

/// Cells from all over a column: fewer in a wide table, so that all samples together stay small.
fn sample<'a>(
    sheet: &'a Sheet,
    top: usize,
    column: usize,
) -> impl Iterator<Item = &'a str> + Clone {
    let rows = top..sheet.height();
    let wanted = (SAMPLE_CELLS / sheet.width()).clamp(4, SAMPLE_ROWS);
    let step = rows.len().div_ceil(wanted).max(1);
    rows.step_by(step).map(move |row| sheet.text(row, column))
}

/// Whether the numbers of a column of this `name`, from row `top` on, only tell the rows apart. That takes
/// both the name and the values, or zeros in front.
pub fn is_key(sheet: &Sheet, top: usize, column: usize, name: &str) -> bool {
    let cells = sheet.numbers.slice(s![top.., column]);
    // Most measurements show that they are none in their first cell.
    if cells.first().is_some_and(|cell| cell.fract().abs() > 0.0) {
        return false;
    }
    let is_code = || {
        let lengths = digits_of_codes(name);
        let fits = |cell: &&f64| **cell >= 1.0 && lengths.contains(&(cell.log10() as usize + 1));
        let numbers = cells.iter().filter(|cell| !cell.is_nan());
        !lengths.is_empty() && 10 * numbers.clone().filter(fits).count() >= 9 * numbers.count()
    };
    let numbers_the_rows = || (is_unnamed(name) || names_an_identifier(name)) && counts_rows(cells);
    (names_a_key(name) || is_code() || are_codes(sample(sheet, top, column))) && is_whole(cells)
        || numbers_the_rows()
}
