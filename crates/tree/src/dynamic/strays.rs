//! The second stage: items between clusters go to the nearest one of their fork, by mean distance.
//!
//! They must be nearer to it than the top of the range of heights, or else than its own outermost
//! member is. Clusters are measured as the first stage left them, so the order does not matter.

use std::ops::Range;

use cladix_core::{Block, Distances, Partition, Stage, parallel, simd};

use super::branches::{Fork, Strays};
use crate::{Basis, Error};

/// The rows and columns of a block of distances, which then stays in the cache.
const BLOCK: (usize, usize) = (32, 512);

pub fn place(
    fork: &Fork,
    top: f64,
    distances: &dyn Distances<f64>,
    basis: &Basis,
) -> Result<Partition, Error> {
    let mut numbers = vec![Partition::UNASSIGNED; distances.items()];
    for (cluster, items) in fork.clusters.iter().enumerate() {
        for &item in items {
            numbers[item] = cluster;
        }
    }
    if fork.strays.is_empty() {
        return Ok(Partition::from_numbers(numbers));
    }
    let groups = fork.clusters.iter().chain(fork.strays.iter().map(|strays| &strays.items));
    let rows: Vec<usize> = groups.clone().flatten().copied().collect();
    let mut starts = vec![0];
    for group in groups {
        starts.push(starts[starts.len() - 1] + group.len());
    }
    let ranks = Ranks {
        distances: &*distances.subset(&rows)?,
        weights: rows.iter().map(|&item| basis.weight(item)).collect(),
        rows: &rows,
        starts,
        basis,
    };
    let mut diameters = vec![None; fork.clusters.len()];
    for (strays, (cluster, distance)) in fork.strays.iter().zip(ranks.nearest_clusters(fork)?) {
        if distance >= top && diameters[cluster].is_none() {
            diameters[cluster] = Some(ranks.diameter(cluster)?);
        }
        if distance < top.max(diameters[cluster].unwrap_or(top)) {
            for &item in &strays.items {
                numbers[item] = cluster;
            }
        }
    }
    Ok(Partition::from_numbers(numbers))
}

/// The items group by group: first the clusters, and then the strays.
struct Ranks<'a> {
    distances: &'a dyn Distances<f64>,
    weights: Vec<f64>,
    /// The item at each place.
    rows: &'a [usize],
    /// The first place of each group, and the end of the last.
    starts: Vec<usize>,
    basis: &'a Basis<'a>,
}

