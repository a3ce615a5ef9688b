//! Sorts the columns of a table into labels, measurements and annotations.

use cladix_core::{Annotation, Partition, Table, Values};
use ndarray::{Array2, s};

use crate::columns::{self, Asked};
use crate::names::{is_unnamed, names_an_identifier};
use crate::sheet::{SAMPLE_CELLS, Sheet, is_text};
use crate::{
    BadCell, CellFault, Content, Doubt, Error, Misfit, Note, Options, Problem, Reading,
    TextColumns, cell, header, totals,
};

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

/// What becomes of a column.
enum Role {
    LeftOut,
    Annotation,
    Numbers,
    Categories,
}

impl<'a> Items<'a> {
    pub fn new(mut sheet: Sheet<'a>, has_header: bool, options: &Options) -> Result<Self, Error> {
        let mut top = usize::from(has_header);
        if has_header {
            header::drop_repeats(&mut sheet)?;
        }
        check_rows(&sheet, top)?;
        let mut labelled = header::has_labels(&sheet, top);
        totals::drop_rows(&mut sheet, top, labelled, options)?;
        check_rows(&sheet, top)?;
        let mut totals = Vec::new();
        if has_header {
            totals = totals::columns(&sheet, usize::from(labelled), options);
        }
        let mut options = options.clone();
        if options.transpose {
            // The totals become rows, which cannot stay as annotations.
            drop_total_columns(&mut sheet, &std::mem::take(&mut totals));
            top = usize::from(first_column_has_names(&mut sheet, top, labelled, &mut options));
            labelled = has_header;
            sheet.turn();
        }
        let names = sheet.column_names(top);
        let asked = columns::asked(&names, &options)?;
        let mut items = Self { sheet, top, names, label: None, asked };
        items.set_aside_totals(totals);
        items.label = match columns::label(&items.names, &options)? {
            Some(chosen) => chosen,
            None => items.guess_label(labelled, options.text_columns)?,
        };
        Ok(items)
    }

    fn set_aside_totals(&mut self, mut totals: Vec<usize>) {
        totals.retain(|&column| self.asked[column] == Asked::Nothing);
        for &column in &totals {
            self.asked[column] = Asked::SetAside;
        }
        if !totals.is_empty() {
            self.sheet.notes.push(Note::TotalColumns(self.names_of(&totals)));
        }
    }

    /// The column of labels. The first is `labelled` if it looks like one.
    fn guess_label(
        &self,
        labelled: bool,
        text_columns: TextColumns,
    ) -> Result<Option<usize>, Error> {
        let later = || (1..self.names.len()).find(|&column| self.identifies(column));
        if labelled && self.is_factor(0, text_columns) {
            return Ok(later());
        }
        if labelled && self.asked[0].may_label() {
            return Ok(later().filter(|_| self.repeats(0)).or(Some(0)));
        }
        if self.asked[0] == Asked::Nothing {
            header::refuse_row_numbers(&self.sheet, self.top, &self.names[0])?;
        }
        Ok(later())
    }

