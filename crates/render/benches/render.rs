//! Laying figures out, and encoding them.

use cladix_core::numbered;
use cladix_render::{Clustermap, Dendrogram, Figure, Format, Margin, Style};
use cladix_testkit::{average_linkage, blobs, euclidean};
use cladix_tree::Tree;
use criterion::Criterion;

fn benchmarks(criterion: &mut Criterion) {
    let table = blobs(2000, 50, 0);
    let columns = numbered(50);
    let tree = Tree::from_merges(&average_linkage(&euclidean(&table)), None).unwrap();
    let style = Style::default();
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
