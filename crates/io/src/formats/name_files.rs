//! The files that name the rows and columns of an array, such as 10x Genomics puts beside a matrix.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use cladix_core::{Annotation, Values};

use super::array::Axis;
use crate::bytes::text::read_lines;
use crate::cells::number::could_be_number;
use crate::{Error, Options};

pub const ROW_FILES: &[&str] = &["features.tsv", "genes.tsv", "peaks.bed"];
pub const COLUMN_FILES: &[&str] = &["barcodes.tsv"];
const MATRIX: &str = "matrix.mtx";
/// The type of feature that counts where there are several. Antibodies have far larger counts.
const GENES: &str = "Gene Expression";

/// The matrix in a folder as Cell Ranger writes it.
pub fn matrix_in(folder: &Path) -> Option<PathBuf> {
    existing(&folder.join(MATRIX))
}

/// The first of the `usual` files beside a `matrix`. GEO gives them all one prefix.
pub fn beside(matrix: &Path, usual: &[&str]) -> Option<PathBuf> {
    let (prefix, _) = matrix.file_name()?.to_str()?.split_once(MATRIX).unwrap_or_default();
    let with = |prefix: &str| {
        usual.iter().find_map(|name| existing(&matrix.with_file_name(format!("{prefix}{name}"))))
    };
    with(prefix).or_else(|| with(""))
}

fn existing(path: &Path) -> Option<PathBuf> {
    [path.to_owned(), path.with_added_extension("gz")].into_iter().find(|path| path.is_file())
}

/// The axis of so many rows or columns that the file has a line for.
pub fn read(path: &Path, count: usize, options: &Options) -> Result<Axis, Error> {
    let mut lines = read_lines(path, options)?;
    if lines.len() > count {
        lines.retain(|line| !line.starts_with('#'));
    }
    cladix_core::Error::check_count("names", count, lines.len())
        .map_err(|error| Error::from(error).in_file(path.display()))?;
    if !lines.iter().any(|line| line.contains('\t')) {
        return Ok(lines.into());
    }
    let field = |at: usize| lines.iter().map(move |line| line.split('\t').nth(at).unwrap_or(""));
    if field(1).chain(field(2)).all(|place| place.parse::<u64>().is_ok()) {
        let intervals = field(0).zip(field(1)).zip(field(2));
        let name = |((chromosome, start), end)| format!("{chromosome}:{start}-{end}");
        return Ok(Vec::from_iter(intervals.map(name)).into());
    }
    // Of a gene's identifier and symbol, the symbol is the one that people read.
    let names = field(usize::from(are_symbols(field(1))));
    let mut axis = Axis::from(Vec::from_iter(names.map(String::from)));
    if field(2).any(|kind| kind == GENES) && field(2).any(|kind| kind != GENES) {
        axis.strangers = (0..).zip(field(2)).filter(|of| of.1 != GENES).map(|of| of.0).collect();
        let values = Values::Categories(field(2).map(|kind| Some(kind.into())).collect());
        axis.annotations.push(Annotation { name: "feature type".into(), values });
    }
    Ok(axis)
}

/// Whether these are mostly different words, unlike a count or a group beside each name.
fn are_symbols<'a>(texts: impl ExactSizeIterator<Item = &'a str>) -> bool {
    let count = texts.len();
    let words = texts.filter(|text| !text.is_empty() && !could_be_number(text));
    2 * words.collect::<HashSet<_>>().len() > count
}
