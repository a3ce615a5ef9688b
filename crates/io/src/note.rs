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
    /// These lines were skipped as totals or other statistics.
    TotalRows(Vec<usize>),
    /// The columns of these names were skipped as totals.
    TotalColumns(Vec<String>),
    /// The column of this name was skipped, since it is empty.
    EmptyColumn(String),
    /// So many `rows` and `columns` around a matrix were left out.
    AroundData { rows: usize, columns: usize },
    /// The first column, of this name, gave the names of the columns of the turned table.
    AxisAsNames(String),
    /// The file is as this `tool` writes it, so these `columns` and so many `rows` are annotations.
    Layout { tool: &'static str, columns: Vec<String>, rows: usize },
    /// These lines below the header describe the columns.
    DescribingRows(Vec<usize>),
    /// The columns of these names describe the features of a turned table.
    DescribingColumns(Vec<String>),
    /// The column of this name has too few values to give labels.
    NamesGroups(String),
    /// These columns of text are remarks, dates or identifiers, and were not taken as categories.
    FreeText(Vec<String>),
    /// So many `cells`, of which this is the `first`, had a flag after their number.
    Flags { cells: usize, first: String },
    /// These features were left out, since they are not gene expression as the others are.
    OtherFeatures(Vec<String>),
    /// Of several columns of numbers in a list of pairs, the one of this name was taken.
    ValueOfPairs(String),
    /// These columns of a long table belong to neither the items nor the features.
    NotInLong(Vec<String>),
    /// An encoding was given, and the file is not text.
    NoTextToDecode,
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
            Self::Layout { tool, columns, rows } => {
                let rows = (*rows > 0).then(|| counted(*rows, "row"));
                let parts: Vec<_> =
                    columns.iter().map(|column| quoted(column)).chain(rows).collect();
                format!("read as {tool}, which has no measurements in {}", some_of(parts.iter()))
            }
            Self::DescribingRows(lines) => format!(
                "took {} as descriptions of the columns; if the names are there, give {}",
                some_lines(lines),
                names.remedy(Setting::Skip.to(lines[0] - 1))
            ),
            Self::DescribingColumns(columns) => {
                format!(
                    "took as descriptions of the features, not as items: {}",
                    some_quoted(columns)
                )
            }
            Self::NamesGroups(column) => format!(
                "{} names groups, so the rows' numbers are the labels; {} would use it",
                quoted(column),
                names.remedy(Setting::Label.naming(column))
            ),
            Self::FreeText(columns) => format!(
                "set aside as free text, dates or identifiers, which {} would compare: {}",
                names.remedy(Setting::Factors),
                columns.join(", ")
            ),
            Self::Flags { cells, first } => {
                format!(
                    "dropped the flag in {}, such as {}",
                    counted(*cells, "cell"),
                    quoted(first)
                )
            }
            Self::OtherFeatures(features) => format!(
                "kept only gene expression; {} can choose among the other features: {}",
                names.remedy(Setting::Columns),
                some_quoted(features)
            ),
            Self::ValueOfPairs(column) => format!(
                "took the values from column {}; {} chooses another",
                quoted(column),
                names.remedy(Setting::Value.any("COL"))
            ),
            Self::NotInLong(columns) => {
                format!("left out, since they differ from cell to cell: {}", some_quoted(columns))
            }
            Self::NoTextToDecode => format!(
                "this file is not text, so {} is only for the files that go with it",
                names.remedy(Setting::Encoding)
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
