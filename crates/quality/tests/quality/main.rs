//! Indices, agreement and profiles, beside their definitions and the results of peers.

mod agreement;
mod indices;
mod nests;
mod peers;
mod profiles;
mod shares;
mod weights;

use cladix_core::ndarray::{Array2, Axis};
use cladix_quality::Partition;
use proptest::collection::vec;
use proptest::prelude::*;

/// The cluster of one item, of up to four, or none.
fn any_cluster() -> impl Strategy<Value = Option<u8>> {
    prop_oneof![5 => (0..4u8).prop_map(Some), 1 => Just(None)]
}

/// Points in a plane, and two partitions of them.
fn clustered_points() -> impl Strategy<Value = (Array2<f64>, [Partition; 2])> {
    let place = || (0.0..1.0).no_shrink();
    vec(([place(), place()], [any_cluster(), any_cluster()]), 1..14).prop_map(|items| {
        let (points, clusters): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        let partition = |at: usize| Partition::from_optional_keys(clusters.iter().map(|of| of[at]));
        (Array2::from(points), [0, 1].map(partition))
    })
}

/// The rows of each cluster.
fn groups(points: &Array2<f64>, partition: &Partition) -> Vec<Array2<f64>> {
    partition.members().iter().map(|members| points.select(Axis(0), members)).collect()
}

/// Both have no value, or about the same one.
fn are_close(found: Option<f64>, expected: Option<f64>) -> bool {
    match (found, expected) {
        (Some(found), Some(expected)) => (found - expected).abs() <= 1e-6 * expected.abs().max(1.0),
        _ => found == expected,
    }
}
