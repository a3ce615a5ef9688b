//! Matrix Market files, with names from the files that 10x Genomics puts beside them.

use std::path::{Path, PathBuf};

use cladix_core::memory::room;
use cladix_core::sprs::{CsMat, TriMat};
use cladix_core::{Table, parallel};

use crate::numbers::from_numbers;
use crate::source::{line_breaks, offset_in, pieces, read_lines};
use crate::square::Square;
use crate::{Error, Flaw, Kind, Options, Reading};

/// More rows or columns than this would take gigabytes even with no entry.
const LONGEST_SIDE: usize = 10_000_000;

/// The matrix in a folder as Cell Ranger writes it.
pub fn find_in(folder: &Path) -> Option<PathBuf> {
    beside(folder, &["matrix.mtx"])
}

fn beside(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let candidates = names.iter().flat_map(|name| [name.to_string(), format!("{name}.gz")]);
    candidates.map(|name| folder.join(name)).find(|path| path.is_file())
}

pub fn read(text: &str, folder: Option<&Path>, options: &Options) -> Result<Reading, Error> {
    let header = Header::of(text)?;
    let (height, width) = header.shape;
    let entries = Entries::parse(text, &header, options.transpose)?;
    let matrix = entries.by_rows(if options.transpose { (width, height) } else { (height, width) });
    drop(entries);

    let file = |given: &Option<PathBuf>, usual| given.clone().or_else(|| beside(folder?, usual));
    let row_file = file(&options.row_names, &["features.tsv", "genes.tsv"]);
    let column_file = file(&options.column_names, &["barcodes.tsv"]);
    let mut rows = row_file.as_ref().map(|path| read_names(path, height, options)).transpose()?;
    let mut columns =
        column_file.as_ref().map(|path| read_names(path, width, options)).transpose()?;
    if options.transpose {
        std::mem::swap(&mut rows, &mut columns);
    }
    let table = Table::new(matrix, rows, columns)?;
    let reading = match options.kind {
        Some(kind @ (Kind::Distances | Kind::Similarities)) => {
            let cells = table.cells().dense()?;
            let square = Square::by_position(cells.view(), Some(table.labels().to_vec()))?;
            square.into_content(kind)?.into()
        }
        _ => from_numbers(table, &Options { transpose: false, ..options.clone() })?,
    };
    Ok(Reading { files: row_file.into_iter().chain(column_file).collect(), ..reading })
}

fn read_names(path: &Path, count: usize, options: &Options) -> Result<Vec<String>, Error> {
    // Of a gene's identifier and symbol, the symbol is the one that people read.
    let name = |line: String| line.split('\t').take(2).last().unwrap_or_default().to_owned();
    let names: Vec<_> = read_lines(path, options)?.into_iter().map(name).collect();
    cladix_core::Error::check_count("names", count, names.len())
        .map_err(|error| Error::from(error).in_file(path.display()))?;
    Ok(names)
}

/// What a file says before its entries.
struct Header {
    /// Whether the entries have no values, and stand for ones.
    is_pattern: bool,
    is_symmetric: bool,
    shape: (usize, usize),
    entries: usize,
    /// Its length in bytes.
    length: usize,
    /// The line of the sizes.
    line: usize,
}

impl Header {
    fn of(text: &str) -> Result<Self, Error> {
        let mut lines = text.split_inclusive('\n');
        let banner = lines.next().unwrap_or_default().to_lowercase();
        let words: Vec<_> = banner.split_whitespace().skip(1).collect();
        let [
            "matrix",
            "coordinate",
            field @ ("real" | "integer" | "pattern"),
            symmetry @ ("general" | "symmetric"),
        ] = words[..]
        else {
            return Err(Error::on_line(1, Flaw::MatrixMarketKind));
        };
        let sizes = lines.find(|line| !line.trim().is_empty() && !line.starts_with('%'));
        let sizes = sizes.unwrap_or(&text[text.len()..]);
        let length = offset_in(text, sizes.as_bytes()) + sizes.len();
        let line = line_breaks(&text[..length]);
        let sizes: Result<Vec<usize>, _> = sizes.split_whitespace().map(str::parse).collect();
        let Ok(&[height, width, entries]) = sizes.as_deref() else {
            return Err(Error::on_line(line, Flaw::MatrixMarketSizes));
        };
        let is_symmetric = symmetry == "symmetric";
        if height.max(width) > LONGEST_SIDE || is_symmetric && height != width {
            return Err(Error::on_line(line, Flaw::MatrixMarketShape { most: LONGEST_SIDE }));
        }
        let is_pattern = field == "pattern";
        Ok(Self { is_pattern, is_symmetric, shape: (height, width), entries, length, line })
    }
}

/// A row, a column and a value.
type Entry = (u32, u32, f64);

/// The entries of a file, as each thread has read them.
struct Entries {
    parts: Vec<Vec<Entry>>,
    is_symmetric: bool,
    transpose: bool,
}

impl Entries {
    fn parse(text: &str, header: &Header, transpose: bool) -> Result<Self, Error> {
        let body = &text[header.length..];
        let threads = parallel::threads_for(4 * body.len());
        let parts = parallel::map(threads, pieces(body), |piece| parse_piece(piece, header));
        let parts = parts.into_iter().collect::<Result<Vec<_>, _>>().map_err(|bad| {
            let (rows, columns) = header.shape;
            let line = 1 + line_breaks(&text[..offset_in(text, bad)]);
            Error::on_line(line, Flaw::MatrixMarketEntry { rows, columns })
        })?;
        let found = parts.iter().map(Vec::len).sum();
        if found != header.entries {
            let flaw = Flaw::MatrixMarketEntries { promised: header.entries, found };
            return Err(Error::on_line(header.line, flaw));
        }
        Ok(Self { parts, is_symmetric: header.is_symmetric, transpose })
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
        for part in self.parts.iter().filter(|_| self.is_symmetric) {
            for &(row, column, value) in part.iter().filter(|(row, column, _)| row != column) {
                visit_turned(column, row, value);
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
            value = value.saturating_mul(10).saturating_add(usize::from(digit - b'0'));
            *rest = after;
        }
        let ends = rest.first().is_none_or(u8::is_ascii_whitespace);
        skip_blanks(rest);
        (ends && (1..=most).contains(&value)).then(|| value as u32 - 1)
    };
    let row = index(height)?;
    let column = index(width)?;
    let (value, length) =
        if pattern { (1.0, 0) } else { fast_float2::parse_partial::<f64, _>(*rest).ok()? };
    *rest = &rest[length..];
    skip_blanks(rest);
    let ends = matches!(rest.first(), None | Some(b'\n' | b'\r'));
    *rest = rest.trim_ascii_start();
    (ends && value.is_finite()).then_some((row, column, value))
}
