//! A tree whose children are quick to rearrange.

use std::ops::Range;

use crate::Tree;

/// The order of each node's children, and where that puts the leaves. Nodes keep their numbers.
#[derive(Clone)]
pub struct Arrangement {
    items: usize,
    /// The children of each inner node in turn.
    children: Vec<u32>,
    /// Where those of each inner node begin, and where the last end.
    bounds: Vec<u32>,
    sizes: Vec<u32>,
    /// The place of each node's first leaf.
    starts: Vec<u32>,
}

impl Arrangement {
    pub fn of(tree: &Tree) -> Self {
        let mut children = Vec::with_capacity(tree.nodes().len());
        let mut bounds = vec![0];
        for node in tree.inner_nodes() {
            children.extend(tree.children(node).map(|child| child.index() as u32));
            bounds.push(children.len() as u32);
        }
        let sizes = tree.sizes.clone();
        let starts = vec![0; sizes.len()];
        let mut arrangement = Self { items: tree.items(), children, bounds, sizes, starts };
        arrangement.rearrange(|_, _, _| {});
        arrangement
    }

    /// Children come before their parents.
    pub fn inner_nodes(&self) -> Range<usize> {
        self.items..self.sizes.len()
    }

    pub fn size(&self, node: usize) -> usize {
        self.sizes[node] as usize
    }

    pub fn children(&self, node: usize) -> &[u32] {
        &self.children[self.span_of_children(node)]
    }

    /// The place of each item.
    pub fn places(&self) -> &[u32] {
        &self.starts[..self.items]
    }

    /// The item in each place.
    pub fn order(&self) -> Vec<usize> {
        let mut order = vec![0; self.items];
        for (item, &place) in self.places().iter().enumerate() {
            order[place as usize] = item;
        }
        order
    }

    /// From the root down, lets `arrange` reorder the children of each node, given the node and the
    /// place at which it has come to start.
    pub fn rearrange(&mut self, mut arrange: impl FnMut(usize, usize, &mut [u32])) {
        for node in self.inner_nodes().rev() {
            let span = self.span_of_children(node);
            let children = &mut self.children[span];
            let mut start = self.starts[node];
            arrange(node, start as usize, children);
            for &child in &*children {
                self.starts[child as usize] = start;
                start += self.sizes[child as usize];
            }
        }
    }

    /// Reverses the leaves below `top`.
    pub fn mirror(&mut self, top: usize) {
        let places = self.starts[top] as usize..self.starts[top] as usize + self.size(top);
        self.rearrange(|node, start, children| {
            if node <= top && places.contains(&start) {
                children.reverse();
            }
        });
    }

    /// Sorts the children of each node by the mean of their items' `targets`, in linear time. That
    /// gives the least sum of squared moves.
    pub fn sort_towards(&mut self, targets: &[u32]) {
        let mut means: Vec<_> = targets.iter().map(|&target| f64::from(target)).collect();
        for node in self.inner_nodes() {
            let sum = |&child: &u32| means[child as usize] * self.size(child as usize) as f64;
            means.push(self.children(node).iter().map(sum).sum::<f64>() / self.size(node) as f64);
        }
        self.rearrange(|_, _, children| {
            children.sort_by(|&a, &b| means[a as usize].total_cmp(&means[b as usize]));
        });
    }

    fn span_of_children(&self, node: usize) -> Range<usize> {
        let inner = node - self.items;
        self.bounds[inner] as usize..self.bounds[inner + 1] as usize
    }
}

/// What a move by so many `places` adds to the tangle.
pub fn cost_of_move(places: u32) -> f64 {
    f64::from(places) * f64::from(places).sqrt()
}

/// The cost of moving each item `from` one place `to` another.
pub fn tangle(from: &[u32], to: &[u32]) -> f64 {
    from.iter().zip(to).map(|(&from, &to)| cost_of_move(from.abs_diff(to))).sum()
}
