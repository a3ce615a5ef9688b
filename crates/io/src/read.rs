//! Tells what an input is and hands it to its reader.

use std::path::{Path, PathBuf};

use cladix_core::{Annotation, Condensed, Merges, Table};
use ndarray::s;

use crate::grid::Grid;
use crate::header::has_header;
use crate::pairs::Pairs;
use crate::sheet::Sheet;
use crate::source::{decode, decompress, lines, load};
use crate::square::{self, Looks, Square};
use crate::table::Items;
use crate::{Error, Kind, Options, delimited, folder, npy, phylip, shapes, words};

/// What was found in an input.
#[derive(Debug)]
pub struct Reading {
    /// The data.
    pub content: Content,
    /// The columns that describe the items but are not to be clustered, the labels among them.
    pub annotations: Vec<Annotation>,
    /// The name of the column that gave the labels, or for words the meanings.
    pub label_column: Option<String>,
    /// What was skipped or assumed.
    pub notes: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// The data of a [`Reading`].
#[derive(Debug)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Content {
    /// Measurements. The columns listed in `categories` hold codes that stand for text.
    Table { table: Table, categories: Vec<usize> },
    /// A `matrix` of distances, or of similarities turned into distances.
    Distances { matrix: Condensed<f64>, labels: Vec<String> },
    /// For each item, one word for each meaning; empty where there is none.
    Words { labels: Vec<String>, lists: Vec<Vec<String>> },
    /// The text of each document.
    Texts { labels: Vec<String>, documents: Vec<String> },
    /// A linkage matrix.
    Linkage(Merges),
    /// Trees in Newick, not yet parsed.
    Newick(String),
    /// A saved tree, not yet parsed.
    Json(String),
}

impl From<Content> for Reading {
    fn from(content: Content) -> Self {
        Self {
            content,
            annotations: Vec::new(),
            label_column: None,
            notes: Vec::new(),
            files: Vec::new(),
        }
    }
}

/// Reads a file, a folder, or standard input for `-`. The format is told from the content.
///
/// # Errors
/// The input cannot be read, is malformed, or has more than one plausible reading.
pub fn read(path: &Path, options: &Options) -> Result<Reading, Error> {
    let attempt = || {
        if path.is_dir() {
            #[cfg(feature = "sparse")]
            if let Some(matrix) =
                crate::matrix_market::find_in(path).filter(|_| options.kind != Some(Kind::Texts))
            {
                return read(&matrix, options);
            }
            return match options.kind {
                None | Some(Kind::Texts) => folder::read(path, options),
                Some(kind) => Err(Error::invalid(format!(
                    "a folder can only be read as texts, not as {kind}"
                ))),
            };
        }
        let mut reading = interpret(load(path)?, path.parent().filter(|_| path != "-"), options)?;
        let has_columns = matches!(reading.content, Content::Table { .. } | Content::Words { .. });
        if !has_columns && options.columns.len() + options.ignore.len() > 0 {
            return Err(Error::invalid("--columns and --ignore are for tables and word lists"));
        }
        reading.files.push(path.to_owned());
        Ok(reading)
    };
    attempt().map_err(|error| error.in_file(name_of(path)))
}

/// [`read`] for the content of a file, which errors call `name`.
pub fn read_bytes(bytes: Vec<u8>, name: &str, options: &Options) -> Result<Reading, Error> {
    interpret(bytes, None, options).map_err(|error| error.in_file(name))
}

/// The lines of a text file, without the spaces around them or empty lines at the end.
pub fn read_lines(path: &Path, options: &Options) -> Result<Vec<String>, Error> {
    let attempt = || {
        Ok(lines(decode(&decompress(load(path)?)?, options)?.trim_end())
            .map(|line| line.trim().to_owned())
            .collect())
    };
    attempt().map_err(|error: Error| error.in_file(name_of(path)))
}

/// A side table with a header: the labels in its first column, and its other columns.
pub fn read_annotations(
    path: &Path,
    encoding: Option<String>,
) -> Result<(Vec<String>, Vec<Annotation>), Error> {
    let options = Options { encoding, label: Some("1".into()), ..Options::default() };
    let attempt = || {
        let bytes = decompress(load(path)?)?;
        let text;
        let grid = match workbook(&bytes, &options) {
            Some(grid) => grid?,
            None => {
                text = decode(&bytes, &options)?;
                delimited::parse(&text, None, 0)?
            }
        };
        let items = Items::new(rectangular(Sheet::new(grid, &options)?)?, true, &options)?;
        Ok((
            items.labels().unwrap_or_default(),
            (1..items.names.len()).map(|column| items.annotation(column)).collect(),
        ))
    };
    attempt().map_err(|error: Error| error.in_file(name_of(path)))
}

fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

