//! Complete and Euclidean average linkage, which need the clusters' members (after Yu, Wang, Gu,
//! Dhulipala and Shun 2021).
//!
//! The mean distance is at least that of the centroids, and the largest at least the root mean
//! square. So the index lists the few clusters that could beat a first guess, and only those are
//! measured. Once few clusters are left, one pass over all pairs makes their matrix.

use std::cmp::Reverse;

use cladix_core::simd::*;
use cladix_core::{Link, Pace, vectorized};

use super::centroids::Centroids;
use super::search::Found;
use crate::cost::Cost;
use crate::distinct::Distinct;
use crate::merging::{Clusters, Log, Query, reciprocal, share_queries};
use crate::passes::{Members, Tenants, Window};
use crate::{Error, Method};

/// The most clusters for the matrix, which then takes 256 MB.
const MOST_FOR_MATRIX: usize = 8000;

/// How many clusters of so many points are best left to the matrix. The bounds are loose in many
/// dimensions, so there it takes over sooner.
fn clusters_for_matrix(points: usize, columns: usize) -> usize {
    (points / if columns > 6 { 3 } else { 12 }).clamp(1, MOST_FOR_MATRIX)
}

/// Builds the tree, with a matrix of at most `most_for_matrix` clusters.
pub fn link_members(
    mut points: Distinct,
    method: Method,
    most_for_matrix: usize,
    pace: &Pace,
    log: &mut Log,
) -> Result<(), Error> {
    let shape = super::arrange(&mut points, log);
    let count = points.sizes.len();
    let left = clusters_for_matrix(count, points.columns).min(most_for_matrix);
    let takes_largest = method == Method::Complete;
    let bound = if takes_largest { Cost::MeanSquare } else { Cost::Squared };
    let mut clusters = Linked {
        centroids: Centroids::new(points.clone(), &shape, method, bound),
        points,
        members: (0..count as u32).map(|point| vec![point]).collect(),
        large: 2 * count / left,
        takes_largest,
    };
    reciprocal::link(&mut clusters, left, log)?;

    let mut order: Vec<u32> = (0..count as u32).collect();
    order.retain(|&cluster| !clusters.members(cluster).is_empty());
    order.sort_by_key(|&cluster| Reverse(clusters.members(cluster).len()));
    let tenants = clusters.tenants(&order, method);
    let distances = clusters.points.into_distances(takes_largest)?;
    let mut window = Window::new(&distances, method, order.len())?;
    for Link { a, b, height } in window.link(tenants, f64::INFINITY, pace)? {
        log.merge(order[a], order[b], if takes_largest { height } else { height * height })?;
    }
    Ok(())
}

/// Clusters with their members.
struct Linked {
    centroids: Centroids,
    points: Distinct,
    members: Vec<Vec<u32>>,
    /// Clusters with more members are better left to the matrix, whose pass is vectorised.
    large: usize,
    /// Complete linkage, or else average.
    takes_largest: bool,
}

impl Clusters for Linked {
    fn count(&self) -> usize {
        self.members.len()
    }

    fn effort(&self) -> usize {
        8 * self.centroids.effort()
    }

    fn nearest(&self, queries: &mut [Query]) -> Result<(), Error> {
        let is_small = |query: &Query| self.members(query.cluster).len() <= self.large;
        let mut small: Vec<Query> = queries.iter().copied().filter(is_small).collect();
        self.search(&mut small)?;
        for (query, answer) in queries.iter_mut().filter(|query| is_small(query)).zip(small) {
            *query = answer;
        }
        Ok(())
    }

    fn insist(&mut self, queries: &mut [Query], log: &Log) -> Result<(), Error> {
        share_queries(queries, self.effort(), log, |queries| self.search(queries))
    }

    fn merge(&mut self, a: u32, b: u32, cost: f64) -> f64 {
        self.centroids.merge(a, b, cost);
        let both = self.members.get_disjoint_mut([a as usize, b as usize]);
        let [into, from] = both.expect("two clusters");
        if into.len() < from.len() {
            std::mem::swap(into, from);
        }
        into.extend(std::mem::take(from));
        cost
    }

