//! Single linkage: Borůvka's rounds, in which every group of points joins its nearest other group.
//!
//! A point's distance to other groups only grows. So it searches again only if its last neighbour has
//! joined its group, and its last distance is below the best that the group has.

use cladix_core::{UnionFind, parallel};

use super::index::Index;
use super::split::Shape;
use crate::cost::Cost;
use crate::distinct::Distinct;
use crate::merging::{Log, Query, share_queries};
use crate::{Error, NONE};

/// Points that a thread sifts at a time.
const TASK: usize = 4096;

pub fn link(points: Distinct, shape: &Shape, log: &mut Log) -> Result<(), Error> {
    let count = points.sizes.len();
    let marks = (0..count).map(|point| point as f64).collect();
    let mut forest = Forest {
        index: Index::new(points.cells, points.columns, marks, shape, Cost::OtherGroup),
        known: (0..count as u32).map(|point| Query { cost: 0.0, ..Query::new(point) }).collect(),
        groups: (0..count as u32).collect(),
        shortest: vec![Query::new(NONE); count],
    };
    while forest.shortest.len() > 1 {
        // A group with no edge at all gets one first, from one point, to bound the others' searches.
        let scouts = forest.recall_edges();
        forest.search(scouts, log)?;
        forest.search(forest.hopeful_points(), log)?;
        forest.join_groups(log)?;
    }
    Ok(())
}

struct Forest {
    index: Index,
    /// Each point's nearest in another group; or none, and a lower bound on its cost.
    known: Vec<Query>,
    groups: Vec<u32>,
    /// The shortest edge that is known to leave each group.
    shortest: Vec<Query>,
}

impl Forest {
    /// Takes the edges that still leave their groups, and returns a point of each group without one.
    fn recall_edges(&mut self) -> Vec<Query> {
        let mut scouts = vec![NONE; self.shortest.len()];
        for (edge, &group) in self.known.iter_mut().zip(&self.groups) {
            if self.groups.get(edge.nearest as usize).is_none_or(|&other| other == group) {
                edge.nearest = NONE;
                scouts[group as usize] = edge.cluster;
            } else if edge.cost < self.shortest[group as usize].cost {
                self.shortest[group as usize] = *edge;
            }
        }
        let needed = scouts.into_iter().zip(&self.shortest).filter(|(_, edge)| !edge.is_answered());
        needed.map(|(scout, _)| Query::new(scout)).collect()
    }

    /// The points that may have a shorter edge than their groups, each with the cost to beat.
    fn hopeful_points(&self) -> Vec<Query> {
        let tasks = self.known.chunks(TASK).zip(self.groups.chunks(TASK));
        let threads = parallel::threads_for(10 * self.known.len());
        let parts = parallel::map(threads, tasks, |(known, groups)| {
            // Which points must search is as good as random, so the list is made without a branch.
            let mut hopeful = vec![Query::new(NONE); known.len()];
            let mut length = 0;
            for (edge, &group) in known.iter().zip(groups) {
                let cost = self.shortest[group as usize].cost;
                hopeful[length] = Query { cost, ..*edge };
                length += usize::from((edge.nearest == NONE) & (edge.cost < cost));
            }
            hopeful[..length].to_vec()
        });
        parts.concat()
    }

    fn search(&mut self, mut queries: Vec<Query>, log: &Log) -> Result<(), Error> {
        share_queries(&mut queries, self.index.effort(), log, |queries| {
            self.index.nearest(queries);
            Ok(())
        })?;
        for query in queries {
            self.known[query.cluster as usize] = query;
            let shortest = &mut self.shortest[self.groups[query.cluster as usize] as usize];
            if query.cost < shortest.cost {
                *shortest = query;
            }
        }
        Ok(())
    }

    /// Joins the groups along their shortest edges, and numbers them afresh.
    fn join_groups(&mut self, log: &mut Log) -> Result<(), Error> {
        let mut sets = UnionFind::new(self.shortest.len());
        for &Query { cluster, nearest, cost } in &self.shortest {
            let [a, b] = [cluster, nearest].map(|point| self.groups[point as usize] as usize);
            // Among equal distances the groups' choices can form a cycle, of which any edge may go.
            if sets.join(a, b).is_some() {
                log.edge(cluster, nearest, cost)?;
            }
        }
        let mut numbers = Vec::with_capacity(self.shortest.len());
        let mut count = 0;
        for group in 0..self.shortest.len() {
            let number = numbers.get(sets.find(group)).copied();
            numbers.push(number.unwrap_or(count as u32));
            count += usize::from(number.is_none());
        }
        for group in &mut self.groups {
            *group = numbers[*group as usize];
        }
        self.index.set_marks(self.groups.iter().map(|&group| group.into()));
        self.shortest.clear();
        self.shortest.resize(count, Query::new(NONE));
        Ok(())
    }
}
