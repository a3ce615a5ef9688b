//! Ward's tree of a million points, whose distance matrix would take 4 TB.

use std::time::Instant;

use cladix::consensus::Sampler;
use cladix::core::Silent;
use cladix::linkage::Points;
use cladix::ndarray::Array2;
use cladix::{Cut, Measure, Method, Tree};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut sampler = Sampler::new(1, 0);
    let squares = Array2::from_shape_fn((1_000_000, 2), |(row, _)| {
        (row % 5 * 2) as f64 + sampler.below(1 << 30) as f64 / f64::from(1 << 30)
    });
    let start = Instant::now();
    let merges = Points::new(squares.view(), Measure::Euclidean)?.link(Method::Ward, &Silent)?;
    println!("{} merges in {:.1?}", merges.len(), start.elapsed());
    println!(
        "five clusters: {:?}",
        Tree::from_merges(&merges, None)?.cut(Cut::Count(5))?.partition.sizes()
    );
    Ok(())
}
