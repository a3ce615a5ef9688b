//! Any distances in bounded memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cladix_linkage::{
    Bytes, Distances, Items, Linker, Measure, Method, Passes, Silent, Textbook, linkage, replay,
    single_linkage,
};
use cladix_testkit::*;
use proptest::prelude::*;

const METHODS: [Method; 3] = [Method::Complete, Method::Average, Method::Weighted];

fn engine(method: Method, max_memory: u128, list_length: usize) -> Passes {
    Passes { method, max_memory: Bytes(max_memory), list_length: Some(list_length) }
}

/// From no matrix at all to one that always fits.
fn memory() -> impl Strategy<Value = u128> {
    prop_oneof![Just(0), 0..3000u128, Just(1 << 20)]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn without_ties_the_tree_is_the_textbooks(
        distances in strategy::matrices(1..130), memory in memory(), list_length in 1..20usize
    ) {
        for method in METHODS {
            let merges = engine(method, memory, list_length).link(&distances)?;
            assert_same_tree(&merges, &Textbook(method).link(&distances)?, 1e-9);
        }
    }

    #[test]
    fn with_ties_every_merge_is_of_a_closest_pair(
        distances in strategy::tied_matrices(1..130, 1..8), memory in memory(), list_length in 1..20usize
    ) {
        for method in METHODS {
            replay(&distances, method, &engine(method, memory, list_length).link(&distances)?, 1e-9)?;
        }
    }
}

#[test]
fn every_measure_gives_a_legal_tree() {
    let rows = (noise(300, 70, 1) * 80.0 - 30.0).mapv(|cell| cell.max(0.0));
    for &(_, measure) in Measure::NAMES {
        let columns = if measure == Measure::Haversine { 2 } else { rows.ncols() };
        let distances =
            measure.over(rows.slice(cladix_linkage::ndarray::s![.., ..columns])).unwrap();
        let merges = single_linkage(&distances, &Silent).unwrap();
        assert_eq!(replay(&distances, Method::Single, &merges, 0.0), Ok(()), "{measure}");
        for method in METHODS {
            let merges = engine(method, 10_000, 6).link(&distances).unwrap();
            assert_eq!(replay(&distances, method, &merges, 1e-9), Ok(()), "{measure} {method}");
        }
    }
}

#[test]
fn hard_shapes_give_the_matrix_engines_tree_on_any_threads_and_vectors() {
    for (shape, points) in hard_shapes(&decaying(900, 20, 2)) {
        let distances = Measure::Cityblock.over(points.view()).unwrap();
        for method in METHODS {
            let link = || engine(method, 50_000, 12).link(&distances).unwrap();
            let merges = on_threads(1, link);
            assert_same_tree(&merges, &linkage(&distances, method).unwrap(), 1e-9);
            assert_eq!(on_threads(3, link), merges, "{shape} {method}");
            if shape == "hubs" {
                for at_level in at_each_level(link) {
                    assert_same_tree(&at_level, &merges, 1e-9);
                }
            }
        }
    }
}

#[test]
fn pairs_are_computed_only_a_few_times_over() {
    let items = 3000;
    let rows: Vec<usize> = (0..items).collect();
    let cloud = euclidean(&decaying(items, 20, 3));
    let spread = |i: usize, j: usize| cloud.pair(i, j);
    // Each item is nearest to the cluster of all that are nearer the middle.
    let hub = |i: usize, j: usize| (i * 7 % items + j * 7 % items) as f64;
    let all_equal = |_, _| 1.0;
    type Metric<'a> = &'a (dyn Fn(usize, usize) -> f64 + Sync);
    // A twelfth of the matrix, as 4 GB is for 110,000 items. In the larger memory the clusters that
    // the lists leave do not fit at once, but get through a window.
    let cases: [(Metric, u128, f64); 4] = [
        (&spread, 3_000_000, 3.5),
        (&all_equal, 3_000_000, 3.5),
        (&hub, 3_000_000, 4.0),
        (&spread, 10_000_000, 2.2),
    ];
    for (metric, memory, most) in cases {
        let calls = AtomicUsize::new(0);
        let counted = |&i: &usize, &j: &usize| {
            calls.fetch_add(1, Relaxed);
            metric(i, j)
        };
        engine(Method::Average, memory, 64).link(&Items::new(&rows, counted)).unwrap();
        let passes = calls.into_inner() as f64 / (items * items / 2) as f64;
        assert!((2.0..most).contains(&passes), "{passes} passes");
    }
}

#[test]
fn other_methods_are_refused() {
    let distances = euclidean(&noise(5, 2, 4));
    assert!(!Passes::new(Method::Ward).can_do(&(&distances).into()));
    assert_fails(Passes::new(Method::Ward).link(&distances), &["needs a matrix"]);
}
