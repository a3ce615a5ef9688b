//! Near-duplicates that single linkage has joined, each crowd standing as one point.
//!
//! From afar no screen can tell a crowd's members apart, so they would fill every list and each
//! would need a list of its own. Only one of them stays in the screen. Its distances, less the
//! crowds' spreads, bound those of the others. So do its mutual reachabilities, since two points' core
//! distances differ by no more than they are apart.

use cladix_core::UnionFind;

use crate::lists::List;
use crate::merging::Query;
use crate::screen::Sites;

/// A crowd is at most this share as wide as the usual gap between groups.
const WIDEST: f64 = 1.0 / 32.0;

/// Each crowd is known by its lowest point, its leader.
pub struct Crowds {
    /// The other members of each leader's crowd.
    followers: Vec<Vec<u32>>,
    /// How far the farthest of those is from it.
    spreads: Vec<f64>,
    widest: f64,
}

impl Crowds {
    /// Every point on its own.
    pub fn none(count: usize) -> Self {
        Self { followers: vec![Vec::new(); count], spreads: vec![0.0; count], widest: 0.0 }
    }

    /// The crowds that short `edges` make, among groups that are about `gap` apart.
    pub fn of(edges: &[Query], gap: f64, sites: &Sites) -> Self {
        let mut sets = UnionFind::new(sites.count());
        for edge in edges.iter().filter(|edge| edge.cost.sqrt() <= WIDEST * gap) {
            sets.join(edge.cluster as usize, edge.nearest as usize);
        }
        let mut crowds = Self::none(sites.count());
        for point in 0..sites.count() {
            let leader = sets.find(point);
            if leader == point {
                continue;
            }
            let distance = sites.squared_distance(leader as u32, point as u32).sqrt();
            if distance <= WIDEST * gap {
                crowds.followers[leader].push(point as u32);
                crowds.spreads[leader] = crowds.spreads[leader].max(distance);
                crowds.widest = crowds.widest.max(distance);
            }
        }
        crowds
    }

    pub fn all_followers(&self) -> impl Iterator<Item = u32> {
        self.followers.iter().flatten().copied()
    }

    /// How much nearer than the two leaders the members of this crowd and any other can be.
    pub fn slack(&self, leader: u32) -> f64 {
        self.spreads[leader as usize] + self.widest
    }

    /// Turns a list of costs between leaders into one of costs between their crowds.
    pub fn loosen(&self, leader: u32, list: &mut List) {
        let less = |cost: f64, slack: f64| (cost.sqrt() - slack).max(0.0).powi(2);
        for candidate in &mut list.candidates {
            let slack = self.spreads[leader as usize] + self.spreads[candidate.node as usize];
            if slack > 0.0 {
                candidate.cost = less(candidate.cost, slack);
                candidate.is_exact = false;
            }
        }
        if self.widest > 0.0 {
            list.radius = less(list.radius, self.slack(leader));
        }
    }

    /// The shortest edge between the crowds of two leaders.
    ///
    /// No two members are nearer than they are along the line between the leaders, which leaves few
    /// pairs to be measured.
    pub fn shortest_edge(&self, a: u32, b: u32, sites: &Sites) -> Query {
        let between = sites.squared_distance(a, b);
        let mut shortest = Query { cluster: a, nearest: b, cost: sites.raised(between, a, b) };
        if self.spreads[a as usize] + self.spreads[b as usize] == 0.0 {
            return shortest;
        }
        let by_distance_from_middle = |leader: u32, opposite: u32| {
            let along = |member: u32| {
                let lead = sites.squared_distance(member, opposite)
                    - sites.squared_distance(member, leader);
                (lead / (2.0 * between.sqrt()), member)
            };
            let members = self.followers[leader as usize].iter().copied().chain([leader]);
            let mut members: Vec<(f64, u32)> = members.map(along).collect();
            members.sort_by(|x, y| x.0.total_cmp(&y.0));
            members
        };
        let others = by_distance_from_middle(b, a);
        for (along_a, cluster) in by_distance_from_middle(a, b) {
            for &(along_b, nearest) in &others {
                if along_a + along_b >= shortest.cost.sqrt() {
                    break;
                }
                let cost = sites.raised(sites.squared_distance(cluster, nearest), cluster, nearest);
                if cost < shortest.cost {
                    shortest = Query { cluster, nearest, cost };
                }
            }
        }
        shortest
    }
}
