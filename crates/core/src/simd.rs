//! Vector helpers for kernels written once, generic over the instruction set.

use std::cell::Cell;

pub use fearless_simd::prelude::*;
pub use fearless_simd::{Level, dispatch};

use crate::{Float, parallel};

/// The widest vector of `T` on the instruction set `S`.
pub type Vector<T, S> = <T as SimdFloatElement>::Native<S>;

/// Compiles `$body` for every instruction set and runs it with the best that the processor has.
/// What it calls must be `#[inline(always)]` to share in that.
#[doc(hidden)]
#[macro_export]
macro_rules! vectorized {
    (|$simd:pat_param| $body:expr) => {
        $crate::simd::dispatch!($crate::simd::level(), $simd => $body)
    };
}

/// Whether [`force_level`] has an effect. An optimised build pays nothing for it.
pub const CAN_FORCE_LEVEL: bool = cfg!(debug_assertions);

thread_local! {
    static FORCED_LEVEL: Cell<Option<Level>> = const { Cell::new(None) };
}

/// Makes this thread use a lesser instruction set, so that tests reach every version of a kernel.
pub fn force_level(level: Level) {
    FORCED_LEVEL.set(Some(level));
}

/// The instruction set that kernels use on this thread.
#[inline]
pub fn level() -> Level {
    if CAN_FORCE_LEVEL && let Some(forced) = FORCED_LEVEL.get() {
        return forced;
    }
    Level::new()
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
    let [mut even, mut odd] = [(infinity, splat(simd, T::zero())); 2];
    let mut at = 0;
    let mut take = std::convert::identity(
        #[inline(always)]
        |vector: Vector<T, S>, (low, low_places): (Vector<T, S>, Vector<T, S>)| {
            let vector = adjust(at, vector);
            let low_places = vector.simd_lt(low).select(places, low_places);
            at += lanes;
            places += T::of_count(lanes);
            (low.min_precise(vector), low_places)
        },
    );
    let mut pairs = values.chunks_exact(2 * lanes);
    for pair in &mut pairs {
        even = take(load(simd, pair, 0), even);
        odd = take(load(simd, pair, lanes), odd);
    }
    let mut rest = pairs.remainder();
    if let Some(whole) = rest.split_off(..lanes) {
        even = take(load(simd, whole, 0), even);
    }
    if !rest.is_empty() {
        let partial = match values.len().checked_sub(lanes) {
            Some(last) => {
                let fresh = SimdMask::from_bitmask(simd, u64::MAX << (lanes - rest.len()));
                load(simd, values, last).compress_merge(fresh, infinity)
            }
            None => SimdBase::from_fn(simd, |lane| *rest.get(lane).unwrap_or(&T::infinity())),
        };
        odd = take(partial, odd);
    }
    let value = even.0.min(odd.0).reduce_min();
    let even_places = even.0.simd_eq(value).select(even.1, infinity);
    let odd_places = odd.0.simd_eq(value).select(odd.1, infinity);
    (value, even_places.min(odd_places).reduce_min().widen() as u32 as usize)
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
    let (whole_a, rest_a) = a.as_chunks::<STRANDS>();
    let (whole_b, rest_b) = b[..a.len()].as_chunks::<STRANDS>();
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
        for (total, term) in totals.iter_mut().zip(terms(a.widen(), b.widen())) {
            *total += term;
        }
    }
    totals
}

/// The dot product, the same on every instruction set.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    vectorized!(|_| sums(
        a,
        b,
        #[inline(always)]
        |a, b| [a * b]
    )[0])
}

/// The largest magnitude, passing over NaN.
pub fn largest(values: &[f64]) -> f64 {
    // Magnitudes sort as their bits do, and an integer maximum vectorises.
    let bits = |value: &f64| if value.is_nan() { 0 } else { value.abs().to_bits().cast_signed() };
    let of_part = |part: &[f64]| vectorized!(|_| part.iter().map(bits).fold(0, i64::max));
    let highest = match parallel::threads_for(values.len()) {
        1 => of_part(values),
        threads => {
            let parts = values.chunks(values.len().div_ceil(threads));
            parallel::map(threads, parts, of_part).into_iter().fold(0, i64::max)
        }
    };
    f64::from_bits(highest.cast_unsigned())
}
