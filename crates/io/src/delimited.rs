//! Splits delimited text into a [`Grid`].

use cladix_core::memory::Bytes;
use cladix_core::simd::*;
use cladix_core::{parallel, vectorized};
use csv_core::{ReadRecordResult, ReaderBuilder};

use crate::grid::{Chunk, Grid, Row};
use crate::source::{MOST_BYTES, line_breaks, lines, pieces, too_large};
use crate::{Error, cell};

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
        let before = piece.as_ptr() as usize - text.as_ptr() as usize + piece.trim_end().len();
        let message = format!("the line is over the limit of {}", Bytes(LONGEST_LINE as u128));
        return Err(Error::invalid(message).at(1 + line_breaks(&text[..before])));
    }
    // Where each cell starts takes up to twice as much as the text, and as much again while growing.
    Bytes(4 * text.len() as u128).check_available()?;
    let declared = lines(text).next().and_then(|line| line.trim_matches('"').strip_prefix("sep="));
    let declared =
        declared.filter(|declared| declared.len() == 1).map(|declared| declared.as_bytes()[0]);
    let body =
        if declared.is_some() { text.trim_start_matches(|c| c != '\n' && c != '\r') } else { text };
    let separator = separator.or(declared).unwrap_or_else(|| detect_separator(body, skipped));
    let mut grid = split(body, separator)?;
    adopt_commented_header(&mut grid, body, separator);
    Ok(grid)
}

/// Takes a comment just above a first row of data as its header, as NumPy writes one.
fn adopt_commented_header<'a>(grid: &mut Grid<'a>, text: &'a str, separator: u8) -> Option<()> {
    let above = grid.rows.first()?.line - 1;
    let names = lines(text).nth(above.checked_sub(1)? as usize)?.trim_start().strip_prefix("# ")?;
    let mut header = split(names, separator).ok().filter(|header| header.rows.len() == 1)?;
    let fits = header.length(0) == grid.length(0) && !header.cells(0).any(cell::could_be_number);
    (fits && grid.cells(0).skip(usize::from(grid.length(0) > 1)).all(cell::could_be_number)).then(
        || {
            grid.rows
                .insert(0, Row { chunk: grid.chunks.len() as u32, line: above, ..header.rows[0] });
            grid.chunks.append(&mut header.chunks);
        },
    )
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
    let unquoted = sample.replace('"', "_");
    let merit = |&separator: &u8| {
        let grid = split(&sample, separator).or_else(|_| split(&unquoted, separator)).ok()?;
        let rows = (0..grid.rows.len()).filter(|&row| grid.length(row) > 1);
        let numbers =
            rows.clone().flat_map(|row| grid.cells(row)).filter(|cell| cell::could_be_number(cell));
        let in_numbers: usize = numbers.map(|cell| cell.len() + 1).sum();
        let last = grid.length(rows.clone().next_back()?);
        let alike = rows.clone().filter(|&row| grid.length(row) == last).count();
        let plausible = match separator {
            _ if 2 * rows.clone().count() < grid.rows.len() => false,
            b' ' => in_numbers > 0 || sample.starts_with('"'),
            _ => in_numbers > 0 || 2 * alike > grid.rows.len(),
        };
        // Labels have blanks and numbers in them too, so blanks win only over what cuts numbers apart.
        let straddles = |cell: &str| {
            cell.rsplit_once(' ').is_some_and(|(_, after)| cell::could_be_number(after.trim()))
        };
        let cuts_numbers = separator == b','
            && (grid.length(0) == 1 || last > 2)
            && rows.clone().all(|row| {
                let inner = if grid.length(0) == 1 { 0 } else { 1 };
                (inner..grid.length(row) - 1).all(|column| straddles(grid.cell(row, column)))
            });
        let rank = match separator {
            _ if cuts_numbers => 0,
            b' ' => 1,
            _ if in_numbers > 0 => 2,
            _ => 1,
        };
        plausible.then_some((rank, in_numbers, alike, separator))
    };
    let best = SEPARATORS
        .iter()
        .rev()
        .filter_map(merit)
        .max_by_key(|&(rank, numbers, alike, _)| (rank, numbers, alike));
    best.map_or(ONE_COLUMN, |(.., separator)| separator)
}

fn split(text: &str, separator: u8) -> Result<Grid<'_>, Error> {
    let parts = parallel::map(parallel::threads_for(text.len()), pieces(text), |piece| {
        split_piece(piece, separator)
    });
    // A piece that ends inside quotes was cut in the wrong place, unless the whole does too.
    let parts = parts
        .into_iter()
        .collect::<Result<Vec<_>, _>>()
        .or_else(|_| split_piece(text, separator).map(|whole| vec![whole]))?;
    let (mut grid, mut lines_before) = (Grid { separator: Some(separator), ..Grid::default() }, 0);
    for Piece { chunk, rows, comments, lines } in parts {
        grid.comments.extend(comments.iter().map(|line| line + lines_before));
        let index = grid.chunks.len() as u32;
        grid.rows.extend(rows.into_iter().map(|row| Row {
            chunk: index,
            line: row.line + lines_before,
            ..row
        }));
        grid.chunks.push(chunk);
        lines_before += lines;
    }
    Ok(grid)
}

/// A part of a grid, with lines counted from its own first.
struct Piece<'a> {
    chunk: Chunk<'a>,
    rows: Vec<Row>,
    comments: Vec<u32>,
    lines: u32,
}

