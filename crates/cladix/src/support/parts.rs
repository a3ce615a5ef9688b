//! A run in parts, which are saved and joined later.

use std::collections::BTreeMap;
use std::ops::Range;

use cladix_consensus::{Given, Multiscale, Part, Replicates};
use cladix_core::Progress;
use cladix_tree::Tree;

use super::consensus::{Consensus, SUPPORT};
use super::run::{AGREEMENT, BOOTSTRAP, Run, SUBSAMPLE};
use super::settings::{ConsensusSettings, Target};
use crate::{Cause, Clustering, Conflict, Data, Dataset, Error, Note, Prepared};

/// The entry that marks the parts of a multiscale bootstrap.
const AT_EACH_SCALE: &str = "replicates at each scale";

impl Consensus {
    /// Just the replicates with these `numbers`, from 0, and their notes. Parts are joined by
    /// [`Consensus::of_parts`], or with the data as [`ConsensusSettings::made`]. For
    /// [`Target::Unbiased`] the numbers run through all the scales, and only the second way serves.
    ///
    /// # Errors
    /// As for [`Consensus::of`].
    pub fn part(
        prepared: &Prepared,
        settings: &ConsensusSettings,
        numbers: Range<usize>,
    ) -> Result<(Part, Vec<Note>), Error> {
        let run = Run::new(prepared, settings)?;
        let record = record(prepared, settings, run.measure, run.iterations);
        let progress = &**prepared.progress();
        let is_first = numbers.start == 0;
        let mut part = run.count(|draws| match settings.target {
            Target::Unbiased => Part::of(&Multiscale::new(draws), numbers, record, progress),
            _ => Part::of(draws, numbers, record, progress),
        })?;
        if is_first {
            part.order = Some(Clustering::of(prepared)?.tree.layout().order);
        }
        Ok((part, run.notes()))
    }

    /// The consensus of the saved `parts` of one run, which is exactly that of the run in one piece.
    ///
    /// # Errors
    /// The parts overlap, or differ in their settings or data.
    pub fn of_parts(parts: Vec<Part>, cutoff: f64, progress: &dyn Progress) -> Result<Self, Error> {
        check_of_one_scale(&parts)?;
        let saved = parts.first().and_then(|part| part.settings.get("support"));
        let measure = [BOOTSTRAP, SUBSAMPLE, AGREEMENT]
            .into_iter()
            .find(|&known| saved.is_some_and(|saved| saved == known))
            .unwrap_or(SUPPORT);
        let last = parts.iter().flat_map(Part::numbers).max();
        let numbered = last.map_or(0, |last| last.saturating_add(1));
        let order = parts.iter().find_map(|part| part.order.clone());
        let given = Part::join(parts)?;
        let mut consensus = Self::of_given(&given, cutoff, measure, order, progress)?;
        if numbered > given.count() {
            let absent = numbered - given.count();
            consensus.summary +=
                &format!("; {absent} of the first {numbered} replicates are in no part");
        }
        Ok(consensus)
    }

    /// All the replicates in the parts that `datasets` hold, for [`ConsensusSettings::made`].
    ///
    /// # Errors
    /// One is not a part; or they overlap, or differ in their settings or data.
    pub fn made_in(datasets: Vec<Dataset>) -> Result<Option<Part>, Error> {
        match trees_or_parts(datasets)? {
            (trees, _) if !trees.is_empty() => Err(Cause::MixedInputs.into()),
            (_, parts) if parts.is_empty() => Ok(None),
            (_, parts) => Ok(Some(Part::merged(parts)?)),
        }
    }

    /// [`Consensus::of_trees`] or [`Consensus::of_parts`], whichever the `datasets` hold.
    ///
    /// # Errors
    /// As for those; or they are not all trees, or not all parts.
    pub fn of_datasets(
        datasets: Vec<Dataset>,
        rooted: Option<bool>,
        cutoff: f64,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let (trees, parts) = trees_or_parts(datasets)?;
        match parts.is_empty() {
            true => Self::of_trees(trees, rooted, cutoff, progress),
            false if rooted == Some(false) => Err(Cause::Conflict(Conflict::RootOfParts).into()),
            false => Self::of_parts(parts, cutoff, progress),
        }
    }

    /// [`Consensus::of_given_shares`] for the trees or the parts that the `datasets` hold.
    ///
    /// # Errors
    /// As for that and [`Consensus::of_datasets`].
    pub fn shares_of_datasets(
        datasets: Vec<Dataset>,
        count: usize,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let (trees, parts) = trees_or_parts(datasets)?;
        check_of_one_scale(&parts)?;
        let given = if parts.is_empty() { Given::new(trees, None)? } else { Part::join(parts)? };
        Self::of_given_shares(&given, count, progress)
    }
}

/// Whatever must agree between the parts of one run.
pub fn record(
    prepared: &Prepared,
    settings: &ConsensusSettings,
    measure: &str,
    iterations: usize,
) -> BTreeMap<String, String> {
    let mut record = prepared.record().entries;
    record.insert("support".into(), measure.into());
    record.insert("resampling".into(), format!("{:?}", settings.vary));
    record.insert("seed".into(), prepared.settings().seed.to_string());
    record.insert("data".into(), fingerprint(prepared));
    if settings.target == Target::Unbiased {
        record.insert(AT_EACH_SCALE.into(), iterations.to_string());
    }
    record
}

fn check_of_one_scale(parts: &[Part]) -> Result<(), Cause> {
    if parts.iter().any(|part| part.settings.contains_key(AT_EACH_SCALE)) {
        return Err(Cause::Conflict(Conflict::ScalesWithoutData));
    }
    Ok(())
}

/// One of the two lists is empty.
fn trees_or_parts(datasets: Vec<Dataset>) -> Result<(Vec<Tree>, Vec<Part>), Error> {
    let mut all_trees = Vec::new();
    let mut parts = Vec::new();
    for dataset in datasets {
        match dataset.data {
            Data::Trees { trees, .. } if parts.is_empty() => all_trees.extend(trees),
            Data::Part(part) if all_trees.is_empty() => parts.push(part),
            _ => return Err(Cause::MixedInputs.into()),
        }
    }
    Ok((all_trees, parts))
}

/// A checksum of the data that is the same on every machine.
fn fingerprint(prepared: &Prepared) -> String {
    let mut sum = 0u64;
    let mut add =
        |bits: u64| sum = (sum.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    match (prepared.data(), prepared.unscaled()) {
        (Data::Distances { matrix, .. }, _) => {
            for distance in matrix.as_slice() {
                add(distance.to_bits());
            }
        }
        (Data::Pairs { pairs, .. }, _) => {
            add(pairs.absent().to_bits());
            for ([a, b], distance) in pairs.pairs() {
                add((a as u64) << 32 | b as u64);
                add(distance.to_bits());
            }
        }
        (Data::Words { lists, .. }, _) => {
            for byte in lists.iter().flatten().flat_map(|word| word.bytes().chain([0])) {
                add(byte.into());
            }
        }
        (_, Some(cells)) => cells.for_each(|_, column, cell| add(cell.to_bits() ^ column as u64)),
        (_, None) => {}
    }
    format!("{sum:016x}")
}
