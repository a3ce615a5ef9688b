//! The index of Davies and Bouldin (1979) for all the partitions of a nest.
//!
//! No centroid is needed: the mean squared distance between two clusters is that of their centroids
//! plus their variances. A join changes one cluster, so most others keep their worst overlap.

use cladix_core::memory::zeros;
use cladix_core::{Error, pair_count};

use crate::Nest;
use crate::sweep::Reach;

/// The sum of the squared distances between each two parts, and later between what they are joined to.
pub struct Between(Vec<f64>);

impl Between {
    pub fn new(parts: usize) -> Result<Self, Error> {
        Ok(Self(zeros(pair_count(parts))?))
    }

    /// Adds an item of `part` that has this `weight` and `reach` to each part.
    pub fn add(&mut self, part: usize, weight: f64, reach: &[Reach]) {
        let row = &mut self.0[pair_count(part) as usize..][..part];
        for (sum, reach) in row.iter_mut().zip(reach) {
            *sum += weight * reach.squares;
        }
    }

    fn place(a: usize, b: usize) -> usize {
        pair_count(a.max(b)) as usize + a.min(b)
    }
}

/// The index after each number of joins, from the `variances` and `scatters` of the groups. It is
/// infinite where two centroids coincide.
pub fn davies_bouldin(
    nest: &Nest,
    between: Between,
    variances: &[f64],
    scatters: &[f64],
) -> Vec<f64> {
    let parts = nest.parts().count();
    let mut clusters = Overlaps {
        sizes: &nest.group_sizes,
        variances,
        scatters,
        between,
        slots: (0..parts).collect(),
        groups: (0..parts).collect(),
    };
    let mut worst: Vec<_> = (0..parts).map(|slot| clusters.worst(slot)).collect();
    let mut slot_of_group: Vec<_> = (0..parts).collect();
    let mut indices = vec![clusters.mean(&worst)];
    for (group, sides) in (parts..).zip(&nest.joins) {
        let [kept, gone] = sides.map(|side| slot_of_group[side]);
        slot_of_group.push(kept);
        clusters.join(kept, gone, group);
        for &slot in &clusters.slots {
            let known = worst[slot].after_join([kept, gone], || clusters.overlap(slot, kept));
            worst[slot] = known.unwrap_or_else(|| clusters.worst(slot));
        }
        indices.push(clusters.mean(&worst));
    }
    indices
}

/// The clusters of one partition, each in the slot of one of its parts.
struct Overlaps<'a> {
    sizes: &'a [f64],
    variances: &'a [f64],
    scatters: &'a [f64],
    between: Between,
    /// The slots in use, and the group in each slot.
    slots: Vec<usize>,
    groups: Vec<usize>,
}

impl Overlaps<'_> {
    fn overlap(&self, slot: usize, other: usize) -> f64 {
        let [a, b] = [slot, other].map(|slot| self.groups[slot]);
        let squares = self.between.0[Between::place(slot, other)];
        let mean_square = squares / self.sizes[a] / self.sizes[b];
        let apart = (mean_square - self.variances[a] - self.variances[b]).sqrt();
        let overlap = (self.scatters[a] + self.scatters[b]) / apart;
        if overlap.is_nan() { f64::INFINITY } else { overlap }
    }

    fn worst(&self, slot: usize) -> Worst {
        let mut worst = Worst { slot, partner: slot, overlap: 0.0, rest: 0.0 };
        for &other in self.slots.iter().filter(|&&other| other != slot) {
            worst = worst.with(other, self.overlap(slot, other));
        }
        worst
    }

    fn join(&mut self, kept: usize, gone: usize, group: usize) {
        self.slots.retain(|&slot| slot != gone);
        self.groups[kept] = group;
        for &other in self.slots.iter().filter(|&&other| other != kept) {
            self.between.0[Between::place(kept, other)] +=
                self.between.0[Between::place(gone, other)];
        }
    }

    fn mean(&self, worst: &[Worst]) -> f64 {
        self.slots.iter().map(|&slot| worst[slot].overlap).sum::<f64>() / self.slots.len() as f64
    }
}

/// The cluster that overlaps most with the one in `slot`.
#[derive(Clone, Copy)]
struct Worst {
    slot: usize,
    partner: usize,
    overlap: f64,
    /// No other overlap is above this.
    rest: f64,
}

impl Worst {
    fn with(self, partner: usize, overlap: f64) -> Self {
        if overlap > self.overlap {
            Self { partner, overlap, rest: self.overlap, ..self }
        } else {
            Self { rest: self.rest.max(overlap), ..self }
        }
    }

    /// The worst after two slots are `joined` into the first, unless all must be looked at again.
    fn after_join(self, joined: [usize; 2], with_joined: impl Fn() -> f64) -> Option<Self> {
        if self.slot == joined[0] {
            return None;
        }
        let overlap = with_joined();
        if !joined.contains(&self.partner) {
            return Some(self.with(joined[0], overlap));
        }
        (overlap >= self.rest).then_some(Self { partner: joined[0], overlap, ..self })
    }
}
