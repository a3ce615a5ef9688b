//! The closest pair of neighbours, from a heap with one offer for each cluster.
//!
//! An edge belongs to the younger of its clusters, and keeps its cost until either merges. Then the
//! union takes it over. A cluster only loses edges while it lasts, so its offer stays a lower bound,
//! and is made anew only if it comes to the top without its edge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cladix_core::parallel;

use super::{Measuring, Neighbour};
use crate::record::Record;
use crate::{Error, Graph, NONE};

/// Edges that a thread measures at a time.
const TASK: usize = 8192;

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
    let mut offers = Offers::of((0..graph.items() as u32).filter_map(|item| network.offer(item)));
    let mut around = Vec::new();
    let mut step = 0;
    while let Some(offer) = offers.pop() {
        let mut cluster = offer.cluster;
        if network.clusters[cluster as usize].born != offer.born {
            continue;
        }
        let Edge { owner, other, cost } = network.edges[offer.edge as usize];
        if owner == cluster {
            cluster = owner.min(other);
            let pair = [cluster as usize, owner.max(other) as usize];
            step += 1;
            network.edges[offer.edge as usize].owner = NONE;
            network.gather(pair, &mut around);
            measuring.merge(pair, cost, &mut around, &record.reporter())?;
            network.unite(pair, &around, step);
            record.push(pair[0], pair[1], measuring.height(cost))?;
        }
        offers.later.extend(network.offer(cluster).map(Reverse));
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Edge {
    /// [`NONE`] once the edge is gone.
    owner: u32,
    other: u32,
    cost: f64,
}

#[derive(Clone)]
struct Cluster {
    /// Some of them may be gone.
    edges: Vec<u32>,
    /// The step that made it, or [`NONE`] once it is merged into another.
    born: u32,
    /// Its place among the neighbours that are being gathered, or [`NONE`].
    place: u32,
}

struct Network {
    edges: Vec<Edge>,
    clusters: Vec<Cluster>,
}

impl Network {
    fn new(graph: &Graph, costs: Vec<f64>) -> Self {
        let mut clusters = vec![Cluster { edges: Vec::new(), born: 0, place: NONE }; graph.items()];
        for (edge, ends) in (0..).zip(graph.edges()) {
            for end in ends {
                clusters[end].edges.push(edge);
            }
        }
        let edge = |(&[owner, other], cost): (&[u32; 2], f64)| Edge { owner, other, cost };
        Self { edges: graph.ends().iter().zip(costs).map(edge).collect(), clusters }
    }

    /// The cheapest edge that `cluster` owns.
    fn offer(&self, cluster: u32) -> Option<Offer> {
        let Cluster { edges, born, .. } = &self.clusters[cluster as usize];
        let owned = edges.iter().filter(|&&edge| self.edges[edge as usize].owner == cluster);
        let (cost, edge) =
            owned.map(|&edge| (sortable(self.edges[edge as usize].cost), edge)).min()?;
        Some(Offer { cost, born: *born, cluster, edge })
    }

    /// Lists the clusters `around` a `pair`. Of two edges to one of them, the second goes.
    fn gather(&mut self, pair: [usize; 2], around: &mut Vec<Neighbour>) {
        around.clear();
        for (half, cluster) in pair.into_iter().enumerate() {
            for at in 0..self.clusters[cluster].edges.len() {
                let edge = self.clusters[cluster].edges[at];
                let Edge { owner, other, cost } = self.edges[edge as usize];
                if owner == NONE {
                    continue;
                }
                let neighbour = if owner as usize == cluster { other } else { owner } as usize;
                let place = &mut self.clusters[neighbour].place;
                if *place == NONE {
                    *place = around.len() as u32;
                    around.push(Neighbour {
                        cluster: neighbour,
                        edge,
                        to_halves: [None; 2],
                        to_union: cost,
                    });
                } else {
                    self.edges[edge as usize].owner = NONE;
                }
                around[*place as usize].to_halves[half] = Some(cost);
            }
        }
    }

    fn unite(&mut self, [kept, gone]: [usize; 2], around: &[Neighbour], step: u32) {
        for &Neighbour { cluster, edge, to_union, .. } in around {
            self.edges[edge as usize] =
                Edge { owner: kept as u32, other: cluster as u32, cost: to_union };
            self.clusters[cluster].place = NONE;
        }
        self.clusters[gone] = Cluster { edges: Vec::new(), born: NONE, place: NONE };
        let union = &mut self.clusters[kept];
        union.born = step;
        union.edges.clear();
        union.edges.extend(around.iter().map(|neighbour| neighbour.edge));
    }
}

/// Among equal costs the oldest cluster goes first. A flat stretch of an image thus merges as a
/// balanced tree, and not as one cluster with an ever longer border.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    cost: i64,
    born: u32,
    cluster: u32,
    edge: u32,
}

/// A key in the order of the costs, which distances that are not Euclidean can make negative.
fn sortable(cost: f64) -> i64 {
    let magnitude = cost.abs().to_bits().cast_signed();
    if cost < 0.0 { -magnitude } else { magnitude }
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
        Self { first, later: BinaryHeap::new() }
    }

    fn pop(&mut self) -> Option<Offer> {
        let is_later = self.later.peek() > self.first.last();
        Some(if is_later { self.later.pop() } else { self.first.pop() }?.0)
    }
}
