//! Takes an input through the stages: its bytes, its format, and what its values mean.

use std::path::{Path, PathBuf};

use cladix_core::{Annotation, Cells};

use crate::applicable::{self, Format};
use crate::bytes::gzip::decompress;
use crate::bytes::load::{load, name_of};
use crate::bytes::signature;
use crate::bytes::text::{decode, encoding};
use crate::cells::grid::Grid;
use crate::formats::array::{Array, Axis, Numbers};
use crate::formats::{delimited, name_files, npy, phylip, texts, trees};
use crate::meaning::{between, kind, linkage, table, words};
use crate::sheet::Sheet;
use crate::{Error, Kind, LabelPairs, Misfit, Note, Options, Problem, Reading, Totals};

/// Reads a file, a folder, or standard input for `-`. The format is told from the content: delimited
/// text, a workbook, NPY, Matrix Market, PHYLIP, Newick, NEXUS or a saved tree, perhaps packed with gzip.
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
/// The input cannot be read, is malformed, has more than one plausible reading, or has no use for one
/// of the `options`.
pub fn read(path: &Path, options: &Options) -> Result<Reading, Error> {
    let reading = if path.is_dir() { read_folder(path, options) } else { read_file(path, options) };
    reading.map_err(|error| error.in_file(name_of(path)))
}

fn read_folder(path: &Path, options: &Options) -> Result<Reading, Error> {
    match (options.kind, name_files::matrix_in(path)) {
        (Some(Kind::Texts), _) | (None, None) => {
            applicable::check(Format::Folder, Kind::Texts, options)?;
            texts::in_folder(path, options)
        }
        (_, Some(matrix)) => read(&matrix, options),
        (Some(kind), None) => Err(Misfit::Folder(kind).into()),
    }
}

fn read_file(path: &Path, options: &Options) -> Result<Reading, Error> {
    let mut reading = interpret(load(path)?, (path != "-").then_some(path), options)?;
    reading.files.push(path.to_owned());
    Ok(reading)
}

/// [`read`] for the content of a file, which errors call `name`.
pub fn read_bytes(bytes: Vec<u8>, name: &str, options: &Options) -> Result<Reading, Error> {
    interpret(bytes, None, options).map_err(|error| error.in_file(name))
}

/// [`read`] for numbers that are in memory, as if they were an NPY file that errors call `name`. The
/// `rows` and `columns` may have names.
///
/// ```
/// use cladix_io::{Content, Options, read_cells};
///
/// let cells = ndarray::array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].into();
/// let options = Options { transpose: true, ..Options::default() };
/// let Content::Table { table, .. } = read_cells(cells, None, None, "x", &options)?.content else {
///     unreachable!()
/// };
/// assert_eq!(table.labels(), ["1", "2", "3"]);
/// # Ok::<(), cladix_io::Error>(())
/// ```
///
/// # Errors
/// As for [`read`]; or there is not one name for each row or column.
pub fn read_cells(
    cells: Cells,
    rows: Option<Vec<String>>,
    columns: Option<Vec<String>>,
    name: &str,
    options: &Options,
) -> Result<Reading, Error> {
    let (height, width) = cells.shape();
    let axis = |names: Option<Vec<String>>, what, count| {
        let Some(names) = names else { return Ok(Axis::default()) };
        cladix_core::Error::check_count(what, count, names.len())?;
        Ok::<_, Error>(names.into())
    };
    let numbers = match cells {
        #[cfg(feature = "sparse")]
        Cells::Sparse(cells) => Numbers::Sparse(cells),
        cells => Numbers::Dense(cells),
    };
    let read = || {
        let rows = axis(rows, "row labels", height)?;
        let columns = axis(columns, "column names", width)?;
        from_array(Array { numbers, rows, columns }, Format::Npy, None, options)
    };
    read().map_err(|error| error.in_file(name))
}

