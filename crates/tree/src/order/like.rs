//! The order nearest to a given list. Turning a node changes only the pairs with one item on each
//! side, so each node is decided alone, by counting those of its pairs that the list has reversed.

use crate::{Error, Misuse, NodeId, Tree};

/// A sorting key for each node.
pub fn keys(tree: &Tree, list: &[usize]) -> Result<Vec<f64>, Error> {
    let ranks = ranks(tree.items(), list).ok_or(Error::BadParameter(Misuse::LeafOrder))?;
    let spreads = spreads(tree, &ranks);
    let sized = || spreads.iter().zip(&tree.sizes);
    let mut keys: Vec<_> =
        sized().map(|(spread, &size)| spread.sum as f64 / f64::from(size)).collect();
    let fits_the_tree =
        sized().all(|(spread, &size)| spread.high - spread.low + 1 == size as usize);
    if !fits_the_tree {
        count_reversed_pairs(tree, &ranks, &mut keys);
    }
    Ok(keys)
}

/// Each item's place in `list`, if that has each item once.
fn ranks(items: usize, list: &[usize]) -> Option<Vec<usize>> {
    let mut ranks = vec![usize::MAX; items];
    for (rank, &item) in list.iter().enumerate() {
        *ranks.get_mut(item).filter(|known| **known == usize::MAX)? = rank;
    }
    (list.len() == items).then_some(ranks)
}

/// The ranks below a node.
#[derive(Clone, Copy)]
struct Spread {
    low: usize,
    high: usize,
    sum: usize,
}

fn spreads(tree: &Tree, ranks: &[usize]) -> Vec<Spread> {
    let mut spreads: Vec<_> =
        ranks.iter().map(|&rank| Spread { low: rank, high: rank, sum: rank }).collect();
    let join = |a: Spread, b: Spread| Spread {
        low: a.low.min(b.low),
        high: a.high.max(b.high),
        sum: a.sum + b.sum,
    };
    for node in tree.inner_nodes() {
        let parts = tree.children(node).map(|child| spreads[child.index()]);
        spreads.push(parts.reduce(join).expect("it has children"));
    }
    spreads
}

/// Of two children, keys the smaller by how many more of their pairs the list has in order than reversed.
///
/// It climbs each path of largest children with their ranks in a set. An item is then looked up once
/// for each time that it is on the smaller side, which is at most log n times.
fn count_reversed_pairs(tree: &Tree, ranks: &[usize], keys: &mut [f64]) {
    let layout = tree.layout();
    let ranks: Vec<u32> = layout.order.iter().map(|&item| ranks[item] as u32).collect();
    let mut continues = vec![None; keys.len()];
    for node in tree.inner_nodes() {
        let largest = tree.children(node).max_by_key(|&child| tree.size(child));
        continues[largest.expect("it has children").index()] = Some(node);
    }
    let mut set = RankSet::new(tree.items());
    let leaves = layout.order.iter().map(|&item| NodeId::new(item));
    for mut node in leaves.filter(|leaf| continues[leaf.index()].is_some()) {
        set.toggle(&ranks[layout.span(node)]);
        while let Some(parent) = continues[node.index()] {
            for sibling in tree.children(parent).filter(|&child| child != node) {
                let sibling_ranks = &ranks[layout.span(sibling)];
                if tree.size(node) + sibling_ranks.len() == tree.size(parent) {
                    let in_order: usize =
                        sibling_ranks.iter().map(|&rank| set.count_below(rank)).sum();
                    let pairs = tree.size(node) * sibling_ranks.len();
                    keys[sibling.index()] =
                        keys[node.index()] + (2 * in_order) as f64 - pairs as f64;
                }
                set.toggle(sibling_ranks);
            }
            node = parent;
        }
        set.toggle(&ranks[layout.span(node)]);
    }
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
            let mut at = rank as usize / 64;
            let bit = 1 << (rank % 64);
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
