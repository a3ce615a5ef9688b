//! The register tile: a few queries against two vectors of targets, one pair to a lane.

use std::ops::Range;

use cladix_core::simd::*;
use cladix_core::vectorized;

use super::code::Terms;
use super::panels::{Head, Line, Panels, WIDTH};
use super::{Cost, Detail, bytes};
use crate::lowest::{Key, Lowest};

/// Queries in a tile. With two vectors of targets its sums fill 10 of AVX2's 16 registers.
const TILE_ROWS: usize = 5;
/// Queries that go over a panel together, while it stays in the first cache. It is a whole number
/// of tiles and of panels.
pub const BLOCK: usize = TILE_ROWS * WIDTH;

/// At most a [`BLOCK`] of queries on their way over the targets.
pub struct Sweep {
    /// For each tile of queries, each word of each query.
    words: Vec<u32>,
    terms: Vec<Terms>,
    clusters: Vec<u32>,
    /// What each query has found, and the highest bound that it still wants.
    pub found: Vec<Lowest<u64>>,
    limits: Vec<f32>,
    /// Bounds for targets that are queries too, with their places from the first panel swept.
    pub posts: Vec<(usize, u64)>,
    cost: Cost,
    wanted: Range<u32>,
    /// The bounds of each query for one strip of targets.
    bounds: Vec<[f32; WIDTH]>,
    /// The rows of those in which either side wants any, and then the lanes that each side wants.
    for_either: Hits,
    for_queries: Hits,
    for_targets: Hits,
}

/// Rows of a strip, each with a mask of its lanes. Which rows have any is as good as random, so they
/// are listed without a branch.
struct Hits {
    rows: [(u32, u32); 256],
    count: u8,
}

impl Hits {
    const NONE: Self = Self { rows: [(0, 0); 256], count: 0 };

    #[inline(always)]
    fn note(&mut self, row: usize, lanes: u64) {
        self.rows[usize::from(self.count)] = (row as u32, lanes as u32);
        self.count += u8::from(lanes != 0);
    }

    #[inline(always)]
    fn take(&mut self) -> &[(u32, u32)] {
        &self.rows[..usize::from(std::mem::take(&mut self.count))]
    }

    #[inline(always)]
    fn drain(&mut self, mut visit: impl FnMut(usize, usize)) {
        for &(row, mut lanes) in self.take() {
            while lanes != 0 {
                visit(row as usize, lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
            }
        }
    }
}

/// Two vectors of a panel's targets.
#[derive(Clone, Copy)]
struct Strip<'a> {
    head: &'a Head,
    limits: &'a [f32; WIDTH],
    left: usize,
}

impl Sweep {
    /// The queries at these `places` of `panels`, which go on from what they have `found` and want
    /// only targets in the range `wanted`.
    pub fn new(
        panels: &Panels,
        places: &[u32],
        found: Vec<Lowest<u64>>,
        cost: Cost,
        wanted: Range<u32>,
    ) -> Self {
        let tile_rows = if places.len() == 1 { 1 } else { TILE_ROWS };
        let rows = places.len().next_multiple_of(tile_rows);
        let raise = panels.coding.detail == Detail::Coarse
            && vectorized!(|simd| bytes::raises_queries(simd));
        let mut words = vec![0; rows * panels.coding.words];
        let mut terms = vec![Terms::GONE; rows];
        for (row, &place) in places.iter().enumerate() {
            let first = row / tile_rows * tile_rows * panels.coding.words + row % tile_rows;
            let lane = words[first..].iter_mut().step_by(tile_rows);
            for (out, word) in lane.zip(panels.words(place as usize)) {
                *out = if raise { bytes::raised(word) } else { word };
            }
            terms[row] = panels.terms(place as usize);
        }
        let mut limits: Vec<f32> = found.iter().map(|found| found.limit.cost()).collect();
        limits.resize(rows, 0.0);
        Self {
            words,
            terms,
            clusters: places.iter().map(|&place| panels.cluster(place as usize)).collect(),
            found,
            limits,
            posts: Vec::new(),
            cost,
            wanted,
            bounds: vec![[0.0; WIDTH]; rows],
            for_either: Hits::NONE,
            for_queries: Hits::NONE,
            for_targets: Hits::NONE,
        }
    }

