//! Hands a job to the engine that the settings ask for.

use cladix_core::{Merges, Progress};
use cladix_linkage::{Job, Route, Workspace};

use crate::settings::Joining;
use crate::{Cause, Note, Settings};

/// The merges of `job`, and a note if the engine had to change its plan.
pub fn link(
    job: Job<f64>,
    joining: Joining,
    settings: &Settings,
    workspace: &mut Workspace<f64>,
    progress: &dyn Progress,
) -> Result<(Merges, Option<Note>), Cause> {
    let method = match joining {
        Joining::Method(method) => method,
        Joining::Further(_) => return Err(Cause::StepsNeedRule),
        Joining::Own(own) => return Ok((own.linker.link_with(job, workspace, progress)?, None)),
    };
    let plan = settings.auto(method).plan(&job)?;
    match plan.link(job, workspace, progress).map_err(Cause::from) {
        Err(Cause::Core(error @ cladix_core::Error::OutOfMemory { .. }))
            if plan.route == Route::Matrix =>
        {
            Err(Cause::MatrixTooLarge(error))
        }
        merges => Ok((merges?, plan.matrix_too_large.map(Note::BuiltWithoutMatrix))),
    }
}
