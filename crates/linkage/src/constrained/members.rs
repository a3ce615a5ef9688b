//! Clusters under any distances, measured across their members when they first become neighbours.
//!
//! Neighbours stay neighbours, and from then on the method's update keeps their cost. So each pair of
//! items is computed once. For Ward and its kin, the squared distance of two centroids is the mean
//! over all pairs less the clusters' own spreads, whether or not there are points behind them.

use cladix_core::ndarray::Array2;
use cladix_core::{Block, Distances, parallel, unit_factor, vectorized};

use super::{Check, Measuring, Neighbour};
use crate::cost::{Cost, Mass};
use crate::rule::{Pair, Scale};
use crate::selection::Selection;
use crate::{Error, Method, Rule, Space};

/// The sides of a block of distances that stays in cache.
const BLOCK_ROWS: usize = 32;
const BLOCK_COLUMNS: usize = 512;

pub struct Members<'a> {
    distances: &'a dyn Distances<f64>,
    method: Method,
    goes_by_edges: bool,
    scale: Scale<f64>,
    members: Vec<Vec<usize>>,
    /// How much each item counts in its cluster, against the others there.
    counts: Vec<f64>,
    /// The weight of each cluster, and its spread in the rule's space.
    masses: Vec<Mass>,
}

impl<'a> Members<'a> {
    pub fn new(
        distances: &'a dyn Distances<f64>,
        method: Method,
        goes_by_edges: bool,
        weights: Vec<f64>,
    ) -> Result<Self, Error> {
        let factor = if method.assumes_euclidean() { unit_factor(distances)? } else { 1.0 };
        let squared = Rule::<f64>::space(&method) == Space::Squared;
        Ok(Self {
            distances,
            method,
            goes_by_edges,
            scale: Scale { factor, squared },
            members: (0..weights.len()).map(|item| vec![item]).collect(),
            masses: weights.iter().copied().map(Mass::of).collect(),
            counts: if halves_count_alike(method) { vec![1.0; weights.len()] } else { weights },
        })
    }

    /// The distance of two items, in the rule's space.
    fn of_items(&self, a: usize, b: usize) -> Result<f64, Error> {
        let distance = self.distances.pair(a, b);
        self.distances.check_row(a, b, &[distance])?;
        Ok(self.scale.enter(distance))
    }

    /// What the cost of two clusters is divided by: 1 but for Ward's method.
    fn divisor(&self, a: usize, b: usize) -> f64 {
        match self.method {
            Method::Ward | Method::WardD => {
                Cost::Ward.mark(self.masses[a]) + Cost::Ward.mark(self.masses[b])
            }
            _ => 1.0,
        }
    }

    /// The cost from `cluster` to each of the `others`, before the divisor.
    fn across(&self, cluster: usize, others: &[usize], check: Check) -> Result<Vec<f64>, Error> {
        let clusters = [cluster].into_iter().chain(others.iter().copied());
        let rows: Vec<_> = clusters.flat_map(|cluster| &self.members[cluster]).copied().collect();
        let to_items = self.to_items(cluster, &rows, check)?;
        let mut to_items = &to_items[..];
        let mut costs = Vec::with_capacity(others.len());
        for &other in others {
            let members = &self.members[other];
            let values = to_items.split_off(..members.len()).expect("each member has a value");
            let mut cost = [self.nothing()];
            for (&member, &value) in members.iter().zip(values) {
                self.take_in(&mut cost, &[value], self.share(member, other), Scale::none());
            }
            costs.push(cost[0] - self.masses[cluster].variance - self.masses[other].variance);
        }
        Ok(costs)
    }

    /// The least, greatest or mean distance from the members of `cluster`, which are the first of
    /// `rows`, to each later one.
    fn to_items(&self, cluster: usize, rows: &[usize], check: Check) -> Result<Vec<f64>, Error> {
        let selection = Selection::new(self.distances, rows)?;
        let size = self.members[cluster].len();
        let mut values = vec![self.nothing(); rows.len() - size];
        let threads = parallel::threads_for(size * values.len() * self.distances.cost());
        let tasks = (size..).step_by(BLOCK_COLUMNS).zip(values.chunks_mut(BLOCK_COLUMNS));
        let mut team = vec![Block::default(); threads.min(tasks.size_hint().0)];
        parallel::try_share(&mut team, tasks, |block, (first, values)| {
            for top in (0..size).step_by(BLOCK_ROWS) {
                let places = top..size.min(top + BLOCK_ROWS);
                let block = selection.rectangle(block, places, first..first + values.len())?;
                vectorized!(|_| for (&member, row) in rows[top..].iter().zip(&block) {
                    self.take_in(values, row, self.share(member, cluster), self.scale);
                });
            }
            if size > BLOCK_ROWS { check() } else { Ok(()) }
        })?;
        Ok(values)
    }

