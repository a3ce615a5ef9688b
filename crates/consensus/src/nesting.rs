//! A family of sets in which any two are nested or apart, kept as a tree.

use std::mem::take;

use crate::Error;
use crate::spans::{Span, chains};

/// The items are the first nodes and the root is the next; each further node has a value.
pub struct Nesting<V> {
    items: usize,
    nodes: Vec<Set>,
    values: Vec<Option<V>>,
    offered: Offered,
}

/// What is known of a set that is offered item by item. It fits if the largest nodes inside it are
/// siblings, that is, if just one node has some children inside and some not.
#[derive(Default)]
struct Offered {
    /// For each node, the items of its children that lie wholly inside.
    covered: Vec<usize>,
    /// The nodes with any such child, and the number of them that also have others.
    touched: Vec<usize>,
    partly_covered: usize,
    /// Nodes that lie wholly inside, among which are the largest.
    inside: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Set {
    parent: usize,
    size: usize,
    lowest: usize,
}

impl<V: Copy> Nesting<V> {
    pub fn new(items: usize) -> Self {
        let leaves = (0..items).map(|item| Set { parent: items, size: 1, lowest: item });
        let root = Set { parent: items, size: items, lowest: 0 };
        let nodes = leaves.chain([root]).collect();
        let offered = Offered { covered: vec![0; 2 * items + 1], ..Offered::default() };
        Self { items, nodes, values: vec![None; items + 1], offered }
    }

    pub fn is_resolved(&self) -> bool {
        self.nodes.len() + 1 >= 2 * self.items
    }

    /// Tries each of `spans` of `order`, which are new and nested or apart, in O(n log n) time for the
    /// n items in them. `on_fit` gets the place of each that conflicts with no set here, and has it
    /// added by giving it a value.
    pub fn offer(
        &mut self,
        order: &[u32],
        spans: &[Span],
        mut on_fit: impl FnMut(usize) -> Option<V>,
    ) {
        for chain in chains(spans) {
            let mut inside = None;
            for at in chain {
                for item in spans[at].beyond(inside, order) {
                    self.offered.cover(item as usize, &self.nodes);
                }
                inside = Some(spans[at]);
                if self.offered.partly_covered == 1
                    && let Some(value) = on_fit(at)
                {
                    self.add_offered(spans[at].size(), value);
                }
            }
            self.offered.clear();
        }
    }

    fn add_offered(&mut self, size: usize, value: V) {
        let Offered { covered, inside, .. } = &mut self.offered;
        let nodes = &mut self.nodes;
        inside.retain(|&node| covered[nodes[node].parent] < nodes[nodes[node].parent].size);
        let added = nodes.len();
        let mut set = Set { parent: nodes[inside[0]].parent, size, lowest: usize::MAX };
        for child in inside.drain(..) {
            nodes[child].parent = added;
            set.lowest = set.lowest.min(nodes[child].lowest);
        }
        inside.push(added);
        nodes.push(set);
        self.values.push(Some(value));
    }

    /// Calls `join` for each set from the smallest up, with its children by their lowest items. The
    /// root comes last and has no value.
    pub fn build<N>(
        self,
        leaves: Vec<N>,
        mut join: impl FnMut(Vec<N>, Option<V>) -> Result<N, Error>,
    ) -> Result<(), Error> {
        let mut children: Vec<Vec<(usize, N)>> = self.nodes.iter().map(|_| Vec::new()).collect();
        for (item, leaf) in leaves.into_iter().enumerate() {
            children[self.nodes[item].parent].push((item, leaf));
        }
        let mut sets: Vec<_> = (self.items..self.nodes.len()).filter(|_| self.items > 1).collect();
        sets.sort_unstable_by_key(|&node| (self.nodes[node].size, self.nodes[node].lowest));
        for node in sets {
            let Set { parent, lowest, .. } = self.nodes[node];
            let mut below = take(&mut children[node]);
            below.sort_unstable_by_key(|&(lowest, _)| lowest);
            let in_order = below.into_iter().map(|(_, child)| child).collect();
            children[parent].push((lowest, join(in_order, self.values[node])?));
        }
        Ok(())
    }
}

impl Offered {
    fn cover(&mut self, item: usize, nodes: &[Set]) {
        let mut node = item;
        loop {
            self.inside.push(node);
            let Set { parent, size, .. } = nodes[node];
            if self.covered[parent] == 0 {
                self.touched.push(parent);
                self.partly_covered += 1;
            }
            self.covered[parent] += size;
            if self.covered[parent] < nodes[parent].size {
                return;
            }
            self.partly_covered -= 1;
            node = parent;
        }
    }

    fn clear(&mut self) {
        for node in self.touched.drain(..) {
            self.covered[node] = 0;
        }
        self.partly_covered = 0;
        self.inside.clear();
    }
}
