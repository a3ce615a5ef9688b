//! Vector helpers for kernels written once, generic over the instruction set.

pub use fearless_simd::prelude::*;
pub use fearless_simd::{Level, dispatch};

use crate::Float;

/// The widest vector of `T` on the instruction set `S`.
pub type Vector<T, S> = <T as SimdFloatElement>::Native<S>;

/// Compiles `$body` for every instruction set and runs it with the best that the processor has.
/// What it calls must be `#[inline(always)]` to share in that.
#[macro_export]
macro_rules! vectorized {
    (|$simd:pat_param| $body:expr) => {
        $crate::simd::dispatch!($crate::simd::Level::new(), $simd => $body)
    };
}

/// The number of lanes in a [`Vector`].
#[inline(always)]
pub const fn lanes<T: Float, S: Simd>() -> usize {
    <Vector<T, S>>::LEN
}

/// The vector that starts at `values[at]`.
#[inline(always)]
pub fn load<T: Float, S: Simd>(simd: S, values: &[T], at: usize) -> Vector<T, S> {
    SimdBase::from_slice(simd, &values[at..at + lanes::<T, S>()])
}

/// Writes `vector` from `values[at]` on.
#[inline(always)]
pub fn store<T: Float, S: Simd>(vector: Vector<T, S>, values: &mut [T], at: usize) {
    vector.store_slice(&mut values[at..at + lanes::<T, S>()]);
}

/// `value` in every lane.
#[inline(always)]
pub fn splat<T: Float, S: Simd>(simd: S, value: T) -> Vector<T, S> {
    SimdBase::splat(simd, value)
}

/// Asks for the cache line of `values[at]`, which need not exist, ahead of its use.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(values: &[T], at: usize) {
    let _address = values.as_ptr().wrapping_add(at);
    // SAFETY: a prefetch reads nothing and cannot fault, and SSE is part of x86-64.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_address.cast());
    }
}

/// The most lanes that a [`Vector`] has, and so the padding that lets any read run past an end.
pub const MAX_LANES: usize = 16;

/// The lowest of `values`, after `adjust` has seen each vector and its position, and the first
/// place where it stands. A last, partial vector is filled up with infinity. NaN is passed over,
/// and if nothing is finite the result is infinity at place 0.
#[inline(always)]
pub fn lowest<T: Float, S: Simd>(
    simd: S,
    values: &[T],
    mut adjust: impl FnMut(usize, Vector<T, S>) -> Vector<T, S>,
) -> (T, usize) {
    let lanes = lanes::<T, S>();
    let infinity = splat(simd, T::infinity());
    // Places are held as floats, so that one mask selects both.
    let mut places: Vector<T, S> = SimdBase::from_fn(simd, T::of_count);
    // Even and odd vectors are tracked apart, so that neither waits for the other's minimum.
    let [mut best, mut other] = [(infinity, splat(simd, T::zero())); 2];
    let mut at = 0;
    let mut take = std::convert::identity(
        #[inline(always)]
        |vector: Vector<T, S>, (low, low_places): (Vector<T, S>, Vector<T, S>)| {
            let vector = adjust(at, vector);
            let low_places = vector.simd_lt(low).select(places, low_places);
            (at, places) = (at + lanes, places + T::of_count(lanes));
            (low.min_precise(vector), low_places)
        },
    );
    let mut pairs = values.chunks_exact(2 * lanes);
    for pair in &mut pairs {
        best = take(load(simd, pair, 0), best);
        other = take(load(simd, pair, lanes), other);
    }
    let mut rest = pairs.remainder();
    if let Some(whole) = rest.split_off(..lanes) {
        best = take(load(simd, whole, 0), best);
    }
    if !rest.is_empty() {
        let partial = match values.len().checked_sub(lanes) {
            Some(last) => {
                let fresh = SimdMask::from_bitmask(simd, u64::MAX << (lanes - rest.len()));
                load(simd, values, last).compress_merge(fresh, infinity)
            }
            None => SimdBase::from_fn(simd, |lane| *rest.get(lane).unwrap_or(&T::infinity())),
        };
        other = take(partial, other);
    }
    let value = best.0.min(other.0).reduce_min();
    let place = best
        .0
        .simd_eq(value)
        .select(best.1, infinity)
        .min(other.0.simd_eq(value).select(other.1, infinity));
    (value, place.reduce_min().widen() as u32 as usize)
}

/// Sums `N` terms of each pair of values, in the same order on every instruction set.
#[inline(always)]
pub fn sums<A: Float, B: Float, const N: usize>(
    a: &[A],
    b: &[B],
    terms: impl Fn(f64, f64) -> [f64; N],
) -> [f64; N] {
    const STRANDS: usize = 16;
    let mut strands = [[0.0; STRANDS]; N];
    let ((whole_a, rest_a), (whole_b, rest_b)) =
        (a.as_chunks::<STRANDS>(), b[..a.len()].as_chunks::<STRANDS>());
    for (a, b) in whole_a.iter().zip(whole_b) {
        for lane in 0..STRANDS {
            let terms = terms(a[lane].widen(), b[lane].widen());
            for at in 0..N {
                strands[at][lane] += terms[at];
            }
        }
    }
    let mut totals = strands.map(|strand| strand.iter().sum::<f64>());
    for (a, b) in rest_a.iter().zip(rest_b) {
        totals.iter_mut().zip(terms(a.widen(), b.widen())).for_each(|(total, term)| *total += term);
    }
    totals
}

/// The dot product, the same on every instruction set.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    vectorized!(|_| sums(
        a,
        b,
        #[inline(always)]
        |a, b| [a * b]
    )[0])
}
