use cladix_core::{Condensed, Distances, Float, Merges};

use crate::textbook::Clusters;
use crate::{Error, Rule};

/// Checks that `merges` is a right answer: each row joins a closest pair of the clusters that exist
/// at that moment, at their distance, both within the relative `tolerance`.
///
/// With ties several trees are right, so this is the way to judge an engine there. It takes O(n²)
/// time and one matrix of memory.
///
/// ```
/// use cladix_linkage::{Condensed, Method, linkage, replay};
///
/// let distances = Condensed::new(vec![1.0, 3.0, 2.0])?;
/// let merges = linkage(&distances, Method::Single)?;
/// assert!(replay(&distances, Method::Single, &merges, 1e-9).is_ok());
/// assert!(replay(&distances, Method::Complete, &merges, 1e-9).is_err());
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
///
/// # Errors
/// [`Error::Illegal`] names a merge that fails.
pub fn replay<T: Float>(
    distances: &dyn Distances<T>,
    rule: impl Rule<T>,
    merges: &Merges,
    tolerance: f64,
) -> Result<(), Error> {
    let items = distances.items();
    cladix_core::Error::check_count("items", items, merges.items())?;
    Clusters::with(Condensed::of(distances)?, &rule, |mut clusters| {
        let mut lowest_rows: Vec<usize> = (0..items).collect();
        // The highest merge made since each cluster appeared. A pair keeps its distance until one
        // of the two merges, and must not be closer than any merge made while both existed.
        let mut highest_since = vec![0f64; items];
        for (row, merge) in merges.iter().enumerate() {
            let (a, b) = (lowest_rows[merge.left], lowest_rows[merge.right]);
            let distance = |x, y| clusters.scale.leave(clusters.distance(x, y));
            for highest in &mut highest_since {
                *highest = highest.max(merge.height);
            }
            let passed_over = |x: usize, y: usize| {
                x != y
                    && distance(x, y) < highest_since[x].min(highest_since[y]) * (1.0 - tolerance)
            };
            let at_height = (distance(a, b) - merge.height).abs() <= tolerance * merge.height;
            let is_closer = |&other: &usize| passed_over(a, other) || passed_over(b, other);
            if !at_height || clusters.alive.iter().any(is_closer) {
                return Err(Error::Illegal { merge: row });
            }
            clusters.merge(a.min(b), a.max(b));
            lowest_rows.push(a.min(b));
            highest_since[a.min(b)] = 0.0;
        }
        Ok(())
    })
}
