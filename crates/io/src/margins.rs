//! Tells the rows of a table from the titles, comments and footnotes around them.

use crate::error::quoted;
use crate::grid::Grid;
use crate::{Options, cell};

/// The rows that are not titles, comments or footnotes.
pub fn table_rows(grid: &Grid, options: &Options, notes: &mut Vec<String>) -> Vec<usize> {
    let all = 0..grid.rows.len();
    let width = usual(all.clone().rev().map(|row| grid.length(row)));
    let filled = |row: usize| grid.cells(row).filter(|cell| !cell.is_empty()).count();
    let has_number = |row: usize| grid.cells(row).any(cell::could_be_number);
    let lone_text =
        |row: usize| filled(row) == 1 && !grid.cell(row, 0).is_empty() && !has_number(row);
    let is_comment = |row: usize| {
        grid.length(row) != width
            && grid.cell(row, 0).starts_with('#')
            && !cell::is_missing(grid.cell(row, 0))
    };
    // In a lower triangle, short rows are data.
    let grows = |row: usize| {
        let by = |count: &dyn Fn(usize) -> usize| {
            (row..all.end - 1).all(|row| count(row) + 1 == count(row + 1))
        };
        row + 2 < all.end && (by(&|row| grid.length(row)) || by(&filled))
    };
    let is_thin = |row: usize| {
        let padded = grid.length(row) >= width || grid.rows[row + 1].after_gap;
        let sparse = padded && 2 * filled(row) <= width && grid.cell(row, width - 1).is_empty();
        // One cell short, a row is R's header unless another header follows it.
        let above_header = grid.length(row) < width
            && row + 2 < all.end
            && !has_number(row + 1)
            && (grid.rows[row + 1].after_gap || has_number(row + 2));
        width > 1 && !grows(row) && (grid.length(row) + 1 < width || sparse || above_header)
    };
    let thin = all.clone().take(all.end - 1).take_while(|&row| is_thin(row)).count();
    // Above a row of names anything thin is a title. Above data, a thin row may be data with gaps.
    let has_names = options.header == Some(true)
        || grid.cells(thin).skip(1).any(|cell| !cell::is_missing(cell)) && !has_number(thin);
    let titles = (0..thin).take_while(|&row| {
        let gap_follows = (row..thin).any(|row| grid.rows[row + 1].after_gap);
        has_names || lone_text(row) || (gap_follows && !cell::could_be_number(grid.cell(row, 0)))
    });
    let start = if options.skip.is_some() { 0 } else { titles.count() };
    // Without a gap before it, a short last row is the mark of a file that was cut off.
    let loose = all.clone().skip(start + 2).rev().take_while(|&row| {
        width > 1 && filled(row) <= 2 && filled(row) < width && !has_number(row)
    });
    let end = loose.filter(|&row| grid.rows[row].after_gap).last().unwrap_or(all.end);
    for (skipped, place) in [(0..start, "above"), (end..all.end, "below")] {
        if !skipped.is_empty() {
            let cells = skipped.map(|row| {
                quoted(grid.cells(row).find(|cell| !cell.is_empty()).unwrap_or_default())
            });
            notes.push(format!("skipped {place} the table: {}", cladix_core::some_of(cells)));
        }
    }
    let rows: Vec<_> = (start..end).filter(|&row| !is_comment(row)).collect();
    // A label may begin as a comment does, so comments among the rows are not dropped unseen.
    let comments = grid
        .comments
        .iter()
        .map(|&line| line as usize)
        .filter(|&line| line > grid.line(start.min(all.end - 1)));
    let comments: Vec<_> = comments
        .chain((start..end).filter(|&row| is_comment(row)).map(|row| grid.line(row)))
        .collect();
    if !comments.is_empty() {
        notes.push(format!(
            "skipped as comments: {}",
            cladix_core::some_of(comments.iter().map(|line| format!("line {line}")))
        ));
    }
    if rows.is_empty() { (start..end).collect() } else { rows }
}

/// The commonest of some row lengths near the top; the first one on a tie.
pub fn usual(lengths: impl Iterator<Item = usize>) -> usize {
    let lengths: Vec<_> = lengths.take(200).collect();
    let count = |length: &usize| lengths.iter().filter(|&other| other == length).count();
    lengths.iter().rev().copied().max_by_key(count).unwrap_or(0)
}
