//! Cuts a search into tasks of seconds, whose answers are in proportion to their sides.

use std::ops::Range;

use crate::screen::tile::BLOCK;
use crate::screen::{Batch, Processor};

/// The products of the largest task, which one thread makes in a few seconds.
const MOST_PRODUCTS: usize = 600_000_000_000;
/// Beyond this many queries on a side, an answer is too large for one message.
const LONGEST_SIDE: usize = 100_000;
/// With fewer tasks for each thread, too many would idle at the end.
const TASKS_PER_THREAD: usize = 6;

/// Queries go by their positions in the batch.
pub struct Task {
    pub queries: Range<usize>,
    pub against: Against,
}

pub enum Against {
    /// These clusters.
    Targets(Range<u32>),
    /// These later queries, which get lists too.
    Queries(Range<usize>),
}

impl Task {
    /// The queries that get lists.
    pub fn positions(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let later = match &self.against {
            Against::Queries(later) => later.clone(),
            Against::Targets(_) => 0..0,
        };
        self.queries.clone().chain(later)
    }
}

/// Queries × targets × columns, at most.
pub fn products(processor: &Processor, batch: &Batch) -> usize {
    (batch.queries.len() * products_per_pair(processor)).saturating_mul(processor.live_count())
}

/// A word takes as long as four products of bytes, and the rest of a bound as ten words.
fn products_per_pair(processor: &Processor) -> usize {
    4 * (processor.coding().words + 10)
}

/// The tasks of a search, for workers of so many `threads` in all. Each has the `fewest_products` or so.
pub fn tasks(
    processor: &Processor,
    batch: &Batch,
    threads: usize,
    fewest_products: usize,
) -> Vec<Task> {
    let mut targets = processor.live();
    targets.retain(|target| batch.targets.contains(target));
    let is_mutual = batch.queries == targets;
    let pairs = batch.queries.len() * targets.len() / if is_mutual { 2 } else { 1 };
    let per_pair = products_per_pair(processor);
    let count = task_count(pairs.saturating_mul(per_pair) / fewest_products.max(1), threads);
    let pairs_per_task = pairs.div_ceil(count).min(MOST_PRODUCTS / per_pair);
    let side = pairs_per_task.isqrt().clamp(1, LONGEST_SIDE);
    let groups = groups(batch.queries.len(), side);
    if is_mutual {
        mutual(&groups, &targets)
    } else {
        let runs = pairs.div_ceil(pairs_per_task.max(1)).div_ceil(groups.len().max(1));
        let run = targets.len().div_ceil(runs.max(1)).max(BLOCK);
        one_way(&groups, targets.chunks(run))
    }
}

/// The number of tasks for work that would make so many of the `smallest`.
fn task_count(smallest: usize, threads: usize) -> usize {
    // Tasks are handed out one at a time, so beyond this that takes longer than a further one saves.
    let worthwhile = smallest.min(2 * smallest.isqrt());
    match worthwhile.clamp(1, TASKS_PER_THREAD * threads) {
        few if few < threads => few,
        many => many / threads * threads,
    }
}

/// Even groups of about `side` queries, each but the last a whole number of blocks.
fn groups(queries: usize, side: usize) -> Vec<Range<usize>> {
    let length = queries.div_ceil(queries.div_ceil(side).max(1)).next_multiple_of(BLOCK).max(BLOCK);
    (0..queries).step_by(length).map(|first| first..queries.min(first + length)).collect()
}

/// Each pair once. Every group has its turn in each round, so that all limits fall together.
fn mutual(groups: &[Range<usize>], clusters: &[u32]) -> Vec<Task> {
    let within = groups
        .iter()
        .map(|group| Task { queries: group.clone(), against: span(&clusters[group.clone()]) });
    let pairs = (1..groups.len()).flat_map(|gap| groups.iter().zip(&groups[gap..]));
    let between = pairs.map(|(first, later)| Task {
        queries: first.clone(),
        against: Against::Queries(later.clone()),
    });
    within.chain(between).collect()
}

fn one_way<'a>(groups: &[Range<usize>], runs: impl Iterator<Item = &'a [u32]>) -> Vec<Task> {
    runs.flat_map(|run| {
        groups.iter().map(|group| Task { queries: group.clone(), against: span(run) })
    })
    .collect()
}

/// From the first to the last of some ascending `clusters`.
fn span(clusters: &[u32]) -> Against {
    Against::Targets(clusters[0]..clusters[clusters.len() - 1] + 1)
}
