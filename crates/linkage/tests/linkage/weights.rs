//! Items that count for more than one.

use cladix_linkage::ndarray::{Array2, Axis};
use cladix_linkage::screen::Processor;
use cladix_linkage::*;
use cladix_testkit::*;
use proptest::prelude::*;

fn methods() -> impl Iterator<Item = Method> {
    Method::NAMES.iter().map(|&(_, method)| method)
}

/// The tree that each engine makes of weighted rows, if it has the method.
fn each_tree(rows: &Array2<f64>, weights: &[f64], measure: Measure, method: Method) -> Vec<Merges> {
    let passes = Passes { max_memory: Bytes(20_000), ..Passes::new(method) };
    let without_matrix = Auto { engine: Engine::Points, ..Auto::new(method) };
    let engines: [&dyn Linker<f64>; 4] =
        [&Matrix(method), &Auto::new(method), &without_matrix, &passes];
    let job = || Job::of_rows(rows.view(), measure).with_weights(weights);
    let able = engines.into_iter().filter(|engine| engine.can_do(&job()));
    let mut trees: Vec<_> =
        able.map(|engine| engine.link_with(job(), &mut Workspace::default(), &Silent)).collect();
    if Points::supports(measure, method) {
        let points = || Points::new(rows.view(), measure)?.with_weights(weights);
        trees.push(points().unwrap().with_list_length(3).link_screened(
            method,
            &mut Processor::default(),
            &Silent,
        ));
        trees
            .extend((method != Method::Weighted).then(|| points()?.link_in_boxes(method, &Silent)));
    }
    trees.into_iter().map(Result::unwrap).collect()
}

fn textbook(job: Job<f64>, method: Method) -> Merges {
    Textbook(method).link_with(job, &mut Workspace::default(), &Silent).unwrap()
}

/// The tree of so many `copies` of each row, as one of the rows: without the merges at height 0.
fn of_repeated_rows(
    rows: &Array2<f64>,
    copies: &[usize],
    measure: Measure,
    method: Method,
) -> Merges {
    let mut originals: Vec<usize> =
        (0..rows.nrows()).flat_map(|row| vec![row; copies[row]]).collect();
    let repeated = rows.select(Axis(0), &originals);
    let mut links = Vec::new();
    for merge in linkage(&measure.over(repeated.view()).unwrap(), method).unwrap().iter() {
        let (a, b) = (originals[merge.left], originals[merge.right]);
        originals.push(a);
        links.extend((a != b).then_some(Link { a, b, height: merge.height }));
    }
    Merges::from_links(&links).unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whole_weights_give_the_tree_of_the_repeated_rows(
        copies in prop::collection::vec(1..5usize, 1..60), columns in 2..12usize, seed: u64
    ) {
        let rows = decaying(copies.len(), columns, seed);
        let weights: Vec<f64> = copies.iter().map(|&copies| copies as f64).collect();
        let jobs = methods().map(|method| (Measure::Euclidean, method));
        for (measure, method) in jobs.chain([(Measure::SqEuclidean, Method::Average)]) {
            let expected = of_repeated_rows(&rows, &copies, measure, method);
            let by_the_book = textbook(Job::of_rows(rows.view(), measure).with_weights(&weights), method);
            for tree in each_tree(&rows, &weights, measure, method).iter().chain([&by_the_book]) {
                assert_same_tree(tree, &expected, 1e-9);
            }
        }
    }
}

#[test]
fn every_engine_agrees_on_fractions_of_any_size() {
    let rows = decaying(1100, 4, 1);
    let mut random = Random::new(2);
    for (method, unit) in methods().zip([1e-9, 0.01, 1e20].into_iter().cycle()) {
        let weights: Vec<f64> = (0..1100).map(|_| unit * (2.0 * random.normal()).exp()).collect();
        let job = Job::of_rows(rows.view(), Measure::Euclidean).with_weights(&weights);
        let expected = textbook(job, method);
        for tree in each_tree(&rows, &weights, Measure::Euclidean, method) {
            assert_same_tree(&tree, &expected, 1e-8);
        }
    }
}

#[test]
fn equal_rows_add_their_weights() {
    let rows = Array2::from_shape_vec((3, 1), vec![0.0, 4.0, 0.0]).unwrap();
    for tree in each_tree(&rows, &[0.25, 0.75, 0.5], Measure::Euclidean, Method::Ward) {
        assert!((tree[1].height - 4.0 * 0.75f64.sqrt()).abs() < 1e-12);
    }
}

#[test]
fn an_engine_refuses_what_it_would_ignore() {
    let distances = Condensed::new(vec![1.0, 3.0, 2.0]).unwrap();
    let link =
        |engine: &dyn Linker<f64>, job| engine.link_with(job, &mut Workspace::default(), &Silent);
    let weighted = |weights| Job::from(&distances).with_weights(weights);
    let own_rule = Matrix(|update: Update<f64>| update.to_a + update.to_b);
    assert_eq!(link(&own_rule, weighted(&[1.0, 2.0, 3.0])), Err(Error::TakesNoWeights));
    #[cfg(feature = "kodama")]
    assert_eq!(link(&Kodama(Method::Ward), weighted(&[1.0, 2.0, 3.0])), Err(Error::TakesNoWeights));

    let graph = Graph::in_order(3);
    let method = Method::Average;
    let engines: [&dyn Linker<f64>; 4] =
        [&Matrix(method), &Textbook(method), &Passes::new(method), &Auto::new(method)];
    for engine in engines {
        assert_eq!(
            link(engine, weighted(&[1.0, 0.0, 3.0])),
            Err(Error::BadWeight { row: 1, weight: 0.0 })
        );
        assert_eq!(
            link(engine, Job::from(&distances).with_graph(&graph)),
            Err(Error::TakesNoGraph)
        );
    }
}
