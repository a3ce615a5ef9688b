//! Matrix Market files of real numbers, sparse or dense.

mod entries;

use cladix_core::memory::zeros;
use ndarray::Array2;

use super::array::Numbers;
use crate::bytes::gzip::Pieces;
use crate::bytes::text::{line_breaks, offset_in, pieces};
use crate::{Error, Flaw};
use entries::Entries;

/// More rows or columns than this would take gigabytes even with no entry.
const LONGEST_SIDE: usize = 10_000_000;

const BANNER: &[u8] = b"%%MatrixMarket";

/// A sparse matrix is stored by rows, or else `by_columns`.
pub fn read(text: &str, by_columns: bool) -> Result<Numbers, Error> {
    let header = Header::of(text)?;
    if header.is_dense {
        return Ok(Numbers::Dense(dense(text, &header)?.into()));
    }
    let body = &text[header.length..];
    let mut entries = Entries::with_room(&header, body.len() as u64, by_columns)?;
    let found = entries.parse(pieces(body), body.len()).map_err(|(piece, at)| {
        let (rows, columns) = header.shape;
        let line = line_at(text, &piece.as_bytes()[at..]);
        Error::on_line(line, Flaw::MatrixMarketEntry { rows, columns })
    })?;
    header.check_count(found)?;
    Ok(Numbers::Sparse(entries.into_matrix()?))
}

/// [`read`] for a sparse matrix in gzip, of which one piece is parsed while the next is unpacked. For
/// any other file, or one with any flaw, there is `None`: it is left to be read as a whole.
pub fn read_packed(packed: &[u8], by_columns: bool) -> Option<Numbers> {
    let mut pieces = Pieces::of(packed, BANNER)?;
    let mut first = pieces.next()?;
    let header = Header::of(str::from_utf8(&first).ok()?).ok().filter(|header| !header.is_dense)?;
    first.drain(..header.length);
    let mut entries = Entries::with_room(&header, pieces.most_bytes(), by_columns).ok()?;
    let found = entries.parse([first].into_iter().chain(&mut pieces), 4 * packed.len()).ok()?;
    if !pieces.is_whole() || found != header.entries {
        return None;
    }
    entries.into_matrix().ok().map(Numbers::Sparse)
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
