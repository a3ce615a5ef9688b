//! Clusters and their ties. A merge only strings two lists together. The targets of a list are brought
//! up to date, and those that have come to be one cluster are added up, when it is next searched.

use cladix_core::memory::room;
use cladix_core::simd::prefetch;
use cladix_core::{Distances, ListedDistances};
use rustc_hash::FxHashMap;

use super::hub::Hub;
use super::tie::{Bulk, SparseRule, Tie};
use crate::record::Record;
use crate::weights::sizes_in_matrix;
use crate::{Error, Method, NONE};

/// A cluster becomes a hub once it has been searched so often and has so many ties. One that doubles
/// at each merge is searched about three times between them, and so never does.
const SEARCHES_FOR_HUB: u32 = 80;
const TIES_FOR_HUB: usize = 32;
/// Pulls are differences from the absent distance, and cannot tell apart those far below this share.
const LEAST_SHARE_FOR_HUB: f64 = 1e-4;

/// Ties whose targets are fetched together.
const BATCH: usize = 128;

/// What a search reads of the target of each tie.
#[derive(Clone, Copy)]
struct Node {
    /// Itself, while it names a cluster.
    parent: u32,
    /// Its place among the ties that are being gathered, or [`NONE`].
    place: u32,
    bulk: Bulk,
}

/// A piece of a cluster's list. The first is the one of its name.
struct Piece {
    /// `None` stands for the item's row of the listed distances.
    ties: Option<Vec<Tie>>,
    next: u32,
    /// The rest is kept for the first piece only.
    last: u32,
    lowest_row: u32,
    searches: u32,
}

pub struct Clusters<'a> {
    listed: &'a ListedDistances,
    rule: SparseRule,
    weights: Option<Vec<f64>>,
    nodes: Vec<Node>,
    pieces: Vec<Piece>,
    hubs: FxHashMap<u32, Hub>,
    /// The ties of the cluster that was last gathered, one for each other cluster.
    gathered: Vec<Tie>,
    count: usize,
}

impl<'a> Clusters<'a> {
    pub fn new(listed: &'a ListedDistances, method: Method, weights: Option<&[f64]>) -> Self {
        let count = listed.items();
        let sizes: Vec<f64> = sizes_in_matrix(weights, count);
        let node =
            |(parent, &weight)| Node { parent, place: NONE, bulk: Bulk { items: 1, weight } };
        let piece =
            |item| Piece { ties: None, next: NONE, last: item, lowest_row: item, searches: 0 };
        let mut nodes = room(count);
        nodes.extend((0..).zip(&sizes).map(node));
        Self {
            listed,
            rule: SparseRule { method, absent: listed.absent() },
            nodes,
            weights: weights.map(|_| sizes),
            pieces: (0..count as u32).map(piece).collect(),
            hubs: FxHashMap::default(),
            gathered: Vec::new(),
            count,
        }
    }

