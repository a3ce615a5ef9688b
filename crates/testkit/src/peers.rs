//! The results that `cargo xtask fixtures` stores from SciPy, scikit-learn, DendroPy and R.

use std::sync::LazyLock;

use cladix_core::{Merges, Partition};
use ndarray::Array2;
pub use serde_json::{Value, from_value, json};

/// What `xtask/peers/fixtures.py` printed.
pub static PYTHON: LazyLock<Value> =
    LazyLock::new(|| parse(include_str!("../fixtures/python.json")));

/// What `xtask/peers/fixtures.R` printed.
pub static R: LazyLock<Value> = LazyLock::new(|| parse(include_str!("../fixtures/r.json")));

/// What a subject's own script printed: `"density_py"` is from `xtask/peers/fixtures_density.py`,
/// and `"density_r"` from `fixtures_density.R`.
pub fn stored(name: &str) -> Value {
    let path = format!("{}/fixtures/{name}.json", env!("CARGO_MANIFEST_DIR"));
    parse(&std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}")))
}

fn parse(json: &str) -> Value {
    json.parse().expect("the fixture is JSON")
}

/// All the numbers in nested lists, with NaN for null.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value.as_array() {
        Some(list) => list.iter().flat_map(numbers).collect(),
        None => vec![value.as_f64().unwrap_or(f64::NAN)],
    }
}

/// A list of rows.
pub fn matrix(value: &Value) -> Array2<f64> {
    let rows = value.as_array().expect("a list of rows").len();
    let cells = numbers(value);
    Array2::from_shape_vec((rows, cells.len() / rows), cells).expect("rows of one length")
}

/// SciPy's linkage matrix.
pub fn merges(value: &Value) -> Merges {
    Merges::from_matrix(matrix(value).view()).expect("a legal tree")
}

/// A list of each item's cluster.
pub fn partition(value: &Value) -> Partition {
    Partition::from_numbers(numbers(value).into_iter().map(|number| number as usize))
}

/// The named cases of an object, of which there is at least one.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let cases = value.as_object().expect("an object");
    assert!(!cases.is_empty(), "there are no cases");
    cases.iter()
}
