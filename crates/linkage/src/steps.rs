use cladix_core::ndarray::Array2;
use cladix_core::{Condensed, Distances, Float, Merges};

use crate::textbook::Clusters;
use crate::{Error, Rule};

/// The clusters at one moment of a clustering.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The items of each cluster, in the order of their lowest items.
    pub clusters: Vec<Vec<usize>>,
    /// The square matrix of their distances.
    pub distances: Array2<f64>,
    /// The places of the two clusters that merge next, unless there is only one.
    pub next: Option<(usize, usize)>,
}

/// The state before any of `merges` and after each, for teaching: O(n³) time and memory.
pub fn steps<T: Float>(
    distances: &dyn Distances<T>,
    rule: impl Rule<T>,
    merges: &Merges,
) -> Result<Vec<Step>, Error> {
    let items = distances.items();
    cladix_core::Error::check_count("items", items, merges.items())?;
    Clusters::with(Condensed::of(distances)?, &rule, |mut clusters| {
        let mut lowest_rows: Vec<usize> = (0..items).collect();
        let mut members: Vec<_> = (0..items).map(|item| vec![item]).collect();
        let steps = (0..items).map(|row| {
            let alive = &clusters.alive;
            let distance = |(i, j): (usize, usize)| {
                if i == j {
                    0.0
                } else {
                    clusters.scale.leave(clusters.distance(alive[i], alive[j]))
                }
            };
            let mut step = Step {
                clusters: members.clone(),
                distances: Array2::from_shape_fn((alive.len(), alive.len()), distance),
                next: None,
            };
            if let Some(merge) = merges.get(row) {
                let (left, right) = (lowest_rows[merge.left], lowest_rows[merge.right]);
                let (a, b) = (left.min(right), left.max(right));
                let [first, second] =
                    [a, b].map(|name| alive.partition_point(|&other| other < name));
                let moved = members.remove(second);
                members[first].extend(moved);
                members[first].sort_unstable();
                step.next = Some((first, second));
                clusters.merge(a, b);
                lowest_rows.push(a);
            }
            step
        });
        Ok(steps.collect())
    })
}
