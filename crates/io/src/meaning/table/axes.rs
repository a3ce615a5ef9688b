//! Finds the block of numbers in a sheet, and the names and annotations on both of its axes.

use ndarray::s;

use super::content::{Census, is_key};
use super::{statistics, totals};
use crate::cells::text::{is_spoilt_number, withholds_a_value};
use crate::directory::same_name;
use crate::meaning::columns::{
    SAMPLE_ROWS, all_different, counts_rows, is_even, is_whole, mostly_numbers, name_groups,
};
use crate::meaning::names::{is_unnamed, names_a_time, names_an_identifier};
use crate::sheet::{Part, Sheet, is_text};
use crate::{Error, Flaw, Note, Options, Problem};

/// A sheet with its items in rows.
pub struct Axes<'a> {
    pub sheet: Sheet<'a>,
    /// The first row below the names.
    pub top: usize,
    /// The [origin](Sheet::origin) of the first row of data, though that may have been skipped since.
    pub first_origin: usize,
    /// The column that seems to hold labels.
    pub label: Option<usize>,
    /// Whether the option for the labels was taken for the names of a turned table.
    pub has_used_label: bool,
    /// The rows that describe the columns, ascending.
    pub describing_rows: Vec<usize>,
    /// The columns that describe the rows, though they may hold numbers.
    pub describing_columns: Vec<usize>,
    /// The columns that sum up the others.
    pub totals: Vec<usize>,
}

impl<'a> Axes<'a> {
    pub fn of(mut sheet: Sheet<'a>, has_header: bool, options: &Options) -> Result<Self, Error> {
        let top = usize::from(has_header);
        let first_origin = sheet.origin(0) + top;
        if has_header {
            drop_repeated_headers(&mut sheet)?;
        }
        check_rows(&sheet, top)?;
        let labelled = has_labels(&sheet, top);
        statistics::drop_from(&mut sheet, top, usize::from(labelled), options)?;
        totals::drop_rows(&mut sheet, top, labelled, options)?;
        check_rows(&sheet, top)?;
        let totals = if has_header {
            totals::columns(&sheet, usize::from(labelled), options)
        } else {
            Vec::new()
        };
        let mut axes = Self {
            sheet,
            top,
            first_origin,
            label: labelled.then_some(0),
            has_used_label: false,
            describing_rows: Vec::new(),
            describing_columns: Vec::new(),
            totals,
        };
        if options.transpose {
            axes.turn(options);
        } else {
            axes.follow_layout();
            axes.find_describing_rows();
        }
        Ok(axes)
    }

    /// Marks what the tool that wrote the file is known to put beside its numbers.
    fn follow_layout(&mut self) {
        let Some(layout) = &self.sheet.layout else { return };
        let sheet = &self.sheet;
        let columns = (0..sheet.width()).filter(|_| layout.header == Some(sheet.line(0, 0)));
        let name = |column: usize| sheet.text(0, column).to_owned();
        self.label =
            columns.clone().find(|&column| layout.label == Some(name(column))).or(self.label);
        self.describing_columns =
            columns.filter(|&column| layout.columns.contains(&name(column))).collect();
        if !layout.lines.is_empty() {
            let rows = self.top..sheet.height();
            self.describing_rows =
                rows.filter(|&row| layout.lines.contains(&sheet.line(row, 0))).collect();
        }
        let rows = self.describing_rows.len();
        let columns: Vec<_> = self.describing_columns.iter().map(|&column| name(column)).collect();
        if rows + columns.len() > 0 {
            let note = Note::Layout { tool: layout.tool, columns, rows };
            self.sheet.notes.push(note);
        }
    }

    /// Rows of text just below the names hold units, questions or groups.
    fn find_describing_rows(&mut self) {
        if self.top == 0 || !self.describing_rows.is_empty() {
            return;
        }
        let sheet = &self.sheet;
        let is_wordy = |&row: &usize| sheet.numbers.row(row).iter().all(|cell| cell.is_nan());
        let first_data = 1 + (1..sheet.height().min(SAMPLE_ROWS)).take_while(is_wordy).count();
        if first_data == 1 {
            return;
        }
        let body = sheet.numbers.slice(s![first_data..sheet.height().min(SAMPLE_ROWS), ..]);
        let numeric: Vec<_> =
            (0..sheet.width()).filter(|&at| mostly_numbers(body.column(at))).collect();
        let rows = (1..first_data).take_while(|&row| self.describes(row, &numeric));
        self.describing_rows = rows.collect();
        if !self.describing_rows.is_empty() {
            let note = Note::DescribingRows(sheet.lines(&self.describing_rows));
            self.sheet.notes.push(note);
        }
    }

    /// Whether a `row` without numbers is no item whose values were withheld, as `Oslo,pending,pending` is.
    fn describes(&self, row: usize, numeric: &[usize]) -> bool {
        let sheet = &self.sheet;
        let filled = numeric.iter().filter(|&&column| sheet.is_text(row, column));
        let texts: Vec<_> = filled.map(|&column| sheet.text(row, column)).collect();
        let is_no_label = |label: &str| {
            label.is_empty()
                || label.starts_with('#')
                || same_name(label.trim_end_matches('s'), "unit")
        };
        let is_no_item = match self.label {
            // Below several rows of names, pandas gives the name of its index a row.
            Some(_) if row > 1 && (1..sheet.width()).all(|at| sheet.text(row, at).is_empty()) => {
                true
            }
            Some(column) => is_no_label(sheet.text(row, column)),
            None => texts.len() > 1,
        };
        let differ = texts.iter().any(|text| *text != texts[0]);
        let is_withheld = |text: &&str| is_spoilt_number(text) && !matches!(*text, "nm" | "nM");
        (is_no_item || differ) && !texts.iter().any(is_withheld) && !numeric.is_empty()
    }

