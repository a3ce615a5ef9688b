//! The costs between clusters, from the distances between their members.

use std::ops::Range;

use cladix_core::{Block, Distances, vectorized};

use crate::lists::History;
use crate::{Error, Method};

/// Items in the rows and in the columns of a block of distances, which then fits the second cache.
const BLOCK: (usize, usize) = (48, 512);

/// The members of some clusters, one cluster after another. A cluster is known by its position.
pub struct Members {
    pub items: Vec<usize>,
    /// How much each counts in its cluster.
    shares: Vec<f64>,
    starts: Vec<usize>,
    /// Complete linkage, or else a mean.
    takes_largest: bool,
}

/// What a thread keeps between blocks.
#[derive(Clone, Default)]
pub struct Scratch {
    block: Block<f64>,
    /// From one cluster to some items, and then to their clusters.
    to_items: Vec<f64>,
    to_clusters: Vec<f64>,
}

impl Members {
    pub fn new(method: Method) -> Self {
        let takes_largest = method == Method::Complete;
        Self { items: Vec::new(), shares: Vec::new(), starts: vec![0], takes_largest }
    }

    pub fn of(history: &History, clusters: impl Iterator<Item = u32>) -> Self {
        let mut members = Self::new(history.method);
        for cluster in clusters {
            history.for_each_member(cluster, |item, share| members.add(item, share));
            members.close_cluster();
        }
        members
    }

    pub fn add(&mut self, item: u32, share: f64) {
        self.items.push(item as usize);
        self.shares.push(share);
    }

    /// Makes a cluster of the items that were added since the last.
    pub fn close_cluster(&mut self) {
        self.starts.push(self.items.len());
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where the members of these clusters are.
    pub fn places(&self, clusters: Range<usize>) -> Range<usize> {
        self.starts[clusters.start]..self.starts[clusters.end]
    }

    /// Cuts some `clusters` into runs with enough members for the rows of a block.
    pub fn runs(&self, clusters: Range<usize>) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let mut first = clusters.start;
        while first < clusters.end {
            let fitting = self.starts.partition_point(|&at| at <= self.starts[first] + BLOCK.0);
            let end = (fitting - 1).clamp(first + 1, clusters.end);
            runs.push(first..end);
            first = end;
        }
        runs
    }

    /// Gathers the `runs` from the `first` on into spans with enough members for the columns of a
    /// block. A span is a range of runs.
    pub fn spans(
        &self,
        runs: &[Range<usize>],
        mut first: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let enough = self.starts[runs.get(first)?.start] + BLOCK.1;
            let start = first;
            first += runs[first..].iter().take_while(|run| self.starts[run.start] < enough).count();
            Some(start..first)
        })
    }

    /// Tells `visit` each cluster of `rows` and its costs to all of `columns`. The `distances` are
    /// those of the members, in their order here.
    pub fn costs(
        &self,
        distances: &dyn Distances<f64>,
        rows: Range<usize>,
        columns: Range<usize>,
        scratch: &mut Scratch,
        mut visit: impl FnMut(usize, &[f64]),
    ) -> Result<(), Error> {
        let Scratch { block, to_items, to_clusters } = scratch;
        let mut cluster = rows.start;
        let row_places = self.places(rows);
        let column_places = self.places(columns.clone());
        to_items.resize(column_places.len(), 0.0);
        for top in row_places.clone().step_by(BLOCK.0) {
            let places = top..row_places.end.min(top + BLOCK.0);
            let block = block.rectangle(distances, places.clone(), column_places.clone())?;
            for (place, row) in places.zip(block) {
                let members = self.places(cluster..cluster + 1);
                if members.len() > 1 {
                    self.gather(to_items, row, place, place == members.start);
                }
                if place + 1 == members.end {
                    let to_items = if members.len() > 1 { &to_items[..] } else { row };
                    visit(cluster, self.reduce(to_items, columns.clone(), to_clusters));
                    cluster += 1;
                }
            }
        }
        Ok(())
    }

    /// Takes the distances of the member at `place` into those of its cluster.
    fn gather(&self, totals: &mut [f64], distances: &[f64], place: usize, is_first: bool) {
        if is_first {
            totals.fill(0.0);
        }
        let share = self.shares[place];
        let pairs = totals.iter_mut().zip(distances);
        vectorized!(|_| if self.takes_largest {
            for (total, &distance) in pairs {
                *total = larger(*total, distance);
            }
        } else {
            for (total, &distance) in pairs {
                *total += share * distance;
            }
        });
    }

    /// A cluster's costs to the `columns`, from its costs to their members.
    fn reduce<'a>(
        &self,
        to_items: &'a [f64],
        columns: Range<usize>,
        to_clusters: &'a mut Vec<f64>,
    ) -> &'a [f64] {
        if to_items.len() == columns.len() {
            return to_items;
        }
        let first = self.starts[columns.start];
        let spans = self.starts[columns.start..=columns.end].windows(2);
        to_clusters.clear();
        to_clusters.extend(spans.map(|span| {
            let costs = to_items[span[0] - first..span[1] - first].iter();
            match self.takes_largest {
                true => costs.fold(0.0, |largest, &cost| larger(largest, cost)),
                false => costs.zip(&self.shares[span[0]..]).map(|(cost, share)| cost * share).sum(),
            }
        }));
        to_clusters
    }
}

/// Unlike `f64::max`, this is one instruction.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}
