//! Clades of one tree, each as a stretch of that tree's leaves.

use std::cmp::Reverse;

/// The places of a clade's items in the order of a tree's leaves.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn size(self) -> usize {
        (self.end - self.start) as usize
    }

    /// The items of `order` that this has and a span `inside` it lacks.
    pub fn beyond(self, inside: Option<Self>, order: &[u32]) -> impl Iterator<Item = u32> {
        let inside = inside.unwrap_or(Self { start: self.end, end: self.end });
        let before = &order[self.start as usize..inside.start as usize];
        let after = &order[inside.end as usize..self.end as usize];
        before.iter().chain(after).copied()
    }
}

/// The places in `spans`, of which any two are nested or apart, as chains from the smallest span up.
///
/// Each span continues the chain of the largest one inside it. So an item enters at most log n chains,
/// and whoever follows them item by item takes no longer on a ladder than on a balanced tree.
pub fn chains(spans: &[Span]) -> Vec<Vec<usize>> {
    let mut inner_first: Vec<_> = (0..spans.len()).collect();
    inner_first.sort_unstable_by_key(|&at| (spans[at].end, Reverse(spans[at].start)));
    let top = |chain: &Vec<usize>| spans[chain[chain.len() - 1]];
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut finished = Vec::new();
    for at in inner_first {
        let outside = open.partition_point(|chain| top(chain).start < spans[at].start);
        let mut inside = open.split_off(outside);
        inside.sort_unstable_by_key(|chain| top(chain).size());
        let mut chain = inside.pop().unwrap_or_default();
        chain.push(at);
        open.push(chain);
        finished.append(&mut inside);
    }
    finished.append(&mut open);
    finished
}

/// Up to so many of the lowest items of each span, ascending.
pub fn lowest_items(spans: &[Span], order: &[u32], most: usize) -> Vec<Vec<u32>> {
    let mut lowest = vec![Vec::new(); spans.len()];
    for chain in chains(spans) {
        let mut items = Vec::new();
        let mut inside = None;
        for at in chain {
            items.extend(spans[at].beyond(inside, order));
            items.sort_unstable();
            items.truncate(most);
            lowest[at].clone_from(&items);
            inside = Some(spans[at]);
        }
    }
    lowest
}
