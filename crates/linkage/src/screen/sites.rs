//! The clusters' centres, kept right however far they lie from the origin.
//!
//! A centre is one of the original points, its anchor, plus an offset no longer than the cluster is
//! wide. A difference of anchors is as good as the matrix's, and so a difference of centres is too.
//! The offset is stored in the row of a point that the cluster took in, and costs no memory.

use cladix_core::ndarray::Array2;
use cladix_core::simd::*;
use cladix_core::{parallel, vectorized};

use crate::NONE;
use crate::cost::{Cost, Mass};

/// The most rows that are looked at to find the middle of the data.
const SAMPLE: usize = 512;
/// Sums that run side by side, so that none waits for the last.
const STRANDS: usize = 16;
/// Joins whose offsets wait in the cache together, and those that a thread takes at a time.
const JOINS_AT_A_TIME: usize = 1024;
const TASK: usize = 16;

/// Cluster `a` moves this `share` of the way to `b`, which goes.
#[derive(Clone, Copy)]
pub struct Join {
    pub a: u32,
    pub b: u32,
    pub share: f64,
}

/// Clusters as a [`Screen`](super::Screen) sees them: a centre and a mark each. A cluster keeps its
/// number until it is merged into another.
#[derive(Clone, Debug)]
pub struct Sites {
    cost: Cost,
    columns: usize,
    rows: Vec<f64>,
    sites: Vec<Site>,
    /// The offset of a single point.
    zeros: Vec<f64>,
    /// An anchor and an offset, like a centre.
    origin: [Vec<f64>; 2],
    extent: f64,
}

#[derive(Clone, Copy, Debug)]
struct Site {
    mass: Mass,
    mark: f64,
    /// No cost that it has a part in is lower. A screen may ignore it, and its bounds still hold.
    floor: f64,
    offset_row: u32,
    is_live: bool,
}

impl Sites {
    /// A cluster for each of `points`, which must be finite with finite squared distances. Under
    /// [`Cost::OtherGroup`] each is a group of its own.
    ///
    /// # Panics
    /// There are no rows or no columns.
    pub fn new(points: Array2<f64>, cost: Cost) -> Self {
        let columns = points.ncols();
        let sizes = vec![1.0; points.nrows()];
        Self::of_sizes(points.into_iter().collect(), columns, &sizes, cost)
    }

    /// Takes over `rows`, each of which stands for so many equal points.
    pub(crate) fn of_sizes(rows: Vec<f64>, columns: usize, sizes: &[f64], cost: Cost) -> Self {
        let sites = sizes.iter().enumerate().map(|(number, &size)| {
            let mass = Mass::of(size);
            let mark = if cost == Cost::OtherGroup { number as f64 } else { cost.mark(mass) };
            Site { mass, mark, floor: 0.0, offset_row: NONE, is_live: true }
        });
        Self {
            cost,
            columns,
            sites: sites.collect(),
            zeros: vec![0.0; columns],
            origin: [medians(&rows, columns), vec![0.0; columns]],
            extent: 2.0 * largest(&rows),
            rows,
        }
    }

    /// Just these `clusters`, numbered in this order, as seen from the centre of `viewpoint`. They
    /// are all within `reach` of it, and will not merge.
    pub(crate) fn around(&self, viewpoint: u32, reach: f64, clusters: &[u32]) -> Self {
        let mut rows = Vec::with_capacity(clusters.len() * self.columns);
        for &cluster in clusters {
            rows.extend_from_slice(self.parts(cluster)[0]);
        }
        let mut sites: Vec<Site> = clusters.iter().map(|&cluster| self.site(cluster)).collect();
        for site in sites.iter_mut().filter(|site| site.offset_row != NONE) {
            let offset = self.row(site.offset_row);
            site.offset_row = (rows.len() / self.columns) as u32;
            rows.extend_from_slice(offset);
        }
        let widest = sites.iter().fold(0.0, |widest, site| site.mass.variance.max(widest));
        Self {
            cost: self.cost,
            columns: self.columns,
            rows,
            sites,
            zeros: self.zeros.clone(),
            origin: self.parts(viewpoint).map(<[f64]>::to_vec),
            extent: reach.max(widest.sqrt()),
        }
    }

