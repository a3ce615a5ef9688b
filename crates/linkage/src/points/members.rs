//! Complete and Euclidean average linkage, which need the clusters' members (after Yu, Wang, Gu,
//! Dhulipala and Shun 2021).
//!
//! The mean distance is at least that of the centroids, and the largest at least the root mean
//! square. So the index lists the few clusters that could beat a first guess, and only those are
//! measured. Once few clusters are left, one pass over all pairs makes their matrix.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cladix_core::memory::zeros;
use cladix_core::ndarray::ArrayView2;
use cladix_core::simd::*;
use cladix_core::{Distances, Link, Progress, Stage, pair_count, parallel, split_rows, vectorized};
use cladix_metrics::Measure;

use super::Log;
use super::centroids::Centroids;
use super::cost::Cost;
use super::distinct::Distinct;
use super::reciprocal::{self, Clusters};
use super::search::Query;
use crate::record::Record;
use crate::rule::Scale;
use crate::{Error, Method};

/// The most clusters for the matrix, which then takes 256 MB.
const MOST_FOR_MATRIX: usize = 8000;
/// Rows and columns of the blocks in which the last pass goes.
const BLOCK: (usize, usize) = (32, 1024);

pub fn link<C: Cost>(distinct: Distinct, method: Method, log: &mut Log) -> Result<(), Error> {
    let (count, columns) = (distinct.sizes.len(), distinct.columns);
    let (points, weights) = (distinct.points.clone(), distinct.sizes.clone());
    let members = (0..count as u32).map(|point| vec![point]).collect();
    // The bounds are loose in many dimensions, so there the matrix takes over sooner.
    let left = (count / if columns > 6 { 3 } else { 12 }).clamp(1, MOST_FOR_MATRIX);
    let mut clusters = Members {
        large: 2 * count / left,
        centroids: Centroids::<C>::new(distinct),
        points,
        weights,
        members,
        largest: method == Method::Complete,
    };
    reciprocal::link(&mut clusters, left, log)?;

    // With the large clusters first, the many small ones have short rows.
    let mut order: Vec<_> =
        (0..count).filter(|&cluster| !clusters.members[cluster].is_empty()).collect();
    order.sort_by_key(|&cluster| std::cmp::Reverse(clusters.members[cluster].len()));
    let mut matrix = clusters.matrix(&order, log.record.progress())?;
    let mut rest = Record::new(order.len(), Scale::none(), log.record.progress());
    let sizes = order.iter().map(|&cluster| clusters.centroids.sizes[cluster]).collect();
    crate::matrix::link_reducible(&mut matrix, sizes, (None, Scale::none()), &method, &mut rest)?;
    rest.into_links().into_iter().try_for_each(|Link { a, b, height }| {
        log.merge(
            order[a] as u32,
            order[b] as u32,
            if clusters.largest { height } else { height * height },
        )
    })
}

struct Members<C> {
    centroids: Centroids<C>,
    points: Vec<f64>,
    /// How many rows each point stands for.
    weights: Vec<f64>,
    members: Vec<Vec<u32>>,
    /// Clusters with more members are better left to the matrix, whose pass is vectorised.
    large: usize,
    /// Complete linkage, or else average.
    largest: bool,
}

impl<C: Cost> Clusters for Members<C> {
    fn count(&self) -> usize {
        self.members.len()
    }

    fn effort(&self) -> usize {
        8 * self.centroids.effort()
    }

    fn nearest(&self, queries: &mut [Query]) {
        self.centroids.nearest(queries);
        // Between single points the bound is the cost, so such a guess is already the answer.
        let single = |cluster: u32| self.members[cluster as usize].len() == 1;
        let open: Vec<_> = (0..queries.len())
            .filter(|&at| !single(queries[at].cluster) || !single(queries[at].nearest))
            .collect();
        let (mut guesses, mut found) = (Vec::with_capacity(open.len()), Vec::new());
        vectorized!(|simd| for &at in &open {
            guesses.push(Query {
                cost: self.cost(simd, queries[at].cluster, queries[at].nearest),
                ..queries[at]
            });
        });
        self.centroids.index.within(&mut guesses, &mut found);
        vectorized!(|simd| for (at, other, bound) in found {
            let guess = &mut guesses[at as usize];
            if bound < guess.cost && other != queries[open[at as usize]].nearest {
                let cost = if single(guess.cluster) && single(other) {
                    bound
                } else {
                    self.cost(simd, guess.cluster, other)
                };
                if cost < guess.cost {
                    (guess.nearest, guess.cost) = (other, cost);
                }
            }
        });
        open.into_iter().zip(guesses).for_each(|(at, guess)| queries[at] = guess);
    }

    fn is_dear(&self, cluster: u32) -> bool {
        self.members[cluster as usize].len() > self.large
    }

    fn merge(&mut self, a: u32, b: u32) {
        self.centroids.merge(a, b);
        let [into, from] =
            self.members.get_disjoint_mut([a as usize, b as usize]).expect("two clusters");
        if into.len() < from.len() {
            std::mem::swap(into, from);
        }
        into.extend(std::mem::take(from));
    }

    fn settle(&mut self) {
        self.centroids.settle();
    }
}

impl<C: Cost> Members<C> {
    fn point(&self, point: u32) -> &[f64] {
        let columns = self.centroids.index.columns;
        &self.points[point as usize * columns..][..columns]
    }

