//! Replicates from drawn columns.

use std::ops::ControlFlow;

use cladix_consensus::{
    Draw, Error, Failure, Partition, Replicates, Resampled, Sampler, Scheme, Silent, Tally, Tree,
    approximately_unbiased,
};
use cladix_core::ndarray::{Array2, Axis};
use cladix_core::numbered;
use cladix_testkit::{assert_close, average_linkage, euclidean, noise, on_threads};

use crate::{Set, bootstrap, sets};

/// Saved parts and published results depend on these numbers staying as they are.
#[test]
fn the_sampling_is_pinned() {
    assert_eq!(Sampler::new(1, 2).distinct(6, 100), [87, 68, 34, 52, 96, 47]);
}

#[test]
fn threads_change_no_byte() {
    let cells = noise(20, 9, 5);
    let labels = numbered(20);
    let run = || Tally::of(&bootstrap(&cells, &labels)).unwrap().consensus(0.5).unwrap();
    assert_eq!(on_threads(1, run).to_newick(), on_threads(3, run).to_newick());
}

#[test]
fn a_tie_does_not_pose_as_support() {
    let triplets = noise(8, 50, 1).select(Axis(0), &[0, 0, 0, 1, 2, 3, 4, 5]);
    let tally = Tally::of(&bootstrap(&triplets, &numbered(8))).unwrap();
    let found = sets(&tally.consensus(0.0).unwrap(), true);
    let three: Set = numbered(3).into_iter().collect();
    assert_eq!(found[&three], Some(100.0));
    let (_, pair) = found.iter().find(|(set, _)| set.len() == 2 && set.is_subset(&three)).unwrap();
    assert!(pair.unwrap() < 50.0);
}

#[test]
fn clear_clusters_are_stable_and_significant() {
    let cells = noise(12, 30, 6) + Array2::from_shape_fn((12, 1), |(row, _)| (row / 6 * 5) as f64);
    let labels = numbered(12);
    let replicates = bootstrap(&cells, &labels);
    let stability = |size: usize| {
        let clusters = Partition::from_numbers((0..12).map(|item| usize::from(item >= size)));
        Tally::of_with(&replicates, Some(&clusters), &Silent).unwrap().stability()
    };
    assert_close(&stability(6), &[1.0, 1.0], 1e-12);
    assert_close(&stability(3), &[0.5, 6.0 / 9.0], 1e-12);

    let tree = Tree::from_merges(&average_linkage(&euclidean(&cells)), None).unwrap();
    let (evidence, _) = approximately_unbiased(&tree, &replicates, &Silent).unwrap();
    for half in tree.children(tree.root()) {
        assert_eq!(evidence[half.index()].unwrap().au, 1.0);
    }
    assert!(evidence.iter().flatten().any(|clade| clade.au < 0.9));
}

#[test]
fn an_undefined_draw_is_made_again_a_hundred_times_at_most() {
    let cells = noise(3, 4, 1);
    let labels = numbered(3);
    let Resampled { scheme, cluster, .. } = bootstrap(&cells, &labels);
    let needing = |column: usize| {
        let plain = &cluster;
        let cluster = move |draw: &Draw| match draw.columns.contains(&column) {
            true => plain(draw),
            false => Err(Failure::Undefined("no luck".into())),
        };
        let scheme = scheme.clone();
        Resampled { labels: &labels, columns: 4, scheme, iterations: 50, seed: 1, cluster }
    };
    assert!(Tally::of(&needing(0)).unwrap().redraws() > 0);
    let expected = Error::AllDrawsFailed { replicate: 7, message: "no luck".into() };
    assert_eq!(needing(4).replicate(7).unwrap_err(), expected);
}

#[test]
fn a_subsample_never_takes_all_columns() {
    assert_eq!(Scheme::Subsample(0.9).size(4), Ok(3));
    assert_eq!(Scheme::Subsample(0.9).size(3), Err(Error::TooFewColumns { columns: 3 }));
}

#[test]
fn the_work_can_be_stopped() {
    let stop =
        |_, done| if done > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let stopped = Tally::of_with(&bootstrap(&noise(5, 9, 1), &numbered(5)), None, &stop);
    assert_eq!(stopped.unwrap_err(), cladix_core::Error::Stopped.into());
}
