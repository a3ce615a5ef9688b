//! Tells what an input is and hands it to its reader.

use std::path::Path;

use cladix_core::{Annotation, Merges};
use ndarray::s;

use crate::grid::Grid;
use crate::header::has_header;
use crate::pairs::Pairs;
use crate::sheet::Sheet;
use crate::source::{decode, decompress, lines, load, name_of};
use crate::square::{self, Looks, Square};
use crate::table::Items;
use crate::{
    Content, Doubt, Error, Kind, Misfit, Options, Reading, delimited, folder, npy, phylip, shapes,
    words,
};

/// Reads a file, a folder, or standard input for `-`. The format is told from the content: delimited
/// text, a workbook, NPY, Matrix Market, PHYLIP, Newick or a saved tree, perhaps packed with gzip.
///
/// It takes time in proportion to the size. A table in text needs a few times that size in memory.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("cities.csv");
/// use cladix_io::{Content, Options, read};
///
/// std::fs::write(&path, ",Rome,Oslo\nRome,0,2007\nOslo,2007,0\n")?;
/// let Content::Distances { matrix, labels } = read(&path, &Options::default())?.content else {
///     unreachable!()
/// };
/// assert_eq!(labels, ["Rome", "Oslo"]);
/// assert_eq!(matrix.as_slice(), [2007.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The input cannot be read, is malformed, or has more than one plausible reading.
pub fn read(path: &Path, options: &Options) -> Result<Reading, Error> {
    let reading = if path.is_dir() { read_folder(path, options) } else { read_file(path, options) };
    reading.map_err(|error| error.in_file(name_of(path)))
}

fn read_folder(path: &Path, options: &Options) -> Result<Reading, Error> {
    #[cfg(feature = "sparse")]
    if options.kind != Some(Kind::Texts)
        && let Some(matrix) = crate::matrix_market::find_in(path)
    {
        return read(&matrix, options);
    }
    match options.kind {
        None | Some(Kind::Texts) => folder::read(path, options),
        Some(kind) => Err(Misfit::Folder(kind).into()),
    }
}

fn read_file(path: &Path, options: &Options) -> Result<Reading, Error> {
    let mut reading = interpret(load(path)?, path.parent().filter(|_| path != "-"), options)?;
    let has_columns = matches!(reading.content, Content::Table { .. } | Content::Words { .. });
    if !has_columns && options.columns.len() + options.ignore.len() > 0 {
        return Err(Misfit::NoColumns.into());
    }
    reading.files.push(path.to_owned());
    Ok(reading)
}

/// [`read`] for the content of a file, which errors call `name`.
pub fn read_bytes(bytes: Vec<u8>, name: &str, options: &Options) -> Result<Reading, Error> {
    interpret(bytes, None, options).map_err(|error| error.in_file(name))
}

/// A side table with a header: the labels in its first column, and its other columns.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("diets.csv");
/// std::fs::write(&path, "bird,diet\nOwl,meat\nSwan,plants\n")?;
/// let (labels, annotations) = cladix_io::read_annotations(&path, None)?;
/// assert_eq!(labels, ["Owl", "Swan"]);
/// assert_eq!(annotations[0].name, "diet");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The file cannot be read, or is no table.
pub fn read_annotations(
    path: &Path,
    encoding: Option<String>,
) -> Result<(Vec<String>, Vec<Annotation>), Error> {
    let options = Options { encoding, label: Some("1".into()), ..Options::default() };
    side_table(path, &options).map_err(|error| error.in_file(name_of(path)))
}

fn side_table(path: &Path, options: &Options) -> Result<(Vec<String>, Vec<Annotation>), Error> {
    let bytes = decompress(load(path)?)?;
    let text;
    let grid = if is_workbook(&bytes) {
        read_workbook(&bytes, options)?
    } else {
        text = decode(&bytes, options)?;
        delimited::parse(&text, None, 0)?
    };
    let items = Items::new(rectangular(Sheet::new(grid, options)?)?, true, options)?;
    let annotations = (1..items.names.len()).map(|column| items.annotation(column)).collect();
    Ok((items.labels().unwrap_or_default(), annotations))
}

