//! One pass over all pairs of clusters, which leaves either their lists or their matrix.

use std::ops::Range;

use cladix_core::simd::*;
use cladix_core::{Distances, Meter, Progress, pair_count, parallel, split_rows, vectorized};

use super::members::{Members, Scratch};
use crate::Error;
use crate::lists::{Candidate, List};
use crate::lowest::{Board, Key, Lowest};

/// Clusters with the largest first, so that the many small ones have short rows.
pub struct Sweep<'a> {
    members: &'a Members,
    /// Of the members, in their order.
    distances: &'a dyn Distances<f64>,
    runs: Vec<Range<usize>>,
    /// The run of each cluster.
    run_of: Vec<usize>,
    /// Pairs among the runs before this one are passed over.
    first_new_run: usize,
}

impl<'a> Sweep<'a> {
    /// Goes over the pairs that are not among the first `known` clusters.
    pub fn new(members: &'a Members, distances: &'a dyn Distances<f64>, known: usize) -> Self {
        let mut runs = members.runs(0..known);
        let first_new_run = runs.len();
        runs.extend(members.runs(known..members.count()));
        let run_of = runs.iter().enumerate().flat_map(|(run, span)| span.clone().map(move |_| run));
        Self { members, distances, run_of: run_of.collect(), runs, first_new_run }
    }

    /// Writes the costs into the clusters' condensed `matrix`.
    pub fn fill(&self, matrix: &mut [f64], progress: &dyn Progress) -> Result<(), Error> {
        let mut rows = split_rows(matrix, self.members.count());
        let mut rest = &mut rows[..];
        let tasks =
            self.runs.iter().map(|run| rest.split_off_mut(..run.len()).expect("a row each"));
        let meter = self.meter(progress);
        parallel::try_share(&mut self.team(), tasks.enumerate(), |scratch, (run, rows)| {
            let clusters = self.runs[run].clone();
            for (_, columns) in self.columns_for(run) {
                let write = |cluster: usize, costs: &[f64]| {
                    let from = columns.start.max(cluster + 1);
                    let later = &costs[from - columns.start..];
                    let row = &mut rows[cluster - clusters.start];
                    row[from - cluster - 1..][..later.len()].copy_from_slice(later);
                };
                self.members.costs(
                    self.distances,
                    clusters.clone(),
                    columns.clone(),
                    scratch,
                    write,
                )?;
            }
            Ok(meter.advance(self.work(run))?)
        })
    }

    /// Each cluster's `keep` cheapest others, by their positions.
    pub fn lists(&self, keep: usize, progress: &dyn Progress) -> Result<Vec<List>, Error> {
        let wishes = |run: &Range<usize>| vec![Lowest::new(keep, f64::INFINITY); run.len()];
        let board = Board::new(self.runs.iter().map(wishes));
        let meter = self.meter(progress);
        let mut team = self.team();
        parallel::try_share(&mut team, 0..self.runs.len(), |scratch, run| {
            self.fill_lists(run, &board, scratch)?;
            Ok::<(), Error>(meter.advance(self.work(run))?)
        })?;
        Ok(board.finish(team.len(), |position, lowest| {
            let candidate = |key: &u128| Candidate {
                node: key.tie() ^ position as u32,
                is_exact: true,
                cost: key.cost(),
            };
            List {
                candidates: lowest.keys.iter().map(candidate).collect(),
                radius: lowest.limit.cost(),
            }
        }))
    }

