use cladix_core::{Explain, Names, Setting, counted};

use crate::quote::quoted;

/// How a file breaks the rules of its format.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Flaw {
    /// The gzip data is damaged, as the decoder says.
    Gzip(String),
    /// The bytes are not text in this `encoding`.
    NotText { encoding: &'static str },
    /// The workbook is damaged, as its reader says.
    Workbook(String),

    /// A quote never closes.
    UnclosedQuote,
    /// A quote takes in the next row.
    RunawayQuote,
    /// A row has so many `cells`, and not the `usual` number.
    Ragged { cells: usize, usual: usize },
    /// A second table begins.
    SecondTable,
    /// Two `cells` of a `column` have different currencies, or one is a percentage.
    MixedUnits { column: String, cells: [String; 2] },
    /// A value of a long table is this `text`, which with the other `markers` may stand for missing cells.
    ValueNotANumber { text: String, markers: Vec<String> },
    /// A row of a long table or of a list of pairs has no name in this `column`.
    NoName { column: String },
    /// A long table has a second row for the item and the feature of these `names`.
    RepeatedCell { names: [String; 2], first_line: usize },

    /// A cell among distances holds this text.
    NotANumber(String),
    /// So many `rows` and `columns` of distances are no square or triangle.
    NotSquare { rows: usize, columns: usize },
    /// The labels of distances repeat or differ: the columns lack this `row`, and the rows this `column`.
    LabelsDiffer { row: Option<String>, column: Option<String> },
    /// A list of pairs has this `text` as the value for two `items`.
    PairNotANumber { items: [String; 2], text: String },

    /// A PHYLIP file has `found` rows, and not as many as it `promised`.
    PhylipRows { promised: usize, found: usize },
    /// A row of a PHYLIP file is not a name and so many `distances`.
    PhylipRow { distances: usize },

    /// A Matrix Market file is complex, or no matrix.
    MatrixMarketKind,
    /// It does not give its sizes.
    MatrixMarketSizes,
    /// It has more than the `most` rows or columns, or is symmetric without being square.
    MatrixMarketShape { most: usize },
    /// An entry is not a finite value within so many `rows` and `columns`.
    MatrixMarketEntry { rows: usize, columns: usize },
    /// It has `found` entries, and not as many as it `promised`.
    MatrixMarketEntries { promised: usize, found: usize },

    /// The header of an NPY file is too short, too long or nested.
    NpyHeaderNotPlain,
    /// It cannot be parsed, as the parser says.
    NpyHeader(String),
    /// The array has this type, which is not one of real numbers.
    NpyType(String),
    /// The array has this shape, which is not that of a table.
    NpyShape(Vec<usize>),
    /// The file has `found` bytes of values, and not as many as it `promised`.
    NpyLength { promised: u128, found: usize },
}

impl Explain for Flaw {
    fn explain(&self, names: Names) -> String {
        let both = |[a, b]: &[String; 2]| format!("{} and {}", quoted(a), quoted(b));
        match self {
            Self::Gzip(words) => format!("the gzip data cannot be unpacked: {words}"),
            Self::NotText { encoding } => format!(
                "this is not {encoding} text; name its encoding, such as {}",
                names.remedy(Setting::Encoding.to("windows-1252"))
            ),
            Self::Workbook(words) => format!("this is not a workbook that can be read: {words}"),

            Self::UnclosedQuote => "a quote opens here and never closes".into(),
            Self::RunawayQuote => "a quote opens here and runs on into the next row".into(),
            Self::Ragged { cells, usual } => {
                format!("this row has {}, but the others have {usual}", counted(*cells, "cell"))
            }
            Self::SecondTable => {
                "another table seems to begin here; save each in a file of its own".into()
            }
            Self::MixedUnits { column, cells } => format!(
                "{} in column {} are in different units; convert them, or give {}",
                both(cells),
                quoted(column),
                names.remedy(Setting::Ignore.naming(column))
            ),
            Self::ValueNotANumber { text, markers } => format!(
                "{} is not a finite number; correct it, or give {} if such cells are missing",
                quoted(text),
                names.remedy(Setting::Na.naming(markers.join(",")))
            ),
            Self::NoName { column } => {
                format!(
                    "this row has no name in column {}; fill it in, or remove the row",
                    quoted(column)
                )
            }
            Self::RepeatedCell { names, first_line } => {
                format!("{} have a value already, on line {first_line}", both(names))
            }

            Self::NotANumber(text) => format!("{} is not a number", quoted(text)),
            Self::NotSquare { rows, columns } => {
                format!("{rows} rows and {columns} columns of numbers are not a square matrix")
            }
            Self::LabelsDiffer { row, column } => {
                let alone = |label: &Option<String>, side| {
                    label
                        .as_ref()
                        .map(|label| format!("; {} is only among the {side}", quoted(label)))
                };
                let sides = [alone(row, "rows"), alone(column, "columns")];
                let which: String = sides.into_iter().flatten().collect();
                format!("the rows and the columns do not name the same items{which}")
            }
            Self::PairNotANumber { items, text } => {
                format!("for {}, {} is not a number", both(items), quoted(text))
            }

            Self::PhylipRows { promised, found } => {
                format!("the header promises {promised} rows, but there are {found}")
            }
            Self::PhylipRow { distances } => {
                format!("expected a name and {distances} distances")
            }

            Self::MatrixMarketKind => {
                "only matrices of real numbers, integers or a pattern are read".into()
            }
            Self::MatrixMarketSizes => "expected the numbers of rows, columns and entries".into(),
            Self::MatrixMarketShape { most } => format!(
                "the matrix may have at most {most} rows and columns, and as many of each if symmetric"
            ),
            Self::MatrixMarketEntry { rows, columns } => {
                format!(
                    "expected a row up to {rows}, a column up to {columns} and a value that is not infinite"
                )
            }
            Self::MatrixMarketEntries { promised, found } => {
                format!("the header promises {promised} entries, but the file holds {found}")
            }

            Self::NpyHeaderNotPlain => {
                "the NPY header is cut short, or is not that of a plain array of numbers".into()
            }
            Self::NpyHeader(words) => format!("bad NPY header: {words}"),
            Self::NpyType(name) => format!("the array's type, {name}, is not one of real numbers"),
            Self::NpyShape(shape) => format!("an array of shape {shape:?} is not a table"),
            Self::NpyLength { promised, found } => {
                format!(
                    "the header promises {promised} bytes of values, but the file holds {found}"
                )
            }
        }
    }
}
