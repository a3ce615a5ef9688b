use cladix_core::simd::dot;
use cladix_core::{Block, Distances, Float, parallel, precompiled, unit_factor};
use cladix_prepare::algebra::{Eigenpair, SHARES, Vectors, add_scaled, leading, sum_shares};
use nalgebra::{DMatrix, DVector};

use crate::weights::checked_mean;
use crate::{Error, Ordination};

const BLOCK_ROWS: usize = 16;
/// The most items whose eigenvalues are all worked out, which takes cubic time.
const MOST_FOR_SPECTRUM: usize = 500;
/// A negative part below this share of the variance is rounding, even in single precision.
const ROUNDING: f64 = 1e-5;
/// The share by which the total may be expected to grow beyond the sample's, for an estimate to be given.
const MOST_DRIFT: f64 = 0.02;

/// Principal coordinates (Gower 1966), as R's `cmdscale` gives them, in a few dozen passes over the
/// distances and linear memory.
///
/// Distances that are not Euclidean have negative eigenvalues, which belong to no axis. Shares are of
/// the sum of the positive ones, so that they add up to `cmdscale`'s second `GOF`. Above 500 items that
/// sum is [estimated](Ordination::estimated) from an even sample of 500, if a sample of half as many
/// shows that it has settled. Mostly it keeps growing with the items, and the shares are then NaN.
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
    solve(distances, None, false)
}

/// [`pcoa`] for distances that are known to be Euclidean, whose shares are always exact.
///
/// # Errors
/// There are no items, or a distance is invalid.
pub fn pcoa_of_euclidean<T: Float>(distances: &dyn Distances<T>) -> Result<Ordination, Error> {
    solve(distances, None, true)
}

/// [`pcoa`] of items that count as so many copies as their `weights` say.
///
/// # Errors
/// As there; or the weights are not one positive number for each item.
pub fn weighted_pcoa<T: Float>(
    distances: &dyn Distances<T>,
    weights: Option<&[f64]>,
) -> Result<Ordination, Error> {
    solve(distances, weights, false)
}

/// [`pcoa_of_euclidean`] of items that count as so many copies as their `weights` say.
///
/// # Errors
/// As there; or the weights are not one positive number for each item.
pub fn weighted_pcoa_of_euclidean<T: Float>(
    distances: &dyn Distances<T>,
    weights: Option<&[f64]>,
) -> Result<Ordination, Error> {
    solve(distances, weights, true)
}

fn solve<T: Float>(
    distances: &dyn Distances<T>,
    weights: Option<&[f64]>,
    is_euclidean: bool,
) -> Result<Ordination, Error> {
    type Solve<T> = fn(&dyn Distances<T>, &[f64], bool) -> Result<Ordination, Error>;
    let items = distances.items();
    let mean = checked_mean(weights, items)?;
    let relative = |item: usize| weights.map_or(1.0, |weights| weights[item] / mean);
    let weights: Vec<_> = (0..items).map(relative).collect();
    precompiled!(coordinates::<T> as Solve<T>)(distances, &weights, is_euclidean)
}

