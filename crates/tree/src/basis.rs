use std::fmt;

use cladix_core::{Distances, Merges, Progress, Silent};

use crate::{Error, Misuse};

/// Weights that add up to a whole number on paper may miss it by this share.
const ROUNDING: f64 = 1e-12;

/// What a cut may need to know besides the tree. By default it knows nothing.
#[derive(Clone, Copy)]
pub struct Basis<'a> {
    /// How many copies of itself each item stands for, wherever a cut counts items.
    pub weights: Option<&'a [f64]>,
    /// The height at which each item's copies merge, if not at 0. In HDBSCAN's tree that is its core
    /// distance. It matters only to the stable cut, for an item that is heavy enough to be a cluster.
    pub core_distances: Option<&'a [f64]>,
    /// The distances of the items, which the dynamic cut needs.
    pub distances: Option<&'a dyn Distances<f64>>,
    /// Hears from the dynamic cut, and may stop it.
    pub progress: &'a dyn Progress,
}

impl Default for Basis<'_> {
    fn default() -> Self {
        Self { weights: None, core_distances: None, distances: None, progress: &Silent }
    }
}

impl Basis<'_> {
    /// Refuses what is not about so many `items`, and weights that are not positive numbers.
    pub(crate) fn check(&self, items: usize) -> Result<(), Error> {
        let counts = [
            ("weights", self.weights.map(<[f64]>::len)),
            ("core distances", self.core_distances.map(<[f64]>::len)),
            ("items in the distances", self.distances.map(Distances::items)),
        ];
        for (what, found) in counts {
            cladix_core::Error::check_count(what, items, found.unwrap_or(items))?;
        }
        let is_valid = |weight: &f64| *weight > 0.0 && weight.is_finite();
        match self.weights.unwrap_or_default().iter().all(is_valid) {
            true => Ok(()),
            false => Err(Error::BadParameter(Misuse::Weight)),
        }
    }

    pub(crate) fn weight(&self, item: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[item])
    }

    /// The weight below each node.
    pub(crate) fn sizes(&self, merges: &Merges) -> Vec<f64> {
        let mut sizes = Vec::with_capacity(2 * merges.items());
        sizes.extend((0..merges.items()).map(|item| self.weight(item)));
        for merge in merges {
            sizes.push(sizes[merge.left] + sizes[merge.right]);
        }
        sizes
    }
}

/// Whether a sum of weights makes at least so many items.
pub(crate) fn reaches(size: f64, least: usize) -> bool {
    size >= least as f64 * (1.0 - ROUNDING)
}

/// Whether a sum of weights makes more than so many items.
pub(crate) fn exceeds(size: f64, most: usize) -> bool {
    size > most as f64 * (1.0 + ROUNDING)
}

impl fmt::Debug for Basis<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Basis").field("weights", &self.weights).finish_non_exhaustive()
    }
}
