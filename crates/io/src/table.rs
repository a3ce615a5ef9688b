//! Sorts the columns of a table into labels, measurements and annotations.

use cladix_core::{Annotation, Partition, Table, Values, numbered};
use ndarray::{Array2, s};

use crate::columns::{self, Asked};
use crate::error::quoted;
use crate::header;
use crate::names::{is_unnamed, names_an_identifier};
use crate::sheet::{SAMPLE_CELLS, Sheet, is_text};
use crate::{Content, Error, Options, Reading, TextColumns, cell, totals};

/// A sheet with its items in rows.
pub struct Items<'a> {
    sheet: Sheet<'a>,
    /// The first row of data.
    top: usize,
    pub names: Vec<String>,
    label: Option<usize>,
    asked: Vec<Asked>,
}

/// What a column's cells are.
#[derive(Clone, Copy, Default)]
struct Census {
    numbers: usize,
    texts: usize,
    infinite: bool,
}

impl<'a> Items<'a> {
    pub fn new(mut sheet: Sheet<'a>, has_header: bool, options: &Options) -> Result<Self, Error> {
        let mut top = usize::from(has_header);
        let has_rows = |sheet: &Sheet| {
            (sheet.height() > top)
                .then_some(())
                .ok_or(Error::invalid("there is a header but no rows of data"))
        };
        if has_header {
            header::drop_repeats(&mut sheet)?;
        }
        has_rows(&sheet)?;
        let mut labelled = header::has_labels(&sheet, top);
        totals::drop_rows(&mut sheet, top, labelled, options)?;
        has_rows(&sheet)?;
        let mut totals = if has_header {
            totals::columns(&sheet, usize::from(labelled), options)
        } else {
            Vec::new()
        };
        if options.transpose && !totals.is_empty() {
            sheet
                .notes
                .push(totals::note(totals.iter().map(|&column| quoted(sheet.text(0, column)))));
            sheet.forget(&[], &std::mem::take(&mut totals));
        }
        let mut options = options.clone();
        if options.transpose {
            // Turned, the first column is the header, so that is what naming it as the label asks for.
            let corner = sheet.text(0, 0).to_owned();
            if options
                .label
                .take_if(|label| has_header && label.trim().eq_ignore_ascii_case(&corner))
                .is_some()
            {
                labelled = true;
            } else if !labelled && options.label.is_none() && header::is_axis(&sheet, top) {
                sheet.notes.push(format!(
                    "took the column {} as names; give --label 1 to cluster it",
                    quoted(&corner)
                ));
                labelled = true;
            }
            sheet.turn();
            (top, labelled) = (usize::from(labelled), has_header);
        }
        let names = match top {
            0 => numbered(sheet.width()),
            _ => (0..sheet.width()).map(|column| sheet.text(0, column).to_owned()).collect(),
        };
        let mut asked = columns::asked(&names, &options)?;
        totals.retain(|&column| asked[column] == Asked::Nothing);
        totals.iter().for_each(|&column| asked[column] = Asked::SetAside);
        sheet.notes.extend(
            (!totals.is_empty())
                .then(|| totals::note(totals.iter().map(|&column| quoted(&names[column])))),
        );
        let mut items = Self { sheet, top, names, label: None, asked };
        items.label = match columns::label(&items.names, &options)? {
            Some(label) => label,
            None if labelled && items.is_factor(0, options.text_columns) => {
                (1..items.names.len()).find(|&column| items.identifies(column))
            }
            None if labelled && matches!(items.asked[0], Asked::Nothing | Asked::SetAside) => {
                let better = (1..items.names.len())
                    .find(|&column| items.identifies(column))
                    .filter(|_| items.repeats(0));
                better.or(Some(0))
            }
            None => {
                if items.asked[0] == Asked::Nothing {
                    header::refuse_row_numbers(&items.sheet, top, &items.names[0])?;
                }
                (1..items.names.len()).find(|&column| items.identifies(column))
            }
        };
        Ok(items)
    }

    /// Whether a named column of repeating text is among those that the metric compares.
    fn is_factor(&self, column: usize, text_columns: TextColumns) -> bool {
        let name = &self.names[column];
        let compared = match text_columns {
            TextColumns::Annotations => false,
            TextColumns::YesNo => self
                .texts(column)
                .all(|text| cell::is_missing(text) || cell::yes_or_no(text).is_some()),
            TextColumns::Categories => self.repeats(column),
        };
        compared
            && self.asked[column] == Asked::Nothing
            && !is_unnamed(name)
            && !names_an_identifier(name)
            && self.rows().len() > 1
    }

    /// Whether a column has so few values that they name groups.
    fn repeats(&self, column: usize) -> bool {
        2 * Partition::from_keys(self.texts(column)).count() <= self.rows().len() + 1
    }