impl Ranks<'_> {
    fn places(&self, groups: Range<usize>) -> Range<usize> {
        self.starts[groups.start]..self.starts[groups.end]
    }

    fn size(&self, group: usize) -> f64 {
        self.weights[self.places(group..group + 1)].iter().sum()
    }

    /// For each group of strays, the nearest cluster that it may go to, and how far that is.
    fn nearest_clusters(&self, fork: &Fork) -> Result<Vec<(usize, f64)>, Error> {
        let sizes: Vec<f64> = (0..fork.clusters.len()).map(|group| self.size(group)).collect();
        let mut tasks = Vec::new();
        let mut first = fork.clusters.len();
        let mut pairs = 0;
        let share_a_fork = |a: &Strays, b: &Strays| a.clusters == b.clusters;
        for strays in fork.strays.chunk_by(share_a_fork).flat_map(|all| all.chunks(BLOCK.0)) {
            let groups = first..first + strays.len();
            let clusters = strays[0].clusters.clone();
            first = groups.end;
            pairs += self.places(groups.clone()).len() * self.places(clusters.clone()).len();
            tasks.push((groups, clusters, pairs));
        }
        let mut nearest = vec![(0, 0.0); fork.strays.len()];
        let mut rest = &mut nearest[..];
        let tasks = tasks.into_iter().map(move |task| {
            (rest.split_off_mut(..task.0.len()).expect("a place for each group"), task)
        });
        let threads = parallel::threads_for(pairs.saturating_mul(self.distances.cost()));
        let mut team = vec![Block::default(); threads];
        parallel::try_share(&mut team, tasks, |block, (nearest, (groups, clusters, done))| {
            let totals = self.totals_of_groups(groups.clone(), clusters.clone(), block)?;
            for ((group, totals), nearest) in groups.zip(totals.chunks(clusters.len())).zip(nearest)
            {
                let size = self.size(group);
                let mean = |(cluster, total)| (cluster, total / (size * sizes[cluster]));
                let means = clusters.clone().zip(totals.iter().copied()).map(mean);
                *nearest = means
                    .min_by(|a: &(usize, f64), b| a.1.total_cmp(&b.1))
                    .expect("a fork has clusters");
            }
            Ok::<(), Error>(
                self.basis.progress.check(Stage::Distances, done as f64 / pairs as f64)?,
            )
        })?;
        Ok(nearest)
    }

    /// The weighted sum of the distances from each of `groups` to each of `clusters`.
    fn totals_of_groups(
        &self,
        groups: Range<usize>,
        clusters: Range<usize>,
        block: &mut Block<f64>,
    ) -> Result<Vec<f64>, Error> {
        let mut totals = vec![0.0; groups.len() * clusters.len()];
        let ends = &self.starts[groups.start + 1..=groups.end];
        self.add_up(self.places(groups), clusters.clone(), block, |place, cluster, sum| {
            let group = ends.partition_point(|&end| end <= place);
            totals[group * clusters.len() + cluster - clusters.start] += self.weights[place] * sum;
        })?;
        Ok(totals)
    }

    /// The greatest mean distance from a member of `cluster` to the others.
    fn diameter(&self, cluster: usize) -> Result<f64, Error> {
        let places = self.places(cluster..cluster + 1);
        let mut totals = vec![0.0; places.len()];
        let steps = (places.len() * places.len()).saturating_mul(self.distances.cost());
        let mut team = vec![Block::default(); parallel::threads_for(steps)];
        let tasks = places.step_by(BLOCK.0).zip(totals.chunks_mut(BLOCK.0));
        parallel::try_share(&mut team, tasks, |block, (first, totals)| {
            self.basis.progress.check(Stage::Distances, 1.0)?;
            self.add_up(
                first..first + totals.len(),
                cluster..cluster + 1,
                block,
                |place, _, sum| {
                    totals[place - first] += sum;
                },
            )
        })?;
        Ok(totals.into_iter().fold(0.0, f64::max) / (self.size(cluster) - 1.0))
    }

    /// Tells `add` the weighted sums of distances from each of `places` to each of `clusters`, in
    /// parts and always in the same order.
    fn add_up(
        &self,
        places: Range<usize>,
        clusters: Range<usize>,
        block: &mut Block<f64>,
        mut add: impl FnMut(usize, usize, f64),
    ) -> Result<(), Error> {
        for places in parts(places, BLOCK.0) {
            for columns in parts(self.places(clusters.clone()), BLOCK.1) {
                let rectangle = block.rectangle(self.distances, places.clone(), columns.clone());
                let rectangle = rectangle.map_err(|error| self.with_items(error))?;
                let first = self.starts.partition_point(|&start| start <= columns.start) - 1;
                for cluster in (first..).take_while(|&cluster| self.starts[cluster] < columns.end) {
                    let from = self.starts[cluster].max(columns.start);
                    let weights = &self.weights[from..self.starts[cluster + 1].min(columns.end)];
                    for (place, row) in places.clone().zip(&rectangle) {
                        add(place, cluster, simd::dot(weights, &row[from - columns.start..]));
                    }
                }
            }
        }
        Ok(())
    }

    /// An error about places, as one about the items there.
    fn with_items(&self, mut error: cladix_core::Error) -> cladix_core::Error {
        if let cladix_core::Error::BadDistance { rows, .. } = &mut error {
            *rows = (self.rows[rows.0], self.rows[rows.1]);
        }
        error
    }
}

fn parts(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}
