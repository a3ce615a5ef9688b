//! From what a file gives for one pair to its distance.

use super::rounding;
use crate::{BothWays, Kind, MatrixFault, Options};

/// Values in this range, such as identities of genomes, are taken for percentages.
pub const PERCENTAGES: std::ops::RangeInclusive<f64> = 50.0..=100.0;

pub struct Converter {
    /// For similarities, that of each item to itself.
    to_itself: Option<Vec<f64>>,
    slack: f64,
    both_ways: Option<BothWays>,
    absent: Option<f64>,
}

impl Converter {
    /// For all the `values` of a file. Its `diagonal` has NaN where none is given.
    pub fn new(
        kind: Kind,
        diagonal: &[f64],
        values: impl Iterator<Item = f64> + Clone,
        options: &Options,
    ) -> Result<Self, MatrixFault> {
        let largest = rounding::largest(values.clone());
        let slack = rounding::slack(values, largest);
        let to_itself =
            (kind == Kind::Similarities).then(|| self_similarities(diagonal, largest, slack));
        if to_itself.is_none()
            && let Some(row) = diagonal.iter().position(|cell| cell.abs() > slack)
        {
            return Err(MatrixFault::Diagonal { row, value: diagonal[row] });
        }
        Ok(Self { to_itself, slack, both_ways: options.both_ways, absent: options.absent })
    }

    /// The least and the greatest distance that an absent pair may have, unless one is invalid.
    pub fn absent_distances(&self) -> Option<[f64; 2]> {
        let absent = self.absent?;
        let range = match &self.to_itself {
            Some(to_itself) => [f64::min, f64::max]
                .map(|pick| Some(to_itself.iter().copied().reduce(pick)? - absent)),
            None => [Some(absent); 2],
        };
        let [least, greatest] = [range[0]?, range[1]?];
        (least >= 0.0 && greatest.is_finite()).then_some([least, greatest])
    }

    /// The distance of two `rows`, for which these values are `given`. A NaN is as good as none.
    #[inline]
    pub fn distance(
        &self,
        rows: (usize, usize),
        given: impl Iterator<Item = f64> + Clone,
    ) -> Result<f64, MatrixFault> {
        let given = given.filter(|value| !value.is_nan());
        let first = given.clone().next().or(self.absent).ok_or(MatrixFault::Missing { rows })?;
        let value = match (
            given.clone().find(|value| (value - first).abs() > self.slack),
            self.both_ways,
        ) {
            (None, _) => first,
            (Some(below), None) => {
                return Err(MatrixFault::HalvesDisagree { rows, above: first, below });
            }
            (_, Some(BothWays::Min)) => given.fold(first, f64::min),
            (_, Some(BothWays::Max)) => given.fold(first, f64::max),
            (_, Some(BothWays::Mean)) => given.clone().sum::<f64>() / given.count() as f64,
        };
        let greatest =
            self.to_itself.as_ref().map(|to_itself| (to_itself[rows.0] + to_itself[rows.1]) / 2.0);
        match greatest {
            Some(greatest) if greatest < value - self.slack => {
                Err(MatrixFault::TooSimilar { rows })
            }
            Some(greatest) => Ok((greatest - value).max(0.0)),
            None if value < 0.0 && value >= -self.slack => Ok(0.0),
            None => Ok(value),
        }
    }
}

/// Each item's similarity to itself. A `diagonal` of nothing but zeros gives none.
fn self_similarities(diagonal: &[f64], largest: f64, slack: f64) -> Vec<f64> {
    let is_given = diagonal.iter().any(|cell| cell.abs() > 0.0);
    let usual = match largest {
        _ if PERCENTAGES.contains(&largest) => *PERCENTAGES.end(),
        _ if largest <= 1.0 + slack => 1.0,
        _ => largest,
    };
    diagonal.iter().map(|&cell| if is_given && !cell.is_nan() { cell } else { usual }).collect()
}
