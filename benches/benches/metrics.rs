//! All pairs under each measure.

use cladix::Measure;
use cladix::metrics::pdist;
use criterion::Criterion;
use xtask::blobs;

fn benchmarks(criterion: &mut Criterion) {
    let rows = blobs(2000, 128, 0).abs();
    for &(name, measure) in
        Measure::NAMES.iter().filter(|(_, measure)| *measure != Measure::Haversine)
    {
        criterion.bench_function(&format!("pdist/{name}"), |bencher| {
            bencher.iter(|| pdist(rows.view(), measure).unwrap())
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
