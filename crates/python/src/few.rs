//! `cdist` where one set has only a few rows, as when one query is measured against many.
//!
//! The library would pack every row first, which then takes longer than the distances do. This reads
//! them where they lie, and leaves to the library whatever needs care.

use cladix::Measure;
use cladix::core::{Float, vectorized};
use cladix::ndarray::ArrayView2;

/// With up to so many rows in one set, or pairs in all, packing does not pay.
const FEW_ROWS: usize = 8;
const FEW_PAIRS: usize = 200;
/// Neither a sum in this range nor the product of two has overflowed, or lost digits to underflow.
const SAFE: std::ops::Range<f64> = 1e-150..1e150;
/// Below this, 1 − cos has lost three digits.
const CANCELS: f64 = 1e-3;

/// Fills `out` and says so, unless the job is one for the library.
pub fn fill<T: Float>(
    first: ArrayView2<T>,
    second: ArrayView2<T>,
    measure: Measure,
    out: &mut [f64],
) -> bool {
    let is_few = first.nrows().min(second.nrows()) <= FEW_ROWS || out.len() <= FEW_PAIRS;
    let columns = first.ncols();
    let (Some(first), Some(second)) = (first.to_slice(), second.to_slice()) else { return false };
    if !is_few || columns == 0 {
        return false;
    }
    let pairs = Pairs { first, second, columns };
    vectorized!(|_| match measure {
        Measure::Euclidean => pairs.fill(
            out,
            #[inline(always)]
            |a, b| squares(a, b).sqrt()
        ),
        Measure::SqEuclidean => pairs.fill(
            out,
            #[inline(always)]
            |a, b| squares(a, b)
        ),
        Measure::Cityblock => pairs.fill(
            out,
            #[inline(always)]
            |a, b| sums(a, b, |a, b| [(a - b).abs()])[0]
        ),
        Measure::Cosine => pairs.fill(
            out,
            #[inline(always)]
            |a, b| cosine(a, b)
        ),
        _ => false,
    })
}

struct Pairs<'a, T> {
    first: &'a [T],
    second: &'a [T],
    columns: usize,
}

impl<T: Float> Pairs<'_, T> {
    /// Whether every `distance` was finite.
    #[inline(always)]
    fn fill(&self, out: &mut [f64], distance: impl Fn(&[T], &[T]) -> f64) -> bool {
        let mut are_finite = true;
        let rows = out.chunks_exact_mut(self.second.len() / self.columns);
        for (a, row) in self.first.chunks_exact(self.columns).zip(rows) {
            for (b, out) in self.second.chunks_exact(self.columns).zip(row) {
                *out = distance(a, b);
                are_finite &= out.is_finite();
            }
        }
        are_finite
    }
}

/// NaN unless it can be trusted.
#[inline(always)]
fn squares<T: Float>(a: &[T], b: &[T]) -> f64 {
    let [squares] = sums(a, b, |a, b| [(a - b) * (a - b)]);
    if SAFE.contains(&squares) || a == b { squares } else { f64::NAN }
}

/// NaN unless it can be trusted.
#[inline(always)]
fn cosine<T: Float>(a: &[T], b: &[T]) -> f64 {
    let [aa, bb, ab] = sums(a, b, |a, b| [a * a, b * b, a * b]);
    let distance = 1.0 - ab / (aa * bb).sqrt();
    if !(SAFE.contains(&aa) && SAFE.contains(&bb)) {
        f64::NAN
    } else if distance > CANCELS {
        distance.min(2.0)
    } else {
        let [length_a, length_b] = [aa, bb].map(f64::sqrt);
        sums(a, b, |a, b| [(a / length_a - b / length_b).powi(2)])[0] / 2.0
    }
}

/// The library's sums have four times the strands, and adding those up is most of a short row's time.
#[inline(always)]
fn sums<T: Float, const N: usize>(
    a: &[T],
    b: &[T],
    terms: impl Fn(f64, f64) -> [f64; N],
) -> [f64; N] {
    let (whole_a, rest_a) = a.as_chunks::<4>();
    let (whole_b, rest_b) = b.as_chunks::<4>();
    let mut strands = [[0.0; 4]; N];
    for (a, b) in whole_a.iter().zip(whole_b) {
        for lane in 0..4 {
            for (strand, term) in strands.iter_mut().zip(terms(a[lane].widen(), b[lane].widen())) {
                strand[lane] += term;
            }
        }
    }
    let mut totals = strands.map(|[a, b, c, d]| (a + c) + (b + d));
    for (a, b) in rest_a.iter().zip(rest_b) {
        for (total, term) in totals.iter_mut().zip(terms(a.widen(), b.widen())) {
            *total += term;
        }
    }
    totals
}
