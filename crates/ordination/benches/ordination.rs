//! Each view.

use cladix_core::Cells;
use cladix_ordination::{factors, pca, pcoa};
use cladix_testkit::{blobs, euclidean};
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let points = blobs(2000, 500, 0);
    let distances = euclidean(&points);
    let cells = Cells::from(points);
    criterion.bench_function("pca", |bencher| bencher.iter(|| pca(&cells).unwrap()));
    criterion.bench_function("factors", |bencher| bencher.iter(|| factors(&cells).unwrap()));
    criterion.bench_function("pcoa", |bencher| bencher.iter(|| pcoa(&distances).unwrap()));
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
