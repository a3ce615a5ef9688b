//! Questions to a tree.

use cladix::core::Silent;
use cladix::{Cut, Measure, Tree};
use criterion::Criterion;
use xtask::{blobs, tree_of};

fn benchmarks(criterion: &mut Criterion) {
    let points = blobs(2000, 16, 0);
    let (tree, distances) = (tree_of(&points), Measure::Euclidean.over(points.view()).unwrap());
    criterion.bench_function("cut", |bencher| bencher.iter(|| tree.cut(Cut::Count(20)).unwrap()));
    criterion.bench_function("cophenetic", |bencher| {
        bencher.iter(|| tree.cophenetic_correlation(&distances).unwrap())
    });
    criterion.bench_function("optimal order", |bencher| {
        bencher.iter(|| tree.clone().optimally_ordered(&distances, &Silent).unwrap())
    });
    criterion.bench_function("newick", |bencher| {
        bencher.iter(|| Tree::from_newick(&tree.to_newick()).unwrap())
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
