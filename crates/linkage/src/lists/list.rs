//! One cluster's candidates, and how they follow the merges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::History;
use crate::rule::Pair;
use crate::{Error, Method, NONE, Rule};

/// Stands for a cluster of any size.
const HUGE_SIZE: f64 = 1e15;

/// Whatever is not a candidate, and has taken none in, costs at least the radius.
#[derive(Clone, Debug, Default)]
pub struct List {
    /// In ascending order of their nodes.
    pub candidates: Vec<Candidate>,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub node: u32,
    /// If not, the cost is a lower bound.
    pub is_exact: bool,
    pub cost: f64,
}

/// Writes the exact cost of each of some candidates.
pub type Measurer<'a> = &'a mut dyn FnMut(&mut [Candidate]) -> Result<(), Error>;

impl List {
    /// The cheapest candidate that is known exactly. Equals go as in [`crate::lowest`].
    pub fn best(&self, node: u32) -> Option<Candidate> {
        let exact = self.candidates.iter().filter(|candidate| candidate.is_exact);
        exact.min_by_key(|candidate| (candidate.cost.to_bits(), candidate.node ^ node)).copied()
    }

    /// No cluster costs less.
    pub fn floor(&self) -> f64 {
        self.candidates.iter().fold(self.radius, |floor, candidate| floor.min(candidate.cost))
    }

    /// The nearest to `node` of all clusters, if the list shows it. Candidates that may be the
    /// nearest are measured in the order of their bounds, `batch` at a time.
    pub fn nearest(
        &mut self,
        node: u32,
        batch: usize,
        measure: Measurer,
    ) -> Result<Option<Candidate>, Error> {
        let mut to_beat = self.best(node).map_or(f64::INFINITY, |best| best.cost);
        let may_win = |candidate: &&Candidate| {
            !candidate.is_exact && candidate.cost < to_beat && candidate.cost <= self.radius
        };
        let mut open: Vec<Candidate> = self.candidates.iter().filter(may_win).copied().collect();
        open.sort_unstable_by_key(|candidate| (candidate.cost.to_bits(), candidate.node));
        for batch in open.chunks_mut(batch) {
            let hopeful = batch.partition_point(|candidate| candidate.cost < to_beat);
            if hopeful == 0 {
                break;
            }
            measure(&mut batch[..hopeful])?;
            for &Candidate { node, cost, .. } in &batch[..hopeful] {
                let at = self.candidates.partition_point(|candidate| candidate.node < node);
                self.candidates[at] = Candidate { node, is_exact: true, cost };
                to_beat = to_beat.min(cost);
            }
        }
        Ok(self.best(node).filter(|best| best.cost <= self.radius))
    }

    /// Replaces the candidates that have merged by what they are now, under a reducible method.
    /// The list is that of a cluster of this `size`, which is now all or half of `node`.
    ///
    /// After so many `steps` for each candidate the rest leap to their roots. A cluster that takes in
    /// one item at a time would otherwise cost every list its whole history.
    pub fn follow(&mut self, history: &History, node: u32, size: f64, steps: usize) {
        let has_merged = |candidate: &mut Candidate| history.parent(candidate.node) != NONE;
        let merged = self.candidates.extract_if(.., has_merged);
        let mut rising: BinaryHeap<Rising> = merged.map(|to| Rising::new(to, history)).collect();
        // Merges are taken in their order, so that both halves of one are ready at once.
        for _ in 0..steps * (rising.len() + 4) {
            let Some(Rising { parent: Reverse(parent), candidate }) = rising.pop() else { return };
            let sibling = rising.peek_mut().filter(|next| next.parent.0 == parent);
            let sibling = sibling.map(|next| PeekMut::pop(next).candidate);
            if parent == node {
                continue;
            }
            let mut halves = [candidate, sibling.unwrap_or(self.outsider())];
            if history.children(parent)[1] == candidate.node {
                halves.reverse();
            }
            let whole = update(history.method, history.pair(parent), halves, parent, size);
            match history.parent(parent) {
                _ if !self.is_worth_keeping(whole) => {}
                NONE => self.candidates.push(whole),
                _ => rising.push(Rising::new(whole, history)),
            }
        }
        self.leap(rising.into_vec(), history, node);
    }

