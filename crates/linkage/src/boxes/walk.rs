//! Walks the index for a group of nearby clusters at once, one to a lane.
//!
//! A box is entered if it could hold something of interest for any lane. Its distance goes through the
//! same operations as a cluster's, on gaps that are no larger, so rounding cannot put it above one.

use cladix_core::simd::*;

use super::index::{Index, Node};
use super::split::LEAF;
use crate::NONE;
use crate::merging::Query;

/// From this many columns a group fills four vectors, so that a leaf is fetched less often.
pub const WIDE_FROM: usize = 12;

/// A number for each query of a group.
pub type Lanes<S, const VECTORS: usize> = [Vector<f64, S>; VECTORS];

/// What a group of queries looks for. Its methods must be `#[inline(always)]`.
pub trait Visitor<S: Simd, const VECTORS: usize> {
    /// Takes on a group of `queries`, the first of which has this position among all.
    fn begin(&mut self, simd: S, first: usize, queries: &[Query]);

    /// Whether node `at`, whose box is at these `squared` distances, may hold anything of interest.
    fn may_gain(&self, simd: S, squared: Lanes<S, VECTORS>, at: u32, node: Node) -> bool;

    /// Takes in a cluster at these `squared` distances. It may be one of the queries.
    fn consider(&mut self, simd: S, squared: Lanes<S, VECTORS>, cluster: u32, mark: f64);

    /// Answers the group.
    fn end(&mut self, queries: &mut [Query]);
}

/// Walks `$index` for all `$queries`, which should ascend, with a [`Visitor`] made for `$simd`.
macro_rules! walk {
    ($index:expr, $queries:expr, |$simd:ident| $visitor:expr) => {
        if $index.columns >= super::walk::WIDE_FROM && $queries.len() > 16 {
            cladix_core::vectorized!(|$simd| $index.walk::<_, 4>($simd, $queries, $visitor));
        } else {
            cladix_core::vectorized!(|$simd| $index.walk::<_, 1>($simd, $queries, $visitor));
        }
    };
}
pub(super) use walk;

impl Index {
    #[inline(always)]
    pub fn walk<S: Simd, const VECTORS: usize>(
        &self,
        simd: S,
        queries: &mut [Query],
        mut visitor: impl Visitor<S, VECTORS>,
    ) {
        let lanes = lanes::<f64, S>();
        let mut cells = vec![[splat::<f64, S>(simd, 0.0); VECTORS]; self.columns];
        let mut stack = Vec::with_capacity(64);
        let mut homes = [NONE; LEAF];
        for (number, queries) in queries.chunks_mut(VECTORS * lanes).enumerate() {
            visitor.begin(simd, number * VECTORS * lanes, queries);
            for (at, query) in queries.iter().enumerate() {
                for (cells, cell) in cells.iter_mut().zip(self.centre(query.cluster)) {
                    cells[at / lanes][at % lanes] = cell;
                }
            }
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
                if !visitor.may_gain(simd, to_box(simd, &cells, ranges), at, node) {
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
                        self.scan::<S, VECTORS, 4>(simd, &cells, node, &mut visitor);
                    } else {
                        self.scan::<S, VECTORS, 2>(simd, &cells, node, &mut visitor);
                    }
                }
            }
            visitor.end(queries);
        }
    }

    /// Shows the visitor a leaf's clusters, which are measured `TILE` at a time.
    #[inline(always)]
    fn scan<S: Simd, const VECTORS: usize, const TILE: usize>(
        &self,
        simd: S,
        cells: &[Lanes<S, VECTORS>],
        leaf: Node,
        visitor: &mut impl Visitor<S, VECTORS>,
    ) {
        let panel = leaf.panel as usize;
        let count = leaf.count as usize;
        let columns = self.cells[panel * LEAF * cells.len()..].as_chunks::<LEAF>().0;
        let clusters = &self.clusters.as_chunks::<LEAF>().0[panel];
        let marks = &self.marks.as_chunks::<LEAF>().0[panel];
        for first in (0..count.min(LEAF).div_ceil(TILE)).map(|tile| tile * TILE) {
            for (lane, sums) in (first..).zip(tile::<S, VECTORS, TILE>(simd, cells, columns, first))
            {
                if lane >= count {
                    break;
                }
                visitor.consider(simd, sums, clusters[lane], marks[lane]);
            }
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

/// What `value` makes of each of the `queries`, and `spare` in the lanes that are left.
#[inline(always)]
pub fn in_lanes<S: Simd, const VECTORS: usize>(
    simd: S,
    queries: &[Query],
    spare: f64,
    value: impl Fn(&Query) -> f64,
) -> Lanes<S, VECTORS> {
    let mut vectors = [splat(simd, spare); VECTORS];
    for (at, query) in queries.iter().enumerate() {
        vectors[at / lanes::<f64, S>()][at % lanes::<f64, S>()] = value(query);
    }
    vectors
}

/// The number of the query at a position.
#[inline(always)]
pub fn lane<S: Simd>(vectors: &[Vector<f64, S>], at: usize) -> f64 {
    vectors[at / lanes::<f64, S>()][at % lanes::<f64, S>()]
}

/// Whether any of `values` is below its limit.
#[inline(always)]
pub fn any_below<S: Simd, const VECTORS: usize>(
    values: &Lanes<S, VECTORS>,
    limits: &Lanes<S, VECTORS>,
) -> bool {
    let mut is_below = false;
    for (value, &limit) in values.iter().zip(limits) {
        is_below |= value.simd_lt(limit).any_true();
    }
    is_below
}

/// The squared distances from a group, given column by column, to a box.
#[inline(always)]
fn to_box<S: Simd, const VECTORS: usize>(
    simd: S,
    cells: &[Lanes<S, VECTORS>],
    ranges: &[[f64; 2]],
) -> Lanes<S, VECTORS> {
    let mut sums = [splat(simd, 0f64); VECTORS];
    for (cells, &[low, high]) in cells.iter().zip(ranges) {
        for (sum, &cell) in sums.iter_mut().zip(cells) {
            let gap = cell - cell.min(high).max(low);
            *sum = gap.mul_add(gap, *sum);
        }
    }
    sums
}

/// The squared distances from a group to a tile of a leaf's clusters, from the lane `first` on.
#[inline(always)]
fn tile<S: Simd, const VECTORS: usize, const TILE: usize>(
    simd: S,
    cells: &[Lanes<S, VECTORS>],
    columns: &[[f64; LEAF]],
    first: usize,
) -> [Lanes<S, VECTORS>; TILE] {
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
