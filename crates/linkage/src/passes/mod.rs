//! Complete, average and weighted linkage of any distances, in bounded memory (after Loewenstein and
//! others 2008).
//!
//! One pass over all pairs gives each item a [list](crate::lists). Merges go on while the lists show
//! them, and a cost that only a bound is known for is computed from the clusters' members. What is
//! left of a list tells how soon its cluster can merge. In that order the clusters then go through a
//! [`window`], which is a second pass. Only if too many must be in it at once are the lists renewed.

mod budget;
mod linker;
mod members;
mod pairs;
mod sweep;
mod window;

use std::cmp::Reverse;

use cladix_core::{Distances, Link, Pace};

use crate::lists::{History, Listed, Refill};
use crate::merging::{Log, Query, reciprocal};
use crate::{Error, Method};
pub use budget::Budget;
pub use linker::Passes;
pub use members::Members;
use pairs::Pairs;
pub use sweep::Sweep;
pub use window::{Tenants, Window};

/// A merged cluster keeps at most this many times the candidates of a new list.
const LONGEST: usize = 8;
/// Lists have stalled if they merge fewer than one cluster in so many. They usually merge two in five.
const LISTS_STALL_BELOW_ONE_IN: usize = 5;
/// A window has stalled if a step frees less than one place in so many.
const WINDOW_STALLS_BELOW_ONE_IN: usize = 16;

/// One tree to build. Each item of the `distances` stands for so many equal ones as `sizes` says.
#[derive(Clone, Copy)]
pub struct Passing<'a> {
    pub distances: &'a dyn Distances<f64>,
    pub sizes: &'a [f64],
    pub method: Method,
    pub budget: Budget,
    pub pace: &'a Pace<'a>,
}

/// Builds the tree, from the `first` lists if there are any yet.
pub fn link(job: Passing, mut first: Option<Refill>, log: &mut Log) -> Result<(), Error> {
    let most = job.budget.most_for_matrix;
    let mut history = History::new(job.sizes, job.method);
    // Below a quarter the matrix engine's time hardly counts, and the members' costs grow.
    let left = (job.sizes.len() / 4).clamp(1, most);
    while history.live_count() > 1 {
        let lists = first.take().map_or_else(|| job.pass(&history), Ok)?;
        let before = history.live_count();
        job.pace.begin(0.05);
        let source = Pairs::new(job.distances, job.budget);
        let mut clusters = Listed::new(source, history, lists, LONGEST * job.budget.list_length);
        reciprocal::link(&mut clusters, left, log)?;
        let waiting = clusters.floors();
        history = clusters.into_history();
        // Lists cannot follow a hub that takes in one item after another, but a window can.
        let has_stalled = (before - waiting.len()) * LISTS_STALL_BELOW_ONE_IN < before;
        if has_stalled || job.budget.suits_window(waiting.len()) {
            job.through_window(&mut history, waiting, log)?;
        }
    }
    Ok(())
}

impl Passing<'_> {
    /// A new list for every cluster.
    fn pass(&self, history: &History) -> Result<Refill, Error> {
        let order = largest_first(history, history.live().collect());
        let members = Members::of(history, order.iter().copied());
        let ordered = (!members.items.is_sorted()).then(|| self.distances.subset(&members.items));
        let ordered = ordered.transpose()?;
        self.pace.begin(1.0 / (self.budget.passes_for(order.len()) + 1.3));
        let sweep = Sweep::new(&members, ordered.as_deref().unwrap_or(self.distances), 0);
        let mut lists = sweep.lists(self.budget.list_length, self.pace)?;
        for candidate in lists.iter_mut().flat_map(|list| &mut list.candidates) {
            candidate.node = order[candidate.node as usize];
        }
        Ok(order.into_iter().zip(lists).collect())
    }

    /// Lets the `waiting` clusters into a window, lowest floor first, until all have merged or it stalls.
    fn through_window(
        &self,
        history: &mut History,
        mut waiting: Vec<Query>,
        log: &mut Log,
    ) -> Result<(), Error> {
        let places = self.budget.most_for_matrix.min(waiting.len());
        let mut window = Window::new(self.distances, self.method, places)?;
        let mut inside = Vec::new();
        waiting.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        loop {
            let admitted = waiting.split_off(waiting.len().saturating_sub(places - inside.len()));
            let ceiling = waiting.last().map_or(f64::INFINITY, |next| next.cost);
            let share = admitted.len() as f64 / (admitted.len() + 2 * waiting.len()) as f64;
            self.pace.begin(share);
            let admitted = admitted.into_iter().map(|query| query.cluster).collect();
            inside.extend(largest_first(history, admitted));
            let tenants = Tenants {
                members: Members::of(history, inside.iter().copied()),
                sizes: inside
                    .iter()
                    .map(|&cluster| history.size(history.node_of(cluster)))
                    .collect(),
            };
            let links = window.link(tenants, ceiling, &Pace::new(self.pace))?;
            for &Link { a, b, height } in &links {
                history.merge(inside[a], inside[b], height);
                log.merge(inside[a], inside[b], height)?;
            }
            if waiting.is_empty() || links.len() * WINDOW_STALLS_BELOW_ONE_IN < places {
                return Ok(());
            }
            inside = window.remaining().iter().map(|&position| inside[position]).collect();
        }
    }
}

fn largest_first(history: &History, mut clusters: Vec<u32>) -> Vec<u32> {
    clusters.sort_by_key(|&cluster| Reverse(history.leaves(history.node_of(cluster))));
    clusters
}