    fn names_of(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| self.names[column].clone()).collect()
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
        self.asked[column].may_label()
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
        let cell = self.sheet.text(row, column).into();
        let doubt = Doubt::Percent { cell, column: self.names[column].clone() };
        Err(Error::on_line(self.sheet.line(row, column), doubt))
    }

    pub fn labels(&self) -> Option<Vec<String>> {
        self.label.map(|column| self.texts(column).map(str::to_owned).collect())
    }

    pub fn annotation(&self, column: usize) -> Annotation {
        let cells = self.sheet.numbers.slice(s![self.top.., column]);
        let is_text_column =
            cells.iter().any(|&cell| is_text(cell)) || self.texts(column).any(cell::is_padded);
        let category =
            |row| (!self.sheet.is_blank(row, column)).then(|| self.sheet.text(row, column).into());
        let values = if is_text_column {
            Values::Categories(self.rows().map(category).collect())
        } else {
            Values::Numbers(cells.to_vec())
        };
        Annotation { name: self.names[column].clone(), values }
    }

    pub fn into_reading(mut self, options: &Options) -> Result<Reading, Error> {
        let mut used = Vec::new();
        let mut categories = Vec::new();
        let mut annotations = Vec::new();
        for (column, census) in self.census().into_iter().enumerate() {
            match self.settle(column, census, options.text_columns)? {
                Role::LeftOut => {}
                Role::Annotation => annotations.push(self.annotation(column)),
                Role::Numbers => used.push(column),
                Role::Categories => {
                    categories.push(used.len());
                    used.push(column);
                }
            }
        }
        if used.is_empty() {
            return Err(Doubt::NoNumbers.into());
        }
        let labels = self.labels();
        let names = self.names_of(&used);
        let label_column = self.label.map(|column| self.names[column].clone());
        let table = Table::new(keep(self.sheet.numbers, self.top, &used), labels, Some(names))?;
        let content = Content::Table { table, categories };
        Ok(Reading { annotations, label_column, notes: self.sheet.notes, ..content.into() })
    }

    /// Decides the role of a column, and turns its text into numbers if it is to be clustered.
    fn settle(
        &mut self,
        column: usize,
        census: Census,
        text_columns: TextColumns,
    ) -> Result<Role, Error> {
        let asked = self.asked[column];
        if asked == Asked::Ignore {
            return Ok(Role::LeftOut);
        }
        let is_set_aside = Some(column) == self.label || asked == Asked::SetAside;
        if is_set_aside || asked == Asked::Nothing && self.is_key(column) {
            return Ok(Role::Annotation);
        }
        if census.numbers + census.texts == 0 && asked == Asked::Nothing {
            self.sheet.notes.push(Note::EmptyColumn(self.names[column].clone()));
            return Ok(Role::LeftOut);
        }
        if census.texts == 0 && !census.infinite {
            self.refuse_mixed_percent(column)?;
            return Ok(Role::Numbers);
        }
        if self.holds_measurements(column, census) {
            return Err(self.bad_cell(column));
        }
        if text_columns == TextColumns::Categories {
            self.encode_categories(column);
            return Ok(Role::Categories);
        }
        let may_be_yes_no = asked == Asked::Cluster || text_columns == TextColumns::YesNo;
        if may_be_yes_no && self.encode_yes_no(column) {
            return Ok(Role::Numbers);
        }
        if asked == Asked::Cluster {
            return Err(Misfit::TextColumn(self.names[column].clone()).into());
        }
        Ok(Role::Annotation)
    }

    /// Whether the numbers of a column only tell the rows apart.
    fn is_key(&self, column: usize) -> bool {
        let cells = self.sheet.numbers.slice(s![self.top.., column]);
        header::is_numbering(&self.names[column], cells)
            || header::is_whole(cells) && cell::are_codes(self.sample(column))
    }

    fn census(&self) -> Vec<Census> {
        let mut census = vec![Census::default(); self.names.len()];
        let mut whole_rows = 0;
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
        for column in &mut census {
            column.numbers += whole_rows;
        }
        census
    }

    /// Whether a column with text in it was meant to hold numbers.
    fn holds_measurements(&self, column: usize, census: Census) -> bool {
        let spoilt = |text: &&str| {
            cell::is_measurement(text) || text.starts_with('#') && text.ends_with(['!', '?'])
        };
        // A few marks such as "ND" may outnumber the values.
        let marks = || {
            let rows = self.rows().filter(|&row| self.sheet.is_text(row, column));
            Partition::from_keys(rows.map(|row| self.sheet.text(row, column))).count()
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
        let text = self.sheet.text(row, column);
        let line = self.sheet.line(row, column);
        let is_from_workbook = self.sheet.separator().is_none();
        let fault = if text == cell::UNCALCULATED {
            CellFault::Uncalculated
        } else if row == self.top && self.sheet.numbers.row(row).iter().all(|cell| cell.is_nan()) {
            CellFault::RowOfText { lines_above: line - 1 }
        } else if is_from_workbook && cell::evidence(text).is_some() {
            CellFault::StoredAsText
        } else {
            CellFault::NotFinite
        };
        let label = self.label.map(|label| self.sheet.text(row, label).to_owned());
        let column = self.names[column].clone();
        Error::on_line(line, BadCell { text: text.into(), column, label, fault })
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

fn check_rows(sheet: &Sheet, top: usize) -> Result<(), Problem> {
    if sheet.height() > top { Ok(()) } else { Err(Problem::NoRows) }
}

fn drop_total_columns(sheet: &mut Sheet, totals: &[usize]) {
    if !totals.is_empty() {
        let names = totals.iter().map(|&column| sheet.text(0, column).to_owned()).collect();
        sheet.notes.push(Note::TotalColumns(names));
        sheet.forget(&[], totals);
    }
}

/// Whether the first column becomes the header when the sheet is turned. Naming it as the label asks
/// for that, and uses up the option.
fn first_column_has_names(
    sheet: &mut Sheet,
    top: usize,
    labelled: bool,
    options: &mut Options,
) -> bool {
    let corner = sheet.text(0, 0).to_owned();
    let names_it = |label: &mut String| top == 1 && label.trim().eq_ignore_ascii_case(&corner);
    if options.label.take_if(names_it).is_some() || labelled {
        return true;
    }
    let is_axis = options.label.is_none() && header::is_axis(sheet, top);
    if is_axis {
        sheet.notes.push(Note::AxisAsNames(corner));
    }
    is_axis
}

/// The rows from `top` on and the ascending `columns`, in the same memory where the layout allows.
fn keep(numbers: Array2<f64>, top: usize, columns: &[usize]) -> Array2<f64> {
    let shape = (numbers.nrows() - top, columns.len());
    let width = numbers.ncols();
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
