//! Tells the rows of a table from the titles, comments and footnotes around them.

use std::ops::Range;

use crate::cells::grid::Grid;
use crate::cells::markers::is_missing;
use crate::cells::number::could_be_number;
use crate::{Note, Options};

/// The rows that are not titles, comments or footnotes.
pub fn table_rows(grid: &Grid, options: &Options, notes: &mut Vec<Note>) -> Vec<usize> {
    let count = grid.rows.len();
    let rows = Rows { grid, count, width: usual((0..count).rev().map(|row| grid.length(row))) };
    let start = if options.skip.is_some() { 0 } else { rows.titles(options) };
    let end = rows.first_footnote(start);
    if start > 0 {
        notes.push(Note::Titles(rows.first_cells(0..start)));
    }
    if end < count {
        notes.push(Note::Footnotes(rows.first_cells(end..count)));
    }
    let comment_rows: Vec<_> = (start..end).filter(|&row| rows.is_comment(row)).collect();
    let mut data: Vec<_> = (start..end).collect();
    if !comment_rows.is_empty() {
        data.retain(|&row| !rows.is_comment(row));
    }
    // A label may begin as a comment does, so comments among the rows are not dropped unseen.
    let first_line = grid.line(start.min(count - 1));
    let mut comments: Vec<_> = grid.comments.iter().map(|&line| line as usize).collect();
    comments.retain(|&line| line > first_line);
    comments.extend(comment_rows.iter().map(|&row| grid.line(row)));
    if !comments.is_empty() {
        notes.push(Note::Comments(comments));
    }
    if data.is_empty() { comment_rows } else { data }
}

/// The rows of a grid, beside the table that most of them make.
struct Rows<'a> {
    grid: &'a Grid<'a>,
    count: usize,
    /// The usual number of cells.
    width: usize,
}

impl Rows<'_> {
    /// How many rows stand above the table.
    fn titles(&self, options: &Options) -> usize {
        let grid = self.grid;
        let thin = (0..self.count - 1).take_while(|&row| self.is_thin(row)).count();
        // Above a row of names anything thin is a title. Above data, a thin row may be data with gaps.
        let has_names = options.header == Some(true)
            || grid.cells(thin).skip(1).any(|cell| !is_missing(cell)) && !self.has_number(thin);
        let is_title = |&row: &usize| {
            let gap_follows = (row..thin).any(|row| grid.rows[row + 1].after_gap);
            has_names
                || self.is_lone_text(row)
                || gap_follows && !could_be_number(grid.cell(row, 0))
        };
        (0..thin).take_while(is_title).count()
    }

    /// Where a table that begins at `start` ends. Without a gap before it, a short last row is the
    /// mark of a file that was cut off.
    fn first_footnote(&self, start: usize) -> usize {
        let is_loose = |&row: &usize| {
            let filled = self.filled(row);
            self.width > 1 && filled <= 2 && filled < self.width && !self.has_number(row)
        };
        let loose = (start + 2..self.count).rev().take_while(is_loose);
        loose.filter(|&row| self.grid.rows[row].after_gap).last().unwrap_or(self.count)
    }

    /// Whether a row, which is not the last, has too few cells for the table.
    fn is_thin(&self, row: usize) -> bool {
        let Self { grid, count, width } = *self;
        let length = grid.length(row);
        let gap_follows = grid.rows[row + 1].after_gap;
        let is_sparse = (length >= width || gap_follows)
            && 2 * self.filled(row) <= width
            && grid.cell(row, width - 1).is_empty();
        // One cell short, a row is R's header unless another header follows it.
        let is_above_header = length < width
            && row + 2 < count
            && !self.has_number(row + 1)
            && (gap_follows || self.has_number(row + 2));
        width > 1
            && !self.begins_triangle(row)
            && (length + 1 < width || is_sparse || is_above_header)
    }

    /// In a lower triangle, short rows are data.
    fn begins_triangle(&self, first: usize) -> bool {
        let grows = |cells: &dyn Fn(usize) -> usize| {
            (first..self.count - 1).all(|row| cells(row) + 1 == cells(row + 1))
        };
        first + 2 < self.count
            && (grows(&|row| self.grid.length(row)) || grows(&|row| self.filled(row)))
    }

    fn is_comment(&self, row: usize) -> bool {
        self.grid.length(row) != self.width
            && self.grid.cell(row, 0).starts_with('#')
            && !is_missing(self.grid.cell(row, 0))
    }

    fn is_lone_text(&self, row: usize) -> bool {
        self.filled(row) == 1 && !self.grid.cell(row, 0).is_empty() && !self.has_number(row)
    }

    fn filled(&self, row: usize) -> usize {
        self.grid.cells(row).filter(|cell| !cell.is_empty()).count()
    }

    fn has_number(&self, row: usize) -> bool {
        self.grid.cells(row).any(could_be_number)
    }

    fn first_cells(&self, rows: Range<usize>) -> Vec<String> {
        let first = |row| self.grid.cells(row).find(|cell| !cell.is_empty()).unwrap_or_default();
        rows.map(first).map(String::from).collect()
    }
}

/// The commonest of some row lengths near the top; the first one on a tie.
pub fn usual(lengths: impl Iterator<Item = usize>) -> usize {
    let lengths: Vec<_> = lengths.take(200).collect();
    let count = |length: &usize| lengths.iter().filter(|&other| other == length).count();
    lengths.iter().rev().copied().max_by_key(count).unwrap_or(0)
}
