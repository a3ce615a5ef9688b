use std::fmt;

use cladix_core::{Explain, Names, visible};

/// Why a tree could not be made or a question answered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Error {
    /// A merge or distance is invalid, a count does not fit, or memory ran out.
    Core(cladix_core::Error),
    /// The tree has no heights, because it is not ultrametric.
    NoHeights,
    /// The dynamic cut was given no distances.
    NoDistances,
    /// A cut asks for a `count` of clusters outside 1 to the number of `items`.
    BadCount { count: usize, items: usize },
    /// A parameter is out of range.
    BadParameter(Misuse),
    /// Text is malformed at a `line` and `column`, both from 1.
    Syntax { line: usize, column: usize, problem: Malformed },
    /// A saved tree has a format `version` that this release does not know.
    Version { version: u64 },
    /// A `label` cannot be matched between two sets of leaves, for the `reason` given.
    Unmatched { label: String, reason: Mismatch },
}

/// What a caller asked for that no tree allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misuse {
    /// A node without children, or with an invalid height.
    Node,
    /// A child that does not exist or has a parent already.
    Child,
    /// No leaves, or some that are not joined to the rest.
    Unjoined,
    /// A largest cluster of no items.
    ClusterSize,
    /// A smallest cluster of fewer than two items, for a cut that leaves the rest unassigned.
    LeastSize,
    /// A depth of split above 4.
    DeepSplit,
    /// A weight that is not a positive number.
    Weight,
    /// A cut at a height that is negative or NaN.
    CutHeight,
    /// A threshold that is NaN, or a depth of 0.
    Inconsistency,
    /// A list that misses or repeats an item.
    LeafOrder,
    /// A node without exactly two children, where those are needed.
    NotBinary,
}

cladix_core::phrases!(Misuse {
    Node => "a node needs children, and a height that is finite and not negative",
    Child => "a child must be an earlier node that has no parent yet",
    Unjoined => "a tree needs leaves, and all of them joined",
    ClusterSize => "a cluster has at least one item",
    LeastSize => "the least size of a cluster must be 2 or more",
    DeepSplit => "the depth of split must be from 0 to 4",
    Weight => "a weight must be a positive number",
    CutHeight => "the height of a cut must be 0 or more",
    Inconsistency => "inconsistency needs a threshold, and a depth of 1 or more",
    LeafOrder => "a leaf order must list each item exactly once",
    NotBinary => "the optimal leaf order needs two children at every node",
});

/// Why a label has no counterpart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// It comes twice in one of the lists.
    Repeated,
    /// The reference lacks it.
    Extra,
    /// Only the reference has it.
    Missing,
}

cladix_core::phrases!(Mismatch {
    Repeated => "is repeated",
    Extra => "is extra",
    Missing => "is missing",
});

/// What is wrong with the text of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Malformed {
    /// The text has only blanks and comments.
    NoTree,
    /// There is more than the one tree that was expected.
    SecondTree,
    /// A comment has no end.
    OpenComment,
    /// A quoted label has no end.
    OpenQuote,
    /// The tree ends inside a bracket.
    OpenBracket,
    /// The text ends before the semicolon.
    NoSemicolon,
    /// A label follows another without a comma.
    NoComma,
    /// This word after a colon is not a finite number.
    BadLength(String),
    /// This text after `&W` is not a number or a fraction of 0 or more.
    BadWeight(String),
    /// A command of NEXUS lacks this word or sign.
    Expected(&'static str),
    /// This character cannot stand here.
    Misplaced(char),
    /// The JSON parser refuses the text, in these words.
    Json(String),
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::NoTree => "there is no tree",
            Self::SecondTree => "a second tree begins where one was expected",
            Self::OpenComment => "this comment never closes",
            Self::OpenQuote => "this quote never closes",
            Self::OpenBracket => "a bracket is still open",
            Self::NoSemicolon => "the tree ends without a semicolon",
            Self::NoComma => "a comma is missing, or a label with a space lacks its quotes",
            Self::BadLength(word) => &format!("\"{word}\" is not a length"),
            Self::BadWeight(text) => &format!("\"{text}\" is not a weight"),
            Self::Expected(what) => &format!("expected {what}"),
            Self::Misplaced(character) => &format!("\"{character}\" is out of place"),
            Self::Json(complaint) => complaint,
        };
        f.write_str(&visible(text))
    }
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::Core(error)
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Core(error @ cladix_core::Error::BadMerge { .. }) => {
                error.explain(names.without_labels())
            }
            Self::Core(error) => error.explain(names),
            Self::NoHeights => {
                "the tree has no heights: its branches have no lengths, or leave its leaves at \
                 different depths"
                    .into()
            }
            Self::NoDistances => {
                "the dynamic cut needs the items' distances besides the tree".into()
            }
            Self::BadCount { count, items } => {
                format!("cannot cut into {count} clusters; choose from 1 to {items}")
            }
            Self::BadParameter(misuse) => misuse.to_string(),
            Self::Syntax { line, column, problem } => {
                format!("line {line}, column {column}: {problem}")
            }
            Self::Version { version } => {
                format!("the saved tree has format version {version}, which needs a later cladix")
            }
            Self::Unmatched { label, reason } => {
                format!("the leaf \"{}\" {reason}", visible(label))
            }
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
