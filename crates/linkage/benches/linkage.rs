//! Each engine on the same matrices.

use cladix_linkage::{Condensed, Linker, Matrix, Method, Silent, Workspace};
use cladix_testkit::{blobs, euclidean};
use criterion::{BatchSize, Bencher, Criterion};

fn benchmarks(criterion: &mut Criterion) {
    for items in [10, 100, 1000, 5000] {
        let matrix = euclidean(&blobs(items, 16, 0));
        for &(method_name, method) in Method::NAMES {
            for (name, engine) in engines(method) {
                let name = format!("{method_name}/{items}/{name}");
                criterion.bench_function(&name, |bencher| time(bencher, &*engine, &matrix));
            }
        }
    }
}

/// The engines that do `method`, by name. Add a line to time another.
fn engines(method: Method) -> Vec<(&'static str, Box<dyn Linker<f64>>)> {
    vec![
        ("matrix", Box::new(Matrix(method))),
        #[cfg(feature = "kodama")]
        ("kodama", Box::new(cladix_linkage::Kodama(method))),
    ]
}

/// Each run gets a copy of the `matrix` to overwrite.
fn time(bencher: &mut Bencher, engine: &dyn Linker<f64>, matrix: &Condensed<f64>) {
    let link = |copy: Condensed<f64>| {
        engine.link_with(copy.into(), &mut Workspace::default(), &Silent).unwrap()
    };
    bencher.iter_batched(|| Condensed::of(matrix).unwrap(), link, BatchSize::PerIteration);
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
