//! The first stage: which branches are clusters.
//!
//! A *twig* is a branch that holds no cluster yet, and lists its items in the order in which they
//! came. The first of those are its core. A *fork* is a branch that holds two or more clusters.

use std::ops::Range;

use cladix_core::{Distances, Merges, Stage};

use super::Criteria;
use crate::basis::reaches;
use crate::{Basis, Error};

/// Merges between two chances to stop.
const CHECK_EVERY: usize = 1024;

/// Clusters, and the items that hang between them.
#[derive(Default)]
pub struct Fork {
    /// The items of each. The clusters of any fork within are next to each other.
    pub clusters: Vec<Vec<usize>>,
    pub strays: Vec<Strays>,
    size: f64,
}

/// Items that go to a cluster together, or not at all.
pub struct Strays {
    pub items: Vec<usize>,
    /// The clusters of the fork that they hang on.
    pub clusters: Range<usize>,
}

struct Twig {
    items: Vec<usize>,
    size: f64,
    /// The node at which it came to have more than one item.
    first_node: Option<usize>,
}

enum Branch {
    Twig(Twig),
    Fork(Fork),
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Cluster,
    /// It is tight and clear, but too small or too low. Its items stay together.
    Slight,
    Vague,
}

/// Everything below the top of the range of heights, as if it were one fork.
pub fn find(
    merges: &Merges,
    heights: &[f64],
    criteria: &Criteria,
    distances: &dyn Distances<f64>,
    basis: &Basis,
) -> Result<Fork, Error> {
    let items = merges.items();
    let mut growth = Growth { criteria, distances, basis, companies: vec![None; items] };
    let mut branches: Vec<_> = (0..items).map(|item| Some(growth.leaf(item))).collect();
    for (row, (merge, &height)) in merges.iter().zip(heights).enumerate() {
        if row.is_multiple_of(CHECK_EVERY) {
            basis.progress.check(Stage::Distances, 0.0)?;
        }
        if height > criteria.top {
            branches.push(None);
            continue;
        }
        let take = |node: usize| branches[node].take().expect("no part is above its merge");
        let parts = [merge.left, merge.right].map(take);
        branches.push(Some(growth.join(parts, items + row, height)?));
    }
    let mut whole = Fork::default();
    for branch in branches.into_iter().flatten() {
        if growth.judge(&branch, criteria.top)? == Verdict::Cluster {
            whole.append(branch.into_fork());
        }
    }
    Ok(whole)
}

impl Branch {
    fn size(&self) -> f64 {
        match self {
            Self::Twig(twig) => twig.size,
            Self::Fork(fork) => fork.size,
        }
    }

    fn is_lone(&self) -> bool {
        matches!(self, Self::Twig(Twig { first_node: None, .. }))
    }

    /// A twig becomes a cluster.
    fn into_fork(self) -> Fork {
        match self {
            Self::Twig(Twig { items, size, .. }) => {
                Fork { clusters: vec![items], strays: Vec::new(), size }
            }
            Self::Fork(fork) => fork,
        }
    }
}

impl Fork {
    fn append(&mut self, other: Self) {
        let shift = self.clusters.len();
        let shifted = |Strays { items, clusters }| Strays {
            items,
            clusters: clusters.start + shift..clusters.end + shift,
        };
        self.strays.extend(other.strays.into_iter().map(shifted));
        self.clusters.extend(other.clusters);
        self.size += other.size;
    }
}

struct Growth<'a> {
    criteria: &'a Criteria,
    distances: &'a dyn Distances<f64>,
    basis: &'a Basis<'a>,
    /// For each item, the first node of the [slight](Verdict::Slight) twig that it stays with. Of
    /// twigs within each other, that is the one that began last.
    companies: Vec<Option<usize>>,
}

