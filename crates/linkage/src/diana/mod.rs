//! Divisive analysis (Macnaughton-Smith and others, 1964; Kaufman and Rousseeuw, 1990, chapter 6).
//!
//! The item farthest from the rest of its cluster starts a splinter group. Then the item that most
//! prefers the splinter to the rest, by its mean distances, moves over, for as long as any prefers it.
//! A split does not depend on any other cluster, so all those of one depth are made side by side.

mod split;

use cladix_core::{
    Bytes, Condensed, Distances, Link, Merges, Meter, Pace, Progress, Silent, pair_count, parallel,
    unit_factor,
};

use crate::record::Record;
use crate::rule::Scale;
use crate::{DEFAULT_MAX_MEMORY, Error, Job, Linker, Workspace};
use split::{Cluster, Splitter};

/// Distances of no more cycles than this are computed faster than they are picked from a matrix.
/// On the digits the two are level at about 100 columns for 2,000 rows, and at 140 for 4,000 or more,
/// whose matrix is beyond the cache.
const CHEAP: usize = 7;
const CHEAP_BEYOND_CACHE: usize = 10;
const CACHE: Bytes = Bytes(50_000_000);

/// The divisive engine, as R's `diana`. A cluster's height is its diameter.
///
/// It takes O(n²) time on all but contrived input. It stores the matrix if that is faster and within
/// `max_memory`, and otherwise needs linear memory. Among equal items the lowest row moves first.
///
/// ```
/// use cladix_linkage::{Diana, Items, Linker};
///
/// let apart = |a: &f64, b: &f64| (a - b).abs();
/// let merges = Diana::default().link(&Items::new(&[0.0, 1.0, 3.0, 8.0], apart))?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 3.0, 8.0]);
/// assert_eq!(Diana::coefficient(&merges), Some(0.59375));
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Diana {
    /// The limit on memory that is not linear in the items.
    pub max_memory: Bytes,
}

impl Default for Diana {
    fn default() -> Self {
        Self { max_memory: DEFAULT_MAX_MEMORY }
    }
}

impl Diana {
    /// The divisive coefficient: 1 less the mean height at which an item splits off alone, as a share
    /// of the root's. Near 1 the clusters are distinct. Of an agglomerative tree it is `agnes`'s
    /// coefficient. There is none if the root has no height.
    pub fn coefficient(merges: &Merges) -> Option<f64> {
        let root = merges.last().map(|merge| merge.height).filter(|&height| height > 0.0)?;
        let items = merges.items();
        let mut total = 0.0;
        for merge in merges {
            let leaves = usize::from(merge.left < items) + usize::from(merge.right < items);
            total += leaves as f64 * (merge.height / root);
        }
        Some(1.0 - total / items as f64)
    }

    fn stores(&self, distances: &dyn Distances<f64>) -> bool {
        let size = Bytes::of::<f64>(pair_count(distances.items()));
        let cheap = if size > CACHE { CHEAP_BEYOND_CACHE } else { CHEAP };
        let is_faster = distances.stored().is_none() && distances.cost() > cheap;
        is_faster && size <= self.max_memory && size.check_available().is_ok()
    }
}

impl Linker<f64> for Diana {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<f64>,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        job.check_unconstrained()?;
        let weights = job.checked_weights()?;
        let distances = job.distances()?;
        let pace = Pace::new(progress);
        if !self.stores(distances) {
            return divide(distances, weights, &pace);
        }
        pace.begin(0.3);
        let matrix = Condensed::of_with(distances, std::mem::take(&mut workspace.matrix), &pace)?;
        let merges = divide(&matrix, weights, &pace);
        workspace.matrix = matrix.into_buffer();
        merges
    }

    fn can_do(&self, job: &Job<f64>) -> bool {
        job.graph().is_none()
    }
}

fn divide(
    distances: &dyn Distances<f64>,
    weights: Option<&[f64]>,
    pace: &Pace,
) -> Result<Merges, Error> {
    let items = distances.items();
    pace.begin(1.0);
    let meter = Meter::new(pace, pair_count(items) as usize);
    let splitter = Splitter { distances, weights, factor: unit_factor(distances)?, meter };
    let mut splits = Vec::with_capacity(items);
    let mut clusters = vec![Cluster::of_all(items)];
    clusters.retain(Cluster::can_split);
    while !clusters.is_empty() {
        let steps = clusters.iter().map(Cluster::effort).sum();
        let threads = parallel::threads_for(steps).min(clusters.len());
        let done = parallel::map(threads, clusters.drain(..), |cluster| splitter.split(cluster));
        for split in done {
            let (link, halves) = split?;
            splits.push(link);
            clusters.extend(halves.into_iter().filter(Cluster::can_split));
        }
        clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.effort()));
    }
    let mut record = Record::new(items, Scale::none(), pace);
    for &Link { a, b, height } in splits.iter().rev() {
        record.push(a, b, height)?;
    }
    record.finish_sorted()
}
