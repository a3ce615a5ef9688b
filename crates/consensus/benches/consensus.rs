//! Counting the clades of a thousand trees, and nesting them.

use cladix_consensus::{Given, Tally, Tree};
use cladix_testkit::{average_linkage, blobs, euclidean, noise};
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let points = blobs(200, 16, 0);
    let shaken = |seed| {
        let merges = average_linkage(&euclidean(&(&points + noise(200, 16, seed))));
        Tree::from_merges(&merges, None).unwrap()
    };
    let trees = Given::new((0..1000).map(shaken).collect(), None).unwrap();
    criterion.bench_function("tally", |bencher| bencher.iter(|| Tally::of(&trees).unwrap()));
    let tally = Tally::of(&trees).unwrap();
    for (name, cutoff) in [("majority", 0.5), ("greedy", 0.0)] {
        criterion.bench_function(name, |bencher| bencher.iter(|| tally.consensus(cutoff).unwrap()));
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
