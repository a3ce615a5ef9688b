//! Searches the index for a group of nearby clusters at once, one to a lane.
//!
//! A box is entered if it could hold something cheaper for any lane. Its bound goes through the same
//! operations as a cost, on gaps that are no larger, so rounding cannot put it above one. In many
//! dimensions few boxes are ruled out, and what remains is the distance tile.

use cladix_core::simd::*;
use cladix_core::{parallel, vectorized};

use super::cost::Cost;
use super::index::{Index, LEAF, NONE};
use crate::Error;
use crate::record::Record;

/// From this many columns a group fills four vectors, so that a leaf is fetched less often.
const WIDE_FROM: usize = 12;
/// Clusters of a leaf that are compared with a group together.
const TILE: usize = 4;
/// The most queries that a thread takes at a time.
const TASK: usize = 256;

/// A cluster, and what it has found so far. Only something cheaper is of interest.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub cluster: u32,
    pub nearest: u32,
    pub cost: f64,
}

impl Query {
    pub fn new(cluster: u32) -> Self {
        Self { cluster, nearest: NONE, cost: f64::INFINITY }
    }
}

/// Hears of every cluster within a query's cost: the query's position, the cluster and its cost.
pub type Found<'a> = &'a mut Vec<(u32, u32, f64)>;

/// Hands `queries` to `search` in tasks that do not depend on the number of threads.
pub fn share_queries(
    queries: &mut [Query],
    effort: usize,
    record: &Record<f64>,
    search: impl Fn(&mut [Query]) + Sync,
) -> Result<(), Error> {
    let (report, task) =
        (record.reporter(), queries.len().div_ceil(64).next_multiple_of(32).clamp(1, TASK));
    let mut team = vec![(); parallel::threads_for(queries.len() * effort)];
    parallel::try_share(&mut team, queries.chunks_mut(task), |(), queries| {
        report().map(|()| search(queries))
    })
}

impl<C: Cost> Index<C> {
    /// Roughly the cycles that one search takes.
    pub fn effort(&self) -> usize {
        400 * self.columns
    }

    pub fn nearest_in_parallel(
        &self,
        queries: &mut [Query],
        record: &Record<f64>,
    ) -> Result<(), Error> {
        share_queries(queries, self.effort(), record, |queries| self.nearest(queries))
    }

    /// Lowers each query to its cheapest other cluster. Queries should come in ascending order.
    pub fn nearest(&self, queries: &mut [Query]) {
        self.search::<false>(queries, &mut Vec::new());
    }

    /// Lists the other clusters that are cheaper than each query's cost.
    pub fn within(&self, queries: &mut [Query], found: Found) {
        self.search::<true>(queries, found);
    }

    fn search<const LIST: bool>(&self, queries: &mut [Query], found: Found) {
        if self.columns >= WIDE_FROM && queries.len() > 16 {
            vectorized!(|simd| self.search_groups::<_, 4, LIST>(simd, queries, found));
        } else {
            vectorized!(|simd| self.search_groups::<_, 1, LIST>(simd, queries, found));
        }
    }

    #[inline(always)]
    fn search_groups<S: Simd, const VECTORS: usize, const LIST: bool>(
        &self,
        simd: S,
        queries: &mut [Query],
        found: Found,
    ) {
        let (lanes, zero) = (lanes::<f64, S>(), splat::<f64, S>(simd, 0.0));
        let (mut cells, mut stack, mut visited) =
            (vec![[zero; VECTORS]; self.columns], Vec::with_capacity(64), [NONE; LEAF]);
        for (number, queries) in queries.chunks_mut(VECTORS * lanes).enumerate() {
            // Spare lanes want something below zero, and so never find it.
            let mut group = Group {
                clusters: [zero; VECTORS],
                traits: [zero + 1.0; VECTORS],
                nearest: [zero; VECTORS],
                costs: [zero - 1.0; VECTORS],
                first: number * VECTORS * lanes,
            };
            let mut homes = 0;
            for (at, query) in queries.iter().enumerate() {
                let (place, v, lane) =
                    (self.places[query.cluster as usize] as usize, at / lanes, at % lanes);
                let own = self.cells[self.first_cell(place)..].chunks(LEAF);
                cells.iter_mut().zip(own).for_each(|(cells, own)| cells[v][lane] = own[0]);
                (group.clusters[v][lane], group.traits[v][lane]) =
                    (query.cluster.into(), self.traits[place]);
                (group.nearest[v][lane], group.costs[v][lane]) = (query.nearest.into(), query.cost);
                if !visited[..homes].contains(&((place / LEAF) as u32)) {
                    (visited[homes], homes) = ((place / LEAF) as u32, homes + 1);
                }
            }
            let visited = &visited[..homes];
            // The queries' own leaves come first, since they give the tightest costs.
            let (home, mut own_leaves) = (visited[visited.len() / 2], visited.iter());
            stack.push(0);
            while let Some((node, is_own)) = own_leaves
                .next()
                .map(|&panel| (self.leaves[panel as usize], true))
                .or_else(|| Some((stack.pop()?, false)))
            {
                let own = self.nodes[node as usize];
                if !group.may_gain::<C>(
                    simd,
                    &cells,
                    &self.boxes[node as usize * self.columns..],
                    own.cheapest,
                ) {
                    continue;
                }
                if own.second != NONE {
                    stack.extend(if home < own.panel {
                        [own.second, node + 1]
                    } else {
                        [node + 1, own.second]
                    });
                } else if is_own || !visited.contains(&own.panel) {
                    group.scan::<C, LIST>(
                        simd,
                        &cells,
                        self,
                        (own.panel as usize, own.count as usize),
                        found,
                    );
                }
            }
            for (at, query) in queries.iter_mut().enumerate() {
                (query.nearest, query.cost) = (
                    group.nearest[at / lanes][at % lanes] as u32,
                    group.costs[at / lanes][at % lanes],
                );
            }
        }
    }
}

