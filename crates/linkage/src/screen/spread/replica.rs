use std::sync::RwLock;

use cladix_core::Silent;

use super::wire::{self, Question};
use crate::Error;
use crate::screen::Processor;
use crate::screen::processor::Search;

/// A worker's copy of the rounded centres, which its threads share. It can be made anew at any time.
#[derive(Debug)]
pub struct Replica {
    state: RwLock<State>,
}

#[derive(Debug)]
struct State {
    processor: Processor,
    /// The changes that it has taken in.
    changes: usize,
}

impl Replica {
    /// The replica of the message that [`Workers::restart`](super::Workers::restart) was given.
    pub fn new(start: &[u32]) -> Self {
        Self { state: RwLock::new(State { processor: wire::read_start(start), changes: 0 }) }
    }

    /// The answer to a `task`, given all the `changes` that were published before it.
    ///
    /// # Errors
    /// It has had later changes, and so the task is of a search that is over.
    pub fn answer(&self, changes: &[&[u32]], task: &[u32]) -> Result<Vec<u32>, Error> {
        self.catch_up(changes);
        let state = self.state.read().expect("no change has panicked");
        cladix_core::Error::check_count("changes", state.changes, changes.len())?;
        let Question { cost, targets, first_group, queries, wishes } = wire::read_task(task);
        let search = Search::new(&state.processor, &queries, wishes.into_iter(), targets, cost);
        match first_group {
            Some(length) => search.between_groups(length, &Silent)?,
            None => search.run(&Silent)?,
        }
        Ok(wire::answer(&search.finish(|_, lowest| lowest)))
    }

    fn catch_up(&self, changes: &[&[u32]]) {
        // Most tasks bring nothing new, and must not wait for the others to end.
        if self.state.read().expect("no change has panicked").changes >= changes.len() {
            return;
        }
        let mut state = self.state.write().expect("no change has panicked");
        for change in changes.iter().skip(state.changes) {
            wire::apply_change(change, &mut state.processor);
            state.changes += 1;
        }
    }
}
