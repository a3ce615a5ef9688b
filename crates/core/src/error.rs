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
    BadMerge { row: usize, reason: MergeFault },
    /// The job needs more memory than there is. `available` is `None` if the system only refused.
    OutOfMemory { needed: Bytes, available: Option<Bytes> },
    /// [`Progress`](crate::Progress) asked to stop.
    Stopped,
}

/// What is wrong with a row of a linkage matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MergeFault {
    /// A child is made only by this row or a later one.
    UnmadeNode,
    /// A child has merged before.
    ReusedNode,
    /// The size is not the sum of the children's.
    WrongSize,
    /// The height is negative, infinite or NaN.
    BadHeight,
    /// A node or the size is negative or has a fraction.
    NotACount,
    /// A link names an item that does not exist.
    UnknownItem,
    /// A link's items are in one cluster already.
    SameCluster,
}

crate::phrases!(MergeFault {
    UnmadeNode => "uses a node that no earlier row has made",
    ReusedNode => "uses a node for the second time",
    WrongSize => "has a size that is not the sum of its children's",
    BadHeight => "has a height that is negative, infinite or NaN",
    NotACount => "has a node or size that is no count",
    UnknownItem => "names an item that does not exist",
    SameCluster => "joins a cluster to itself",
});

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

/// Gives an enum of causes the `Display` that prints each one's words.
#[doc(hidden)]
#[macro_export]
macro_rules! phrases {
    ($type:ty { $($variant:ident => $phrase:literal),+ $(,)? }) => {
        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter) -> ::std::fmt::Result {
                f.write_str(match self { $(Self::$variant => $phrase),+ })
            }
        }
    };
}
