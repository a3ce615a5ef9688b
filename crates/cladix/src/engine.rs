//! Hands a job to the engine that the settings ask for.

use cladix_core::{Merges, Progress};
use cladix_linkage::{Auto, Diana, Engine, Job, Linker, Listed, Route, Workspace};

use crate::building::{AnyMethod, Joining};
use crate::{Cause, Note, Prepared};

/// One tree that is to be built of prepared data.
pub struct Task<'a> {
    pub prepared: &'a Prepared,
    pub joining: Joining<'a>,
    /// The row of each item of the job, if they are shuffled.
    pub rows: Option<&'a [usize]>,
}

impl Task<'_> {
    /// The merges of `job` under the data's weights and constraint, and perhaps a note on how they
    /// came about.
    pub fn link(
        &self,
        job: Job<f64>,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<(Merges, Option<Note>), Cause> {
        let weights = self.weights();
        let job = weighted(job, weights.as_deref());
        let settings = self.prepared.settings();
        let linker: &dyn Linker<f64> = match self.joining {
            Joining::Own(own) => &*own.linker,
            Joining::Method(AnyMethod::Flexible) => &settings.building.flexible()?,
            Joining::Method(AnyMethod::Diana) => &Diana { max_memory: settings.max_memory },
            Joining::Method(AnyMethod::Hdbscan) => &settings.building.hdbscan(),
            Joining::Method(AnyMethod::Standard(method)) if settings.building.connect.is_some() => {
                return self.prepared.neighbours().link(job, method, self, workspace, progress);
            }
            Joining::Method(AnyMethod::Standard(method)) => match settings.auto(method) {
                auto if goes_by_list(auto, &job) => &Listed(method),
                auto => return link_by_plan(auto, job, workspace, progress),
            },
        };
        Ok((linker.link_with(job, workspace, progress)?, None))
    }

    fn weights(&self) -> Option<Vec<f64>> {
        let weights = self.prepared.row_weights()?;
        Some(
            self.rows.map_or_else(
                || weights.into(),
                |rows| rows.iter().map(|&row| weights[row]).collect(),
            ),
        )
    }
}

/// `job` with these `weights`, if there are any.
pub fn weighted<'a: 'b, 'b>(job: Job<'a, f64>, weights: Option<&'b [f64]>) -> Job<'b, f64> {
    match weights {
        Some(weights) => job.with_weights(weights),
        None => job.reborrow(),
    }
}

/// Whether `job` is a sparse list of pairs that is clustered as one.
pub fn goes_by_list(auto: Auto, job: &Job<f64>) -> bool {
    matches!(auto.engine, Engine::Auto | Engine::Points) && Listed(auto.method).can_do(job)
}

fn link_by_plan(
    auto: Auto,
    job: Job<f64>,
    workspace: &mut Workspace<f64>,
    progress: &dyn Progress,
) -> Result<(Merges, Option<Note>), Cause> {
    let plan = auto.plan(&job)?;
    match plan.link(job, workspace, progress).map_err(Cause::from) {
        Err(Cause::Core(error @ cladix_core::Error::OutOfMemory { .. }))
            if plan.route == Route::Matrix =>
        {
            Err(Cause::MatrixTooLarge(error))
        }
        merges => Ok((merges?, plan.matrix_too_large.map(Note::BuiltWithoutMatrix))),
    }
}
