//! Searches the index for each cluster's cheapest other, or for all within a cost.

use cladix_core::simd::*;

use super::index::{Index, Node};
use super::walk::{Lanes, Visitor, any_below, in_lanes, lane, walk};
use crate::cost::Cost;
use crate::merging::Query;

/// A cluster within the cost of the query at a position.
#[derive(Clone, Copy)]
pub struct Found {
    pub query: u32,
    pub cluster: u32,
    pub cost: f64,
}

impl Index {
    /// Roughly the cycles that one search takes.
    pub fn effort(&self) -> usize {
        400 * self.columns
    }

    /// Lowers each query to its cheapest other cluster. Queries should come in ascending order.
    pub fn nearest(&self, queries: &mut [Query]) {
        // Each cost gets loops of its own.
        macro_rules! for_cost {
            ($($cost:ident),+) => {
                match self.cost {
                    $(Cost::$cost => self.search::<false>(queries, &mut Vec::new(), || Cost::$cost)),+
                }
            };
        }
        for_cost!(Squared, Ward, MeanSquare, OtherGroup);
    }

    /// The other clusters that are cheaper than each query's cost.
    pub fn within(&self, queries: &mut [Query]) -> Vec<Found> {
        let mut found = Vec::new();
        self.search::<true>(queries, &mut found, || self.cost);
        found
    }

    fn search<const LIST: bool>(
        &self,
        queries: &mut [Query],
        found: &mut Vec<Found>,
        cost: impl Fn() -> Cost,
    ) {
        walk!(self, queries, |simd| Cheapest::<_, _, LIST>::new(simd, self, cost(), found));
    }
}

/// Keeps each query's cheapest, or lists all that are cheaper than its cost. Cluster numbers are held
/// as floats, so that one mask serves for all.
pub struct Cheapest<'a, S: Simd, const VECTORS: usize, const LIST: bool> {
    index: &'a Index,
    cost: Cost,
    clusters: Lanes<S, VECTORS>,
    marks: Lanes<S, VECTORS>,
    nearest: Lanes<S, VECTORS>,
    costs: Lanes<S, VECTORS>,
    /// The position of the first query.
    first: usize,
    found: &'a mut Vec<Found>,
}

impl<'a, S: Simd, const VECTORS: usize, const LIST: bool> Cheapest<'a, S, VECTORS, LIST> {
    #[inline(always)]
    pub fn new(simd: S, index: &'a Index, cost: Cost, found: &'a mut Vec<Found>) -> Self {
        let none = [splat(simd, 0.0); VECTORS];
        Self {
            index,
            cost,
            clusters: none,
            marks: none,
            nearest: none,
            costs: none,
            first: 0,
            found,
        }
    }
}

impl<S: Simd, const VECTORS: usize, const LIST: bool> Visitor<S, VECTORS>
    for Cheapest<'_, S, VECTORS, LIST>
{
    /// Lanes that stay spare want something below zero, and so never find it.
    #[inline(always)]
    fn begin(&mut self, simd: S, first: usize, queries: &[Query]) {
        self.clusters = in_lanes(simd, queries, 0.0, |query| query.cluster.into());
        self.marks = in_lanes(simd, queries, 1.0, |query| self.index.mark(query.cluster));
        self.nearest = in_lanes(simd, queries, 0.0, |query| query.nearest.into());
        self.costs = in_lanes(simd, queries, -1.0, |query| query.cost);
        self.first = first;
    }

    #[inline(always)]
    fn may_gain(&self, simd: S, mut bounds: Lanes<S, VECTORS>, _: u32, node: Node) -> bool {
        for (bound, &marks) in bounds.iter_mut().zip(&self.marks) {
            *bound = self.cost.in_lanes::<f64, S>(*bound, marks, splat(simd, node.cheapest));
        }
        any_below::<S, VECTORS>(&bounds, &self.costs)
    }

    #[inline(always)]
    fn consider(&mut self, simd: S, squared: Lanes<S, VECTORS>, cluster: u32, mark: f64) {
        let target = splat(simd, f64::from(cluster));
        for (vector, squared) in squared.into_iter().enumerate() {
            let mut cost =
                self.cost.in_lanes::<f64, S>(squared, self.marks[vector], splat(simd, mark));
            // A point is in its own group, and so already out of its reach.
            if self.cost != Cost::OtherGroup {
                cost =
                    self.clusters[vector].simd_eq(target).select(splat(simd, f64::INFINITY), cost);
            }
            let cheaper = cost.simd_lt(self.costs[vector]);
            if !LIST {
                self.nearest[vector] = cheaper.select(target, self.nearest[vector]);
                self.costs[vector] = self.costs[vector].min(cost);
                continue;
            }
            let mut hits = cheaper.to_bitmask();
            while hits != 0 {
                let lane = hits.trailing_zeros() as usize;
                let query = (self.first + vector * lanes::<f64, S>() + lane) as u32;
                self.found.push(Found { query, cluster, cost: cost[lane] });
                hits &= hits - 1;
            }
        }
    }

    #[inline(always)]
    fn end(&mut self, queries: &mut [Query]) {
        for (at, query) in queries.iter_mut().enumerate() {
            query.nearest = lane::<S>(&self.nearest, at) as u32;
            query.cost = lane::<S>(&self.costs, at);
        }
    }
}
