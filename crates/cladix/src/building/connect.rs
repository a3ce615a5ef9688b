use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use super::Error;

/// Which items are neighbours. Two clusters merge only if some of their items are.
///
/// ```
/// use cladix::building::Connect;
///
/// assert_eq!("knn:10".parse(), Ok(Connect::Nearest(10)));
/// assert_eq!("borders.csv".parse(), Ok(Connect::File("borders.csv".into())));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Connect {
    /// Each row and the next. The leaves keep that order, unless another is asked for.
    Order,
    /// Two items of which either is among so many nearest others of the other.
    Nearest(usize),
    /// The pairs of labels in a file.
    File(PathBuf),
    /// These pairs of labels.
    Pairs(Arc<[[String; 2]]>),
}

impl FromStr for Connect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.to_lowercase();
        match (lower.as_str(), lower.strip_prefix("knn:")) {
            ("order", _) => Ok(Self::Order),
            ("knn", _) => Err(Error::BadNeighbourCount),
            (_, Some(count)) => count.parse().map(Self::Nearest).or(Err(Error::BadNeighbourCount)),
            _ => Ok(Self::File(text.into())),
        }
    }
}

impl fmt::Display for Connect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Order => f.write_str("order"),
            Self::Nearest(count) => write!(f, "knn:{count}"),
            // A saved tree is passed on, and should not tell of its maker's folders.
            Self::File(path) => path.file_name().unwrap_or_default().display().fmt(f),
            Self::Pairs(pairs) => f.write_str(&cladix_core::counted(pairs.len(), "pair")),
        }
    }
}
