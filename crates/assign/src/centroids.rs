//! One row that stands for each cluster, where the measure allows it.
//!
//! A measure that ignores the length of a row gets the mean of rows of length 1. Under cosine and
//! correlation any sum of distances to the members is then linear in the distance to that mean μ:
//! Σ sᵢ (1 − x·mᵢ) = (Σ sᵢ − |μ|) + |μ| (1 − x·μ / |μ|). So average linkage needs no members there.

use cladix_core::memory::zeros;
use cladix_core::{Cells, Meter, Partition, Stage};
use cladix_metrics::{FittedMeasure, Measure};
use ndarray::Array2;

use crate::closeness::Linear;
use crate::membership::{greatest, without_itself};
use crate::pass;
use crate::references::References;
use crate::rule::{Reduction, Rule};
use crate::{Closeness, Error, Progress};

/// A mean of unit rows that is shorter than this has no direction but that of its rounding.
const SHORTEST: f64 = 1e-6;

/// Standardised rows and their clusters.
pub struct Clustered<'a> {
    pub cells: &'a Cells,
    pub measure: &'a FittedMeasure,
    pub partition: &'a Partition,
    pub weights: &'a [f64],
}

impl Clustered<'_> {
    /// The centroids and their rule, unless `closeness` needs the members.
    pub fn centroids(
        &self,
        closeness: Closeness,
        progress: &dyn Progress,
    ) -> Result<Option<(References, Rule)>, Error> {
        let Some(linear) = self.linear(closeness)? else { return Ok(None) };
        let means = Cells::from(self.means(&linear.shares)?);
        let lengths = self.lengths(&means);
        let is_usable = lengths.iter().all(|&length| length.is_finite() && length > SHORTEST);
        if !is_usable {
            return Ok(None);
        }
        let members = self.partition.members();
        let total = |members: &Vec<usize>| members.iter().map(|&item| linear.shares[item]).sum();
        let totals: Vec<f64> = members.iter().map(total).collect();
        let references = References::new(means, self.cells, self.measure)?;

        let meter = Meter::of_stage(Stage::Assigning, progress, self.partition.items());
        let mut radii = Vec::new();
        for (cluster, members) in members.iter().enumerate() {
            let distances = references
                .select(&[cluster])
                .after(&self.cells.select_rows(members), self.measure)?;
            let centroid = members.len()..members.len() + 1;
            let of_members =
                pass::over(&*distances, members.len(), centroid, &meter, &|at, to| {
                    if closeness == Closeness::Centroid {
                        return to[0];
                    }
                    let sum = totals[cluster] - lengths[cluster] + lengths[cluster] * to[0];
                    let [share, copies] =
                        [&linear.shares[..], self.weights].map(|of| of[members[at]]);
                    without_itself(sum, totals[cluster], share, copies) + linear.offsets[cluster]
                })?;
            radii.push(greatest(&of_members));
        }
        let offset = |cluster: usize| totals[cluster] - lengths[cluster] + linear.offsets[cluster];
        let offsets = (0..members.len()).map(offset).collect();
        let rule = Rule {
            ends: (1..=members.len()).collect(),
            reduction: match closeness {
                Closeness::Centroid => Reduction::Least,
                _ => Reduction::Sum { shares: lengths, offsets },
            },
            radii,
            leaves_unassigned: self.partition.unassigned() > 0,
        };
        Ok(Some((references, rule)))
    }

    /// The share of each member in its centroid, if centroids will do.
    fn linear(&self, closeness: Closeness) -> Result<Option<Linear>, Error> {
        use Measure::*;
        let is_angle = matches!(self.measure.plain(), Cosine | Correlation);
        let has_means = is_angle
            || matches!(
                self.measure.plain(),
                Euclidean
                    | SqEuclidean
                    | Cityblock
                    | TotalVariation
                    | Chebyshev
                    | Minkowski(_)
                    | Canberra
                    | BrayCurtis
                    | JensenShannon
            );
        Ok(match closeness {
            _ if self.measure.allows_gaps() => None,
            Closeness::Centroid if has_means => Some(Linear::mean(self.partition, self.weights)),
            Closeness::Average if is_angle => Some(Linear::mean(self.partition, self.weights)),
            Closeness::Merged { merges, beta } if is_angle => {
                Some(Linear::merged(self.partition, merges, beta)?)
            }
            _ => None,
        })
    }

    fn means(&self, shares: &[f64]) -> Result<Array2<f64>, Error> {
        let shape = (self.partition.count(), self.cells.shape().1);
        let mut means = zeros(shape.0 as u128 * shape.1 as u128)?;
        let lengths = self.lengths(self.cells);
        self.cells.for_each(|item, column, cell| {
            if let Some(cluster) = self.partition.cluster_of(item) {
                means[cluster * shape.1 + column] += shares[item] * (cell / lengths[item]);
            }
        });
        Ok(Array2::from_shape_vec(shape, means).expect("the length fits"))
    }

    /// What the measure divides each row by, which is 1 for most.
    fn lengths(&self, cells: &Cells) -> Vec<f64> {
        let (height, width) = cells.shape();
        let weights = self.measure.weights().map_or_else(|| vec![1.0; width], Vec::from);
        let all: f64 = weights.iter().sum();
        let row_sums = |term: &dyn Fn(usize, f64) -> f64| {
            let mut sums = vec![0.0; height];
            cells.for_each(|row, column, cell| sums[row] += weights[column] * term(row, cell));
            sums
        };
        let squares = match self.measure.plain() {
            Measure::JensenShannon => return row_sums(&|_, cell| cell),
            Measure::Cosine => row_sums(&|_, cell| cell * cell),
            Measure::Correlation => {
                let means: Vec<_> = row_sums(&|_, cell| cell / all);
                let stored = row_sums(&|_, _| 1.0);
                let mut squares = row_sums(&|row, cell| (cell - means[row]).powi(2));
                for (row, squares) in squares.iter_mut().enumerate() {
                    *squares += (all - stored[row]) * means[row].powi(2);
                }
                squares
            }
            _ => return vec![1.0; height],
        };
        squares.into_iter().map(f64::sqrt).collect()
    }
}
