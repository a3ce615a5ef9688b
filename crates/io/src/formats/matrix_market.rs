//! Matrix Market files of real numbers, sparse or dense.

use cladix_core::memory::{Bytes, room, zeros};
use cladix_core::parallel;
use cladix_core::sprs::{CsMat, TriMat};
use ndarray::Array2;

use super::array::Numbers;
use crate::bytes::text::{line_breaks, offset_in, pieces};
use crate::{Error, Flaw};

/// More rows or columns than this would take gigabytes even with no entry.
const LONGEST_SIDE: usize = 10_000_000;

/// A sparse matrix is stored by rows, or else `by_columns`.
pub fn read(text: &str, by_columns: bool) -> Result<Numbers, Error> {
    let header = Header::of(text)?;
    if header.is_dense {
        return Ok(Numbers::Dense(dense(text, &header)?.into()));
    }
    let (height, width) = header.shape;
    let entries = Entries::parse(text, &header, by_columns)?;
    Ok(Numbers::Sparse(match by_columns {
        true => entries.by_rows((width, height)).transpose_into(),
        false => entries.by_rows((height, width)),
    }))
}

/// The values stand column by column; of a symmetric matrix, only those of the lower half.
fn dense(text: &str, header: &Header) -> Result<Array2<f64>, Error> {
    let (height, width) = header.shape;
    let words = text[header.length..].split_ascii_whitespace();
    header.check_count(words.clone().count())?;
    let cells = zeros(height as u128 * width as u128)?;
    let mut cells = Array2::from_shape_vec(header.shape, cells).expect("the length fits");
    let top = |column: usize| header.mirror.map_or(0, |sign| column + usize::from(sign < 0.0));
    let places = (0..width).flat_map(|column| (top(column)..height).map(move |row| (row, column)));
    for ((row, column), word) in places.zip(words) {
        let value = fast_float2::parse(word).ok().filter(|value: &f64| !value.is_infinite());
        let value = value.ok_or_else(|| {
            Error::on_line(line_at(text, word.as_bytes()), Flaw::NotANumber(word.into()))
        })?;
        cells[[row, column]] = value;
        if let Some(sign) = header.mirror {
            cells[[column, row]] = sign * value;
        }
    }
    Ok(cells)
}

fn line_at(text: &str, part: &[u8]) -> usize {
    1 + line_breaks(&text[..offset_in(text, part)])
}

/// What a file says before its entries.
struct Header {
    /// Whether the entries have no values, and stand for ones.
    is_pattern: bool,
    is_dense: bool,
    /// The factor that gives the half which the file leaves out.
    mirror: Option<f64>,
    shape: (usize, usize),
    entries: usize,
    /// Its length in bytes.
    length: usize,
    /// The line of the sizes.
    line: usize,
}

impl Header {
    fn of(text: &str) -> Result<Self, Error> {
        let mut lines = text.split_inclusive(['\n', '\r']);
        let banner = lines.next().unwrap_or_default().to_lowercase();
        let words: Vec<_> = banner.split_whitespace().skip(1).collect();
        let [
            "matrix",
            form @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
            symmetry @ ("general" | "symmetric" | "hermitian" | "skew-symmetric"),
        ] = words[..]
        else {
            return Err(Error::on_line(1, Flaw::MatrixMarketKind));
        };
        let sizes = lines.find(|line| !line.trim().is_empty() && !line.starts_with('%'));
        let sizes = sizes.unwrap_or(&text[text.len()..]);
        let length = offset_in(text, sizes.as_bytes()) + sizes.len();
        let line = line_breaks(&text[..length]);
        let sizes: Result<Vec<usize>, _> = sizes.split_whitespace().map(str::parse).collect();
        let mirror = match symmetry {
            "general" => None,
            "skew-symmetric" => Some(-1.0),
            _ => Some(1.0),
        };
        let (height, width, entries) = match (sizes.as_deref(), form) {
            (Ok(&[height, width, entries]), "coordinate") => (height, width, Some(entries)),
            (Ok(&[height, width]), "array") => (height, width, None),
            _ => return Err(Error::on_line(line, Flaw::MatrixMarketSizes)),
        };
        if height.max(width) > LONGEST_SIDE || mirror.is_some() && height != width {
            return Err(Error::on_line(line, Flaw::MatrixMarketShape { most: LONGEST_SIDE }));
        }
        let cells = match symmetry {
            "general" => height * width,
            "skew-symmetric" => (height * width - height) / 2,
            _ => (height * width + height) / 2,
        };
        Ok(Self {
            is_pattern: field == "pattern",
            is_dense: entries.is_none(),
            mirror,
            shape: (height, width),
            entries: entries.unwrap_or(cells),
            length,
            line,
        })
    }

