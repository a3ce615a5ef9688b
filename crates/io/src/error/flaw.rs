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

    /// A cell among distances holds this text.
    NotANumber(String),
    /// So many `rows` and `columns` of distances are no square or triangle.
    NotSquare { rows: usize, columns: usize },
    /// The rows and columns of distances have different labels.
    LabelsDiffer,
    /// A list of pairs has no row for these two items.
    MissingPair([String; 2]),
    /// A list of pairs has this `text` as the value for two `items`.
    PairNotANumber { items: [String; 2], text: String },
    /// A list of pairs has a `value` for two `items` that is not their `earlier` one.
    PairRepeated { items: [String; 2], value: f64, earlier: f64 },

    /// A PHYLIP file has `found` rows, and not as many as it `promised`.
    PhylipRows { promised: usize, found: usize },
    /// A row of a PHYLIP file is not a name and so many `distances`.
    PhylipRow { distances: usize },

    /// A Matrix Market file is dense or complex.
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

            Self::NotANumber(text) => format!("{} is not a number", quoted(text)),
            Self::NotSquare { rows, columns } => {
                format!("{rows} rows and {columns} columns of numbers are not a square matrix")
            }
            Self::LabelsDiffer => {
                "the labels of the rows and of the columns do not name the same items".into()
            }
            Self::MissingPair(items) => format!("there is no row for {}", both(items)),
            Self::PairNotANumber { items, text } => {
                format!("for {}, {} is not a number", both(items), quoted(text))
            }
            Self::PairRepeated { items, value, earlier } => {
                format!("for {}, {value} differs from the earlier {earlier}", both(items))
            }

            Self::PhylipRows { promised, found } => {
                format!("the header promises {promised} rows, but there are {found}")
            }
            Self::PhylipRow { distances } => {
                format!("expected a name and {distances} distances, with 0 for the item itself")
            }

            Self::MatrixMarketKind => {
                "only real, integer or pattern matrices in coordinate form are read".into()
            }
            Self::MatrixMarketSizes => "expected the numbers of rows, columns and entries".into(),
            Self::MatrixMarketShape { most } => format!(
                "the matrix may have at most {most} rows and columns, and as many of each if symmetric"
            ),
            Self::MatrixMarketEntry { rows, columns } => {
                format!("expected a row up to {rows}, a column up to {columns} and a finite value")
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
