//! Single linkage: Borůvka's rounds, in which every group of points joins its nearest other group.
//!
//! A point's distance to other groups only grows. So it searches again only if its last neighbour has
//! joined its group, and its last distance is below the best that the group has.

use cladix_core::{UnionFind, parallel};

use super::Log;
use super::cost::OtherGroup;
use super::distinct::Distinct;
use super::index::{Index, NONE};
use super::search::Query;
use crate::Error;

/// Points that a thread sifts at a time.
const TASK: usize = 4096;

pub fn link(Distinct { points, columns, shape, .. }: Distinct, log: &mut Log) -> Result<(), Error> {
    let count = points.len() / columns;
    let mut index = Index::<OtherGroup>::new(
        points,
        columns,
        (0..count).map(|point| point as f64).collect(),
        &shape,
    );
    // Each point's nearest in another group; or none, and a lower bound on its cost.
    let mut known: Vec<_> =
        (0..count as u32).map(|cluster| Query { cluster, nearest: NONE, cost: 0.0 }).collect();
    let (mut groups, mut group_count): (Vec<u32>, _) = ((0..count as u32).collect(), count);
    let mut queries = Vec::new();
    while group_count > 1 {
        let mut best = vec![Query::new(NONE); group_count];
        let mut scouts = vec![NONE; group_count];
        for (own, &group) in known.iter_mut().zip(&groups) {
            if groups.get(own.nearest as usize).is_none_or(|&other| other == group) {
                (own.nearest, scouts[group as usize]) = (NONE, own.cluster);
            } else if own.cost < best[group as usize].cost {
                best[group as usize] = *own;
            }
        }
        // A group with no edge at all gets one first, from one point, to bound the others' searches.
        queries.extend(
            scouts
                .into_iter()
                .zip(&best)
                .filter(|(_, best)| best.nearest == NONE)
                .map(|(scout, _)| Query::new(scout)),
        );
        for scouting in [true, false] {
            if !scouting {
                let tasks = known.chunks(TASK).zip(groups.chunks(TASK));
                let hopeful =
                    parallel::map(parallel::threads_for(10 * count), tasks, |(known, groups)| {
                        // Which points must search is as good as random, so the list is made without a branch.
                        let (mut hopeful, mut length) = (vec![Query::new(NONE); known.len()], 0);
                        for (own, &group) in known.iter().zip(groups) {
                            let cost = best[group as usize].cost;
                            hopeful[length] = Query { cost, ..*own };
                            length += usize::from((own.nearest == NONE) & (own.cost < cost));
                        }
                        hopeful[..length].to_vec()
                    });
                hopeful.iter().for_each(|part| queries.extend_from_slice(part));
            }
            index.nearest_in_parallel(&mut queries, &log.record)?;
            for query in queries.drain(..) {
                let best = &mut best[groups[query.cluster as usize] as usize];
                known[query.cluster as usize] = query;
                if query.cost < best.cost {
                    *best = query;
                }
            }
        }
        // Among equal distances the groups' choices can form a cycle, of which any edge may go.
        let mut sets = UnionFind::new(group_count);
        for &Query { cluster, nearest, cost } in &best {
            if sets
                .join(groups[cluster as usize] as usize, groups[nearest as usize] as usize)
                .is_some()
            {
                let [a, b] = [cluster, nearest].map(|point| log.names[point as usize] as usize);
                log.record.push(a, b, log.embedding.distance(cost))?;
            }
        }
        let mut numbers = Vec::with_capacity(group_count);
        group_count = 0;
        for group in 0..best.len() {
            let number = numbers.get(sets.find(group)).copied();
            numbers.push(number.unwrap_or(group_count as u32));
            group_count += usize::from(number.is_none());
        }
        groups.iter_mut().for_each(|group| *group = numbers[*group as usize]);
        index.set_traits(groups.iter().map(|&group| group.into()));
    }
    Ok(())
}
