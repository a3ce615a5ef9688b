use cladix_core::Cells;
use cladix_core::simd::dot;

use crate::centred::Centred;
use crate::eigen::leading;
use crate::{Error, Ordination};

/// scikit-learn's limits, which are needed to stop where it stops.
const MOST_STEPS: usize = 1000;
const LEAST_GAIN: f64 = 0.01;
const LEAST_NOISE: f64 = 1e-12;

/// The scores on two common factors by maximum likelihood, as scikit-learn's `FactorAnalysis` gives
/// them: each column is the factors' sum plus noise of its own size.
///
/// # Errors
/// There are no items, or a cell is NaN or infinite.
pub fn factors(cells: &Cells) -> Result<Ordination, Error> {
    let centred = Centred::new(cells)?;
    let (variances, width) = (&centred.variances, centred.variances.len());
    let (mut noise, mut likelihood) = (vec![1.0; width], f64::NEG_INFINITY);
    let (mut loadings, mut guesses) = ([Vec::new(), Vec::new()], Vec::new());
    for _ in 0..MOST_STEPS {
        // Given the noise, the loadings are the leading components of the columns scaled by it.
        let spreads: Vec<f64> = noise.iter().copied().map(f64::sqrt).collect();
        let scaled = |vectors: &[Vec<f64>]| {
            vectors.iter().map(|vector| divided(vector, &spreads)).collect::<Vec<_>>()
        };
        let axes = leading(width, &guesses, &|vectors| {
            Ok(scaled(&centred.covariance_times(&scaled(vectors))))
        })?;
        loadings = axes.each_ref().map(|axis| {
            axis.vector
                .iter()
                .zip(&spreads)
                .map(|(entry, spread)| entry * spread * (axis.value - 1.0).max(0.0).sqrt())
                .collect()
        });
        let explained: f64 = axes
            .iter()
            .filter(|axis| axis.value > 0.0)
            .map(|axis| axis.value.ln() - axis.value)
            .sum();
        let noisy: f64 = variances
            .iter()
            .zip(&noise)
            .map(|(variance, noise)| variance / noise + noise.ln())
            .sum();
        let previous =
            std::mem::replace(&mut likelihood, -(explained + noisy) * centred.items() as f64 / 2.0);
        if likelihood - previous < LEAST_GAIN {
            break;
        }
        noise = (0..width)
            .map(|at| {
                (variances[at] - loadings[0][at].powi(2) - loadings[1][at].powi(2)).max(LEAST_NOISE)
            })
            .collect();
        guesses = axes.map(|axis| axis.vector).into();
    }
    // The expected factors given an item: (I + WΨ⁻¹Wᵀ)⁻¹ WΨ⁻¹ x.
    let weights = loadings.each_ref().map(|loadings| divided(loadings, &noise));
    let (a, b, d) = (
        1.0 + dot(&weights[0], &loadings[0]),
        dot(&weights[0], &loadings[1]),
        1.0 + dot(&weights[1], &loadings[1]),
    );
    let mixed = |first: f64, second: f64| {
        let vector: Vec<_> = weights[0]
            .iter()
            .zip(&weights[1])
            .map(|(x, y)| (first * x + second * y) / (a * d - b * b))
            .collect();
        centred.project(&vector)
    };
    let explained = loadings.each_ref().map(|loadings| dot(loadings, loadings));
    Ok(Ordination::new(&mixed(d, -b), &mixed(-b, a), explained, variances.iter().sum()))
}

fn divided(vector: &[f64], by: &[f64]) -> Vec<f64> {
    vector.iter().zip(by).map(|(entry, by)| entry / by).collect()
}
