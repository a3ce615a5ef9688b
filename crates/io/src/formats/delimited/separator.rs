//! Which character separates the cells?

use super::split::split;
use crate::bytes::text::lines;
use crate::cells::grid::Grid;
use crate::cells::number::could_be_number;

/// In order of preference when they explain a file equally well.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// Stands for no separator at all: the ASCII unit separator.
const ONE_COLUMN: u8 = 0x1f;
const SAMPLE_LINES: usize = 40;
const SAMPLE_BYTES: usize = 1 << 17;

/// The separator that a first line such as `sep=;` gives, as Excel reads it.
pub fn declared(text: &str) -> Option<u8> {
    match lines(text).next()?.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        &[separator] => Some(separator),
        _ => None,
    }
}

/// The separator under which most of the first lines is numbers, or else the most regular one.
pub fn detect(text: &str, skipped: usize) -> u8 {
    let mut sample = String::new();
    // GEO puts dozens of lines of prose above its table, each behind an exclamation mark.
    let counts = |line: &&str| !line.trim().is_empty() && !line.starts_with("!S");
    for line in lines(text).skip(skipped).filter(counts).take(SAMPLE_LINES) {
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
        let numbers = cells.filter(|cell| could_be_number(cell));
        let bytes_in_numbers = numbers.map(|cell| cell.len() + 1).sum();
        let has_numbers = bytes_in_numbers > 0;
        let last_length = grid.length(*rows.last()?);
        let rows_alike = rows.iter().filter(|&&row| grid.length(row) == last_length).count();
        let is_plausible = match separator {
            _ if 2 * rows.len() < grid.rows.len() => false,
            b' ' => has_numbers || sample.starts_with('"'),
            _ => has_numbers || 2 * rows_alike > grid.rows.len(),
        };
        let is_even = rows_alike == grid.rows.len();
        // Labels have blanks and numbers in them too, so blanks win only over what cuts numbers apart.
        let rank = match separator {
            b',' if cuts_numbers(&grid, &rows, last_length) => 0,
            b' ' => 1,
            // Cells may hold lists of numbers, but not of one length in nearly every row.
            _ if has_numbers && 5 * rows_alike >= 4 * grid.rows.len() => 3,
            _ if has_numbers => 2,
            b'\t' | b';' | b',' if is_even => 2,
            _ => 1,
        };
        is_plausible.then_some(Self { rank, bytes_in_numbers, rows_alike })
    }
}

/// Whether the inner cells of these `rows` all end in a blank and a number, as they do when decimal
/// commas are taken for separators.
fn cuts_numbers(grid: &Grid, rows: &[usize], last_length: usize) -> bool {
    let straddles =
        |cell: &str| cell.rsplit_once(' ').is_some_and(|(_, after)| could_be_number(after.trim()));
    let header_is_whole = grid.length(0) == 1;
    let first_inner = usize::from(!header_is_whole);
    let all_straddle = |&row: &usize| {
        (first_inner..grid.length(row) - 1).all(|column| straddles(grid.cell(row, column)))
    };
    (header_is_whole || last_length > 2) && rows.iter().all(all_straddle)
}

#[cfg(test)]
mod tests {
    use super::detect;

    #[test]
    fn a_mark_that_splits_every_line_evenly_wins_over_blanks_in_labels() {
        for mark in [",", ";", "\t"] {
            let text = ",g\nMazda RX4,a\nDatsun 710,a\nHornet 4 Drive,b\n".replace(',', mark);
            assert_eq!(detect(&text, 0), mark.as_bytes()[0], "{text}");
        }
        assert_eq!(detect("name x\nSmith,J 1\nDoe,K 2\n", 0), b' ');
    }
}
