//! The table in a grid: without its margins and empty columns, and with its numbers read.

use cladix_core::memory::zeros;
use cladix_core::{counted, parallel};
use ndarray::Array2;

use crate::cell::{self, Evidence, Notation};
use crate::error::quoted;
use crate::grid::{Grid, unguarded};
use crate::margins::{table_rows, usual};
use crate::shapes::Part;
use crate::{Decimal, Error, Options};

/// Cells that are looked at to tell how numbers are written.
pub const SAMPLE_CELLS: usize = 20_000;
/// Marks a cell of text among the numbers. Missing cells are the usual NaN.
const TEXT: u64 = f64::NAN.to_bits() | 1;

/// A rectangle of cells, known both as text and as numbers.
pub struct Sheet<'a> {
    grid: Grid<'a>,
    /// The rows and columns of the grid that count, and how far each row is shifted right.
    rows: Vec<(usize, usize)>,
    columns: Vec<usize>,
    turned: bool,
    pub numbers: Array2<f64>,
    /// Whether the first row is one cell short, as R writes it.
    pub short_header: bool,
    /// The first row that has too few or too many cells. Only a triangle may have one.
    pub ragged: Option<Error>,
    pub notes: Vec<String>,
}

pub fn is_text(number: f64) -> bool {
    number.to_bits() == TEXT
}

