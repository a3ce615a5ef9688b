//! Single linkage from lists: Borůvka's rounds, in which a group of points joins its nearest other
//! group as soon as its members' lists show which that is.
//!
//! Any group's shortest edge is in a minimum spanning tree, so not every group need take part in a
//! round. The largest never does: its members' lists are the first to run dry.

use cladix_core::{UnionFind, parallel};

use super::crowds::Crowds;
use super::search::{Searcher, Seeker};
use crate::Error;
use crate::lists::List;
use crate::merging::{Log, Query};

/// Points that a thread takes at a time.
const TASK: usize = 128;
/// Points whose edges show the usual gap between groups.
const SAMPLE: usize = 15;
/// Crowds are worth new lists for all if one point in so many is a follower.
const FOLLOWER_ONE_IN: usize = 5;

/// `points` has a list for each of the searcher's sites.
pub fn link(
    searcher: Searcher,
    points: Vec<Seeker>,
    list_length: usize,
    log: &mut Log,
) -> Result<(), Error> {
    let count = points.len();
    let mut forest = Forest {
        searcher,
        points,
        list_length,
        sets: UnionFind::new(count),
        edges: Vec::with_capacity(count),
        crowds: Crowds::none(count),
    };
    while forest.edges.len() < count - 1 {
        let groups = forest.groups();
        if !forest.join(&groups, log)? {
            forest.refill(&groups, log)?;
        }
    }
    Ok(())
}

struct Forest<'a> {
    searcher: Searcher<'a>,
    /// The leaders of the crowds, ascending. Their lists are of other leaders.
    points: Vec<Seeker>,
    list_length: usize,
    sets: UnionFind,
    edges: Vec<Query>,
    crowds: Crowds,
}

/// The groups of one round, each known by its lowest point.
struct Groups {
    group_of: Vec<usize>,
    largest: usize,
    /// The shortest edge that is known to leave each group.
    shortest: Vec<Query>,
    /// No edge that the lists do not show is shorter.
    radii: Vec<f64>,
}

impl Groups {
    fn of(&self, point: &Seeker) -> usize {
        self.group_of[point.cluster as usize]
    }

    /// Whether the point may have a shorter edge than its group knows.
    fn waits_for(&self, point: &Seeker) -> bool {
        self.of(point) != self.largest && point.list.radius < self.shortest[self.of(point)].cost
    }
}

impl Forest<'_> {
    fn groups(&mut self) -> Groups {
        let count = self.searcher.sites.count();
        let group_of: Vec<usize> = (0..count).map(|point| self.sets.find(point)).collect();
        let mut sizes = vec![0; count];
        for point in &self.points {
            sizes[group_of[point.cluster as usize]] += 1;
        }
        let mut groups = Groups {
            group_of,
            largest: (0..count).max_by_key(|&group| sizes[group]).expect("there are points"),
            shortest: vec![Query::new(0); count],
            radii: vec![f64::INFINITY; count],
        };
        let threads = parallel::threads_for(500 * self.points.len());
        parallel::for_each(threads, self.points.chunks_mut(TASK), |points| {
            for point in points.iter_mut().filter(|point| groups.of(point) != groups.largest) {
                let group = groups.of(point);
                point.list.candidates.retain(|other| groups.group_of[other.node as usize] != group);
                point.measure(|a, b| self.crowds.shortest_edge(a, b, &self.searcher.sites).cost);
            }
        });
        for point in &self.points {
            let group = groups.of(point);
            groups.radii[group] = groups.radii[group].min(point.list.radius);
            if group != groups.largest
                && let Some(best) = point.list.best(point.cluster)
                && best.cost < groups.shortest[group].cost
            {
                groups.shortest[group] =
                    Query { cluster: point.cluster, nearest: best.node, cost: best.cost };
            }
        }
        groups
    }

    /// Takes each edge that is sure to be its group's shortest, and says whether there was one.
    fn join(&mut self, groups: &Groups, log: &mut Log) -> Result<bool, Error> {
        let before = self.edges.len();
        for (&edge, &radius) in groups.shortest.iter().zip(&groups.radii) {
            // Among equal distances the groups' choices can form a cycle, of which any edge may go.
            if edge.is_answered()
                && edge.cost <= radius
                && self.sets.join(edge.cluster as usize, edge.nearest as usize).is_some()
            {
                let edge =
                    self.crowds.shortest_edge(edge.cluster, edge.nearest, &self.searcher.sites);
                log.edge(edge.cluster, edge.nearest, edge.cost)?;
                self.edges.push(edge);
            }
        }
        Ok(self.edges.len() > before)
    }

    /// Gives new lists to the points that their groups wait for.
    fn refill(&mut self, groups: &Groups, log: &Log) -> Result<(), Error> {
        let sites = &mut self.searcher.sites;
        let mut changed: Vec<u32> = self.points.iter().map(|point| point.cluster).collect();
        changed.retain(|&point| sites.set_group(point, groups.group_of[point as usize]));
        self.searcher.update(&mut changed)?;
        let waited_for = self.points.iter().filter(|point| groups.waits_for(point));
        let seeker = |point: &Seeker| Seeker {
            slack: self.crowds.slack(point.cluster),
            ..Seeker::new(point.cluster)
        };
        let mut seekers: Vec<Seeker> = waited_for.map(seeker).collect();
        if self.gather_crowds(&seekers, log)? {
            return Ok(());
        }
        let progress = log.standing();
        self.searcher.search(&mut seekers, self.list_length, &progress)?;
        let mut limits: Vec<f64> = groups.shortest.iter().map(|edge| edge.cost).collect();
        for seeker in &seekers {
            limits[groups.of(seeker)] = limits[groups.of(seeker)].min(seeker.best_cost());
        }
        for seeker in &mut seekers {
            seeker.limit = limits[groups.of(seeker)];
        }
        let unsatisfied = seekers.iter_mut().filter(|seeker| !seeker.is_satisfied()).collect();
        self.searcher.exhaust(unsatisfied, self.list_length, &progress)?;
        for Seeker { cluster, mut list, .. } in seekers {
            self.crowds.loosen(cluster, &mut list);
            let at = self.points.partition_point(|point| point.cluster < cluster);
            self.points[at].list = list;
        }
        Ok(())
    }

    /// Lets crowds stand for their members, once, if that spares the `seekers` much. All lists are
    /// then empty.
    fn gather_crowds(&mut self, seekers: &[Seeker], log: &Log) -> Result<bool, Error> {
        let count = self.searcher.sites.count();
        if self.points.len() < count || seekers.len() * FOLLOWER_ONE_IN < count {
            return Ok(false);
        }
        let mut sample: Vec<Seeker> =
            seekers.iter().step_by(seekers.len().div_ceil(SAMPLE)).cloned().collect();
        self.searcher.search(&mut sample, 1, &log.standing())?;
        sample.sort_by(|a, b| a.best_cost().total_cmp(&b.best_cost()));
        let gap = sample[sample.len() / 2].best_cost().sqrt();
        let crowds = Crowds::of(&self.edges, gap, &self.searcher.sites);
        let mut followers: Vec<u32> = crowds.all_followers().collect();
        if followers.len() * FOLLOWER_ONE_IN < count {
            return Ok(false);
        }
        for &follower in &followers {
            self.searcher.sites.remove(follower);
        }
        self.searcher.update(&mut followers)?;
        self.points.retain(|point| self.searcher.sites.is_live(point.cluster));
        for point in &mut self.points {
            point.list = List::default();
        }
        self.crowds = crowds;
        Ok(true)
    }
}
