//! What each cluster is like.

mod marks;
mod words;

use std::collections::BTreeSet;
use std::ops::Deref;

use cladix_core::Partition;
use cladix_quality::{Contrast, Contrasts, weighted_medoids};

pub use marks::{Mark, MarkSource};
use words::Words;

use crate::{Cause, Error, Estimate, Note, Prepared, sample};

/// The most columns in which every cluster gets a contrast, for comparing them side by side.
const MOST_SHARED: usize = 40;

/// What one cluster is like.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The number of its items.
    pub size: usize,
    /// The sum of their weights, which is that number if they have none.
    pub weight: f64,
    /// Its most distinctive words, if the labels are texts.
    pub name: Option<String>,
    /// Its most central item.
    pub medoid: usize,
    /// Its most distinctive columns of numbers, as they were read: see [`Prepared::original`]. Distances
    /// and word lists have none, nor have texts whose columns are only numbered.
    pub contrasts: Vec<Contrast>,
    /// Its contrasts in the other clusters' distinctive columns, unless they have over 40 in all.
    pub others: Vec<Contrast>,
    /// Its most distinctive words, and the categories and annotations in which it differs by more than
    /// chance would make it.
    pub marks: Vec<Mark>,
}

impl Profile {
    /// The title and the z-score of each contrast and each mark, for a figure.
    pub fn bars(&self, prepared: &Prepared) -> Vec<(String, f64)> {
        let names = prepared.original().map_or(&[][..], |columns| columns.names);
        let contrasts = self.contrasts.iter().chain(&self.others);
        let mut bars: Vec<_> =
            contrasts.map(|contrast| (names[contrast.column].clone(), contrast.z)).collect();
        bars.extend(self.marks.iter().map(|mark| (mark.short_title(), mark.z)));
        bars
    }
}

/// What each cluster is like. It reads as a slice of [`Profile`].
#[derive(Clone, Debug, PartialEq)]
pub struct Profiles {
    profiles: Vec<Profile>,
    /// What was estimated or left out.
    pub notes: Vec<Note>,
}

impl Profiles {
    /// How many columns, and marks of each kind, are given unless more or fewer are asked for.
    pub const USUAL_TOP: usize = 5;

    /// Whether the items have anything that a profile gives besides a medoid: columns, annotations, or
    /// labels that are texts.
    pub fn can_describe(prepared: &Prepared) -> bool {
        prepared.table().is_some()
            || marks::side_annotations(prepared).next().is_some()
            || words::are_texts(prepared.labels(), false)
    }

    /// Profiles each cluster by up to so many `columns`, and as many marks of each kind, in O(n²) time
    /// and linear memory. Where that would take more than seconds, the medoids come from a sample of
    /// each cluster. Unassigned items are left out, and the others count as their weights say.
    ///
    /// # Errors
    /// The input is a tree, or the partition has another number of items.
    ///
    /// ```
    /// use cladix::{Partition, Prepared, Profiles, Settings, Table, ndarray::array};
    ///
    /// let table = Table::new(array![[0.0, 5.0], [1.0, 6.0], [2.0, 4.0], [9.0, 5.0]], None, None)?;
    /// let prepared = Prepared::new(table.into(), Settings::default())?;
    /// let profiles = Profiles::of(&prepared, &Partition::from_numbers([0, 0, 0, 1]), 1)?;
    /// let difference = profiles[1].contrasts[0];
    /// assert_eq!((difference.column, difference.mean, difference.overall), (0, 9.0, 3.0));
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of(prepared: &Prepared, partition: &Partition, columns: usize) -> Result<Self, Error> {
        cladix_core::Error::check_count(
            "items in the clusters",
            prepared.items(),
            partition.items(),
        )?;
        let (medoids, sampled) = prepared.labelled(medoids_of(prepared, partition))?;
        let mut notes: Vec<_> = sampled.into_iter().collect();
        notes.extend(crate::scores::left_out(partition));

        let weights = prepared.copies().of_clusters(partition);
        let marks = marks::of_clusters(prepared, partition, columns)?;
        let profile = |(cluster, marks): (usize, Vec<Mark>)| Profile {
            size: partition.sizes()[cluster],
            weight: weights[cluster],
            name: None,
            medoid: medoids[cluster],
            contrasts: Vec::new(),
            others: Vec::new(),
            marks,
        };
        let mut profiles: Vec<_> = marks.into_iter().enumerate().map(profile).collect();
        let words = Words::of(prepared, partition);
        if let Some(words) = &words {
            add_words(&mut profiles, words, columns);
        }
        if words.is_none() || !words::has_only_dimensions(prepared) {
            add_contrasts(&mut profiles, prepared, partition, columns)?;
        }
        Ok(Self { profiles, notes })
    }
}

impl Deref for Profiles {
    type Target = [Profile];

    fn deref(&self) -> &[Profile] {
        &self.profiles
    }
}

fn add_contrasts(
    profiles: &mut [Profile],
    prepared: &Prepared,
    partition: &Partition,
    most: usize,
) -> Result<(), Error> {
    let Some(columns) = prepared.original() else { return Ok(()) };
    let contrasts = Contrasts::weighted(columns.cells, partition, prepared.copies())?;
    let left_out = [columns.categories, &columns.ordered].concat();
    for (cluster, profile) in profiles.iter_mut().enumerate() {
        profile.contrasts = contrasts.leading(cluster, most, &left_out);
    }
    add_others(profiles, &contrasts);
    Ok(())
}

fn add_words(profiles: &mut [Profile], words: &Words, most: usize) {
    for (cluster, profile) in profiles.iter_mut().enumerate() {
        let mark = |(word, share)| Mark::of_share(MarkSource::Label, "word", word, share);
        profile.marks.splice(..0, words.distinctive(cluster).take(most).map(mark));
        profile.name = Some(words.name(cluster));
    }
}

fn add_others(profiles: &mut [Profile], contrasts: &Contrasts) {
    let columns_of = |profile: &Profile| -> BTreeSet<_> {
        profile.contrasts.iter().map(|contrast| contrast.column).collect()
    };
    let all: BTreeSet<_> = profiles.iter().flat_map(columns_of).collect();
    if all.len() > MOST_SHARED {
        return;
    }
    for (cluster, profile) in profiles.iter_mut().enumerate() {
        let others = Vec::from_iter(&all - &columns_of(profile));
        profile.others = contrasts.in_columns(cluster, &others);
    }
}

/// With a note if they come from a sample.
fn medoids_of(
    prepared: &Prepared,
    partition: &Partition,
) -> Result<(Vec<usize>, Option<Note>), Cause> {
    let distances = prepared.measured()?.distances;
    if partition.count() == 0 || !sample::is_needed(distances, 1) {
        return Ok((weighted_medoids(distances, partition, prepared.copies())?, None));
    }
    let seed = prepared.settings().seed;
    let rows = sample::within_clusters(partition, seed);
    let weights = prepared.copies().select(&rows);
    let sampled = partition.select(&rows);
    let central =
        weighted_medoids(&*distances.subset(&rows)?, &sampled, weights.as_deref().into())?;
    let central = central.into_iter().map(|at| rows[at]).collect();
    let note =
        Note::Sampled { what: Estimate::Medoids, size: rows.len(), items: prepared.items(), seed };
    Ok((central, Some(note)))
}