/// [`read_cells`] for one dimension, which may be condensed distances.
pub fn read_vector(values: Vec<f64>, name: &str, options: &Options) -> Result<Reading, Error> {
    from_array(Numbers::Vector(values).into(), Format::Npy, None, options)
        .map_err(|error| error.in_file(name))
}

/// A side table with a header: the labels in its first column, and its other columns. Of the `options`
/// only the encoding, the markers, the letter case and the names of annotations count.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("diets.csv");
/// std::fs::write(&path, "bird,diet\nOwl,meat\nSwan,plants\n")?;
/// let (labels, annotations) = cladix_io::read_annotations(&path, &Default::default())?;
/// assert_eq!(labels, ["Owl", "Swan"]);
/// assert_eq!(annotations[0].name, "diet");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The file cannot be read, or is no table.
pub fn read_annotations(
    path: &Path,
    options: &Options,
) -> Result<(Vec<String>, Vec<Annotation>), Error> {
    let Options { encoding, na, case, annotations, shown, .. } = options.clone();
    let label = Some("1".into());
    // A row of totals matches no item, and so does no harm.
    let totals = Some(Totals::Keep);
    let options =
        Options { encoding, na, case, annotations, shown, label, totals, ..Options::default() };
    let annotations = side_table(path, &options, |sheet| table::read_annotations(sheet, &options));
    annotations.map_err(|error| error.in_file(name_of(path)))
}

/// A side table with two labels in each row. Of the `options` only the encoding counts.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("borders.csv");
/// std::fs::write(&path, "Chile,Peru\nPeru,Brazil\n")?;
/// assert_eq!(cladix_io::read_label_pairs(&path, &Default::default())?.pairs[1], ["Peru", "Brazil"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The file cannot be read or is no table, or a label is empty.
pub fn read_label_pairs(path: &Path, options: &Options) -> Result<LabelPairs, Error> {
    let options = Options { encoding: options.encoding.clone(), ..Options::default() };
    let pairs = side_table(path, &options, |sheet| between::neighbours::read(&sheet));
    pairs.map_err(|error| error.in_file(name_of(path)))
}

fn side_table<R>(
    path: &Path,
    options: &Options,
    meaning: impl FnOnce(Sheet) -> Result<R, Error>,
) -> Result<R, Error> {
    let bytes = unpacked(load(path)?)?;
    let text;
    let grid = if signature::is_workbook(&bytes) {
        read_workbook(&bytes, options)?
    } else {
        text = decode(&bytes, options)?;
        delimited::parse(&text, None, 0)?
    };
    meaning(Sheet::new(grid, options)?.rectangular()?)
}

fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    let bytes = decompress(bytes)?;
    signature::foreign(&bytes).map_or(Ok(bytes), |format| Err(Problem::Foreign(format).into()))
}

/// Reads the `bytes` of the file at `path`, beside which there may be others.
fn interpret(bytes: Vec<u8>, path: Option<&Path>, options: &Options) -> Result<Reading, Error> {
    encoding(options)?;
    #[cfg(feature = "sparse")]
    if options.encoding.is_none()
        && let Some(numbers) = crate::formats::matrix_market::read_packed(&bytes, options.transpose)
    {
        drop(bytes);
        return from_array(numbers.into(), Format::MatrixMarket, path, options);
    }
    let bytes = unpacked(bytes)?;
    let mut reading = if bytes.starts_with(npy::MAGIC) {
        let numbers = npy::read(&bytes)?;
        drop(bytes);
        from_array(numbers.into(), Format::Npy, None, options)?
    } else if signature::is_workbook(&bytes) {
        from_grid(read_workbook(&bytes, options)?, Format::Workbook, options)?
    } else {
        return from_text(&decode(&bytes, options)?, path, options);
    };
    reading.notes.extend(options.encoding.is_some().then_some(Note::NoTextToDecode));
    Ok(reading)
}

