//! What each cluster is like.

use std::collections::BTreeSet;
use std::ops::Deref;

use cladix_core::Partition;
use cladix_quality::{Contrast, Contrasts, medoids};

use crate::{Cause, Error, Estimate, Note, Prepared, sample};

/// The most columns in which every cluster gets a contrast, for comparing them side by side.
const MOST_SHARED: usize = 40;

/// What one cluster is like.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// The number of its items.
    pub size: usize,
    /// Its most central item.
    pub medoid: usize,
    /// Its most distinctive columns, in the units of the input. Distances and words have none.
    pub contrasts: Vec<Contrast>,
    /// Its contrasts in the other clusters' distinctive columns, unless they have over 40 in all.
    pub others: Vec<Contrast>,
}

/// What each cluster is like. It reads as a slice of [`Profile`].
#[derive(Clone, Debug, PartialEq)]
pub struct Profiles {
    profiles: Vec<Profile>,
    /// What was estimated or left out.
    pub notes: Vec<Note>,
}

impl Profiles {
    /// Profiles each cluster by up to so many `columns`, in O(n²) time and linear memory. Where that
    /// would take more than seconds, the medoids come from a sample of each cluster. Unassigned items are left out.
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

        let categories = prepared.data().categories();
        if !categories.is_empty() {
            let names = categories.iter().map(|&column| prepared.data().columns()[column].clone());
            notes.push(Note::CategoriesLeftOut(names.collect()));
        }
        let profile = |(&size, medoid): (&usize, usize)| Profile {
            size,
            medoid,
            contrasts: Vec::new(),
            others: Vec::new(),
        };
        let mut profiles: Vec<_> = partition.sizes().iter().zip(medoids).map(profile).collect();
        if let Some(cells) = prepared.unscaled() {
            let contrasts = Contrasts::new(cells, partition)?;
            for (cluster, profile) in profiles.iter_mut().enumerate() {
                profile.contrasts = contrasts.leading(cluster, columns, categories);
            }
            add_others(&mut profiles, &contrasts);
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
        return Ok((medoids(distances, partition)?, None));
    }
    let seed = prepared.settings().seed;
    let rows = sample::within_clusters(partition, seed);
    let mut central = Vec::new();
    for members in rows.chunk_by(|&a, &b| partition.cluster_of(a) == partition.cluster_of(b)) {
        let as_one = Partition::from_numbers(vec![0; members.len()]);
        central.push(members[medoids(&*distances.subset(members)?, &as_one)?[0]]);
    }
    let note =
        Note::Sampled { what: Estimate::Medoids, size: rows.len(), items: prepared.items(), seed };
    Ok((central, Some(note)))
}
