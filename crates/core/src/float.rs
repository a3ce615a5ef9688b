use std::fmt::{Debug, Display};
use std::iter::Sum;

/// `f32` or `f64`. No other type can implement it.
///
/// ```
/// use cladix_core::Float;
///
/// fn mean<T: Float>(values: &[T]) -> f64 {
///     values.iter().map(|value| value.widen()).sum::<f64>() / values.len() as f64
/// }
///
/// assert_eq!(mean(&[1f32, 2.0]), 1.5);
/// ```
pub trait Float:
    num_traits::Float + Sum + Default + Debug + Display + Send + Sync + 'static + sealed::Element
{
    /// Bits of the fraction, without the hidden one.
    #[doc(hidden)]
    const FRACTION_BITS: u32;
    /// The exponent of the largest power of two, which is also the exponent's bias.
    #[doc(hidden)]
    const MAX_EXPONENT: i32;

    /// The nearest value to `value`.
    fn of(value: f64) -> Self;

    /// The same value as an `f64`.
    fn widen(self) -> f64;

    /// The value whose bit pattern is the low bits of `bits`.
    #[doc(hidden)]
    fn of_bits(bits: u64) -> Self;

    /// The nearest value to a count. Counts below 2²⁴ are exact in either type.
    #[inline(always)]
    fn of_count(count: usize) -> Self {
        Self::of(count as i64 as f64)
    }

    /// The power of two that brings `self` close to 2^`exponent`, or as close as a factor can.
    /// Multiplying by it and dividing again changes no digit.
    #[doc(hidden)]
    fn factor_towards(self, exponent: i32) -> Self {
        let (_, last_bit, _) = self.integer_decode();
        let shift = exponent - i32::from(last_bit) - Self::FRACTION_BITS as i32;
        let shift = shift.clamp(1 - Self::MAX_EXPONENT, Self::MAX_EXPONENT - 1);
        Self::of_bits(((shift + Self::MAX_EXPONENT) as u64) << Self::FRACTION_BITS)
    }
}

mod sealed {
    /// What the kernels need of a float. No user can name it, so it may change in any release.
    pub trait Element: fearless_simd::SimdFloatElement + bytemuck::Pod {}
}

macro_rules! float {
    ($type:ty) => {
        impl sealed::Element for $type {}

        impl Float for $type {
            const FRACTION_BITS: u32 = <$type>::MANTISSA_DIGITS - 1;
            const MAX_EXPONENT: i32 = <$type>::MAX_EXP - 1;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn of_bits(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }
        }
    };
}

float!(f32);
float!(f64);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_powers_of_two_with_a_finite_inverse() {
        assert_eq!(5f64.factor_towards(0), 0.25);
        assert_eq!(1f32.factor_towards(10), 1024.0);
        assert_eq!(1e-320f64.factor_towards(400), 2f64.powi(1022));
        assert_eq!(f64::MAX.factor_towards(-400), f64::MIN_POSITIVE);
    }
}
