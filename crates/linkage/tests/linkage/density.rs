//! HDBSCAN's tree and the nearest neighbours, by every route, against their definitions.

use cladix_linkage::density::{Hdbscan, Neighbours};
use cladix_linkage::ndarray::{Array2, Axis};
use cladix_linkage::{
    Condensed, Distances, Error, Items, Job, Linker, Measure, Merges, Method, Progress, Route,
    Silent, Workspace, linkage, replay,
};
use cladix_testkit::peers::{entries, matrix, numbers, stored};
use cladix_testkit::*;
use proptest::prelude::*;

use crate::common::*;

const ROUTES: [Route; 3] = [Route::Boxes, Route::Screen, Route::Passes];

fn by(route: Route, min_samples: usize) -> Hdbscan {
    Hdbscan { route: Some(route), ..Hdbscan::new(min_samples) }
}

fn euclidean_job(rows: &Array2<f64>) -> Job<'_, f64> {
    Job::of_rows(rows.view(), Measure::Euclidean)
}

fn run(linker: Hdbscan, job: Job<f64>, progress: &dyn Progress) -> Result<Merges, Error> {
    linker.link_with(job, &mut Workspace::default(), progress)
}

/// The distance from `item` to each item, itself included, with that item. The nearest is first.
fn by_distance(distances: &dyn Distances<f64>, item: usize) -> Vec<(f64, usize)> {
    let to = |other| (if other == item { 0.0 } else { distances.pair(item, other) }, other);
    let mut all: Vec<_> = (0..distances.items()).map(to).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

fn plain_cores(distances: &dyn Distances<f64>, weights: &[f64], min_samples: usize) -> Vec<f64> {
    let core = |item| {
        let mut total = 0.0;
        let is_last = |&(_, other): &(f64, usize)| {
            total += weights[other];
            total >= min_samples as f64
        };
        by_distance(distances, item).into_iter().find(is_last).unwrap().0
    };
    (0..distances.items()).map(core).collect()
}

fn reachabilities(distances: &dyn Distances<f64>, cores: &[f64], alpha: f64) -> Condensed<f64> {
    let items = Vec::from_iter(0..cores.len());
    let reach = |&a: &usize, &b: &usize| (distances.pair(a, b) / alpha).max(cores[a]).max(cores[b]);
    Condensed::of(&Items::new(&items, reach)).unwrap()
}

/// Every route gives the plain core distances, and a legal tree of the plain reachabilities.
#[track_caller]
fn check(rows: &Array2<f64>, measure: Measure, weights: Option<&[f64]>, min_samples: usize) {
    let distances = Condensed::of(&measure.over(rows.view()).unwrap()).unwrap();
    let cores = plain_cores(&distances, weights.unwrap_or(&vec![1.0; rows.nrows()]), min_samples);
    let expected = reachabilities(&distances, &cores, 1.0);
    let job = || {
        let job = Job::of_rows(rows.view(), measure);
        if let Some(weights) = weights { job.with_weights(weights) } else { job }
    };
    for route in ROUTES {
        let linker = by(route, min_samples);
        assert_close(&linker.core_distances(&job(), &Silent).unwrap(), &cores, 1e-9);
        let merges = run(linker, job(), &Silent).unwrap();
        assert_eq!(replay(&expected, Method::Single, &merges, 1e-9), Ok(()), "{route:?}");
    }
}

/// Both ways of splitting boxes and both widths of a group of queries, with and without ties.
fn any_points() -> impl Strategy<Value = Array2<f64>> {
    prop_oneof![Just(1..4), Just(5..9), Just(12..40)].prop_flat_map(|columns| {
        prop_oneof![
            strategy::points(1..160, columns.clone()),
            strategy::tied_points(1..160, columns, 2..5),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn every_route_gives_a_tree_of_the_definition(rows in any_points(), min_samples in 1..25usize) {
        check(&rows, Measure::Euclidean, None, min_samples.min(rows.nrows()));
    }

    /// Eighths add up without rounding.
    #[test]
    fn weights_count_toward_a_core(
        rows in any_points(),
        eighths in prop::collection::vec(prop_oneof![1..4u32, 1..60u32], 160),
        min_samples in 1..25usize,
    ) {
        let weights = Vec::from_iter(eighths[..rows.nrows()].iter().map(|&n| f64::from(n) / 8.0));
        let total = weights.iter().sum::<f64>() as usize;
        prop_assume!(total > 0);
        check(&rows, Measure::Euclidean, Some(&weights), min_samples.min(total));
    }

    #[test]
    fn any_distances_and_alpha_give_a_tree_of_the_definition(
        distances in prop_oneof![strategy::matrices(2..120), strategy::tied_matrices(2..120, 2..9)],
        min_samples in 1..12usize,
        alpha in prop_oneof![Just(1.0), 0.5..2.0],
    ) {
        let min_samples = min_samples.min(distances.items());
        let cores = plain_cores(&distances, &vec![1.0; distances.items()], min_samples);
        let merges = Hdbscan { alpha, ..Hdbscan::new(min_samples) }.link(&distances)?;
        replay(&reachabilities(&distances, &cores, alpha), Method::Single, &merges, 1e-12)?;
    }

    #[test]
    fn neighbours_are_the_nearest_others(rows in any_points(), count in 0..30usize) {
        let distances = euclidean(&rows);
        for route in ROUTES {
            let found = Neighbours::by_route(&euclidean_job(&rows), count, Some(route), &Silent)?;
            prop_assert_eq!(found.count(), count.min(rows.nrows() - 1));
            for item in 0..rows.nrows() {
                let nearest = &by_distance(&distances, item)[1..=found.count()];
                let expected = Vec::from_iter(nearest.iter().map(|near| near.0));
                assert_close(found.distances(item), &expected, 1e-12);
                let mut others = Vec::from_iter(found.rows(item).iter().map(|&row| row as usize));
                let measured = Vec::from_iter(others.iter().map(|&row| distances.pair(item, row)));
                assert_close(&measured, &expected, 1e-12);
                others.push(item);
                others.sort_unstable();
                prop_assert!(others.windows(2).all(|pair| pair[0] != pair[1]));
            }
        }
    }
}

#[test]
fn the_heights_are_scikit_learns() {
    for (name, case) in entries(&stored("density_py")) {
        let rows = matrix(&case["rows"]);
        let measure = case["metric"].as_str().unwrap().parse().unwrap();
        let min_samples = numbers(&case["min_samples"])[0] as usize;
        let linker = Hdbscan { alpha: numbers(&case["alpha"])[0], ..Hdbscan::new(min_samples) };
        let merges = run(linker, Job::of_rows(rows.view(), measure), &Silent).expect(name);
        assert_close(&heights(&merges), &heights(&peers::merges(&case["tree"])), 1e-9);
    }
}

#[test]
fn measures_with_a_geometry_take_every_route() {
    for measure in [Measure::Cosine, Measure::Correlation, Measure::SEuclidean] {
        check(&blobs(200, 6, 1), measure, None, 7);
    }
    check(&(noise(200, 2, 2) * 80.0), Measure::Haversine, None, 7);
}

#[test]
fn shapes_that_empty_lists_or_blur_bounds_stay_exact() {
    let shapes = hard_shapes(&embeddings(500, 48, 1)).into_iter().chain(awkward(400, 3));
    for (name, rows) in shapes.chain([("blobs", blobs(900, 20, 3))]) {
        println!("{name}");
        check(&rows, Measure::Euclidean, None, 6);
    }
}

#[test]
fn crowds_of_near_duplicates_stay_exact() {
    let copies = Vec::from_iter((0..900).map(|row| if row < 800 { row % 20 } else { row }));
    let rows = noise(900, 24, 1).select(Axis(0), &copies) + noise(900, 24, 2) * 1e-3;
    for min_samples in [3, 10, 45] {
        check(&rows, Measure::Euclidean, None, min_samples);
    }
}

#[test]
fn a_core_may_take_in_hundreds_or_all() {
    for min_samples in [140, 300] {
        check(&blobs(300, 3, 1), Measure::Euclidean, None, min_samples);
    }
}

#[test]
fn whole_weights_give_the_heights_of_repeated_rows() {
    let rows = noise(60, 3, 1);
    let weights = Vec::from_iter((0..60).map(|row| (1 + row % 4) as f64));
    let copies = Vec::from_iter((0..60).flat_map(|row| vec![row; 1 + row % 4]));
    let repeated = rows.select(Axis(0), &copies);
    let linker = Hdbscan::new(4);
    let cores =
        linker.core_distances(&euclidean_job(&rows).with_weights(&weights), &Silent).unwrap();
    let mut found =
        heights(&run(linker, euclidean_job(&rows).with_weights(&weights), &Silent).unwrap());
    // Copies merge at their core distance.
    found.extend((0..60).flat_map(|row| vec![cores[row]; row % 4]));
    found.sort_by(f64::total_cmp);
    assert_close(&found, &heights(&run(linker, euclidean_job(&repeated), &Silent).unwrap()), 1e-12);
}

#[test]
fn tenths_add_up_to_one() {
    let rows = line(&Vec::from_iter((0..10).map(f64::from)));
    let job = euclidean_job(&rows).with_weights(&[0.1; 10]);
    assert_eq!(Hdbscan::new(1).core_distances(&job, &Silent).unwrap()[0], 9.0);
}

#[test]
fn two_samples_give_single_linkage() {
    let distances = euclidean(&noise(100, 3, 1));
    assert_eq!(Hdbscan::new(2).link(&distances), linkage(&distances, Method::Single));
}

#[test]
fn threads_change_nothing_and_vectors_only_rounding() {
    for rows in [cells(2500, 3, 12, 1), cells(1500, 14, 3, 2)] {
        for route in ROUTES {
            let tree = || run(by(route, 8), euclidean_job(&rows), &Silent).unwrap();
            let near = || Neighbours::by_route(&euclidean_job(&rows), 5, Some(route), &Silent);
            let expected = on_threads(1, tree);
            assert_eq!(on_threads(3, tree), expected, "{route:?}");
            assert_eq!(on_threads(3, near), on_threads(1, near), "{route:?}");
            for merges in at_each_level(tree) {
                assert_close(&heights(&merges), &heights(&expected), 1e-12);
            }
        }
    }
}

#[test]
fn progress_rises_to_the_end_and_can_stop_the_work() {
    let rows = blobs(1500, 5, 1);
    for route in ROUTES {
        let heard = on_threads(1, || {
            reports(|progress| drop(run(by(route, 5), euclidean_job(&rows), progress)))
        });
        assert!(heard.is_sorted_by_key(|report| report.1), "{route:?}");
        assert_eq!(heard.last().unwrap().1, 1.0, "{route:?}");
        assert_fails(run(by(route, 5), euclidean_job(&rows), &stop_halfway), &["stopped"]);
    }
}

#[test]
fn settings_that_suit_no_tree_are_refused() {
    let rows = line(&[0.0, 1.0, 3.0]);
    let refusal = |linker: Hdbscan| linker.check(&euclidean_job(&rows)).unwrap_err();
    for min_samples in [0, 4] {
        let expected = Error::BadMinSamples { min_samples, items: 3 };
        assert_eq!(refusal(Hdbscan::new(min_samples)), expected);
    }
    for alpha in [0.0, f64::NAN, f64::INFINITY] {
        assert_eq!(refusal(Hdbscan { alpha, ..Hdbscan::new(2) }), Error::BadAlpha);
    }
    assert!(!by(Route::Boxes, 2).can_do(&Job::of_rows(rows.view(), Measure::Cityblock)));
    let broken = Items::new(&[0.0, 1.0, f64::NAN], |a: &f64, b: &f64| (a - b).abs());
    assert_fails(Hdbscan::new(2).link(&broken), &["row 0", "row 2"]);
}