    /// Whether a later column is text that differs in every row.
    fn identifies(&self, column: usize) -> bool {
        matches!(self.asked[column], Asked::Nothing | Asked::SetAside)
            && self.sheet.is_text(self.top, column)
            && self.rows().len() > 2
            && self.rows().all(|row| {
                self.sheet.is_text(row, column)
                    && !cell::is_measurement(self.sheet.text(row, column))
            })
            && header::all_different(self.texts(column))
    }

    fn rows(&self) -> std::ops::Range<usize> {
        self.top..self.sheet.height()
    }

    fn texts(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows().map(move |row| self.sheet.text(row, column))
    }

    /// Cells from all over a column: fewer in a wide table, so that all samples together stay small.
    fn sample(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        let wanted = (SAMPLE_CELLS / self.names.len()).clamp(4, header::SAMPLE_ROWS);
        self.rows()
            .step_by(self.rows().len().div_ceil(wanted).max(1))
            .map(move |row| self.sheet.text(row, column))
    }

    /// 45% is read as 45, which 0.46 beside it would contradict.
    fn refuse_mixed_percent(&self, column: usize) -> Result<(), Error> {
        if !self.sample(column).any(|text| text.ends_with('%')) {
            return Ok(());
        }
        let is_share = |&row: &usize| {
            (f64::MIN_POSITIVE..=1.0).contains(&self.sheet.numbers[[row, column]].abs())
                && !self.sheet.text(row, column).contains('%')
        };
        let Some(row) = self.rows().find(is_share) else { return Ok(()) };
        let (cell, name) = (quoted(self.sheet.text(row, column)), quoted(&self.names[column]));
        let message = format!(
            "{cell} in column {name} may be a share or a percentage; give it a % as the others have"
        );
        Err(Error::ambiguous(message).at(self.sheet.line(row, column)))
    }

    pub fn labels(&self) -> Option<Vec<String>> {
        self.label.map(|column| self.texts(column).map(str::to_owned).collect())
    }

    pub fn annotation(&self, column: usize) -> Annotation {
        let cells = self.sheet.numbers.slice(s![self.top.., column]);
        let values =
            if cells.iter().any(|&cell| is_text(cell)) || self.texts(column).any(cell::is_padded) {
                let text = |(text, cell): (&str, &f64)| {
                    (is_text(*cell) || !cell.is_nan()).then(|| text.to_owned())
                };
                Values::Categories(self.texts(column).zip(cells).map(text).collect())
            } else {
                Values::Numbers(cells.to_vec())
            };
        Annotation { name: self.names[column].clone(), values }
    }

    pub fn into_reading(mut self, options: &Options) -> Result<Reading, Error> {
        let (mut used, mut categories, mut annotations) = (Vec::new(), Vec::new(), Vec::new());
        for (column, census) in self.census().into_iter().enumerate() {
            let asked = self.asked[column];
            let is_key = || {
                let cells = self.sheet.numbers.slice(s![self.top.., column]);
                header::is_numbering(&self.names[column], cells)
                    || header::is_whole(cells) && cell::are_codes(self.sample(column))
            };
            if asked == Asked::Ignore {
                continue;
            } else if Some(column) == self.label
                || asked == Asked::SetAside
                || asked == Asked::Nothing && is_key()
            {
                annotations.push(self.annotation(column));
            } else if census.numbers + census.texts == 0 && asked == Asked::Nothing {
                self.sheet
                    .notes
                    .push(format!("skipped the empty column {}", quoted(&self.names[column])));
            } else if census.texts == 0 && !census.infinite {
                self.refuse_mixed_percent(column)?;
                used.push(column);
            } else if self.holds_measurements(column, census) {
                return Err(self.bad_cell(column));
            } else if options.text_columns == TextColumns::Categories {
                self.encode_categories(column);
                categories.push(used.len());
                used.push(column);
            } else if (asked == Asked::Cluster || options.text_columns == TextColumns::YesNo)
                && self.encode_yes_no(column)
            {
                used.push(column);
            } else if asked == Asked::Cluster {
                let name = quoted(&self.names[column]);
                return Err(Error::invalid(format!(
                    "column {name} holds text; --metric gower can cluster categories"
                )));
            } else {
                annotations.push(self.annotation(column));
            }
        }
        if used.is_empty() {
            return Err(Error::ambiguous(
                "no column holds numbers; give --as words for lists of words, or --metric gower for categories",
            ));
        }
        let (labels, names) =
            (self.labels(), used.iter().map(|&column| self.names[column].clone()).collect());
        let label_column = self.label.map(|column| self.names[column].clone());
        let table = Table::new(keep(self.sheet.numbers, self.top, &used), labels, Some(names))?;
        Ok(Reading {
            annotations,
            label_column,
            notes: self.sheet.notes,
            ..Content::Table { table, categories }.into()
        })
    }

