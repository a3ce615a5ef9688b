//! Searches the index for a group of nearby clusters at once, one to a lane.
//!
//! A box is entered if it could hold something cheaper for any lane. Its bound goes through the same
//! operations as a cost, on gaps that are no larger, so rounding cannot put it above one.

use cladix_core::simd::*;
use cladix_core::vectorized;

use super::index::{Index, Node};
use super::split::LEAF;
use crate::NONE;
use crate::cost::Cost;
use crate::merging::Query;

/// From this many columns a group fills four vectors, so that a leaf is fetched less often.
const WIDE_FROM: usize = 12;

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
        if self.columns >= WIDE_FROM && queries.len() > 16 {
            vectorized!(|simd| self.search_groups::<_, 4, LIST>(simd, cost(), queries, found));
        } else {
            vectorized!(|simd| self.search_groups::<_, 1, LIST>(simd, cost(), queries, found));
        }
    }

    #[inline(always)]
    fn search_groups<S: Simd, const VECTORS: usize, const LIST: bool>(
        &self,
        simd: S,
        cost: Cost,
        queries: &mut [Query],
        found: &mut Vec<Found>,
    ) {
        let lanes = lanes::<f64, S>();
        let mut cells = vec![[splat::<f64, S>(simd, 0.0); VECTORS]; self.columns];
        let mut stack = Vec::with_capacity(64);
        let mut homes = [NONE; LEAF];
        for (number, queries) in queries.chunks_mut(VECTORS * lanes).enumerate() {
            let mut group = Group::new(simd, cost, number * VECTORS * lanes);
            group.load(self, queries, &mut cells);
            let homes = self.home_panels(queries, &mut homes);
            let middle = homes[homes.len() / 2];
            // The queries' own leaves come first, since they give the tightest costs.
            let mut home_leaves = homes.iter().map(|&panel| (self.leaves[panel as usize], true));
            self.push_subtrees_beside(middle, &mut stack);
            while let Some((at, is_home)) =
                home_leaves.next().or_else(|| Some((stack.pop()?, false)))
            {
                let node = self.nodes[at as usize];
                let ranges = &self.boxes[at as usize * self.columns..];
                if !group.may_gain(simd, &cells, ranges, node.cheapest) {
                    continue;
                }
                if node.second != NONE {
                    let is_first_nearer = middle < node.panel;
                    stack.extend(if is_first_nearer {
                        [node.second, at + 1]
                    } else {
                        [at + 1, node.second]
                    });
                } else if is_home || !homes.contains(&node.panel) {
                    // A tile's sums should fill half of the registers, of which AVX-512 has 32.
                    if const { VECTORS == 1 || cladix_core::simd::lanes::<f64, S>() == 8 } {
                        group.scan::<4, LIST>(simd, &cells, self, node, found);
                    } else {
                        group.scan::<2, LIST>(simd, &cells, self, node, found);
                    }
                }
            }
            group.store(queries);
        }
    }

    /// Pushes the subtrees that hold all but one `panel`, the farthest from it first. The boxes on the
    /// way down to it need no test.
    #[inline(always)]
    fn push_subtrees_beside(&self, panel: u32, stack: &mut Vec<u32>) {
        let mut at = 0;
        while let Node { second, panel: split, .. } = self.nodes[at as usize]
            && second != NONE
        {
            let [towards, beside] = if panel < split { [at + 1, second] } else { [second, at + 1] };
            stack.push(beside);
            at = towards;
        }
    }

    /// The panels that hold `queries`, each once.
    #[inline(always)]
    fn home_panels<'a>(&self, queries: &[Query], room: &'a mut [u32; LEAF]) -> &'a [u32] {
        let mut count = 0;
        for query in queries {
            let panel = self.places[query.cluster as usize] / LEAF as u32;
            if !room[..count].contains(&panel) {
                room[count] = panel;
                count += 1;
            }
        }
        &room[..count]
    }
}

/// Queries in lanes. Cluster numbers are held as floats, so that one mask serves for all.
struct Group<S: Simd, const VECTORS: usize> {
    cost: Cost,
    clusters: [Vector<f64, S>; VECTORS],
    marks: [Vector<f64, S>; VECTORS],
    nearest: [Vector<f64, S>; VECTORS],
    costs: [Vector<f64, S>; VECTORS],
    /// The position of the first query.
    first: usize,
}

/// For each column, the cells of a group.
type Cells<S, const VECTORS: usize> = [[Vector<f64, S>; VECTORS]];

