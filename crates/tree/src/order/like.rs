//! The order nearest to a given list. Turning a node changes only the pairs with one item on each
//! side, so each node is decided alone, by counting those of its pairs that the list has reversed.

use crate::{Error, NodeId, Tree};

/// A sorting key for each node.
pub fn keys(tree: &Tree, list: &[usize]) -> Result<Vec<f64>, Error> {
    let mut ranks = vec![usize::MAX; tree.items()];
    let is_new = |(rank, &item): (usize, &usize)| {
        ranks.get_mut(item).is_some_and(|own| std::mem::replace(own, rank) == usize::MAX)
    };
    if list.len() != tree.items() || !list.iter().enumerate().all(is_new) {
        return Err(Error::BadParameter("a leaf order must list each item exactly once"));
    }
    // The lowest rank, the highest and their sum.
    let mut summaries: Vec<_> = ranks.iter().map(|&rank| (rank, rank, rank)).collect();
    for node in tree.inner_nodes() {
        let parts = tree.children(node).map(|child| summaries[child.index()]);
        summaries
            .push(parts.fold((usize::MAX, 0, 0), |a, b| (a.0.min(b.0), a.1.max(b.1), a.2 + b.2)));
    }
    let mut keys: Vec<_> = summaries
        .iter()
        .zip(&tree.sizes)
        .map(|(summary, &size)| summary.2 as f64 / f64::from(size))
        .collect();
    if summaries
        .iter()
        .zip(&tree.sizes)
        .all(|(&(low, high, _), &size)| high - low + 1 == size as usize)
    {
        return Ok(keys);
    }

    // Climb each path of largest children with their ranks in a set. An item is then looked up once
    // for each time that it is on the smaller side, which is at most log n times.
    let layout = tree.layout();
    let ranks: Vec<u32> = layout.order.iter().map(|&item| ranks[item] as u32).collect();
    let mut continues = vec![None; keys.len()];
    for node in tree.inner_nodes() {
        let largest =
            tree.children(node).max_by_key(|&child| tree.size(child)).expect("it has children");
        continues[largest.index()] = Some(node);
    }
    let mut set = RankSet::new(tree.items());
    for mut node in layout
        .order
        .iter()
        .map(|&item| NodeId::new(item))
        .filter(|leaf| continues[leaf.index()].is_some())
    {
        set.toggle(&ranks[layout.span(node)]);
        while let Some(parent) = continues[node.index()] {
            for other in tree.children(parent).filter(|&other| other != node) {
                let others = &ranks[layout.span(other)];
                if tree.size(node) + others.len() == tree.size(parent) {
                    let in_order: usize = others.iter().map(|&rank| set.count_below(rank)).sum();
                    keys[other.index()] = keys[node.index()] + (2 * in_order) as f64
                        - (tree.size(node) * others.len()) as f64;
                }
                set.toggle(others);
            }
            node = parent;
        }
        set.toggle(&ranks[layout.span(node)]);
    }
    Ok(keys)
}

/// A bit for each rank, under a Fenwick tree of the words' counts.
struct RankSet {
    words: Vec<u64>,
    counts: Vec<i32>,
}

impl RankSet {
    fn new(ranks: usize) -> Self {
        Self { words: vec![0; ranks / 64 + 1], counts: vec![0; ranks / 64 + 1] }
    }

    fn toggle(&mut self, ranks: &[u32]) {
        for &rank in ranks {
            let (mut at, bit) = (rank as usize / 64, 1 << (rank % 64));
            self.words[at] ^= bit;
            let change = if self.words[at] & bit == 0 { -1 } else { 1 };
            while let Some(count) = self.counts.get_mut(at) {
                *count += change;
                at |= at + 1;
            }
        }
    }

    fn count_below(&self, rank: u32) -> usize {
        let mut at = rank as usize / 64;
        let mut count = (self.words[at] & ((1 << (rank % 64)) - 1)).count_ones() as i32;
        while at > 0 {
            count += self.counts[at - 1];
            at &= at - 1;
        }
        count as usize
    }
}
