use cladix_core::{Explain, Names, Setting};

use super::doubt::either_way;
use crate::Kind;

/// Why values between items are no distances or similarities. Rows count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum MatrixFault {
    /// The item in this `row` has a `value` other than 0 as its distance from itself.
    Diagonal { row: usize, value: f64 },
    /// Two `rows` have one value `above` the diagonal and another `below` it, or in a later row of a list.
    HalvesDisagree { rows: (usize, usize), above: f64, below: f64 },
    /// Two `rows` have no value.
    Missing { rows: (usize, usize) },
    /// Two `rows` are more similar to each other than to themselves.
    TooSimilar { rows: (usize, usize) },
    /// A distance is negative or infinite, or their number fits no number of items.
    Refused(cladix_core::Error),
}

impl Explain for MatrixFault {
    fn explain(&self, names: Names) -> String {
        let both = |(i, j)| format!("{} and {}", names.row(i), names.row(j));
        match *self {
            Self::Diagonal { row, value } => format!(
                "{} is at {value} from itself, not 0; if these are similarities, give {}",
                names.row(row),
                names.remedy(Setting::Kind.to(Kind::Similarities))
            ),
            Self::HalvesDisagree { rows, above, below } => {
                let settle = either_way(names);
                format!(
                    "the values for {} disagree: {above} and {below}; correct one, or give {settle}",
                    both(rows)
                )
            }
            Self::Missing { rows } => format!(
                "there is no value for {}; give {} for such pairs",
                both(rows),
                names.remedy(Setting::Absent.any("X"))
            ),
            Self::TooSimilar { rows } => {
                format!("{} are more similar to each other than to themselves", both(rows))
            }
            Self::Refused(ref error) => error.explain(names),
        }
    }
}
