//! Ranges of numbers: their ends, their round values and their parts.

use std::ops::Range;

use cladix_core::rounded;

/// The least and greatest of the finite `values`, or zeros if there are none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let both = finite.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    both.unwrap_or([0.0; 2])
}

/// The limits, moved apart if they are too close to divide.
pub fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    let size = low.abs().max(high.abs());
    match size {
        ..1e-300 => [0.0, 1.0],
        _ if high - low > 1e-12 * size => [low, high],
        _ => [(low - 0.1 * size).max(f64::MIN), (high + 0.1 * size).min(f64::MAX)],
    }
}

/// How far `value` is from the first limit to the second. Halving keeps the differences finite.
#[inline]
pub fn share(value: f64, [low, high]: [f64; 2]) -> f64 {
    (0.5 * value - 0.5 * low) / (0.5 * high - 0.5 * low)
}

/// Round numbers that divide the `limits` into at most so many `parts`, and labels that lose no digit.
///
/// ```
/// let ticks = cladix_render::geometry::ticks([0.0, 45_000.0], 3);
/// assert!(ticks.iter().map(|(_, label)| label).eq(["0", "20000", "40000"]));
/// ```
pub fn ticks(limits: [f64; 2], parts: usize) -> Vec<(f64, String)> {
    multiples(widened(limits), parts.max(1), false)
}

/// The multiples of 1, 2 or 5 times a power of ten that divide the limits into at most `count`
/// parts, and their labels.
pub fn multiples([low, high]: [f64; 2], count: usize, whole: bool) -> Vec<(f64, String)> {
    let finest = if whole { 1.0 } else { 0.0 };
    let least = (high / count as f64 - low / count as f64).clamp(finest, 1e308);
    let power = 10f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|lead| lead * power);
    let step = steps.into_iter().find(|&step| step >= 0.999 * least).unwrap_or(10.0 * power);
    let size = low.abs().max(high.abs());
    // An exponent only helps where it saves zeros.
    let plain = (step >= 1e-4 || size >= 1e-2) && (step < 1e4 || size < 1e7) && size < 1e15;
    let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    let label = |value: f64| match value {
        _ if plain => format!("{value:.decimals$}"),
        0.0 => "0".into(),
        _ => format!("{:e}", rounded(value, 14).parse().unwrap_or(value)),
    };
    let indices = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
    indices.map(|index| index as f64 * step).map(|value| (value, label(value))).collect()
}

/// A `range` in about `count` parts of nearly equal length: at least one, and none of them empty.
///
/// ```
/// assert_eq!(cladix_render::geometry::bins(0..7, 3), [0..2, 2..5, 5..7]);
/// ```
pub fn bins(range: Range<usize>, count: usize) -> Vec<Range<usize>> {
    let count = count.max(1).min(range.len());
    let edge = |bin: usize| range.start + (bin * range.len() + count / 2) / count;
    (0..count).map(|bin| edge(bin)..edge(bin + 1)).collect()
}