impl Growth<'_> {
    fn leaf(&self, item: usize) -> Branch {
        let size = self.basis.weight(item);
        Branch::Twig(Twig { items: vec![item], size, first_node: reaches(size, 2).then_some(item) })
    }

    /// The smaller part is judged first, so that of two poor ones the larger keeps its core.
    fn join(&mut self, parts: [Branch; 2], node: usize, height: f64) -> Result<Branch, Error> {
        let [smaller, larger] = match parts {
            [left, right] if right.size() < left.size() => [right, left],
            // Two lone items are listed in their order.
            [left, right] if right.size() == left.size() && left.is_lone() => [right, left],
            in_order => in_order,
        };
        let smaller = match (self.judge(&smaller, height)?, smaller) {
            (verdict @ (Verdict::Slight | Verdict::Vague), Branch::Twig(twig)) => {
                return Ok(self.take_in(larger, twig, verdict, node));
            }
            (_, branch) => branch,
        };
        Ok(match (self.judge(&larger, height)?, larger) {
            (verdict @ (Verdict::Slight | Verdict::Vague), Branch::Twig(twig)) => {
                self.take_in(smaller, twig, verdict, node)
            }
            (_, larger) => {
                let mut fork = larger.into_fork();
                fork.append(smaller.into_fork());
                Branch::Fork(fork)
            }
        })
    }

    fn take_in(
        &mut self,
        mut host: Branch,
        mut guest: Twig,
        verdict: Verdict,
        node: usize,
    ) -> Branch {
        if verdict == Verdict::Slight {
            for &item in &guest.items {
                self.companies[item] = self.companies[item].max(guest.first_node);
            }
        }
        match &mut host {
            Branch::Twig(twig) => {
                twig.items.extend(guest.items);
                twig.size += guest.size;
                twig.first_node.get_or_insert(node);
            }
            Branch::Fork(fork) => {
                let company = |item: &usize| self.companies[*item];
                guest.items.sort_by_key(company);
                let are_together =
                    |a: &usize, b: &usize| company(a).is_some_and(|of_a| company(b) == Some(of_a));
                for items in guest.items.chunk_by(are_together) {
                    fork.strays
                        .push(Strays { items: items.to_vec(), clusters: 0..fork.clusters.len() });
                }
                fork.size += guest.size;
            }
        }
        host
    }

    /// What `branch` is, if it joins another at `height`. A fork keeps its clusters.
    fn judge(&self, branch: &Branch, height: f64) -> Result<Verdict, Error> {
        let Branch::Twig(twig) = branch else { return Ok(Verdict::Cluster) };
        let Criteria { min_size, bottom, widest_core, least_gap, .. } = *self.criteria;
        let scatter = self.scatter_of_core(twig)?;
        Ok(if scatter >= widest_core || height - scatter <= least_gap {
            Verdict::Vague
        } else if reaches(twig.size, min_size) && height >= bottom {
            Verdict::Cluster
        } else {
            Verdict::Slight
        })
    }

    /// The mean distance between the items of the core, which grows as the root of the twig's size.
    fn scatter_of_core(&self, twig: &Twig) -> Result<f64, Error> {
        let base = self.criteria.min_size as f64 / 2.0 + 1.0;
        let size =
            if twig.size > base { (base + (twig.size - base).sqrt()).floor() } else { twig.size };
        let mut room = size;
        let mut core = Vec::new();
        for &item in &twig.items {
            let weight = self.basis.weight(item).min(room);
            core.push((item, weight));
            room -= weight;
            if room <= 0.0 {
                break;
            }
        }
        let mut total = 0.0;
        let mut pairs = 0.0;
        for (at, &(item, weight)) in core.iter().enumerate() {
            pairs += weight * (weight - 1.0).max(0.0) / 2.0;
            for &(other, other_weight) in &core[..at] {
                let distance = self.distances.pair(item, other);
                self.distances.check_row(item, other, &[distance])?;
                total += weight * other_weight * distance;
                pairs += weight * other_weight;
            }
        }
        Ok(if pairs > 0.0 { total / pairs } else { 0.0 })
    }
}
