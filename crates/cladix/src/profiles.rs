//! What each cluster is like.

use std::ops::Deref;

use cladix_core::Partition;
use cladix_quality::{Contrast, contrasts, medoids};

use crate::sample::Sample;
use crate::{Cause, Error, Estimate, Note, Prepared};

/// What one cluster is like.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The number of its items.
    pub size: usize,
    /// Its most central item.
    pub medoid: usize,
    /// Its most distinctive columns, in the units of the input. Distances and words have none.
    pub contrasts: Vec<Contrast>,
}

/// What each cluster is like. It reads as a slice of [`Profile`].
#[derive(Clone, Debug, PartialEq)]
pub struct Profiles {
    profiles: Vec<Profile>,
    /// What was estimated or left out.
    pub notes: Vec<Note>,
}

impl Profiles {
    /// Profiles each cluster by up to so many `columns`, in O(n²) time and linear memory. Above 25,000
    /// items the medoids come from a sample. Unassigned items are left out.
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
        let sample = Sample::if_needed(prepared, Estimate::Medoids);
        let medoids = prepared.labelled(medoids_of(prepared, partition, sample.as_ref()))?;
        let mut notes: Vec<_> = sample.into_iter().map(|sample| sample.note).collect();

        let categories = prepared.data().categories();
        if !categories.is_empty() {
            let names = categories.iter().map(|&column| prepared.data().columns()[column].clone());
            notes.push(Note::CategoriesLeftOut(names.collect()));
        }
        let contrasts = match prepared.unscaled() {
            Some(cells) => contrasts(cells, partition)?,
            None => vec![Vec::new(); partition.count()],
        };
        let profile = |(cluster, contrasts): (usize, Vec<Contrast>)| {
            let measured =
                contrasts.into_iter().filter(|contrast| !categories.contains(&contrast.column));
            Profile {
                size: partition.sizes()[cluster],
                medoid: medoids[cluster],
                contrasts: measured.take(columns).collect(),
            }
        };
        Ok(Self { profiles: contrasts.into_iter().enumerate().map(profile).collect(), notes })
    }
}

impl Deref for Profiles {
    type Target = [Profile];

    fn deref(&self) -> &[Profile] {
        &self.profiles
    }
}

fn medoids_of(
    prepared: &Prepared,
    partition: &Partition,
    sample: Option<&Sample>,
) -> Result<Vec<usize>, Cause> {
    let all = prepared.measured()?;
    let Some(sample) = sample else { return Ok(medoids(all.distances, partition)?) };
    // With each cluster's first item, the sample numbers the clusters as the whole does.
    let mut rows = sample.rows.clone();
    rows.extend(partition.members().iter().map(|members| members[0]));
    rows.sort_unstable();
    rows.dedup();
    let places = medoids(all.select(&rows)?.distances(), &partition.select(&rows))?;
    Ok(places.into_iter().map(|place| rows[place]).collect())
}
