//! Logarithms of many cells at once, each within one unit in the last place. NaN stays NaN.
//!
//! The method is that of fdlibm. A cell is 2ᵉ·(1 + f) for a small f, which is exact, and the large parts
//! of its logarithm are added last, so that the rounding of the series hardly shows.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2, LOG10_E};

use cladix_core::math::{ODD_INVERSES, exponent_and_rest, polynomial};
use cladix_core::simd::*;
use cladix_core::vectorized;

type Lanes<S> = Vector<f64, S>;

/// The bits of a number that are kept in its head. The product of two heads is exact.
const HEAD_BITS: u64 = u64::MAX << 32;
/// Two to this power makes any subnormal number normal.
const LIFT: i32 = 54;

/// A constant with more digits than a float has.
#[derive(Clone, Copy)]
struct Long {
    head: f64,
    tail: f64,
}

impl Long {
    /// The constant that is `excess` more than the `nearest` float.
    const fn new(nearest: f64, excess: f64) -> Self {
        let head = f64::from_bits(nearest.to_bits() & HEAD_BITS);
        Self { head, tail: (nearest - head) + excess }
    }
}

const ONE: Long = Long::new(1.0, 0.0);
const LONG_LN_2: Long = Long::new(LN_2, 2.3190468138462996e-17);
const LONG_LOG2_E: Long = Long::new(LOG2_E, 2.0355273740931033e-17);
const LONG_LOG10_2: Long = Long::new(LOG10_2, -2.8037281277851704e-18);
const LONG_LOG10_E: Long = Long::new(LOG10_E, 1.098319650216765e-17);

/// The natural logarithms of positive, finite `cells`.
pub fn ln(cells: &mut [f64]) {
    vectorized!(|simd| change(
        simd,
        cells,
        #[inline(always)]
        |x| Parts::of(simd, x).natural()
    ));
}

/// The natural logarithms of one more than each of the finite `cells`, which are above −1.
pub fn ln_1p(cells: &mut [f64]) {
    vectorized!(|simd| change(
        simd,
        cells,
        #[inline(always)]
        |x| {
            let sum = x + 1.0;
            let lost = x.min(1.0) - (sum - x.max(1.0));
            let mut parts = Parts::of(simd, sum);
            parts.rest += lost / sum;
            parts.natural()
        }
    ));
}

/// The same as [`ln`] to base 2. A power of two gives a whole number.
pub fn log2(cells: &mut [f64]) {
    to_base(cells, ONE, LONG_LOG2_E);
}

/// The same as [`ln`] to base 10. A power of ten gives a whole number.
pub fn log10(cells: &mut [f64]) {
    to_base(cells, LONG_LOG10_2, LONG_LOG10_E);
}

fn to_base(cells: &mut [f64], of_two: Long, of_e: Long) {
    vectorized!(|simd| change(
        simd,
        cells,
        #[inline(always)]
        |x| Parts::of(simd, x).in_base(simd, of_two, of_e)
    ));
}

/// A natural logarithm as `exponent`·ln 2 + `f` − `half_square` + `rest`.
struct Parts<S: Simd> {
    exponent: Lanes<S>,
    f: Lanes<S>,
    half_square: Lanes<S>,
    rest: Lanes<S>,
}

impl<S: Simd> Parts<S> {
    #[inline(always)]
    fn of(simd: S, x: Lanes<S>) -> Self {
        let is_subnormal = x.simd_lt(f64::MIN_POSITIVE);
        let normal = is_subnormal.select(x * (1u64 << LIFT) as f64, x);
        let (exponent, m) = exponent_and_rest::<f64, S>(simd, normal);
        let exponent = is_subnormal.select(exponent - f64::from(LIFT), exponent);
        // ln(1 + f) = 2 artanh s, and 2s = f − f²/2 + s·f²/2.
        let f = m - 1.0;
        let s = f / (f + 2.0);
        let z = s * s;
        let half_square = f * f * 0.5;
        let series = (z + z) * polynomial::<f64, S>(simd, z, &ODD_INVERSES[1..]);
        Self { exponent, f, half_square, rest: s * (half_square + series) }
    }

    #[inline(always)]
    fn natural(self) -> Lanes<S> {
        let small = self.rest + self.exponent * LONG_LN_2.tail - self.half_square;
        small + self.f + self.exponent * LONG_LN_2.head
    }

