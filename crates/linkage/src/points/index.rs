//! A tree of bounding boxes over the clusters' centroids, kept up to date as they merge.
//!
//! A leaf stores its centroids column by column. The tree is never rebuilt: a cluster stays in its
//! leaf, boxes follow their contents, and two leaves that have thinned out become one.

use std::marker::PhantomData;

use cladix_core::parallel;

use super::cost::Cost;
use super::split::Shape;

/// The most clusters in a leaf.
pub const LEAF: usize = 32;
pub const NONE: u32 = u32::MAX;

pub struct Index<C> {
    pub columns: usize,
    /// For each panel, its columns of `LEAF` cells. A place is a panel and a lane in it.
    pub cells: Vec<f64>,
    /// The cluster at each place, and its trait.
    pub clusters: Vec<u32>,
    pub traits: Vec<f64>,
    /// The place of each cluster.
    pub places: Vec<u32>,
    /// The root is node 0.
    pub nodes: Vec<Node>,
    /// For each node, the least and the greatest value of each column.
    pub boxes: Vec<[f64; 2]>,
    /// The node of each panel.
    pub leaves: Vec<u32>,
    changed: Vec<u32>,
    cost: PhantomData<C>,
}

#[derive(Clone, Copy)]
pub struct Node {
    parent: u32,
    /// The first child is the next node. A leaf has no second.
    pub second: u32,
    /// A leaf's panel, or the first panel of the second child.
    pub panel: u32,
    /// The clusters in a leaf.
    pub count: u32,
    /// The cheapest trait below.
    pub cheapest: f64,
}

impl<C: Cost> Index<C> {
    /// Takes over `cells`, which hold the points row after row in the order of `shape`.
    pub fn new(mut cells: Vec<f64>, columns: usize, mut traits: Vec<f64>, shape: &Shape) -> Self {
        let (count, room) = (traits.len(), traits.len().next_multiple_of(LEAF));
        cells.reserve_exact(room * columns - cells.len());
        cells.resize(room * columns, 0.0);
        traits.resize(room, 0.0);
        let mut team = vec![Vec::new(); parallel::threads_for(cells.len())];
        parallel::share(&mut team, cells.chunks_mut(64 * LEAF * columns), |rows, panels| {
            for panel in panels.chunks_exact_mut(LEAF * columns) {
                panel.clone_into(rows);
                for (column, cells) in panel.chunks_exact_mut(LEAF).enumerate() {
                    cells
                        .iter_mut()
                        .enumerate()
                        .for_each(|(lane, cell)| *cell = rows[lane * columns + column]);
                }
            }
        });
        let (mut nodes, mut leaves, mut splits) = (Vec::<Node>::new(), Vec::new(), shape.iter());
        let mut stack = vec![(0..count, NONE)];
        while let Some((span, parent)) = stack.pop() {
            let own = nodes.len() as u32;
            if let Some(parent) = nodes.get_mut(parent as usize) {
                parent.second = own;
            }
            let mut node = Node {
                parent,
                second: NONE,
                panel: leaves.len() as u32,
                count: span.len() as u32,
                cheapest: 0.0,
            };
            if span.len() > LEAF {
                let middle = span.start + splits.next().expect("a split for each inner node");
                node.panel = (middle / LEAF) as u32;
                stack.extend([(middle..span.end, own), (span.start..middle, own)]);
            } else {
                leaves.push(own);
            }
            nodes.push(node);
        }
        let (clusters, places, boxes) = (
            (0..room as u32).collect(),
            (0..count as u32).collect(),
            vec![[0.0; 2]; nodes.len() * columns],
        );
        let mut index = Self {
            columns,
            cells,
            clusters,
            traits,
            places,
            nodes,
            boxes,
            leaves,
            changed: Vec::new(),
            cost: PhantomData,
        };
        (0..index.nodes.len()).rev().for_each(|node| _ = index.fit(node));
        index
    }

    /// Where the first cell of the centroid at `place` is. The others follow at steps of `LEAF`.
    #[inline(always)]
    pub fn first_cell(&self, place: usize) -> usize {
        place / LEAF * LEAF * self.columns + place % LEAF
    }

    /// Moves cluster `a` this `share` of the way to `b`, removes `b`, and returns how far apart they
    /// were, squared. [`Index::settle`] must come before the next search.
    pub fn merge(&mut self, a: u32, b: u32, share: f64) -> f64 {
        let [place_a, place_b] = [a, b].map(|cluster| self.places[cluster as usize] as usize);
        let (cell_a, cell_b, mut squared) =
            (self.first_cell(place_a), self.first_cell(place_b), 0.0);
        for step in (0..self.columns * LEAF).step_by(LEAF) {
            let gap = self.cells[cell_b + step] - self.cells[cell_a + step];
            self.cells[cell_a + step] += gap * share;
            squared += gap * gap;
        }
        let leaf = &mut self.nodes[self.leaves[place_b / LEAF] as usize];
        leaf.count -= 1;
        let last = leaf.panel as usize * LEAF + leaf.count as usize;
        self.relocate(last, place_b);
        self.changed.extend([place_a, place_b].map(|place| (place / LEAF) as u32));
        squared
    }

