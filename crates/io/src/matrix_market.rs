//! Matrix Market files, with names from the files that 10x Genomics puts beside them.

use std::path::{Path, PathBuf};

use cladix_core::memory::room;
use cladix_core::sprs::{CsMat, TriMat};
use cladix_core::{Table, parallel};

use crate::source::{line_breaks, pieces};
use crate::square::Square;
use crate::{Error, Kind, Options, Reading, read_lines};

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
    let matrix = parse(text, options.transpose)?;
    let (height, width) =
        if options.transpose { (matrix.cols(), matrix.rows()) } else { matrix.shape() };
    let mut files = Vec::new();
    let mut names = |given: &Option<PathBuf>, usual: &[&str], count: usize| {
        let Some(path) = given.clone().or_else(|| beside(folder?, usual)) else { return Ok(None) };
        // Of a gene's identifier and symbol, the symbol is the one that people read.
        let name = |line: String| line.split('\t').take(2).last().unwrap_or_default().to_owned();
        let names: Vec<_> = read_lines(&path, options)?.into_iter().map(name).collect();
        cladix_core::Error::check_count("names", count, names.len())
            .map_err(|error| Error::from(error).in_file(path.display()))?;
        files.push(path);
        Ok::<_, Error>(Some(names))
    };
    let rows = names(&options.row_names, &["features.tsv", "genes.tsv"], height)?;
    let columns = names(&options.column_names, &["barcodes.tsv"], width)?;
    let (rows, columns) = if options.transpose { (columns, rows) } else { (rows, columns) };
    let table = Table::new(matrix, rows, columns)?;
    let reading = match options.kind {
        Some(kind @ (Kind::Distances | Kind::Similarities)) => {
            Square::by_position(table.cells().dense()?.view(), Some(table.labels().to_vec()))?
                .into_content(kind)?
                .into()
        }
        _ => crate::numbers::from_numbers(table, &Options { transpose: false, ..options.clone() })?,
    };
    Ok(Reading { files, ..reading })
}

fn parse(text: &str, transpose: bool) -> Result<CsMat<f64>, Error> {
    let mut lines = text.split_inclusive('\n');
    let banner = lines.next().unwrap_or_default().to_lowercase();
    let (pattern, mirror) = match banner.split_whitespace().skip(1).collect::<Vec<_>>()[..] {
        [
            "matrix",
            "coordinate",
            field @ ("real" | "integer" | "pattern"),
            kind @ ("general" | "symmetric"),
        ] => (field == "pattern", kind == "symmetric"),
        _ => {
            return Err(Error::invalid(
                "only real, integer or pattern matrices in coordinate form are read",
            )
            .at(1));
        }
    };
    let sizes = lines
        .find(|line| !line.trim().is_empty() && !line.starts_with('%'))
        .unwrap_or(&text[text.len()..]);
    let (head, body) =
        text.split_at(sizes.as_ptr() as usize - text.as_ptr() as usize + sizes.len());
    let line = line_breaks(head);
    let sizes: Result<Vec<usize>, _> = sizes.split_whitespace().map(str::parse).collect();
    let Ok(&[height, width, promised]) = sizes.as_deref() else {
        return Err(Error::invalid("expected the numbers of rows, columns and entries").at(line));
    };
    if height.max(width) > LONGEST_SIDE || mirror && height != width {
        return Err(Error::invalid(format!("the matrix may have at most {LONGEST_SIDE} rows and columns, and as many of each if symmetric")).at(line));
    }

    let parts = parallel::map(parallel::threads_for(4 * body.len()), pieces(body), |piece| {
        let (mut rest, mut entries) =
            (piece.as_bytes().trim_ascii_start(), Vec::with_capacity(piece.len() / 10));
        while !rest.is_empty() {
            let before = rest.as_ptr() as usize - text.as_ptr() as usize;
            entries.push(entry(&mut rest, (height, width), pattern).ok_or(before)?);
        }
        Ok::<_, usize>(entries)
    });
    let parts = parts.into_iter().collect::<Result<Vec<_>, _>>().map_err(|before| {
        let message =
            format!("expected a row up to {height}, a column up to {width} and a finite value");
        Error::invalid(message).at(1 + line_breaks(&text[..before]))
    })?;
    let found: usize = parts.iter().map(Vec::len).sum();
    if found != promised {
        return Err(Error::invalid(format!(
            "the header promises {promised} entries, but the file holds {found}"
        ))
        .at(line));
    }
    let turned = |&(row, column, value): &Entry| (column, row, value);
    let entries =
        parts.iter().flatten().map(|entry| if transpose { turned(entry) } else { *entry });
    let mirrored = parts.iter().filter(|_| mirror).flatten().filter(|entry| entry.0 != entry.1);
    let entries =
        entries.chain(mirrored.map(|entry| if transpose { *entry } else { turned(entry) }));
    Ok(by_rows(if transpose { (width, height) } else { (height, width) }, entries))
}

/// A row, a column and a value.
type Entry = (u32, u32, f64);

/// Files are nearly always in order by rows or by columns, and then a counting sort is enough.
fn by_rows(shape: (usize, usize), entries: impl Iterator<Item = Entry> + Clone) -> CsMat<f64> {
    let mut starts = vec![0; shape.0 + 2];
    entries.clone().for_each(|(row, ..)| starts[row as usize + 2] += 1);
    (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
    let count = starts.pop().expect("there are starts");
    let (mut columns, mut values) = (room(count), room(count));
    columns.resize(count, 0);
    values.resize(count, 0.0);
    entries.clone().for_each(|(row, column, value)| {
        let next = &mut starts[row as usize + 1];
        (columns[*next], values[*next]) = (column as usize, value);
        *next += 1;
    });
    CsMat::try_new(shape, starts, columns, values).unwrap_or_else(|_| {
        let mut triplets = TriMat::with_capacity(shape, count);
        entries.for_each(|(row, column, value)| {
            triplets.add_triplet(row as usize, column as usize, value)
        });
        triplets.to_csr()
    })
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
            (value, *rest) =
                (value.saturating_mul(10).saturating_add(usize::from(digit - b'0')), after);
        }
        let ends = rest.first().is_none_or(u8::is_ascii_whitespace);
        skip_blanks(rest);
        (ends && (1..=most).contains(&value)).then(|| value as u32 - 1)
    };
    let (row, column) = (index(height)?, index(width)?);
    let (value, length) =
        if pattern { (1.0, 0) } else { fast_float2::parse_partial::<f64, _>(*rest).ok()? };
    *rest = &rest[length..];
    skip_blanks(rest);
    let ends = matches!(rest.first(), None | Some(b'\n' | b'\r'));
    *rest = rest.trim_ascii_start();
    (ends && value.is_finite()).then_some((row, column, value))
}
