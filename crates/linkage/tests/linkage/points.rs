//! The tree of boxes and the screen give the matrix's tree.

use cladix_linkage::ndarray::{Array2, s};
use cladix_linkage::screen::Processor;
use cladix_linkage::{
    Bytes, Error, Linker, Measure, Merges, Method, Points, Progress, Silent, Textbook, linkage,
    replay,
};
use cladix_metrics::pdist;
use cladix_testkit::*;
use proptest::prelude::*;

use crate::common::*;

#[derive(Clone, Copy, Debug)]
enum Search {
    Boxes,
    /// With lists of this length.
    Screen(usize),
}

const BOTH: [Search; 2] = [Search::Boxes, Search::Screen(8)];

impl Search {
    fn methods(self, measure: Measure) -> impl Iterator<Item = Method> {
        let serves = move |method| matches!(self, Self::Screen(_)) || method != Method::Weighted;
        methods().filter(move |&method| Points::supports(measure, method) && serves(method))
    }

    fn run(self, points: Points, method: Method, progress: &dyn Progress) -> Result<Merges, Error> {
        match self {
            Self::Boxes => points.link_in_boxes(method, progress),
            Self::Screen(length) => points.with_list_length(length).link_screened(
                method,
                &mut Processor::default(),
                progress,
            ),
        }
    }

    fn link(self, rows: &Array2<f64>, measure: Measure, method: Method) -> Merges {
        self.run(Points::new(rows.view(), measure).unwrap(), method, &Silent).unwrap()
    }

    /// Each Euclidean method, and the average of squares, which has a cost of its own.
    fn jobs(self) -> impl Iterator<Item = (Measure, Method)> {
        let euclidean = self.methods(Measure::Euclidean).map(|method| (Measure::Euclidean, method));
        euclidean.chain([(Measure::SqEuclidean, Method::Average)])
    }

    fn check_legal(self, name: &str, rows: &Array2<f64>, tolerance: f64) {
        for (measure, method) in self.jobs() {
            let distances = measure.over(rows.view()).unwrap();
            let verdict = replay(&distances, method, &self.link(rows, measure, method), tolerance);
            assert_eq!(verdict, Ok(()), "{name}: {self:?}, {measure}, {method}");
        }
    }
}

fn searches() -> impl Strategy<Value = Search> {
    prop_oneof![
        Just(Search::Boxes),
        (1..4usize).prop_map(Search::Screen),
        (4..40usize).prop_map(Search::Screen)
    ]
}

/// Both ways of splitting boxes, and both widths of a group of queries.
fn widths() -> impl Strategy<Value = std::ops::Range<usize>> {
    prop_oneof![Just(1..4), Just(5..9), Just(12..40)]
}

proptest! {
    #![proptest_config(seeded(90))]

    /// From 33 points there is a spatial tree, and from 24 complete and average hand over to a matrix.
    #[test]
    fn without_ties_the_tree_is_the_textbooks(
        rows in widths().prop_flat_map(|columns| strategy::points(1..200, columns)),
        search in searches(),
        memory in prop_oneof![Just(1 << 20), 0..2000u128],
    ) {
        for (measure, method) in search.jobs() {
            let points = Points::new(rows.view(), measure)?.with_max_memory(Bytes(memory));
            let expected = Textbook(method).link(&measure.over(rows.view())?)?;
            assert_same_tree(&search.run(points, method, &Silent)?, &expected, 1e-9);
        }
    }

    #[test]
    fn with_ties_every_merge_is_of_a_closest_pair(
        rows in widths().prop_flat_map(|columns| strategy::tied_points(1..500, columns, 1..25)),
        search in searches(),
    ) {
        search.check_legal("tied", &rows, 1e-9);
    }

    /// Groups within groups, each so much smaller that no screen tells its members apart.
    #[test]
    fn nested_scales_give_legal_trees(
        rows in strategy::points(1..250, 1..20), shrink in 1..7i32, fan in 2..9usize, search in searches()
    ) {
        let nested = Array2::from_shape_fn(rows.dim(), |(row, column)| {
            let levels = [row % fan, row % (fan * fan), row];
            levels.iter().rev().fold(0.0, |inner, &at| rows[[at, column]] + inner * 0.1f64.powi(shrink))
        });
        search.check_legal("nested", &nested, 1e-9);
    }
}

