//! The entries of a sparse matrix, from their lines to their places.

use cladix_core::memory::{Bytes, zeros};
use cladix_core::sprs::{CsMat, TriMat};
use cladix_core::{Error, parallel};

use super::{Header, LONGEST_SIDE};

/// A row, a column and a value.
type Entry = (u32, u32, f64);

/// The entries of a file in its order. If `transpose` is set, its columns are their rows.
pub struct Entries<'a> {
    header: &'a Header,
    transpose: bool,
    rows: Vec<u32>,
    columns: Vec<usize>,
    values: Vec<f64>,
}

/// Where the entries of one piece go. A file that has more than it promised runs out of these.
struct Slots<'a> {
    rows: &'a mut [u32],
    columns: &'a mut [usize],
    values: &'a mut [f64],
}

impl<'a> Slots<'a> {
    fn split_off(&mut self, count: usize) -> Self {
        let taken = ..count.min(self.rows.len());
        Self {
            rows: self.rows.split_off_mut(taken).unwrap_or_default(),
            columns: self.columns.split_off_mut(taken).unwrap_or_default(),
            values: self.values.split_off_mut(taken).unwrap_or_default(),
        }
    }
}

impl<'a> Entries<'a> {
    /// For as many as the `header` promises, if so many fit in the `most_bytes` that follow it.
    pub fn with_room(header: &'a Header, most_bytes: u64, transpose: bool) -> Result<Self, Error> {
        // A line has at least 4 bytes, but for the last.
        let count = u128::from((header.entries as u64).min(most_bytes.div_ceil(4)));
        Bytes::of::<(u32, usize, f64)>(count).check_available()?;
        Ok(Self {
            header,
            transpose,
            rows: zeros(count)?,
            columns: zeros(count)?,
            values: zeros(count)?,
        })
    }

    /// Reads `pieces` of whole lines, of about this `length` in all, and returns the number of entries.
    /// The error is the piece with the first bad line, and the place of that in it.
    pub fn parse<Piece: AsRef<[u8]> + Send>(
        &mut self,
        pieces: impl Iterator<Item = Piece> + Send,
        length: usize,
    ) -> Result<usize, (Piece, usize)> {
        let mut free =
            Slots { rows: &mut self.rows, columns: &mut self.columns, values: &mut self.values };
        let mut found = 0;
        let tasks = pieces.map(|piece| {
            let count = filled_lines(piece.as_ref());
            found += count;
            (piece, free.split_off(count))
        });
        let mut team = vec![(); parallel::threads_for(4 * length)];
        parallel::try_share(&mut team, tasks, |(), (piece, slots)| {
            let parsed = parse_piece(piece.as_ref(), self.header, self.transpose, slots);
            parsed.map_err(|at| (piece, at))
        })?;
        Ok(found)
    }

    /// The file's matrix, which is stored by columns if `transpose` is set.
    pub fn into_matrix(self) -> Result<CsMat<f64>, Error> {
        let (height, width) = self.header.shape;
        Ok(match self.transpose {
            true => self.by_rows((width, height))?.transpose_into(),
            false => self.by_rows((height, width))?,
        })
    }

    /// Files are nearly always in order by rows, and then nothing moves, or by columns, and then a
    /// counting sort is enough.
    fn by_rows(mut self, shape: (usize, usize)) -> Result<CsMat<f64>, Error> {
        if self.header.mirror.is_none() && self.rows.is_sorted() {
            let start_of = |row| self.rows.partition_point(|&other| (other as usize) < row);
            let starts = (0..=shape.0).map(start_of).collect();
            match CsMat::try_new(shape, starts, self.columns, self.values) {
                Ok(matrix) => return Ok(matrix),
                Err((_, columns, values, _)) => (self.columns, self.values) = (columns, values),
            }
        }
        let mut starts = vec![0; shape.0 + 2];
        self.visit(|row, _, _| starts[row + 2] += 1);
        for row in 1..starts.len() {
            starts[row] += starts[row - 1];
        }
        let count = starts.pop().expect("there are starts");
        Bytes::of::<(usize, f64)>(count as u128).check_available()?;
        let mut columns = zeros(count as u128)?;
        let mut values = zeros(count as u128)?;
        self.visit(|row, column, value| {
            let next = &mut starts[row + 1];
            columns[*next] = column;
            values[*next] = value;
            *next += 1;
        });
        Ok(CsMat::try_new(shape, starts, columns, values).unwrap_or_else(|_| {
            let mut triplets = TriMat::with_capacity(shape, count);
            self.visit(|row, column, value| triplets.add_triplet(row, column, value));
            triplets.to_csr()
        }))
    }

