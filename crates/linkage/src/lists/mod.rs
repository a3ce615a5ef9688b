//! Lists of candidates that survive merges (after Loewenstein and others 2008).
//!
//! Each cluster holds a few candidates with lower bounds on their costs, and a radius that all other
//! clusters are beyond. An exact cost within the radius that no bound undercuts is the true nearest.
//! When clusters merge, the method's own update carries bounds and radii over. A list that shows no
//! nearest has run dry, and its [`Source`] fills it again.
//!
//! Under centroid and median linkage a merge can bring a cluster inside another's radius. There a
//! list speaks only of the clusters that have not changed since it was made, which is all that
//! [`greedy`](crate::merging::greedy) needs.

mod history;
mod list;

use std::sync::{Mutex, MutexGuard};

use cladix_core::parallel;

use crate::cost::share_of_second;
use crate::merging::{Clusters, Log, Query, share_queries};
use crate::{Error, Kind, NONE, Rule};
pub use history::History;
pub use list::{Candidate, List};

/// Clusters whose floors show how far the merging has come.
const SAMPLE: usize = 48;
/// The turn is near for one cluster in so many. A third is slower on hubs, and a tenth on embeddings.
const DUE_ONE_IN: usize = 5;

/// New lists, each with its cluster. Their candidates go by cluster, not by node, in any order.
pub type Refill = Vec<(u32, List)>;

/// Where lists and exact costs come from.
pub trait Source: Sync {
    /// How many candidates are best measured at once.
    const BATCH: usize;
    /// How many merges a bound is worth following through, to spare an exact cost.
    const STEPS: usize;

    /// Roughly the cycles that it takes to find a nearest from a list.
    fn effort(&self) -> usize;

    /// Writes the exact cost from `cluster` to each candidate.
    fn measure(
        &self,
        history: &History,
        cluster: u32,
        candidates: &mut [Candidate],
    ) -> Result<(), Error>;

    /// Roughly the cycles that it takes to fill so many lists.
    fn effort_to_refill(&self, history: &History, lists: usize) -> usize;

    /// Lists that show the nearest of at least one of the `dry` clusters, or none to end the merging.
    fn refill(&mut self, history: &History, dry: &[Query], log: &Log) -> Result<Refill, Error>;

    /// Hears that `b` has joined `a`, in which it counts for this `share`.
    fn merge(&mut self, _a: u32, _b: u32, _share: f64) {}

    /// Comes after the merges of a round, before anything is asked again.
    fn settle(&mut self) {}

    /// Says, between rounds, whether measuring has become dearer than new lists.
    fn is_spent(&self) -> bool {
        false
    }
}

/// Clusters that find their nearest in lists.
pub struct Listed<S> {
    source: S,
    history: History,
    /// Only one search at a time looks at an entry, so no lock is ever waited for.
    entries: Vec<Mutex<Entry>>,
    /// The most candidates that a merged cluster keeps.
    longest: usize,
    is_spent: bool,
}

#[derive(Default)]
struct Entry {
    list: List,
    /// The list of a cluster that was just taken in. The next search unites them, in parallel.
    absorbed: Option<List>,
}

impl<S: Source> Listed<S> {
    /// The clusters that are left after a `history`, with their `lists`.
    pub fn new(source: S, history: History, lists: Refill, longest: usize) -> Self {
        let mut listed = Self {
            source,
            entries: (0..history.count()).map(|_| Mutex::default()).collect(),
            history,
            longest,
            is_spent: false,
        };
        listed.adopt(lists);
        listed
    }

    /// Each cluster, with a cost that none of its merges will be below.
    pub fn floors(&self) -> Vec<Query> {
        let mut floors: Vec<Query> = self.history.live().map(Query::new).collect();
        let threads = parallel::threads_for(floors.len() * self.effort());
        parallel::for_each(threads, floors.chunks_mut(256), |floors| {
            for floor in floors {
                floor.cost = self.current(floor.cluster).list.floor();
            }
        });
        floors
    }

    /// The merges so far, with the lists' memory given back.
    pub fn into_history(self) -> History {
        self.history
    }

    /// Those of the `dry` clusters whose turn is near. The others would run dry again before theirs.
    fn due(&self, dry: &[Query]) -> Vec<Query> {
        let mut due = dry.to_vec();
        if due.len() > 1 {
            let sample = self.history.live().step_by(self.history.live_count().div_ceil(SAMPLE));
            let mut floors: Vec<f64> =
                sample.map(|cluster| self.current(cluster).list.floor()).collect();
            floors.sort_by(f64::total_cmp);
            let lowest = dry.iter().fold(f64::INFINITY, |lowest, query| query.cost.min(lowest));
            let highest = floors[floors.len() / DUE_ONE_IN].max(lowest);
            due.retain(|query| query.cost <= highest);
        }
        due
    }