    /// The least, greatest or sum of no distances.
    fn nothing(&self) -> f64 {
        if self.method == Method::Single { f64::INFINITY } else { 0.0 }
    }

    /// Takes the `distances` of one member, which is this `share` of its cluster, into `values`.
    #[inline(always)]
    fn take_in(&self, values: &mut [f64], distances: &[f64], share: f64, scale: Scale<f64>) {
        let pairs = values.iter_mut().zip(distances);
        match self.method {
            Method::Single => {
                for (value, &distance) in pairs {
                    *value = distance.min(*value);
                }
            }
            Method::Complete => {
                for (value, &distance) in pairs {
                    *value = distance.max(*value);
                }
            }
            _ => {
                for (value, &distance) in pairs {
                    *value += share * scale.enter(distance);
                }
            }
        }
    }

    #[inline(always)]
    fn share(&self, member: usize, cluster: usize) -> f64 {
        match halves_count_alike(self.method) {
            true => self.counts[member],
            false => self.counts[member] / self.masses[cluster].size,
        }
    }

    /// Gives those `around` that were not beside this `half` of a pair their cost to it.
    fn meet(
        &self,
        half: usize,
        cluster: usize,
        around: &mut [Neighbour],
        check: Check,
    ) -> Result<(), Error> {
        let is_new = |neighbour: &Neighbour| neighbour.to_halves[half].is_none();
        let others: Vec<_> =
            around.iter().filter(|other| is_new(other)).map(|other| other.cluster).collect();
        if others.is_empty() {
            return Ok(());
        }
        let costs = self.across(cluster, &others, check)?;
        for (other, cost) in around.iter_mut().filter(|other| is_new(other)).zip(costs) {
            other.to_halves[half] = Some(cost / self.divisor(cluster, other.cluster));
        }
        Ok(())
    }

    fn unite(&mut self, [a, b]: [usize; 2], between: f64) {
        let size = self.masses[a].size + self.masses[b].size;
        let apart = between * self.divisor(a, b);
        let mut halves = [self.masses[a], self.masses[b]];
        let mut moved = std::mem::take(&mut self.members[b]);
        if moved.len() > self.members[a].len() {
            std::mem::swap(&mut moved, &mut self.members[a]);
        }
        self.members[a].append(&mut moved);
        if halves_count_alike(self.method) {
            halves = halves.map(|half| Mass { size: 1.0, ..half });
            for &member in &self.members[a] {
                self.counts[member] /= 2.0;
            }
        }
        let has_spread = self.method.assumes_euclidean();
        let variance = if has_spread { halves[0].joined(halves[1], apart).variance } else { 0.0 };
        self.masses[a] = Mass { size, variance };
    }
}

fn halves_count_alike(method: Method) -> bool {
    matches!(method, Method::Weighted | Method::Median)
}

impl Measuring for Members<'_> {
    fn first_cost(&self, a: usize, b: usize) -> Result<f64, Error> {
        Ok(self.of_items(a, b)? / self.divisor(a, b))
    }

    fn merge(
        &mut self,
        [a, b]: [usize; 2],
        between: f64,
        around: &mut [Neighbour],
        check: Check,
    ) -> Result<(), Error> {
        if !self.goes_by_edges {
            self.meet(0, a, around, check)?;
            self.meet(1, b, around, check)?;
        }
        let pair = Pair { between, size_a: self.weight(a), size_b: self.weight(b) };
        for other in around {
            other.to_union = match other.to_halves {
                [Some(to_a), Some(to_b)] => {
                    self.method.update(pair.update(to_a, to_b, self.weight(other.cluster)))
                }
                [to_a, to_b] => to_a.or(to_b).expect("a neighbour is beside one half"),
            };
        }
        self.unite([a, b], between);
        Ok(())
    }

    fn height(&self, cost: f64) -> f64 {
        // Distances that are not Euclidean can leave the centroids less than nothing apart.
        self.scale.leave(if cost < 0.0 { 0.0 } else { cost })
    }

    fn weight(&self, cluster: usize) -> f64 {
        self.masses[cluster].size
    }

    fn apart(&self, a: usize, b: usize, check: Check) -> Result<f64, Error> {
        Ok(self.height(match [self.members[a].len(), self.members[b].len()] {
            [1, 1] => self.of_items(a, b)?,
            [first, second] if first < second => self.across(a, &[b], check)?[0],
            _ => self.across(b, &[a], check)?[0],
        }))
    }

    fn points(&self, _: &[usize]) -> Option<Array2<f64>> {
        None
    }

    fn effort(&self, size: usize) -> usize {
        100 + (8 + size * size) * self.distances.cost()
    }
}
