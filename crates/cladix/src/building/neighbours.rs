//! The graph of neighbours, and the tree in which only they merge.

use std::borrow::Cow;

use cladix_core::{Merges, Pace, Progress};
use cladix_linkage::{Graph, Job, Linker, Method, Workspace, density};

use super::device::Card;
use super::{Building, Connect, Device, Note, pairs, rules};
use crate::engine::Task;
use crate::{Cause, Error, Prepared};

/// The share of the time that the search for nearest neighbours is expected to take.
const SHARE_OF_SEARCH: f64 = 0.6;

/// Which items are neighbours, as far as that is known before any distance is, and the GPU that is to
/// find them.
#[derive(Default)]
pub struct Neighbours {
    graph: Option<Graph>,
    pub card: Option<Card>,
}

impl Neighbours {
    /// Those of the items that are left once the data is `prepared`.
    pub fn of(prepared: &Prepared) -> Result<(Self, Vec<crate::Note>), Error> {
        rules::check(prepared, prepared.settings().joining())?;
        if let Some(card) = prepared.labelled(Card::for_job_of(prepared))? {
            return Ok((Self { graph: None, card: Some(card) }, Vec::new()));
        }
        let (graph, notes) = match &prepared.settings().building.connect {
            &Some(Connect::Nearest(nearest)) if nearest >= prepared.items().saturating_sub(1) => {
                let note = Note::AllNeighbours { nearest, items: prepared.items() };
                return Ok((Self::default(), vec![crate::Note::Building(note)]));
            }
            None | Some(Connect::Nearest(_)) => return Ok(Default::default()),
            Some(Connect::Order) => (Graph::in_order(prepared.items()), Vec::new()),
            Some(Connect::Pairs(pairs)) => pairs::graph_of(pairs, prepared.labels())?,
            Some(Connect::File(path)) => pairs::graph_in_file(path, prepared.labels())?,
        };
        Ok((
            Self { graph: Some(graph), card: None },
            notes.into_iter().map(crate::Note::Building).collect(),
        ))
    }

    /// The merges of `job`, and a note if the graph is in several parts.
    pub fn link(
        &self,
        job: Job<f64>,
        method: Method,
        task: &Task,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<(Merges, Option<crate::Note>), Cause> {
        let settings = task.prepared.settings();
        let pace = Pace::new(progress);
        let graph = match (&self.graph, task.rows) {
            (Some(graph), None) => Cow::Borrowed(graph),
            (Some(graph), Some(rows)) => Cow::Owned(graph.select(rows)),
            (None, _) => {
                pace.begin(SHARE_OF_SEARCH);
                Cow::Owned(nearest(&job, &settings.building, &pace)?)
            }
        };
        pace.begin(1.0);
        let engine = settings.building.constrained(method, settings.max_memory);
        let merges = engine.link_with(job.with_graph(&graph), workspace, &pace)?;
        // Each replicate has nearest neighbours of its own, and their parts say nothing of the data's.
        let is_of_data = self.graph.is_some() || task.rows.is_none();
        let parts = Some(graph.parts()).filter(|&parts| parts > 1 && is_of_data);
        Ok((merges, parts.map(|parts| crate::Note::Building(Note::Unconnected { parts }))))
    }
}

fn nearest(job: &Job<f64>, building: &Building, progress: &dyn Progress) -> Result<Graph, Cause> {
    let Some(Connect::Nearest(count)) = building.connect else {
        unreachable!("any other graph is known beforehand")
    };
    let nearest = density::Neighbours::of(job, count, progress)?;
    let edges_of = |item| nearest.rows(item).iter().map(move |&other| [item, other as usize]);
    Ok(Graph::new(job.items(), (0..job.items()).flat_map(edges_of))?)
}

impl Building {
    /// The settings for a tree of just these `rows` of `prepared` data.
    pub(crate) fn for_rows(prepared: &Prepared, rows: &[usize]) -> Self {
        let mut building = Self { device: Device::Cpu, ..prepared.settings().building.clone() };
        building.min_samples = Some(building.chosen_min_samples().min(rows.len()));
        if let Some(graph) =
            prepared.neighbours().graph.as_ref().filter(|_| !building.keeps_order())
        {
            let label = |place: usize| prepared.labels()[rows[place]].clone();
            let pairs = graph.select(rows).edges().map(|ends| ends.map(label)).collect();
            building.connect = Some(Connect::Pairs(pairs));
        }
        building
    }
}