    fn census(&self) -> Vec<Census> {
        let (mut census, mut whole_rows) = (vec![Census::default(); self.names.len()], 0);
        for row in self.sheet.numbers.slice(s![self.top.., ..]).rows() {
            // Whole rows of numbers are the usual case, and need counting only once.
            if row.fold(true, |finite, cell| finite & cell.is_finite()) {
                whole_rows += 1;
                continue;
            }
            for (census, &cell) in census.iter_mut().zip(row) {
                census.numbers += usize::from(!cell.is_nan());
                census.texts += usize::from(is_text(cell));
                census.infinite |= cell.is_infinite();
            }
        }
        census.iter_mut().for_each(|census| census.numbers += whole_rows);
        census
    }

    /// Whether a column with text in it was meant to hold numbers.
    fn holds_measurements(&self, column: usize, census: Census) -> bool {
        let spoilt = |text: &&str| {
            cell::is_measurement(text) || text.starts_with('#') && text.ends_with(['!', '?'])
        };
        // A few marks such as "ND" may outnumber the values.
        let marks = || {
            Partition::from_keys(
                self.rows()
                    .filter(|&row| self.sheet.is_text(row, column))
                    .map(|row| self.sheet.text(row, column)),
            )
            .count()
        };
        census.numbers >= census.texts
            || census.numbers > 1 && marks() <= 2
            || 2 * self.texts(column).filter(spoilt).count() >= census.numbers + census.texts
    }

    fn bad_cell(&self, column: usize) -> Error {
        let bad = |&row: &usize| {
            self.sheet.is_text(row, column) || self.sheet.numbers[[row, column]].is_infinite()
        };
        let row = self.rows().find(bad).expect("the census saw one");
        let (cell, name) = (quoted(self.sheet.text(row, column)), quoted(&self.names[column]));
        let item = self
            .label
            .map_or(String::new(), |label| format!(" of {}", quoted(self.sheet.text(row, label))));
        let (text, line) = (self.sheet.text(row, column), self.sheet.line(row, column));
        let message = if text == cell::UNCALCULATED {
            format!(
                "the formula in column {name}{item} has no value; save the workbook from a spreadsheet program, or give --ignore {name}"
            )
        } else if row == self.top
            && (0..self.names.len()).all(|column| self.sheet.numbers[[row, column]].is_nan())
        {
            format!(
                "{cell} in column {name} is not a number; if the names are on this line give --skip {}, and if it holds units remove it",
                line - 1
            )
        } else if self.sheet.separator().is_none() && cell::evidence(text).is_some() {
            format!(
                "{cell} in column {name}{item} is stored as text; give --decimal point or --decimal comma to read it"
            )
        } else {
            format!(
                "{cell} in column {name}{item} is not a finite number; correct it, or give --ignore {name}"
            )
        };
        Error::invalid(message).at(line)
    }

    fn encode_categories(&mut self, column: usize) {
        let texts = self.annotation(column).texts();
        let key = |text: &Option<String>| {
            text.as_deref()
                .map(|text| cell::yes_or_no(text).filter(|_| text.len() > 1).ok_or(text.to_owned()))
        };
        let codes = Partition::from_keys(texts.iter().map(key));
        for ((row, text), &code) in self.rows().zip(&texts).zip(codes.clusters()) {
            self.sheet.numbers[[row, column]] = if text.is_some() { code as f64 } else { f64::NAN };
        }
    }

    fn encode_yes_no(&mut self, column: usize) -> bool {
        let value = |text: &str| {
            if cell::is_missing(text) {
                Some(f64::NAN)
            } else {
                cell::yes_or_no(text).map(f64::from)
            }
        };
        let Some(values) = self.texts(column).map(value).collect::<Option<Vec<_>>>() else {
            return false;
        };
        self.sheet.numbers.slice_mut(s![self.top.., column]).assign(&ndarray::aview1(&values));
        true
    }
}

/// The rows from `top` on and the ascending `columns`, in the same memory where the layout allows.
fn keep(numbers: Array2<f64>, top: usize, columns: &[usize]) -> Array2<f64> {
    let (shape, width) = ((numbers.nrows() - top, columns.len()), numbers.ncols());
    if !numbers.is_standard_layout() {
        return Array2::from_shape_fn(shape, |(row, at)| numbers[[top + row, columns[at]]]);
    }
    if columns.len() == width {
        return numbers.slice_move(s![top.., ..]);
    }
    let (mut cells, _) = numbers.into_raw_vec_and_offset();
    for row in 0..shape.0 {
        for (at, column) in columns.iter().enumerate() {
            cells[row * shape.1 + at] = cells[(top + row) * width + column];
        }
    }
    cells.truncate(shape.0 * shape.1);
    Array2::from_shape_vec(shape, cells).expect("the length fits")
}
