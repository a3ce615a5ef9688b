//! Indices of one cut and of many.

use cladix::quality::{indices, silhouette};
use cladix::{Cut, Measure};
use criterion::Criterion;
use xtask::{blobs, tree_of};

fn benchmarks(criterion: &mut Criterion) {
    let points = blobs(5000, 16, 0);
    let (tree, distances) = (tree_of(&points), Measure::Euclidean.over(points.view()).unwrap());
    let partitions: Vec<_> =
        (2..=20).map(|count| tree.cut(Cut::Count(count)).unwrap().partition).collect();
    criterion.bench_function("silhouette", |bencher| {
        bencher.iter(|| silhouette(&distances, &partitions[18]).unwrap())
    });
    criterion.bench_function("indices", |bencher| {
        bencher.iter(|| indices(&distances, &partitions).unwrap())
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