    /// The linkage distance of two clusters, squared.
    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, a: u32, b: u32) -> f64 {
        let (lanes, mut total) = (lanes::<f64, S>(), 0.0);
        for &first in &self.members[a as usize] {
            let x = self.point(first);
            for &second in &self.members[b as usize] {
                let (y, mut squared, whole) = (self.point(second), 0.0, x.len() / lanes * lanes);
                if whole > 0 {
                    let mut sum = splat(simd, 0f64);
                    for at in (0..whole).step_by(lanes) {
                        let gap = load(simd, x, at) - load(simd, y, at);
                        sum = gap.mul_add(gap, sum);
                    }
                    squared = sum.reduce_sum();
                }
                x[whole..].iter().zip(&y[whole..]).for_each(|(x, y)| squared += (x - y) * (x - y));
                total = match self.largest {
                    true if squared > total => squared,
                    true => total,
                    false => {
                        total
                            + squared.sqrt()
                                * (self.weights[first as usize] * self.weights[second as usize])
                    }
                };
            }
        }
        if self.largest {
            total
        } else {
            (total / self.centroids.sizes[a as usize] / self.centroids.sizes[b as usize]).powi(2)
        }
    }

    /// The condensed matrix of the clusters in `order`: squared for complete linkage, else plain.
    fn matrix(&self, order: &[usize], progress: &dyn Progress) -> Result<Vec<f64>, Error> {
        let (mut cells, mut shares, mut owners, mut starts) =
            (Vec::with_capacity(self.points.len()), Vec::new(), Vec::new(), vec![0]);
        for (place, &cluster) in order.iter().enumerate() {
            for &point in &self.members[cluster] {
                cells.extend(self.point(point));
                shares.push(self.weights[point as usize] / self.centroids.sizes[cluster]);
                owners.push(place);
            }
            starts.push(shares.len());
        }
        let count = shares.len();
        let rows =
            ArrayView2::from_shape((count, cells.len() / count), &cells).expect("whole rows");
        let distances =
            if self.largest { Measure::SqEuclidean } else { Measure::Euclidean }.over(rows)?;
        drop(cells);

        let mut matrix = zeros(pair_count(order.len()))?;
        let mut rows = split_rows(&mut matrix, order.len());
        let (mut rest, mut next) = (&mut rows[..], 0);
        // A task is a run of clusters with enough points for a block.
        let tasks = std::iter::from_fn(|| {
            let first = next;
            next =
                starts.partition_point(|&start| start < starts[first] + BLOCK.0).min(order.len());
            Some((first, rest.split_off_mut(..next - first).filter(|rows| !rows.is_empty())?))
        });
        let (done, threads) = (AtomicUsize::new(0), parallel::threads_for(count * count));
        let mut team = vec![(vec![[0.0; BLOCK.1]; BLOCK.0], vec![0.0; BLOCK.1]); threads];
        parallel::try_share(&mut team, tasks, |(block, gathered), (first, rows)| {
            let own = starts[first]..starts[first + rows.len()];
            for from in (starts[first + 1]..count).step_by(BLOCK.1) {
                let others = from..count.min(from + BLOCK.1);
                for top in own.clone().step_by(BLOCK.0) {
                    let mut block: Vec<_> = block
                        .iter_mut()
                        .take(own.end - top)
                        .map(|row| &mut row[..others.len()])
                        .collect();
                    distances.block(top, others.clone(), &mut block);
                    for (point, row) in (top..).zip(block) {
                        self.gather(gathered, row, shares[point]);
                        let owner = owners[point];
                        if point + 1 == starts[owner + 1] {
                            let later = starts[owner + 1].max(from)..others.end;
                            if let Some(&lowest) = owners[..later.end].get(later.start) {
                                let spans = starts[lowest..]
                                    .windows(2)
                                    .map(|two| two[0].max(from)..two[1].min(later.end))
                                    .take_while(|span| !span.is_empty());
                                for (out, span) in
                                    rows[owner - first][lowest - owner - 1..].iter_mut().zip(spans)
                                {
                                    *out = self.reduce(
                                        *out,
                                        &gathered[span.start - from..span.end - from],
                                        &shares[span],
                                    );
                                }
                            }
                            gathered.fill(0.0);
                        }
                    }
                }
                progress.check(
                    Stage::Distances,
                    2.0 * done.fetch_add(own.len() * others.len(), Relaxed) as f64
                        / (count * count) as f64,
                )?;
            }
            Ok::<(), Error>(())
        })?;
        Ok(matrix)
    }

    /// Takes one member's distances into those of its cluster.
    fn gather(&self, gathered: &mut [f64], row: &[f64], share: f64) {
        let largest = self.largest;
        vectorized!(|_| for (total, &distance) in gathered.iter_mut().zip(row) {
            *total = if !largest {
                *total + share * distance
            } else if distance > *total {
                distance
            } else {
                *total
            };
        });
    }

    /// Takes a cluster's distances to another's members into its distance to that cluster.
    #[inline]
    fn reduce(&self, total: f64, gathered: &[f64], shares: &[f64]) -> f64 {
        match self.largest {
            true => gathered
                .iter()
                .fold(total, |total, &distance| if distance > total { distance } else { total }),
            false => gathered
                .iter()
                .zip(shares)
                .fold(total, |total, (distance, share)| total + distance * share),
        }
    }
}