    /// Goes over some panels of `targets`. Those that are queries too have `target_limits`, counted
    /// from the first of these panels.
    pub fn over(&mut self, targets: &Panels, panels: Range<usize>, target_limits: &[f32]) {
        macro_rules! run {
            ($rows:expr, $coarse:expr) => {
                vectorized!(|simd| self.panels::<_, $rows, $coarse>(
                    simd,
                    targets,
                    panels,
                    target_limits
                ))
            };
        }
        match (self.terms.len(), targets.coding.detail) {
            (1, Detail::Coarse) => run!(1, true),
            (1, Detail::Fine) => run!(1, false),
            (_, Detail::Coarse) => run!(TILE_ROWS, true),
            (_, Detail::Fine) => run!(TILE_ROWS, false),
        }
    }

    #[inline(always)]
    fn panels<S: Simd, const ROWS: usize, const COARSE: bool>(
        &mut self,
        simd: S,
        targets: &Panels,
        panels: Range<usize>,
        target_limits: &[f32],
    ) {
        for (first_place, panel) in (0..).step_by(WIDTH).zip(panels) {
            let head = &targets.heads[panel];
            let lines = targets.lines(panel);
            let limits = target_limits.get(first_place..).and_then(<[f32]>::first_chunk);
            let limits = limits.unwrap_or(&[f32::NEG_INFINITY; WIDTH]);
            for left in (0..WIDTH).step_by(2 * lanes::<f32, S>()) {
                let strip = Strip { head, limits, left };
                self.strip::<S, ROWS, COARSE>(simd, strip, lines);
                if self.for_either.count > 0 {
                    self.sort_hits(simd, strip);
                    self.collect_hits(&head.clusters[left..], first_place + left);
                }
            }
        }
    }

    #[inline(always)]
    fn strip<S: Simd, const ROWS: usize, const COARSE: bool>(
        &mut self,
        simd: S,
        strip: Strip,
        lines: &[Line],
    ) {
        for tile in 0..self.terms.len() / ROWS {
            let queries = &self.words.as_chunks::<ROWS>().0[tile * lines.len()..][..lines.len()];
            let products = match COARSE {
                true => byte_products(simd, queries, lines, strip.left),
                false => half_products(simd, queries, lines, strip.left),
            };
            // Each cost gets straight code of its own.
            match self.cost {
                Cost::Squared => self.sift(simd, Cost::Squared, products, tile, strip),
                Cost::Ward => self.sift(simd, Cost::Ward, products, tile, strip),
                Cost::MeanSquare => self.sift(simd, Cost::MeanSquare, products, tile, strip),
                Cost::OtherGroup => self.sift(simd, Cost::OtherGroup, products, tile, strip),
            }
        }
    }

    /// Turns a tile's products into bounds, and notes the rows in which either side wants any.
    #[inline(always)]
    fn sift<S: Simd, const ROWS: usize>(
        &mut self,
        simd: S,
        cost: Cost,
        products: [[S::i32s; 2]; ROWS],
        tile: usize,
        Strip { head, limits: target_limits, left }: Strip,
    ) {
        let lanes = lanes::<f32, S>();
        let left = in_range::<S>(left);
        let terms = &self.terms.as_chunks::<ROWS>().0[tile];
        let limits = &self.limits.as_chunks::<ROWS>().0[tile];
        let bounds = &mut self.bounds.as_chunks_mut::<ROWS>().0[tile];
        let mut masks = [0; ROWS];
        for row in 0..ROWS {
            let query = terms[row];
            let mut wanted = S::mask32s::splat(simd, false);
            for (vector, product) in products[row].into_iter().enumerate() {
                let at = left + vector * lanes;
                let squares = load(simd, &head.squares, at) + query.square;
                let squares = load(simd, &head.margins, at).mul_add(-query.margin, squares);
                let scales = load(simd, &head.scales, at) * -query.scale;
                let squared = scales.mul_add(product.to_float::<S::f32s>(), squares);
                let marks = load(simd, &head.marks, at);
                let bound = cost.in_lanes::<f32, S>(squared, splat(simd, query.mark), marks);
                store::<f32, S>(bound, &mut bounds[row], vector * lanes);
                wanted |= bound.simd_le(load(simd, target_limits, at).max(limits[row]));
            }
            masks[row] = wanted.to_bitmask();
        }
        for (row, mask) in (tile * ROWS..).zip(masks) {
            self.for_either.note(row, mask);
        }
    }

