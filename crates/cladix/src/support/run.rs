//! One run of replicates: how many there are, how they differ, and what their agreement is called.

use std::collections::BTreeMap;
use std::sync::Mutex;

use cladix_consensus::{Draw, Failure, Part, Resampled, Scheme, Tally};
use cladix_core::{Merges, Partition};
use cladix_tree::{Cut, Tree};

use super::parts::record;
use super::recut::Recut;
use super::replicator::Replicator;
use super::settings::{ConsensusSettings, Target, Vary};
use crate::{Cause, Conflict, CutRequest, Error, Note, Place, Prepared};

const USUAL_ITERATIONS: usize = 100;

/// What the share of the replicates that have a clade is called, by how they differ.
pub const BOOTSTRAP: &str = "bootstrap support";
pub const SUBSAMPLE: &str = "subsample agreement";
pub const AGREEMENT: &str = "agreement";

pub type Draws<'a> = Resampled<'a, &'a (dyn Fn(&Draw) -> Result<Merges, Failure> + Sync)>;

pub struct Run<'a> {
    prepared: &'a Prepared,
    replicator: Replicator<'a>,
    scheme: Scheme,
    made: Option<&'a Part>,
    pub iterations: usize,
    /// What the agreement of the replicates is called.
    pub measure: &'static str,
    /// How they differ, in words.
    pub variation: String,
    /// The cut to make in each, unless it is one by count.
    pub cut: Option<Cut>,
}

impl<'a> Run<'a> {
    pub fn new(prepared: &'a Prepared, settings: &'a ConsensusSettings) -> Result<Self, Error> {
        let is_plain = settings.vary == ConsensusSettings::default().vary;
        if settings.target == Target::Unbiased && (!is_plain || settings.clusters.is_some()) {
            return Err(Cause::BesideUnbiased.into());
        }
        let replicator = Replicator::new(prepared, &settings.vary)?;
        let columns = prepared.width_to_draw();
        let scheme = match &settings.vary {
            Vary::Columns(_) if columns == 0 => return Err(Cause::NothingToResample.into()),
            Vary::Columns(scheme) => scheme.clone(),
            _ => Scheme::AllColumns,
        };
        let drawn = format!("{} of {columns} columns", scheme.size(columns)?);
        let combinations = replicator.combinations();
        if combinations == 1 && matches!(settings.vary, Vary::Settings(..)) {
            return Err(Cause::Conflict(Conflict::NothingToVary).into());
        }
        if settings.iterations.is_some_and(|iterations| (1..combinations).contains(&iterations)) {
            return Err(Cause::TooFewIterations(combinations).into());
        }
        let (measure, variation) = match (&scheme, &settings.vary) {
            (Scheme::Bootstrap(_), _) => (BOOTSTRAP, format!("{drawn} with replacement")),
            (Scheme::Subsample(_), _) => (SUBSAMPLE, format!("{drawn} without replacement")),
            (Scheme::Bands(bands), _) => {
                (AGREEMENT, format!("the first {} to {} columns", bands[0], bands[bands.len() - 1]))
            }
            (_, Vary::Settings(..)) => {
                (AGREEMENT, format!("{combinations} combinations of metric and method"))
            }
            _ => (AGREEMENT, "shuffled rows".into()),
        };
        let iterations = settings.iterations.unwrap_or(match &settings.vary {
            Vary::Columns(Scheme::Bands(bands)) => bands.len(),
            Vary::Settings(..) => combinations,
            _ => USUAL_ITERATIONS,
        });
        let cut = match settings.cut {
            Some(CutRequest::Exactly(cut)) if cut.may_leave_out() => Some(cut),
            _ => None,
        };
        let made = settings.made.as_ref();
        if let Some(made) = made {
            let record = record(prepared, settings, measure, iterations);
            if let Some(setting) = made.difference(&record, prepared.labels()) {
                return Err(Cause::Conflict(Conflict::PartsOfAnotherRun(setting.into())).into());
            }
        }
        Ok(Self { prepared, replicator, scheme, made, iterations, measure, variation, cut })
    }

    pub fn notes(&self) -> Vec<Note> {
        self.replicator.notes()
    }

    /// Counts the clades of the replicates, and how well they keep any `clusters`.
    pub fn tally(&self, clusters: Option<&Partition>) -> Result<Tally, Error> {
        let progress = &**self.prepared.progress();
        self.count(|draws| {
            let Some(cut) = self.cut else { return Tally::of_with(draws, clusters, progress) };
            let cut = &|tree: &Tree, draw: &Draw| self.replicator.cut(tree, draw, cut);
            Tally::of_with(&Recut { draws, cut }, clusters, progress)
        })
    }

    /// Has `count` go through the replicates.
    pub fn count<V>(
        &self,
        count: impl FnOnce(&Draws) -> Result<V, cladix_consensus::Error>,
    ) -> Result<V, Error> {
        // A replicate reports a failure as text, so its typed cause comes back by this other way.
        let failures = Mutex::new(BTreeMap::new());
        let failures = || failures.lock().expect("nothing panics under the lock");
        let cluster = |draw: &Draw| {
            if let Some(outcome) = self.made.and_then(|made| made.outcome(draw)) {
                return outcome;
            }
            self.replicator.cluster(draw).map_err(|cause| {
                let labels = draw.rows.iter().map(|&row| self.prepared.labels()[row].clone());
                let error = Error::by_label(cause, labels.collect());
                let message = error.to_string();
                if is_undefined(error.cause()) {
                    return Failure::Undefined(message);
                }
                failures().insert(draw.number, error);
                Failure::Other(message)
            })
        };
        let replicates: Draws = Resampled {
            labels: self.prepared.labels(),
            columns: self.prepared.width_to_draw(),
            scheme: self.scheme.clone(),
            iterations: self.iterations,
            seed: self.prepared.settings().seed,
            cluster: &cluster,
        };
        count(&replicates).map_err(|error| {
            if let cladix_consensus::Error::Replicate { replicate, .. } = error
                && let Some(typed) = failures().remove(&replicate)
            {
                return typed.at(Place::Replicate(replicate));
            }
            error.into()
        })
    }
}

/// Whether other columns might give the distance that these lack.
fn is_undefined(cause: &Cause) -> bool {
    matches!(
        cause,
        Cause::Metric(cladix_metrics::Error::UndefinedRow { .. })
            | Cause::Core(cladix_core::Error::BadDistance { .. })
    )
}