    pub fn set_trait(&mut self, cluster: u32, value: f64) {
        self.traits[self.places[cluster as usize] as usize] = value;
    }

    /// Gives every cluster a new trait, in an index where none has merged.
    pub fn set_traits(&mut self, values: impl Iterator<Item = f64>) {
        self.traits.iter_mut().zip(values).for_each(|(own, value)| *own = value);
        (0..self.nodes.len())
            .rev()
            .for_each(|node| self.nodes[node].cheapest = self.cheapest(node));
    }

    /// Brings the tree up to date with the merges, in time that follows their number.
    pub fn settle(&mut self) {
        let mut changed = std::mem::take(&mut self.changed);
        changed.dedup();
        changed.sort_unstable();
        changed.dedup();
        for panel in changed.drain(..) {
            let mut node = self.leaves[panel as usize];
            while node != NONE && self.join_with_sibling(node as usize) {
                node = self.nodes[node as usize].parent;
            }
            // A node that has just become a leaf needs its parent fitted whatever its own box does.
            let mut forced = true;
            while node != NONE && (self.fit(node as usize) | std::mem::take(&mut forced)) {
                node = self.nodes[node as usize].parent;
            }
        }
        self.changed = changed;
    }

    fn relocate(&mut self, from: usize, to: usize) {
        let (cell_from, cell_to) = (self.first_cell(from), self.first_cell(to));
        (0..self.columns * LEAF)
            .step_by(LEAF)
            .for_each(|step| self.cells[cell_to + step] = self.cells[cell_from + step]);
        (self.clusters[to], self.traits[to]) = (self.clusters[from], self.traits[from]);
        self.places[self.clusters[to] as usize] = to as u32;
    }

    /// Makes the parent of a leaf a leaf itself, if both its children are and they fit.
    fn join_with_sibling(&mut self, leaf: usize) -> bool {
        let parent = self.nodes[leaf].parent as usize;
        let Some(&Node { second, .. }) = self.nodes.get(parent) else { return false };
        let (first, second) = (self.nodes[parent + 1], self.nodes[second as usize]);
        if first.second != NONE || second.second != NONE || first.count + second.count > LEAF as u32
        {
            return false;
        }
        for lane in 0..second.count as usize {
            self.relocate(
                second.panel as usize * LEAF + lane,
                first.panel as usize * LEAF + first.count as usize + lane,
            );
        }
        self.nodes[parent] =
            Node { parent: self.nodes[parent].parent, count: first.count + second.count, ..first };
        (self.leaves[first.panel as usize], self.leaves[second.panel as usize]) =
            (parent as u32, NONE);
        true
    }

    fn cheapest(&self, node: usize) -> f64 {
        let Node { second, panel, count, cheapest, .. } = self.nodes[node];
        match second {
            NONE => self.traits[panel as usize * LEAF..][..count as usize]
                .iter()
                .copied()
                .reduce(C::cheapest)
                .unwrap_or(cheapest),
            _ => C::cheapest(self.nodes[node + 1].cheapest, self.nodes[second as usize].cheapest),
        }
    }

    /// Fits a node's box and trait to its contents, and says whether either changed.
    fn fit(&mut self, node: usize) -> bool {
        let (Node { second, panel, count, cheapest, .. }, columns) =
            (self.nodes[node], self.columns);
        let join = |[low, high]: [f64; 2], [least, most]: [f64; 2]| {
            [if least < low { least } else { low }, if most > high { most } else { high }]
        };
        self.nodes[node].cheapest = self.cheapest(node);
        let mut changed = self.nodes[node].cheapest != cheapest;
        for column in 0..columns {
            let range = match second {
                NONE => {
                    let cells =
                        &self.cells[(panel as usize * columns + column) * LEAF..][..count as usize];
                    cells.iter().fold([f64::INFINITY, f64::NEG_INFINITY], |range, &cell| {
                        join(range, [cell; 2])
                    })
                }
                _ => join(
                    self.boxes[(node + 1) * columns + column],
                    self.boxes[second as usize * columns + column],
                ),
            };
            changed |= std::mem::replace(&mut self.boxes[node * columns + column], range) != range;
        }
        changed
    }
}
