//! Clusters one draw of prepared data.

use std::sync::{Mutex, MutexGuard};

use cladix_consensus::{Draw, Scheme};
use cladix_core::{Merges, Partition, Silent};
use cladix_linkage::{Rows, Workspace};
use cladix_metrics::ColumnTotals;
use cladix_tree::{Basis, Cut, Tree};

use super::settings::Vary;
use crate::engine::Task;
use crate::note::add_new;
use crate::settings::Joining;
use crate::source::{Measured, Source};
use crate::{Cause, Dissimilarity, Error, Note, Prepared, building, defaults};

pub struct Replicator<'a> {
    prepared: &'a Prepared,
    measured: Measured<'a>,
    /// The distances under each metric that is varied.
    sources: Vec<Source>,
    joinings: Vec<Joining<'a>>,
    draws_columns: bool,
    totals: Option<ColumnTotals<'a>>,
    shared: Mutex<Shared>,
}

/// What the threads have in common.
#[derive(Default)]
struct Shared {
    idle_workspaces: Vec<Workspace<f64>>,
    notes: Vec<Note>,
}

impl<'a> Replicator<'a> {
    pub fn new(prepared: &'a Prepared, vary: &Vary) -> Result<Self, Error> {
        let (metrics, methods) = match vary {
            Vary::Settings(metrics, methods) => (&metrics[..], &methods[..]),
            _ => (&[][..], &[][..]),
        };
        let settings = prepared.settings();
        let joinings = match methods {
            [] => vec![settings.joining()],
            _ => methods.iter().copied().map(Joining::Method).collect(),
        };
        for &joining in &joinings {
            building::check(prepared, joining)?;
        }
        let metrics_used: Vec<Option<&Dissimilarity>> = match metrics {
            [] => vec![settings.metric.as_ref()],
            _ => metrics.iter().map(Some).collect(),
        };
        let mut notes = Vec::new();
        for metric in metrics_used {
            let geometry = |&joining: &Joining| defaults::geometry(metric, joining);
            add_new(&mut notes, joinings.iter().filter_map(geometry));
        }
        let sources = metrics.iter().map(|metric| prepared.source_for(metric));
        Ok(Self {
            prepared,
            sources: sources.collect::<Result<_, _>>()?,
            measured: prepared.labelled(prepared.measured())?,
            joinings,
            draws_columns: matches!(vary, Vary::Columns(_)),
            totals: totals(prepared, vary),
            shared: Mutex::new(Shared { notes, ..Shared::default() }),
        })
    }

    /// The number of combinations of metric and method.
    pub fn combinations(&self) -> usize {
        self.sources.len().max(1) * self.joinings.len()
    }

    /// The notes of the settings, and of the draws so far.
    pub fn notes(&self) -> Vec<Note> {
        self.shared().notes.clone()
    }

    /// The merges, and the rows of an error, are places in [`Draw::rows`].
    pub fn cluster(&self, draw: &Draw) -> Result<Merges, Cause> {
        let source = self.distances(draw)?;
        // Only on a matrix does the order of the rows decide ties, so that they cannot pose as support.
        let job = source.distances().into();
        let joining = self.joinings[draw.number % self.joinings.len()];
        let mut workspace = self.shared().idle_workspaces.pop().unwrap_or_default();
        let linked = Task { prepared: self.prepared, joining, rows: Some(&draw.rows) }.link(
            job,
            &mut workspace,
            &Silent,
        );
        let mut shared = self.shared();
        shared.idle_workspaces.push(workspace);
        let (merges, note) = linked?;
        add_new(&mut shared.notes, note);
        Ok(merges)
    }

    /// The clusters that `cut` gives of the `tree` of a `draw`.
    pub fn cut(&self, tree: &Tree, draw: &Draw, cut: Cut) -> Result<Partition, Cause> {
        let source = matches!(cut, Cut::Dynamic(_)).then(|| self.distances(draw)).transpose()?;
        let drawn = |all: &[f64]| Vec::from_iter(draw.rows.iter().map(|&row| all[row]));
        let weights = self.prepared.row_weights().map(drawn);
        let basis = Basis {
            weights: weights.as_deref(),
            distances: source.as_ref().map(Source::distances),
            ..Basis::default()
        };
        Ok(tree.cutter().cut_with(cut, &basis)?.partition)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().expect("nothing panics under the lock")
    }

    fn distances(&self, draw: &Draw) -> Result<Source, Cause> {
        let Draw { number, columns, rows, .. } = draw;
        let all = match self.sources.len() {
            0 => self.measured,
            count => Measured::from(&self.sources[number / self.joinings.len() % count]),
        };
        if let Some(Source::Words(lists)) = all.source {
            return Ok(Source::Words(lists.select(rows, columns)));
        }
        if let Some(totals) = &self.totals {
            return Ok(Source::stored(totals.subsample(rows, columns)?));
        }
        match self.prepared.table() {
            Some(_) if self.draws_columns => self.prepared.source_of_draw(rows, columns),
            _ => Ok(all.select(rows)?),
        }
    }
}

/// The sums over all columns, where subtracting from them is the faster way and they fit in memory.
fn totals<'a>(prepared: &'a Prepared, vary: &Vary) -> Option<ColumnTotals<'a>> {
    let &Vary::Columns(Scheme::Subsample(share)) = vary else { return None };
    let (rows, measure) = prepared.rows_to_draw()?;
    let Rows::Double(cells) = rows else { return None };
    if !ColumnTotals::are_faster(measure, cells.ncols(), share) {
        return None;
    }
    ColumnTotals::new(cells, measure).ok()
}