#[cfg_attr(not(feature = "sparse"), allow(unused_variables))]
fn interpret(bytes: Vec<u8>, folder: Option<&Path>, options: &Options) -> Result<Reading, Error> {
    let bytes = decompress(bytes)?;
    if bytes.starts_with(npy::MAGIC) {
        return npy::read(&bytes, options);
    }
    if let Some(grid) = workbook(&bytes, options) {
        return from_grid(grid?, options);
    }
    if options.sheet.is_some() {
        return Err(Error::invalid("--sheet is for workbooks, and this is none"));
    }
    let text = decode(&bytes, options)?;
    let (start, kind) = (text.trim_start(), options.kind);
    if start.get(..14).is_some_and(|banner| banner.eq_ignore_ascii_case("%%MatrixMarket")) {
        #[cfg(feature = "sparse")]
        return crate::matrix_market::read(start, folder, options);
        #[cfg(not(feature = "sparse"))]
        return Err(Error::invalid("reading Matrix Market needs the `sparse` feature"));
    }
    if matches!(kind, None | Some(Kind::Trees)) {
        if start.starts_with('{') || lines(start).take(3).any(|line| line.starts_with("{\"")) {
            return Ok(Content::Json(text.into_owned()).into());
        }
        if is_newick(start) || kind.is_some() && start.contains('(') {
            return Ok(Content::Newick(text.into_owned()).into());
        }
    }
    if let (None | Some(Kind::Distances), Some(items)) = (kind, phylip::items(&text)) {
        return Ok(phylip::parse(&text, items)?.into_content(Kind::Distances)?.into());
    }
    if kind == Some(Kind::Texts) {
        let numbered = (1..).zip(lines(&text)).filter(|(_, line)| !line.trim().is_empty());
        let (labels, documents) = numbered
            .map(|(number, line): (usize, _)| (number.to_string(), line.to_owned()))
            .unzip();
        return Ok(Content::Texts { labels, documents }.into());
    }
    let grid = delimited::parse(&text, options.separator, options.skip.unwrap_or(0))?;
    from_grid(grid, options)
}

/// A header may open with a bracket too, but then it closes the bracket within its first cell.
fn is_newick(text: &str) -> bool {
    let first_line = lines(text).next().unwrap_or_default();
    let ends = text.trim_end().ends_with(';');
    let in_brackets = first_line
        .split(')')
        .next()
        .is_some_and(|inner| inner.contains(',') || inner.len() == first_line.len());
    match text.chars().next() {
        Some('(') => ends || in_brackets,
        Some('[') => {
            text.contains('(') && text.contains(';') && (ends || text.trim_end().ends_with(']'))
        }
        _ if !text.contains([',', '\t']) => ends && text.matches(';').count() == 1,
        _ => {
            ends && text.split([',', ';', '\t']).next().is_some_and(|first| first.contains('('))
                && lines(text.trim_end()).last().is_some_and(|last| last.contains(')'))
        }
    }
}

#[cfg_attr(not(feature = "xlsx"), allow(unused_variables))]
fn workbook(bytes: &[u8], options: &Options) -> Option<Result<Grid<'static>, Error>> {
    let (zip, compound_file) = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0");
    (bytes.starts_with(zip) || bytes.starts_with(compound_file)).then(|| {
        #[cfg(feature = "xlsx")]
        return crate::workbook::read(bytes, options);
        #[cfg(not(feature = "xlsx"))]
        Err(Error::invalid("reading workbooks needs the `xlsx` feature"))
    })
}

fn from_grid(grid: Grid, options: &Options) -> Result<Reading, Error> {
    let mut sheet = Sheet::new(grid, options)?;
    let kind = options.kind.map_or_else(|| kind_of(&sheet), Ok)?;
    let part = match kind {
        _ if sheet.ragged.is_some() => None,
        Kind::Trees => shapes::linkage(&sheet),
        Kind::Distances | Kind::Similarities => shapes::pairs(&sheet).or_else(|| {
            shapes::square(&sheet).filter(|&(_, margins)| margins).map(|(part, _)| part)
        }),
        _ => None,
    };
    part.into_iter().for_each(|part| sheet.keep(part));
    match kind {
        Kind::Table => {
            let sheet = rectangular(sheet)?;
            let header = has_header(&sheet, options)?;
            Items::new(sheet, header, options)?.into_reading(options)
        }
        Kind::Distances | Kind::Similarities => {
            let square = match Pairs::of(&sheet).filter(|pairs| {
                pairs.are_named() && sheet.numbers.column(1).iter().all(|cell| cell.is_nan())
                    || sheet.height() > 4
            }) {
                Some(pairs) => pairs.into_square()?,
                None => Square::from_sheet(&sheet, options)
                    .map_err(|error| sheet.ragged.clone().unwrap_or(error))?,
            };
            Ok(Reading { notes: sheet.notes.clone(), ..square.into_content(kind)?.into() })
        }
        Kind::Words => words::read(rectangular(sheet)?, options),
        Kind::Trees => {
            let sheet = rectangular(sheet)?;
            let top = usize::from(sheet.is_text(0, 0));
            let merges = Merges::from_matrix(sheet.numbers.slice(s![top.., ..])).map_err(
                |error| match error {
                    cladix_core::Error::BadMerge { row, .. } => {
                        Error::from(error).at(sheet.line(top + row, 0))
                    }
                    error => error.into(),
                },
            )?;
            Ok(Reading { notes: sheet.notes, ..Content::Linkage(merges).into() })
        }
        Kind::Texts => Err(Error::invalid("a workbook cannot be read as texts")),
    }
}

fn kind_of(sheet: &Sheet) -> Result<Kind, Error> {
    if shapes::linkage(sheet).is_some() {
        return Ok(Kind::Trees);
    }
    if shapes::pairs(sheet).is_some() || Pairs::of(sheet).is_some_and(|pairs| pairs.are_plausible())
    {
        return Err(Error::ambiguous(
            "these may be pairs of items or measurements; give --as distances, --as similarities or --as table",
        ));
    }
    match square::looks(sheet) {
        Looks::Distances => Ok(Kind::Distances),
        Looks::Table if shapes::square(sheet).is_none() => Ok(Kind::Table),
        _ => Err(square::unclear()),
    }
}

fn rectangular(sheet: Sheet) -> Result<Sheet, Error> {
    sheet.ragged.clone().map_or(Ok(sheet), Err)
}