#[test]
fn every_supported_measure_gives_a_legal_tree() {
    let points = noise(400, 6, 1) * 80.0 - 30.0;
    let mut combinations = 0;
    for &(_, measure) in Measure::NAMES {
        let is_globe = measure == Measure::Haversine;
        let points = if is_globe { points.slice(s![.., ..2]).to_owned() } else { points.abs() };
        let distances = measure.over(points.view()).unwrap();
        for search in BOTH {
            for method in search.methods(measure) {
                let verdict =
                    replay(&distances, method, &search.link(&points, measure, method), 1e-8);
                assert_eq!(verdict, Ok(()), "{search:?} {measure} {method}");
                combinations += 1;
            }
        }
    }
    assert_eq!(combinations, (4 * 6 + 5 * 3 + 2) + (4 * 7 + 5 * 4 + 2));
    let cosine = Points::new(points.view(), Measure::Cosine).unwrap();
    assert_fails(cosine.link(Method::Ward, &Silent), &["needs a matrix"]);
}

fn check_on_threads(search: Search, name: &str, points: &Array2<f64>) {
    for (measure, method) in search.jobs() {
        let link = || search.link(points, measure, method);
        let merges = on_threads(1, link);
        let verdict = replay(&measure.over(points.view()).unwrap(), method, &merges, 1e-9);
        assert_eq!(verdict, Ok(()), "{name}: {search:?}, {measure}, {method}");
        assert_eq!(on_threads(3, link), merges, "{name}: {search:?}, {measure}, {method}");
    }
}

#[test]
fn awkward_points_give_legal_trees_that_are_the_same_on_any_thread_count() {
    for (name, points) in awkward(2000, 2).into_iter().chain([("blobs", blobs(2000, 14, 2))]) {
        check_on_threads(Search::Boxes, name, &points);
    }
    for (name, points) in awkward(700, 9) {
        check_on_threads(Search::Screen(8), name, &points);
    }
}

#[test]
fn hard_shapes_give_legal_trees_that_are_the_same_on_any_thread_count() {
    let points = embeddings(1100, 48, 3);
    for (name, points) in hard_shapes(&points).into_iter().chain([("embeddings", points.clone())]) {
        check_on_threads(Search::Screen(16), name, &points);
    }
}

#[test]
fn any_number_of_columns_gives_the_matrix_engines_tree() {
    for columns in [1, 2, 3, 127, 129, 1000, 4096] {
        Search::Screen(6).check_legal("decaying", &decaying(150, columns, 4), 1e-9);
    }
    for (name, points) in hard_shapes(&noise(120, 4096, 5)) {
        Search::Screen(3).check_legal(name, &points, 1e-9);
    }
}

#[test]
fn every_vector_level_gives_the_same_tree() {
    let points = embeddings(400, 140, 6);
    for search in BOTH {
        for (measure, method) in search.jobs() {
            let expected = linkage(pdist(points.view(), measure).unwrap(), method).unwrap();
            for merges in at_each_level(|| search.link(&points, measure, method)) {
                assert_same_tree(&merges, &expected, 1e-9);
            }
        }
    }
}

#[test]
fn groups_far_from_the_origin_and_each_other_lose_no_digit() {
    // Timestamps in milliseconds, and in microseconds, where the cells lie on a grid of quarters.
    for apart in [1e12, 1.7e15] {
        for columns in [2, 9] {
            let mut points = decaying(1200, columns, 7) * 3.0;
            points.slice_mut(s![600.., ..]).mapv_inplace(|cell| cell + apart);
            for search in BOTH {
                search.check_legal("far groups", &points, 1e-10);
            }
        }
    }
}

#[test]
fn offsets_and_extreme_scales_change_nothing() {
    let points = cells(300, 2, 1 << 20, 4);
    let four = line(&[0.0, 1.0, 3.0, 7.0]);
    for search in BOTH {
        for method in search.methods(Measure::Euclidean) {
            let merges = search.link(&(&points + 1e9), Measure::Euclidean, method);
            assert_same_tree(&merges, &linkage(euclidean(&points), method).unwrap(), 1e-11);
        }
        for (offset, scale) in [(1e9, 1.0), (0.0, 1e160), (0.0, 1e-170)] {
            let merges = search.link(&(&four * scale + offset), Measure::Euclidean, Method::Ward);
            let expected = [1.0, 2.8867513, 6.9402209].map(|height| height * scale);
            assert_close(&heights(&merges), &expected, 1e-7);
        }
    }
}

#[test]
fn the_work_can_be_stopped() {
    for search in BOTH {
        for method in search.methods(Measure::Euclidean) {
            let points = Points::new(noise(900, 2, 6).view(), Measure::Euclidean).unwrap();
            assert_fails(search.run(points, method, &stop_halfway), &["stopped"]);
        }
    }
}
