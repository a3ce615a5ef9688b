//! Joins the parts that a graph leaves, as items that weigh what the parts do.

use std::sync::OnceLock;

use cladix_core::{Distances, Link, Progress, Stage};
use cladix_metrics::Measure;

use super::Measuring;
use crate::{Auto, Error, Job, Linker, Workspace};

/// Adds to the `links` of so many `items` those that make one tree of them.
pub fn join(
    measuring: &impl Measuring,
    items: usize,
    engine: Auto,
    links: &mut Vec<Link>,
    progress: &dyn Progress,
) -> Result<(), Error> {
    if links.len() + 1 == items {
        return Ok(());
    }
    let mut is_merged = vec![false; items];
    for link in links.iter() {
        is_merged[link.b] = true;
    }
    let mut names: Vec<_> = (0..items).filter(|&item| !is_merged[item]).collect();
    let weights: Vec<_> = names.iter().map(|&part| measuring.weight(part)).collect();
    let parts = Parts { measuring, names: &names, items, progress, failure: OnceLock::new() };
    let points = measuring.points(&names);
    let job = match &points {
        Some(points) => Job::of_rows(points.view(), Measure::Euclidean),
        None => Job::from(&parts),
    };
    let merges = engine.link_with(job.with_weights(&weights), &mut Workspace::default(), progress);
    let merges = parts.failure.into_inner().map_or(merges, Err)?;
    let floor = links.iter().fold(0.0, |floor, link| link.height.max(floor));
    for merge in &merges {
        let (a, b) = (names[merge.left], names[merge.right]);
        links.push(Link { a, b, height: merge.height.max(floor) });
        names.push(a);
    }
    Ok(())
}

struct Parts<'a, M> {
    measuring: &'a M,
    names: &'a [usize],
    items: usize,
    progress: &'a dyn Progress,
    /// Why a distance was given as NaN, which ends the work.
    failure: OnceLock<Error>,
}

impl<M: Measuring> Distances<f64> for Parts<'_, M> {
    fn items(&self) -> usize {
        self.names.len()
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        if i == j {
            return 0.0;
        }
        let check = || Ok(self.progress.check(Stage::Linkage, 0.0)?);
        let apart = self.measuring.apart(self.names[i.min(j)], self.names[i.max(j)], &check);
        apart.unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            f64::NAN
        })
    }

    fn cost(&self) -> usize {
        self.measuring.effort(self.items / self.names.len())
    }
}
