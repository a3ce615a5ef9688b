//! A family of sets in which any two are nested or apart, kept as a tree.

use std::mem::take;

use crate::Error;

/// The items are the first nodes and the root is the next; each further node has a value.
pub struct Nesting<V> {
    items: usize,
    nodes: Vec<Set>,
    values: Vec<Option<V>>,
    /// For each node, how many of the new set's items it is known to hold.
    covered: Vec<usize>,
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
        Self { items, nodes, values: vec![None; items + 1], covered: vec![0; 2 * items + 1] }
    }

    pub fn is_resolved(&self) -> bool {
        self.nodes.len() + 1 >= 2 * self.items
    }

    /// Adds the ascending `members` and returns true, unless they conflict with a set that is here.
    pub fn add(&mut self, members: &[u32], value: V) -> bool {
        let largest = self.largest_inside(members);
        let parent = self.nodes[largest[0]].parent;
        let fits = largest.iter().all(|&node| self.nodes[node].parent == parent);
        if fits {
            for node in largest {
                self.nodes[node].parent = self.values.len();
            }
            self.nodes.push(Set { parent, size: members.len(), lowest: members[0] as usize });
            self.values.push(Some(value));
        }
        fits
    }

    /// The largest nodes that lie wholly inside `members`. These fit if the nodes are siblings.
    fn largest_inside(&mut self, members: &[u32]) -> Vec<usize> {
        let mut inside: Vec<_> = members.iter().map(|&item| item as usize).collect();
        let mut next = 0;
        while let Some(&node) = inside.get(next) {
            let Set { parent, size, .. } = self.nodes[node];
            self.covered[parent] += size;
            if self.covered[parent] == self.nodes[parent].size {
                inside.push(parent);
            }
            next += 1;
        }
        let parent = |node: &usize| self.nodes[*node].parent;
        let largest: Vec<_> = inside
            .iter()
            .copied()
            .filter(|node| self.covered[parent(node)] < self.nodes[parent(node)].size)
            .collect();
        for node in &inside {
            self.covered[parent(node)] = 0;
        }
        largest
    }

    /// Drops the sets that conflict with `members`.
    pub fn drop_conflicting(&mut self, members: &[u32]) {
        let mut touched = Vec::new();
        for part in self.largest_inside(members) {
            let mut node = self.nodes[part].parent;
            while node != self.items {
                if self.covered[node] == 0 {
                    touched.push(node);
                }
                self.covered[node] += self.nodes[part].size;
                node = self.nodes[node].parent;
            }
        }
        for node in touched {
            if take(&mut self.covered[node]) < members.len() {
                self.values[node] = None;
            }
        }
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
            let was_dropped = self.values[node].is_none() && node != self.items;
            if was_dropped {
                children[parent].extend(below);
                continue;
            }
            below.sort_unstable_by_key(|&(lowest, _)| lowest);
            let in_order = below.into_iter().map(|(_, child)| child).collect();
            children[parent].push((lowest, join(in_order, self.values[node])?));
        }
        Ok(())
    }
}
