//! The table in a grid: without its margins and empty columns, and with its numbers read.

use cladix_core::memory::zeros;
use cladix_core::{numbered, parallel};
use ndarray::Array2;

use crate::cell::{self, Evidence, Notation};
use crate::grid::{Grid, unguarded};
use crate::margins::table_rows;
use crate::outline::{Outline, Shifted};
use crate::{Decimal, Doubt, Error, Note, Options, Problem};

/// Cells that are looked at to tell how numbers are written.
pub const SAMPLE_CELLS: usize = 20_000;
/// Marks a cell of text among the numbers. Missing cells are the usual NaN.
const TEXT: u64 = f64::NAN.to_bits() | 1;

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

pub fn is_text(number: f64) -> bool {
    number.to_bits() == TEXT
}

impl<'a> Sheet<'a> {
    pub fn new(mut grid: Grid<'a>, options: &Options) -> Result<Self, Error> {
        grid.rows.retain(|row| row.line as usize > options.skip.unwrap_or(0));
        if grid.rows.is_empty() {
            return Err(Problem::Empty.into());
        }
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
            notes,
        };
        let is_filled =
            |&column: &usize| (0..rows.len()).any(|row| !sheet.raw(row, column).is_empty());
        sheet.columns = (0..sheet.columns.len()).filter(is_filled).collect();
        if sheet.columns.is_empty() {
            return Err(Problem::Empty.into());
        }
        sheet.numbers = sheet.parse(sheet.notation(options)?)?;
        Ok(sheet)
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
        let others = |count: usize, gone: &[usize]| {
            (0..count).filter(|at| gone.binary_search(at).is_err()).collect()
        };
        self.select(Part {
            rows: others(self.height(), rows),
            columns: others(self.width(), columns),
        });
    }

    fn select(&mut self, Part { rows, columns }: Part) {
        self.numbers = Array2::from_shape_fn((rows.len(), columns.len()), |(row, column)| {
            self.numbers[[rows[row], columns[column]]]
        });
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
            self.ragged.is_some() && row != self.rows[0].row && !cell::could_be_number(label),
        );
        match column {
            _ if column < stays => label,
            _ if column < shift + stays => "",
            _ => self.grid.cell(row, column - shift),
        }
    }

    fn notation(&self, options: &Options) -> Result<Notation, Error> {
        if let Some(decimal) = options.decimal {
            return Ok(Notation { decimal, grouping: true });
        }
        let plain = Notation { decimal: Decimal::Point, grouping: false };
        let Some(separator) = self.grid.separator else { return Ok(plain) };
        let Marks { clear: [points, commas], unclear: [point, comma] } = self.marks();
        if points + commas > 0 {
            let decimal = if commas > points { Decimal::Comma } else { Decimal::Point };
            return Ok(Notation { decimal, grouping: points.min(commas) == 0 });
        }
        // Where semicolons separate, a point is as likely to group thousands.
        if let Some((row, column)) = comma.or(point.filter(|_| separator == b';')) {
            let doubt = Doubt::DecimalMark { cell: self.raw(row, column).into() };
            return Err(Error::on_line(self.line(row, column), doubt));
        }
        Ok(plain)
    }

    fn marks(&self) -> Marks {
        let mut marks = Marks::default();
        let rows = self.rows.len();
        let columns = self.columns.len().min(SAMPLE_CELLS / 4);
        for row in (0..rows).step_by((rows * columns / SAMPLE_CELLS).max(1)) {
            for column in 0..columns {
                marks.count(self.raw(row, column), (row, column));
            }
        }
        marks
    }

    fn parse(&self, notation: Notation) -> Result<Array2<f64>, Error> {
        let (height, width) = (self.rows.len(), self.columns.len());
        let mut numbers = zeros(height as u128 * width as u128)?;
        let task_rows = 16_384usize.div_ceil(width);
        let threads = parallel::threads_for(40 * numbers.len());
        let tasks = (0..).step_by(task_rows).zip(numbers.chunks_mut(task_rows * width));
        parallel::for_each(threads, tasks, |(first, rows)| {
            for (row, numbers) in (first..).zip(rows.chunks_mut(width)) {
                self.parse_row(row, notation, numbers);
            }
        });
        Ok(Array2::from_shape_vec((height, width), numbers).expect("the length fits"))
    }

    #[inline]
    fn parse_row(&self, at: usize, notation: Notation, numbers: &mut [f64]) {
        let value = |text: &str| {
            cell::number(text, notation).unwrap_or_else(|| {
                if cell::is_missing(text) { f64::NAN } else { f64::from_bits(TEXT) }
            })
        };
        let Shifted { row, shift } = self.rows[at];
        let width = numbers.len();
        let is_as_in_grid =
            shift == 0 && self.grid.length(row) == width && self.columns[width - 1] < width;
        if is_as_in_grid {
            for (number, text) in numbers.iter_mut().zip(self.grid.cells(row)) {
                *number = value(text);
            }
        } else {
            for (column, number) in numbers.iter_mut().enumerate() {
                *number = value(self.raw(at, column));
            }
        }
    }
}

/// What a sample of cells says of the point, and of the comma.
#[derive(Default)]
struct Marks {
    /// The cells in which it can only mark decimals.
    clear: [usize; 2],
    /// The first cell in which it may also group thousands.
    unclear: [Option<(usize, usize)>; 2],
}

impl Marks {
    fn count(&mut self, cell: &str, place: (usize, usize)) {
        match cell::evidence(cell) {
            Some(Evidence::For(decimal)) => self.clear[decimal as usize] += 1,
            Some(Evidence::Unclear(mark)) => _ = self.unclear[mark as usize].get_or_insert(place),
            None => {}
        }
    }
}
