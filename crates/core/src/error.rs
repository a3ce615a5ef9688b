use crate::memory::Bytes;
use crate::{Explain, Names};

/// Why data was refused or work did not finish. Rows count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// There is nothing to cluster.
    NoItems,
    /// `length` is not n(n − 1)/2 for any n.
    CondensedLength { length: usize },
    /// The distance between two `rows` is negative, infinite or NaN, perhaps for a known `cause`.
    BadDistance { rows: (usize, usize), value: f64, cause: Option<&'static str> },
    /// `found` things were given where `expected` are needed.
    Count { what: &'static str, expected: usize, found: usize },
    /// A `row` of a linkage matrix is not a legal merge.
    BadMerge { row: usize, reason: &'static str },
    /// The job needs more memory than there is. `available` is `None` if the system only refused.
    OutOfMemory { needed: Bytes, available: Option<Bytes> },
    /// [`Progress`](crate::Progress) asked to stop.
    Stopped,
}

impl Error {
    /// `Ok` if there are as many of `what` as expected.
    pub fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Count { what, expected, found }) }
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match *self {
            Self::NoItems => "there are no rows to cluster".into(),
            Self::CondensedLength { length } => {
                format!("{length} distances fit no number of items: n items have n(n-1)/2")
            }
            Self::BadDistance { rows: (i, j), value, cause } => {
                let pair = format!("the distance between {} and {}", names.row(i), names.row(j));
                match cause {
                    Some(cause) => format!("{pair} is undefined: {cause}"),
                    None => format!("{pair} is {value}; it must be finite and not negative"),
                }
            }
            Self::Count { what, expected, found } => {
                format!("expected {expected} {what} but found {found}")
            }
            Self::BadMerge { row, reason } => {
                format!("{} of the linkage matrix {reason}", names.row(row))
            }
            Self::OutOfMemory { needed, available } => {
                let limit = match available {
                    Some(available) => format!("only {available} is available"),
                    None => "the system refused that much".into(),
                };
                format!("this needs {needed} of memory, but {limit}")
            }
            Self::Stopped => "stopped on request".into(),
        }
    }
}

crate::display_by_index!(Error);

impl std::error::Error for Error {}
