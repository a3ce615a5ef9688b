//! One pass over all distances that sums them by cluster.
//!
//! A thread takes a stripe of items and runs all rows past it. A row adds to its own cluster's sums
//! for the whole stripe at once, so the work is vectorised whatever the order of the items.

use std::ops::Range;

use cladix_core::memory::Bytes;
use cladix_core::{
    Block, Distances, Error, Float, Partition, parallel, precompiled, unit_factor, vectorized,
};

use crate::Weights;

const STRIPE: usize = 256;
const BLOCK_ROWS: usize = 16;
/// Stripes held at a time for each thread.
const WAVE: usize = 8;
/// With many clusters fewer stripes are held, so that they take no more bytes than this.
const MOST_HELD: usize = 128 << 20;

/// What is known of the distances from one item to one cluster, after scaling by a power of two.
#[derive(Clone, Copy)]
pub struct Reach {
    pub sum: f64,
    pub squares: f64,
    pub least: f64,
    pub most: f64,
}

impl Reach {
    /// The reach to so many times as many items like these.
    pub fn times(self, factor: f64) -> Self {
        Self { sum: self.sum * factor, squares: self.squares * factor, ..self }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }
}

/// Which fields of a [`Reach`] are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Sums,
    All,
}

/// What a pass sums.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub partition: &'a Partition,
    pub weights: Weights<'a>,
    pub detail: Detail,
    /// If only so many of the first items are measured against, and only the others visited.
    pub references: Option<usize>,
}

impl<'a> Survey<'a> {
    pub fn of_all(partition: &'a Partition, weights: Weights<'a>, detail: Detail) -> Self {
        Self { partition, weights, detail, references: None }
    }
}

/// Takes an item, its cluster and its reach to every cluster.
type Visit<'a> = dyn FnMut(usize, usize, &[Reach]) + 'a;

/// Calls `visit` for each assigned item in turn.
pub fn sweep<T: Float>(
    distances: &dyn Distances<T>,
    survey: Survey,
    visit: &mut Visit,
) -> Result<(), Error> {
    type Sweep<T> = fn(&dyn Distances<T>, Survey, &mut Visit) -> Result<(), Error>;
    precompiled!(sweep_in_waves::<T> as Sweep<T>)(distances, survey, visit)
}

fn sweep_in_waves<T: Float>(
    distances: &dyn Distances<T>,
    survey: Survey,
    visit: &mut Visit,
) -> Result<(), Error> {
    let items = distances.items();
    let partition = survey.partition;
    Error::check_count("items in the partition", items, partition.items())?;
    survey.weights.check(items)?;
    let pass = Pass { distances, survey, factor: unit_factor(distances)? };
    let threads = parallel::threads_for(items * items * distances.cost());
    let firsts = (survey.references.unwrap_or(0)..items).step_by(STRIPE);
    let stripes: Vec<_> = firsts.map(|first| first..items.min(first + STRIPE)).collect();
    let stripe_bytes = size_of::<Reaches>() * partition.count().max(1);
    let held = (MOST_HELD / stripe_bytes).clamp(1, WAVE * threads);
    Bytes((held * stripe_bytes) as u128).check_available()?;
    let mut reach = Vec::new();
    for wave in stripes.chunks(held) {
        let results = parallel::map(threads, wave.iter().cloned(), |stripe| pass.over(stripe));
        for (stripe, result) in wave.iter().zip(results) {
            let by_cluster = result?;
            for item in stripe.clone() {
                let Some(cluster) = partition.cluster_of(item) else { continue };
                reach.clear();
                reach.extend(by_cluster.iter().map(|reaches| reaches.of(item - stripe.start)));
                visit(item, cluster, &reach);
            }
        }
    }
    Ok(())
}

struct Pass<'a, T> {
    distances: &'a dyn Distances<T>,
    survey: Survey<'a>,
    factor: f64,
}

impl<T: Float> Pass<'_, T> {
    /// The reaches of a `stripe` of items to each cluster.
    fn over(&self, stripe: Range<usize>) -> Result<Vec<Reaches>, Error> {
        let Survey { partition, weights, detail, references } = self.survey;
        let items = references.unwrap_or(self.distances.items());
        let mut by_cluster = vec![Reaches::NONE; partition.count()];
        let mut block = Block::default();
        for first in (0..items).step_by(BLOCK_ROWS) {
            let rows = first..items.min(first + BLOCK_ROWS);
            let rows = block.rectangle(self.distances, rows, stripe.clone())?;
            vectorized!(|_| for (item, row) in (first..).zip(&rows) {
                if let Some(cluster) = partition.cluster_of(item) {
                    by_cluster[cluster].add(row, self.factor, weights.of(item), detail);
                }
            });
        }
        Ok(by_cluster)
    }
}

/// The [`Reach`] of each item of a stripe to one cluster, field by field.
#[derive(Clone)]
struct Reaches {
    sums: [f64; STRIPE],
    squares: [f64; STRIPE],
    least: [f64; STRIPE],
    most: [f64; STRIPE],
}

impl Reaches {
    const NONE: Self = Self {
        sums: [0.0; STRIPE],
        squares: [0.0; STRIPE],
        least: [f64::INFINITY; STRIPE],
        most: [0.0; STRIPE],
    };

    fn of(&self, at: usize) -> Reach {
        Reach {
            sum: self.sums[at],
            squares: self.squares[at],
            least: self.least[at],
            most: self.most[at],
        }
    }

    /// Adds the distances from one of the cluster's members to the stripe.
    #[inline(always)]
    fn add<T: Float>(&mut self, row: &[T], factor: f64, weight: f64, detail: Detail) {
        let weighted = factor * weight;
        for (sum, distance) in self.sums.iter_mut().zip(row) {
            *sum += distance.widen() * weighted;
        }
        if detail == Detail::All {
            let extremes = self.least.iter_mut().zip(&mut self.most);
            for ((squares, (least, most)), distance) in
                self.squares.iter_mut().zip(extremes).zip(row)
            {
                let distance = distance.widen() * factor;
                *squares += distance * distance * weight;
                *least = if distance < *least { distance } else { *least };
                *most = if distance > *most { distance } else { *most };
            }
        }
    }
}
