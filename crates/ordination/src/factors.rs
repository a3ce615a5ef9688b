use cladix_core::Cells;
use cladix_core::simd::dot;
use cladix_prepare::algebra::{Centred, Eigenpair, leading, project};

use crate::occupied::without_empty_columns;
use crate::weights::checked_mean;
use crate::{Error, Ordination};

/// scikit-learn's limits, which are needed to stop where it stops.
const MOST_STEPS: usize = 1000;
const LEAST_GAIN: f64 = 0.01;
const LEAST_NOISE: f64 = 1e-12;

/// The scores on two common factors by maximum likelihood, as scikit-learn's `FactorAnalysis` gives
/// them: each column is the factors' sum plus noise of its own size. Each of up to 1,000 steps
/// costs about as much as [`pca`](crate::pca).
///
/// ```
/// use cladix_ordination::{factors, ndarray::array};
///
/// let cells = array![[0.0, 0.1, 0.0], [5.0, 4.9, 5.2], [10.0, 10.2, 9.9], [15.0, 14.8, 15.1]];
/// let view = factors(&cells.into())?;
/// assert!(view.shares[0] > 0.99 && view.points.is_sorted());
/// # Ok::<(), cladix_ordination::Error>(())
/// ```
///
/// # Errors
/// There are no items, or a cell is NaN or infinite.
pub fn factors(cells: &Cells) -> Result<Ordination, Error> {
    weighted_factors(cells, None)
}

/// [`factors`] of items that count as so many copies as their `weights` say.
///
/// # Errors
/// As there; or the weights are not one positive number for each item.
pub fn weighted_factors(cells: &Cells, weights: Option<&[f64]>) -> Result<Ordination, Error> {
    without_empty_columns(cells, |cells| scores(cells, weights))
}

fn scores(cells: &Cells, row_weights: Option<&[f64]>) -> Result<Ordination, Error> {
    let items = cells.shape().0;
    // Shares that sum to 1 are not a single observation.
    let observations = items as f64 * checked_mean(row_weights, items)?.max(1.0);
    let centred = Centred::new(cells, row_weights, None)?;
    let (loadings, noise) = fit(&centred, observations)?;
    // The expected factors given an item: (I + WΨ⁻¹Wᵀ)⁻¹ WΨ⁻¹ x.
    let weights = loadings.each_ref().map(|loadings| divided(loadings, &noise));
    let a = 1.0 + dot(&weights[0], &loadings[0]);
    let b = dot(&weights[0], &loadings[1]);
    let d = 1.0 + dot(&weights[1], &loadings[1]);
    let mixed = |first: f64, second: f64| {
        let entry = |(x, y): (&f64, &f64)| (first * x + second * y) / (a * d - b * b);
        let entries = weights[0].iter().zip(&weights[1]).map(entry);
        entries.zip(&centred.slopes).map(|(entry, slope)| entry * slope).collect()
    };
    let explained = loadings.each_ref().map(|loadings| dot(loadings, loadings));
    let scores = project(cells, &centred.centres, &[mixed(d, -b), mixed(-b, a)])?;
    Ok(Ordination::of_scores(&scores, explained, centred.variances.iter().sum()))
}

/// The loadings of each factor, and the variance of each column's noise.
fn fit(centred: &Centred, observations: f64) -> Result<([Vec<f64>; 2], Vec<f64>), Error> {
    let variances = &centred.variances;
    let covariance_times = centred.covariance(2);
    let mut noise = vec![1.0; variances.len()];
    let mut loadings = [Vec::new(), Vec::new()];
    let mut guesses = Vec::new();
    let mut previous = f64::NEG_INFINITY;
    for _ in 0..MOST_STEPS {
        // Given the noise, the loadings are the leading components of the columns scaled by it.
        let spreads: Vec<f64> = noise.iter().copied().map(f64::sqrt).collect();
        let scaled = |vectors: &[Vec<f64>]| {
            vectors.iter().map(|vector| divided(vector, &spreads)).collect::<Vec<_>>()
        };
        let times =
            |vectors: &[Vec<f64>]| Ok::<_, Error>(scaled(&covariance_times(&scaled(vectors))));
        let axes = leading(variances.len(), 2, &guesses, &times)?;
        loadings = [0, 1].map(|axis| loadings_of(&axes[axis], &spreads));
        let likelihood = observations * log_likelihood(centred, &axes, &noise);
        if likelihood - previous < LEAST_GAIN {
            break;
        }
        previous = likelihood;
        for (column, noise) in noise.iter_mut().enumerate() {
            let left =
                variances[column] - loadings[0][column].powi(2) - loadings[1][column].powi(2);
            *noise = left.max(LEAST_NOISE);
        }
        guesses = axes.into_iter().map(|axis| axis.vector).collect();
    }
    Ok((loadings, noise))
}

fn loadings_of(axis: &Eigenpair, spreads: &[f64]) -> Vec<f64> {
    let strength = (axis.value - 1.0).max(0.0).sqrt();
    axis.vector.iter().zip(spreads).map(|(entry, spread)| entry * spread * strength).collect()
}

/// Of one observation, up to a constant.
fn log_likelihood(centred: &Centred, axes: &[Eigenpair], noise: &[f64]) -> f64 {
    let values = axes.iter().map(|axis| axis.value).filter(|&value| value > 0.0);
    let explained: f64 = values.map(|value| value.ln() - value).sum();
    let columns = centred.variances.iter().zip(noise);
    let noisy: f64 = columns.map(|(variance, noise)| variance / noise + noise.ln()).sum();
    -(explained + noisy) / 2.0
}

fn divided(vector: &[f64], by: &[f64]) -> Vec<f64> {
    vector.iter().zip(by).map(|(entry, by)| entry / by).collect()
}
