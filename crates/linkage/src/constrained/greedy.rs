//! The closest pair of neighbours, from a heap with one offer for each cluster.
//!
//! An edge belongs to the younger of its clusters, and keeps its cost until either merges. Then the
//! union takes it over. A cluster only loses edges while it lasts, so its offer stays a lower bound,
//! and is made anew only if it comes to the top without its edge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cladix_core::memory::room;
use cladix_core::parallel;

use super::Measuring;
use super::network::{Network, Offer};
use crate::record::Record;
use crate::{Error, Graph};

/// Edges that a thread measures at a time.
const TASK: usize = 8192;
/// The offers of items between one stage of fetching ahead and the next.
const AHEAD: usize = 4;

/// The cost of each edge of `graph`.
pub fn first_costs(
    measuring: &impl Measuring,
    graph: &Graph,
    record: &Record<f64>,
) -> Result<Vec<f64>, Error> {
    let mut costs = vec![0.0; graph.ends().len()];
    let check = record.reporter();
    let mut team = vec![(); parallel::threads_for(costs.len() * measuring.effort(1))];
    let tasks = graph.ends().chunks(TASK).zip(costs.chunks_mut(TASK));
    parallel::try_share(&mut team, tasks, |(), (ends, costs)| {
        for (&[a, b], cost) in ends.iter().zip(costs) {
            *cost = measuring.first_cost(a as usize, b as usize)?;
        }
        check()
    })?;
    Ok(costs)
}

/// Merges until no edge is left. The edges of `graph` begin at these `costs`.
pub fn link(
    measuring: &mut impl Measuring,
    graph: &Graph,
    costs: Vec<f64>,
    record: &mut Record<f64>,
) -> Result<(), Error> {
    let mut network = Network::new(graph, costs);
    let mut offers = Offers::of((0..graph.items()).filter_map(|item| network.offer(item)));
    let mut around = Vec::new();
    while let Some(offer) = offers.pop() {
        offers.fetch_ahead(&network);
        if !network.stands_behind(offer) {
            continue;
        }
        let mut cluster = offer.cluster();
        if let Some((pair, cost)) = network.take_offered_edge(cluster) {
            network.gather(pair, &mut around, |cluster| measuring.prefetch(cluster));
            measuring.merge(pair, cost, &mut around, &record.reporter())?;
            network.unite(pair, &around);
            record.push(pair[0], pair[1], measuring.height(cost))?;
            cluster = pair[0];
        }
        if let Some(offer) = network.offer(cluster) {
            offers.later.push(Reverse(offer));
        }
    }
    Ok(())
}

/// The first offers are sorted once, so that the heap holds only later ones.
struct Offers {
    first: Vec<Reverse<Offer>>,
    later: BinaryHeap<Reverse<Offer>>,
}

impl Offers {
    fn of(offers: impl Iterator<Item = Offer>) -> Self {
        let mut first: Vec<_> = offers.map(Reverse).collect();
        parallel::sort(&mut first);
        Self { later: room(first.len()).into(), first }
    }

    fn pop(&mut self) -> Option<Offer> {
        let is_later = self.later.peek() > self.first.last();
        Some(if is_later { self.later.pop() } else { self.first.pop() }?.0)
    }

    /// One merge is nowhere near the last, so most of its time would go in waiting for memory.
    fn fetch_ahead(&self, network: &Network) {
        let coming =
            |places: usize| self.first.len().checked_sub(places).map(|at| self.first[at].0);
        if let (Some(near), Some(far)) = (coming(AHEAD), coming(2 * AHEAD)) {
            network.prefetch_edges(near);
            network.prefetch_cluster(far);
        }
        // The top of the heap comes next, and after it one of those just below.
        if let Some((top, below)) = self.later.as_slice().split_first() {
            network.prefetch_edges(top.0);
            for offer in below.iter().take(6) {
                network.prefetch_cluster(offer.0);
            }
        }
    }
}
