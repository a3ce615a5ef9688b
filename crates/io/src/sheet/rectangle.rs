//! The sheet itself.

use cladix_core::memory::{Bytes, zeros};
use cladix_core::{numbered, parallel};
use ndarray::Array2;

use super::margins::table_rows;
use super::notation;
use super::outline::{Outline, Shifted};
use super::tools::{self, Layout};
use super::values::{Parser, Seen, is_text};
use crate::cells::grid::{Grid, Stored, unguarded};
use crate::cells::markers::Markers;
use crate::cells::number::could_be_number;
use crate::directory::others;
use crate::{Doubt, Error, Note, Options, Problem};

/// A rectangle of cells, known both as text and as numbers.
pub struct Sheet<'a> {
    grid: Grid<'a>,
    /// The rows and columns of the grid that count.
    rows: Vec<Shifted>,
    columns: Vec<usize>,
    turned: bool,
    pub numbers: Array2<f64>,
    /// Whether the first row is one cell short, as R writes it.
    pub short_header: bool,
    /// The first row that has too few or too many cells. Only a triangle may have one.
    pub ragged: Option<Error>,
    /// What the tool that wrote the file is known to mean.
    pub layout: Option<Layout>,
    /// Whether some number has a currency or percent sign.
    pub has_units: bool,
    pub notes: Vec<Note>,
}

/// Rows and columns of a sheet, in the order that a reader expects.
pub struct Part {
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
}

impl Part {
    pub fn of_columns(sheet: &Sheet, columns: Vec<usize>) -> Self {
        Self { rows: (0..sheet.height()).collect(), columns }
    }
}

impl<'a> Sheet<'a> {
    pub fn new(mut grid: Grid<'a>, options: &Options) -> Result<Self, Error> {
        grid.rows.retain(|row| row.line as usize > options.skip.unwrap_or(0));
        if grid.rows.is_empty() {
            return Err(Problem::Empty.into());
        }
        let layout = if options.header == Some(false) { None } else { tools::recognise(&mut grid) };
        Bytes::of::<(usize, Shifted)>(grid.rows.len() as u128).check_available()?;
        let mut notes = Vec::new();
        let rows = table_rows(&grid, options, &mut notes);
        let outline = Outline::of(&grid, &rows);
        let short_header = outline.has_short_header();
        let ragged = outline.first_ragged(short_header);
        // Even a triangle fills more than this.
        if let Some(error) =
            ragged.clone().filter(|_| 3 * outline.cells() < rows.len() * outline.width)
        {
            return Err(error);
        }
        let mut sheet = Self {
            rows: outline.shifted(short_header, ragged.is_some()),
            columns: (0..outline.width).collect(),
            grid,
            turned: false,
            numbers: Array2::default((0, 0)),
            short_header,
            ragged,
            layout,
            has_units: false,
            notes,
        };
        let is_filled =
            |&column: &usize| (0..rows.len()).any(|row| !sheet.raw(row, column).is_empty());
        sheet.columns = (0..sheet.columns.len()).filter(is_filled).collect();
        if sheet.columns.is_empty() {
            return Err(Problem::Empty.into());
        }
        drop(rows);
        sheet.read_numbers(options)?;
        Ok(sheet)
    }

    /// The sheet, unless its rows differ in length.
    pub fn rectangular(self) -> Result<Self, Error> {
        self.ragged.clone().map_or(Ok(self), Err)
    }

