//! A set of items that sums, for any other item, a term for the ancestor that it shares with each.
//!
//! The inner nodes are split into paths of largest children (Sleator and Tarjan 1983), of which the
//! way up from a leaf meets at most log n. Two items that enter one path part at the higher of their
//! entries, so a Fenwick tree along each path answers for all the items that enter it.

use super::pair_values::onward_parents;
use crate::{NodeId, Tree};

/// The paths of a tree, with a term for each inner node.
pub struct Paths {
    /// For each item, the step of its parent.
    entries: Vec<u32>,
    steps: Vec<Step>,
    cells: usize,
}

/// An inner node on its path.
#[derive(Clone, Copy)]
struct Step {
    term: f64,
    /// The cell of the path's total. Its Fenwick tree follows.
    first_cell: u32,
    length: u32,
    /// Its place on the path, from 1 at the bottom.
    rank: u32,
    /// The step that the top of the path hangs from.
    above: Option<u32>,
}

/// Some items, and the sum of the terms of the nodes at which they enter a path.
#[derive(Clone, Copy, Default)]
struct Entrants {
    count: f64,
    terms: f64,
}

/// The items that are in the set.
#[derive(Clone)]
pub struct Present<'a> {
    paths: &'a Paths,
    cells: Vec<Entrants>,
}

impl Paths {
    /// `terms` has one for each node of `tree`, which has more than one item.
    pub fn new(tree: &Tree, terms: &[f64]) -> Self {
        let step_of = |node: NodeId| (node.index() - tree.items()) as u32;
        let onward = onward_parents(tree);
        let unset = Step { term: 0.0, first_cell: 0, length: 0, rank: 0, above: None };
        let mut steps = vec![unset; tree.inner_nodes().len()];
        let mut cells = 0;
        let mut path = Vec::new();
        for &lowest in &onward[..tree.items()] {
            path.clear();
            path.extend(std::iter::successors(lowest, |node| onward[node.index()]));
            let Some(&top) = path.last() else { continue };
            let above = tree.parent(top).map(step_of);
            let length = path.len() as u32;
            for (rank, &node) in (1..).zip(&path) {
                let term = terms[node.index()];
                steps[step_of(node) as usize] =
                    Step { term, first_cell: cells, length, rank, above };
            }
            cells += length + 1;
        }
        let leaves = tree.nodes().take(tree.items());
        let entries = leaves.map(|leaf| step_of(tree.parent(leaf).expect("it is not alone")));
        Self { entries: entries.collect(), steps, cells: cells as usize }
    }

    pub fn none_present(&self) -> Present<'_> {
        Present { paths: self, cells: vec![Entrants::default(); self.cells] }
    }

    /// Where the way up from `item` enters each path.
    fn entries_of(&self, item: usize) -> impl Iterator<Item = &Step> {
        let step = |index: u32| &self.steps[index as usize];
        std::iter::successors(Some(step(self.entries[item])), move |below| below.above.map(step))
    }
}

impl Present<'_> {
    pub fn insert(&mut self, items: &[usize]) {
        self.change(items, |cell, term| {
            cell.count += 1.0;
            cell.terms += term;
        });
    }

    /// Empties the set, which holds just these `items`.
    pub fn clear(&mut self, items: &[usize]) {
        self.change(items, |cell, _| *cell = Entrants::default());
    }

    /// The sum of the terms of the lowest ancestors that each of `items` shares with each in the set.
    pub fn ancestor_terms(&self, items: &[usize]) -> f64 {
        let mut sum = 0.0;
        for &item in items {
            let mut counted = 0.0;
            for step in self.paths.entries_of(item) {
                let all = self.cells[step.first_cell as usize];
                if all.count > counted {
                    let not_higher = self.up_to(step);
                    sum += (not_higher.count - counted) * step.term + all.terms - not_higher.terms;
                    counted = all.count;
                }
            }
        }
        sum
    }

    /// Those that enter the path of `step` there or below.
    fn up_to(&self, step: &Step) -> Entrants {
        let mut sum = Entrants::default();
        let mut rank = step.rank;
        while rank > 0 {
            let cell = self.cells[(step.first_cell + rank) as usize];
            sum.count += cell.count;
            sum.terms += cell.terms;
            rank &= rank - 1;
        }
        sum
    }

    /// Applies `change` to each cell that counts each of `items`, with its term there.
    fn change(&mut self, items: &[usize], change: impl Fn(&mut Entrants, f64)) {
        for step in items.iter().flat_map(|&item| self.paths.entries_of(item)) {
            let cells = &mut self.cells[step.first_cell as usize..];
            change(&mut cells[0], step.term);
            let mut rank = step.rank;
            while rank <= step.length {
                change(&mut cells[rank as usize], step.term);
                rank += rank & rank.wrapping_neg();
            }
        }
    }
}
