//! Transforms of cells, of rows and of columns.

mod logarithms;
mod ranks;
mod rows;
pub mod step;

use std::fmt;
use std::str::FromStr;

/// A change to the numbers of a table. Missing cells stay missing, and count in no total or mean.
///
/// ```
/// use cladix_prepare::{Recipe, Table, Transform, ndarray::array};
///
/// let recipe = Recipe { transform: vec!["total:100".parse()?, Transform::Sqrt], ..Recipe::default() };
/// let mut counts = Table::new(array![[9.0, 16.0]], None, None)?;
/// recipe.fit(&mut counts, &[])?;
/// assert_eq!(counts.cells().dense()?, array![[6.0, 8.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Transform {
    /// The natural logarithm.
    Log,
    /// The logarithm to base 2.
    Log2,
    /// The logarithm to base 10.
    Log10,
    /// The natural logarithm of one more than the cell.
    Log1p,
    /// The square root.
    Sqrt,
    /// Adds this to every cell, as a pseudocount before a logarithm.
    Add(f64),
    /// Scales each row to this sum. A row of zeros stays so, here and in the next two.
    Total(f64),
    /// The root of each cell's share of its row.
    Hellinger,
    /// Scales each row to a length of 1.
    Chord,
    /// The centred log ratio: each cell's logarithm, less the mean of those in its row.
    Clr,
    /// Takes from each column its mean.
    Centre,
    /// Each cell's rank in its column, with ties at their mean rank. As in vegan, a zero stays zero and
    /// takes no rank, unless the column has negative cells.
    Rank,
}

const NAMES: &[(&str, Transform)] = &[
    ("log", Transform::Log),
    ("log2", Transform::Log2),
    ("log10", Transform::Log10),
    ("log1p", Transform::Log1p),
    ("sqrt", Transform::Sqrt),
    ("add", Transform::Add(1.0)),
    ("total", Transform::Total(1.0)),
    ("hellinger", Transform::Hellinger),
    ("chord", Transform::Chord),
    ("clr", Transform::Clr),
    ("centre", Transform::Centre),
    ("rank", Transform::Rank),
];

const ALIASES: &[(&str, Transform)] =
    &[("ln", Transform::Log), ("normalize", Transform::Chord), ("center", Transform::Centre)];

impl Transform {
    /// Whether a zero stays zero in a table without negative cells, so that a sparse one stays sparse.
    pub fn keeps_zeros(self) -> bool {
        use Transform::*;
        matches!(self, Log1p | Sqrt | Total(_) | Hellinger | Chord | Rank)
    }

    /// Whether a cell's new value depends on the rest of its row.
    pub fn is_by_row(self) -> bool {
        matches!(self, Self::Total(_) | Self::Hellinger | Self::Chord | Self::Clr)
    }

    /// Whether it makes negative cells of any table that varies.
    pub fn centres(self) -> bool {
        matches!(self, Self::Clr | Self::Centre)
    }

    /// Some `transforms` in their order, as they are parsed: with commas between them.
    pub fn listed(transforms: &[Self]) -> String {
        transforms.iter().map(Self::to_string).collect::<Vec<_>>().join(",")
    }

    pub(crate) fn is_in_range(self) -> bool {
        match self {
            Self::Add(amount) => amount.is_finite(),
            Self::Total(sum) => sum.is_finite() && sum > 0.0,
            _ => true,
        }
    }

    /// The least cell that it has a value for.
    pub(crate) fn least_taken(self) -> f64 {
        match self {
            Self::Log | Self::Log2 | Self::Log10 | Self::Clr => 0f64.next_up(),
            Self::Log1p => (-1f64).next_up(),
            Self::Sqrt | Self::Total(_) | Self::Hellinger => 0.0,
            Self::Add(_) | Self::Chord | Self::Centre | Self::Rank => f64::MIN,
        }
    }
}

impl fmt::Display for Transform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Add(amount) => write!(f, "add:{amount}"),
            Self::Total(sum) if sum != 1.0 => write!(f, "total:{sum}"),
            _ => f.write_str(NAMES.iter().find(|(_, known)| known == self).expect("named").0),
        }
    }
}

/// Why some text is no [`Transform`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoTransform {
    /// There is none of this name.
    Name(cladix_core::UnknownName),
    /// What follows the colon is no number that this one takes.
    Number,
}

impl fmt::Display for NoTransform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(unknown) => unknown.fmt(f),
            Self::Number => f.write_str(
                "only add and total take a number, as in add:0.5 or total:10000, and a total is above 0",
            ),
        }
    }
}

impl std::error::Error for NoTransform {}

impl FromStr for Transform {
    type Err = NoTransform;

    fn from_str(text: &str) -> Result<Self, NoTransform> {
        let named = |name| cladix_core::parse_name(name, NAMES, ALIASES).map_err(NoTransform::Name);
        let Some((name, number)) = text.split_once(':') else { return named(text) };
        let transform = match (named(name)?, number.trim().parse()) {
            (Self::Add(_), Ok(amount)) => Self::Add(amount),
            (Self::Total(_), Ok(sum)) => Self::Total(sum),
            _ => return Err(NoTransform::Number),
        };
        if transform.is_in_range() { Ok(transform) } else { Err(NoTransform::Number) }
    }
}
