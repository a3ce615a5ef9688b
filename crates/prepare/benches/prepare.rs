//! Filling and scaling a table.

use cladix_prepare::{Missing, Recipe, Scaling, Table};
use cladix_testkit::noise;
use criterion::{BatchSize, Criterion};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let cells = noise(20_000, 64, 1).mapv(|cell| if cell < 0.01 { f64::NAN } else { cell });
    let table = Table::new(cells, None, None).unwrap();
    let recipe = Recipe { missing: Some(Missing::Mean), scale: Scaling::Z, ..Recipe::default() };
    criterion.bench_function("fill and scale 20,000 × 64", |bencher| {
        let fit = |table: &mut Table| recipe.fit(table, &[]).unwrap();
        bencher.iter_batched_ref(|| table.clone(), fit, BatchSize::LargeInput);
    });
    criterion.final_summary();
}