    /// A copy of the cells that borrows nothing.
    pub fn detached(&self) -> Sheet<'static> {
        Sheet {
            grid: self.grid.clone().into_owned(),
            rows: self.rows.clone(),
            columns: self.columns.clone(),
            numbers: self.numbers.clone(),
            ragged: self.ragged.clone(),
            layout: None,
            notes: Vec::new(),
            turned: self.turned,
            short_header: self.short_header,
            has_units: self.has_units,
        }
    }

    /// What a workbook stores a cell as. The sheet must not be turned.
    pub fn stored(&self, row: usize, column: usize) -> Option<Stored> {
        let Shifted { row, shift } = self.rows[row];
        self.grid.stored(row, self.columns[column].checked_sub(shift)?)
    }

    pub fn height(&self) -> usize {
        self.numbers.nrows()
    }

    pub fn width(&self) -> usize {
        self.numbers.ncols()
    }

    pub fn separator(&self) -> Option<u8> {
        self.grid.separator
    }

    /// Whether cells of the file's first column were merged over several rows.
    pub fn has_merged_labels(&self) -> bool {
        self.grid.has_merged_labels && !self.turned
    }

    /// The place of a row among the file's rows or columns that are not empty, whatever was forgotten.
    pub fn origin(&self, row: usize) -> usize {
        if self.turned { self.columns[row] } else { self.rows[row].row }
    }

    /// The cell as its writer meant it.
    pub fn text(&self, row: usize, column: usize) -> &str {
        let (row, column) = if self.turned { (column, row) } else { (row, column) };
        unguarded(self.raw(row, column))
    }

    /// The header, or numbers if the first row of data is the `top` one.
    pub fn column_names(&self, top: usize) -> Vec<String> {
        match top {
            0 => numbered(self.width()),
            _ => (0..self.width()).map(|column| self.text(0, column).to_owned()).collect(),
        }
    }

    pub fn is_text(&self, row: usize, column: usize) -> bool {
        is_text(self.numbers[[row, column]])
    }

    /// Whether the cell is empty, or marked as missing.
    pub fn is_blank(&self, row: usize, column: usize) -> bool {
        self.numbers[[row, column]].is_nan() && !self.is_text(row, column)
    }

    /// Whether an empty line comes just before this row of the file.
    pub fn follows_gap(&self, row: usize) -> bool {
        self.grid.rows[self.rows[row].row].after_gap
    }

    pub fn line(&self, row: usize, column: usize) -> usize {
        self.grid.line(self.rows[if self.turned { column } else { row }].row)
    }

    /// The line of each of these `rows`.
    pub fn lines(&self, rows: &[usize]) -> Vec<usize> {
        rows.iter().map(|&row| self.line(row, 0)).collect()
    }

    /// Swaps rows and columns.
    pub fn turn(&mut self) {
        self.turned = !self.turned;
        self.numbers.swap_axes(0, 1);
    }

    /// Forgets all but a `part`, and notes what that leaves out.
    pub fn keep(&mut self, part: Part) {
        let rows = self.height() - part.rows.len();
        let columns = self.width() - part.columns.len();
        let leaves_out = rows + columns > 0;
        if leaves_out {
            self.notes.push(Note::AroundData { rows, columns });
        }
        if leaves_out || !part.columns.is_sorted() {
            self.select(part);
        }
    }

    /// Forgets these `rows` and `columns`, which are ascending.
    pub fn forget(&mut self, rows: &[usize], columns: &[usize]) {
        if !rows.is_empty() || !columns.is_empty() {
            let rows = others(self.height(), rows);
            self.select(Part { rows, columns: others(self.width(), columns) });
        }
    }

    /// Keeps just a `part`, in its order.
    pub fn select(&mut self, Part { rows, columns }: Part) {
        self.numbers = Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| {
            self.numbers[[rows[row], columns[column]]]
        });
        let (rows, columns) = if self.turned { (columns, rows) } else { (rows, columns) };
        self.rows = rows.into_iter().map(|row| self.rows[row]).collect();
        self.columns = columns.into_iter().map(|column| self.columns[column]).collect();
    }

    #[inline]
    fn raw(&self, row: usize, column: usize) -> &str {
        let Shifted { row, shift } = self.rows[row];
        let column = self.columns[column];
        if shift == 0 {
            return self.grid.cell(row, column);
        }
        // In a triangle, a label stays on the left.
        let label = self.grid.cell(row, 0);
        let stays = usize::from(
            self.ragged.is_some() && row != self.rows[0].row && !could_be_number(label),
        );
        match column {
            _ if column < stays => label,
            _ if column < shift + stays => "",
            _ => self.grid.cell(row, column - shift),
        }
    }

    fn read_numbers(&mut self, options: &Options) -> Result<(), Error> {
        let shape = (self.rows.len(), self.columns.len());
        let cell = |(row, column)| self.raw(row, column);
        let notation = notation::of(shape, cell, self.separator(), options).map_err(|place| {
            let doubt = Doubt::DecimalMark { cell: cell(place).into() };
            Error::on_line(self.line(place.0, place.1), doubt)
        })?;
        let parser = Parser { notation, markers: Markers::of(options) };
        let mut numbers = zeros(shape.0 as u128 * shape.1 as u128)?;
        let seen = self.parse(&parser, &mut numbers);
        self.numbers = Array2::from_shape_vec(shape, numbers).expect("the length fits");
        self.has_units = seen.units;
        if seen.flags {
            self.drop_flags(&parser);
        }
        parser.markers.blank(&mut self.numbers);
        Ok(())
    }

    fn parse(&self, parser: &Parser, numbers: &mut [f64]) -> Seen {
        let width = self.columns.len();
        let task_rows = 16_384usize.div_ceil(width);
        let threads = parallel::threads_for(40 * numbers.len());
        let tasks = (0..).step_by(task_rows).zip(numbers.chunks_mut(task_rows * width));
        let seen = parallel::map(threads, tasks, |(first, rows)| {
            let mut seen = Seen::default();
            for (row, numbers) in (first..).zip(rows.chunks_mut(width)) {
                self.parse_row(row, parser, numbers, &mut seen);
            }
            seen
        });
        seen.into_iter().fold(Seen::default(), Seen::with)
    }

    #[inline]
    fn parse_row(&self, at: usize, parser: &Parser, numbers: &mut [f64], seen: &mut Seen) {
        let Shifted { row, shift } = self.rows[at];
        let width = numbers.len();
        let is_as_in_grid =
            shift == 0 && self.grid.length(row) == width && self.columns[width - 1] < width;
        if is_as_in_grid {
            for (number, text) in numbers.iter_mut().zip(self.grid.cells(row)) {
                *number = parser.value(text, seen);
            }
        } else {
            for (column, number) in numbers.iter_mut().enumerate() {
                *number = parser.value(self.raw(at, column), seen);
            }
        }
    }

    /// Reads the numbers below the first row that have a flag or a footnote. Bare letters might be units,
    /// unless the file is a statistical office's; and beside no plain number, a cell might be a name.
    fn drop_flags(&mut self, parser: &Parser) {
        let places = || ndarray::indices(self.numbers.dim()).into_iter();
        let has_flags = self.layout.as_ref().is_some_and(|layout| layout.has_flags)
            || places().any(|(row, column)| self.raw(row, column) == ":");
        let mut flagged = Vec::new();
        for (column, cells) in self.numbers.columns().into_iter().enumerate() {
            if has_flags || cells.iter().skip(1).any(|cell| cell.is_finite()) {
                let texts = (1..cells.len()).filter(|&row| is_text(cells[row]));
                let value = |row| parser.flagged_value(self.raw(row, column), has_flags);
                flagged.extend(texts.filter_map(|row| Some(((row, column), value(row)?))));
            }
        }
        let Some(&((row, column), _)) = flagged.first() else { return };
        self.notes.push(Note::Flags { cells: flagged.len(), first: self.raw(row, column).into() });
        for (place, value) in flagged {
            self.numbers[place] = value;
        }
    }
}
