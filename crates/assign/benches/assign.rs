//! Many rows to centroids, and fewer to members.

use cladix_assign::{Assigner, Cells, Closeness, Measure, Options, Partition, Silent, Training};
use cladix_testkit::embeddings;
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let cells = Cells::from(embeddings(2000, 384, 0));
    let partition = &Partition::from_numbers((0..2000).map(|item| item % 50));
    let cases = [("centroids", Closeness::Centroid, 100_000), ("members", Closeness::Single, 5000)];
    for (name, closeness, rows) in cases {
        let options = Options::default();
        let training =
            Training { cells: &cells, measure: Measure::Euclidean, options, partition, closeness };
        let assigner = Assigner::fit(&training, &Silent).unwrap();
        let new = Cells::from(embeddings(rows, 384, 1));
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| assigner.assign(&new, &Silent).unwrap())
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
