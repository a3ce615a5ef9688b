//! How long a tree should take.

use cladix_linkage::{Auto, Engine, Forecast, Job, Method};

use super::{AnyMethod, Joining};
use crate::{Prepared, engine};

/// The forecast for the tree of `prepared`, or else for a standard one that does about the same work.
/// There is none for a job that takes about linear time, goes to a GPU, or cannot be done.
pub fn forecast(prepared: &Prepared) -> Option<Forecast> {
    let settings = prepared.settings();
    let Joining::Method(method) = settings.joining() else { return None };
    let job = prepared.job().ok().filter(|_| prepared.neighbours().card.is_none())?;
    let by_all_pairs = |engine| {
        let all_pairs = Job::from(job.distances().ok()?);
        Auto { engine, ..settings.auto(Method::Average) }.forecast(&all_pairs).ok()
    };
    let like = match method {
        AnyMethod::Standard(method) if settings.building.connect.is_some() => {
            let engine = settings.building.constrained(method, settings.max_memory);
            engine.computes_every_pair(&job).then(|| by_all_pairs(Engine::Points))?
        }
        AnyMethod::Standard(method) if engine::goes_by_list(settings.auto(method), &job) => None,
        AnyMethod::Standard(method) => return settings.auto(method).forecast(&job).ok(),
        AnyMethod::Hdbscan => settings.auto(Method::Single).forecast(&job).ok(),
        AnyMethod::Flexible => by_all_pairs(Engine::Matrix),
        AnyMethod::Diana => by_all_pairs(Engine::Points),
    };
    Some(Forecast { faster: None, ..like? })
}
