//! The engines without a matrix give the matrix's tree.

use std::ops::ControlFlow;

use cladix::core::{Silent, Stage};
use cladix::linkage::{Linker, Points, Textbook, linkage, replay, single_linkage};
use cladix::ndarray::{Array2, s};
use cladix::quality::silhouette;
use cladix::tree::Saved;
use cladix::{Cut, Engine, Measure, Merges, Method, Settings, Tree};
use proptest::prelude::*;

use crate::common::*;

fn link(points: &Array2<f64>, measure: Measure, method: Method) -> Merges {
    Points::new(points.view(), measure).unwrap().link(method, &Silent).unwrap()
}

fn supported(measure: Measure) -> impl Iterator<Item = Method> {
    methods().filter(move |&method| Points::supports(measure, method))
}

/// Both ways of splitting, and both widths of a group of queries.
fn widths() -> impl Strategy<Value = usize> {
    prop_oneof![1..4usize, 5..9usize, 12..40usize]
}

proptest! {
    #![proptest_config(seeded(30))]

    /// From 33 points there is a spatial tree, and from 24 complete and average hand over to a matrix.
    #[test]
    fn without_ties_the_tree_is_the_textbooks(items in prop_oneof![1..34usize, 100..260usize], columns in widths(), seed: u64) {
        let points = noise(items, columns, seed);
        for method in supported(Measure::Euclidean) {
            assert_same_tree(&link(&points, Measure::Euclidean, method), &Textbook(method).link(&euclidean(&points))?, 1e-9);
        }
    }

    #[test]
    fn with_ties_every_merge_is_of_a_closest_pair(items in 1..900usize, columns in widths(), values in 1..25usize, seed: u64) {
        let points = cells(items, columns, values, seed);
        for method in supported(Measure::Euclidean) {
            replay(&euclidean(&points), method, &link(&points, Measure::Euclidean, method), 1e-9)?;
        }
    }
}

#[test]
fn every_supported_measure_gives_the_matrix_engines_tree() {
    let points = noise(400, 6, 1) * 80.0 - 30.0;
    let mut combinations = 0;
    for &(_, measure) in Measure::NAMES {
        let points = if measure == Measure::Haversine {
            points.slice(s![.., ..2]).to_owned()
        } else {
            points.abs()
        };
        let distances = measure.over(points.view()).unwrap();
        replay(&distances, Method::Single, &single_linkage(&distances, &Silent).unwrap(), 0.0)
            .unwrap_or_else(|_| panic!("{measure}"));
        for method in supported(measure) {
            replay(&distances, method, &link(&points, measure, method), 1e-8)
                .unwrap_or_else(|_| panic!("{measure} {method}"));
            combinations += 1;
        }
    }
    assert_eq!(combinations, 4 * 6 + 5 * 3 + 2);
    assert_fails(
        Points::new(points.view(), Measure::Cosine).unwrap().link(Method::Ward, &Silent),
        &["needs a matrix"],
    );
}

#[test]
fn awkward_points_give_legal_trees_that_are_the_same_on_any_thread_count() {
    let gaps: Vec<_> = (0..2000).map(|at| f64::from(at * at)).collect();
    let grid =
        Array2::from_shape_fn((2025, 2), |(row, column)| [row / 45, row % 45][column] as f64);
    let far_apart = noise(2000, 14, 2)
        + Array2::from_shape_fn((2000, 14), |(row, column)| (row % 9 * column % 7 * 5) as f64);
    for points in [line(&gaps), grid, far_apart, noise(2000, 2, 3)] {
        let distances = euclidean(&points);
        for method in supported(Measure::Euclidean) {
            let merges = on_threads(1, || link(&points, Measure::Euclidean, method));
            replay(&distances, method, &merges, 1e-9).unwrap();
            assert_eq!(
                on_threads(3, || link(&points, Measure::Euclidean, method)),
                merges,
                "{method}"
            );
        }
    }
}

#[test]
fn offsets_and_extreme_scales_change_nothing() {
    let points = cells(300, 2, 1 << 20, 4);
    for method in supported(Measure::Euclidean) {
        assert_same_tree(
            &link(&(&points + 1e9), Measure::Euclidean, method),
            &linkage(euclidean(&points), method).unwrap(),
            1e-11,
        );
    }
    let four = line(&[0.0, 1.0, 3.0, 7.0]);
    for (offset, scale) in [(1e9, 1.0), (0.0, 1e160), (0.0, 1e-170)] {
        let merges = link(&(&four * scale + offset), Measure::Euclidean, Method::Ward);
        assert_close(
            &heights(&merges),
            &[1.0, 2.8867513, 6.9402209].map(|height| height * scale),
            1e-7,
        );
    }
}

#[test]
fn a_hundred_thousand_equal_rows_are_clustered_cut_and_saved() {
    for method in supported(Measure::Euclidean) {
        let merges = analysis(
            Array2::ones((100_000, 2)),
            Settings { method: Some(method), ..Settings::default() },
        )
        .tree()
        .unwrap()
        .merges()
        .unwrap();
        assert!(merges.items() == 100_000 && merges.heights().all(|height| height == 0.0));
    }
    let (tree, mut json) =
        (analysis(Array2::ones((100_000, 2)), Settings::default()).tree().unwrap(), Vec::new());
    Saved::write(&tree, &Default::default(), &mut json).unwrap();
    for back in [
        Saved::read(str::from_utf8(&json).unwrap()).unwrap().tree,
        Tree::from_newick(&tree.to_newick()).unwrap(),
    ] {
        assert_eq!(back.cut(Cut::Count(7)).unwrap().partition.count(), 7);
    }
}

#[test]
fn indices_of_very_many_items_come_from_a_sample_and_say_so() {
    let points =
        noise(26_000, 1, 5) + Array2::from_shape_fn((26_000, 1), |(row, _)| (row % 3 * 4) as f64);
    let analysis = analysis(points, Settings { method: Some(Method::Ward), ..Settings::default() });
    let tree = analysis.tree().unwrap();
    let scores =
        cladix::Scores::of(&analysis, &tree, tree.cuts(&[Cut::Count(3)]).unwrap()).unwrap();
    let score = &scores[0];
    assert_eq!(scores.widths(score).iter().filter(|width| !width.is_nan()).count(), 12_500);
    assert!(scores.notes[0].to_string().contains("a sample of 12500"));
    let exact =
        silhouette(analysis.distances().unwrap(), &score.clusters.partition).unwrap().unwrap().mean;
    assert_close(score.silhouette().as_slice(), &[exact], 1e-2);
    let profiles = cladix::Profiles::of(&analysis, &score.clusters.partition, 1).unwrap();
    assert_eq!(profiles.iter().map(|profile| profile.medoid % 3).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn the_work_can_be_stopped_and_an_impossible_engine_is_refused() {
    let stop = |stage, done| {
        if stage == Stage::Linkage && done > 0.5 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    for method in supported(Measure::Euclidean) {
        assert_fails(
            Points::new(noise(900, 2, 6).view(), Measure::Euclidean).unwrap().link(method, &stop),
            &["stopped"],
        );
    }
    let settings =
        Settings { engine: Engine::Points, method: Some(Method::Weighted), ..Settings::default() };
    assert_fails(
        analysis(noise(9, 2, 6), settings).tree(),
        &["cannot run", "These need no matrix"],
    );
}
