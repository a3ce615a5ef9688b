use cladix_core::Progress;
use cladix_core::memory::Bytes;

use super::neighbourhoods::for_each_list;
use super::space::{Equals, Space};
use crate::screen::Processor;
use crate::{Error, Job, Route};

/// The nearest others of each item, exactly.
///
/// Which of several at one distance are listed is the same on every run and thread count.
///
/// ```
/// use cladix_linkage::density::Neighbours;
/// use cladix_linkage::{Job, Measure, Silent, ndarray::array};
///
/// let rows = array![[0.0], [1.0], [3.0], [7.0]];
/// let neighbours = Neighbours::of(&Job::of_rows(rows.view(), Measure::Euclidean), 2, &Silent)?;
/// assert_eq!(neighbours.rows(2), [1, 0]);
/// assert_eq!(neighbours.distances(2), [2.0, 3.0]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbours {
    count: usize,
    rows: Vec<u32>,
    distances: Vec<f64>,
}

impl Neighbours {
    /// Finds `count` for each item of `job`, or all the others if they are fewer. Weights play no
    /// part. It takes about the time of [`Hdbscan`](super::Hdbscan).
    ///
    /// # Errors
    /// There are no items, a cell or distance is invalid, the lists do not fit in memory, or `progress`
    /// asks to stop.
    pub fn of(job: &Job<f64>, count: usize, progress: &dyn Progress) -> Result<Self, Error> {
        Self::by_route(job, count, None, progress)
    }

    /// [`Neighbours::of`] by this `route`, if not by the fastest.
    pub fn by_route(
        job: &Job<f64>,
        count: usize,
        route: Option<Route>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let items = job.items();
        let count = count.min(items.saturating_sub(1));
        Bytes::of::<[u32; 3]>(items as u128 * count as u128).check_available()?;
        let mut found =
            Self { count, rows: vec![0; items * count], distances: vec![0.0; items * count] };
        Space::with(
            job,
            (route, Equals::Apart),
            &mut Processor::default(),
            progress,
            |mut space| {
                if count == 0 {
                    return Ok(());
                }
                space.pace.begin(1.0);
                let points: Vec<u32> = (0..items as u32).collect();
                for_each_list(&mut *space.points, &points, count, space.pace, |point, nearest| {
                    for (at, near) in (space.rows[point as usize] as usize * count..).zip(nearest) {
                        found.rows[at] = space.rows[near.point as usize];
                        found.distances[at] = near.cost;
                    }
                })?;
                for distance in &mut found.distances {
                    *distance = space.distance(*distance);
                }
                Ok(())
            },
        )?;
        Ok(found)
    }

    /// How many each item has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Those of `item`, nearest first.
    pub fn rows(&self, item: usize) -> &[u32] {
        &self.rows[item * self.count..][..self.count]
    }

    /// How far each of those is.
    pub fn distances(&self, item: usize) -> &[f64] {
        &self.distances[item * self.count..][..self.count]
    }
}
