//! Strategies that generate the data itself, so that a failure shrinks to a few items.
//!
//! Shrinking drops items and columns. It leaves alone any value whose change could make a tie where
//! the strategy promises none.
//!
//! ```
//! use cladix_core::Distances;
//! use cladix_testkit::{euclidean, seeded, strategy};
//!
//! proptest::proptest!(seeded(10), |(points in strategy::points(2..20, 1..4))| {
//!     assert!(euclidean(&points).pair(0, 1) > 0.0);
//! });
//! ```

use std::ops::Range;

use cladix_core::{Condensed, Link, Merges};
use ndarray::Array2;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::AWKWARD_LABELS;

/// The same so many `cases` on every run, and up to a minute to shrink a failure.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100_000,
        max_shrink_time: 60_000,
        ..Config::default()
    }
}

/// Tables whose cells come from the strategy `cell`.
pub fn tables(
    rows: Range<usize>,
    columns: Range<usize>,
    cell: impl Strategy<Value = f64>,
) -> impl Strategy<Value = Array2<f64>> {
    // Rows have the full width, so that rows and columns can be dropped independently.
    let full_rows = vec(vec(cell, columns.end - 1), rows);
    (columns, full_rows).prop_map(|(columns, rows)| {
        Array2::from_shape_fn((rows.len(), columns), |(row, column)| rows[row][column])
    })
}

/// Points in the unit cube, with no two distances equal.
pub fn points(rows: Range<usize>, columns: Range<usize>) -> impl Strategy<Value = Array2<f64>> {
    tables(rows, columns, (0.0..1.0).no_shrink())
}

/// Points in the unit cube whose cells take so many `values`. Few values make many ties.
pub fn tied_points(
    rows: Range<usize>,
    columns: Range<usize>,
    values: Range<usize>,
) -> impl Strategy<Value = Array2<f64>> {
    (values, tables(rows, columns, 0.0..1.0))
        .prop_map(|(values, cells)| cells.mapv(|cell| on_grid(cell, values)))
}

/// Matrices of distances below 1, with no two equal. They need not obey the triangle inequality.
pub fn matrices(items: Range<usize>) -> impl Strategy<Value = Condensed<f64>> {
    vec(any::<u64>().no_shrink(), items).prop_map(|keys| matrix_of(&keys, 1 << 53))
}

/// [`matrices`] whose distances take so many `values`.
pub fn tied_matrices(
    items: Range<usize>,
    values: Range<usize>,
) -> impl Strategy<Value = Condensed<f64>> {
    let keys = vec(any::<u64>().no_shrink(), items);
    (values, keys).prop_map(|(values, keys)| matrix_of(&keys, values))
}

/// A distance depends on the keys of its two items alone, so it stays when others are dropped.
fn matrix_of(keys: &[u64], values: usize) -> Condensed<f64> {
    let mut distances = Vec::new();
    for (i, a) in keys.iter().enumerate() {
        for b in &keys[i + 1..] {
            let mixed = (a | 1).wrapping_mul(b | 1) >> 11;
            distances.push(on_grid(mixed as f64 / (1u64 << 53) as f64, values));
        }
    }
    Condensed::new(distances).expect("the distances are valid")
}

fn on_grid(share: f64, values: usize) -> f64 {
    (share * values as f64).floor() / values as f64
}

/// How the height changes from one merge to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heights {
    /// It always rises.
    Rising,
    /// It often stays, also at 0.
    Tied,
    /// It may stay or fall, as under centroid linkage.
    Inverted,
}

/// Trees of any shape over so many `items`, which are at least one.
pub fn merges(items: Range<usize>, heights: Heights) -> impl Strategy<Value = Merges> {
    let rises: &[f64] = match heights {
        Heights::Rising => &[1.0, 0.1, 0.7, 2.3, 5.9],
        Heights::Tied => &[1.0, 0.0, 0.0, 0.7],
        Heights::Inverted => &[1.0, 0.0, 2.3, -0.7],
    };
    let step = (any::<Index>(), any::<Index>(), select(rises));
    vec(step, items.start - 1..items.end - 1).prop_map(|steps| {
        let mut clusters: Vec<_> = (0..=steps.len()).collect();
        let mut height = 0.0f64;
        let mut links = Vec::new();
        for (first, second, rise) in steps {
            let a = clusters.remove(first.index(clusters.len()));
            let b = *second.get(&clusters);
            height = (height + rise).max(0.0);
            links.push(Link { a, b, height });
        }
        Merges::from_links(&links).expect("the links span the items")
    })
}

/// [`merges`] with any kind of [`Heights`].
pub fn any_merges(items: Range<usize>) -> impl Strategy<Value = Merges> {
    prop_oneof![
        merges(items.clone(), Heights::Rising),
        merges(items.clone(), Heights::Tied),
        merges(items, Heights::Inverted),
    ]
}

/// So many labels, plain or [awkward](AWKWARD_LABELS). They may repeat.
pub fn labels(count: Range<usize>) -> impl Strategy<Value = Vec<String>> {
    let awkward = select(&AWKWARD_LABELS[..]).prop_map(String::from);
    vec(prop_oneof!["[a-z]{1,8}", awkward], count)
}

/// An order for any number of items up to a limit, so that the items can shrink apart from it.
#[derive(Clone, Debug)]
pub struct Shuffle(Vec<usize>);

impl Shuffle {
    /// The numbers below `count`, in this order.
    pub fn of(&self, count: usize) -> Vec<usize> {
        assert!(count <= self.0.len(), "the shuffle is too short");
        self.0.iter().copied().filter(|&item| item < count).collect()
    }
}

/// Orders of at `most` so many items.
pub fn shuffles(most: usize) -> impl Strategy<Value = Shuffle> {
    Just(Vec::from_iter(0..most)).prop_shuffle().prop_map(Shuffle)
}

#[cfg(test)]
mod tests {
    use cladix_core::Distances;
    use proptest::test_runner::{TestError, TestRunner};

    use super::*;

    fn smallest_failure<S: Strategy>(strategy: S, law: impl Fn(S::Value) -> bool) -> S::Value {
        let test = |value| law(value).then_some(()).ok_or(TestCaseError::fail("broken"));
        match TestRunner::new(seeded(50)).run(&strategy, test) {
            Err(TestError::Fail(_, smallest)) => smallest,
            other => panic!("no failure: {other:?}"),
        }
    }

    #[test]
    fn failures_shrink_to_the_fewest_items() {
        let points = smallest_failure(points(1..200, 1..9), |points| points.nrows() < 3);
        assert_eq!(points.dim(), (3, 1));
        let tied = smallest_failure(tied_points(1..200, 1..9, 1..7), |points| points.sum() == 0.0);
        assert_eq!(tied.nrows(), 1);
        assert_eq!(smallest_failure(matrices(1..99), |matrix| matrix.largest() < 0.9).items(), 2);
        assert_eq!(smallest_failure(any_merges(1..99), |merges| merges.items() < 4).items(), 4);
    }
}