/// The `weights` have a mean of 1. Gower's matrix has each row and column times the root of its weight,
/// which keeps it symmetric, and gives it the eigenvalues of the repeated items.
fn coordinates<T: Float>(
    distances: &dyn Distances<T>,
    weights: &[f64],
    is_euclidean: bool,
) -> Result<Ordination, Error> {
    let items = distances.items();
    let factor = unit_factor(distances)?;
    let squares_times = |vectors: &[Vec<f64>]| {
        let threads = parallel::threads_for(items * items * distances.cost());
        sum_shares(threads, |share| share_of_product(distances, factor, vectors, share))
    };
    let roots: Vec<_> = weights.iter().map(|weight| weight.sqrt()).collect();
    let times = |vectors: &[Vec<f64>]| {
        let images = squares_times(&scaled(centred(vectors, &roots, 1.0), &roots))?;
        Ok(centred(&scaled(images, &roots), &roots, -0.5))
    };
    let axes = leading::<Error>(items, 2, &[], &times)?;
    let trace = dot(&squares_times(&[weights.into()])?[0], weights) / (2 * items) as f64;
    let [x, y] = [&axes[0], &axes[1]].map(|axis| places(axis, &roots, factor));
    let variances = [axes[0].value, axes[1].value];
    let negative =
        if is_euclidean { Some(0.0) } else { negative_part(distances, weights, factor)? };
    let shown = variances[0] + variances[1];
    // A sample may miss the few items that make an axis.
    let total = negative.map(|negative| trace * (1.0 + negative));
    let view = Ordination::new(&x, &y, variances, total.unwrap_or(trace).max(shown));
    Ok(match total.filter(|total| shown <= total * (1.0 + ROUNDING)) {
        Some(total) => Ordination { estimated: items > MOST_FOR_SPECTRUM && total > trace, ..view },
        None => Ordination { shares: [f64::NAN; 2], ..view },
    })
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

/// Each of `vectors` less its part along the `roots` of the weights, `times` a constant.
fn centred(vectors: &[Vec<f64>], roots: &[f64], times: f64) -> Vectors {
    let centre = |vector: &Vec<f64>| {
        let mean = dot(vector, roots) / vector.len() as f64;
        vector.iter().zip(roots).map(|(entry, root)| (entry - mean * root) * times).collect()
    };
    vectors.iter().map(centre).collect()
}

fn scaled(mut vectors: Vectors, roots: &[f64]) -> Vectors {
    for vector in &mut vectors {
        for (entry, root) in vector.iter_mut().zip(roots) {
            *entry *= root;
        }
    }
    vectors
}

/// The place of each item on an `axis`, which points the way of the farthest.
fn places(axis: &Eigenpair, roots: &[f64], factor: f64) -> Vec<f64> {
    let places: Vec<_> = axis.vector.iter().zip(roots).map(|(entry, root)| entry / root).collect();
    let length = (dot(&places, &places) * axis.value).sqrt() / factor;
    Eigenpair::along(axis.value, places).vector.iter().map(|entry| entry * length).collect()
}

/// The size of the negative eigenvalues together, as a share of the sum of all, if it can be told.
fn negative_part<T: Float>(
    distances: &dyn Distances<T>,
    weights: &[f64],
    factor: f64,
) -> Result<Option<f64>, Error> {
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
    let weights = DVector::from_fn(count, |at, _| weights[sample[at]]);
    let spectrum = Spectrum::of(&squares, &weights);
    if items == count {
        return Ok(Some(spectrum.negative));
    }
    if spectrum.negative == 0.0 {
        // Items that each have a dimension of their own may hide negative ones that more would show.
        return Ok((spectrum.dimensions < count * 9 / 10).then_some(0.0));
    }
    let half = Spectrum::of(
        &DMatrix::from_fn(count / 2, count / 2, |i, j| squares[(2 * i, 2 * j)]),
        &DVector::from_fn(count / 2, |at, _| weights[2 * at]),
    );
    let doublings = (items as f64 / count as f64).log2();
    let growth = (spectrum.negative / half.negative).powf(doublings);
    let drift = spectrum.negative * (growth - 1.0).abs() / (1.0 + spectrum.negative);
    Ok((drift <= MOST_DRIFT).then_some(spectrum.negative))
}

/// The eigenvalues of some items' coordinates.
struct Spectrum {
    /// The size of the negative ones together, as a share of the sum of all.
    negative: f64,
    /// The number of positive ones.
    dimensions: usize,
}

impl Spectrum {
    fn of(squares: &DMatrix<f64>, weights: &DVector<f64>) -> Self {
        let shares = weights / weights.sum();
        let means = squares * &shares;
        let mean = means.dot(&shares);
        if !mean.is_normal() {
            return Self { negative: 0.0, dimensions: 0 };
        }
        // Gower's centring, in units that make the eigenvalues add up to 1.
        let count = squares.nrows() as f64;
        let centred = squares.map_with_location(|i, j, square| {
            (means[i] + means[j] - mean - square) * (shares[i] * shares[j]).sqrt() / mean
        });
        let values = centred.symmetric_eigenvalues();
        let negative: f64 = values.iter().map(|value| (-value).max(0.0)).sum();
        Self {
            negative: if negative > ROUNDING { negative } else { 0.0 },
            dimensions: values.iter().filter(|&&value| value * count > ROUNDING).count(),
        }
    }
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
        assert!(broken.shares.iter().all(|share| share.is_nan()));
    }

    #[test]
    fn no_share_is_given_while_the_total_still_grows_with_the_items() {
        // Of 2,000 such items a sample of 500 makes the shares a tenth too high.
        let cells = cladix_testkit::cells(900, 10, 1000, 1).mapv(|cell| (1000.0 * cell) as usize);
        let apart = |i, j| cells.row(i).iter().zip(cells.row(j)).map(|(a, b)| a.abs_diff(*b)).sum();
        assert!(of(900, apart).shares.iter().all(|share| share.is_nan()));
        assert!(of(500, apart).shares.iter().all(|share| *share > 0.0));
    }

    #[test]
    fn a_sample_of_full_rank_does_not_prove_the_distances_euclidean() {
        let equal = Condensed::new(vec![1.0; 600 * 599 / 2]).unwrap();
        assert!(pcoa(&equal).unwrap().shares[0].is_nan());
        assert!((pcoa_of_euclidean(&equal).unwrap().shares[0] - 1.0 / 599.0).abs() < 1e-9);
    }
}
