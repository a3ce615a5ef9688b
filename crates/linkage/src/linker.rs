use cladix_core::memory::Buffer;
use cladix_core::{Condensed, Distances, Float, Merges, Progress, Stage};

use crate::Error;

/// An engine together with its method: distances in, merges out.
pub trait Linker<T: Float>: Sync {
    /// Clusters `distances`.
    ///
    /// # Errors
    /// There are no items, a distance is invalid, or the job does not fit in memory.
    fn link(&self, distances: &dyn Distances<T>) -> Result<Merges, Error>;

    /// [`Linker::link`] with a matrix that may be overwritten, memory that is kept for the next
    /// call, and progress reports. An engine uses what it can of these.
    fn link_with(
        &self,
        input: Input<T>,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        let _ = workspace;
        progress.check(Stage::Linkage, 0.0)?;
        self.link(input.distances())
    }
}

/// The distances to cluster. Make one with `into()`.
pub enum Input<'a, T> {
    /// Left as they are.
    Borrowed(&'a dyn Distances<T>),
    /// Overwritten, which saves a copy.
    Owned(Condensed<T>),
}

impl<T: Float> Input<'_, T> {
    /// The distances, whoever owns them.
    pub fn distances(&self) -> &dyn Distances<T> {
        match self {
            Self::Borrowed(distances) => *distances,
            Self::Owned(matrix) => matrix,
        }
    }

    /// A checked matrix to overwrite.
    pub(crate) fn into_owned(
        self,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Condensed<T>, Error> {
        Ok(match self {
            Self::Owned(matrix) => matrix,
            Self::Borrowed(distances) => {
                Condensed::of_with(distances, std::mem::take(&mut workspace.matrix), progress)?
            }
        })
    }
}

impl<'a, T: Float, D: Distances<T>> From<&'a D> for Input<'a, T> {
    fn from(distances: &'a D) -> Self {
        Self::Borrowed(distances)
    }
}

impl<'a, T: Float> From<&'a dyn Distances<T>> for Input<'a, T> {
    fn from(distances: &'a dyn Distances<T>) -> Self {
        Self::Borrowed(distances)
    }
}

impl<T> From<Condensed<T>> for Input<'_, T> {
    fn from(matrix: Condensed<T>) -> Self {
        Self::Owned(matrix)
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
