//! The messages between a [`Spread`](super::Spread) and its replicas, each beside its reader.

use std::ops::Range;

use super::plan::{Against, Task};
use crate::lowest::Lowest;
use crate::screen::code::{Coding, Terms};
use crate::screen::panels::Panels;
use crate::screen::{Batch, Cost, Detail, Processor};

const COSTS: [Cost; 4] = [Cost::Squared, Cost::Ward, Cost::MeanSquare, Cost::OtherGroup];
/// A cluster's number and terms.
const HEAD: usize = 5;

/// The coding, and the numbers of the `live` clusters.
pub fn start(processor: &Processor, live: &[u32]) -> Vec<u32> {
    let Coding { detail, words, .. } = processor.coding();
    [&[u32::from(detail == Detail::Fine), words as u32, processor.count() as u32], live].concat()
}

/// A processor with a place for each live cluster, and nothing in any.
pub fn read_start(message: &[u32]) -> Processor {
    let ([is_fine, words, count], live) = split(message);
    let detail = if is_fine == 1 { Detail::Fine } else { Detail::Coarse };
    let mut panels = Panels::empty(live.len(), Coding::of_layout(detail, words as usize));
    for (place, &cluster) in live.iter().enumerate() {
        panels.write(place, cluster, Terms::GONE, std::iter::empty());
    }
    Processor::of_panels(panels, live.len(), count as usize)
}

/// Those of `clusters` that are gone, and then the others in full.
pub fn change(processor: &Processor, clusters: &[u32]) -> Vec<u32> {
    let gone: Vec<u32> =
        clusters.iter().copied().filter(|&cluster| processor.rounded(cluster).is_none()).collect();
    let mut message = [&[gone.len() as u32], &gone[..]].concat();
    for &cluster in clusters {
        if let Some((Terms { square, margin, scale, mark }, words)) = processor.rounded(cluster) {
            message.push(cluster);
            message.extend([square, margin, scale, mark].map(f32::to_bits));
            message.extend(words);
        }
    }
    message
}

pub fn apply_change(message: &[u32], processor: &mut Processor) {
    let ([gone], rest) = split(message);
    let (gone, rows) = rest.split_at(gone as usize);
    for row in rows.chunks_exact(HEAD + processor.coding().words) {
        let ([cluster, terms @ ..], words) = split::<HEAD>(row);
        let [square, margin, scale, mark] = terms.map(f32::from_bits);
        processor.overwrite(cluster, Terms { square, margin, scale, mark }, words.iter().copied());
    }
    processor.remove(gone);
}

/// A task, as its replica reads it.
pub struct Question {
    pub cost: Cost,
    pub targets: Range<u32>,
    /// If the queries are two groups that look only at each other, the length of the first.
    pub first_group: Option<usize>,
    pub queries: Vec<u32>,
    pub wishes: Vec<Lowest<u64>>,
}

/// What is to be compared, and then each query with the limit that it has `found` so far.
pub fn task(task: &Task, batch: &Batch, found: &[Lowest<u64>]) -> Vec<u32> {
    let (targets, first_group) = match &task.against {
        Against::Targets(targets) => (targets, 0),
        Against::Queries(_) => (&batch.targets, task.queries.len() as u32),
    };
    let cost = COSTS.iter().position(|&cost| cost == batch.cost).expect("all are listed");
    let keep = u32::try_from(batch.keep).unwrap_or(u32::MAX);
    let mut message = vec![cost as u32, keep, targets.start, targets.end, first_group];
    for position in task.positions() {
        message.push(batch.queries[position]);
        message.extend(halves(found[position].limit));
    }
    message
}

pub fn read_task(message: &[u32]) -> Question {
    let ([cost, keep, start, end, first_group], rest) = split(message);
    let queries = rest.as_chunks::<3>().0;
    let wish =
        |&[_, high, low]: &[u32; 3]| Lowest::of(Vec::new(), whole([high, low]), keep as usize);
    Question {
        cost: COSTS[cost as usize],
        targets: start..end,
        first_group: (first_group > 0).then_some(first_group as usize),
        queries: queries.iter().map(|&[query, ..]| query).collect(),
        wishes: queries.iter().map(wish).collect(),
    }
}

/// For each query the number of its keys, its limit, and its keys.
pub fn answer(found: &[Lowest<u64>]) -> Vec<u32> {
    let mut message = Vec::new();
    for Lowest { keys, limit, .. } in found {
        message.push(keys.len() as u32);
        message.extend([limit].into_iter().chain(keys).flat_map(|&key| halves(key)));
    }
    message
}

pub fn read_answer(mut message: &[u32], keep: usize) -> impl Iterator<Item = Lowest<u64>> {
    std::iter::from_fn(move || {
        let (&[count, high, low], rest) = message.split_first_chunk()?;
        let keys;
        (keys, message) = rest.split_at(2 * count as usize);
        Some(Lowest::of(
            keys.as_chunks().0.iter().copied().map(whole).collect(),
            whole([high, low]),
            keep,
        ))
    })
}

fn split<const N: usize>(message: &[u32]) -> ([u32; N], &[u32]) {
    let (head, rest) = message.split_first_chunk().expect("a whole message");
    (*head, rest)
}

fn halves(key: u64) -> [u32; 2] {
    [(key >> 32) as u32, key as u32]
}

fn whole([high, low]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