    fn adopt(&mut self, lists: Refill) {
        for (cluster, mut list) in lists {
            for candidate in &mut list.candidates {
                candidate.node = self.history.node_of(candidate.node);
            }
            *self.entry(cluster) = Entry { list, absorbed: None };
        }
    }

    fn entry(&mut self, cluster: u32) -> &mut Entry {
        self.entries[cluster as usize].get_mut().expect("nothing panics under the lock")
    }

    /// The cluster's entry, with all merges taken in.
    fn current(&self, cluster: u32) -> MutexGuard<'_, Entry> {
        let mut entry =
            self.entries[cluster as usize].lock().expect("nothing panics under the lock");
        self.bring_up_to_date(&mut entry, self.history.node_of(cluster));
        entry
    }

    fn bring_up_to_date(&self, Entry { list, absorbed }: &mut Entry, node: u32) {
        let history = &self.history;
        list.candidates.sort_unstable_by_key(|candidate| candidate.node);
        match (Rule::<f64>::kind(&history.method), absorbed.take()) {
            (Kind::General, None) => {
                list.candidates.retain(|candidate| history.parent(candidate.node) == NONE);
            }
            (Kind::General, Some(_)) => *list = List::default(),
            (_, None) => list.follow(history, node, history.size(node), S::STEPS),
            (_, Some(absorbed)) => {
                let mut halves = [std::mem::take(list), absorbed];
                for (half, child) in halves.iter_mut().zip(history.children(node)) {
                    half.candidates.sort_unstable_by_key(|candidate| candidate.node);
                    half.follow(history, node, history.size(child), S::STEPS);
                }
                *list = List::union(halves, history, node);
                list.shorten(self.longest, node);
            }
        }
    }
}

impl<S: Source> Clusters for Listed<S> {
    fn count(&self) -> usize {
        self.entries.len()
    }

    fn live(&self) -> Vec<u32> {
        self.history.live().collect()
    }

    fn effort(&self) -> usize {
        self.source.effort()
    }

    fn nearest(&self, queries: &mut [Query]) -> Result<(), Error> {
        for query in queries {
            let cluster = query.cluster;
            let node = self.history.node_of(cluster);
            let mut entry = self.current(cluster);
            if self.is_spent {
                query.cost = entry.list.floor();
                continue;
            }
            let measure = &mut |candidates: &mut [Candidate]| {
                self.source.measure(&self.history, cluster, candidates)
            };
            *query = match entry.list.nearest(node, S::BATCH, measure)? {
                Some(Candidate { node, cost, .. }) => {
                    Query { cluster, nearest: self.history.cluster_of(node), cost }
                }
                None => Query { cluster, nearest: NONE, cost: entry.list.radius },
            };
        }
        Ok(())
    }

    fn effort_to_insist(&self, queries: usize) -> usize {
        if queries == 0 { usize::MAX } else { self.source.effort_to_refill(&self.history, queries) }
    }

    fn insist(&mut self, queries: &mut [Query], log: &Log) -> Result<(), Error> {
        let due = self.due(queries);
        for query in &due {
            // The old list makes room for the new one. Its radius is all that it still tells.
            let list = List { candidates: Vec::new(), radius: query.cost };
            *self.entry(query.cluster) = Entry { list, absorbed: None };
        }
        let lists = self.source.refill(&self.history, &due, log)?;
        let mut refilled: Vec<u32> = lists.iter().map(|&(cluster, _)| cluster).collect();
        refilled.sort_unstable();
        self.adopt(lists);
        // Merges only raise costs, so a list that ran dry stays so until it is filled.
        let were_spent = std::mem::take(&mut self.is_spent);
        let may_answer =
            |query: &&mut Query| were_spent || refilled.binary_search(&query.cluster).is_ok();
        let hopeful: Vec<&mut Query> = queries.iter_mut().filter(may_answer).collect();
        let mut answers: Vec<Query> = hopeful.iter().map(|query| **query).collect();
        share_queries(&mut answers, self.effort(), log, |queries| self.nearest(queries))?;
        for (query, answer) in hopeful.into_iter().zip(answers) {
            *query = answer;
        }
        Ok(())
    }

    fn merge(&mut self, a: u32, b: u32, cost: f64) -> f64 {
        let history = &mut self.history;
        let [size_a, size_b] = [a, b].map(|cluster| history.size(history.node_of(cluster)));
        self.source.merge(a, b, share_of_second(history.method, size_a, size_b));
        history.merge(a, b, cost);
        let absorbed = std::mem::take(&mut self.entry(b).list);
        self.entry(a).absorbed = Some(absorbed);
        cost
    }

    fn settle(&mut self) {
        self.source.settle();
        self.is_spent = self.source.is_spent();
    }
}
