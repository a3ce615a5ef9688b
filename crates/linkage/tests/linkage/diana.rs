//! Divisive analysis.

use cladix_linkage::ndarray::{Array2, Axis};
use cladix_linkage::{
    Bytes, Condensed, Diana, Distances, Items, Job, Link, Linker, Measure, Merges, Silent,
    Workspace,
};
use cladix_testkit::{
    assert_close, assert_fails, blobs, cells, euclidean, heights, line, noise, on_threads, peers,
    seeded, strategy,
};
use proptest::prelude::*;

use crate::common::{cophenetic, stop_halfway};

fn link(job: Job<f64>) -> Merges {
    Diana::default().link_with(job, &mut Workspace::default(), &Silent).unwrap()
}

/// The definition, in which every mean is taken afresh.
fn plain(distances: &dyn Distances<f64>) -> Merges {
    let total = |item: usize, others: &[usize]| {
        others.iter().map(|&other| distances.pair(item, other)).sum::<f64>()
    };
    let first_best = |scores: Vec<f64>| {
        let best = scores.iter().copied().fold(f64::MIN, f64::max);
        (scores.iter().position(|&score| score == best).unwrap(), best)
    };
    let mut links = Vec::new();
    let mut clusters = vec![Vec::from_iter(0..distances.items())];
    while let Some(mut rest) = clusters.pop() {
        if rest.len() == 1 {
            continue;
        }
        let pairs = rest.iter().flat_map(|&a| rest.iter().map(move |&b| distances.pair(a, b)));
        let height = pairs.fold(0.0, f64::max);
        let (farthest, _) = first_best(rest.iter().map(|&item| total(item, &rest)).collect());
        let mut splinter = vec![rest.remove(farthest)];
        while rest.len() > 1 {
            let gain = |&item: &usize| {
                total(item, &rest) / (rest.len() - 1) as f64
                    - total(item, &splinter) / splinter.len() as f64
            };
            let (place, gain) = first_best(rest.iter().map(gain).collect());
            if gain <= 0.0 {
                break;
            }
            splinter.push(rest.remove(place));
            splinter.sort_unstable();
        }
        links.push(Link { a: rest[0], b: splinter[0], height });
        clusters.extend([rest, splinter]);
    }
    links.reverse();
    Merges::from_links(&links).unwrap()
}

#[track_caller]
fn check(matrix: &Condensed<f64>) {
    let found = link(matrix.into());
    assert!(found.heights().is_sorted());
    assert_eq!(cophenetic(&found), cophenetic(&plain(matrix)));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_matrix_gives_the_plain_tree(matrix in strategy::matrices(1..90)) {
        check(&matrix);
    }

    #[test]
    fn among_ties_the_lowest_row_moves(items in 1..90usize, values in 1..6usize, seed in 0..1000u64) {
        let points = cells(items, 4, values, seed);
        let job = Job::of_rows(points.view(), Measure::Cityblock);
        check(&Condensed::of(job.distances().unwrap()).unwrap());
    }

    #[test]
    fn whole_weights_give_the_tree_of_repeated_rows(points in strategy::points(2..50, 1..4)) {
        let weights: Vec<_> = (0..points.nrows()).map(|row| (1 + row * row % 5) as f64).collect();
        let rows: Vec<_> = (0..points.nrows()).flat_map(|row| vec![row; weights[row] as usize]).collect();
        let mut expected = heights(&plain(&euclidean(&points.select(Axis(0), &rows))));
        expected.retain(|&height| height > 0.0);
        expected.sort_by(f64::total_cmp);
        assert_eq!(heights(&link(Job::from(euclidean(&points)).with_weights(&weights))), expected);
    }
}

#[test]
fn the_trees_and_coefficients_are_those_of_r() {
    for (_, case) in peers::entries(&peers::stored("building_r")["cases"]) {
        let points = peers::matrix(&case["points"]);
        let measure = case["metric"].as_str().unwrap().parse().unwrap();
        let merges = link(Job::of_rows(points.view(), measure));
        assert_close(&cophenetic(&merges), &peers::numbers(&case["diana"]["cophenetic"]), 1e-12);
        let coefficient = case["diana"]["coefficient"].as_f64().unwrap();
        assert_close(&[Diana::coefficient(&merges).unwrap()], &[coefficient], 1e-12);
    }
}

#[test]
fn far_outliers_and_extreme_scales_cost_no_digits() {
    let mut points = noise(80, 2, 2);
    points[[7, 0]] = 1e17;
    points[[50, 1]] = -1e30;
    check(&euclidean(&points));
    check(&euclidean(&line(&Vec::from_iter((0..80).map(|step| 1.7f64.powi(step))))));
    let matrix = euclidean(&noise(80, 2, 2));
    for factor in [2f64.powi(1020), 2f64.powi(-900)] {
        let scaled =
            Condensed::new(Vec::from_iter(matrix.as_slice().iter().map(|value| value * factor)));
        let found =
            cophenetic(&link(scaled.unwrap().into())).into_iter().map(|height| height / factor);
        assert_eq!(Vec::from_iter(found), cophenetic(&plain(&matrix)));
    }
}

#[test]
fn the_bits_depend_on_neither_threads_nor_a_matrix() {
    let points = blobs(900, 70, 1);
    let job = || Job::of_rows(points.view(), Measure::Euclidean);
    let expected = on_threads(1, || link(job()));
    assert_eq!(on_threads(3, || link(job())), expected);
    let without_matrix = Diana { max_memory: Bytes(0) };
    assert_eq!(
        without_matrix.link_with(job(), &mut Workspace::default(), &Silent).unwrap(),
        expected
    );
}

#[test]
fn shedding_one_item_at_a_time_takes_quadratic_time() {
    let computed = std::sync::atomic::AtomicUsize::new(0);
    let all_alike = |_: &u8, _: &u8| {
        computed.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        1.0
    };
    let merges = Diana { max_memory: Bytes(0) }.link(&Items::new(&[0; 1000], all_alike)).unwrap();
    assert_eq!(Diana::coefficient(&merges), Some(0.0));
    assert!(computed.into_inner() < 30 * 1000 * 1000);
}

#[test]
fn bad_distances_are_refused_and_long_work_stops() {
    let apart = |a: &f64, b: &f64| if a + b == 5.0 { f64::NAN } else { (a - b).abs() };
    let engine = Diana { max_memory: Bytes(0) };
    assert_fails(engine.link(&Items::new(&[0.0, 2.0, 3.0], apart)), &["row 1 and row 2"]);
    assert_fails(engine.link(&Items::new(&[0.0; 0], apart)), &["no rows"]);
    let points: Array2<f64> = noise(900, 2, 1);
    let job = Job::of_rows(points.view(), Measure::Euclidean);
    assert_fails(engine.link_with(job, &mut Workspace::default(), &stop_halfway), &["stopped"]);
}
