//! Only neighbours merge.

use cladix_linkage::ndarray::Array2;
use cladix_linkage::{
    Across, Condensed, Constrained, Distances, Error, Graph, Job, Linker, Measure, Merges, Method,
    Rule, Silent, Space, Stage, Update, Workspace, link_rows,
};
use cladix_testkit::{
    assert_fails, assert_same_tree, blobs, euclidean, heights, line, noise, on_threads, peers,
    seeded, strategy,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{methods, stop_halfway};

fn link(job: Job<f64>, graph: &Graph, method: Method, across: Across) -> Result<Merges, Error> {
    let engine = Constrained { across, ..Constrained::new(method) };
    engine.link_with(job.with_graph(graph), &mut Workspace::default(), &Silent)
}

/// The definition: the whole matrix under the method's update, and beside it the costs of the edges.
struct Plain {
    method: Method,
    goes_by_edges: bool,
    all: Array2<f64>,
    edges: Array2<Option<f64>>,
    weights: Vec<f64>,
    alive: Vec<usize>,
}

impl Plain {
    fn new(
        distances: &dyn Distances<f64>,
        weights: &[f64],
        graph: &Graph,
        method: Method,
        across: Across,
    ) -> Self {
        let items = weights.len();
        let all = Array2::from_shape_fn((items, items), |(i, j)| {
            let ward = 2.0 * weights[i] * weights[j] / (weights[i] + weights[j]);
            let distance = if i == j { 0.0 } else { distances.pair(i, j) };
            match method {
                Method::Ward => ward * distance * distance,
                Method::WardD => ward * distance,
                Method::Centroid | Method::Median => distance * distance,
                _ => distance,
            }
        });
        let mut edges = Array2::from_elem((items, items), None);
        for [a, b] in graph.edges() {
            edges[[a, b]] = Some(all[[a, b]]);
            edges[[b, a]] = Some(all[[a, b]]);
        }
        let goes_by_edges = across == Across::Edges && !method.assumes_euclidean();
        Self {
            method,
            goes_by_edges,
            all,
            edges,
            weights: weights.into(),
            alive: (0..items).collect(),
        }
    }

    fn least(&self, cost: impl Fn([usize; 2]) -> Option<f64>) -> Option<f64> {
        let pairs = self.alive.iter().flat_map(|&a| self.alive.iter().map(move |&b| [a, b]));
        pairs.filter(|[a, b]| a < b).filter_map(cost).reduce(f64::min)
    }

    fn merge(&mut self, a: usize, b: usize) {
        self.alive.retain(|&other| other != b);
        for &other in self.alive.iter().filter(|&&other| other != a) {
            let [size_a, size_b, size_other] = [a, b, other].map(|cluster| self.weights[cluster]);
            let between = self.all[[a, b]];
            let update = |to_a, to_b| {
                self.method.update(Update { to_a, to_b, between, size_a, size_b, size_other })
            };
            let cost = update(self.all[[a, other]], self.all[[b, other]]);
            let edge = match (self.edges[[a, other]], self.edges[[b, other]]) {
                (Some(to_a), Some(to_b)) if self.goes_by_edges => Some(update(to_a, to_b)),
                (to_a, to_b) if self.goes_by_edges => to_a.or(to_b),
                (to_a, to_b) => to_a.or(to_b).map(|_| cost),
            };
            for place in [[a, other], [other, a]] {
                self.all[place] = cost;
                self.edges[place] = edge;
            }
        }
        self.weights[a] += self.weights[b];
    }

    /// Each of `merges` joins the closest neighbours, or the closest parts once there are none.
    #[track_caller]
    fn replay(mut self, merges: &Merges) {
        let power = if Rule::<f64>::space(&self.method) == Space::Squared { 2 } else { 1 };
        let is_close =
            |found: f64, expected: f64| (found - expected).abs() <= 1e-9 * (1.0 + expected.abs());
        let mut names = self.alive.clone();
        let mut highest = 0f64;
        for (row, merge) in merges.iter().enumerate() {
            let [a, b] = [names[merge.left], names[merge.right]];
            let (cost, least, floor) = match self.least(|pair| self.edges[pair]) {
                Some(least) => {
                    highest = highest.max(least);
                    (self.edges[[a, b]].expect("they are neighbours"), least, 0.0)
                }
                None => {
                    (self.all[[a, b]], self.least(|pair| Some(self.all[pair])).unwrap(), highest)
                }
            };
            let is_right =
                is_close(cost, least) && is_close(merge.height.powi(power), cost.max(floor));
            assert!(
                is_right,
                "{}: row {row} is {merge:?} of cost {cost}, the least {least}",
                self.method
            );
            self.merge(a, b);
            names.push(a);
        }
    }
}

fn check(points: &Array2<f64>, measure: Measure, weights: &[f64], graph: &Graph) {
    let rows = || Job::<f64>::of_rows(points.view(), measure);
    let matrix = Condensed::of(rows().distances().unwrap()).unwrap();
    let suits = |method: &Method| measure == Measure::Euclidean || !method.assumes_euclidean();
    for method in methods().filter(suits) {
        for across in [Across::Members, Across::Edges] {
            for job in [rows(), Job::from(&matrix)] {
                let merges = link(job.with_weights(weights), graph, method, across).unwrap();
                Plain::new(&matrix, weights, graph, method, across).replay(&merges);
            }
        }
    }
}

fn graph_of(items: usize, ends: &[[usize; 2]]) -> Graph {
    Graph::new(items, ends.iter().map(|ends| ends.map(|end| end % items))).unwrap()
}

fn grid(height: usize, width: usize) -> Graph {
    let items = height * width;
    let across = (0..items).filter(|item| item % width > 0).map(|item| [item - 1, item]);
    Graph::new(items, across.chain((width..items).map(|item| [item - width, item]))).unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_merge_joins_the_closest_neighbours_and_then_the_closest_parts(
        points in prop_oneof![strategy::points(1..26, 1..4), strategy::tied_points(1..26, 1..4, 2..5)],
        ends in vec([0..100usize, 0..100usize], 0..60),
        weights in prop_oneof![vec(Just(1.0), 26), vec(0.1..9.0, 26)],
        measure in prop::sample::select(vec![Measure::Euclidean, Measure::SqEuclidean, Measure::Cityblock]),
    ) {
        let items = points.nrows();
        check(&points, measure, &weights[..items], &graph_of(items, &ends));
    }

    #[test]
    fn distances_need_no_points_behind_them(matrix in strategy::matrices(1..20)) {
        let graph = Graph::in_order(matrix.items());
        for method in methods() {
            let merges = link(Job::from(&matrix), &graph, method, Across::Members).unwrap();
            Plain::new(&matrix, &vec![1.0; matrix.items()], &graph, method, Across::Members).replay(&merges);
        }
    }

    #[test]
    fn a_full_graph_and_an_empty_one_constrain_nothing(points in strategy::points(1..20, 2..4)) {
        let items = points.nrows();
        let full = Graph::new(items, (0..items * items).map(|at| [at / items, at % items])).unwrap();
        for method in methods() {
            let expected = link_rows(points.view(), Measure::Euclidean, method).unwrap();
            for (graph, across) in [(&full, Across::Edges), (&Graph::new(items, []).unwrap(), Across::Members)] {
                let job = Job::of_rows(points.view(), Measure::Euclidean);
                assert_same_tree(&link(job, graph, method, across).unwrap(), &expected, 1e-9);
            }
        }
    }
}

#[test]
fn the_trees_are_those_of_scikit_learn() {
    let stored = peers::stored("building_py");
    let points = peers::matrix(&stored["points"]);
    for (_, case) in peers::entries(&stored["graphs"]) {
        let ends = peers::matrix(&case["edges"]).mapv(|end| end as usize);
        let graph =
            Graph::new(points.nrows(), ends.outer_iter().map(|ends| [ends[0], ends[1]])).unwrap();
        for (method, tree) in peers::entries(&case["trees"]) {
            let job = Job::of_rows(points.view(), Measure::Euclidean);
            let found = link(job, &graph, method.parse().unwrap(), Across::Edges).unwrap();
            assert_same_tree(&found, &peers::merges(tree), 1e-12);
        }
    }
}

#[test]
fn whole_weights_give_the_tree_of_repeated_rows() {
    let points = noise(30, 2, 3);
    let weights: Vec<_> = (0..30).map(|row| f64::from(1 + row % 3)).collect();
    let rows: Vec<_> = (0..30).flat_map(|row| vec![row; weights[row] as usize]).collect();
    let repeated = points.select(cladix_linkage::ndarray::Axis(0), &rows);
    for method in methods() {
        let in_order = |job: Job<f64>| {
            let graph = Graph::in_order(job.items());
            heights(&link(job, &graph, method, Across::Members).unwrap())
        };
        let found =
            in_order(Job::of_rows(points.view(), Measure::Euclidean).with_weights(&weights));
        let expected = in_order(Job::of_rows(repeated.view(), Measure::Euclidean));
        cladix_testkit::assert_close(&found, &expected[rows.len() - 30..], 1e-9);
    }
}

#[test]
fn large_clusters_agree_with_their_centres_on_any_threads() {
    let points = blobs(2400, 3, 1);
    let graph = grid(40, 60);
    let matrix = euclidean(&points);
    let by_members = || link(Job::from(&matrix), &graph, Method::Ward, Across::Members).unwrap();
    let expected = on_threads(1, by_members);
    assert_eq!(on_threads(3, by_members), expected);
    let job = Job::of_rows(points.view(), Measure::Euclidean);
    assert_same_tree(&link(job, &graph, Method::Ward, Across::Members).unwrap(), &expected, 1e-9);
}

#[test]
fn scale_and_a_far_origin_cost_no_digits() {
    let points = noise(40, 2, 5).mapv(|cell| (cell * 1e6).round());
    let graph = grid(5, 8);
    let tree_of =
        |job: Job<f64>| heights(&link(job, &graph, Method::Ward, Across::Members).unwrap());
    let expected = tree_of(Job::of_rows(points.view(), Measure::Euclidean));
    for (factor, shift) in [(1e160, 0.0), (1e-170, 0.0), (1.0, 1e15)] {
        let moved = points.mapv(|cell| cell * factor + shift);
        let rows = Job::of_rows(moved.view(), Measure::Euclidean);
        let matrix = Condensed::of(rows.distances().unwrap()).unwrap();
        let expected: Vec<_> = expected.iter().map(|height| height * factor).collect();
        for job in [rows, matrix.into()] {
            cladix_testkit::assert_close(&tree_of(job), &expected, 1e-11);
        }
    }
}

#[test]
fn a_flat_image_merges_as_a_balanced_tree() {
    let flat = Array2::<f64>::zeros((64 * 64, 1));
    let job = Job::of_rows(flat.view(), Measure::Euclidean);
    let merges = link(job, &grid(64, 64), Method::Ward, Across::Members).unwrap();
    assert!(merges.iter().map(|merge| merge.size).sum::<usize>() <= 20 * 64 * 64);
}

#[test]
fn bad_jobs_are_refused_and_long_ones_stop() {
    assert_fails(Graph::new(3, [[0, 3]]), &["0 and 3", "only 3"]);
    assert_eq!(Graph::new(5, [[0, 1], [1, 0], [3, 4]]).unwrap().parts(), 3);
    let points = line(&[0.0, 1.0, 2.0]);
    let job = || Job::of_rows(points.view(), Measure::Euclidean);
    assert_fails(link(job(), &Graph::in_order(4), Method::Ward, Across::Members), &["graph"]);
    for weights in [[1.0, 0.0, 1.0], [1.0, f64::NAN, 1.0], [1.0, 1e-13, 1.0]] {
        let found =
            link(job().with_weights(&weights), &Graph::in_order(3), Method::Ward, Across::Members);
        assert!(matches!(found, Err(Error::BadWeight { row: 1, .. })), "{found:?}");
    }
    // The ends are no neighbours, so only a merge comes to their distance.
    let apart = |a: &f64, b: &f64| if (a - b).abs() > 2.5 { f64::NAN } else { (a - b).abs() };
    let undefined = cladix_linkage::Items::new(&[0.0, 2.0, 3.0], apart);
    for graph in [Graph::in_order(3), Graph::new(3, [[1, 2]]).unwrap()] {
        assert_fails(
            link(Job::from(&undefined), &graph, Method::Average, Across::Members),
            &["row 0 and row 2"],
        );
    }
    let many = noise(2000, 2, 1);
    let graph = Graph::in_order(2000);
    let job = Job::of_rows(many.view(), Measure::Euclidean).with_graph(&graph);
    let progress = |stage: Stage, done| stop_halfway(stage, done);
    assert_fails(
        Constrained::new(Method::Ward).link_with(job, &mut Workspace::default(), &progress),
        &["stopped"],
    );
}
