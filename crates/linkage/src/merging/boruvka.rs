//! Single linkage: Borůvka's rounds, in which every group of points joins its nearest other group.
//!
//! A point's distance to other groups only grows. So it searches again only if its last neighbour has
//! joined its group, and its last distance is below the best that the group has.

use cladix_core::{UnionFind, parallel};

use super::{Log, Query};
use crate::{Error, NONE};

/// Points that a thread sifts at a time.
const TASK: usize = 4096;

/// Finds the nearest point in another group. At first each point is a group of its own.
pub trait Outsiders: Sync {
    /// Whether a search is so expensive that the largest group should wait for the others to find
    /// it. Any group's shortest edge is in a minimum spanning tree, so not all need take part.
    const SPARES_LARGEST: bool = false;

    /// Lowers each query to its nearest, if that is cheaper than its cost. The queries ascend.
    fn search(&mut self, queries: &mut [Query], log: &Log) -> Result<(), Error>;

    /// Hears the new group of each point.
    fn regroup(&mut self, groups: &[u32]);
}

/// Logs a minimum spanning tree of points, no edge of which costs less than its ends' `floors`.
pub fn link(
    outsiders: impl Outsiders,
    floors: impl ExactSizeIterator<Item = f64>,
    log: &mut Log,
) -> Result<(), Error> {
    let count = floors.len();
    let mut forest = Forest {
        outsiders,
        known: (0..).zip(floors).map(|(point, cost)| Query { cost, ..Query::new(point) }).collect(),
        groups: (0..count as u32).collect(),
        firsts: (0..count as u32).collect(),
        shortest: vec![Query::new(NONE); count],
    };
    while forest.shortest.len() > 1 {
        // A group with no edge at all gets one first, from one point, to bound the others' searches.
        let scouts = forest.recall_edges();
        forest.search(scouts, log)?;
        let hopeful = forest.hopeful_points();
        forest.search(hopeful, log)?;
        forest.join_groups(log)?;
    }
    Ok(())
}

struct Forest<O> {
    outsiders: O,
    /// Each point's nearest in another group; or none, and a lower bound on its cost.
    known: Vec<Query>,
    groups: Vec<u32>,
    /// The lowest point of each group.
    firsts: Vec<u32>,
    /// The shortest edge that is known to leave each group.
    shortest: Vec<Query>,
}

impl<O: Outsiders> Forest<O> {
    /// Takes the edges that still leave their groups, and returns a point of each group without one.
    fn recall_edges(&mut self) -> Vec<Query> {
        let groups = &self.groups;
        let leaving = sift(&mut self.known, groups, |edge, group| {
            let leaves = groups.get(edge.nearest as usize).is_some_and(|&other| other != group);
            edge.nearest = if leaves { edge.nearest } else { NONE };
            (*edge, leaves)
        });
        for edge in leaving.into_iter().flatten() {
            self.consider(edge);
        }
        let needed =
            self.firsts.iter().zip(&self.shortest).filter(|(_, edge)| edge.cost.is_infinite());
        needed.map(|(&scout, _)| Query::new(scout)).collect()
    }

    /// The points that may have a shorter edge than their groups, each with the cost to beat.
    fn hopeful_points(&mut self) -> Vec<Query> {
        let hopeful = sift(&mut self.known, &self.groups, |edge, group| {
            let cost = self.shortest[group as usize].cost;
            (Query { cost, ..*edge }, (edge.nearest == NONE) & (edge.cost < cost))
        });
        hopeful.concat()
    }

    fn consider(&mut self, edge: Query) {
        let shortest = &mut self.shortest[self.groups[edge.cluster as usize] as usize];
        *shortest = std::hint::select_unpredictable(edge.cost < shortest.cost, edge, *shortest);
    }

    fn search(&mut self, mut queries: Vec<Query>, log: &Log) -> Result<(), Error> {
        self.outsiders.search(&mut queries, log)?;
        for query in queries {
            self.known[query.cluster as usize] = query;
            self.consider(query);
        }
        Ok(())
    }

    /// Joins the groups along their shortest edges, and numbers them afresh.
    fn join_groups(&mut self, log: &mut Log) -> Result<(), Error> {
        let mut sets = UnionFind::new(self.shortest.len());
        for &Query { cluster, nearest, cost } in
            self.shortest.iter().filter(|edge| edge.is_answered())
        {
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
            self.firsts[count] = self.firsts[group];
            count += usize::from(number.is_none());
        }
        let threads = parallel::threads_for(self.groups.len());
        parallel::for_each(threads, self.groups.chunks_mut(TASK), |groups| {
            for group in groups {
                *group = numbers[*group as usize];
            }
        });
        self.outsiders.regroup(&self.groups);
        self.shortest.clear();
        self.shortest.resize(count, Query::new(NONE));
        if O::SPARES_LARGEST {
            self.spare_largest();
        }
        Ok(())
    }

    /// Gives the largest group a cost that no edge can beat.
    fn spare_largest(&mut self) {
        let mut sizes = vec![0; self.shortest.len()];
        for &group in &self.groups {
            sizes[group as usize] += 1;
        }
        let largest = (0..sizes.len()).max_by_key(|&group| sizes[group]).expect("there are groups");
        self.shortest[largest].cost = 0.0;
    }
}

/// What `choose` makes of each point's edge and group, where it says to keep that, in parts.
fn sift(
    edges: &mut [Query],
    groups: &[u32],
    choose: impl Fn(&mut Query, u32) -> (Query, bool) + Sync,
) -> Vec<Vec<Query>> {
    let threads = parallel::threads_for(10 * edges.len());
    parallel::map(threads, edges.chunks_mut(TASK).zip(groups.chunks(TASK)), |(edges, groups)| {
        // Which are kept is as good as random, so the list is made without a branch.
        let mut kept = vec![Query::new(NONE); edges.len()];
        let mut length = 0;
        for (edge, &group) in edges.iter_mut().zip(groups) {
            let is_kept;
            (kept[length], is_kept) = choose(edge, group);
            length += usize::from(is_kept);
        }
        kept[..length].to_vec()
    })
}