    /// Finds out which lanes of the rows that were noted each side wants.
    #[inline(always)]
    fn sort_hits<S: Simd>(&mut self, simd: S, strip: Strip) {
        let lanes = lanes::<f32, S>();
        let left = in_range::<S>(strip.left);
        for &(row, _) in self.for_either.take() {
            let row = row as usize;
            let mut for_query = 0;
            let mut for_targets = 0;
            for at in [0, lanes] {
                let bounds = load(simd, &self.bounds[row], at);
                for_query |= bounds.simd_le(self.limits[row]).to_bitmask() << at;
                for_targets |=
                    bounds.simd_le(load(simd, strip.limits, left + at)).to_bitmask() << at;
            }
            self.for_queries.note(row, for_query);
            self.for_targets.note(row, for_targets);
        }
    }

    /// Hands out the bounds that were noted for a strip of `targets`.
    #[inline(never)]
    fn collect_hits(&mut self, targets: &[u32], first_place: usize) {
        self.for_queries.drain(|row, lane| {
            let tie = self.clusters[row] ^ targets[lane];
            if tie != 0 && self.wanted.contains(&targets[lane]) {
                self.found[row].offer(Key::new(self.bounds[row][lane], tie));
                self.limits[row] = self.found[row].limit.cost();
            }
        });
        self.for_targets.drain(|row, lane| {
            let key = Key::new(self.bounds[row][lane], self.clusters[row] ^ targets[lane]);
            self.posts.push((first_place + lane, key));
        });
    }
}

/// The first lane of a strip. Rounding down changes nothing, but shows the compiler that all its
/// lanes are in range.
#[inline(always)]
fn in_range<S: Simd>(left: usize) -> usize {
    left % WIDTH / (2 * S::u32s::LEN) * (2 * S::u32s::LEN)
}

#[inline(always)]
fn words_of_strip<S: Simd>(simd: S, line: &Line, left: usize) -> [S::u32s; 2] {
    let lanes = S::u32s::LEN;
    let left = in_range::<S>(left);
    let first = S::u32s::from_slice(simd, &line.0[left..left + lanes]);
    let second = S::u32s::from_slice(simd, &line.0[left + lanes..left + 2 * lanes]);
    [first, second]
}

#[inline(always)]
fn half_products<S: Simd, const ROWS: usize>(
    simd: S,
    queries: &[[u32; ROWS]],
    lines: &[Line],
    left: usize,
) -> [[S::i32s; 2]; ROWS] {
    let mut totals = [[S::i32s::splat(simd, 0); 2]; ROWS];
    for (words, line) in queries.iter().zip(lines) {
        let targets = words_of_strip(simd, line, left);
        for row in 0..ROWS {
            let query: S::i16s = S::u32s::splat(simd, words[row]).bitcast();
            for vector in 0..2 {
                totals[row][vector] +=
                    query.pairwise_dot_product(targets[vector].bitcast::<S::i16s>());
            }
        }
    }
    totals
}

#[inline(always)]
fn byte_products<S: Simd, const ROWS: usize>(
    simd: S,
    queries: &[[u32; ROWS]],
    lines: &[Line],
    left: usize,
) -> [[S::i32s; 2]; ROWS] {
    let mut totals = [[S::i32s::splat(simd, 0); 2]; ROWS];
    let segments = queries.chunks(bytes::SEGMENT + 1).zip(lines.chunks(bytes::SEGMENT + 1));
    for (queries, lines) in segments {
        let mut starts = [S::i16s::splat(simd, 0); 2];
        if bytes::raises_queries(simd) {
            let [first, second] = words_of_strip(simd, &lines[0], left);
            starts = [first.bitcast(), second.bitcast()];
        }
        let mut sums = [starts; ROWS];
        for (words, line) in queries[1..].iter().zip(&lines[1..]) {
            let targets = words_of_strip(simd, line, left);
            for row in 0..ROWS {
                let query = S::u32s::splat(simd, words[row]);
                for vector in 0..2 {
                    sums[row][vector] += bytes::products(simd, query, targets[vector]);
                }
            }
        }
        for row in 0..ROWS {
            for vector in 0..2 {
                totals[row][vector] += sums[row][vector].pairwise_widening_add();
            }
        }
    }
    totals
}