impl<'a> Sheet<'a> {
    pub fn new(mut grid: Grid<'a>, options: &Options) -> Result<Self, Error> {
        grid.rows.retain(|row| row.line as usize > options.skip.unwrap_or(0));
        if grid.rows.is_empty() {
            return Err(Error::invalid("there is nothing in it"));
        }
        let mut notes = Vec::new();
        let rows = table_rows(&grid, options, &mut notes);
        // A separator that ends some lines makes no column.
        let used = |&row: &usize| {
            grid.cells(row).rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
        };
        let widen = |width: usize, row: &usize| {
            if grid.length(*row) > width { width.max(used(row)) } else { width }
        };
        let width = rows.iter().fold(0, widen);
        let length = |row: usize| grid.length(row).min(width);
        let body = rows.get(1).map_or(width, |&row| length(row));
        let short_header = length(rows[0]) + 1 == width
            && (body == width
                || body == 2 && rows.len() > 2 && !grid.cells(rows[0]).any(cell::could_be_number));
        let usual = if short_header { width } else { usual(rows.iter().map(|&row| length(row))) };
        let ragged = rows[usize::from(short_header)..]
            .iter()
            .find(|&&row| length(row) != usual)
            .map(|&row| {
                let message = format!(
                    "this row has {}, but the others have {usual}",
                    counted(length(row), "cell")
                );
                Error::invalid(message).at(grid.line(row))
            });
        let cells: usize = rows.iter().map(|&row| length(row)).sum();
        if let Some(error) = ragged.clone().filter(|_| 3 * cells < rows.len() * width) {
            return Err(error);
        }

        // Rows that each lose a cell are an upper triangle, whose values belong on the right.
        let shrinks = ragged.is_some()
            && rows.len() > 2
            && rows[1..].windows(2).all(|two| grid.length(two[0]) == grid.length(two[1]) + 1);
        let shift = |at: usize, row: usize| {
            if shrinks || (at == 0 && short_header) { width - length(row) } else { 0 }
        };
        let rows: Vec<_> =
            rows.iter().enumerate().map(|(at, &row)| (row, shift(at, row))).collect();
        let columns = (0..width).collect();
        let mut sheet = Self {
            grid,
            rows,
            columns,
            turned: false,
            numbers: Array2::default((0, 0)),
            short_header,
            ragged,
            notes,
        };
        let filled = (0..width)
            .filter(|&column| (0..sheet.rows.len()).any(|row| !sheet.raw(row, column).is_empty()));
        sheet.columns = filled.collect();
        if sheet.columns.is_empty() {
            return Err(Error::invalid("there is nothing in it"));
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

    pub fn is_text(&self, row: usize, column: usize) -> bool {
        is_text(self.numbers[[row, column]])
    }

    /// Whether the cell is empty, or marked as missing.
    pub fn is_blank(&self, row: usize, column: usize) -> bool {
        self.numbers[[row, column]].is_nan() && !self.is_text(row, column)
    }

    /// Whether an empty line comes just before this row of the file.
    pub fn follows_gap(&self, row: usize) -> bool {
        self.grid.rows[self.rows[row].0].after_gap
    }

    pub fn line(&self, row: usize, column: usize) -> usize {
        self.grid.line(self.rows[if self.turned { column } else { row }].0)
    }

    /// Swaps rows and columns.
    pub fn turn(&mut self) {
        self.turned = !self.turned;
        self.numbers.swap_axes(0, 1);
    }

    /// Forgets all but a `part`, and notes what that leaves out.
    pub fn keep(&mut self, Part { rows, columns }: Part) {
        let left_out = (self.height() - rows.len(), self.width() - columns.len());
        if left_out != (0, 0) {
            self.notes.push(format!(
                "left out {} and {} around the data",
                counted(left_out.0, "row"),
                counted(left_out.1, "column")
            ));
        }
        if left_out != (0, 0) || !columns.is_sorted() {
            self.select(Part { rows, columns });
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
        let ((row, shift), column) = (self.rows[row], self.columns[column]);
        if shift == 0 {
            return self.grid.cell(row, column);
        }
        // In a triangle, a label stays on the left.
        let label = self.grid.cell(row, 0);
        let stays = usize::from(
            self.ragged.is_some() && row != self.rows[0].0 && !cell::could_be_number(label),
        );
        match column {
            _ if column < stays => label,
            _ if column < shift + stays => "",
            _ => self.grid.cell(row, column - shift),
        }
    }

    fn notation(&self, options: &Options) -> Result<Notation, Error> {
        if let Some(decimal) =
            options.decimal.or(self.grid.separator.is_none().then_some(Decimal::Point))
        {
            return Ok(Notation { decimal, grouping: options.decimal.is_some() });
        }
        let (mut clear, mut unclear) = ([0; 2], [None; 2]);
        let (rows, columns) = (self.rows.len(), self.columns.len().min(SAMPLE_CELLS / 4));
        for row in (0..rows).step_by((rows * columns / SAMPLE_CELLS).max(1)) {
            for column in 0..columns {
                match cell::evidence(self.raw(row, column)) {
                    Some(Evidence::For(decimal)) => clear[decimal as usize] += 1,
                    Some(Evidence::Unclear(mark)) => {
                        unclear[mark as usize] = unclear[mark as usize].or(Some((row, column)))
                    }
                    None => {}
                }
            }
        }
        let ([points, commas], [point, comma]) = (clear, unclear);
        if points + commas > 0 {
            let decimal = if commas > points { Decimal::Comma } else { Decimal::Point };
            return Ok(Notation { decimal, grouping: points.min(commas) == 0 });
        }
        // Where semicolons separate, a point is as likely to group thousands.
        if let Some((row, column)) = comma.or(point.filter(|_| self.grid.separator == Some(b';'))) {
            let cell = quoted(self.raw(row, column));
            let message = format!(
                "{cell} may have decimals or thousands; give --decimal point or --decimal comma"
            );
            return Err(Error::ambiguous(message).at(self.line(row, column)));
        }
        Ok(Notation { decimal: Decimal::Point, grouping: false })
    }

    fn parse(&self, notation: Notation) -> Result<Array2<f64>, Error> {
        let shape = (self.rows.len(), self.columns.len());
        let mut numbers = zeros(shape.0 as u128 * shape.1 as u128)?;
        let task_rows = 16_384usize.div_ceil(shape.1.max(1));
        let threads = parallel::threads_for(40 * numbers.len());
        let tasks = (0..).step_by(task_rows).zip(numbers.chunks_mut(task_rows * shape.1.max(1)));
        let value = |text: &str| {
            cell::number(text, notation).unwrap_or_else(|| {
                if cell::is_missing(text) { f64::NAN } else { f64::from_bits(TEXT) }
            })
        };
        parallel::for_each(threads, tasks, |(first, rows)| {
            for (row, numbers) in (first..).zip(rows.chunks_mut(shape.1)) {
                let (own, shift) = self.rows[row];
                if shift == 0
                    && self.grid.length(own) == shape.1
                    && self.columns[shape.1 - 1] < shape.1
                {
                    numbers
                        .iter_mut()
                        .zip(self.grid.cells(own))
                        .for_each(|(number, text)| *number = value(text));
                } else {
                    numbers
                        .iter_mut()
                        .enumerate()
                        .for_each(|(column, number)| *number = value(self.raw(row, column)));
                }
            }
        });
        Ok(Array2::from_shape_vec(shape, numbers).expect("the length fits"))
    }
}
