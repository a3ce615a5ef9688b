use cladix_core::{Explain, Names, Setting, counted};

use crate::Measure;

/// The most rows that a message offers to leave out by name.
const MOST_TO_NAME: usize = 50;

/// Why there are no distances. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// A count does not fit, a distance is invalid, or the matrix is too large.
    Core(cladix_core::Error),
    /// There is no column, or none with a weight.
    NoColumns,
    /// A cell holds a `value` that the measure cannot take, and what it `must` be instead.
    BadCell { row: usize, column: usize, value: f64, must: Requirement },
    /// The `measure` has no value for a `row`, for this `reason`, nor for some `later` rows.
    UndefinedRow { row: usize, later: Vec<usize>, measure: Measure, reason: RowFault },
    /// The weight of a `column` is negative, infinite or NaN.
    BadWeight { column: usize },
    /// Minkowski's `p` is not above 0.
    BadPower { p: f64 },
    /// The `measure` cannot be combined with `what` was asked for.
    Unsupported { measure: Measure, what: Request },
    /// Values as large or as small as the `largest` do not fit an `f32`.
    NeedsDouble { largest: f64 },
}

/// What a measure requires of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Requirement {
    /// Neither infinite nor NaN.
    Finite,
    /// Zero or more, as Jensen-Shannon needs.
    NotNegative,
    /// From −90 to 90.
    Latitude,
    /// From −360 to 360.
    Longitude,
}

cladix_core::phrases!(Requirement {
    Finite => "a finite number",
    NotNegative => "zero or more under jensenshannon",
    Latitude => "a latitude, from -90 to 90",
    Longitude => "a longitude, from -360 to 360",
});

/// Why a row has no direction or no shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowFault {
    /// Every cell is zero.
    AllZeros,
    /// All cells are equal.
    Constant,
    /// Every cell is its column's mean.
    AtTheMean,
}

cladix_core::phrases!(RowFault {
    AllZeros => "is all zeros",
    Constant => "is constant",
    AtTheMean => "is at the mean of every column",
});

/// Something that only some measures can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Weighing the columns.
    Weights,
    /// Comparing rows on the columns that both have.
    MissingCells,
    /// Working on sparse rows.
    SparseRows,
    /// Placing the rows as points in space.
    Embedding,
    /// Subtracting columns from stored totals.
    Totals,
}

cladix_core::phrases!(Request {
    Weights => "column weights",
    MissingCells => "missing cells",
    SparseRows => "sparse rows",
    Embedding => "a search in space",
    Totals => "stored totals",
});

impl Error {
    /// `Ok` unless some `rows`, in any order, have no distance under `measure`.
    pub(crate) fn check_defined(
        mut rows: Vec<usize>,
        measure: Measure,
        reason: RowFault,
    ) -> Result<(), Self> {
        rows.sort_unstable();
        let Some((&row, later)) = rows.split_first() else { return Ok(()) };
        Err(Self::UndefinedRow { row, later: later.to_vec(), measure, reason })
    }
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match *self {
            Self::Core(ref error) => error.explain(names),
            Self::NoColumns => "there are no columns of numbers to compare".into(),
            Self::BadCell { row, column, value, must } => {
                format!(
                    "{}, {} is {value}; it must be {must}",
                    names.row(row),
                    names.column(column)
                )
            }
            Self::UndefinedRow { row, ref later, measure, reason } => format!(
                "{} {reason}, so its {measure} distance is undefined{}",
                names.row(row),
                ways_without(names, row, later)
            ),
            Self::BadWeight { column } => {
                format!("the weight of {} must be finite and not negative", names.column(column))
            }
            Self::BadPower { p } => format!("minkowski needs a p above 0, not {p}"),
            Self::Unsupported { measure, what } => format!("{measure} does not work with {what}"),
            Self::NeedsDouble { largest } => {
                format!("values near {largest:e} are beyond single precision; use double")
            }
        }
    }
}

/// How to go on without a `row` and the `later` ones.
fn ways_without(names: Names, row: usize, later: &[usize]) -> String {
    let others = match later.len() {
        0 => String::new(),
        count => format!(", like that of {}", counted(count, "further row")),
    };
    let labels: Option<Vec<_>> = [row].iter().chain(later).map(|&row| names.label(row)).collect();
    let remedy = match labels {
        None => return others,
        Some(labels) if labels.len() > MOST_TO_NAME => {
            format!("remove them, or give {}", names.remedy(Setting::Metric.to(Measure::Euclidean)))
        }
        Some(labels) => format!("give {}", names.remedy(Setting::Drop.naming(labels.join(",")))),
    };
    format!("{others}; {remedy}")
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}

/// Something about the data that did not stop the work but that its owner should know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// These columns do not vary, so they add nothing after scaling.
    ConstantColumns(Vec<usize>),
    /// The columns depend on each other, so Mahalanobis distances use fewer dimensions.
    LowRank {
        /// The dimensions used.
        rank: usize,
        /// The columns given.
        columns: usize,
    },
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::ConstantColumns(columns) => {
                cladix_prepare::Note::ConstantColumns(columns.clone()).explain(names)
            }
            Self::LowRank { rank, columns } => {
                format!(
                    "the {columns} columns have rank {rank}, so mahalanobis uses {}",
                    counted(*rank, "dimension")
                )
            }
        }
    }
}

cladix_core::display_by_index!(Note);
