use cladix_core::{Distances, Error, Float, Partition};

use crate::Weights;
use crate::sweep::{Detail, Survey, sweep};

/// For each cluster, the member with the least total distance to the others, and the first on a tie.
/// Time follows the pairs within the clusters, and memory the items.
///
/// # Errors
/// The partition has another number of items, or a distance is invalid.
///
/// ```
/// use cladix_quality::{Condensed, Partition, medoids};
///
/// // The points 0, 1, 3 and 10 on a line.
/// let distances = Condensed::new(vec![1.0, 3.0, 10.0, 2.0, 9.0, 7.0])?;
/// assert_eq!(medoids(&distances, &Partition::from_numbers([0, 0, 0, 1]))?, [1, 3]);
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub fn medoids<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
) -> Result<Vec<usize>, Error> {
    weighted_medoids(distances, partition, Weights::EQUAL)
}

/// [`medoids`] of items that count as their `weights` say.
pub fn weighted_medoids<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
    weights: Weights,
) -> Result<Vec<usize>, Error> {
    Error::check_count("items in the partition", distances.items(), partition.items())?;
    weights.check(partition.items())?;
    // A stored matrix is read fastest whole, along its rows.
    if distances.stored().is_some() {
        return in_one_pass(distances, partition, weights);
    }
    let medoid = |members: Vec<usize>| {
        let as_one = Partition::from_numbers(vec![0; members.len()]);
        let weights = weights.select(&members);
        Ok(members
            [in_one_pass(&*distances.subset(&members)?, &as_one, weights.as_deref().into())?[0]])
    };
    partition.members().into_iter().map(medoid).collect()
}

fn in_one_pass<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
    weights: Weights,
) -> Result<Vec<usize>, Error> {
    let mut medoids = vec![0; partition.count()];
    let mut least_sums = vec![f64::INFINITY; partition.count()];
    let survey = Survey::of_all(partition, weights, Detail::Sums);
    sweep(distances, survey, &mut |item, cluster, reach| {
        if reach[cluster].sum < least_sums[cluster] {
            least_sums[cluster] = reach[cluster].sum;
            medoids[cluster] = item;
        }
    })?;
    Ok(medoids)
}
