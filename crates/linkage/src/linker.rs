use cladix_core::{Buffer, Distances, Float, Merges, Progress, Stage};

use crate::{Error, Job};

/// An engine together with its method: distances in, merges out.
pub trait Linker<T: Float>: Sync {
    /// Clusters `distances`.
    ///
    /// # Errors
    /// There are no items, a distance is invalid, or the job does not fit in memory.
    fn link(&self, distances: &dyn Distances<T>) -> Result<Merges, Error>;

    /// [`Linker::link`] for a whole [`Job`], with memory that is kept for the next call, and progress
    /// reports. An engine uses what it can of these, but refuses weights or a graph that it would not
    /// honour, as this default does.
    fn link_with(
        &self,
        job: Job<T>,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        let _ = workspace;
        job.check_unweighted()?;
        job.check_unconstrained()?;
        progress.check(Stage::Linkage, 0.0)?;
        self.link(job.distances()?)
    }

    /// Whether this engine has an algorithm for `job`. It does not look at the values.
    fn can_do(&self, job: &Job<T>) -> bool {
        let _ = job;
        true
    }
}

/// Memory that outlives a call, for callers who cluster many times. It holds on to the last matrix.
#[derive(Debug)]
pub struct Workspace<T> {
    pub(crate) matrix: Buffer<T>,
}

impl<T> Default for Workspace<T> {
    fn default() -> Self {
        Self { matrix: Buffer::default() }
    }
}
