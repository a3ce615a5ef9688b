//! From documents to their terms.

use cladix::core::numbered;
use cladix::text::{Terms, Unit};
use criterion::Criterion;
use xtask::documents;

fn benchmarks(criterion: &mut Criterion) {
    let (labels, texts) = (numbered(100), documents(100, 2000));
    for (name, unit) in [("words", Unit::Words), ("trigrams", Unit::Characters(3))] {
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| Terms { unit, ..Terms::default() }.of_texts(&labels, &texts).unwrap())
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
