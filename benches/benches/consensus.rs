//! The ordinary bootstrap.

use cladix::{Analysis, ConsensusSettings, Settings, Table};
use criterion::Criterion;
use xtask::blobs;

fn benchmarks(criterion: &mut Criterion) {
    let analysis = Analysis::new(
        Table::new(blobs(200, 2000, 0), None, None).unwrap().into(),
        Settings::default(),
    )
    .unwrap();
    criterion.bench_function("bootstrap", |bencher| {
        bencher.iter(|| analysis.consensus(&ConsensusSettings::default()).unwrap())
    });
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
