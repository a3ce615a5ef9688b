//! Whether the rows of a table make a rectangle, a triangle or neither.

use super::margins::usual;
use crate::cells::grid::Grid;
use crate::cells::number::could_be_number;
use crate::{Error, Flaw};

/// A row of the grid, and how far it is shifted right.
#[derive(Clone, Copy)]
pub struct Shifted {
    pub row: usize,
    pub shift: usize,
}

/// The lengths of the rows of a table.
pub struct Outline<'a> {
    grid: &'a Grid<'a>,
    rows: &'a [usize],
    /// The most cells in use. A separator that ends some lines makes no column.
    pub width: usize,
}

impl<'a> Outline<'a> {
    pub fn of(grid: &'a Grid, rows: &'a [usize]) -> Self {
        let mut width = 0;
        for &row in rows {
            if grid.length(row) > width {
                let last_used = grid.cells(row).rposition(|cell| !cell.is_empty());
                width = width.max(last_used.map_or(0, |last| last + 1));
            }
        }
        Self { grid, rows, width }
    }

    fn length(&self, row: usize) -> usize {
        self.grid.length(row).min(self.width)
    }

    pub fn cells(&self) -> usize {
        self.rows.iter().map(|&row| self.length(row)).sum()
    }

    pub fn has_short_header(&self) -> bool {
        let first = self.rows[0];
        let second_length = self.rows.get(1).map_or(self.width, |&row| self.length(row));
        let heads_triangle = || {
            second_length == 2
                && self.rows.len() > 2
                && !self.grid.cells(first).any(could_be_number)
        };
        self.length(first) + 1 == self.width && (second_length == self.width || heads_triangle())
    }

    pub fn first_ragged(&self, short_header: bool) -> Option<Error> {
        let lengths = self.rows.iter().map(|&row| self.length(row));
        let usual = if short_header { self.width } else { usual(lengths) };
        let body = &self.rows[usize::from(short_header)..];
        let &row = body.iter().find(|&&row| self.length(row) != usual)?;
        Some(Error::on_line(self.grid.line(row), Flaw::Ragged { cells: self.length(row), usual }))
    }

    /// Rows that each lose a cell are an upper triangle, whose values belong on the right, as the
    /// names of a short header do.
    pub fn shifted(&self, short_header: bool, is_ragged: bool) -> Vec<Shifted> {
        let loses_a_cell = |two: &[usize]| self.grid.length(two[0]) == self.grid.length(two[1]) + 1;
        let shrinks =
            is_ragged && self.rows.len() > 2 && self.rows[1..].windows(2).all(loses_a_cell);
        let shifted = |&row: &usize| {
            let moves = shrinks || short_header && row == self.rows[0];
            Shifted { row, shift: if moves { self.width - self.length(row) } else { 0 } }
        };
        self.rows.iter().map(shifted).collect()
    }
}
