//! Each point's several nearest, from the index.

use cladix_core::simd::*;
use cladix_core::{Meter, Progress, parallel};

use super::index::{Index, Node};
use super::walk::{Lanes, Visitor, any_below, in_lanes, lane, walk};
use super::{arrange, spanning};
use crate::Error;
use crate::density::{Near, Neighbourhoods, last_costs_by_lists};
use crate::distinct::Distinct;
use crate::lowest::{Key, Lowest};
use crate::merging::{Log, Query};

/// Queries that a thread takes at a time.
const TASK: usize = 256;
/// Up to this rank, sorting the costs in their lanes is faster than a list for each query.
const MOST_IN_LANES: usize = 128;

/// Points in a tree of boxes.
pub struct Boxed(Index);

impl Boxed {
    /// Leaves the `log` with the row of each point.
    pub fn new(mut points: Distinct, log: &mut Log) -> Self {
        let shape = arrange(&mut points, log);
        Self(spanning::index(points, &shape))
    }

    /// Gives each query the cost of its nearest of this `rank`.
    fn lower_to_rank(&self, queries: &mut [Query], rank: usize) {
        walk!(self.0, queries, |simd| Sorted(vec![in_lanes(simd, &[], 0.0, |_| 0.0); rank + 1]));
    }

    /// Has `answer` fill so many places of `out` for each of the `points`.
    fn share<A: Send>(
        &self,
        points: &[u32],
        out: &mut [A],
        progress: &dyn Progress,
        answer: impl Fn(&mut [Query], &mut [A]) + Sync,
    ) -> Result<(), Error> {
        let each = out.len() / points.len();
        let meter = Meter::new(progress, points.len());
        let mut team = vec![Vec::new(); parallel::threads_for(points.len() * self.0.effort())];
        let tasks = points.chunks(TASK).zip(out.chunks_mut(TASK * each));
        parallel::try_share(&mut team, tasks, |queries, (points, out)| {
            queries.clear();
            queries.extend(points.iter().map(|&point| Query::new(point)));
            answer(queries, out);
            Ok(meter.advance(points.len())?)
        })
    }
}

impl Neighbourhoods for Boxed {
    fn count(&self) -> usize {
        self.0.places.len()
    }

    fn nearest(
        &mut self,
        points: &[u32],
        rank: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Near>, Error> {
        let mut nearest = vec![Near::default(); points.len() * rank];
        self.share(points, &mut nearest, progress, |queries, out| {
            // Lists are slow to fill, so a second walk that knows how far to look is worth its time.
            if rank <= MOST_IN_LANES {
                self.lower_to_rank(queries, rank);
                for query in &mut *queries {
                    query.cost = query.cost.next_up();
                }
            }
            walk!(self.0, queries, |simd| Lists {
                rank,
                lists: Vec::new(),
                limits: in_lanes(simd, &[], 0.0, |_| 0.0),
                out: out.chunks_mut(rank),
            });
        })?;
        Ok(nearest)
    }

    fn last_costs(&mut self, rank: usize, progress: &dyn Progress) -> Result<Vec<f64>, Error> {
        if rank > MOST_IN_LANES {
            return last_costs_by_lists(self, rank, progress);
        }
        let points: Vec<u32> = (0..self.count() as u32).collect();
        let mut costs = vec![0.0; points.len()];
        self.share(&points, &mut costs, progress, |queries, out| {
            self.lower_to_rank(queries, rank);
            for (out, query) in out.iter_mut().zip(queries) {
                *out = query.cost;
            }
        })?;
        Ok(costs)
    }

    fn span(self: Box<Self>, floors: &[f64], log: &mut Log) -> Result<(), Error> {
        spanning::link_above(self.0, floors, log)
    }
}

/// The lowest costs of each query, highest first. Its own 0 is among them.
struct Sorted<S: Simd, const VECTORS: usize>(Vec<Lanes<S, VECTORS>>);

impl<S: Simd, const VECTORS: usize> Visitor<S, VECTORS> for Sorted<S, VECTORS> {
    #[inline(always)]
    fn begin(&mut self, simd: S, _: usize, queries: &[Query]) {
        self.0.fill(in_lanes(simd, queries, -1.0, |query| query.cost));
    }

    #[inline(always)]
    fn may_gain(&self, _: S, squared: Lanes<S, VECTORS>, _: u32, _: Node) -> bool {
        any_below::<S, VECTORS>(&squared, &self.0[0])
    }

    /// Each place takes the middle one of its own cost, the next lower and the new one.
    #[inline(always)]
    fn consider(&mut self, _: S, squared: Lanes<S, VECTORS>, _: u32, _: f64) {
        let costs = &mut self.0[..];
        if !any_below::<S, VECTORS>(&squared, &costs[0]) {
            return;
        }
        for (vector, new) in squared.into_iter().enumerate() {
            let mut own = costs[0][vector];
            if VECTORS > 1 && !new.simd_lt(own).any_true() {
                continue;
            }
            for place in 1..costs.len() {
                let lower = costs[place][vector];
                costs[place - 1][vector] = own.min(lower.max(new));
                own = lower;
            }
            costs[costs.len() - 1][vector] = own.min(new);
        }
    }

    #[inline(always)]
    fn end(&mut self, queries: &mut [Query]) {
        for (at, query) in queries.iter_mut().enumerate() {
            query.cost = lane::<S>(&self.0[0], at);
        }
    }
}

/// A list of the nearest for each query.
struct Lists<'a, S: Simd, const VECTORS: usize> {
    rank: usize,
    lists: Vec<(u32, Lowest<u128>)>,
    /// Only lower costs are of interest.
    limits: Lanes<S, VECTORS>,
    out: std::slice::ChunksMut<'a, Near>,
}

impl<S: Simd, const VECTORS: usize> Visitor<S, VECTORS> for Lists<'_, S, VECTORS> {
    #[inline(always)]
    fn begin(&mut self, simd: S, _: usize, queries: &[Query]) {
        self.limits = in_lanes(simd, queries, -1.0, |query| query.cost);
        let list = |query: &Query| (query.cluster, Lowest::new(self.rank, query.cost));
        self.lists.extend(queries.iter().map(list));
    }

    #[inline(always)]
    fn may_gain(&self, _: S, squared: Lanes<S, VECTORS>, _: u32, _: Node) -> bool {
        any_below::<S, VECTORS>(&squared, &self.limits)
    }

    #[inline(always)]
    fn consider(&mut self, _: S, squared: Lanes<S, VECTORS>, cluster: u32, _: f64) {
        for (vector, squared) in squared.into_iter().enumerate() {
            let mut hits = squared.simd_lt(self.limits[vector]).to_bitmask();
            while hits != 0 {
                let lane = hits.trailing_zeros() as usize;
                let (query, list) = &mut self.lists[vector * lanes::<f64, S>() + lane];
                if cluster != *query {
                    list.offer(Key::new(squared[lane], cluster));
                    self.limits[vector][lane] = list.limit.cost();
                }
                hits &= hits - 1;
            }
        }
    }

    #[inline(always)]
    fn end(&mut self, _: &mut [Query]) {
        for ((_, mut list), out) in self.lists.drain(..).zip(&mut self.out) {
            list.keys.sort_unstable();
            for (out, key) in out.iter_mut().zip(list.keys) {
                *out = Near { point: key.tie(), cost: key.cost() };
            }
        }
    }
}