    /// Offers the costs from a run to itself and to what follows, to both ends of each pair.
    fn fill_lists(
        &self,
        run: usize,
        board: &Board<u128>,
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        let clusters = self.runs[run].clone();
        let mut found = board.take(run);
        let mut limits = Vec::new();
        let mut posts = Vec::new();
        let mut by_run = Vec::new();
        for (later_runs, columns) in self.columns_for(run) {
            limits.clear();
            limits.resize(columns.len(), f64::NEG_INFINITY);
            for later in later_runs.clone() {
                board.read_limits(later, &mut limits[self.runs[later].start - columns.start..]);
            }
            let offer = |cluster: usize, costs: &[f64]| {
                let lowest = &mut found[cluster - clusters.start];
                let row = Row { cluster, first_column: columns.start, costs, limits: &limits };
                vectorized!(|simd| row.offer(simd, lowest, &mut posts));
            };
            self.members.costs(
                self.distances,
                clusters.clone(),
                columns.clone(),
                scratch,
                offer,
            )?;
            by_run.resize(by_run.len().max(later_runs.len()), Vec::new());
            for (column, key) in posts.drain(..) {
                let later = self.run_of[column];
                by_run[later - later_runs.start].push((column - self.runs[later].start, key));
            }
            for (later, posts) in later_runs.zip(&mut by_run) {
                board.post(later, posts.drain(..));
            }
        }
        board.put_back(run, found);
        Ok(())
    }

    /// The blocks of columns that a run goes over: its own clusters if it has several, and then the
    /// later runs. Each comes with the later runs that it holds.
    fn columns_for(&self, run: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let has_new_pairs = run >= self.first_new_run && self.runs[run].len() > 1;
        let itself = has_new_pairs.then(|| (0..0, self.runs[run].clone()));
        let later = self.members.spans(&self.runs, self.first_new_run.max(run + 1)).map(|span| {
            let columns = self.runs[span.start].start..self.runs[span.end - 1].end;
            (span, columns)
        });
        itself.into_iter().chain(later)
    }

    /// The pairs of items that a run goes over.
    fn work(&self, run: usize) -> usize {
        let places = self.members.places(self.runs[run].clone());
        let later = self.runs.get(self.first_new_run.max(run + 1));
        let first_column = later.map_or(self.members.count(), |later| later.start);
        places.len() * (1 + self.members.places(first_column..self.members.count()).len())
    }

    fn meter<'b>(&self, progress: &'b dyn Progress) -> Meter<'b> {
        Meter::new(progress, (0..self.runs.len()).map(|run| self.work(run)).sum())
    }

    fn team(&self) -> Vec<Scratch> {
        let pairs = pair_count(self.members.items.len()) as usize;
        vec![Scratch::default(); parallel::threads_for(pairs.saturating_mul(self.distances.cost()))]
    }
}

/// One cluster's costs to some columns, and the highest cost that each of those still wants.
struct Row<'a> {
    cluster: usize,
    first_column: usize,
    costs: &'a [f64],
    limits: &'a [f64],
}

impl Row<'_> {
    #[inline(always)]
    fn offer<S: Simd>(&self, simd: S, lowest: &mut Lowest<u128>, posts: &mut Vec<(usize, u128)>) {
        const STRIDE: usize = 16;
        let lanes = lanes::<f64, S>();
        let (costs, rest) = self.costs.as_chunks::<STRIDE>();
        for (stride, (costs, limits)) in
            costs.iter().zip(self.limits.as_chunks::<STRIDE>().0).enumerate()
        {
            let limit = lowest.limit.cost();
            let mut wanted = 0;
            for at in (0..STRIDE).step_by(lanes) {
                let limits = load(simd, limits, at).max(limit);
                wanted |= load(simd, costs, at).simd_le(limits).to_bitmask() << at;
            }
            while wanted != 0 {
                self.offer_one(stride * STRIDE + wanted.trailing_zeros() as usize, lowest, posts);
                wanted &= wanted - 1;
            }
        }
        for at in self.costs.len() - rest.len()..self.costs.len() {
            self.offer_one(at, lowest, posts);
        }
    }

    #[inline(always)]
    fn offer_one(&self, at: usize, lowest: &mut Lowest<u128>, posts: &mut Vec<(usize, u128)>) {
        let column = self.first_column + at;
        let key = Key::new(self.costs[at], (self.cluster ^ column) as u32);
        if column != self.cluster {
            lowest.offer(key);
        }
        if self.costs[at] <= self.limits[at] {
            posts.push((column, key));
        }
    }
}
