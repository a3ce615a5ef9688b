//! Inputs and assertions that the tests share.

use cladix::linkage::linkage;
use cladix::ndarray::Array2;
use cladix::{Analysis, Condensed, Dataset, Input, Measure, Method, Settings, Table, Tree};
pub use cladix_testkit::*;

pub fn methods() -> impl Iterator<Item = Method> {
    Method::NAMES.iter().map(|&(_, method)| method)
}

pub fn euclidean(points: &Array2<f64>) -> Condensed<f64> {
    cladix::metrics::pdist(points.view(), Measure::Euclidean).unwrap()
}

pub fn tree_of(points: &Array2<f64>, method: Method) -> Tree {
    Tree::from_merges(&linkage(euclidean(points), method).unwrap(), None).unwrap()
}

pub fn analysis(cells: Array2<f64>, settings: Settings) -> Analysis {
    Analysis::new(Table::new(cells, None, None).unwrap().into(), settings).unwrap()
}

/// A table that ships with the project.
pub fn example(name: &str, settings: Settings) -> Analysis {
    let path = format!("{}/../../examples/data/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    Analysis::new(Dataset::read(path.as_ref(), &Input::default()).unwrap(), settings).unwrap()
}

pub fn read(
    content: impl AsRef<[u8]>,
    options: cladix::io::Options,
) -> Result<Dataset, cladix::Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    Dataset::read(file.path(), &Input { options, ..Input::default() })
}
