//! Neighbours under any distances.
//!
//! One pass over all pairs gives each item a list, and a radius that all others lie beyond. Those
//! show most edges of the spanning tree. An item whose list runs dry is measured against all again.

use cladix_core::{Block, Distances, Meter, Progress, parallel};

use super::{LONGEST_KEPT, Near, Neighbourhoods, write_nearest};
use crate::lists::{Candidate, List};
use crate::lowest::{Key, Lowest};
use crate::merging::boruvka::{self, Outsiders};
use crate::merging::{Log, Query};
use crate::passes::{Members, Sweep};
use crate::{Error, Method};

/// The rows and columns of a block of distances, which then fits the second cache.
const BLOCK: (usize, usize) = (48, 512);
/// The candidates that a list has besides those that were asked for.
const SPARE: usize = 24;

pub struct Measured<'a> {
    distances: &'a dyn Distances<f64>,
    lists: Vec<List>,
}

impl<'a> Measured<'a> {
    pub fn new(distances: &'a dyn Distances<f64>) -> Self {
        Self { distances, lists: vec![List::default(); distances.items()] }
    }

    /// A list for every item, from each pair once.
    fn sweep(&self, keep: usize, progress: &dyn Progress) -> Result<Vec<List>, Error> {
        let mut members = Members::new(Method::Average);
        for item in 0..self.count() as u32 {
            members.add(item, 1.0);
            members.close_cluster();
        }
        Sweep::new(&members, self.distances, 0).lists(keep, progress)
    }

    /// A list for each of `items`, under the `cost` that two items have at a distance. That is no less
    /// than the distance.
    fn scan(
        &self,
        items: &[u32],
        keep: usize,
        progress: &dyn Progress,
        cost: impl Fn(usize, usize, f64) -> Option<f64> + Sync,
    ) -> Result<Vec<List>, Error> {
        // Blocks need their rows side by side.
        let mut order: Vec<usize> = (0..self.count()).collect();
        let first = items[0] as usize;
        for (place, &item) in (first..).zip(items) {
            order.swap(place, item as usize);
        }
        let ordered = (!order.is_sorted()).then(|| self.distances.subset(&order)).transpose()?;
        let distances = ordered.as_deref().unwrap_or(self.distances);
        let meter = Meter::new(progress, items.len());
        let steps = (items.len() * order.len()).saturating_mul(distances.cost());
        let mut team = vec![Block::default(); parallel::threads_for(steps)];
        let mut found = vec![Lowest::<u128>::new(keep, f64::INFINITY); items.len()];
        let tasks = (first..).step_by(BLOCK.0).zip(found.chunks_mut(BLOCK.0));
        parallel::try_share(&mut team, tasks, |block, (top, found)| {
            for (left, others) in (0..).step_by(BLOCK.1).zip(order.chunks(BLOCK.1)) {
                let rows = block.rectangle(
                    distances,
                    top..top + found.len(),
                    left..left + others.len(),
                )?;
                for ((&item, row), lowest) in order[top..].iter().zip(rows).zip(&mut *found) {
                    for (&other, &distance) in others.iter().zip(&*row) {
                        if distance < lowest.limit.cost()
                            && let Some(cost) = cost(item, other, distance)
                        {
                            lowest.offer(Key::new(cost, other as u32));
                        }
                    }
                }
            }
            Ok::<(), Error>(meter.advance(found.len())?)
        })?;
        Ok(found.into_iter().map(list_of).collect())
    }
}

fn list_of(mut lowest: Lowest<u128>) -> List {
    lowest.trim();
    let candidate = |key: &u128| Candidate { node: key.tie(), is_exact: true, cost: key.cost() };
    List { candidates: lowest.keys.iter().map(candidate).collect(), radius: lowest.limit.cost() }
}

impl Neighbourhoods for Measured<'_> {
    fn count(&self) -> usize {
        self.lists.len()
    }

    fn nearest(
        &mut self,
        points: &[u32],
        rank: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Near>, Error> {
        let keep = rank + SPARE;
        let lists = if points.len() == self.count() {
            self.sweep(keep, progress)?
        } else {
            self.scan(points, keep, progress, |a, b, distance| (a != b).then_some(distance))?
        };
        let mut nearest = vec![Near::default(); points.len() * rank];
        for ((&point, mut list), out) in points.iter().zip(lists).zip(nearest.chunks_mut(rank)) {
            write_nearest(&list, out);
            list.shorten(LONGEST_KEPT, point);
            self.lists[point as usize] = list;
        }
        Ok(nearest)
    }

    fn span(mut self: Box<Self>, floors: &[f64], log: &mut Log) -> Result<(), Error> {
        for (list, &floor) in self.lists.iter_mut().zip(floors) {
            list.radius = list.radius.max(floor);
            for candidate in &mut list.candidates {
                candidate.cost = candidate.cost.max(floor).max(floors[candidate.node as usize]);
            }
        }
        let groups = Groups { items: *self, floors, group_of: (0..floors.len() as u32).collect() };
        boruvka::link(groups, floors.iter().copied(), log)
    }
}

struct Groups<'a> {
    /// Their lists hold mutual reachabilities.
    items: Measured<'a>,
    floors: &'a [f64],
    group_of: Vec<u32>,
}

impl Groups<'_> {
    /// Lowers the query by its list, and says whether nothing beyond that can be cheaper.
    fn answer_from_list(&mut self, query: &mut Query) -> bool {
        let group = self.group_of[query.cluster as usize];
        let list = &mut self.items.lists[query.cluster as usize];
        list.candidates.retain(|other| self.group_of[other.node as usize] != group);
        if let Some(best) = list.best(query.cluster).filter(|best| best.cost < query.cost) {
            *query = Query { nearest: best.node, cost: best.cost, ..*query };
        }
        query.cost <= list.radius
    }
}

impl Outsiders for Groups<'_> {
    const SPARES_LARGEST: bool = true;

    fn search(&mut self, queries: &mut [Query], log: &Log) -> Result<(), Error> {
        let mut open = Vec::new();
        for query in queries {
            if !self.answer_from_list(query) {
                open.push(query);
            }
        }
        if open.is_empty() {
            return Ok(());
        }
        let items: Vec<u32> = open.iter().map(|query| query.cluster).collect();
        let lists = self.items.scan(&items, SPARE, &log.standing(), |a, b, distance| {
            let is_outside = self.group_of[a] != self.group_of[b];
            is_outside.then(|| distance.max(self.floors[a]).max(self.floors[b]))
        })?;
        for (query, list) in open.into_iter().zip(lists) {
            self.items.lists[query.cluster as usize] = list;
            self.answer_from_list(query);
        }
        Ok(())
    }

    fn regroup(&mut self, groups: &[u32]) {
        self.group_of.copy_from_slice(groups);
    }
}
