//! Clusters that are known by their centroid, size and variance alone.
//!
//! The index holds each centroid rounded to an `f64`, which far from the origin may be coarse beside
//! the distance to its neighbours. What rounding left over is kept here. Heights always use it, and
//! so does any search whose answer it could change.

use super::index::Index;
use super::search::Found;
use super::split::Shape;
use crate::cost::{Cost, Mass, share_of_second};
use crate::distinct::Distinct;
use crate::merging::{Clusters, Log, Query, share_queries};
use crate::{Error, Method};

/// Costs whose roots agree to this share are as good as tied.
const NEGLIGIBLE: f64 = 2e-11;

pub struct Centroids {
    pub index: Index,
    pub masses: Vec<Mass>,
    /// Row after row, what each centroid has beyond its cells in the index.
    residues: Vec<f64>,
    method: Method,
    has_merged: bool,
}

impl Centroids {
    pub fn new(points: Distinct, shape: &Shape, method: Method, cost: Cost) -> Self {
        let masses: Vec<Mass> = points.sizes.iter().map(|&size| Mass::of(size)).collect();
        let marks = masses.iter().map(|&mass| cost.mark(mass)).collect();
        Self {
            residues: vec![0.0; points.cells.len()],
            index: Index::new(points.cells, points.columns, marks, shape, cost),
            masses,
            method,
            has_merged: false,
        }
    }

    /// How far the index may overstate a cost of `cluster` that is about `cost`.
    #[inline]
    pub fn allowance(&self, cluster: u32, cost: f64) -> f64 {
        let blur = self.squared_blur(cluster).sqrt();
        blur * (2.0 * cost.sqrt() + blur)
    }

    /// The square of what rounding can add to the root of a cost between `cluster` and a neighbour.
    #[inline]
    fn squared_blur(&self, cluster: u32) -> f64 {
        let squared_length: f64 = self.index.centre(cluster).map(|cell| cell * cell).sum();
        let gain = match self.index.cost {
            Cost::Ward => 2.0 * self.masses[cluster as usize].size,
            _ => 1.0,
        };
        4.0 * f64::EPSILON * f64::EPSILON * squared_length * gain
    }

    fn is_blurred(&self, query: &Query) -> bool {
        query.is_answered()
            && self.squared_blur(query.cluster) > NEGLIGIBLE * NEGLIGIBLE * query.cost
    }

    /// Compares all that may be the nearest to each query, with their residues.
    fn sharpen(&self, queries: &mut [&mut Query]) {
        let widened = |query: &&mut Query| Query {
            cost: query.cost + 2.0 * self.allowance(query.cluster, query.cost),
            ..Query::new(query.cluster)
        };
        let mut widened: Vec<Query> = queries.iter().map(widened).collect();
        for query in queries.iter_mut() {
            query.cost = self.precise_cost(query.cluster, query.nearest);
        }
        for Found { query, cluster, .. } in self.index.within(&mut widened) {
            let query = &mut queries[query as usize];
            let cost = self.precise_cost(query.cluster, cluster);
            if cost < query.cost {
                query.nearest = cluster;
                query.cost = cost;
            }
        }
    }

    fn precise_cost(&self, a: u32, b: u32) -> f64 {
        let cells = self.index.centre(a).zip(self.index.centre(b));
        let residues = self.residue(a).iter().zip(self.residue(b));
        let gaps =
            cells.zip(residues).map(|(cell, residue)| (cell.1 - cell.0) + (residue.1 - residue.0));
        self.cost_at(gaps.map(|gap| gap * gap).sum(), a, b)
    }

    #[inline]
    fn cost_at(&self, squared: f64, a: u32, b: u32) -> f64 {
        self.index.cost.of(squared, self.index.mark(a), self.index.mark(b))
    }

    fn residue(&self, cluster: u32) -> &[f64] {
        &self.residues[cluster as usize * self.index.columns..][..self.index.columns]
    }

    /// Moves `a` this `share` of the way to `b`, and returns how far apart they were, squared.
    #[inline]
    fn move_towards(&mut self, a: u32, b: u32, share: f64) -> f64 {
        let columns = self.index.columns;
        let [first_a, first_b] = [a, b].map(|cluster| cluster as usize * columns);
        let mut squared = 0.0;
        self.index.move_centre(a, b, |column, cell_a, cell_b| {
            let residue_b = self.residues[first_b + column];
            let residue_a = &mut self.residues[first_a + column];
            let gap = (cell_b - cell_a) + (residue_b - *residue_a);
            squared += gap * gap;
            let step = *residue_a + gap * share;
            let moved = cell_a + step;
            *residue_a = step - (moved - cell_a);
            moved
        });
        squared
    }
}

impl Clusters for Centroids {
    fn count(&self) -> usize {
        self.masses.len()
    }

    fn effort(&self) -> usize {
        self.index.effort()
    }

    fn nearest(&self, queries: &mut [Query]) -> Result<(), Error> {
        self.index.nearest(queries);
        if self.has_merged {
            let mut blurred: Vec<_> =
                queries.iter_mut().filter(|query| self.is_blurred(query)).collect();
            if !blurred.is_empty() {
                self.sharpen(&mut blurred);
            }
        }
        Ok(())
    }

    fn insist(&mut self, queries: &mut [Query], log: &Log) -> Result<(), Error> {
        share_queries(queries, self.effort(), log, |queries| self.nearest(queries))
    }

    fn merge(&mut self, a: u32, b: u32, _: f64) -> f64 {
        let [mass_a, mass_b] = [a, b].map(|cluster| self.masses[cluster as usize]);
        let share = share_of_second(self.method, mass_a.size, mass_b.size);
        let squared = self.move_towards(a, b, share);
        let cost = self.cost_at(squared, a, b);
        let mass = mass_a.joined(mass_b, squared);
        self.masses[a as usize] = mass;
        self.index.set_mark(a, self.index.cost.mark(mass));
        self.index.remove(b);
        self.has_merged = true;
        cost
    }

    fn settle(&mut self) {
        self.index.settle();
    }
}
