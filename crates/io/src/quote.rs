//! The text of a file in messages.

use cladix_core::some_of;

/// The characters of a cell that a message shows.
const MOST_SHOWN: usize = 60;

/// A cell in quotes, shortened if it is long.
pub fn quoted(cell: &str) -> String {
    match cell.char_indices().nth(MOST_SHOWN) {
        Some((end, _)) => format!("\"{}…\"", &cell[..end]),
        None => format!("\"{cell}\""),
    }
}

/// The first few `cells` in quotes, and how many more there are.
pub fn some_quoted(cells: &[String]) -> String {
    some_of(cells.iter().map(|cell| quoted(cell)))
}
