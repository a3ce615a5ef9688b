//! Finds the separator of delimited text, and reads it into a [`Grid`].

use cladix_core::memory::Bytes;

use crate::grid::{Grid, Row};
use crate::source::{MOST_BYTES, line_breaks, lines, offset_in, pieces, too_large};
use crate::split::split;
use crate::{Error, Problem, cell};

/// In order of preference when they explain a file equally well.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// Stands for no separator at all: the ASCII unit separator.
const ONE_COLUMN: u8 = 0x1f;
/// Enough for five million columns with every digit.
const LONGEST_LINE: usize = 100_000_000;
const SAMPLE_LINES: usize = 40;
const SAMPLE_BYTES: usize = 1 << 17;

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
    // Where each cell starts takes up to twice as much as the text, and as much again while growing.
    Bytes(4 * text.len() as u128).check_available()?;
    let declared = declared_separator(text);
    let body =
        if declared.is_some() { text.trim_start_matches(|c| c != '\n' && c != '\r') } else { text };
    let separator = separator.or(declared).unwrap_or_else(|| detect_separator(body, skipped));
    let mut grid = split(body, separator)?;
    if let Some(mut header) = commented_header(&grid, body, separator) {
        let line = grid.rows[0].line - 1;
        grid.rows.insert(0, Row { chunk: grid.chunks.len() as u32, line, ..header.rows[0] });
        grid.chunks.append(&mut header.chunks);
    }
    Ok(grid)
}

/// The separator that a first line such as `sep=;` gives, as Excel reads it.
fn declared_separator(text: &str) -> Option<u8> {
    match lines(text).next()?.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        &[separator] => Some(separator),
        _ => None,
    }
}

/// A comment just above a first row of data that is its header, as NumPy writes one.
fn commented_header<'a>(grid: &Grid, text: &'a str, separator: u8) -> Option<Grid<'a>> {
    let above = grid.rows.first()?.line - 1;
    let names = lines(text).nth(above.checked_sub(1)? as usize)?.trim_start().strip_prefix("# ")?;
    let header = split(names, separator).ok().filter(|header| header.rows.len() == 1)?;
    let fits = header.length(0) == grid.length(0) && !header.cells(0).any(cell::could_be_number);
    let label_cells = usize::from(grid.length(0) > 1);
    (fits && grid.cells(0).skip(label_cells).all(cell::could_be_number)).then_some(header)
}

/// The separator under which most of the first lines is numbers, or else the most regular one.
fn detect_separator(text: &str, skipped: usize) -> u8 {
    let mut sample = String::new();
    for line in lines(text).skip(skipped).filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES)
    {
        sample.extend([&line[..line.floor_char_boundary(SAMPLE_BYTES / 8)], "\n"]);
        if sample.len() > SAMPLE_BYTES {
            break;
        }
    }
    let rated = |&separator: &u8| Some((separator, Merit::of(&sample, separator)?));
    let best = SEPARATORS.iter().rev().filter_map(rated).max_by_key(|&(_, merit)| merit);
    best.map_or(ONE_COLUMN, |(separator, _)| separator)
}

/// How well a separator explains a sample. The first field counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    rank: u8,
    bytes_in_numbers: usize,
    /// The rows that have as many cells as the last.
    rows_alike: usize,
}

impl Merit {
    /// `None` if the separator is not plausible.
    fn of(sample: &str, separator: u8) -> Option<Self> {
        let unquoted = sample.replace('"', "_");
        let grid = split(sample, separator).or_else(|_| split(&unquoted, separator)).ok()?;
        let rows: Vec<_> = (0..grid.rows.len()).filter(|&row| grid.length(row) > 1).collect();
        let cells = rows.iter().flat_map(|&row| grid.cells(row));
        let numbers = cells.filter(|cell| cell::could_be_number(cell));
        let bytes_in_numbers = numbers.map(|cell| cell.len() + 1).sum();
        let has_numbers = bytes_in_numbers > 0;
        let last_length = grid.length(*rows.last()?);
        let rows_alike = rows.iter().filter(|&&row| grid.length(row) == last_length).count();
        let is_plausible = match separator {
            _ if 2 * rows.len() < grid.rows.len() => false,
            b' ' => has_numbers || sample.starts_with('"'),
            _ => has_numbers || 2 * rows_alike > grid.rows.len(),
        };
        // Labels have blanks and numbers in them too, so blanks win only over what cuts numbers apart.
        let rank = match separator {
            b',' if cuts_numbers(&grid, &rows, last_length) => 0,
            b' ' => 1,
            _ if has_numbers => 2,
            _ => 1,
        };
        is_plausible.then_some(Self { rank, bytes_in_numbers, rows_alike })
    }
}

/// Whether the inner cells of these `rows` all end in a blank and a number, as they do when decimal
/// commas are taken for separators.
fn cuts_numbers(grid: &Grid, rows: &[usize], last_length: usize) -> bool {
    let straddles = |cell: &str| {
        cell.rsplit_once(' ').is_some_and(|(_, after)| cell::could_be_number(after.trim()))
    };
    let header_is_whole = grid.length(0) == 1;
    let first_inner = usize::from(!header_is_whole);
    let all_straddle = |&row: &usize| {
        (first_inner..grid.length(row) - 1).all(|column| straddles(grid.cell(row, column)))
    };
    (header_is_whole || last_length > 2) && rows.iter().all(all_straddle)
}
