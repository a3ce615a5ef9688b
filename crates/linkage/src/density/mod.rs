//! Trees of density, and the nearest neighbours that they start from.
//!
//! An item's *core distance* is the radius that takes in so many items, itself included. The *mutual
//! reachability* of two items is the greatest of their distance and their two core distances, and
//! [`Hdbscan`] is single linkage under it (Campello, Moulavi and Sander 2013). Sparse items thus join
//! late, and cannot bridge two dense groups.

mod cores;
mod measured;
mod neighbourhoods;
mod neighbours;
mod space;

use cladix_core::{Distances, Merges, Progress, Silent};

use crate::screen::{Processor, Screen};
use crate::{Error, Job, Linker, Route, Workspace};
pub(crate) use neighbourhoods::{
    LONGEST_KEPT, Near, Neighbourhoods, last_costs_by_lists, write_nearest,
};
pub use neighbours::Neighbours;
use space::{Equals, Space};

/// The share of the time that goes to the core distances: from a half in the boxes to nearly all.
const SHARE_OF_CORES: f64 = 0.7;

/// The exact tree of HDBSCAN, in linear memory. Its clusters come from the stable cut of `cladix-tree`.
///
/// Rows under a measure with a geometry go through a tree of boxes, in about n log n time, or in many
/// columns through a [screen](crate::screen), in n². Any other distances take about one pass over all
/// pairs, and a few if they fall into far-apart groups. An item with a [weight](Job::with_weights)
/// counts as so many copies of itself.
///
/// ```
/// use cladix_linkage::density::Hdbscan;
/// use cladix_linkage::{Items, Linker};
///
/// let line = Items::new(&[0.0, 1.0, 2.0, 6.0], |a: &f64, b: &f64| (a - b).abs());
/// // The core distances are 2, 1, 2 and 5.
/// let merges = Hdbscan::new(3).link(&line)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [2.0, 2.0, 5.0]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hdbscan {
    /// The items within a core distance, the item itself included, as in scikit-learn. With 1 or 2
    /// the tree is that of single linkage.
    pub min_samples: usize,
    /// Divides the distances, but not the core distances, as in robust single linkage. Any but 1
    /// takes [`Route::Passes`].
    pub alpha: f64,
    /// How neighbours are found, if not in the fastest way. No matrix is stored on any route.
    pub route: Option<Route>,
}

impl Hdbscan {
    /// The usual `min_samples`, where no least size of a cluster suggests one.
    pub const DEFAULT_MIN_SAMPLES: usize = 5;

    /// The tree of the paper, by the fastest route.
    pub fn new(min_samples: usize) -> Self {
        Self { min_samples, alpha: 1.0, route: None }
    }

    /// Refuses a job that these settings do not suit, without looking at its values.
    pub fn check(&self, job: &Job<f64>) -> Result<(), Error> {
        job.check_unconstrained()?;
        space::check(job, self.route())?;
        let weights = job.checked_weights()?;
        let total = weights.map_or(job.items() as f64, |weights| weights.iter().sum());
        let Self { min_samples, alpha, .. } = *self;
        let is_too_little = total < cores::enough(min_samples);
        if is_too_little && weights.is_some() {
            return Err(Error::TooLittleWeight { min_samples, total });
        }
        if is_too_little || min_samples == 0 {
            return Err(Error::BadMinSamples { min_samples, items: job.items() });
        }
        if alpha > 0.0 && alpha.is_finite() { Ok(()) } else { Err(Error::BadAlpha) }
    }

    /// The core distance of each item, in most of the time that the tree takes.
    ///
    /// # Errors
    /// As for [`Hdbscan::check`]; or a cell or distance is invalid, or `progress` asks to stop.
    pub fn core_distances(
        &self,
        job: &Job<f64>,
        progress: &dyn Progress,
    ) -> Result<Vec<f64>, Error> {
        self.check(job)?;
        Space::with(
            job,
            (self.route, Equals::AsOne),
            &mut Processor::default(),
            progress,
            |mut space| {
                space.pace.begin(1.0);
                let costs = space.cores(self.min_samples)?;
                Ok(space.by_row(&costs))
            },
        )
    }

    /// The tree by way of this `screen`, whatever the route.
    ///
    /// # Errors
    /// As for [`Hdbscan::core_distances`]; or the job has no rows that a screen can take.
    pub fn link_screened(
        &self,
        job: Job<f64>,
        screen: &mut dyn Screen,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        Self { route: Some(Route::Screen), ..*self }.link_by(&job, screen, progress)
    }

    fn route(&self) -> Option<Route> {
        if self.alpha == 1.0 { self.route } else { Some(Route::Passes) }
    }

    fn link_by(
        &self,
        job: &Job<f64>,
        screen: &mut dyn Screen,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        self.check(job)?;
        Space::with(job, (self.route(), Equals::AsOne), screen, progress, |mut space| {
            space.pace.begin(SHARE_OF_CORES);
            let cores = space.cores(self.min_samples)?;
            space.pace.begin(1.0);
            space.span(cores, self.alpha)
        })
    }
}

impl Linker<f64> for Hdbscan {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, Error> {
        self.link_by(&distances.into(), &mut Processor::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<f64>,
        _: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        self.link_by(&job, &mut Processor::default(), progress)
    }

    fn can_do(&self, job: &Job<f64>) -> bool {
        job.graph().is_none() && space::check(job, self.route()).is_ok()
    }
}
