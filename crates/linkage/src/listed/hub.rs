//! A cluster with many ties that is searched again and again, as the centre of a star is.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::tie::{SparseRule, Tie};

/// Ties that are always up to date, so that finding the nearest takes no walk through them all.
#[derive(Default)]
pub struct Hub {
    /// By the present name of the other cluster.
    pub ties: FxHashMap<u32, Tie>,
    /// The bits of a bound on each tie's pull, which is positive, and its target.
    pulls: BinaryHeap<(u64, u32)>,
    /// The targets whose pull may have risen since the last search.
    changed: Vec<u32>,
}

impl Hub {
    pub fn add(&mut self, tie: Tie, rule: SparseRule) {
        self.ties.entry(tie.target).and_modify(|known| rule.add(known, tie)).or_insert(tie);
        self.changed.push(tie.target);
    }

    /// The tie of the greatest pull, if any has one above 0.
    pub fn strongest(&mut self, pull_of: impl Fn(Tie) -> f64) -> Option<Tie> {
        loop {
            if self.pulls.len() + self.changed.len() > 2 * self.ties.len() {
                self.pulls.clear();
                self.changed.clear();
                self.changed.extend(self.ties.keys());
            }
            for target in self.changed.drain(..) {
                let pull = self.ties.get(&target).map_or(0.0, |&tie| pull_of(tie));
                self.pulls.extend((pull > 0.0).then_some((pull.to_bits(), target)));
            }
            let &(bound, target) = self.pulls.peek()?;
            match self.ties.get(&target) {
                Some(&tie) if pull_of(tie).to_bits() == bound => return Some(tie),
                Some(_) => self.changed.push(target),
                None => {}
            }
            self.pulls.pop();
        }
    }
}
