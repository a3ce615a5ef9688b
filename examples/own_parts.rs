//! A metric, a rule and a linker of one's own, plugged into the consensus.

use cladix::consensus::{Draw, Failure, Resampled, Scheme, Tally};
use cladix::core::Link;
use cladix::linkage::{self, Linker, Matrix, Update};
use cladix::metrics::Items;
use cladix::{Condensed, Distances, Merges};

const GENES: [(&str, &str); 5] = [
    ("wren", "ACGTACGTTAGCCATGACGT"),
    ("robin", "ACGTACGATAGCCATGACGA"),
    ("crow", "ACCTAGGTTAGACATCACGT"),
    ("raven", "ACCTAGGTTCGACATCACGT"),
    ("duck", "TGGAACCTAAGCGTTGTCCT"),
];

/// The metric: how many letters differ.
fn mismatches(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).filter(|(a, b)| a != b).count() as f64
}

/// The rule: Lance and Williams's flexible one, with β = −0.25.
fn flexible(update: Update<f64>) -> f64 {
    0.625 * (update.to_a + update.to_b) - 0.25 * update.between
}

/// The linker: single linkage by Kruskal's algorithm.
struct Kruskal;

impl Linker<f64> for Kruskal {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, linkage::Error> {
        let (matrix, items) = (Condensed::of(distances)?, distances.items());
        let pairs = (0..items).flat_map(|a| (a + 1..items).map(move |b| (a, b)));
        let mut links: Vec<_> =
            pairs.map(|(a, b)| Link { a, b, height: matrix.pair(a, b) }).collect();
        links.sort_by(|x, y| x.height.total_cmp(&y.height));
        let mut clusters = cladix::core::UnionFind::new(items);
        links.retain(|link| clusters.join(link.a, link.b).is_some());
        Ok(Merges::from_links(&links)?)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let labels = GENES.map(|(bird, _)| bird.to_owned());
    for linker in [&Kruskal as &dyn Linker<f64>, &Matrix(flexible)] {
        let cluster = |draw: &Draw| {
            let drawn = |&row: &usize| {
                Vec::from_iter(draw.columns.iter().map(|&at| GENES[row].1.as_bytes()[at]))
            };
            let genes: Vec<_> = draw.rows.iter().map(drawn).collect();
            linker
                .link(&Items::new(&genes, mismatches))
                .map_err(|error| Failure::Other(error.to_string()))
        };
        let replicates = Resampled {
            labels: &labels,
            columns: 20,
            scheme: Scheme::Bootstrap(1.0),
            iterations: 1000,
            seed: 1,
            cluster,
        };
        println!("{}", Tally::of(&replicates)?.consensus(0.5)?.to_text(20, 60, None));
    }
    Ok(())
}
