use std::ops::ControlFlow;

use crate::Error;

/// Takes reports from long work, on any of its threads, and may stop it. A closure will do.
pub trait Progress: Sync {
    /// Hears that the share `done`, from 0 to 1, of `stage` is finished. `Break` makes the work end
    /// with [`Error::Stopped`].
    fn report(&self, stage: Stage, done: f64) -> ControlFlow<()>;

    /// Reports, and turns a request to stop into an error for `?`.
    fn check(&self, stage: Stage, done: f64) -> Result<(), Error> {
        self.report(stage, done).continue_value().ok_or(Error::Stopped)
    }
}

impl<F: Fn(Stage, f64) -> ControlFlow<()> + Sync> Progress for F {
    fn report(&self, stage: Stage, done: f64) -> ControlFlow<()> {
        self(stage, done)
    }
}

/// Ignores reports and never stops the work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {
    fn report(&self, _: Stage, _: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The part of a job that a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Computing the distance matrix.
    Distances,
    /// Merging clusters.
    Linkage,
    /// Finding the optimal leaf order.
    Ordering,
    /// Clustering resampled data.
    Replicates,
}

crate::named!(Stage { "distances" => Self::Distances, "linkage" => Self::Linkage, "leaf order" => Self::Ordering, "replicates" => Self::Replicates });
