use cladix_core::{Bytes, Distances, Merges, Pace, Progress, Silent, parallel};

use super::{Budget, Passing};
use crate::merging::Log;
use crate::weights::Weights;
use crate::{DEFAULT_MAX_MEMORY, Error, Job, Linker, Method, Workspace};

/// Complete, average or weighted linkage of any distances, in bounded memory.
///
/// It computes all pairs twice if the matrix of two fifths of the items fits in `max_memory`, and
/// about once more for each further factor of 1.7. The tree is that of
/// [`Matrix`](crate::Matrix): equal without ties, and legal with them.
///
/// ```
/// use cladix_linkage::{Bytes, Items, Linker, Method, Passes};
///
/// let squares: Vec<u64> = (0..2000).map(|root| root * root).collect();
/// let distances = Items::new(&squares, |a: &u64, b: &u64| a.abs_diff(*b) as f64);
/// let engine = Passes { max_memory: Bytes(1_000_000), ..Passes::new(Method::Complete) };
/// assert_eq!(engine.link(&distances)?[1998].height, 1999.0 * 1999.0);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Passes {
    /// Complete, average or weighted.
    pub method: Method,
    /// The limit on lists and matrix. About 600 bytes for each item are taken whatever it is.
    pub max_memory: Bytes,
    /// How many candidates each item keeps, if not as many as suit the memory. It changes only
    /// the time.
    pub list_length: Option<usize>,
}

impl Passes {
    /// The engine with [`DEFAULT_MAX_MEMORY`].
    pub fn new(method: Method) -> Self {
        Self { method, max_memory: DEFAULT_MAX_MEMORY, list_length: None }
    }

    /// Whether there is an algorithm for `method`.
    pub fn supports(method: Method) -> bool {
        matches!(method, Method::Complete | Method::Average | Method::Weighted)
    }
}

impl Linker<f64> for Passes {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<f64>,
        _: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        job.check_unconstrained()?;
        if !self.can_do(&job) {
            return Err(Error::NeedsMatrix(self.method));
        }
        let distances = job.distances()?;
        let items = distances.items();
        if items == 0 {
            return Err(cladix_core::Error::NoItems.into());
        }
        let list_length = self.list_length.map(|length| length.max(1));
        let budget = Budget::new(items, self.max_memory, list_length);
        let pace = Pace::new(progress);
        let Weights { sizes, .. } = Weights::new(job.checked_weights()?, items);
        parallel::enter(parallel::threads_for(items.saturating_mul(items)), || {
            let mut log = Log::new(items, &|cost| cost, &pace);
            let job =
                Passing { distances, sizes: &sizes, method: self.method, budget, pace: &pace };
            super::link(job, None, &mut log)?;
            pace.begin(1.0);
            log.record.finish_sorted()
        })
    }

    fn can_do(&self, job: &Job<f64>) -> bool {
        Self::supports(self.method) && job.graph().is_none()
    }
}
