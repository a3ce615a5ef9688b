//! How much each item counts.

use crate::Error;

/// The mean of the `weights` of so many `items`, which is 1 if there are none.
pub fn checked_mean(weights: Option<&[f64]>, items: usize) -> Result<f64, Error> {
    let Some(weights) = weights else { return Ok(1.0) };
    cladix_core::Error::check_count("weights", items, weights.len())?;
    match weights.iter().position(|&weight| weight <= 0.0 || !weight.is_finite()) {
        Some(row) => Err(Error::BadWeight { row }),
        None => Ok(weights.iter().map(|weight| weight / items as f64).sum()),
    }
}
