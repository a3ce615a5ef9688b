//! Splits text into cells at a known separator, a piece to each thread.

use cladix_core::simd::*;
use cladix_core::{parallel, vectorized};
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::escapes::with_doubled_quotes;
use crate::bytes::text::{line_breaks, pieces};
use crate::cells::grid::{Chunk, Grid, Row};
use crate::{Error, Flaw};

/// A space as the `separator` stands for any run of blanks.
pub fn split(text: &str, separator: u8) -> Result<Grid<'_>, Error> {
    let threads = parallel::threads_for(text.len());
    let parts = parallel::map(threads, pieces(text), |piece| split_piece(piece, separator));
    let parts: Vec<_> = match parts.into_iter().collect() {
        Ok(parts) => parts,
        // A piece that ends inside quotes was cut in the wrong place, unless the whole does too.
        Err(_) => vec![split_piece(text, separator)?],
    };
    let mut grid = Grid { separator: Some(separator), ..Grid::default() };
    grid.rows.reserve_exact(parts.iter().map(|part| part.rows.len()).sum());
    let mut lines_before = 0;
    for Piece { chunk, rows, comments, lines } in parts {
        let index = grid.chunks.len() as u32;
        let in_whole = |row: Row| Row { chunk: index, line: row.line + lines_before, ..row };
        grid.rows.extend(rows.into_iter().map(in_whole));
        grid.comments.extend(comments.iter().map(|line| line + lines_before));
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
    let by_blanks = separator == b' ';
    if !by_blanks && memchr::memchr2(b'"', b'#', text.as_bytes()).is_none() {
        return Ok(split_plain(text, separator));
    }
    let spaced = (by_blanks && text.contains('\t')).then(|| text.replace('\t', " "));
    let text = with_doubled_quotes(spaced.as_deref().unwrap_or(text), separator);
    let mut parser = Parser::new(&text, separator);
    while !parser.rest.is_empty() {
        if !parser.skip_blank_or_comment() {
            parser.read_row()?;
        }
    }
    Ok(parser.into_piece())
}

/// Copies the cells of text with quotes, comments or runs of blanks.
struct Parser<'a> {
    rest: &'a str,
    separator: u8,
    reader: Reader,
    /// The cells without their quotes, of which so many bytes are `written`.
    cells: Vec<u8>,
    written: usize,
    starts: Vec<u32>,
    /// Where each cell of the latest record ends, from the start of the record.
    ends: Vec<usize>,
    rows: Vec<Row>,
    comments: Vec<u32>,
    line: usize,
    after_gap: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        Self {
            rest: text,
            separator,
            reader: ReaderBuilder::new().delimiter(separator).build(),
            cells: vec![0; text.len() + 1],
            written: 0,
            starts: vec![0],
            ends: vec![0; 64],
            rows: Vec::new(),
            comments: Vec::new(),
            line: 1,
            after_gap: false,
        }
    }

    /// Returns whether the next line was one. The reader would skip an empty line without saying so,
    /// and knows no comments.
    fn skip_blank_or_comment(&mut self) -> bool {
        let start = self.rest.trim_start_matches(' ');
        if start.strip_prefix('#').is_some_and(|text| text.starts_with([' ', '#', '\n', '\r'])) {
            self.comments.push(self.line as u32);
        } else if start.is_empty() || start.starts_with(['\n', '\r']) {
            self.after_gap = true;
        } else {
            return false;
        }
        let end = start.trim_start_matches(|c| c != '\n' && c != '\r');
        self.rest = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
        self.line += 1;
        true
    }

    fn read_row(&mut self) -> Result<(), Error> {
        let text = self.rest;
        let row_start = self.written;
        let count = self.read_record()?;
        if text[..text.len() - self.rest.len()].ends_with('\r') {
            self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        }
        let breaks = line_breaks(&text[..text.len() - self.rest.len()]);
        let content = &self.cells[row_start..self.written];
        if breaks > 1 && swallowed_a_row(content, &self.ends[..count], self.separator) {
            return Err(Error::on_line(self.line, Flaw::RunawayQuote));
        }
        let first_cell = self.starts.len() - 1;
        for &end in &self.ends[..count] {
            let end = (row_start + end) as u32;
            // A run of blanks makes no empty cells.
            if self.separator != b' ' || self.starts.last() != Some(&end) {
                self.starts.push(end);
            }
        }
        let is_empty = content.iter().all(u8::is_ascii_whitespace);
        if !is_empty {
            self.rows.push(Row {
                chunk: 0,
                first_cell: first_cell as u32,
                length: (self.starts.len() - 1 - first_cell) as u32,
                line: self.line as u32,
                after_gap: self.after_gap,
            });
        }
        self.line += breaks;
        self.after_gap = is_empty;
        Ok(())
    }

    /// Copies the cells of the next record, and returns their number.
    fn read_record(&mut self) -> Result<usize, Error> {
        let mut count = 0;
        loop {
            let at_end = self.rest.is_empty();
            let input = if at_end { b"\n" } else { self.rest.as_bytes() };
            let output = &mut self.cells[self.written..];
            let (result, read, wrote, ended) =
                self.reader.read_record(input, output, &mut self.ends[count..]);
            self.written += wrote;
            count += ended;
            if !at_end {
                self.rest = &self.rest[read..];
            }
            match result {
                ReadRecordResult::Record => return Ok(count),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                _ if at_end => return Err(Error::on_line(self.line, Flaw::UnclosedQuote)),
                _ => {}
            }
        }
    }

    fn into_piece(mut self) -> Piece<'static> {
        self.cells.truncate(self.written);
        let text = String::from_utf8(self.cells).expect("only ASCII was removed");
        let chunk = Chunk { text: text.into(), starts: self.starts, gap: 0 };
        Piece { chunk, rows: self.rows, comments: self.comments, lines: self.line as u32 - 1 }
    }
}

/// [`split_piece`] without copying, for text that has no quotes or comments.
fn split_plain(text: &str, separator: u8) -> Piece<'_> {
    let bytes = text.as_bytes();
    let mut starts = Vec::with_capacity(bytes.len() / 16);
    let mut rows = Vec::new();
    let mut start = 0;
    let mut line = 0;
    let mut after_gap = false;
    while start < bytes.len() {
        let rest = &bytes[start..];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let end = start + length;
        let is_empty =
            rest[..length].iter().all(|&byte| byte == separator || byte.is_ascii_whitespace());
        line += 1;
        if !is_empty {
            let first_cell = starts.len() as u32;
            starts.push(start as u32);
            vectorized!(|simd| push_starts(simd, rest, length, start, separator, &mut starts));
            let length = starts.len() as u32 - first_cell;
            rows.push(Row { chunk: 0, first_cell, length, line, after_gap });
            starts.push(end as u32 + 1);
        }
        start = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
        after_gap = is_empty;
    }
    let chunk = Chunk { text: text.into(), starts, gap: 1 };
    Piece { chunk, rows, comments: Vec::new(), lines: line }
}

/// Notes the place after each separator in the first `length` of `bytes`, which begin at `offset`.
#[inline(always)]
fn push_starts<S: Simd>(
    simd: S,
    bytes: &[u8],
    length: usize,
    offset: usize,
    separator: u8,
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