impl<S: Simd, const VECTORS: usize> Group<S, VECTORS> {
    /// Lanes that stay spare want something below zero, and so never find it.
    #[inline(always)]
    fn new(simd: S, cost: Cost, first: usize) -> Self {
        let all = |value: f64| [splat(simd, value); VECTORS];
        Self {
            cost,
            clusters: all(0.0),
            marks: all(1.0),
            nearest: all(0.0),
            costs: all(-1.0),
            first,
        }
    }

    #[inline(always)]
    fn load(&mut self, index: &Index, queries: &[Query], cells: &mut Cells<S, VECTORS>) {
        for (at, query) in queries.iter().enumerate() {
            let vector = at / lanes::<f64, S>();
            let lane = at % lanes::<f64, S>();
            for (cells, cell) in cells.iter_mut().zip(index.centre(query.cluster)) {
                cells[vector][lane] = cell;
            }
            self.clusters[vector][lane] = query.cluster.into();
            self.marks[vector][lane] = index.mark(query.cluster);
            self.nearest[vector][lane] = query.nearest.into();
            self.costs[vector][lane] = query.cost;
        }
    }

    #[inline(always)]
    fn store(&self, queries: &mut [Query]) {
        let lanes = lanes::<f64, S>();
        for (at, query) in queries.iter_mut().enumerate() {
            query.nearest = self.nearest[at / lanes][at % lanes] as u32;
            query.cost = self.costs[at / lanes][at % lanes];
        }
    }

    #[inline(always)]
    fn may_gain(&self, simd: S, cells: &Cells<S, VECTORS>, ranges: &[[f64; 2]], mark: f64) -> bool {
        let mut sums = [splat(simd, 0f64); VECTORS];
        for (cells, &[low, high]) in cells.iter().zip(ranges) {
            for (sum, &cell) in sums.iter_mut().zip(cells) {
                let gap = cell - cell.min(high).max(low);
                *sum = gap.mul_add(gap, *sum);
            }
        }
        let mut gains = false;
        for (vector, sum) in sums.into_iter().enumerate() {
            let bound = self.cost.in_lanes::<f64, S>(sum, self.marks[vector], splat(simd, mark));
            gains |= bound.simd_lt(self.costs[vector]).any_true();
        }
        gains
    }

    /// Compares the group with a leaf's clusters, `TILE` of them at a time.
    #[inline(always)]
    fn scan<const TILE: usize, const LIST: bool>(
        &mut self,
        simd: S,
        cells: &Cells<S, VECTORS>,
        index: &Index,
        leaf: Node,
        found: &mut Vec<Found>,
    ) {
        let panel = leaf.panel as usize;
        let count = leaf.count as usize;
        let columns = index.cells[panel * LEAF * cells.len()..].as_chunks::<LEAF>().0;
        let clusters = &index.clusters.as_chunks::<LEAF>().0[panel];
        let marks = &index.marks.as_chunks::<LEAF>().0[panel];
        for first in (0..count.min(LEAF).div_ceil(TILE)).map(|tile| tile * TILE) {
            for (lane, sums) in (first..).zip(tile::<S, VECTORS, TILE>(simd, cells, columns, first))
            {
                if lane >= count {
                    break;
                }
                self.consider::<LIST>(simd, sums, clusters[lane], marks[lane], found);
            }
        }
    }

    /// Takes in one cluster, given its squared distances from the queries.
    #[inline(always)]
    fn consider<const LIST: bool>(
        &mut self,
        simd: S,
        squared: [Vector<f64, S>; VECTORS],
        cluster: u32,
        mark: f64,
        found: &mut Vec<Found>,
    ) {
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
                found.push(Found { query, cluster, cost: cost[lane] });
                hits &= hits - 1;
            }
        }
    }
}

/// The squared distances from a group to a tile of a leaf's clusters, from the lane `first` on.
#[inline(always)]
fn tile<S: Simd, const VECTORS: usize, const TILE: usize>(
    simd: S,
    cells: &Cells<S, VECTORS>,
    columns: &[[f64; LEAF]],
    first: usize,
) -> [[Vector<f64, S>; VECTORS]; TILE] {
    let mut sums = [[splat(simd, 0f64); VECTORS]; TILE];
    for (cells, column) in cells.iter().zip(columns) {
        for (lane, sums) in sums.iter_mut().enumerate() {
            for (sum, &cell) in sums.iter_mut().zip(cells) {
                let gap = cell - column[first + lane];
                *sum = gap.mul_add(gap, *sum);
            }
        }
    }
    sums
}
