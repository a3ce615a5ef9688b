//! Reading a table of numbers.

use cladix_io::{Options, read_bytes};
use cladix_testkit::{blobs, csv};
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let file = csv(&blobs(10_000, 50, 0)).into_bytes();
    criterion.bench_function("csv", |bencher| {
        bencher.iter(|| read_bytes(file.clone(), "", &Options::default()).unwrap())
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
