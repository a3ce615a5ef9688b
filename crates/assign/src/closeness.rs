//! How far an item is from a cluster.

use std::collections::BTreeMap;

use cladix_core::{Error, Merges, Partition};

/// How far an item is from a cluster: what the method that made the cluster would say.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Closeness<'a> {
    /// The distance to its centroid. Where rows have no mean, as with categories or gaps, the centroid is
    /// the one that the distances imply if they are taken as Euclidean.
    Centroid,
    /// The distance to its nearest member.
    Single,
    /// The distance to its farthest member.
    Complete,
    /// The mean distance to its members.
    Average,
    /// Lance and Williams's flexible rule, followed up the cluster's own merges.
    Merged {
        /// The tree of all the items.
        merges: &'a Merges,
        /// The rule's parameter, which is 0 for weighted linkage.
        beta: f64,
    },
    /// HDBSCAN's mutual reachability of its nearest member.
    Reachability {
        /// The core distance of each item.
        cores: &'a [f64],
        /// The items within a core distance, the item itself among them.
        min_samples: usize,
    },
}

/// A distance to each cluster that is a sum: a share of that to each member, and an offset.
pub struct Linear {
    /// For each item.
    pub shares: Vec<f64>,
    /// For each cluster.
    pub offsets: Vec<f64>,
}

impl Linear {
    /// The mean over members that have these `weights`.
    pub fn mean(partition: &Partition, weights: &[f64]) -> Self {
        let mut shares = vec![0.0; partition.items()];
        for members in partition.members() {
            let total: f64 = members.iter().map(|&item| weights[item]).sum();
            for item in members {
                shares[item] = weights[item] / total;
            }
        }
        Self { shares, offsets: vec![0.0; partition.count()] }
    }

    /// Each merge that has members of a cluster on both sides passes on (1 − β) / 2 of the distance to
    /// either side, and adds β times its height. O(n log n) time, for a cluster of any shape.
    pub fn merged(partition: &Partition, merges: &Merges, beta: f64) -> Result<Self, Error> {
        let items = partition.items();
        Error::check_count("items in the tree", items, merges.items())?;
        let joins = joins_within(partition, merges);
        let mut shares = vec![1.0; items + joins.len()];
        let mut offsets = vec![0.0; partition.count()];
        for (number, join) in joins.iter().enumerate().rev() {
            let share = shares[items + number];
            offsets[join.cluster] += share * beta * join.height;
            for side in join.sides {
                shares[side] = share * (1.0 - beta) / 2.0;
            }
        }
        shares.truncate(items);
        Ok(Self { shares, offsets })
    }
}

/// A merge in the tree of one cluster's members. Joins are numbered after the items.
struct Join {
    cluster: usize,
    sides: [usize; 2],
    height: f64,
}

fn joins_within(partition: &Partition, merges: &Merges) -> Vec<Join> {
    let items = partition.items();
    // Under each node, the top of each cluster's members there.
    let leaf =
        |item| BTreeMap::from_iter(partition.cluster_of(item).map(|cluster| (cluster, item)));
    let mut tops: Vec<_> = (0..items).map(leaf).collect();
    let mut joins = Vec::new();
    for merge in merges.iter() {
        let mut sides = [merge.left, merge.right].map(|node| std::mem::take(&mut tops[node]));
        sides.sort_by_key(BTreeMap::len);
        let [fewer, mut more] = sides;
        for (cluster, top) in fewer {
            if let Some(other) = more.insert(cluster, top) {
                more.insert(cluster, items + joins.len());
                joins.push(Join { cluster, sides: [top, other], height: merge.height });
            }
        }
        tops.push(more);
    }
    joins
}
