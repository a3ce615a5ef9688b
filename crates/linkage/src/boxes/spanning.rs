//! Minimum spanning trees, of distances or of mutual reachabilities, by Borůvka's rounds.

use cladix_core::simd::*;

use super::index::{Index, Node};
use super::search::Cheapest;
use super::split::{LEAF, Shape};
use super::walk::{Lanes, Visitor, in_lanes, walk};
use crate::cost::Cost;
use crate::distinct::Distinct;
use crate::merging::boruvka::{self, Outsiders};
use crate::merging::{Log, Query, share_queries};
use crate::{Error, NONE};

/// An index in which each point is a group of its own.
pub fn index(points: Distinct, shape: &Shape) -> Index {
    let marks = (0..points.sizes.len()).map(|point| point as f64).collect();
    Index::new(points.cells, points.columns, marks, shape, Cost::OtherGroup)
}

pub fn link(index: Index, log: &mut Log) -> Result<(), Error> {
    let floors = std::iter::repeat_n(0.0, index.places.len());
    boruvka::link(Groups { index, floors: None }, floors, log)
}

/// [`link`], where no edge costs less than the floor of either end.
pub fn link_above(index: Index, of_points: &[f64], log: &mut Log) -> Result<(), Error> {
    let mut of_nodes = vec![0.0; index.nodes.len()];
    for (at, node) in index.nodes.iter().enumerate().rev() {
        of_nodes[at] = if node.second == NONE {
            let floors = &of_points[node.panel as usize * LEAF..][..node.count as usize];
            floors.iter().copied().fold(f64::INFINITY, f64::min)
        } else {
            of_nodes[at + 1].min(of_nodes[node.second as usize])
        };
    }
    let floors = Some(Floors { of_points, of_nodes });
    boruvka::link(Groups { index, floors }, of_points.iter().copied(), log)
}

struct Groups<'a> {
    index: Index,
    floors: Option<Floors<'a>>,
}

struct Floors<'a> {
    of_points: &'a [f64],
    /// The lowest below each.
    of_nodes: Vec<f64>,
}

impl Outsiders for Groups<'_> {
    fn search(&mut self, queries: &mut [Query], log: &Log) -> Result<(), Error> {
        share_queries(queries, self.index.effort(), log, |queries| {
            match &self.floors {
                Some(floors) => nearest_above(&self.index, floors, queries),
                None => self.index.nearest(queries),
            }
            Ok(())
        })
    }

    fn regroup(&mut self, groups: &[u32]) {
        self.index.set_groups(groups);
    }
}

fn nearest_above(index: &Index, floors: &Floors, queries: &mut [Query]) {
    let unused = &mut Vec::new();
    walk!(index, queries, |simd| Raised {
        cheapest: Cheapest::new(simd, index, Cost::OtherGroup, unused),
        floors,
        own: in_lanes(simd, &[], 0.0, |_| 0.0),
    });
}

/// Raises each distance to the floors of both ends. A query that has found its own floor wants no more.
struct Raised<'a, S: Simd, const VECTORS: usize> {
    cheapest: Cheapest<'a, S, VECTORS, false>,
    floors: &'a Floors<'a>,
    own: Lanes<S, VECTORS>,
}

impl<S: Simd, const VECTORS: usize> Raised<'_, S, VECTORS> {
    #[inline(always)]
    fn raised(&self, mut squared: Lanes<S, VECTORS>, floor: f64) -> Lanes<S, VECTORS> {
        for (squared, own) in squared.iter_mut().zip(self.own) {
            *squared = squared.max(own.max(floor));
        }
        squared
    }
}

impl<S: Simd, const VECTORS: usize> Visitor<S, VECTORS> for Raised<'_, S, VECTORS> {
    #[inline(always)]
    fn begin(&mut self, simd: S, first: usize, queries: &[Query]) {
        self.cheapest.begin(simd, first, queries);
        self.own =
            in_lanes(simd, queries, 0.0, |query| self.floors.of_points[query.cluster as usize]);
    }

    #[inline(always)]
    fn may_gain(&self, simd: S, squared: Lanes<S, VECTORS>, at: u32, node: Node) -> bool {
        self.cheapest.may_gain(
            simd,
            self.raised(squared, self.floors.of_nodes[at as usize]),
            at,
            node,
        )
    }

    #[inline(always)]
    fn consider(&mut self, simd: S, squared: Lanes<S, VECTORS>, cluster: u32, mark: f64) {
        let raised = self.raised(squared, self.floors.of_points[cluster as usize]);
        self.cheapest.consider(simd, raised, cluster, mark);
    }

    #[inline(always)]
    fn end(&mut self, queries: &mut [Query]) {
        self.cheapest.end(queries);
    }
}
