//! Questions to a tree.

use cladix_core::Silent;
use cladix_testkit::{average_linkage, blobs, euclidean};
use cladix_tree::{Cut, Tree};
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let distances = euclidean(&blobs(2000, 16, 0));
    let tree = Tree::from_merges(&average_linkage(&distances), None).unwrap();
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
