//! Which of the counted clades make the consensus.

use crate::nesting::Nesting;
use crate::spans::{Span, lowest_items};

/// Shares are compared in billionths, so that weights which are equal on paper stay so.
pub const WHOLE: u64 = 1_000_000_000;
/// Clades of equal support go by so many of their lowest items, and then by the first tree to have them.
const DECIDING_ITEMS: usize = 32;

/// A clade that has reached the cutoff.
#[derive(Clone, Copy)]
pub struct Candidate<V> {
    /// Of [`WHOLE`].
    pub share: u64,
    /// The first tree to have it, and where it stands there.
    pub witness: usize,
    pub span: Span,
    pub value: V,
}

/// Chooses among clades of so many `items`, with the order of the leaves in each witness.
pub struct Selection<'a> {
    pub items: usize,
    pub orders: &'a [Box<[u32]>],
}

impl Selection<'_> {
    /// The `candidates` that conflict with no other. None may have less than half of the weight.
    pub fn without_conflicts<V: Copy>(&self, candidates: Vec<Candidate<V>>) -> Nesting<V> {
        let (mut kept, halves): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|clade| 2 * clade.share > WHOLE);
        // Two halves that conflict share no tree, so just one of them is in the first.
        let (in_first, in_others): (Vec<_>, Vec<_>) =
            halves.into_iter().partition(|clade| clade.witness == 0);
        kept.extend(self.fitting(in_first.clone(), self.nested(in_others.clone())));
        kept.extend(self.fitting(in_others, self.nested(in_first)));
        self.nested(kept)
    }

    /// The `candidates` by falling support, each if it fits those before.
    pub fn greedy<V: Copy>(&self, candidates: Vec<Candidate<V>>) -> Nesting<V> {
        let (majority, mut others): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|clade| 2 * clade.share > WHOLE);
        let mut nesting = self.nested(majority);
        others.sort_unstable_by_key(|clade| (WHOLE - clade.share, clade.witness));
        for equal in others.chunk_by(|a, b| a.share == b.share) {
            if nesting.is_resolved() {
                break;
            }
            self.add(&mut nesting, &self.by_lowest_items(equal));
        }
        nesting
    }

    fn nested<V: Copy>(&self, mut compatible: Vec<Candidate<V>>) -> Nesting<V> {
        compatible.sort_unstable_by_key(|clade| clade.witness);
        let mut nesting = Nesting::new(self.items);
        self.add(&mut nesting, &compatible);
        nesting
    }

    /// The clades of one tree cannot conflict, so neighbours with the same witness go in together.
    fn add<V: Copy>(&self, nesting: &mut Nesting<V>, clades: &[Candidate<V>]) {
        for (order, spans, run) in self.runs(clades) {
            nesting.offer(order, &spans, |at| Some(run[at].value));
        }
    }

    fn fitting<V: Copy>(
        &self,
        mut clades: Vec<Candidate<V>>,
        mut rivals: Nesting<V>,
    ) -> Vec<Candidate<V>> {
        clades.sort_unstable_by_key(|clade| clade.witness);
        let mut fitting = Vec::new();
        for (order, spans, run) in self.runs(&clades) {
            rivals.offer(order, &spans, |at| {
                fitting.push(run[at]);
                None
            });
        }
        fitting
    }

    fn by_lowest_items<V: Copy>(&self, clades: &[Candidate<V>]) -> Vec<Candidate<V>> {
        let mut keyed = Vec::new();
        for (order, spans, run) in self.runs(clades) {
            keyed.extend(lowest_items(&spans, order, DECIDING_ITEMS).into_iter().zip(run));
        }
        keyed.sort_unstable_by(|a, b| (&a.0, a.1.witness).cmp(&(&b.0, b.1.witness)));
        keyed.into_iter().map(|(_, &clade)| clade).collect()
    }

    /// Each run of `clades` with one witness, after that tree's order and their spans in it.
    fn runs<'c, V>(
        &self,
        clades: &'c [Candidate<V>],
    ) -> impl Iterator<Item = (&[u32], Vec<Span>, &'c [Candidate<V>])> {
        clades.chunk_by(|a, b| a.witness == b.witness).map(|run| {
            (&*self.orders[run[0].witness], run.iter().map(|clade| clade.span).collect(), run)
        })
    }
}
