//! Each engine on the same matrices.

use cladix::core::Silent;
use cladix::linkage::Workspace;
use cladix::metrics::pdist;
use cladix::{Condensed, Measure, Method};
use criterion::{BatchSize, Criterion};
use xtask::{blobs, engines};

fn benchmarks(criterion: &mut Criterion) {
    for items in [10, 100, 1000, 5000] {
        let matrix = pdist(blobs(items, 16, 0).view(), Measure::Euclidean).unwrap();
        for &(method_name, method) in Method::NAMES {
            for (name, engine) in engines(method) {
                criterion.bench_function(&format!("{method_name}/{items}/{name}"), |bencher| {
                    let link = |copy: Condensed<f64>| {
                        engine.link_with(copy.into(), &mut Workspace::default(), &Silent).unwrap()
                    };
                    bencher.iter_batched(
                        || Condensed::of(&matrix).unwrap(),
                        link,
                        BatchSize::PerIteration,
                    );
                });
            }
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
