//! A tree of bounding boxes over the clusters' centroids, kept up to date as they merge.
//!
//! A leaf stores its centroids column by column. The tree is never rebuilt: a cluster stays in its
//! leaf, boxes follow their contents, and two leaves that have thinned out become one.

use cladix_core::parallel;

use super::split::{LEAF, Shape};
use crate::NONE;
use crate::cost::Cost;

/// Leaves that a thread packs at a time.
const TASK: usize = 64;

pub struct Index {
    pub cost: Cost,
    pub columns: usize,
    /// For each panel, its columns of `LEAF` cells. A place is a panel and a lane in it.
    pub cells: Vec<f64>,
    /// The cluster at each place, and its mark.
    pub clusters: Vec<u32>,
    pub marks: Vec<f64>,
    /// The place of each cluster.
    pub places: Vec<u32>,
    /// The root is node 0.
    pub nodes: Vec<Node>,
    /// For each node, the least and the greatest value of each column.
    pub boxes: Vec<[f64; 2]>,
    /// The node of each panel.
    pub leaves: Vec<u32>,
    changed_panels: Vec<u32>,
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
    /// The cheapest mark below.
    pub cheapest: f64,
}

impl Index {
    /// Takes over `cells`, which hold the points row after row in the order of `shape`.
    pub fn new(
        mut cells: Vec<f64>,
        columns: usize,
        mut marks: Vec<f64>,
        shape: &Shape,
        cost: Cost,
    ) -> Self {
        let count = marks.len();
        let room = count.next_multiple_of(LEAF);
        cells.reserve_exact(room * columns - cells.len());
        cells.resize(room * columns, 0.0);
        marks.resize(room, 0.0);
        transpose_panels(&mut cells, columns);
        let (nodes, leaves) = nodes_and_leaves(count, shape);
        let mut index = Self {
            cost,
            columns,
            cells,
            clusters: (0..room as u32).collect(),
            marks,
            places: (0..count as u32).collect(),
            boxes: vec![[0.0; 2]; nodes.len() * columns],
            nodes,
            leaves,
            changed_panels: Vec::new(),
        };
        for node in (0..index.nodes.len()).rev() {
            index.fit(node);
        }
        index
    }

    /// The cells of a cluster's centroid.
    #[inline(always)]
    pub fn centre(&self, cluster: u32) -> impl Iterator<Item = f64> {
        let first = self.first_cell(self.places[cluster as usize] as usize);
        self.cells[first..].chunks(LEAF).take(self.columns).map(|column| column[0])
    }

    #[inline(always)]
    pub fn mark(&self, cluster: u32) -> f64 {
        self.marks[self.places[cluster as usize] as usize]
    }

    /// Gives cluster `a` the cells that `moved` makes of each column's number, its own cell and that
    /// of `b`. [`Index::settle`] must come before the next search.
    #[inline(always)]
    pub fn move_centre(&mut self, a: u32, b: u32, mut moved: impl FnMut(usize, f64, f64) -> f64) {
        let [place_a, place_b] = [a, b].map(|cluster| self.places[cluster as usize] as usize);
        let [first_a, first_b] = [place_a, place_b].map(|place| self.first_cell(place));
        for column in 0..self.columns {
            let cell_b = self.cells[first_b + column * LEAF];
            let cell_a = &mut self.cells[first_a + column * LEAF];
            *cell_a = moved(column, *cell_a, cell_b);
        }
        self.changed_panels.push((place_a / LEAF) as u32);
    }

    /// [`Index::settle`] must come before the next search.
    pub fn remove(&mut self, cluster: u32) {
        let place = self.places[cluster as usize] as usize;
        let leaf = &mut self.nodes[self.leaves[place / LEAF] as usize];
        leaf.count -= 1;
        let last = leaf.panel as usize * LEAF + leaf.count as usize;
        self.relocate(last, place);
        self.changed_panels.push((place / LEAF) as u32);
    }

    pub fn set_mark(&mut self, cluster: u32, mark: f64) {
        self.marks[self.places[cluster as usize] as usize] = mark;
    }

    /// Marks every point with its group, in an index where none has merged.
    pub fn set_groups(&mut self, groups: &[u32]) {
        let tasks = self.marks.chunks_mut(TASK * LEAF).zip(groups.chunks(TASK * LEAF));
        let shared =
            parallel::map(parallel::threads_for(groups.len()), tasks, |(marks, groups)| {
                for (mark, &group) in marks.iter_mut().zip(groups) {
                    *mark = group.into();
                }
                Vec::from_iter(groups.chunks(LEAF).map(shared_group))
            });
        for (&leaf, group) in self.leaves.iter().zip(shared.into_iter().flatten()) {
            self.nodes[leaf as usize].cheapest = group;
        }
        for node in (0..self.nodes.len()).rev() {
            if self.nodes[node].second != NONE {
                self.nodes[node].cheapest = self.cheapest(node);
            }
        }
    }

    /// Brings the tree up to date with the merges, in time that follows their number.
    pub fn settle(&mut self) {
        let mut changed = std::mem::take(&mut self.changed_panels);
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
        self.changed_panels = changed;
    }