    /// In the base in which 2 and e have these logarithms.
    #[inline(always)]
    fn in_base(self, simd: S, of_two: Long, of_e: Long) -> Lanes<S> {
        let head_bits = splat(simd, f64::from_bits(HEAD_BITS)).to_bits();
        let head = <Lanes<S>>::from_bits((self.f - self.half_square).to_bits() & head_bits);
        let tail = self.f - head - self.half_square + self.rest;
        let small = self.exponent * of_two.tail + (head + tail) * of_e.tail + tail * of_e.head;
        let of_power = self.exponent * of_two.head;
        let of_head = head * of_e.head;
        let large = of_power + of_head;
        small + (of_power - large + of_head) + large
    }
}

/// Replaces each of the `cells` but NaN by what `function` makes of its lane.
#[inline(always)]
fn change<S: Simd>(simd: S, cells: &mut [f64], function: impl Fn(Lanes<S>) -> Lanes<S>) {
    let lanes = lanes::<f64, S>();
    let changed = std::convert::identity(
        #[inline(always)]
        |cells: &[f64], at: usize| {
            let x = load(simd, cells, at);
            x.simd_eq(x).select(function(x), x)
        },
    );
    let Some(last) = cells.len().checked_sub(lanes) else {
        let mut padded = [1.0; MAX_LANES];
        padded[..cells.len()].copy_from_slice(cells);
        store::<f64, S>(changed(&padded, 0), &mut padded, 0);
        return cells.copy_from_slice(&padded[..cells.len()]);
    };
    // The last vector may overlap the one before it, so it is read first.
    let end = changed(cells, last);
    for at in (0..last).step_by(lanes) {
        store::<f64, S>(changed(cells, at), cells, at);
    }
    store::<f64, S>(end, cells, last);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(function: fn(&mut [f64]), cells: &[f64]) -> Vec<f64> {
        let mut results = cells.to_vec();
        function(&mut results);
        results
    }

    /// The system's `log10` is itself off by up to two `units`.
    fn check(function: fn(&mut [f64]), expected: fn(f64) -> f64, units: u64, cells: &[f64]) {
        for (ours, &cell) in of(function, cells).into_iter().zip(cells) {
            let theirs = expected(cell);
            let apart = ours.to_bits().abs_diff(theirs.to_bits());
            assert!(apart <= units, "{cell:e}: {ours:e} for {theirs:e}");
        }
    }

    #[test]
    fn logarithms_are_the_standard_librarys_to_the_last_place() {
        let step = f64::MAX.to_bits() as usize / 100_003;
        let mut cells: Vec<_> = (1..f64::MAX.to_bits()).step_by(step).map(f64::from_bits).collect();
        cells.extend((1..50_000).map(|count| f64::from(count) / 9973.0));
        cells.extend([1f64.next_down(), 1f64.next_up(), f64::MIN_POSITIVE, f64::MAX]);
        check(ln, f64::ln, 1, &cells);
        check(log2, f64::log2, 1, &cells);
        check(log10, f64::log10, 2, &cells);
        check(ln_1p, f64::ln_1p, 1, &cells);
        let negative = cells.iter().filter(|&&cell| cell < 1.0).map(|cell| -cell);
        check(ln_1p, f64::ln_1p, 1, &Vec::from_iter(negative));
        check(ln_1p, f64::ln_1p, 0, &[0.0, 1e-20, -1e-300]);
    }

    #[test]
    fn powers_of_the_base_give_whole_numbers() {
        let mut power = 0f64.next_up();
        for exponent in -1074..=1023 {
            assert_eq!(of(log2, &[power]), [f64::from(exponent)]);
            power *= 2.0;
        }
        for exponent in -307..=308 {
            let power = format!("1e{exponent}").parse().unwrap();
            assert_eq!(of(log10, &[power]), [f64::from(exponent)]);
        }
    }

    #[test]
    fn a_result_does_not_depend_on_its_place_and_gaps_stay() {
        let cells: Vec<_> = (1..40).map(f64::from).collect();
        for function in [ln, ln_1p, log2, log10] {
            let all = of(function, &cells);
            for length in 0..cells.len() {
                assert_eq!(of(function, &cells[..length]), all[..length]);
            }
            assert!(of(function, &[2.0, f64::NAN])[1].is_nan());
        }
    }
}
