//! Core distances, as costs.

use cladix_core::{Pace, Progress};

use super::neighbourhoods::{Near, Neighbourhoods, for_each_list};
use crate::Error;

/// Weights that add up to a whole number on paper may miss it by this share.
const ROUNDING: f64 = 1e-12;

/// The least sum of weights that makes so many items.
pub fn enough(items: usize) -> f64 {
    items as f64 * (1.0 - ROUNDING)
}

/// For each point, the least cost within which there are `min_samples` items. There are as many in all.
pub fn costs(
    points: &mut dyn Neighbourhoods,
    weights: Option<&[f64]>,
    min_samples: usize,
    progress: &dyn Progress,
) -> Result<Vec<f64>, Error> {
    match weights {
        _ if points.count() == 1 => Ok(vec![0.0]),
        Some(weights) => weighted(points, weights, enough(min_samples), progress),
        None if min_samples > 1 => points.last_costs(min_samples - 1, progress),
        // The spanning tree starts from the lists that a search leaves.
        None => Ok(points.last_costs(1, progress)?.into_iter().map(|_| 0.0).collect()),
    }
}

/// Asks for as many neighbours as a usual weight needs, and for twice as many wherever that fails.
fn weighted(
    points: &mut dyn Neighbourhoods,
    weights: &[f64],
    enough: f64,
    progress: &dyn Progress,
) -> Result<Vec<f64>, Error> {
    let others = weights.len() - 1;
    let usual = *weights.to_vec().select_nth_unstable_by(others / 2, f64::total_cmp).1;
    let mut rank = ((enough / usual) as usize).clamp(1, others);
    let mut costs = vec![0.0; weights.len()];
    let mut open: Vec<u32> = (0..weights.len() as u32).collect();
    let pace = Pace::new(progress);
    while !open.is_empty() {
        pace.begin(0.9);
        for_each_list(points, &std::mem::take(&mut open), rank, &pace, |point, nearest| {
            let mut total = 0.0;
            let mut within = [Near { point, cost: 0.0 }].into_iter().chain(nearest.iter().copied());
            let last = within.find(|near| {
                total += weights[near.point as usize];
                total >= enough
            });
            costs[point as usize] = last.unwrap_or(nearest[rank - 1]).cost;
            if last.is_none() && rank < others {
                open.push(point);
            }
        })?;
        rank = others.min(2 * rank);
    }
    Ok(costs)
}
