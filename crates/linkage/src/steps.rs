use cladix_core::ndarray::Array2;
use cladix_core::{Float, Merges, Silent};

use crate::textbook::Clusters;
use crate::{Error, Job, Rule, Workspace};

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
///
/// ```
/// use cladix_linkage::{Condensed, Method, linkage, steps};
///
/// let distances = Condensed::new(vec![1.0, 3.0, 2.0])?;
/// let merges = linkage(&distances, Method::Average)?;
/// let after_one = &steps(&distances, Method::Average, &merges)?[1];
/// assert_eq!(after_one.clusters, [vec![0, 1], vec![2]]);
/// assert_eq!(after_one.distances[[0, 1]], 2.5);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
///
/// # Errors
/// The numbers of items differ, a distance is invalid, or the job has weights that the rule does not
/// take.
pub fn steps<'a, T: Float>(
    distances: impl Into<Job<'a, T>>,
    rule: impl Rule<T>,
    merges: &Merges,
) -> Result<Vec<Step>, Error> {
    let job = distances.into();
    let items = job.items();
    cladix_core::Error::check_count("items", items, merges.items())?;
    Clusters::of_job(job, &rule, (&mut Workspace::default(), &Silent), |mut clusters| {
        let mut lowest_rows: Vec<usize> = (0..items).collect();
        let mut members: Vec<_> = (0..items).map(|item| vec![item]).collect();
        let mut steps = Vec::with_capacity(items);
        for merge in merges {
            let (left, right) = (lowest_rows[merge.left], lowest_rows[merge.right]);
            let (a, b) = (left.min(right), left.max(right));
            let place = |name: usize| clusters.alive.partition_point(|&other| other < name);
            let (first, second) = (place(a), place(b));
            let next = Some((first, second));
            steps.push(Step { clusters: members.clone(), distances: square(&clusters), next });
            let moved = members.remove(second);
            members[first].extend(moved);
            members[first].sort_unstable();
            clusters.merge(a, b);
            lowest_rows.push(a);
        }
        steps.push(Step { clusters: members, distances: square(&clusters), next: None });
        steps
    })
}

fn square<T: Float>(clusters: &Clusters<T>) -> Array2<f64> {
    let alive = &clusters.alive;
    Array2::from_shape_fn((alive.len(), alive.len()), |(i, j)| {
        if i == j { 0.0 } else { clusters.scale.leave(clusters.distance(alive[i], alive[j])) }
    })
}
