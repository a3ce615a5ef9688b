//! The rule whose references are the members themselves, which needs only distances.

use cladix_core::{Distances, Meter, Partition, Progress, Stage};

use crate::closeness::Linear;
use crate::pass;
use crate::rule::{Reduction, Rule, mean_square};
use crate::{Closeness, Error, Placement};

/// Clusters that an item is placed in by its distances to all the clustered items.
///
/// ```
/// use cladix_assign::{Closeness, Membership, Partition, Silent};
///
/// // The points 0, 1 and 10 on a line, and then 3.
/// let distances = cladix_core::Condensed::new(vec![1.0, 10.0, 9.0])?;
/// let clusters = Partition::from_numbers([0, 0, 1]);
/// let membership = Membership::fit(&distances, &clusters, None, Closeness::Average, &Silent)?;
/// let placed = membership.place(&[3.0, 2.0, 7.0]).unwrap();
/// assert_eq!((placed.cluster, placed.distance, placed.is_novel), (Some(0), 2.5, true));
/// # Ok::<(), cladix_assign::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Membership {
    /// The item that each reference is.
    pub(crate) references: Vec<usize>,
    pub(crate) rule: Rule,
}

impl Membership {
    /// Measures how far each member is from the rest of its cluster, in time that follows the pairs
    /// within the clusters. An item counts as so many copies as `weights` says.
    ///
    /// # Errors
    /// There is no cluster, the arguments are of different items, or the work was stopped.
    pub fn fit(
        distances: &dyn Distances<f64>,
        partition: &Partition,
        weights: Option<&[f64]>,
        closeness: Closeness,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let weights = checked_weights(distances.items(), partition, weights)?;
        let members = partition.members();
        let mut references = members.concat();
        if matches!(closeness, Closeness::Reachability { .. }) {
            references.extend(
                (0..partition.items()).filter(|&item| partition.cluster_of(item).is_none()),
            );
        }
        let ends = partition.sizes().iter().scan(0, |end, size| {
            *end += size;
            Some(*end)
        });
        let mut rule = Rule {
            ends: ends.collect(),
            reduction: reduction(partition, &weights, closeness, &references)?,
            radii: Vec::new(),
            leaves_unassigned: partition.unassigned() > 0,
        };
        let meter = Meter::of_stage(
            Stage::Assigning,
            progress,
            partition.sizes().iter().map(|size| size * size).sum(),
        );
        for (cluster, members) in members.iter().enumerate() {
            let weights: Vec<_> = members.iter().map(|&item| weights[item]).collect();
            let within =
                Within { distances: &*distances.subset(members)?, weights: &weights, cluster };
            let radius = within.radius(&mut rule, &meter)?;
            rule.radii.push(radius);
        }
        Ok(Self { references, rule })
    }

    /// The place of an item at these `distances` from the clustered ones, in linear time. NaN is a missing
    /// distance, and `None` means that no cluster has any.
    ///
    /// # Panics
    /// There are fewer distances than clustered items.
    pub fn place(&self, distances: &[f64]) -> Option<Placement> {
        self.rule.place(&Vec::from_iter(self.references.iter().map(|&item| distances[item])))
    }
}

/// The weight of each of so many `items`, which the partition must have.
pub fn checked_weights(
    items: usize,
    partition: &Partition,
    weights: Option<&[f64]>,
) -> Result<Vec<f64>, Error> {
    cladix_core::Error::check_count("items in the partition", items, partition.items())?;
    let weights = weights.map_or_else(|| vec![1.0; items], Vec::from);
    cladix_core::Error::check_count("weights", items, weights.len())?;
    if partition.count() == 0 { Err(Error::NoClusters) } else { Ok(weights) }
}

/// The distance of a member to the others, from the `sum` that has it among them at no distance. All
/// the shares add up to `total`, and its own is `share`, which stands for so many `copies`.
pub fn without_itself(sum: f64, total: f64, share: f64, copies: f64) -> f64 {
    let others = total - share / copies.max(1.0);
    if others > total * 1e-12 { sum * total / others } else { sum }
}

fn reduction(
    partition: &Partition,
    weights: &[f64],
    closeness: Closeness,
    references: &[usize],
) -> Result<Reduction, Error> {
    let picked = |values: &[f64]| references.iter().map(|&item| values[item]).collect();
    let sum = |Linear { shares, offsets }| Reduction::Sum { shares: picked(&shares), offsets };
    Ok(match closeness {
        Closeness::Single => Reduction::Least,
        Closeness::Complete => Reduction::Greatest,
        Closeness::Average => sum(Linear::mean(partition, weights)),
        Closeness::Merged { merges, beta } => sum(Linear::merged(partition, merges, beta)?),
        Closeness::Centroid => {
            let Linear { shares, offsets } = Linear::mean(partition, weights);
            Reduction::ImpliedCentroid { shares: picked(&shares), variances: offsets }
        }
        Closeness::Reachability { cores, min_samples } => {
            cladix_core::Error::check_count("core distances", partition.items(), cores.len())?;
            Reduction::Reachability { cores: picked(cores), copies: picked(weights), min_samples }
        }
    })
}

/// The members of one cluster.
struct Within<'a> {
    distances: &'a dyn Distances<f64>,
    weights: &'a [f64],
    cluster: usize,
}

impl Within<'_> {
    /// How far the farthest member is from the cluster. An implied centroid gets its variance too.
    fn radius(&self, rule: &mut Rule, meter: &Meter) -> Result<f64, Error> {
        let references = rule.references_of(self.cluster);
        if let Reduction::ImpliedCentroid { shares, variances } = &mut rule.reduction {
            let shares = &shares[references];
            let squares = self.each(meter, &|_, distances| mean_square(distances, shares))?;
            let variance = cladix_core::simd::dot(&squares, shares) / 2.0;
            variances[self.cluster] = variance;
            return Ok((greatest(&squares) - variance).max(0.0).sqrt());
        }
        let rule = &*rule;
        let total = match &rule.reduction {
            Reduction::Sum { shares, .. } => shares[references.clone()].iter().sum(),
            _ => 1.0,
        };
        let from_the_rest = |member: usize, distances: &mut [f64]| {
            let copies = self.weights[member];
            if let Reduction::Sum { shares, offsets } = &rule.reduction {
                let offset = offsets[self.cluster];
                let sum = rule.reduce(self.cluster, distances) - offset;
                return without_itself(sum, total, shares[references.start + member], copies)
                    + offset;
            }
            if copies < 2.0 {
                distances[member] = f64::NAN;
            }
            let distance = rule.reduce(self.cluster, distances);
            match &rule.reduction {
                Reduction::Reachability { cores, .. } => {
                    distance.max(cores[references.start + member])
                }
                _ => distance,
            }
        };
        Ok(greatest(&self.each(meter, &from_the_rest)?))
    }

    /// What `judge` makes of each member and its distances to all of them.
    fn each(
        &self,
        meter: &Meter,
        judge: &(dyn Fn(usize, &mut [f64]) -> f64 + Sync),
    ) -> Result<Vec<f64>, Error> {
        let members = self.weights.len();
        Ok(pass::over(self.distances, members, 0..members, meter, &|member, distances| {
            // An item is at no distance from itself, whatever a measure makes of that pair.
            distances[member] = 0.0;
            judge(member, distances)
        })?)
    }
}

/// Zero if there is none above it.
pub fn greatest(distances: &[f64]) -> f64 {
    distances.iter().copied().fold(0.0, f64::max)
}
