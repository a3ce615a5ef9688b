//! How far two copies of one value may differ, by the precision that they were stored or written in.

/// What arithmetic leaves, as a share of the largest value: in double, single and half precision.
const DOUBLE: f64 = 1e-9;
const SINGLE: f64 = 1e-6;
const HALF: f64 = 1e-3;
/// The shortest text of a number in single precision has at most so many digits.
const SINGLE_DIGITS: i32 = 9;
/// With fewer digits, a difference in the last is a typing error rather than rounding.
const FEWEST_ROUNDED_DIGITS: i32 = 4;
const SAMPLE: usize = 1000;

/// The size of the largest finite value.
pub fn largest(values: impl Iterator<Item = f64>) -> f64 {
    let is_larger = |value: f64, largest: f64| value.is_finite() && value.abs() > largest;
    values.fold(0.0, |largest, value| if is_larger(value, largest) { value.abs() } else { largest })
}

/// The difference that is only rounding among `values`, of which this is the `largest`. They show their
/// own precision, whatever file they came in.
pub fn slack(values: impl Iterator<Item = f64>, largest: f64) -> f64 {
    let has_fraction = |value: &f64| value.fract().abs() > 0.0;
    let sample: Vec<_> = values.take(100 * SAMPLE).filter(has_fraction).take(SAMPLE).collect();
    let Some(digits) = sample.iter().map(|&value| significant_digits(value)).max() else {
        return DOUBLE * largest;
    };
    let all = |holds: fn(f64) -> bool| sample.iter().all(|&value| holds(value));
    if digits > SINGLE_DIGITS && !all(|value| f64::from(value as f32) == value) {
        return DOUBLE * largest;
    }
    if digits > FEWEST_ROUNDED_DIGITS && all(|value| half::f16::from_f64(value).to_f64() == value) {
        return HALF * largest;
    }
    // Small distances are often one less a similarity, and so have the error of a number near 1.
    let stored = SINGLE * largest.max(1.0);
    let last_digit = 10f64.powf(largest.log10().floor() + f64::from(1 - digits));
    let written = if digits >= FEWEST_ROUNDED_DIGITS { 1.001 * last_digit } else { 0.0 };
    stored.max(written).min(HALF * largest)
}

fn significant_digits(value: f64) -> i32 {
    format!("{value:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count()
        as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agree(a: f64, b: f64, others: &[f64]) -> bool {
        let values = || others.iter().copied().chain([a, b]);
        (a - b).abs() <= slack(values(), largest(values()))
    }

    #[test]
    fn values_agree_to_the_precision_that_they_show() {
        assert!(agree(0.2, 0.2000001, &[0.7]));
        assert!(agree(0.2f32.into(), 0.2f32.next_up().into(), &[0.7f32.into()]));
        assert!(agree(1.2345, 1.2346, &[0.5]));
        assert!(!agree(1.2345, 1.2347, &[0.5]));
        assert!(!agree(0.4, 0.5, &[2.12]));
        assert!(!agree(1234.0, 1235.0, &[]));
        assert!(!agree(0.2, 0.2000001, &[std::f64::consts::PI]));
    }
}
