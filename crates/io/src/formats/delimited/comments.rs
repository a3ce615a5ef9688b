//! Lines that begin as comments do, but belong to the table.

use super::split::split;
use crate::bytes::text::lines;
use crate::cells::grid::{Grid, Row};
use crate::cells::markers::is_missing;
use crate::cells::number::could_be_number;

/// A comment that is a full row, with numbers where the table has them, is an item such as `# 1 Oak St`.
pub fn restore_rows<'a>(grid: &mut Grid<'a>, text: &'a str, separator: u8) {
    // Between blanks, the words of any remark would be cells.
    if grid.comments.is_empty() || grid.rows.is_empty() || separator == b' ' {
        return;
    }
    let model: Vec<_> = grid.cells(grid.rows.len() / 2).map(could_be_number).collect();
    if model[0] {
        return;
    }
    let mut numbered = (1..).zip(lines(text));
    let rows_before = grid.rows.len();
    for line in std::mem::take(&mut grid.comments) {
        let comment = numbered.find(|&(number, _)| number == line).map_or("", |(_, text)| text);
        match as_row(comment, separator).filter(|row| is_like(row, &model)) {
            Some(row) => {
                let row = adopt(grid, row, line);
                grid.rows.push(row);
            }
            None => grid.comments.push(line),
        }
    }
    if grid.rows.len() > rows_before {
        grid.rows.sort_by_key(|row| row.line);
    }
}

/// The cells of one line, which the splitter would pass over if it saw the line's start.
fn as_row(line: &str, separator: u8) -> Option<Grid<'static>> {
    let (label, rest) = line.split_once(char::from(separator))?;
    let quoted = format!("\"{}\"{}{rest}", label.replace('"', "\"\""), char::from(separator));
    Some(split(&quoted, separator).ok().filter(|row| row.rows.len() == 1)?.into_owned())
}

/// Whether a `row` has numbers or gaps in all the places where the `model` has numbers.
fn is_like(row: &Grid, model: &[bool]) -> bool {
    let mut cells =
        row.cells(0).zip(model).filter(|(_, is_number)| **is_number).map(|(cell, _)| cell);
    row.length(0) == model.len()
        && cells.clone().any(could_be_number)
        && cells.all(|cell| could_be_number(cell) || is_missing(cell))
}

/// A comment just above a first row of data is its header, as NumPy writes one.
pub fn restore_header<'a>(grid: &mut Grid<'a>, text: &'a str, separator: u8) {
    if let Some(header) = commented_header(grid, text, separator) {
        let row = adopt(grid, header, grid.rows[0].line - 1);
        grid.rows.insert(0, row);
    }
}

fn commented_header<'a>(grid: &Grid, text: &'a str, separator: u8) -> Option<Grid<'a>> {
    let above = grid.rows.first()?.line - 1;
    let names = lines(text).nth(above.checked_sub(1)? as usize)?.trim_start().strip_prefix("# ")?;
    let header = split(names, separator).ok().filter(|header| header.rows.len() == 1)?;
    let fits = header.length(0) == grid.length(0) && !header.cells(0).any(could_be_number);
    let label_cells = usize::from(grid.length(0) > 1);
    (fits && grid.cells(0).skip(label_cells).all(could_be_number)).then_some(header)
}

/// Gives `grid` the cells of a single `row`, which stands on this `line`.
fn adopt<'a>(grid: &mut Grid<'a>, mut row: Grid<'a>, line: u32) -> Row {
    let chunk = grid.chunks.len() as u32;
    grid.chunks.append(&mut row.chunks);
    Row { chunk, line, ..row.rows[0] }
}