fn split_piece(text: &str, separator: u8) -> Result<Piece<'_>, Error> {
    let blanks = separator == b' ';
    if !blanks && memchr::memchr2(b'"', b'#', text.as_bytes()).is_none() {
        return Ok(split_plain(text, separator));
    }
    let spaced = (blanks && text.contains('\t')).then(|| text.replace('\t', " "));
    let mut rest = spaced.as_deref().unwrap_or(text);
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut cells, mut written) = (vec![0; text.len() + 1], 0);
    let (mut starts, mut ends, mut rows) = (vec![0], vec![0; 64], Vec::new());
    let (mut line, mut after_gap, mut comments) = (1, false, Vec::new());
    while !rest.is_empty() {
        // The parser would skip an empty line without saying so, and knows no comments.
        let start = rest.trim_start_matches(' ');
        let comment =
            start.strip_prefix('#').is_some_and(|text| text.starts_with([' ', '#', '\n', '\r']));
        if comment || start.is_empty() || start.starts_with(['\n', '\r']) {
            let end = start.trim_start_matches(|c| c != '\n' && c != '\r');
            rest = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
            comments.extend(comment.then_some(line as u32));
            (line, after_gap) = (line + 1, after_gap || !comment);
            continue;
        }
        let (record, row_start, mut count) = (rest, written, 0);
        loop {
            let at_end = rest.is_empty();
            let input = if at_end { b"\n" } else { rest.as_bytes() };
            let (result, read, wrote, ended) =
                reader.read_record(input, &mut cells[written..], &mut ends[count..]);
            (written, count) = (written + wrote, count + ended);
            rest = if at_end { rest } else { &rest[read..] };
            match result {
                ReadRecordResult::Record => break,
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                _ if at_end => {
                    return Err(Error::invalid("a quote opens here and never closes").at(line));
                }
                _ => {}
            }
        }
        if record[..record.len() - rest.len()].ends_with('\r') {
            rest = rest.strip_prefix('\n').unwrap_or(rest);
        }
        let breaks = line_breaks(&record[..record.len() - rest.len()]);
        let content = &cells[row_start..written];
        if breaks > 1 && swallowed_a_row(content, &ends[..count], separator) {
            return Err(Error::invalid("a quote opens here and runs on into the next row").at(line));
        }
        let first_cell = starts.len() - 1;
        for &end in &ends[..count] {
            let end = (row_start + end) as u32;
            if !blanks || starts[starts.len() - 1] != end {
                starts.push(end);
            }
        }
        let empty = content.iter().all(u8::is_ascii_whitespace);
        if !empty {
            let (first_cell, length) = (first_cell as u32, (starts.len() - 1 - first_cell) as u32);
            rows.push(Row { chunk: 0, first_cell, length, line: line as u32, after_gap });
        }
        (line, after_gap) = (line + breaks, empty);
    }
    cells.truncate(written);
    let text = String::from_utf8(cells).expect("only ASCII was removed");
    Ok(Piece {
        chunk: Chunk { text: text.into(), starts, gap: 0 },
        rows,
        comments,
        lines: line as u32 - 1,
    })
}

/// [`split_piece`] without copying, for text that has no quotes or comments.
fn split_plain(text: &str, separator: u8) -> Piece<'_> {
    let bytes = text.as_bytes();
    let (mut starts, mut rows) = (Vec::with_capacity(bytes.len() / 16), Vec::new());
    let (mut start, mut line, mut after_gap) = (0, 0, false);
    while start < bytes.len() {
        let end = memchr::memchr2(b'\n', b'\r', &bytes[start..])
            .map_or(bytes.len(), |length| start + length);
        let (first_cell, empty) = (
            starts.len(),
            bytes[start..end].iter().all(|&byte| byte == separator || byte.is_ascii_whitespace()),
        );
        line += 1;
        if !empty {
            starts.push(start as u32);
            vectorized!(|simd| push_starts(
                simd,
                &bytes[start..],
                end - start,
                (start, separator),
                &mut starts
            ));
            rows.push(Row {
                chunk: 0,
                first_cell: first_cell as u32,
                length: (starts.len() - first_cell) as u32,
                line,
                after_gap,
            });
            starts.push(end as u32 + 1);
        }
        (start, after_gap) = (end + 1 + usize::from(bytes[end..].starts_with(b"\r\n")), empty);
    }
    Piece {
        chunk: Chunk { text: text.into(), starts, gap: 1 },
        rows,
        comments: Vec::new(),
        lines: line,
    }
}

/// Notes the place after each separator in the first `length` of `bytes`, which begin at `offset`.
#[inline(always)]
fn push_starts<S: Simd>(
    simd: S,
    bytes: &[u8],
    length: usize,
    (offset, separator): (usize, u8),
    starts: &mut Vec<u32>,
) {
    for at in (0..length).step_by(S::u8s::LEN) {
        let block = match bytes.get(at..at + S::u8s::LEN) {
            Some(block) => S::u8s::from_slice(simd, block),
            None => S::u8s::from_fn(simd, |lane| bytes.get(at + lane).copied().unwrap_or(0)),
        };
        let mut found =
            block.simd_eq(separator).to_bitmask() & u64::MAX >> 64usize.saturating_sub(length - at);
        while found != 0 {
            starts.push((offset + at) as u32 + found.trailing_zeros() + 1);
            found &= found - 1;
        }
    }
}

/// Whether a cell holds a line break and a whole row's worth of separators.
fn swallowed_a_row(content: &[u8], ends: &[usize], separator: u8) -> bool {
    let mut cells = [0].iter().chain(ends).zip(ends).map(|(&start, &end)| &content[start..end]);
    cells.any(|cell| {
        let separators = cell.iter().filter(|&&byte| byte == separator).count();
        let breaks_line = cell.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        // Prose has commas and line breaks too, but not this many digits.
        breaks_line
            && separators + 1 >= ends.len().max(2)
            && cell.iter().filter(|b| b.is_ascii_digit()).count() >= separators
    })
}