/// Queries in lanes. Cluster numbers are held as floats, so that one mask serves for all.
struct Group<S: Simd, const VECTORS: usize> {
    clusters: [Vector<f64, S>; VECTORS],
    traits: [Vector<f64, S>; VECTORS],
    nearest: [Vector<f64, S>; VECTORS],
    costs: [Vector<f64, S>; VECTORS],
    /// The position of the first query.
    first: usize,
}

impl<S: Simd, const VECTORS: usize> Group<S, VECTORS> {
    #[inline(always)]
    fn may_gain<C: Cost>(
        &self,
        simd: S,
        cells: &[[Vector<f64, S>; VECTORS]],
        ranges: &[[f64; 2]],
        cheapest: f64,
    ) -> bool {
        let mut sums = [splat(simd, 0f64); VECTORS];
        for (cells, &[low, high]) in cells.iter().zip(ranges) {
            for (sum, &cell) in sums.iter_mut().zip(cells) {
                let gap = cell - cell.min(high).max(low);
                *sum = gap.mul_add(gap, *sum);
            }
        }
        let mut gains = false;
        for (v, sum) in sums.into_iter().enumerate() {
            gains |= C::of::<S>(sum, self.traits[v], splat(simd, cheapest))
                .simd_lt(self.costs[v])
                .any_true();
        }
        gains
    }

    #[inline(always)]
    fn scan<C: Cost, const LIST: bool>(
        &mut self,
        simd: S,
        cells: &[[Vector<f64, S>; VECTORS]],
        index: &Index<C>,
        (panel, count): (usize, usize),
        found: Found,
    ) {
        let columns = index.cells[panel * LEAF * cells.len()..].as_chunks::<LEAF>().0;
        let (clusters, traits) = (
            &index.clusters.as_chunks::<LEAF>().0[panel],
            &index.traits.as_chunks::<LEAF>().0[panel],
        );
        for first in (0..count.min(LEAF).div_ceil(TILE)).map(|tile| tile * TILE) {
            let mut sums = [[splat(simd, 0f64); VECTORS]; TILE];
            for (cells, column) in cells.iter().zip(columns) {
                for (lane, sums) in sums.iter_mut().enumerate() {
                    for (sum, &cell) in sums.iter_mut().zip(cells) {
                        let gap = cell - column[first + lane];
                        *sum = gap.mul_add(gap, *sum);
                    }
                }
            }
            for (lane, sums) in sums.into_iter().enumerate() {
                let lane = first + lane;
                if lane >= count {
                    break;
                }
                let other = splat(simd, f64::from(clusters[lane]));
                for (v, sum) in sums.into_iter().enumerate() {
                    let cost = C::of::<S>(sum, self.traits[v], splat(simd, traits[lane]));
                    let cost =
                        self.clusters[v].simd_eq(other).select(splat(simd, f64::INFINITY), cost);
                    let cheaper = cost.simd_lt(self.costs[v]);
                    if !LIST {
                        (self.nearest[v], self.costs[v]) =
                            (cheaper.select(other, self.nearest[v]), self.costs[v].min(cost));
                        continue;
                    }
                    let mut hits = cheaper.to_bitmask();
                    while hits != 0 {
                        let hit = hits.trailing_zeros() as usize;
                        found.push((
                            (self.first + v * lanes::<f64, S>() + hit) as u32,
                            clusters[lane],
                            cost[hit],
                        ));
                        hits &= hits - 1;
                    }
                }
            }
        }
    }
}
