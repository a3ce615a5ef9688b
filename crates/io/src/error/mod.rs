//! Why a file could not be read. Each family of causes has its file, with its prose.

mod bad_cell;
mod doubt;
mod flaw;
mod matrix;
mod misfit;

pub use bad_cell::{BadCell, CellFault};
use cladix_core::memory::Bytes;
use cladix_core::{Explain, Names, some_of, visible};
pub use doubt::Doubt;
pub use flaw::Flaw;
pub use matrix::MatrixFault;
pub use misfit::Misfit;

/// Why a file could not be read, and where in it.
///
/// ```
/// use cladix_core::{Explain, Setting};
/// use cladix_io::{Doubt, Options, Problem, read_bytes};
///
/// let file = "name\tweight\nSwan\t9,500\n";
/// let error = read_bytes(file.into(), "birds.tsv", &Options::default()).unwrap_err();
/// assert_eq!(error.line, Some(2));
/// assert!(matches!(error.problem(), Problem::Ambiguous(Doubt::DecimalMark { .. })));
/// assert_eq!(error.remedies(), [Setting::Decimal.to("point"), Setting::Decimal.to("comma")]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// The file's name.
    pub file: String,
    /// The line, or the row of a spreadsheet, from 1.
    pub line: Option<usize>,
    problem: Box<Problem>,
}

/// What is wrong with an input.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Problem {
    /// The system could not deliver the bytes, for a reason of this `kind` and in these `words`.
    System { kind: std::io::ErrorKind, words: String },
    /// The data is refused by the type that holds it, or needs more memory than there is.
    Core(cladix_core::Error),
    /// Memory ran out after so much of a pipe was `read`.
    MemoryRanOut { read: Bytes },
    /// The content is over this `limit`.
    TooLarge { limit: Bytes },
    /// One line is over this `limit`.
    LineTooLong { limit: Bytes },
    /// Reading this `format` needs a `feature` that is off.
    NeedsFeature { format: &'static str, feature: &'static str },
    /// The file is in a format that is not read, and which is called so.
    Foreign(&'static str),
    /// The file has no cells.
    Empty,
    /// The file has only a header.
    NoRows,
    /// The folder has no texts, though perhaps files that were `skipped`.
    NoDocuments { skipped: Vec<String> },
    /// The file breaks the rules of its format.
    Malformed(Flaw),
    /// A column of numbers has a cell that is none.
    Cell(BadCell),
    /// The values between items, which have these `labels`, have a `fault`.
    Matrix { fault: MatrixFault, labels: Vec<String> },
    /// An option does not fit the file.
    Misfit(Misfit),
    /// There is more than one plausible reading.
    Ambiguous(Doubt),
}

impl Error {
    /// What is wrong.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether the input needs more memory than there is.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(
            self.problem(),
            Problem::MemoryRanOut { .. } | Problem::Core(cladix_core::Error::OutOfMemory { .. })
        )
    }

    pub(crate) fn on_line(line: usize, problem: impl Into<Problem>) -> Self {
        Self { line: Some(line), ..Self::from(problem) }
    }

    /// Names the file, unless a side file has been named already.
    pub(crate) fn in_file(self, file: impl ToString) -> Self {
        if self.file.is_empty() { Self { file: file.to_string(), ..self } } else { self }
    }
}

impl<P: Into<Problem>> From<P> for Error {
    fn from(problem: P) -> Self {
        Self { file: String::new(), line: None, problem: Box::new(problem.into()) }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::System { kind: error.kind(), words: error.to_string() }
    }
}

macro_rules! wrap {
    ($($variant:ident($cause:ty)),+) => {$(
        impl From<$cause> for Problem {
            fn from(cause: $cause) -> Self {
                Self::$variant(cause)
            }
        }
    )+};
}

wrap!(Core(cladix_core::Error), Malformed(Flaw), Cell(BadCell), Misfit(Misfit), Ambiguous(Doubt));

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        let line = self.line.map_or(String::new(), |line| format!(", line {line}"));
        let problem = self.problem.explain(names);
        if self.file.is_empty() && line.is_empty() {
            return problem;
        }
        format!("{}{line}: {problem}", visible(&self.file))
    }
}

/// The rows of a file count from 1 and have the file's own labels, whoever reads the message.
impl Explain for Problem {
    fn explain(&self, names: Names) -> String {
        let message = match self {
            Self::System { words, .. } => words.clone(),
            Self::Core(error) => error.explain(Names::new(&[], &[]).worded_as(names)),
            Self::MemoryRanOut { read } => {
                format!("it does not fit in memory, which ran out after {read}")
            }
            Self::TooLarge { limit } => {
                format!("the content is over the limit of {limit}; save it as NPY, uncompressed")
            }
            Self::LineTooLong { limit } => format!("the line is over the limit of {limit}"),
            Self::NeedsFeature { format, feature } => {
                format!("reading {format} needs the `{feature}` feature")
            }
            Self::Foreign(format) => format!(
                "this is {format}, which is not read; save the data as CSV, NPY or Matrix Market, \
                 plain or with gzip"
            ),
            Self::Empty => "there is nothing in it".into(),
            Self::NoRows => "there is a header but no rows of data".into(),
            Self::NoDocuments { skipped } if skipped.is_empty() => {
                "the folder holds no plain text files".into()
            }
            Self::NoDocuments { skipped } => {
                format!("the folder holds no plain text files, only {}", some_of(skipped.iter()))
            }
            Self::Malformed(flaw) => flaw.explain(names),
            Self::Cell(cell) => cell.explain(names),
            Self::Matrix { fault, labels } => {
                fault.explain(Names::new(labels, &[]).worded_as(names))
            }
            Self::Misfit(misfit) => misfit.explain(names),
            Self::Ambiguous(doubt) => doubt.explain(names),
        };
        visible(&message).into_owned()
    }
}

cladix_core::display_by_index!(Error);
cladix_core::display_by_index!(Problem);

impl std::error::Error for Error {}
