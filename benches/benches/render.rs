//! Laying figures out, and encoding them.

use cladix::render::{Clustermap, Dendrogram, Figure, Format, Margin, Style};
use criterion::Criterion;
use xtask::{blobs, tree_of};

fn benchmarks(criterion: &mut Criterion) {
    let (table, columns) = (blobs(2000, 50, 0), cladix::core::numbered(50));
    let (tree, style) = (tree_of(&table), Style::default());
    let clustermap = Clustermap::new(&table, Margin::of_tree(&tree), Margin::new(&columns));
    let figures: [(_, &dyn Figure); 2] =
        [("dendrogram", &Dendrogram::new(&tree)), ("clustermap", &clustermap)];
    for (name, figure) in figures {
        criterion.bench_function(name, |bencher| bencher.iter(|| figure.scene(&style).unwrap()));
        let scene = figure.scene(&style).unwrap();
        for format in [Format::Svg, Format::Png] {
            criterion.bench_function(&format!("{name} to {format}"), |bencher| {
                bencher.iter(|| scene.encode(format).unwrap())
            });
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    benchmarks(&mut criterion);
    criterion.final_summary();
}