    /// Shows each entry to `visit`, and then the mirror images that a symmetric file leaves out.
    fn visit(&self, mut visit: impl FnMut(usize, usize, f64)) {
        let places = self.rows.iter().map(|&row| row as usize).zip(self.columns.iter().copied());
        let entries = places.zip(&self.values);
        for ((row, column), &value) in entries.clone() {
            visit(row, column, value);
        }
        let Some(sign) = self.header.mirror else { return };
        for ((row, column), value) in entries.filter(|((row, column), _)| row != column) {
            visit(column, row, sign * value);
        }
    }
}

/// The number of lines that are not blank.
fn filled_lines(piece: &[u8]) -> usize {
    /// So many bytes are counted in a byte, which vectorises best.
    const RUN: usize = 224;
    let is_break = |byte: u8| (byte == b'\n') | (byte == b'\r');
    let piece = piece.trim_ascii();
    let Some(following) = piece.get(1..) else { return 0 };
    let mut lines = 1;
    for (bytes, following) in piece.chunks(RUN).zip(following.chunks(RUN)) {
        let mut starts = 0u8;
        let mut indents = 0u8;
        for (&byte, &next) in bytes.iter().zip(following) {
            let starts_line = is_break(byte) & !is_break(next);
            starts = starts.wrapping_add(u8::from(starts_line));
            indents |= u8::from(starts_line & (next <= b' '));
        }
        if indents > 0 {
            let lines = piece.split(|&byte| is_break(byte));
            return lines.filter(|line| !line.trim_ascii().is_empty()).count();
        }
        lines += usize::from(starts);
    }
    lines
}

/// Fills the `slots` from some lines, or else returns the place of the first bad one.
fn parse_piece(piece: &[u8], header: &Header, transpose: bool, slots: Slots) -> Result<(), usize> {
    let mut slots = slots.rows.iter_mut().zip(slots.columns).zip(slots.values);
    let mut rest = piece.trim_ascii_start();
    while !rest.is_empty() {
        let at = piece.len() - rest.len();
        let (row, column, value) = match plain_count(rest, header) {
            Some((entry, length)) => {
                rest = &rest[length..];
                entry
            }
            None => entry(&mut rest, header.shape, header.is_pattern).ok_or(at)?,
        };
        let (row, column) = if transpose { (column, row) } else { (row, column) };
        if let Some(((row_slot, column_slot), value_slot)) = slots.next() {
            *row_slot = row;
            *column_slot = column as usize;
            *value_slot = value;
        }
    }
    Ok(())
}

/// What [`entry`] makes of the usual line, and its length: three short whole numbers with single
/// spaces between them, and another line right after.
#[inline(always)]
fn plain_count(rest: &[u8], header: &Header) -> Option<(Entry, usize)> {
    const MOST_DIGITS: usize = 7;
    let line: &[u8; 32] = rest.first_chunk().filter(|_| !header.is_pattern)?;
    let number = |start: usize, end: u8| {
        let mut value = 0;
        for (digits, &byte) in line[start..][..=MOST_DIGITS].iter().enumerate() {
            let digit = byte.wrapping_sub(b'0');
            if digit > 9 {
                return (digits > 0 && byte == end).then_some((value, start + digits + 1));
            }
            value = 10 * value + u32::from(digit);
        }
        None
    };
    let (row, at) = number(0, b' ')?;
    let (column, at) = number(at, b' ')?;
    let (value, length) = number(at, b'\n')?;
    let row = row.checked_sub(1).filter(|&row| (row as usize) < header.shape.0)?;
    let column = column.checked_sub(1).filter(|&column| (column as usize) < header.shape.1)?;
    line[length].is_ascii_digit().then_some(((row, column, value.into()), length))
}

/// Takes one line and the blanks after it off `rest`. Rows and columns come out counted from 0.
fn entry(rest: &mut &[u8], (height, width): (usize, usize), pattern: bool) -> Option<Entry> {
    let skip_blanks = |rest: &mut &[u8]| {
        while let [b' ' | b'\t', after @ ..] = *rest {
            *rest = after;
        }
    };
    let mut index = |most: usize| {
        let mut value = 0usize;
        while let [digit @ b'0'..=b'9', after @ ..] = *rest {
            // Whatever is beyond the longest side is as wrong as the next.
            value = 10 * value.min(LONGEST_SIDE) + usize::from(digit - b'0');
            *rest = after;
        }
        let ends = rest.first().is_none_or(u8::is_ascii_whitespace);
        skip_blanks(rest);
        (ends && (1..=most).contains(&value)).then(|| value as u32 - 1)
    };
    let row = index(height)?;
    let column = index(width)?;
    let (value, length) = match pattern {
        true => (1.0, 0),
        false => fast_float2::parse_partial::<f64, _>(*rest).ok()?,
    };
    *rest = &rest[length..];
    skip_blanks(rest);
    let ends = matches!(rest.first(), None | Some(b'\n' | b'\r'));
    *rest = rest.trim_ascii_start();
    (ends && !value.is_infinite()).then_some((row, column, value))
}
