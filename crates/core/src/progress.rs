use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
    /// Measuring items against clusters.
    Assigning,
}

crate::named!(Stage { "distances" => Self::Distances, "linkage" => Self::Linkage, "leaf order" => Self::Ordering, "replicates" => Self::Replicates, "assigning" => Self::Assigning });

/// Makes one steady [`Stage::Linkage`] of steps that each report from 0 to 1.
pub struct Pace<'a> {
    whole: &'a dyn Progress,
    span: Mutex<Span>,
}

/// The part of the whole that the present step covers, and how far it has come.
struct Span {
    start: f64,
    end: f64,
    reached: f64,
}

impl<'a> Pace<'a> {
    /// Reports count for nothing until a step begins.
    pub fn new(whole: &'a dyn Progress) -> Self {
        Self { whole, span: Mutex::new(Span { start: 0.0, end: 0.0, reached: 0.0 }) }
    }

    /// Begins a step that should take this `share` of the time that is left.
    pub fn begin(&self, share: f64) {
        let mut span = self.span.lock().expect("nothing panics under the lock");
        span.start = span.reached;
        span.end = 1.0 - (1.0 - share) * (1.0 - span.reached);
    }
}

impl Progress for Pace<'_> {
    fn report(&self, _: Stage, done: f64) -> ControlFlow<()> {
        let mut span = self.span.lock().expect("nothing panics under the lock");
        span.reached = span.reached.max(span.end - (1.0 - done) * (span.end - span.start));
        let reached = span.reached;
        drop(span);
        self.whole.report(Stage::Linkage, reached)
    }
}

/// Counts work that threads share, and reports it.
pub struct Meter<'a> {
    progress: &'a dyn Progress,
    stage: Stage,
    done: AtomicUsize,
    total: usize,
}

impl<'a> Meter<'a> {
    /// A meter for so much work on a tree.
    pub fn new(progress: &'a dyn Progress, total: usize) -> Self {
        Self::of_stage(Stage::Linkage, progress, total)
    }

    /// A meter for so much work in this `stage`.
    pub fn of_stage(stage: Stage, progress: &'a dyn Progress, total: usize) -> Self {
        Self { progress, stage, done: AtomicUsize::new(0), total: total.max(1) }
    }

    /// Reports so much more `work` as done.
    pub fn advance(&self, work: usize) -> Result<(), Error> {
        let done = self.done.fetch_add(work, Relaxed) + work;
        self.progress.check(self.stage, (done as f64 / self.total as f64).min(1.0))
    }
}