#[cfg_attr(not(feature = "sparse"), allow(unused_variables))]
fn interpret(bytes: Vec<u8>, folder: Option<&Path>, options: &Options) -> Result<Reading, Error> {
    let bytes = decompress(bytes)?;
    if bytes.starts_with(npy::MAGIC) {
        return npy::read(&bytes, options);
    }
    if is_workbook(&bytes) {
        return from_grid(read_workbook(&bytes, options)?, options);
    }
    if options.sheet.is_some() {
        return Err(Misfit::NoSheets.into());
    }
    let text = decode(&bytes, options)?;
    let start = text.trim_start();
    let kind = options.kind;
    if start.get(..14).is_some_and(|banner| banner.eq_ignore_ascii_case("%%MatrixMarket")) {
        #[cfg(feature = "sparse")]
        return crate::matrix_market::read(start, folder, options);
        #[cfg(not(feature = "sparse"))]
        return Err(
            crate::Problem::NeedsFeature { format: "Matrix Market", feature: "sparse" }.into()
        );
    }
    if matches!(kind, None | Some(Kind::Trees)) {
        if start.starts_with('{') || lines(start).take(3).any(|line| line.starts_with("{\"")) {
            return Ok(Content::Json(text.into_owned()).into());
        }
        if is_newick(start) || kind.is_some() && start.contains('(') {
            return Ok(Content::Newick(text.into_owned()).into());
        }
    }
    if matches!(kind, None | Some(Kind::Distances))
        && let Some(items) = phylip::items(&text)
    {
        return Ok(phylip::parse(&text, items)?.into_content(Kind::Distances)?.into());
    }
    if kind == Some(Kind::Texts) {
        return Ok(documents_by_line(&text).into());
    }
    let grid = delimited::parse(&text, options.separator, options.skip.unwrap_or(0))?;
    from_grid(grid, options)
}

/// Each line that is not empty, labelled with its number.
fn documents_by_line(text: &str) -> Content {
    let filled = (1usize..).zip(lines(text)).filter(|(_, line)| !line.trim().is_empty());
    let (labels, documents) =
        filled.map(|(number, line)| (number.to_string(), line.into())).unzip();
    Content::Texts { labels, documents }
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

fn is_workbook(bytes: &[u8]) -> bool {
    const ZIP: &[u8] = b"PK\x03\x04";
    const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

#[cfg_attr(not(feature = "xlsx"), allow(unused_variables))]
fn read_workbook(bytes: &[u8], options: &Options) -> Result<Grid<'static>, Error> {
    #[cfg(feature = "xlsx")]
    return crate::workbook::read(bytes, options);
    #[cfg(not(feature = "xlsx"))]
    Err(crate::Problem::NeedsFeature { format: "workbooks", feature: "xlsx" }.into())
}

fn from_grid(grid: Grid, options: &Options) -> Result<Reading, Error> {
    let sheet = Sheet::new(grid, options)?;
    match options.kind.map_or_else(|| kind_of(&sheet), Ok)? {
        Kind::Table => {
            let sheet = rectangular(sheet)?;
            let header = has_header(&sheet, options)?;
            Items::new(sheet, header, options)?.into_reading(options)
        }
        kind @ (Kind::Distances | Kind::Similarities) => between_items(sheet, kind, options),
        Kind::Words => words::read(rectangular(sheet)?, options),
        Kind::Trees => linkage(rectangular(sheet)?),
        Kind::Texts => Err(Misfit::WorkbookAsTexts.into()),
    }
}

/// Distances or similarities, as a list of pairs, a square or a triangle.
fn between_items(mut sheet: Sheet, kind: Kind, options: &Options) -> Result<Reading, Error> {
    if sheet.ragged.is_none() {
        let square = || shapes::square(&sheet).filter(|found| found.rest_is_margins);
        if let Some(part) = shapes::pairs(&sheet).or_else(|| Some(square()?.part)) {
            sheet.keep(part);
        }
    }
    let cannot_be_square = |pairs: &Pairs| {
        let second_is_text = sheet.numbers.column(1).iter().all(|cell| cell.is_nan());
        pairs.are_named() && second_is_text || sheet.height() > 4
    };
    let square = match Pairs::of(&sheet).filter(cannot_be_square) {
        Some(pairs) => pairs.into_square()?,
        None => Square::from_sheet(&sheet, options)
            .map_err(|error| sheet.ragged.clone().unwrap_or(error))?,
    };
    Ok(Reading { notes: sheet.notes.clone(), ..square.into_content(kind)?.into() })
}

fn linkage(mut sheet: Sheet) -> Result<Reading, Error> {
    if let Some(part) = shapes::linkage(&sheet) {
        sheet.keep(part);
    }
    let top = usize::from(sheet.is_text(0, 0));
    match Merges::from_matrix(sheet.numbers.slice(s![top.., ..])) {
        Ok(merges) => Ok(Reading { notes: sheet.notes, ..Content::Linkage(merges).into() }),
        Err(error @ cladix_core::Error::BadMerge { row, .. }) => {
            Err(Error::on_line(sheet.line(top + row, 0), error))
        }
        Err(error) => Err(error.into()),
    }
}

fn kind_of(sheet: &Sheet) -> Result<Kind, Error> {
    if shapes::linkage(sheet).is_some() {
        return Ok(Kind::Trees);
    }
    if shapes::pairs(sheet).is_some() || Pairs::of(sheet).is_some_and(|pairs| pairs.are_plausible())
    {
        return Err(Doubt::Pairs.into());
    }
    match square::looks(sheet) {
        Looks::Distances => Ok(Kind::Distances),
        Looks::Table if shapes::square(sheet).is_none() => Ok(Kind::Table),
        _ => Err(Doubt::Square.into()),
    }
}

fn rectangular(sheet: Sheet) -> Result<Sheet, Error> {
    sheet.ragged.clone().map_or(Ok(sheet), Err)
}
