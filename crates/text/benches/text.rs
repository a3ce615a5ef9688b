//! From documents to their terms.

use cladix_core::numbered;
use cladix_testkit::documents;
use cladix_text::{Terms, Unit};
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let labels = numbered(100);
    let texts = documents(100, 2000);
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
