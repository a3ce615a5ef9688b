//! Clusters and the edges between them, which merges contract.

use std::ops::Range;

use cladix_core::memory::room;
use cladix_core::simd::prefetch;

use super::Neighbour;
use crate::{Graph, NONE};

#[derive(Clone, Copy)]
struct Edge {
    /// [`NONE`] once the edge is gone.
    owner: u32,
    other: u32,
    cost: f64,
}

#[derive(Clone, Copy)]
struct Cluster {
    /// Where its edges are listed. Some of them may be gone.
    start: usize,
    degree: u32,
    /// The merge that made it, from 1, or [`NONE`] once it is merged into another.
    born: u32,
    /// The edge of its offer.
    offered: u32,
    /// Its place among the neighbours that are being gathered, or [`NONE`].
    place: u32,
}

impl Cluster {
    fn span(self) -> Range<usize> {
        self.start..self.start + self.degree as usize
    }
}

/// A cost, the cluster's birth and its name, in the order of sorting. Among equal costs the oldest
/// cluster thus goes first, and a flat stretch of an image merges as a balanced tree, not as one
/// cluster with an ever longer border.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offer(i128);

impl Offer {
    pub fn cluster(self) -> usize {
        self.0 as u32 as usize
    }

    fn born(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// A key in the order of the costs, which distances that are not Euclidean can make negative.
fn sortable(cost: f64) -> i64 {
    let magnitude = cost.abs().to_bits().cast_signed();
    if cost < 0.0 { -magnitude } else { magnitude }
}

pub struct Network {
    edges: Vec<Edge>,
    clusters: Vec<Cluster>,
    /// The edges of each cluster. A union's go at the end, and when that is reached all move up.
    lists: Vec<u32>,
    merges: u32,
}

impl Network {
    pub fn new(graph: &Graph, costs: Vec<f64>) -> Self {
        let mut clusters = room(graph.items());
        let lone = Cluster { start: 0, degree: 0, born: 0, offered: NONE, place: NONE };
        clusters.resize(graph.items(), lone);
        for end in graph.edges().flatten() {
            clusters[end].start += 1;
        }
        let mut listed = 0;
        for cluster in &mut clusters {
            let degree = std::mem::replace(&mut cluster.start, listed);
            listed += degree;
        }
        let mut lists = room(3 * listed + graph.items());
        lists.resize(listed, NONE);
        let mut edges = room(costs.len());
        for (&[owner, other], cost) in graph.ends().iter().zip(costs) {
            for end in [owner, other] {
                let cluster = &mut clusters[end as usize];
                lists[cluster.span().end] = edges.len() as u32;
                cluster.degree += 1;
            }
            edges.push(Edge { owner, other, cost });
        }
        Self { edges, clusters, lists, merges: 0 }
    }

    /// Has `cluster` offer the cheapest edge that it owns.
    pub fn offer(&mut self, cluster: usize) -> Option<Offer> {
        let mut cheapest = (i64::MAX, NONE);
        for &edge in &self.lists[self.clusters[cluster].span()] {
            let Edge { owner, cost, .. } = self.edges[edge as usize];
            let key = if owner as usize == cluster { sortable(cost) } else { i64::MAX };
            cheapest = if key < cheapest.0 { (key, edge) } else { cheapest };
        }
        let (cost, edge) = cheapest;
        self.clusters[cluster].offered = edge;
        let born = self.clusters[cluster].born;
        (edge != NONE)
            .then(|| Offer(i128::from(cost) << 64 | i128::from(born) << 32 | cluster as i128))
    }

    /// Whether the cluster that made `offer` is still as it was.
    pub fn stands_behind(&self, offer: Offer) -> bool {
        self.clusters[offer.cluster()].born == offer.born()
    }

    /// The ends, lower first, and the cost of the edge that `cluster` offered, if it still owns that.
    pub fn take_offered_edge(&mut self, cluster: usize) -> Option<([usize; 2], f64)> {
        let edge = &mut self.edges[self.clusters[cluster].offered as usize];
        let other = edge.other as usize;
        (edge.owner as usize == cluster).then(|| {
            edge.owner = NONE;
            ([cluster.min(other), cluster.max(other)], edge.cost)
        })
    }

    /// Lists the clusters `around` a `pair`, after an `early` word of each. Of two edges to one of them,
    /// the second goes.
    pub fn gather(&mut self, pair: [usize; 2], around: &mut Vec<Neighbour>, early: impl Fn(usize)) {
        around.clear();
        // These loops have no branch, so their loads overlap.
        for cluster in pair {
            early(cluster);
            for &edge in &self.lists[self.clusters[cluster].span()] {
                let Edge { owner, other, .. } = self.edges[edge as usize];
                let neighbour =
                    if owner == NONE { cluster } else { (owner ^ other) as usize ^ cluster };
                prefetch(&self.clusters, neighbour);
                early(neighbour);
            }
        }
        for (half, cluster) in pair.into_iter().enumerate() {
            for &edge in &self.lists[self.clusters[cluster].span()] {
                let Edge { owner, other, cost } = self.edges[edge as usize];
                if owner == NONE {
                    continue;
                }
                let neighbour = (owner ^ other) as usize ^ cluster;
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

    /// Makes one cluster of a pair, which owns the edges to those `around` it.
    pub fn unite(&mut self, [kept, gone]: [usize; 2], around: &[Neighbour]) {
        for &Neighbour { cluster, edge, to_union, .. } in around {
            self.edges[edge as usize] =
                Edge { owner: kept as u32, other: cluster as u32, cost: to_union };
            self.clusters[cluster].place = NONE;
        }
        self.clusters[gone].degree = 0;
        self.clusters[gone].born = NONE;
        if self.lists.len() + around.len() > self.lists.capacity() {
            self.close_up();
        }
        self.merges += 1;
        let union = &mut self.clusters[kept];
        *union = Cluster {
            start: self.lists.len(),
            degree: around.len() as u32,
            born: self.merges,
            ..*union
        };
        self.lists.extend(around.iter().map(|neighbour| neighbour.edge));
    }

    /// Drops the lists of the clusters that have merged.
    fn close_up(&mut self) {
        let mut lists = room(self.lists.capacity());
        for cluster in &mut self.clusters {
            let span = cluster.span();
            cluster.start = lists.len();
            lists.extend_from_slice(&self.lists[span]);
        }
        self.lists = lists;
    }

    pub fn prefetch_cluster(&self, offer: Offer) {
        prefetch(&self.clusters, offer.cluster());
    }

    /// Is to follow [`Network::prefetch_cluster`] at some distance.
    pub fn prefetch_edges(&self, offer: Offer) {
        let cluster = self.clusters[offer.cluster()];
        prefetch(&self.lists, cluster.start);
        prefetch(&self.edges, cluster.offered as usize);
    }
}