    /// A union costs no less than the cheaper of its parts.
    fn leap(&mut self, rising: Vec<Rising>, history: &History, node: u32) {
        let at_root = |Rising { candidate, .. }| Candidate {
            node: history.root(candidate.node),
            is_exact: false,
            cost: candidate.cost.min(self.radius),
        };
        let mut roots: Vec<Candidate> = rising.into_iter().map(at_root).collect();
        roots.sort_unstable_by_key(|root| (root.node, root.cost.to_bits()));
        roots.dedup_by_key(|root| root.node);
        self.candidates.extend(roots.into_iter().filter(|root| root.node != node));
    }

    /// The list of `node`, from those of its two halves, both up to date.
    pub fn union([first, second]: [Self; 2], history: &History, node: u32) -> Self {
        let pair = history.pair(node);
        let outsiders = [first.outsider(), second.outsider()];
        // Ward's update is monotonic in the size of the third cluster.
        let radius_for = |size| update(history.method, pair, outsiders, NONE, size).cost;
        let mut union = Self {
            candidates: Vec::with_capacity(first.candidates.len() + second.candidates.len()),
            radius: match first.radius.max(second.radius) {
                f64::INFINITY => f64::INFINITY,
                _ => radius_for(1.0).min(radius_for(HUGE_SIZE)),
            },
        };
        let mut sides = [first, second].map(|list| list.candidates.into_iter().peekable());
        while let Some(other) = sides.iter_mut().filter_map(|side| Some(side.peek()?.node)).min() {
            let mut take = |side: usize| {
                sides[side].next_if(|candidate| candidate.node == other).unwrap_or(outsiders[side])
            };
            let halves = [take(0), take(1)];
            let candidate = update(history.method, pair, halves, other, history.size(other));
            if union.is_worth_keeping(candidate) {
                union.candidates.push(candidate);
            }
        }
        union
    }

    /// Leaves the `most` cheapest candidates, and draws the radius in to suit.
    pub fn shorten(&mut self, most: usize, node: u32) {
        if self.candidates.len() <= most {
            return;
        }
        let key = |candidate: &Candidate| (candidate.cost.to_bits(), candidate.node ^ node);
        let mut keys: Vec<_> = self.candidates.iter().map(key).collect();
        let first_left_out = *keys.select_nth_unstable(most).1;
        self.radius = self.radius.min(f64::from_bits(first_left_out.0));
        self.candidates.retain(|candidate| key(candidate) < first_left_out);
        self.candidates.shrink_to_fit();
    }

    fn outsider(&self) -> Candidate {
        Candidate { node: NONE, is_exact: false, cost: self.radius }
    }

    /// A bound above the radius still tightens the bounds of later unions.
    fn is_worth_keeping(&self, candidate: Candidate) -> bool {
        candidate.is_exact || candidate.cost != self.radius
    }
}

/// No method's update falls as either half's cost grows, so it turns bounds into a bound.
#[inline]
fn update(
    method: Method,
    pair: Pair<f64>,
    [a, b]: [Candidate; 2],
    node: u32,
    size_other: f64,
) -> Candidate {
    let cost = method.update(pair.update(a.cost, b.cost, size_other));
    Candidate {
        node,
        is_exact: a.is_exact && b.is_exact,
        cost: if cost > 0.0 { cost } else { 0.0 },
    }
}

/// A candidate that has merged. The earliest merge is the greatest.
struct Rising {
    parent: Reverse<u32>,
    candidate: Candidate,
}

impl Rising {
    fn new(candidate: Candidate, history: &History) -> Self {
        Self { parent: Reverse(history.parent(candidate.node)), candidate }
    }
}

impl Ord for Rising {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.parent.cmp(&other.parent)
    }
}

impl PartialOrd for Rising {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Rising {
    fn eq(&self, other: &Self) -> bool {
        self.parent == other.parent
    }
}

impl Eq for Rising {}