    fn settle(&mut self) {
        self.centroids.settle();
    }
}

impl Linked {
    fn search(&self, queries: &mut [Query]) -> Result<(), Error> {
        self.centroids.nearest(queries)?;
        // Between single points the bound is the cost, so such a guess is already the answer.
        let is_open = |query: &&mut Query| !self.are_points(query.cluster, query.nearest);
        let mut guesses: Vec<&mut Query> = queries.iter_mut().filter(is_open).collect();
        vectorized!(|simd| for guess in &mut guesses {
            guess.cost = self.cost(simd, guess.cluster, guess.nearest);
        });
        let allowance = |guess: &&mut Query| self.centroids.allowance(guess.cluster, guess.cost);
        let allowances: Vec<f64> = guesses.iter().map(allowance).collect();
        let widened = guesses.iter().zip(&allowances);
        let mut widened: Vec<Query> =
            widened.map(|(guess, more)| Query { cost: guess.cost + more, ..**guess }).collect();
        let rivals = self.centroids.index.within(&mut widened);
        vectorized!(|simd| for Found { query, cluster: rival, cost: bound } in rivals {
            let at = query as usize;
            let guess = &mut *guesses[at];
            if bound - allowances[at] >= guess.cost || rival == widened[at].nearest {
                continue;
            }
            let cost = match self.are_points(guess.cluster, rival) {
                true => bound,
                false => self.cost(simd, guess.cluster, rival),
            };
            if cost < guess.cost {
                guess.nearest = rival;
                guess.cost = cost;
            }
        });
        Ok(())
    }

    /// The linkage distance of two clusters, squared.
    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, a: u32, b: u32) -> f64 {
        let mut total = 0.0;
        for &first in self.members(a) {
            for &second in self.members(b) {
                let squared = squared_distance(simd, self.point(first), self.point(second));
                if !self.takes_largest {
                    total += squared.sqrt() * (self.weight(first) * self.weight(second));
                } else if squared > total {
                    total = squared;
                }
            }
        }
        if self.takes_largest { total } else { (total / self.size(a) / self.size(b)).powi(2) }
    }

    /// The clusters in `order`, for the matrix.
    fn tenants(&self, order: &[u32], method: Method) -> Tenants {
        let mut members = Members::new(method);
        for &cluster in order {
            for &point in self.members(cluster) {
                members.add(point, self.weight(point) / self.size(cluster));
            }
            members.close_cluster();
        }
        Tenants { members, sizes: order.iter().map(|&cluster| self.size(cluster)).collect() }
    }

    #[inline(always)]
    fn are_points(&self, a: u32, b: u32) -> bool {
        self.members(a).len() == 1 && self.members(b).len() == 1
    }

    #[inline(always)]
    fn members(&self, cluster: u32) -> &[u32] {
        &self.members[cluster as usize]
    }

    #[inline(always)]
    fn size(&self, cluster: u32) -> f64 {
        self.centroids.masses[cluster as usize].size
    }

    #[inline(always)]
    fn point(&self, point: u32) -> &[f64] {
        &self.points.cells[point as usize * self.points.columns..][..self.points.columns]
    }

    #[inline(always)]
    fn weight(&self, point: u32) -> f64 {
        self.points.sizes[point as usize]
    }
}

#[inline(always)]
fn squared_distance<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> f64 {
    let lanes = lanes::<f64, S>();
    let whole = a.len() / lanes * lanes;
    let mut squared = 0.0;
    if whole > 0 {
        let mut sum = splat(simd, 0f64);
        for at in (0..whole).step_by(lanes) {
            let gap = load(simd, a, at) - load(simd, b, at);
            sum = gap.mul_add(gap, sum);
        }
        squared = sum.reduce_sum();
    }
    for (a, b) in a[whole..].iter().zip(&b[whole..]) {
        squared += (a - b) * (a - b);
    }
    squared
}
