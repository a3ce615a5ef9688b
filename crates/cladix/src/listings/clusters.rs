//! The cluster of each item.

use std::cmp::Reverse;

use cladix_core::Partition;
use cladix_io::{Listing, Value};

use crate::Cutting;
use crate::model::{Assignments, Placement};

/// A name, and a value for each item.
pub type Column = (String, Vec<Value>);

/// The number that tables give to the cluster of `item`.
pub fn cluster_number(partition: &Partition, item: usize) -> usize {
    number(partition.cluster_of(item))
}

fn number(cluster: Option<usize>) -> usize {
    cluster.map_or(0, |cluster| cluster + 1)
}

/// The label and the cluster of each item.
pub fn assignments(labels: &[String], partition: &Partition) -> Listing {
    let row = |(item, label): (usize, &String)| {
        [label.as_str().into(), cluster_number(partition, item).into()]
    };
    Listing::new(["label", "cluster"], labels.iter().enumerate().map(row))
}

/// The label of each item and its `cluster`, and after a stable cut the `strength` of its membership.
/// The columns of several cuts end in their counts, as `cluster_3` does.
pub fn cuts(labels: &[String], cuttings: &[Cutting]) -> Listing {
    let columns = cuttings.iter().flat_map(|cutting| {
        let ending = ending(cutting, cuttings);
        [cluster_column(cutting, &ending)].into_iter().chain(strength_column(cutting, &ending))
    });
    labelled(labels, columns.collect())
}

/// The members of the clusters of two or more, the largest first: `label,cluster,size`.
///
/// ```
/// use cladix::{Partition, listings};
///
/// let labels = ["a", "b", "c", "d", "e", "f"].map(String::from);
/// let mut csv = Vec::new();
/// listings::groups(&labels, &Partition::from_numbers([0, 1, 2, 0, 2, 2])).write_csv(&mut csv)?;
/// assert_eq!(csv, b"label,cluster,size\nc,3,3\ne,3,3\nf,3,3\na,1,2\nd,1,2\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn groups(labels: &[String], partition: &Partition) -> Listing {
    let row = |item: usize| {
        let size = partition.sizes()[partition.clusters()[item]];
        [labels[item].as_str().into(), cluster_number(partition, item).into(), size.into()]
    };
    Listing::new(["label", "cluster", "size"], in_groups(partition).into_iter().map(row))
}

/// The label of each new item, its cluster, its distance from that, and whether it is novel.
pub fn assigned(assignments: &Assignments) -> Listing {
    labelled(assignments.dataset.labels(), placement_columns(&assignments.placements))
}

/// The items of the clusters of two or more, the largest first.
pub fn in_groups(partition: &Partition) -> Vec<usize> {
    let mut members = partition.members();
    members.retain(|members| members.len() > 1);
    members.sort_by_key(|members| Reverse(members.len()));
    members.concat()
}

/// What tells the columns of one `cutting` from those of the others among `all`.
pub fn ending(cutting: &Cutting, all: &[Cutting]) -> String {
    if all.len() > 1 { format!("_{}", cutting.clusters.partition.count()) } else { String::new() }
}

pub fn cluster_column(cutting: &Cutting, ending: &str) -> Column {
    let numbers = cutting.clusters.partition.iter().map(|cluster| number(cluster).into());
    (format!("cluster{ending}"), numbers.collect())
}

pub fn strength_column(cutting: &Cutting, ending: &str) -> Option<Column> {
    let strengths = cutting.strengths()?.iter().map(|&strength| strength.into());
    Some((format!("strength{ending}"), strengths.collect()))
}

pub fn placement_columns(placements: &[Placement]) -> Vec<Column> {
    let column = |name: &str, value: fn(&Placement) -> Value| {
        (name.to_owned(), placements.iter().map(value).collect())
    };
    vec![
        column("cluster", |placement| number(placement.cluster).into()),
        column("distance", |placement| placement.distance.into()),
        column("novel", |placement| if placement.is_novel { "yes" } else { "no" }.into()),
    ]
}

fn labelled(labels: &[String], columns: Vec<Column>) -> Listing {
    let row = |label: &String| {
        let mut row = Vec::with_capacity(1 + columns.len());
        row.push(label.as_str().into());
        row
    };
    let mut listing =
        Listing { header: vec!["label".into()], rows: labels.iter().map(row).collect() };
    for (name, values) in columns {
        listing.push_column(&name, values);
    }
    listing
}