    /// How the marks are meant.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The length of a centre.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of clusters that there were at first.
    pub fn count(&self) -> usize {
        self.sites.len()
    }

    /// A value that no cell of any centre will exceed in magnitude.
    pub fn extent(&self) -> f64 {
        self.extent
    }

    /// Whether the cluster has not been merged into another.
    pub fn is_live(&self, cluster: u32) -> bool {
        self.site(cluster).is_live
    }

    /// The numbers of the live clusters, ascending.
    pub fn live(&self) -> Vec<u32> {
        (0..self.count() as u32).filter(|&cluster| self.is_live(cluster)).collect()
    }

    /// What the [`Cost`] needs to know of the cluster besides its centre.
    pub fn mark(&self, cluster: u32) -> f64 {
        self.site(cluster).mark
    }

    /// Writes the cluster's centre, measured from a fixed point in the thick of the data.
    pub fn write_centre(&self, cluster: u32, centre: &mut [f64]) {
        self.write_difference(cluster, self.origin(), centre);
    }

    /// The exact cost of joining two live clusters.
    pub fn cost_of(&self, a: u32, b: u32) -> f64 {
        self.raised(self.cost.of(self.squared_distance(a, b), self.mark(a), self.mark(b)), a, b)
    }

    /// `cost`, or the floor of either cluster if that is higher.
    pub(crate) fn raised(&self, cost: f64, a: u32, b: u32) -> f64 {
        cost.max(self.site(a).floor).max(self.site(b).floor)
    }

    /// Gives each point a floor. Under core distances, costs then are mutual reachabilities.
    pub(crate) fn set_floors(&mut self, floors: &[f64]) {
        for (site, &floor) in self.sites.iter_mut().zip(floors) {
            site.floor = floor;
        }
    }

    /// Says whether the group is a new one.
    pub(crate) fn set_group(&mut self, cluster: u32, group: usize) -> bool {
        std::mem::replace(&mut self.sites[cluster as usize].mark, group as f64) != group as f64
    }

    pub(crate) fn remove(&mut self, cluster: u32) {
        self.sites[cluster as usize].is_live = false;
    }

    pub(crate) fn squared_distance(&self, a: u32, b: u32) -> f64 {
        squared_distance(self.parts(a), self.parts(b))
    }

    pub(crate) fn squared_distance_from_origin(&self, cluster: u32) -> f64 {
        squared_distance(self.parts(cluster), self.origin())
    }

    /// The points, if none has merged.
    pub(crate) fn into_rows(self) -> Vec<f64> {
        self.rows
    }

    /// Makes these `joins`, of which no two share a cluster.
    pub(crate) fn merge(&mut self, joins: &mut [Join]) {
        joins.sort_unstable_by_key(|join| join.b);
        let columns = self.columns;
        let mut offsets = vec![0.0; joins.len().min(JOINS_AT_A_TIME) * columns];
        for joins in joins.chunks(JOINS_AT_A_TIME) {
            let threads = parallel::threads_for(joins.len() * (200 + 12 * columns));
            let tasks = joins.chunks(TASK).zip(offsets.chunks_mut(TASK * columns));
            let unions = parallel::map(threads, tasks, |(joins, offsets)| {
                let joins = joins.iter().zip(offsets.chunks_mut(columns));
                Vec::from_iter(joins.map(|(join, offset)| self.union(join, offset)))
            });
            self.store_offsets(joins, &offsets, threads);
            for (join, union) in joins.iter().zip(unions.into_iter().flatten()) {
                self.sites[join.a as usize] = union;
                self.remove(join.b);
            }
        }
    }

    /// The site that a join makes. Its `offset` is written too.
    fn union(&self, &Join { a, b, share }: &Join, offset: &mut [f64]) -> Site {
        self.write_difference(b, self.parts(a), offset);
        let [_, old_offset] = self.parts(a);
        for (cell, old) in offset.iter_mut().zip(old_offset) {
            *cell = old + share * *cell;
        }
        let mass = self.site(a).mass.joined(self.site(b).mass, self.squared_distance(a, b));
        Site { mass, mark: self.cost.mark(mass), floor: 0.0, offset_row: b, is_live: true }
    }

