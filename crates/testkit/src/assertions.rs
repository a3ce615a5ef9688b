use cladix_core::Merges;
use ndarray::ArrayView2;

/// The cells, row by row.
pub fn flat(cells: ArrayView2<f64>) -> Vec<f64> {
    cells.iter().copied().collect()
}

/// The height of each merge.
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

/// The same merges in the same order, at heights within the relative `tolerance`.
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
