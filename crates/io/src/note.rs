use cladix_core::{Explain, Names, Setting, counted, some_of, visible};

use crate::Totals;
use crate::quote::{quoted, some_quoted};

/// Something that was skipped or assumed in reading. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// The rows above the table that begin with these cells were skipped.
    Titles(Vec<String>),
    /// So were those below it that begin with these.
    Footnotes(Vec<String>),
    /// These lines among the rows were skipped as comments.
    Comments(Vec<usize>),
    /// These lines were skipped as copies of the header.
    RepeatedHeader(Vec<usize>),
    /// These lines were skipped as totals.
    TotalRows(Vec<usize>),
    /// The columns of these names were skipped as totals.
    TotalColumns(Vec<String>),
    /// The column of this name was skipped, since it is empty.
    EmptyColumn(String),
    /// So many `rows` and `columns` around a matrix were left out.
    AroundData { rows: usize, columns: usize },
    /// The first column, of this name, gave the names of the columns of the turned table.
    AxisAsNames(String),
    /// This first one of a list of words was taken as its header.
    WordAsHeader(String),
    /// The columns of these names were skipped in a word list.
    NoLanguage(Vec<String>),
    /// These files of a folder were skipped.
    NotDocuments(Vec<String>),
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        let some_lines = |lines: &[usize]| some_of(lines.iter().map(|line| format!("line {line}")));
        let totals = |skipped: String| {
            let keep = names.remedy(Setting::Totals.to(Totals::Keep));
            format!("skipped as totals, which {keep} would cluster: {skipped}")
        };
        let message = match self {
            Self::Titles(cells) => format!("skipped above the table: {}", some_quoted(cells)),
            Self::Footnotes(cells) => format!("skipped below the table: {}", some_quoted(cells)),
            Self::Comments(lines) => format!("skipped as comments: {}", some_lines(lines)),
            Self::RepeatedHeader(lines) => {
                format!("skipped the repeated header on {}", some_lines(lines))
            }
            Self::TotalRows(lines) => totals(some_lines(lines)),
            Self::TotalColumns(columns) => totals(some_quoted(columns)),
            Self::EmptyColumn(column) => format!("skipped the empty column {}", quoted(column)),
            Self::AroundData { rows, columns } => format!(
                "left out {} and {} around the data",
                counted(*rows, "row"),
                counted(*columns, "column")
            ),
            Self::AxisAsNames(column) => format!(
                "took the column {} as names; give {} to cluster it",
                quoted(column),
                names.remedy(Setting::Label.to(1))
            ),
            Self::WordAsHeader(word) => format!(
                "took \"{word}\" as a header; give {} to cluster it",
                names.remedy(Setting::Header.to("no"))
            ),
            Self::NoLanguage(columns) => {
                format!("skipped as no language: {}", some_of(columns.iter()))
            }
            Self::NotDocuments(files) => {
                format!("skipped as hidden or not plain text: {}", some_of(files.iter()))
            }
        };
        visible(&message).into_owned()
    }
}

cladix_core::display_by_index!(Note);
