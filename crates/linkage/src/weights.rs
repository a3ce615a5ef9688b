//! Items that count for more or less than one. A whole weight gives the tree of so many copies.

use cladix_core::{Condensed, Float, Progress};

use crate::{Error, Job, Rule, Space, Workspace};

/// What a [`Rule`] makes of the distance between two items, once the copies of each have merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Copies {
    /// It stays as it was.
    Unchanged,
    /// In the rule's [`Space`] it is 2ab/(a + b) times as large, for a and b copies.
    AsWard,
}

/// Checked weights, in a unit that is an even power of two, and so rounds nothing.
#[derive(Clone, Debug)]
pub struct Weights {
    /// None is below 1, which the bounds of the searches rely on.
    pub sizes: Vec<f64>,
    pub unit: f64,
}

impl Weights {
    /// The checked `weights` of so many `items`, each of which counts once if there are none.
    pub fn new(weights: Option<&[f64]>, items: usize) -> Self {
        let Some(weights) = weights else { return Self { sizes: vec![1.0; items], unit: 1.0 } };
        let least = weights.iter().fold(f64::MAX, |least, &weight| weight.min(least));
        let unit = least.sqrt().factor_towards(0).recip().powi(2);
        Self { sizes: weights.iter().map(|weight| weight / unit).collect(), unit }
    }
}

/// The size of each of so many `items`. Weights add up to about 1, so that no update overflows.
pub fn sizes_in_matrix<T: Float>(weights: Option<&[f64]>, items: usize) -> Vec<T> {
    let Some(weights) = weights else { return vec![T::one(); items] };
    let factor = weights.iter().sum::<f64>().factor_towards(0);
    weights.iter().map(|weight| T::of(weight * factor)).collect()
}

/// The distances at which `rule` has the items of `job`, once the copies of each have merged.
pub fn weighed_matrix<T: Float>(
    job: Job<T>,
    rule: &dyn Rule<T>,
    workspace: &mut Workspace<T>,
    progress: &dyn Progress,
) -> Result<Condensed<T>, Error> {
    let Some(weights) = job.checked_weights()? else { return job.into_owned(workspace, progress) };
    let copies = rule.copies().ok_or(Error::TakesNoWeights)?;
    let matrix = job.into_owned(workspace, progress)?;
    if copies == Copies::Unchanged {
        return Ok(matrix);
    }
    let is_squared = rule.space() == Space::Squared;
    let marks: Vec<f64> = weights.iter().map(|weight| 0.5 / weight).collect();
    Ok(matrix.with_rows_changed(&|item, distances| {
        for (distance, mark) in distances.iter_mut().zip(&marks[item + 1..]) {
            let divisor = marks[item] + mark;
            *distance = T::of(distance.widen() / if is_squared { divisor.sqrt() } else { divisor });
        }
    })?)
}