    pub fn items(&self) -> usize {
        self.nodes.len()
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The clusters, in the order of their lowest rows.
    pub fn live(&self) -> Vec<u32> {
        let mut live: Vec<_> =
            (0..self.items() as u32).filter(|&at| self.nodes[at as usize].parent == at).collect();
        live.sort_by_key(|&cluster| self.pieces[cluster as usize].lowest_row);
        live
    }

    /// The cluster that `item` is in.
    #[inline(always)]
    pub fn find(&mut self, mut item: u32) -> u32 {
        loop {
            let parent = self.nodes[item as usize].parent;
            let above = self.nodes[parent as usize].parent;
            if above == parent {
                return parent;
            }
            self.nodes[item as usize].parent = above;
            item = above;
        }
    }

    /// Each cluster that has a listed pair with `cluster`, which is no hub, and their distance.
    pub fn around(&mut self, cluster: u32) -> impl Iterator<Item = (u32, f64)> {
        self.gather(cluster);
        let bulk = self.nodes[cluster as usize].bulk;
        if bulk.items > 1 {
            self.pieces[cluster as usize].ties = Some(self.gathered.clone());
        }
        let Self { rule, nodes, gathered, .. } = &*self;
        gathered.iter().map(move |&tie| {
            (tie.target, rule.distance(tie, bulk, nodes[tie.target as usize].bulk))
        })
    }

    /// The nearest of those with a listed pair, and its distance. Only under a `ceiling` of the absent
    /// distance may clusters become hubs.
    pub fn nearest(&mut self, cluster: u32, ceiling: f64) -> Option<(u32, f64)> {
        let rule = self.rule;
        if let Some(hub) = self.hubs.get_mut(&cluster) {
            let bulk = |cluster: u32| self.nodes[cluster as usize].bulk;
            let tie = hub.strongest(|tie| rule.pull(tie, bulk(cluster), bulk(tie.target)))?;
            return Some((tie.target, rule.distance(tie, bulk(cluster), bulk(tie.target))));
        }
        let nearer =
            |best: (u32, f64), other: (u32, f64)| if other.1 < best.1 { other } else { best };
        let nearest = self.around(cluster).reduce(nearer)?;
        let piece = &mut self.pieces[cluster as usize];
        piece.searches += 1;
        let is_busy = piece.searches >= SEARCHES_FOR_HUB && self.gathered.len() >= TIES_FOR_HUB;
        if is_busy && ceiling == rule.absent && nearest.1 >= LEAST_SHARE_FOR_HUB * ceiling {
            piece.ties = Some(Vec::new());
            let hub = self.hubs.entry(cluster).or_default();
            for &tie in &self.gathered {
                hub.add(tie, rule);
            }
        }
        Some(nearest)
    }

    /// Merges a `pair` at `height`, and returns the name of the union.
    pub fn merge(
        &mut self,
        mut pair: [u32; 2],
        height: f64,
        record: &mut Record<f64>,
    ) -> Result<u32, Error> {
        let lowest_rows = pair.map(|cluster| self.pieces[cluster as usize].lowest_row);
        record.push(lowest_rows[0] as usize, lowest_rows[1] as usize, height)?;
        pair.sort_by_key(|cluster| {
            (
                self.hubs.get(cluster).map(|hub| hub.ties.len()),
                self.nodes[*cluster as usize].bulk.items,
            )
        });
        let [gone, kept] = pair;
        if !self.hubs.is_empty() {
            self.tell_hubs(gone, kept);
        }
        let [gone_bulk, kept_bulk] = pair.map(|cluster| self.nodes[cluster as usize].bulk);
        self.nodes[gone as usize].parent = kept;
        self.nodes[kept as usize].bulk = Bulk {
            items: kept_bulk.items + gone_bulk.items,
            weight: kept_bulk.weight + gone_bulk.weight,
        };
        let Piece { last, searches, .. } = self.pieces[gone as usize];
        let first = &mut self.pieces[kept as usize];
        first.lowest_row = lowest_rows[0].min(lowest_rows[1]);
        first.searches = first.searches.max(searches);
        let joint = std::mem::replace(&mut first.last, last);
        self.pieces[joint as usize].next = gone;
        self.count -= 1;
        Ok(kept)
    }

    /// Gives every hub a plain list again.
    pub fn dissolve_hubs(&mut self) {
        for (cluster, hub) in std::mem::take(&mut self.hubs) {
            self.pieces[cluster as usize].ties = Some(list_of(hub));
        }
    }

    /// Keeps the hubs up to date for a merge of `gone` into `kept`.
    fn tell_hubs(&mut self, gone: u32, kept: u32) {
        if let Some(hub) = self.hubs.remove(&gone) {
            self.pieces[gone as usize].ties = Some(list_of(hub));
        }
        self.gather(gone);
        for tie in &self.gathered {
            let Some(hub) = self.hubs.get_mut(&tie.target) else { continue };
            let moved = hub.ties.remove(&gone).expect("a tie is known at both its ends");
            if tie.target != kept {
                hub.add(Tie { target: kept, ..moved }, self.rule);
            }
        }
        self.pieces[gone as usize].ties = Some(match self.hubs.get_mut(&kept) {
            Some(hub) => {
                for &tie in self.gathered.iter().filter(|tie| tie.target != kept) {
                    hub.add(tie, self.rule);
                }
                Vec::new()
            }
            None => self.gathered.clone(),
        });
    }

    /// Takes all the ties of `cluster` out of its pieces, of which only the first is left.
    fn gather(&mut self, cluster: u32) {
        self.gathered.clear();
        let mut piece = cluster;
        while piece != NONE {
            match self.pieces[piece as usize].ties.take() {
                Some(mut ties) => self.gather_list(cluster, &mut ties),
                None => self.gather_row(cluster, piece as usize),
            }
            piece = std::mem::replace(&mut self.pieces[piece as usize].next, NONE);
        }
        self.pieces[cluster as usize].last = cluster;
        for tie in &self.gathered {
            self.nodes[tie.target as usize].place = NONE;
        }
    }

    fn gather_list(&mut self, cluster: u32, ties: &mut [Tie]) {
        for ties in ties.chunks_mut(BATCH) {
            // Few targets have merged twice since the last search. This loop has no branch, so its
            // loads overlap.
            for tie in ties.iter_mut() {
                tie.target = self.nodes[tie.target as usize].parent;
                prefetch(&self.nodes, tie.target as usize);
            }
            for &tie in ties.iter() {
                self.gather_tie(cluster, tie);
            }
        }
    }

    fn gather_row(&mut self, cluster: u32, item: usize) {
        let (targets, values) = self.listed.row(item);
        for &target in targets.iter().take(BATCH) {
            prefetch(&self.nodes, target as usize);
        }
        for (&target, &value) in targets.iter().zip(values) {
            let weight = self
                .weights
                .as_ref()
                .map_or(1.0, |weights| weights[item] * weights[target as usize]);
            self.gather_tie(cluster, Tie { target, pairs: 1, weight, value });
        }
    }

    #[inline(always)]
    fn gather_tie(&mut self, cluster: u32, tie: Tie) {
        let target = self.find(tie.target);
        if target == cluster {
            return;
        }
        let place = &mut self.nodes[target as usize].place;
        if *place == NONE {
            *place = self.gathered.len() as u32;
            self.gathered.push(Tie { target, ..tie });
        } else {
            self.rule.add(&mut self.gathered[*place as usize], tie);
        }
    }
}

/// In an order that does not depend on the hashing.
fn list_of(hub: Hub) -> Vec<Tie> {
    let mut ties: Vec<_> = hub.ties.into_values().collect();
    ties.sort_unstable_by_key(|tie| tie.target);
    ties
}
