//! Chooses clusters among the lineages.

use cladix_core::Partition;

use super::{CondensedTree, Departure, Lineage, Selection, Stable};
use crate::basis::{exceeds, reaches};

const ROOT: usize = 0;

pub fn clusters(
    settings: &Stable,
    mut lineages: Vec<Lineage>,
    departures: Vec<Departure>,
) -> CondensedTree {
    let mut is_wanted = match settings.selection {
        Selection::ExcessOfMass => outlasting_their_parts(&lineages, settings.max_size),
        Selection::Leaves => never_splitting(&lineages),
    };
    let allows_root = settings.allows_single && reaches(lineages[ROOT].size, settings.min_size);
    is_wanted[ROOT] &= allows_root;
    let mut holders = highest_wanted(&lineages, &is_wanted);
    if settings.epsilon > 0.0 {
        let lifted = lifted(&lineages, settings.epsilon, allows_root);
        for &holder in holders.iter().flatten() {
            is_wanted[lifted[holder]] = true;
        }
        holders = highest_wanted(&lineages, &is_wanted);
    }
    let least_in_root =
        if settings.epsilon > 0.0 { settings.epsilon.recip() } else { lineages[ROOT].death };
    let holder_of = |departure: &Departure| {
        holders[departure.lineage]
            .filter(|&holder| holder != ROOT || departure.density >= least_in_root)
    };
    let numbers = departures.iter().map(|item| holder_of(item).unwrap_or(Partition::UNASSIGNED));
    let partition = Partition::from_numbers(numbers);
    let peaks = finite_peaks(&lineages, &departures);
    let mut strengths = vec![0.0; departures.len()];
    for (item, departure) in departures.iter().enumerate() {
        if let Some(holder) = holder_of(departure) {
            lineages[holder].cluster = partition.cluster_of(item);
            strengths[item] = (departure.density / peaks[holder]).min(1.0);
        }
    }
    CondensedTree { lineages, departures, partition, strengths }
}

/// Whether each lineage is at least as stable as the best choice among its descendants.
fn outlasting_their_parts(lineages: &[Lineage], max_size: Option<usize>) -> Vec<bool> {
    let mut best_below = vec![0.0; lineages.len()];
    let mut outlasts = vec![false; lineages.len()];
    for (at, lineage) in lineages.iter().enumerate().rev() {
        let is_too_large = max_size.is_some_and(|most| exceeds(lineage.size, most));
        outlasts[at] = !is_too_large && lineage.stability >= best_below[at];
        if let Some(parent) = lineage.parent {
            best_below[parent] += if outlasts[at] { lineage.stability } else { best_below[at] };
        }
    }
    outlasts
}

fn never_splitting(lineages: &[Lineage]) -> Vec<bool> {
    let mut is_leaf = vec![true; lineages.len()];
    for parent in lineages.iter().filter_map(|lineage| lineage.parent) {
        is_leaf[parent] = false;
    }
    is_leaf
}

/// For each lineage, the highest that is wanted among itself and its ancestors.
fn highest_wanted(lineages: &[Lineage], is_wanted: &[bool]) -> Vec<Option<usize>> {
    let mut holders: Vec<Option<usize>> = Vec::with_capacity(lineages.len());
    for (at, lineage) in lineages.iter().enumerate() {
        let above = lineage.parent.and_then(|parent| holders[parent]);
        holders.push(above.or(is_wanted[at].then_some(at)));
    }
    holders
}

/// For each lineage, the nearest among itself and its ancestors that begins at the height `epsilon`
/// or above, or else the highest that may be a cluster.
fn lifted(lineages: &[Lineage], epsilon: f64, allows_root: bool) -> Vec<usize> {
    let mut lifted: Vec<usize> = Vec::with_capacity(lineages.len());
    for (at, lineage) in lineages.iter().enumerate() {
        let rises =
            |&parent: &usize| lineage.birth > epsilon.recip() && (parent != ROOT || allows_root);
        lifted.push(lineage.parent.filter(rises).map_or(at, |parent| lifted[parent]));
    }
    lifted
}

/// The greatest finite density that each lineage lives to see. An infinite one would leave no
/// strength to any item but the duplicates that cause it.
fn finite_peaks(lineages: &[Lineage], departures: &[Departure]) -> Vec<f64> {
    let known = |lineage: &Lineage| match lineage.death.is_finite() {
        true => lineage.death,
        false => lineage.birth,
    };
    let mut peaks: Vec<f64> = lineages.iter().map(known).collect();
    for departure in departures.iter().filter(|departure| departure.density.is_finite()) {
        peaks[departure.lineage] = peaks[departure.lineage].max(departure.density);
    }
    peaks
}
