//! Delimited text, read into a [`Grid`].

mod comments;
mod escapes;
mod separator;
mod split;

use cladix_core::memory::Bytes;

use crate::bytes::load::{MOST_BYTES, too_large};
use crate::bytes::text::{line_breaks, offset_in, pieces};
use crate::cells::grid::{Grid, Row};
use crate::{Error, Problem};

/// Enough for five million columns with every digit.
const LONGEST_LINE: usize = 100_000_000;
/// Of each piece of the text, these bytes tell how many rows and cells it has.
const SAMPLE_BYTES: usize = 2048;

/// The first `skipped` lines have no say in the separator.
pub fn parse(text: &str, separator: Option<u8>, skipped: usize) -> Result<Grid<'_>, Error> {
    if text.len() as u64 > MOST_BYTES {
        return Err(too_large());
    }
    if let Some(piece) = pieces(text).find(|piece| piece.len() > LONGEST_LINE) {
        let before = offset_in(text, piece.as_bytes()) + piece.trim_end().len();
        let problem = Problem::LineTooLong { limit: Bytes(LONGEST_LINE as u128) };
        return Err(Error::on_line(1 + line_breaks(&text[..before]), problem));
    }
    let declared = separator::declared(text);
    let body =
        if declared.is_some() { text.trim_start_matches(|c| c != '\n' && c != '\r') } else { text };
    let separator = separator.or(declared).unwrap_or_else(|| separator::detect(body, skipped));
    room_for_grid(body, separator).check_available()?;
    let mut grid = split::split(body, separator)?;
    comments::restore_rows(&mut grid, body, separator);
    comments::restore_header(&mut grid, body, separator);
    Ok(grid)
}

/// About what the grid of `text` takes while it is made, with lists that have room to spare.
fn room_for_grid(text: &str, separator: u8) -> Bytes {
    let of_piece = |piece: &str| {
        let sample = &piece[..piece.floor_char_boundary(SAMPLE_BYTES)];
        let rows = line_breaks(sample);
        let starts = 2 * rows + sample.bytes().filter(|&byte| byte == separator).count();
        let copy = if separator == b' ' || sample.contains('"') { sample.len() } else { 0 };
        let room = 2 * starts * size_of::<u32>() + 3 * rows * size_of::<Row>() + copy;
        room as u128 * piece.len() as u128 / sample.len() as u128
    };
    Bytes(pieces(text).map(of_piece).sum())
}