    /// Puts the offset of each join in the row of its `b`. Those ascend.
    fn store_offsets(&mut self, joins: &[Join], offsets: &[f64], threads: usize) {
        let mut rows = self.rows.chunks_mut(self.columns);
        let mut passed = 0;
        let mut copies = Vec::with_capacity(joins.len());
        for (join, offset) in joins.iter().zip(offsets.chunks(self.columns)) {
            let row = rows.nth(join.b as usize - passed).expect("a row for each cluster");
            passed = join.b as usize + 1;
            copies.push((row, offset));
        }
        parallel::for_each(threads, copies.chunks_mut(TASK), |copies| {
            for (row, offset) in copies {
                row.copy_from_slice(offset);
            }
        });
    }

    fn site(&self, cluster: u32) -> Site {
        self.sites[cluster as usize]
    }

    fn row(&self, number: u32) -> &[f64] {
        &self.rows[number as usize * self.columns..][..self.columns]
    }

    fn origin(&self) -> [&[f64]; 2] {
        [&self.origin[0], &self.origin[1]]
    }

    /// The cluster's anchor and offset.
    fn parts(&self, cluster: u32) -> [&[f64]; 2] {
        match self.site(cluster).offset_row {
            NONE => [self.row(cluster), &self.zeros],
            offset_row => [self.row(cluster), self.row(offset_row)],
        }
    }

    fn write_difference(&self, cluster: u32, from: [&[f64]; 2], out: &mut [f64]) {
        let [anchor, offset] = self.parts(cluster);
        let anchors = anchor.iter().zip(from[0]);
        let offsets = offset.iter().zip(from[1]);
        vectorized!(
            |_| for (out, (anchors, offsets)) in out.iter_mut().zip(anchors.zip(offsets)) {
                *out = (anchors.0 - anchors.1) + (offsets.0 - offsets.1);
            }
        );
    }
}

fn squared_distance([anchor_a, offset_a]: [&[f64]; 2], [anchor_b, offset_b]: [&[f64]; 2]) -> f64 {
    let parts = [anchor_a, anchor_b, offset_a, offset_b];
    vectorized!(|simd| sum_of_squared_gaps(simd, parts))
}

#[inline(always)]
fn sum_of_squared_gaps<S: Simd>(simd: S, parts: [&[f64]; 4]) -> f64 {
    let [(anchors_a, rest_a), (anchors_b, rest_b), (offsets_a, tail_a), (offsets_b, tail_b)] =
        parts.map(<[f64]>::as_chunks::<STRANDS>);
    let lanes = lanes::<f64, S>();
    let mut strands = [splat(simd, 0f64); STRANDS / 2];
    let anchors = anchors_a.iter().zip(anchors_b);
    for (anchors, offsets) in anchors.zip(offsets_a.iter().zip(offsets_b)) {
        for (strand, at) in strands.iter_mut().zip((0..STRANDS).step_by(lanes)) {
            let anchor_gap = load(simd, anchors.0, at) - load(simd, anchors.1, at);
            let offset_gap = load(simd, offsets.0, at) - load(simd, offsets.1, at);
            let gap = anchor_gap + offset_gap;
            *strand = gap.mul_add(gap, *strand);
        }
    }
    let mut total = strands[0];
    for &strand in &strands[1..STRANDS / lanes] {
        total += strand;
    }
    let mut total = total.reduce_sum();
    for (anchors, offsets) in rest_a.iter().zip(rest_b).zip(tail_a.iter().zip(tail_b)) {
        let gap = (anchors.0 - anchors.1) + (offsets.0 - offsets.1);
        total += gap * gap;
    }
    total
}

/// Each column's median over a sample of the rows. Unlike a mean, it ignores a far outlier.
fn medians(rows: &[f64], columns: usize) -> Vec<f64> {
    let count = rows.len() / columns;
    let step = count.div_ceil(SAMPLE).max(count.min(64).div_ceil(8));
    let mut cells = Vec::new();
    let median = |column: usize| {
        cells.clear();
        cells.extend(rows[column..].iter().step_by(step * columns));
        let middle = cells.len() / 2;
        *cells.select_nth_unstable_by(middle, f64::total_cmp).1
    };
    (0..columns).map(median).collect()
}
