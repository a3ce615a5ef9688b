use cladix_core::{Distances, Error, Float, Partition};

use crate::sweep::{Detail, sweep};

/// For each cluster, the member with the least total distance to the others, and the first on a tie.
/// O(n²) time and linear memory.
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
    let mut medoids = vec![0; partition.count()];
    let mut least_sums = vec![f64::INFINITY; partition.count()];
    sweep(distances, partition, Detail::Sums, &mut |item, cluster, reach| {
        if reach[cluster].sum < least_sums[cluster] {
            least_sums[cluster] = reach[cluster].sum;
            medoids[cluster] = item;
        }
    })?;
    Ok(medoids)
}
