//! Logarithms, powers and arc tangents of whole vectors, good to a few units in the last place.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::Float;
use crate::simd::*;

/// The natural logarithm of a normal, positive `x`. Zero gives a large but finite negative value.
#[inline(always)]
pub fn ln<T: Float, S: Simd>(simd: S, x: Vector<T, S>) -> Vector<T, S> {
    // ln m = 2 artanh((m − 1) / (m + 1)).
    let (e, m) = exponent_and_rest::<T, S>(simd, x);
    let s = (m - T::one()) / (m + T::one());
    e.mul_add(splat(simd, T::of(LN_2)), (s + s) * odd_series::<T, S>(simd, s * s))
}

/// The whole e, and the m within √2 of 1, for which a normal, positive `x` is 2ᵉ·m.
#[inline(always)]
pub fn exponent_and_rest<T: Float, S: Simd>(
    simd: S,
    x: Vector<T, S>,
) -> (Vector<T, S>, Vector<T, S>) {
    let one = splat(simd, T::one());
    let root_half = splat(simd, T::of(FRAC_1_SQRT_2)).to_bits();
    let moved = x.to_bits() + (one.to_bits() - root_half);
    let fraction = splat(simd, T::of_bits((1 << T::FRACTION_BITS) - 1)).to_bits();
    let m = <Vector<T, S>>::from_bits((moved & fraction) + root_half);
    let e = to_float::<T, S>(simd, moved >> T::FRACTION_BITS) - T::of(T::MAX_EXPONENT.into());
    (e, m)
}

/// `x` to the power `p`, for `x` ≥ 0 and a result that does not overflow.
#[inline(always)]
pub fn pow<T: Float, S: Simd>(simd: S, x: Vector<T, S>, p: T) -> Vector<T, S> {
    const FACTORIALS: [f64; 14] = {
        let mut inverse = [1.0; 14];
        let mut k = 1;
        while k < 14 {
            inverse[k] = inverse[k - 1] / k as f64;
            k += 1;
        }
        inverse
    };
    // 2ʸ = 2ᵏ·eʳ with k whole and |r| ≤ ln 2 / 2. Adding `whole` leaves k + bias in the low bits.
    let limit = T::of(T::MAX_EXPONENT.into());
    let y = (ln::<T, S>(simd, x) * (p * T::of(LOG2_E))).max(-limit).min(limit + T::one());
    let whole = T::of((1u64 << T::FRACTION_BITS) as f64) + limit;
    let k = y + whole;
    let r = (y - (k - whole)) * T::of(LN_2);
    let two_to_k = <Vector<T, S>>::from_bits(k.to_bits() << T::FRACTION_BITS);
    x.simd_gt(T::zero()).select(polynomial::<T, S>(simd, r, &FACTORIALS) * two_to_k, x)
}

/// The arc tangent of `x` from 0 to 1.
#[inline(always)]
pub fn atan<T: Float, S: Simd>(simd: S, mut x: Vector<T, S>) -> Vector<T, S> {
    // Halving the angle twice brings x below 0.2, where the series is short.
    for _ in 0..2 {
        x /= x.mul_add(x, splat(simd, T::one())).sqrt() + T::one();
    }
    x * T::of(4.0) * odd_series::<T, S>(simd, -(x * x))
}

/// Whole numbers below 2²³ as floats.
#[inline(always)]
pub fn to_float<T: Float, S: Simd>(
    simd: S,
    counts: <Vector<T, S> as SimdFloat<S>>::Bits,
) -> Vector<T, S> {
    let unit_steps = splat(simd, T::of((1u64 << T::FRACTION_BITS) as f64));
    <Vector<T, S>>::from_bits(counts | unit_steps.to_bits()) - unit_steps
}

/// 1, 1/3, 1/5 and so on.
pub const ODD_INVERSES: [f64; 11] = {
    let mut inverse = [1.0; 11];
    let mut k = 1;
    while k < 11 {
        inverse[k] /= (2 * k + 1) as f64;
        k += 1;
    }
    inverse
};

/// 1 + z/3 + z²/5 + …, for |z| < 0.04.
#[inline(always)]
fn odd_series<T: Float, S: Simd>(simd: S, z: Vector<T, S>) -> Vector<T, S> {
    polynomial::<T, S>(simd, z, &ODD_INVERSES)
}

/// Horner's rule. Single precision needs only the first half of a series.
#[inline(always)]
pub fn polynomial<T: Float, S: Simd>(simd: S, x: Vector<T, S>, terms: &[f64]) -> Vector<T, S> {
    let last = if size_of::<T>() == 4 { terms.len() / 2 } else { terms.len() - 1 };
    let mut sum = splat(simd, T::of(terms[last]));
    for &term in terms[..last].iter().rev() {
        sum = sum.mul_add(x, splat(simd, T::of(term)));
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: Float>(smallest: f64) {
        for step in 0..=5000 {
            let x = T::of(smallest.powf((f64::from(step) / 5000.0).powi(4)));
            let ours = crate::vectorized!(|simd| {
                let x = splat(simd, x);
                [ln::<T, _>(simd, x)[0], atan::<T, _>(simd, x)[0], pow(simd, x, T::of(0.75))[0]]
            });
            let x = x.widen();
            // A power's error grows with the exponent that it passes through.
            let exact = [(x.ln(), 4.0), (x.atan(), 4.0), (x.powf(0.75), 4.0 - 3.0 * x.ln())];
            for (ours, (exact, units)) in ours.into_iter().zip(exact) {
                let allowed = units * T::epsilon().widen() * exact.abs();
                assert!((ours.widen() - exact).abs() <= allowed, "{x}: {ours} for {exact}");
            }
        }
    }

    #[test]
    fn functions_agree_with_the_standard_library() {
        check::<f64>(1e-300);
        check::<f32>(1e-30);
    }
}
