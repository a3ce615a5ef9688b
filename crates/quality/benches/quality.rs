//! Indices of one cut and of many.

use cladix_quality::{indices, silhouette};
use cladix_testkit::{average_linkage, blobs, euclidean};
use cladix_tree::{Cut, Tree};
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let distances = euclidean(&blobs(5000, 16, 0));
    let tree = Tree::from_merges(&average_linkage(&distances), None).unwrap();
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
