//! One pass over the distances from some items to others, on all threads.

use std::ops::Range;

use cladix_core::{Distances, Error, Meter, parallel};

/// A thread holds about so many distances at a time, in as many rows as fill a kernel's tiles.
const TASK_DISTANCES: usize = 1 << 20;
const FEWEST_ROWS: usize = 4;
const MOST_ROWS: usize = 48;

/// What `judge` makes of each of the first `items` and its distances to the `references`. A distance
/// that is undefined is NaN.
pub fn over<R: Send>(
    distances: &dyn Distances<f64>,
    items: usize,
    references: Range<usize>,
    meter: &Meter,
    judge: &(dyn Fn(usize, &mut [f64]) -> R + Sync),
) -> Result<Vec<R>, Error> {
    let width = references.len();
    let task_rows = (TASK_DISTANCES / width).clamp(FEWEST_ROWS, MOST_ROWS);
    let mut results: Vec<Option<R>> = (0..items).map(|_| None).collect();
    let mut blocks = vec![Vec::new(); parallel::threads_for(items * width * distances.cost())];
    let tasks = (0..).step_by(task_rows).zip(results.chunks_mut(task_rows));
    parallel::try_share(&mut blocks, tasks, |block: &mut Vec<f64>, (first, results)| {
        block.resize(results.len() * width, 0.0);
        let mut rows: Vec<_> = block.chunks_mut(width).collect();
        distances.block(first, references.clone(), &mut rows);
        for ((item, row), result) in (first..).zip(rows).zip(&mut *results) {
            *result = Some(judge(item, row));
        }
        meter.advance(results.len() * width)
    })?;
    Ok(results.into_iter().flatten().collect())
}