    /// Where the first cell of the centroid at `place` is. The others follow at steps of `LEAF`.
    #[inline(always)]
    fn first_cell(&self, place: usize) -> usize {
        place / LEAF * LEAF * self.columns + place % LEAF
    }

    fn relocate(&mut self, from: usize, to: usize) {
        let [first_from, first_to] = [from, to].map(|place| self.first_cell(place));
        for step in (0..self.columns * LEAF).step_by(LEAF) {
            self.cells[first_to + step] = self.cells[first_from + step];
        }
        self.clusters[to] = self.clusters[from];
        self.marks[to] = self.marks[from];
        self.places[self.clusters[to] as usize] = to as u32;
    }

    /// Makes the parent of a leaf a leaf itself, if both its children are and they fit.
    fn join_with_sibling(&mut self, leaf: usize) -> bool {
        let parent = self.nodes[leaf].parent as usize;
        let Some(&Node { second, .. }) = self.nodes.get(parent) else { return false };
        let first = self.nodes[parent + 1];
        let second = self.nodes[second as usize];
        let count = first.count + second.count;
        if first.second != NONE || second.second != NONE || count > LEAF as u32 {
            return false;
        }
        let free = first.panel as usize * LEAF + first.count as usize;
        for lane in 0..second.count as usize {
            self.relocate(second.panel as usize * LEAF + lane, free + lane);
        }
        self.nodes[parent] = Node { parent: self.nodes[parent].parent, count, ..first };
        self.leaves[first.panel as usize] = parent as u32;
        self.leaves[second.panel as usize] = NONE;
        true
    }

    fn cheapest(&self, node: usize) -> f64 {
        let Node { second, panel, count, cheapest, .. } = self.nodes[node];
        let cheaper = |a, b| self.cost.cheapest(a, b);
        if second != NONE {
            return cheaper(self.nodes[node + 1].cheapest, self.nodes[second as usize].cheapest);
        }
        let marks = &self.marks[panel as usize * LEAF..][..count as usize];
        marks.iter().copied().reduce(cheaper).unwrap_or(cheapest)
    }

    /// Fits a node's box and mark to its contents, and says whether either changed.
    fn fit(&mut self, node: usize) -> bool {
        let Node { second, panel, count, cheapest, .. } = self.nodes[node];
        let columns = self.columns;
        self.nodes[node].cheapest = self.cheapest(node);
        let mut changed = self.nodes[node].cheapest != cheapest;
        for column in 0..columns {
            let range = if second == NONE {
                let cells = &self.cells[(panel as usize * columns + column) * LEAF..];
                let empty = [f64::INFINITY, f64::NEG_INFINITY];
                cells[..count as usize].iter().fold(empty, |range, &cell| join(range, [cell; 2]))
            } else {
                let [a, b] = [node + 1, second as usize].map(|child| child * columns + column);
                join(self.boxes[a], self.boxes[b])
            };
            changed |= std::mem::replace(&mut self.boxes[node * columns + column], range) != range;
        }
        changed
    }
}

/// The mark of a leaf whose points are in these `groups`.
fn shared_group(groups: &[u32]) -> f64 {
    let differences = groups.iter().fold(0, |bits, group| bits | (group ^ groups[0]));
    if differences == 0 { groups[0].into() } else { Cost::OtherGroup.cheapest_of_all() }
}

/// The range that holds both.
#[inline(always)]
fn join([low, high]: [f64; 2], [least, most]: [f64; 2]) -> [f64; 2] {
    [if least < low { least } else { low }, if most > high { most } else { high }]
}

/// Turns each leaf's rows into its columns, where they lie.
fn transpose_panels(cells: &mut [f64], columns: usize) {
    let mut team = vec![Vec::new(); parallel::threads_for(cells.len())];
    parallel::share(&mut team, cells.chunks_mut(TASK * LEAF * columns), |rows, panels| {
        for panel in panels.chunks_exact_mut(LEAF * columns) {
            panel.clone_into(rows);
            for (column, cells) in panel.chunks_exact_mut(LEAF).enumerate() {
                for (lane, cell) in cells.iter_mut().enumerate() {
                    *cell = rows[lane * columns + column];
                }
            }
        }
    });
}

/// The nodes over so many points, parents first, and the node of each leaf.
fn nodes_and_leaves(points: usize, shape: &Shape) -> (Vec<Node>, Vec<u32>) {
    let mut nodes = Vec::<Node>::new();
    let mut leaves = Vec::new();
    let mut splits = shape.iter();
    let mut stack = vec![(0..points, NONE)];
    while let Some((span, parent)) = stack.pop() {
        let number = nodes.len() as u32;
        if let Some(parent) = nodes.get_mut(parent as usize) {
            parent.second = number;
        }
        let mut panel = leaves.len() as u32;
        if span.len() > LEAF {
            let middle = span.start + splits.next().expect("a split for each inner node");
            panel = (middle / LEAF) as u32;
            stack.extend([(middle..span.end, number), (span.start..middle, number)]);
        } else {
            leaves.push(number);
        }
        nodes.push(Node { parent, second: NONE, panel, count: span.len() as u32, cheapest: 0.0 });
    }
    (nodes, leaves)
}
