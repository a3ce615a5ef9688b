use cladix_core::simd::dot;
use cladix_core::{Block, Distances, Float, parallel, precompiled, unit_factor};
use nalgebra::DMatrix;

use crate::centred::{SHARES, sum_shares};
use crate::eigen::{Vectors, add_scaled, leading};
use crate::{Error, Ordination};

const BLOCK_ROWS: usize = 16;
/// The most items whose eigenvalues are all worked out, which takes cubic time.
const MOST_FOR_SPECTRUM: usize = 500;
/// A negative part below this share of the variance is rounding, even in single precision.
const ROUNDING: f64 = 1e-5;

/// Principal coordinates (Gower 1966), as R's `cmdscale` gives them, in a few dozen passes over the
/// distances and linear memory.
///
/// Distances that are not Euclidean have negative eigenvalues, which belong to no axis. Shares are of
/// the sum of the positive ones, so that they add up to `cmdscale`'s second `GOF`. Above 500 items that
/// sum is [estimated](Ordination::estimated) from an even sample of 500.
///
/// ```
/// use cladix_ordination::{Condensed, pcoa};
///
/// // The points 0, 1 and 5 on a line.
/// let view = pcoa(&Condensed::new(vec![1.0, 5.0, 4.0])?)?;
/// assert!((view.points[2][0] - 3.0).abs() < 1e-9);
/// # Ok::<(), cladix_ordination::Error>(())
/// ```
///
/// # Errors
/// There are no items, or a distance is invalid.
pub fn pcoa<T: Float>(distances: &dyn Distances<T>) -> Result<Ordination, Error> {
    type Solve<T> = fn(&dyn Distances<T>) -> Result<Ordination, Error>;
    precompiled!(coordinates::<T> as Solve<T>)(distances)
}

fn coordinates<T: Float>(distances: &dyn Distances<T>) -> Result<Ordination, Error> {
    let items = distances.items();
    let factor = unit_factor(distances)?;
    let squares_times = |vectors: &[Vec<f64>]| {
        let threads = parallel::threads_for(items * items * distances.cost());
        sum_shares(threads, |share| share_of_product(distances, factor, vectors, share))
    };
    let times = |vectors: &[Vec<f64>]| Ok(centred(&squares_times(&centred(vectors, 1.0))?, -0.5));
    let axes = leading(items, &[], &times)?;
    let trace = squares_times(&[vec![1.0; items]])?[0].iter().sum::<f64>() / (2 * items) as f64;
    let [x, y] = axes.each_ref().map(|axis| {
        axis.vector.iter().map(|entry| entry * axis.value.sqrt() / factor).collect::<Vec<_>>()
    });
    let variances = axes.map(|axis| axis.value);
    let negative = negative_part(distances, factor)?;
    // A sample may miss the few items that make an axis.
    let total = trace * (1.0 + negative);
    let shown = variances[0] + variances[1];
    let estimated =
        items > MOST_FOR_SPECTRUM && (negative > 0.0 || shown > trace * (1.0 + ROUNDING));
    Ok(Ordination { estimated, ..Ordination::new(&x, &y, variances, total.max(shown)) })
}

/// What one `share` of the rows adds to the matrix of squared distances times each of `vectors`.
fn share_of_product<T: Float>(
    distances: &dyn Distances<T>,
    factor: f64,
    vectors: &[Vec<f64>],
    share: usize,
) -> Result<Vectors, Error> {
    let items = distances.items();
    let mut sums = vec![vec![0.0; items]; vectors.len()];
    let mut block = Block::default();
    let mut squares = Vec::new();
    for first in (share * BLOCK_ROWS..items).step_by(SHARES * BLOCK_ROWS) {
        let rows = block.triangle(distances, first..items.min(first + BLOCK_ROWS))?;
        for (i, row) in (first..).zip(rows) {
            squares.clear();
            squares.extend(row.iter().map(|distance| (distance.widen() * factor).powi(2)));
            for (sum, vector) in sums.iter_mut().zip(vectors) {
                sum[i] += dot(&squares, &vector[i + 1..]);
                add_scaled(&mut sum[i + 1..], vector[i], &squares);
            }
        }
    }
    Ok(sums)
}

/// Each of `vectors` less its mean, `times` a constant.
fn centred(vectors: &[Vec<f64>], times: f64) -> Vectors {
    let centre = |vector: &Vec<f64>| {
        let mean = vector.iter().sum::<f64>() / vector.len() as f64;
        vector.iter().map(|entry| (entry - mean) * times).collect()
    };
    vectors.iter().map(centre).collect()
}

/// The size of the negative eigenvalues together, as a share of the sum of all.
fn negative_part<T: Float>(distances: &dyn Distances<T>, factor: f64) -> Result<f64, Error> {
    let items = distances.items();
    let mut block = Block::default();
    let count = items.min(MOST_FOR_SPECTRUM);
    let sample: Vec<_> = (0..count).map(|at| at * items / count).collect();
    let mut squares = DMatrix::zeros(count, count);
    for (at, &item) in sample.iter().enumerate() {
        let row = &block.rectangle(distances, item..item + 1, 0..items)?[0];
        for (square, &other) in squares.column_mut(at).iter_mut().zip(&sample) {
            *square = (row[other].widen() * factor).powi(2);
        }
    }
    let means = squares.column_mean();
    let mean = squares.mean();
    if !mean.is_normal() {
        return Ok(0.0);
    }
    // Gower's centring, in units that make the eigenvalues add up to 1.
    let unit = mean * count as f64;
    let centred =
        squares.map_with_location(|i, j, square| (means[i] + means[j] - mean - square) / unit);
    let negative: f64 = centred.symmetric_eigenvalues().iter().map(|value| (-value).max(0.0)).sum();
    Ok(if negative > ROUNDING { negative } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use cladix_core::Condensed;

    use super::*;

    fn of(items: usize, distance: impl Fn(usize, usize) -> usize + Copy) -> Ordination {
        let pairs = (0..items).flat_map(|i| (i + 1..items).map(move |j| distance(i, j) as f64));
        pcoa(&Condensed::new(Vec::from_iter(pairs)).unwrap()).unwrap()
    }

    #[test]
    fn shares_are_of_the_positive_eigenvalues() {
        // Steps around a ring. In R, `cmdscale(d, eig = TRUE)$GOF[2]`; of all eigenvalues it is 1.2.
        for (items, fit, tolerance) in [(21, 0.8595912261, 1e-9), (1200, 0.8105713210, 1e-3)] {
            let ring = of(items, |i, j| (j - i).min(items + i - j));
            assert!((ring.shares[0] + ring.shares[1] - fit).abs() < tolerance, "{:?}", ring.shares);
            assert_eq!(ring.estimated, items > MOST_FOR_SPECTRUM);
        }
    }

    #[test]
    fn euclidean_distances_need_no_estimate() {
        let line = of(600, |i, j| j - i);
        assert!((line.shares[0] - 1.0).abs() < 1e-9 && !line.estimated);
        assert_eq!(of(600, |_, _| 0).shares, [0.0; 2]);
    }

    #[test]
    fn items_outside_the_sample_cannot_take_the_shares_past_all() {
        let broken = of(1000, |i, j| if (i, j) == (1, 3) { 100_000 } else { j - i });
        assert!(broken.shares[0] + broken.shares[1] < 1.0 + 1e-12 && broken.estimated);
    }
}
