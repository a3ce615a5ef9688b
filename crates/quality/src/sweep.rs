//! One pass over all distances that sums them by cluster.
//!
//! A thread takes a stripe of items and runs all rows past it. A row adds to its own cluster's sums
//! for the whole stripe at once, so the work is vectorised whatever the order of the items.

use std::ops::Range;

use cladix_core::{Block, Distances, Error, Float, Partition, parallel, unit_factor, vectorized};

const STRIPE: usize = 256;
const BLOCK_ROWS: usize = 16;
/// Stripes held at a time for each thread.
const WAVE: usize = 8;

/// What is known of the distances from one item to one cluster, after scaling by a power of two.
#[derive(Clone, Copy)]
pub struct Reach {
    pub sum: f64,
    pub squares: f64,
    pub least: f64,
    pub most: f64,
}

impl Reach {
    pub const NONE: Self = Self { sum: 0.0, squares: 0.0, least: f64::INFINITY, most: 0.0 };

    pub fn join(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }
}

/// The fields of [`Reach`] for a stripe.
#[derive(Clone)]
struct Stripe([[f64; STRIPE]; 4]);

/// Calls `visit` for each item in turn with its reach to each cluster. Unless `full`, only sums are kept.
pub fn sweep<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
    full: bool,
    mut visit: impl FnMut(usize, &[Reach]),
) -> Result<(), Error> {
    let items = distances.items();
    Error::check_count("items in the partition", items, partition.clusters().len())?;
    let (factor, threads) =
        (unit_factor(distances)?, parallel::threads_for(items * items * distances.cost()));
    let stripe = |others: Range<usize>| {
        let mut stripes = vec![
            Stripe([0.0, 0.0, f64::INFINITY, 0.0].map(|start| [start; STRIPE]));
            partition.count()
        ];
        let mut block = Block::default();
        for first in (0..items).step_by(BLOCK_ROWS) {
            let rows =
                block.rectangle(distances, first..items.min(first + BLOCK_ROWS), others.clone())?;
            vectorized!(
                |_| for (row, &cluster) in rows.iter().zip(&partition.clusters()[first..]) {
                    stripes[cluster].add(row, factor, full);
                }
            );
        }
        Ok::<_, Error>((others, stripes))
    };
    let mut reach = vec![Reach::NONE; partition.count()];
    for start in (0..items).step_by(STRIPE * WAVE * threads) {
        let wave = (start..items)
            .step_by(STRIPE)
            .take(WAVE * threads)
            .map(|first| first..items.min(first + STRIPE));
        for result in parallel::map(threads, wave, stripe) {
            let (others, stripes) = result?;
            for (at, item) in others.enumerate() {
                for (reach, Stripe([sum, squares, least, most])) in reach.iter_mut().zip(&stripes) {
                    *reach = Reach {
                        sum: sum[at],
                        squares: squares[at],
                        least: least[at],
                        most: most[at],
                    };
                }
                visit(item, &reach);
            }
        }
    }
    Ok(())
}

impl Stripe {
    #[inline(always)]
    fn add<T: Float>(&mut self, row: &[T], factor: f64, full: bool) {
        let [sums, squares, least, most] = &mut self.0;
        for (sum, distance) in sums.iter_mut().zip(row) {
            *sum += distance.widen() * factor;
        }
        if full {
            for (((squares, least), most), distance) in
                squares.iter_mut().zip(least).zip(most).zip(row)
            {
                let distance = distance.widen() * factor;
                *squares += distance * distance;
                *least = if distance < *least { distance } else { *least };
                *most = if distance > *most { distance } else { *most };
            }
        }
    }
}