    fn check_count(&self, found: usize) -> Result<(), Error> {
        let flaw = Flaw::MatrixMarketEntries { promised: self.entries, found };
        if found == self.entries { Ok(()) } else { Err(Error::on_line(self.line, flaw)) }
    }
}

/// A row, a column and a value.
type Entry = (u32, u32, f64);

/// The entries of a file, as each thread has read them.
struct Entries {
    parts: Vec<Vec<Entry>>,
    mirror: Option<f64>,
    transpose: bool,
}

impl Entries {
    fn parse(text: &str, header: &Header, transpose: bool) -> Result<Self, Error> {
        let body = &text[header.length..];
        // Each entry is held as it was read, and again in the matrix. Its line has at least 4 bytes.
        Bytes::of::<[Entry; 2]>(header.entries.min(body.len() / 4) as u128).check_available()?;
        let threads = parallel::threads_for(4 * body.len());
        let parts = parallel::map(threads, pieces(body), |piece| parse_piece(piece, header));
        let parts = parts.into_iter().collect::<Result<Vec<_>, _>>().map_err(|bad| {
            let (rows, columns) = header.shape;
            Error::on_line(line_at(text, bad), Flaw::MatrixMarketEntry { rows, columns })
        })?;
        header.check_count(parts.iter().map(Vec::len).sum())?;
        Ok(Self { parts, mirror: header.mirror, transpose })
    }

    /// Shows each entry to `visit`, and then the mirror images that a symmetric file leaves out.
    fn visit(&self, mut visit: impl FnMut(usize, usize, f64)) {
        let mut visit_turned = |row: u32, column: u32, value| {
            let (row, column) = if self.transpose { (column, row) } else { (row, column) };
            visit(row as usize, column as usize, value);
        };
        for part in &self.parts {
            for &(row, column, value) in part {
                visit_turned(row, column, value);
            }
        }
        let Some(sign) = self.mirror else { return };
        for part in &self.parts {
            for &(row, column, value) in part.iter().filter(|(row, column, _)| row != column) {
                visit_turned(column, row, sign * value);
            }
        }
    }

    /// Files are nearly always in order by rows or by columns, and then a counting sort is enough.
    fn by_rows(&self, shape: (usize, usize)) -> CsMat<f64> {
        let mut starts = vec![0; shape.0 + 2];
        self.visit(|row, _, _| starts[row + 2] += 1);
        for row in 1..starts.len() {
            starts[row] += starts[row - 1];
        }
        let count = starts.pop().expect("there are starts");
        let mut columns = room(count);
        let mut values = room(count);
        columns.resize(count, 0);
        values.resize(count, 0.0);
        self.visit(|row, column, value| {
            let next = &mut starts[row + 1];
            columns[*next] = column;
            values[*next] = value;
            *next += 1;
        });
        CsMat::try_new(shape, starts, columns, values).unwrap_or_else(|_| {
            let mut triplets = TriMat::with_capacity(shape, count);
            self.visit(|row, column, value| triplets.add_triplet(row, column, value));
            triplets.to_csr()
        })
    }
}

/// The entries of some lines, or else the text from the first bad one on.
fn parse_piece<'a>(piece: &'a str, header: &Header) -> Result<Vec<Entry>, &'a [u8]> {
    let mut rest = piece.as_bytes().trim_ascii_start();
    let mut entries = Vec::with_capacity(piece.len() / 10);
    while !rest.is_empty() {
        let line = rest;
        entries.push(entry(&mut rest, header.shape, header.is_pattern).ok_or(line)?);
    }
    Ok(entries)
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
    let (value, length) = match *rest {
        _ if pattern => (1.0, 0),
        // Nearly all counts have one digit.
        [digit @ b'0'..=b'9', b'\n', ..] => (f64::from(digit - b'0'), 1),
        _ => fast_float2::parse_partial::<f64, _>(*rest).ok()?,
    };
    *rest = &rest[length..];
    skip_blanks(rest);
    let ends = matches!(rest.first(), None | Some(b'\n' | b'\r'));
    *rest = rest.trim_ascii_start();
    (ends && !value.is_infinite()).then_some((row, column, value))
}