fn from_text(text: &str, path: Option<&Path>, options: &Options) -> Result<Reading, Error> {
    let start = text.trim_start();
    if start.get(..14).is_some_and(|banner| banner.eq_ignore_ascii_case("%%MatrixMarket")) {
        let numbers = read_matrix_market(start, options)?;
        return from_array(numbers.into(), Format::MatrixMarket, path, options);
    }
    let kind = options.kind;
    if matches!(kind, None | Some(Kind::Trees))
        && let Some(trees) = trees::read(text, kind.is_some())
    {
        applicable::check(Format::TreeText, Kind::Trees, options)?;
        return Ok(trees.into());
    }
    if matches!(kind, None | Some(Kind::Distances | Kind::Similarities))
        && options.skip.is_none()
        && let Some(array) = phylip::read(text, options)
    {
        return from_array(array?, Format::Phylip, None, options);
    }
    let skipped = options.skip.unwrap_or(0);
    if kind == Some(Kind::Texts) {
        applicable::check(Format::Lines, Kind::Texts, options)?;
        return Ok(texts::by_line(text, skipped).into());
    }
    from_grid(delimited::parse(text, options.separator, skipped)?, Format::Delimited, options)
}

#[cfg_attr(not(feature = "xlsx"), allow(unused_variables))]
fn read_workbook(bytes: &[u8], options: &Options) -> Result<Grid<'static>, Error> {
    #[cfg(feature = "xlsx")]
    return crate::formats::workbook::read(bytes, options);
    #[cfg(not(feature = "xlsx"))]
    Err(Problem::NeedsFeature { format: "workbooks", feature: "xlsx" }.into())
}

#[cfg_attr(not(feature = "sparse"), allow(unused_variables))]
fn read_matrix_market(text: &str, options: &Options) -> Result<Numbers, Error> {
    #[cfg(feature = "sparse")]
    return crate::formats::matrix_market::read(text, options.transpose);
    #[cfg(not(feature = "sparse"))]
    Err(Problem::NeedsFeature { format: "Matrix Market", feature: "sparse" }.into())
}

fn from_grid(grid: Grid, format: Format, options: &Options) -> Result<Reading, Error> {
    let sheet = Sheet::new(grid, options)?;
    let kind = kind::stated(options).map_or_else(|| kind::of_sheet(&sheet, options), Ok)?;
    applicable::check(format, kind, options)?;
    match kind {
        Kind::Table => table::read(sheet.rectangular()?, options),
        Kind::Distances | Kind::Similarities => between::from_sheet(sheet, kind, options),
        Kind::Words => words::read(sheet.rectangular()?, options),
        Kind::Trees => linkage::from_sheet(sheet.rectangular()?, options),
        Kind::Texts => Err(Misfit::WorkbookAsTexts.into()),
    }
}

/// Files of names are looked for `beside` this one.
fn from_array(
    mut array: Array,
    format: Format,
    beside: Option<&Path>,
    options: &Options,
) -> Result<Reading, Error> {
    let mut files = Vec::new();
    let (height, width) = array.numbers.shape();
    let mut name = |axis: &mut Axis, count, given: &Option<PathBuf>, usual| {
        let Some(file) = given.clone().or_else(|| name_files::beside(beside?, usual)) else {
            return Ok(());
        };
        *axis = name_files::read(&file, count, options)?;
        files.push(file);
        Ok::<_, Error>(())
    };
    name(&mut array.rows, height, &options.row_names, name_files::ROW_FILES)?;
    name(&mut array.columns, width, &options.column_names, name_files::COLUMN_FILES)?;
    let kind = match kind::stated(options) {
        Some(kind) => kind,
        None => kind::of_array(&array, format == Format::Phylip, options)?,
    };
    applicable::check(format, kind, options)?;
    let reading = match kind {
        Kind::Table => table::frame::read(array, options)?,
        Kind::Distances | Kind::Similarities => between::from_array(array, kind, options)?,
        Kind::Trees => linkage::from_numbers(array.numbers.into_cells(false).dense()?.view())?,
        Kind::Words | Kind::Texts => return Err(Misfit::Array(kind).into()),
    };
    Ok(Reading { files, ..reading })
}