    fn turn(&mut self, options: &Options) {
        // The totals would become rows, which cannot stay as annotations.
        let totals = std::mem::take(&mut self.totals);
        if !totals.is_empty() {
            let names =
                totals.iter().map(|&column| self.sheet.text(0, column).to_owned()).collect();
            self.sheet.notes.push(Note::TotalColumns(names));
            self.sheet.forget(&[], &totals);
        }
        self.follow_layout();
        let names = self.column_of_names(options);
        self.find_describing_columns(names);
        if let Some(column) = names.filter(|&column| column > 0) {
            self.put_first(column);
        }
        self.sheet.turn();
        self.label = (self.top == 1).then_some(0);
        self.top = usize::from(names.is_some());
        std::mem::swap(&mut self.describing_rows, &mut self.describing_columns);
        let is_item = |row: &usize| !self.describing_rows.contains(row);
        let first_item = (self.top..self.sheet.height()).find(is_item);
        self.first_origin = first_item.map_or(0, |row| self.sheet.origin(row));
    }

    /// The column that becomes the header when the sheet is turned. Naming it as the label asks for that.
    fn column_of_names(&mut self, options: &Options) -> Option<usize> {
        let sheet = &self.sheet;
        let is_named = |&column: &usize| {
            let is_no_item = column == 0 || !mostly_numbers(sheet.numbers.slice(s![1.., column]));
            options
                .label
                .as_ref()
                .is_some_and(|label| same_name(label, sheet.text(0, column)) && is_no_item)
        };
        let named =
            (0..sheet.width()).filter(|_| self.top == 1 && options.label.is_some()).find(is_named);
        self.has_used_label = named.is_some();
        let rows = self.top..sheet.height();
        let texts = |column: usize| rows.clone().map(move |row| sheet.text(row, column));
        let tells_apart = |&column: &usize| {
            rows.clone().all(|row| sheet.is_text(row, column)) && all_different(texts(column))
        };
        let later = || (1..sheet.width()).filter(|_| rows.len() > 2).find(tells_apart);
        let seeming = self.label.filter(|&column| !name_groups(texts(column)));
        let names = named.or(seeming).or_else(later).or(self.label);
        if names.is_none() && options.label.is_none() && is_axis(sheet, self.top) {
            let note = Note::AxisAsNames(sheet.text(0, 0).into());
            self.sheet.notes.push(note);
            return Some(0);
        }
        names
    }

    /// Columns of text and of identifiers, beside the `names`, describe the features and are no items.
    fn find_describing_columns(&mut self, names: Option<usize>) {
        let sheet = &self.sheet;
        let has_number = |&row: &usize| sheet.numbers.row(row).iter().any(|cell| !cell.is_nan());
        let is_data = |row: &usize| has_number(row) && !self.describing_rows.contains(row);
        let rows: Vec<_> = (self.top..sheet.height()).filter(is_data).collect();
        let censuses = Census::of_columns(sheet, &rows);
        let describes = |&column: &usize| {
            let census = censuses[column];
            let name = if self.top == 1 { sheet.text(0, column) } else { "" };
            // An item may be called "ID 7", but no column of identifiers is.
            let may_be_key = !name.is_empty() && !name.contains(|c: char| c.is_ascii_digit());
            census.texts > 0 && !census.is_of_measurements(sheet, rows.iter().copied(), column)
                || may_be_key && is_key(sheet, self.top, column, name)
        };
        let is_open =
            |column: &usize| Some(*column) != names && !self.describing_columns.contains(column);
        let found: Vec<_> = (0..sheet.width()).filter(is_open).filter(describes).collect();
        if !found.is_empty() {
            let all_names = sheet.column_names(self.top);
            let note =
                Note::DescribingColumns(found.iter().map(|&at| all_names[at].clone()).collect());
            self.sheet.notes.push(note);
        }
        self.describing_columns.extend(found);
        self.describing_columns.retain(|&column| Some(column) != names);
        self.describing_columns.sort_unstable();
    }

    fn put_first(&mut self, column: usize) {
        let mut columns: Vec<_> = (0..self.sheet.width()).collect();
        columns[..=column].rotate_right(1);
        self.sheet.select(Part::of_columns(&self.sheet, columns));
        for before in self.describing_columns.iter_mut().filter(|at| **at < column) {
            *before += 1;
        }
    }
}

fn check_rows(sheet: &Sheet, top: usize) -> Result<(), Problem> {
    if sheet.height() > top { Ok(()) } else { Err(Problem::NoRows) }
}

/// Drops the copies of the header that join stacked tables or pages.
///
/// # Errors
/// After a gap, a row begins as the header does but goes on otherwise.
fn drop_repeated_headers(sheet: &mut Sheet) -> Result<(), Error> {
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
    let is_wordy = !mostly_numbers(cells) && cells.iter().any(|&cell| is_text(cell));
    let is_withheld = || {
        let mut texts = (top..sheet.height()).filter(|&row| sheet.is_text(row, 0));
        texts.all(|row| withholds_a_value(sheet.text(row, 0)))
            && cells.iter().any(|cell| cell.is_finite())
    };
    sheet.width() > 1 && (by_name || numbered || is_wordy && !is_withheld())
}

/// Whether a first column is the axis along which the others were measured, such as years.
fn is_axis(sheet: &Sheet, top: usize) -> bool {
    let cells = sheet.numbers.slice(s![top.., 0]).to_vec();
    let is_time = names_a_time(sheet.text(0, 0));
    top > 0
        && cells.len() > 2
        && sheet.width() > 2
        && (is_even(&cells) || is_time && cells.is_sorted_by(|a, b| a < b))
}
