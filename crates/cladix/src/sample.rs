use cladix_consensus::Sampler;

use crate::{Estimate, Note, Prepared};

/// Above this many items, what needs all pairs is taken on a sample of half as many.
const MOST_FOR_ALL_PAIRS: usize = 25_000;

/// The items that stand for all, when those are too many to take every pair.
pub struct Sample {
    /// Ascending.
    pub rows: Vec<usize>,
    pub note: Note,
}

impl Sample {
    /// `None` if all the items can be taken. The draw depends only on their number and the seed.
    pub fn if_needed(prepared: &Prepared, what: Estimate) -> Option<Self> {
        let items = prepared.items();
        if items <= MOST_FOR_ALL_PAIRS {
            return None;
        }
        let size = MOST_FOR_ALL_PAIRS / 2;
        let seed = prepared.settings().seed;
        let mut rows = Sampler::new(seed, u64::MAX).distinct(size, items);
        rows.sort_unstable();
        Some(Self { rows, note: Note::Sampled { what, size, items, seed } })
    }
}
