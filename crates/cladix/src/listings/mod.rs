//! From results to tables, for a [`TableFormat`](cladix_io::TableFormat) to write, or as aligned text.
//!
//! Clusters are numbered from 1 here, and an item that is unassigned has 0.
//!
//! ```
//! use cladix::{Partition, listings};
//!
//! let labels = ["crow", "duck", "raven"].map(String::from);
//! let partition = Partition::from_optional_keys([Some("corvid"), None, Some("corvid")]);
//! let mut csv = Vec::new();
//! listings::assignments(&labels, &partition).write_csv(&mut csv)?;
//! assert_eq!(csv, b"label,cluster\ncrow,1\nduck,0\nraven,1\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod clusters;
mod profiles;
mod with_data;

use cladix_consensus::Unbiased;
use cladix_core::{Annotation, Merge, Partition};
use cladix_io::{Listing, Value};
use cladix_linkage::Step;
use cladix_tree::NodeId;

pub use clusters::{assigned, assignments, cluster_number, cuts, groups};
pub use profiles::profiles;
pub use with_data::WithData;

use crate::{Comparison, Consensus, Scatter, Score};

/// SciPy's linkage matrix.
pub fn merges(merges: &[Merge]) -> Listing {
    let row = |merge: &Merge| {
        [merge.left.into(), merge.right.into(), merge.height.into(), merge.size.into()]
    };
    Listing::new(["left", "right", "height", "size"], merges.iter().map(row))
}

/// The indices of each set of clusters, and its agreement with the `truth` if that is known.
pub fn scores(scores: &[Score], truth: Option<&Annotation>) -> Listing {
    let header =
        ["k", "silhouette", "dunn", "calinski_harabasz", "davies_bouldin", "height_gap", "sizes"];
    let row = |score: &Score| {
        [
            score.count().into(),
            score.silhouette().into(),
            score.indices.dunn.into(),
            score.indices.calinski_harabasz.into(),
            score.indices.davies_bouldin.into(),
            score.height_gap.into(),
            sizes(score),
        ]
    };
    with_agreement(Listing::new(header, scores.iter().map(row)), scores.iter(), truth)
}

/// Each metric and method with its best cut, and that cut's agreement with the `truth` if it is known.
pub fn comparisons(comparisons: &[Comparison], truth: Option<&Annotation>) -> Listing {
    let header = ["metric", "method", "cophenetic", "k", "silhouette", "sizes"];
    let row = |Comparison { metric, method, cophenetic, score }: &Comparison| {
        [
            metric.as_ref().map_or("given".into(), |metric| metric.to_string().into()),
            method.to_string().into(),
            (*cophenetic).into(),
            score.count().into(),
            score.silhouette().into(),
            sizes(score),
        ]
    };
    let scores = comparisons.iter().map(|comparison| &comparison.score);
    let mut listing = Listing::new(header, comparisons.iter().map(row));
    let unassigned = scores.clone().map(|score| score.clusters.get().partition.unassigned());
    if unassigned.clone().any(|items| items > 0) {
        listing.push_column("unassigned", unassigned);
    }
    with_agreement(listing, scores, truth)
}

/// The label, the cluster and the place of each item.
pub fn scatter(labels: &[String], partition: &Partition, scatter: &Scatter) -> Listing {
    let mut listing = assignments(labels, partition);
    let points = &scatter.ordination.points;
    listing.push_column("x", points.iter().map(|&[x, _]| x));
    listing.push_column("y", points.iter().map(|&[_, y]| y));
    listing
}

/// One row for each clade, the best supported first.
pub fn clades(consensus: &Consensus) -> Listing {
    let tree = &consensus.tree;
    let mut supported: Vec<_> =
        tree.inner_nodes().filter_map(|node| Some((tree.node(node).support?, node))).collect();
    supported.sort_by(|a, b| b.0.total_cmp(&a.0));
    let row = |&(support, node): &(f64, NodeId)| {
        let mut items: Vec<_> = tree.leaves(node).collect();
        items.sort_unstable();
        let members = joined(tree.labels(), &items, " | ");
        [support.into(), items.len().into(), tree.height(node).into(), members.into()]
    };
    let header = ["support", "size", "height", "members"];
    let mut listing = Listing::new(header, supported.iter().map(row));
    if let Some(evidence) = &consensus.unbiased {
        let column = |value: fn(Unbiased) -> f64| {
            supported.iter().map(move |(_, node)| evidence[node.index()].map(value))
        };
        listing.push_column("au", column(|evidence| evidence.au));
        listing.push_column("au_se", column(|evidence| evidence.au_error));
        listing.push_column("bp", column(|evidence| evidence.bp));
    }
    listing
}

/// One row for each pair of clusters after each number of merges.
pub fn steps(steps: &[Step], labels: &[String]) -> Listing {
    let mut rows = Vec::new();
    for (merges_done, step) in steps.iter().enumerate() {
        let names = cluster_names(step, labels);
        for ((a, b), &distance) in step.distances.indexed_iter().filter(|((a, b), _)| a < b) {
            let merges_next = if step.next == Some((a, b)) { "yes" } else { "no" };
            let [a, b] = [a, b].map(|cluster| Value::from(names[cluster].as_str()));
            rows.push([merges_done.into(), a, b, distance.into(), merges_next.into()]);
        }
    }
    Listing::new(["step", "a", "b", "distance", "merges_next"], rows)
}

/// Each cluster of a step, called by its members.
pub fn cluster_names(step: &Step, labels: &[String]) -> Vec<String> {
    step.clusters.iter().map(|items| joined(labels, items, " + ")).collect()
}

fn joined(labels: &[String], items: &[usize], separator: &str) -> String {
    items.iter().map(|&item| labels[item].as_str()).collect::<Vec<_>>().join(separator)
}

/// The clusters' sizes as one cell.
fn sizes(score: &Score) -> Value {
    let sizes: Vec<_> = score.clusters.sizes().iter().map(usize::to_string).collect();
    sizes.join(" ").into()
}

fn with_agreement<'a>(
    mut listing: Listing,
    scores: impl Iterator<Item = &'a Score>,
    truth: Option<&Annotation>,
) -> Listing {
    if let Some(truth) = truth {
        let groups = Partition::from_optional_keys(truth.texts());
        listing.push_column("adjusted_rand", scores.map(|score| score.agreement(&groups)));
    }
    listing
}
