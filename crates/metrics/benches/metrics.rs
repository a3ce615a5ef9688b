//! All pairs under each measure.

use cladix_metrics::{Measure, pdist};
use cladix_testkit::blobs;
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let rows = blobs(2000, 128, 0).abs();
    let any_width = Measure::NAMES.iter().filter(|(_, measure)| *measure != Measure::Haversine);
    for &(name, measure) in any_width {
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
