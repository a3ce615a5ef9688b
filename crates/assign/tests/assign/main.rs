//! Assigning new items, beside the definitions of the methods.

mod definitions;
mod laws;
mod screen;

use cladix_assign::ndarray::Array2;
use cladix_assign::{
    Assigner, Cells, Closeness, Measure, Options, Partition, Placement, Silent, Training,
};
use proptest::collection::vec;
use proptest::prelude::*;

/// Clustered rows, of which some may be unassigned, and new ones.
#[derive(Clone, Debug)]
struct Case {
    rows: Array2<f64>,
    partition: Partition,
    new: Array2<f64>,
}

fn cases() -> impl Strategy<Value = Case> {
    let row = || [(); 4].map(|()| (0.05..1.0).no_shrink());
    let cluster = prop_oneof![12 => (0..3u8).prop_map(Some), 1 => Just(None)];
    (vec((row(), cluster), 6..14), vec(row(), 1..6)).prop_map(|(items, new)| {
        let (rows, mut clusters): (Vec<_>, Vec<_>) = items.into_iter().unzip();
        clusters[0] = Some(0);
        Case {
            rows: rows.into(),
            partition: Partition::from_optional_keys(clusters),
            new: new.into(),
        }
    })
}

fn fit(
    cells: impl Into<Cells>,
    partition: &Partition,
    measure: Measure,
    options: Options,
    closeness: Closeness,
) -> Assigner {
    let training = Training { cells: &cells.into(), measure, options, partition, closeness };
    Assigner::fit(&training, &Silent).unwrap()
}

fn placed(assigner: &Assigner, cells: impl Into<Cells>) -> Vec<Placement> {
    assigner.assign(&cells.into(), &Silent).unwrap()
}

#[track_caller]
fn assert_alike(found: &[Placement], expected: &[Placement], what: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        let are_alike = (found.cluster, found.is_novel) == (expected.cluster, expected.is_novel)
            && (found.distance - expected.distance).abs() <= 1e-7 * expected.distance.max(1.0);
        assert!(are_alike, "{what:?}: {found:?} for {expected:?}");
    }
}
