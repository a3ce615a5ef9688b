//! Picks the engine and the precision, and runs it.

use cladix_core::memory::Bytes;
use cladix_core::{Distances, Merges, Progress, pair_count};
use cladix_linkage::{Input, Linker, Matrix, Method, Points, Textbook, Workspace, single_linkage};
use cladix_metrics::{Measure, RowDistances};
use ndarray::ArrayView2;

use crate::settings::Joining;
use crate::source::Narrowed;
use crate::{Cause, Engine, Note, Precision, Settings};

/// One tree to build.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub items: usize,
    /// Gives the distances, which may have to be made first. An engine that takes the rows never asks.
    pub distances: &'a dyn Fn() -> Result<&'a dyn Distances<f64>, Cause>,
    /// The whole rows of numbers that the distances come from, if they do.
    pub rows: Option<(ArrayView2<'a, f64>, Measure)>,
    /// Whether the distances are a stored matrix already.
    pub is_stored: bool,
}

impl<'a> Job<'a> {
    fn points(&self, method: Method) -> Option<(ArrayView2<'a, f64>, Measure)> {
        self.rows.filter(|&(_, measure)| Points::supports(measure, method))
    }

    pub fn has_path_without_matrix(&self, method: Method) -> bool {
        self.points(method).is_some() || method == Method::Single
    }

    pub fn is_faster_by_points(&self, method: Method) -> bool {
        self.points(method).is_some_and(|(rows, measure)| Points::are_faster(rows, measure, method))
    }
}

/// The merges of `job`, and a note if the engine had to change its plan.
pub fn link(
    job: Job,
    joining: Joining,
    settings: &Settings,
    workspace: &mut Workspace<f64>,
    progress: &dyn Progress,
) -> Result<(Merges, Option<Note>), Cause> {
    let method = match joining {
        Joining::Method(method) => method,
        Joining::Own(own) => {
            let input = Input::Borrowed((job.distances)()?);
            return Ok((own.linker.link_with(input, workspace, progress)?, None));
        }
    };
    let has_path = job.has_path_without_matrix(method);
    let without_matrix = || -> Result<Merges, Cause> {
        Ok(match job.points(method) {
            Some((rows, measure)) => Points::new(rows, measure)?.link(method, progress)?,
            None => single_linkage((job.distances)()?, progress)?,
        })
    };
    let width = if settings.precision == Precision::Single { 4 } else { 8 };
    let size = Bytes(pair_count(job.items) * width);
    let avoids_matrix =
        !job.is_stored && (job.is_faster_by_points(method) || size > settings.max_memory);
    let result = match settings.engine {
        Engine::Points if !has_path => return Err(Cause::NeedsMatrix(method)),
        Engine::Points => without_matrix(),
        Engine::Auto if has_path && avoids_matrix => without_matrix(),
        _ => link_matrix(job, method, settings, workspace, progress),
    };
    match result {
        Err(Cause::Core(error @ cladix_core::Error::OutOfMemory { .. })) => {
            if !has_path || settings.engine != Engine::Auto {
                return Err(Cause::MatrixTooLarge(error));
            }
            Ok((without_matrix()?, Some(Note::BuiltWithoutMatrix(size))))
        }
        result => Ok((result?, None)),
    }
}

/// A macro, because kodama has a float trait of its own that only concrete types meet.
macro_rules! linker {
    ($engine:expr, $method:expr) => {
        match $engine {
            #[cfg(feature = "kodama")]
            Engine::Kodama => Box::new(cladix_linkage::Kodama($method)) as Box<dyn Linker<_>>,
            Engine::Textbook => Box::new(Textbook($method)) as Box<dyn Linker<_>>,
            _ => Box::new(Matrix($method)),
        }
    };
}

fn link_matrix(
    job: Job,
    method: Method,
    settings: &Settings,
    workspace: &mut Workspace<f64>,
    progress: &dyn Progress,
) -> Result<Merges, Cause> {
    let in_single = |distances: &dyn Distances<f32>| {
        let input = Input::Borrowed(distances);
        linker!(settings.engine, method).link_with(input, &mut Workspace::default(), progress)
    };
    Ok(match (settings.precision, job.rows) {
        (Precision::Double, _) => {
            let input = Input::Borrowed((job.distances)()?);
            linker!(settings.engine, method).link_with(input, workspace, progress)?
        }
        (Precision::Single, Some((rows, measure))) => {
            in_single(&RowDistances::new(rows, measure, Default::default())?)?
        }
        (Precision::Single, None) => in_single(&Narrowed::new((job.distances)()?)?)?,
    })
}
