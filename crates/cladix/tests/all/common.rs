//! Inputs and assertions that the tests share.

use cladix::consensus::Sampler;
use cladix::linkage::linkage;
use cladix::ndarray::Array2;
use cladix::{Analysis, Condensed, Dataset, Input, Measure, Merges, Method, Settings, Table, Tree};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn methods() -> impl Iterator<Item = Method> {
    Method::NAMES.iter().map(|&(_, method)| method)
}

/// Cells that take so many `values`, evenly from 0 to below 1. Few values make many ties.
pub fn cells(rows: usize, columns: usize, values: usize, seed: u64) -> Array2<f64> {
    let mut sampler = Sampler::new(seed, 0);
    Array2::from_shape_simple_fn((rows, columns), || sampler.below(values) as f64 / values as f64)
}

/// Cells without ties.
pub fn noise(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    cells(rows, columns, 1 << 50, seed)
}

pub fn line(points: &[f64]) -> Array2<f64> {
    Array2::from_shape_vec((points.len(), 1), points.to_vec()).unwrap()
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

pub fn on_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

pub fn heights(merges: &Merges) -> Vec<f64> {
    merges.heights().collect()
}

/// Each value is within the relative `tolerance` of the one expected.
#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len(), "lengths differ");
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance * expected.abs(),
            "at {at}: {found} for {expected}"
        );
    }
}

#[track_caller]
pub fn assert_same_tree(found: &Merges, expected: &Merges, tolerance: f64) {
    assert_eq!(found.items(), expected.items(), "the numbers of items differ");
    for (row, (found, expected)) in found.iter().zip(expected).enumerate() {
        let same =
            (found.left, found.right, found.size) == (expected.left, expected.right, expected.size);
        let close = (found.height - expected.height).abs() <= tolerance * expected.height;
        assert!(same && close, "merge {row} is {found:?}, not {expected:?}");
    }
}

/// The result is an error whose message has each of `parts`.
#[track_caller]
pub fn assert_fails<V>(result: Result<V, impl ToString>, parts: &[&str]) {
    let message = result.err().expect("it should fail").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
