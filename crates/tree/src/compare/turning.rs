//! The least tangle that turning the nodes of one tree can leave, while the other stands still.
//!
//! What a subtree costs depends only on the place at which it starts. So its least cost for every
//! start follows from its children's, in O(n²) time and memory for the whole tree. A node with more
//! than two children keeps their order or reverses it.

use super::arrangement::{Arrangement, cost_of_move};

/// The memory for turning trees of one number of items.
pub struct Turner {
    items: usize,
    /// The cost of each move, from the farthest back to the farthest forwards.
    moves: Vec<f64>,
    /// For each inner node, a row with its least cost at each start.
    costs: Vec<f64>,
    /// Likewise, whether its children are then reversed.
    turns: Vec<bool>,
    reversed: Vec<f64>,
}

impl Turner {
    pub fn new(items: usize) -> Self {
        let last = items as u32 - 1;
        Self {
            items,
            moves: (0..=2 * last).map(|index| cost_of_move(index.abs_diff(last))).collect(),
            costs: vec![0.0; items * items],
            turns: vec![false; items * items],
            reversed: vec![0.0; items],
        }
    }

    /// Turns the nodes of `tree` so that its items are as near to their `targets` as they can be.
    pub fn turn_towards(&mut self, tree: &mut Arrangement, targets: &[u32]) {
        for node in tree.inner_nodes() {
            self.fill_row(tree, node, targets);
        }
        tree.rearrange(|node, start, children| {
            if self.turns[(node - self.items) * self.items + start] {
                children.reverse();
            }
        });
    }

    fn fill_row(&mut self, tree: &Arrangement, node: usize, targets: &[u32]) {
        let items = self.items;
        let starts = items - tree.size(node) + 1;
        let row = (node - items) * items;
        let (lower_rows, rest) = self.costs.split_at_mut(row);
        let costs = &mut rest[..starts];
        let reversed = &mut self.reversed[..starts];
        costs.fill(0.0);
        reversed.fill(0.0);
        let mut before = 0;
        for child in tree.children(node).iter().map(|&child| child as usize) {
            let of_child = match targets.get(child) {
                Some(&target) => &self.moves[items - 1 - target as usize..],
                None => &lower_rows[(child - items) * items..],
            };
            let after = tree.size(node) - before - tree.size(child);
            add(costs, &of_child[before..]);
            add(reversed, &of_child[after..]);
            before += tree.size(child);
        }
        for ((cost, &other), turn) in costs.iter_mut().zip(&*reversed).zip(&mut self.turns[row..]) {
            *turn = other < *cost;
            *cost = if *turn { other } else { *cost };
        }
    }
}

fn add(sums: &mut [f64], terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
