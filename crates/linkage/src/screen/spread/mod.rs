//! A screen whose large searches are done by other processes, perhaps on other machines.
//!
//! Each worker keeps a [`Replica`] of the rounded centres. It gets them once, and after that only those
//! that merges have changed. A task names queries and targets, and its answer holds only lists. The
//! arithmetic is the [`Processor`]'s, so the lists are too, bit for bit.

mod plan;
mod replica;
mod wire;

use std::collections::HashMap;
use std::sync::Mutex;

use cladix_core::{Meter, Progress};

use super::processor::shortlist;
use super::{Batch, Detail, Processor, Screen, Shortlist, Sites};
use crate::Error;
use crate::lowest::Lowest;
pub use replica::Replica;

/// A search of fewer products than this, about a tenth of a second, is not worth sending away: Dask
/// takes a hundredth for each task. It makes two tasks.
const FEWEST_PRODUCTS: usize = 40_000_000_000;
/// The tasks that are out for each thread of the workers, so that none waits for its next.
const TASKS_PER_THREAD: usize = 2;
/// The centres go in about so many messages, unless those would be small.
const MESSAGES: usize = 16;
const FEWEST_WORDS: usize = 1 << 20;

/// What carries the messages of a [`Spread`]. They are opaque, and hold for one release of this crate.
/// Scheduling and retries are the implementer's: a task may run anywhere, and any number of times.
pub trait Workers: Send {
    /// How many tasks can run at once.
    fn threads(&mut self) -> Result<usize, Error>;

    /// Forgets every earlier message. From now on a [`Replica`] is made from this one.
    fn restart(&mut self, start: Vec<u32>) -> Result<(), Error>;

    /// Adds to the changes that [`Replica::answer`] is to be given.
    fn publish(&mut self, change: Vec<u32>) -> Result<(), Error>;

    /// Has some replica answer a `task`, whose `number` comes back with the answer.
    fn submit(&mut self, number: usize, task: Vec<u32>) -> Result<(), Error>;

    /// The next answer, if one comes within about a tenth of a second.
    fn receive(&mut self) -> Result<Option<(usize, Vec<u32>)>, Error>;
}

/// The [`Screen`] that shares its large searches out among some [`Workers`].
#[derive(Debug)]
pub struct Spread<W> {
    processor: Processor,
    fewest_products: usize,
    remote: Mutex<Remote<W>>,
}

#[derive(Debug)]
struct Remote<W> {
    workers: W,
    /// The clusters that have changed since the workers heard, unless they have yet to hear of any.
    unsent: Option<Vec<u32>>,
}

impl<W: Workers> Spread<W> {
    /// A screen on these `workers`.
    pub fn new(workers: W) -> Self {
        let remote = Mutex::new(Remote { workers, unsent: None });
        Self { processor: Processor::default(), fewest_products: FEWEST_PRODUCTS, remote }
    }

    /// Sends away every search of at least so many queries × targets × columns. It changes only the time.
    #[must_use]
    pub fn with_fewest_products(self, fewest_products: usize) -> Self {
        Self { fewest_products, ..self }
    }

    /// The workers again.
    pub fn into_workers(self) -> W {
        self.remote.into_inner().expect("no search has panicked").workers
    }

    fn unsent(&mut self) -> &mut Option<Vec<u32>> {
        &mut self.remote.get_mut().expect("no search has panicked").unsent
    }
}

impl<W: Workers> Screen for Spread<W> {
    fn load(&mut self, sites: &Sites, detail: Detail) -> Result<(), Error> {
        *self.unsent() = None;
        self.processor.load(sites, detail)
    }

    fn update(&mut self, sites: &Sites, changed: &[u32]) -> Result<(), Error> {
        if let Some(unsent) = self.unsent() {
            unsent.extend(changed);
        }
        self.processor.update(sites, changed)
    }

    fn search(&self, batch: &Batch, progress: &dyn Progress) -> Result<Vec<Shortlist>, Error> {
        let processor = &self.processor;
        if plan::products(processor, batch) < self.fewest_products {
            return processor.search(batch, progress);
        }
        let mut remote = self.remote.lock().expect("no search has panicked");
        remote.catch_up(processor)?;
        let found = remote.search(processor, batch, self.fewest_products / 2, progress)?;
        let lists = batch.queries.iter().zip(found);
        Ok(lists.map(|(&query, lowest)| shortlist(query, lowest, processor.coding())).collect())
    }
}

impl<W: Workers> Remote<W> {
    /// Publishes what the workers do not know yet.
    fn catch_up(&mut self, processor: &Processor) -> Result<(), Error> {
        let mut changed = match self.unsent.replace(Vec::new()) {
            Some(changed) => changed,
            None => {
                let live = processor.live();
                self.workers.restart(wire::start(processor, &live))?;
                live
            }
        };
        changed.sort_unstable();
        changed.dedup();
        let at_a_time =
            changed.len().div_ceil(MESSAGES).max(FEWEST_WORDS.div_ceil(processor.coding().words));
        changed
            .chunks(at_a_time)
            .try_for_each(|clusters| self.workers.publish(wire::change(processor, clusters)))
    }

    /// Each task is told what its queries have found by then, and so answers with less and less.
    fn search(
        &mut self,
        processor: &Processor,
        batch: &Batch,
        fewest_products: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Lowest<u64>>, Error> {
        let threads = self.workers.threads()?.max(1);
        let tasks = plan::tasks(processor, batch, threads, fewest_products);
        let meter = Meter::new(progress, tasks.len());
        let mut found: Vec<_> = processor.wishes(batch).collect();
        let mut waiting = tasks.iter().enumerate();
        let mut out = HashMap::new();
        loop {
            for (number, task) in waiting.by_ref().take(TASKS_PER_THREAD * threads - out.len()) {
                self.workers.submit(number, wire::task(task, batch, &found))?;
                out.insert(number, task);
            }
            if out.is_empty() {
                return Ok(found);
            }
            let Some((number, answer)) = self.workers.receive()? else {
                meter.advance(0)?;
                continue;
            };
            let task = out.remove(&number).expect("each task is answered once");
            for (position, lowest) in task.positions().zip(wire::read_answer(&answer, batch.keep)) {
                found[position].absorb(lowest);
                found[position].settle();
            }
            meter.advance(1)?;
        }
    }
}
