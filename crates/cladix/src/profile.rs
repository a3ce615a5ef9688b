use cladix_core::Partition;
use cladix_quality::{Contrast, contrasts, medoids};

use crate::source::Source;
use crate::{Analysis, Error};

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

impl Analysis {
    /// The profile of each cluster, with up to so many `columns`.
    pub fn profiles(&self, partition: &Partition, columns: usize) -> Result<Vec<Profile>, Error> {
        let all = self.distances()?;
        let medoids = match self.sample("the medoids") {
            None => self.explained(medoids(all, partition))?,
            Some(mut rows) => {
                // With each cluster's first item, the sample numbers the clusters as the whole does.
                rows.extend(partition.members().iter().map(|members| members[0]));
                rows.sort_unstable();
                rows.dedup();
                let sampled = self.explained(Source::select(self.source(), all, &rows))?;
                self.explained(medoids(sampled.distances(), &partition.select(&rows)))?
                    .into_iter()
                    .map(|at| rows[at])
                    .collect()
            }
        };
        let contrasts = match self.unscaled() {
            Some(cells) => contrasts(cells, partition)?,
            None => vec![Vec::new(); partition.count()],
        };
        let categories = self.options().categories;
        if let Some(table) = self.table().filter(|_| !categories.is_empty()) {
            let names =
                cladix_core::some_of(categories.iter().map(|&column| &table.columns()[column]));
            self.note(format!("categories have no mean, so the profiles leave out {names}"));
        }
        let profile = |((&size, medoid), contrasts): ((&usize, usize), Vec<Contrast>)| {
            let measured =
                contrasts.into_iter().filter(|contrast| !categories.contains(&contrast.column));
            Profile { size, medoid, contrasts: measured.take(columns).collect() }
        };
        Ok(partition.sizes().iter().zip(medoids).zip(contrasts).map(profile).collect())
    }
}
