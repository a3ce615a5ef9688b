//! The tests of `cladix-metrics`.

mod arithmetic;
mod laws;
mod peers;
#[cfg(feature = "sparse")]
mod sparse;
mod weights;
#[cfg(feature = "words")]
mod words;

use cladix_metrics::ndarray::Array2;
use cladix_metrics::{Measure, Options, pdist};

const PAIRWISE: Options =
    Options { weights: None, pairwise: true, categories: &[], row_weights: None };

fn distances(rows: &Array2<f64>, measure: Measure) -> Vec<f64> {
    pdist(rows.view(), measure).unwrap().into_vec()
}

fn measures() -> impl Iterator<Item = Measure> {
    Measure::NAMES.iter().map(|&(_, measure)| measure).chain([Measure::Minkowski(3.5)])
}
