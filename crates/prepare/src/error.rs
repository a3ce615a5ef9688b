use std::fmt;

use cladix_core::{Explain, Names, Setting};

use crate::Missing;

/// Why a table could not be prepared. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// The table has another number of columns than the fitted one, or does not fit in memory.
    Core(cladix_core::Error),
    /// The limit on a row's missing cells is not a share from 0 to 1.
    BadLimit,
    /// The cell at `row` and `column` is the first of a `total` that are missing, and nothing says
    /// what to do about them. `rows` and `columns` are those that have any, and `suits_pairwise`
    /// tells whether every row is within the limit.
    MissingCell {
        row: usize,
        column: usize,
        total: usize,
        rows: Share,
        columns: Share,
        suits_pairwise: bool,
    },
    /// A `row` has no values, as a heading or a footnote has none. `rows` are those that lack any.
    EmptyRow { row: usize, rows: Share },
    /// Every row would be dropped.
    NoWholeRow,
    /// Every column would be dropped.
    NoWholeColumn,
    /// A `row` lacks more of its `cells` than the share that is the `limit`.
    TooEmpty { row: usize, cells: Share, limit: f64 },
    /// A `column` with missing cells holds categories, or nothing.
    NoMean { column: usize },
    /// A new `row` lacks a `column` that was kept because no fitted row lacked it.
    NewGap { row: usize, column: usize },
}

/// So many of so many rows, columns or cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// Those that are meant.
    pub some: usize,
    /// All of them.
    pub all: usize,
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {}", self.some, self.all)
    }
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        let remedy = |choice: Missing| names.remedy(Setting::Missing.to(choice));
        match *self {
            Self::Core(ref error) => error.explain(names),
            Self::BadLimit => "the limit on missing cells must be a share from 0 to 1".into(),
            Self::MissingCell { row, column, total, rows, columns, suits_pairwise } => format!(
                "{}, {} is missing ({total} in all); give {}",
                names.row(row),
                names.column(column),
                ways_out(names, rows, columns, suits_pairwise)
            ),
            Self::EmptyRow { row, rows } => format!(
                "{} has no values; remove it, or give {} (drops {rows})",
                names.row(row),
                remedy(Missing::DropRows)
            ),
            Self::NoWholeRow => format!(
                "every row has a missing cell; give {} or {}",
                remedy(Missing::Pairwise),
                remedy(Missing::Mean)
            ),
            Self::NoWholeColumn => format!(
                "every column has a missing cell; give {} or {}",
                remedy(Missing::DropRows),
                remedy(Missing::Mean)
            ),
            Self::TooEmpty { row, cells, limit } => format!(
                "{} lacks {} of its {} cells; give {}, or raise {} from {limit}",
                names.row(row),
                cells.some,
                cells.all,
                remedy(Missing::DropRows),
                names.remedy(Setting::MaxMissing)
            ),
            Self::NoMean { column } => {
                format!("{} has no mean to fill its missing cells with", names.column(column))
            }
            Self::NewGap { row, column } => format!(
                "{}, {} is missing, and none of the fitted rows lacked that column",
                names.row(row),
                names.column(column)
            ),
        }
    }
}

/// The choices that would work, each with what it costs, and then those that would not.
fn ways_out(names: Names, rows: Share, columns: Share, suits_pairwise: bool) -> String {
    let choices = [
        (Missing::Pairwise, suits_pairwise, String::new()),
        (Missing::DropRows, rows.some < rows.all, format!(" (drops {rows})")),
        (Missing::DropColumns, columns.some < columns.all, format!(" (drops {columns})")),
        (Missing::Mean, true, String::new()),
    ];
    let mut working = Vec::new();
    let mut failing = String::new();
    for (choice, works, cost) in choices {
        if works {
            working.push(names.remedy(Setting::Missing.to(choice)) + &cost);
        } else {
            failing += &format!("; too much is missing for {choice}");
        }
    }
    working.join(" or ") + &failing
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
