//! Clusters that new items can be assigned to.
//!
//! A [`Model`] holds the fitted preparation, the vocabulary of texts, and what is needed of the clusters.
//! Nothing is fitted again on new items, so the place of one does not depend on the others.
//!
//! ```
//! use cladix::model::Model;
//! use cladix::{Analysis, Cut, Method, Scaling, Settings, Table, core::Silent, ndarray::array};
//!
//! let table = Table::new(array![[0.0, 10.0], [1.0, 30.0], [9.0, 90.0], [10.0, 110.0]], None, None)?;
//! let settings = Settings { scale: Scaling::Z, method: Some(Method::Ward), ..Settings::default() };
//! let analysis = Analysis::new(table.into(), settings)?;
//! let tree = &analysis.clustering()?.tree;
//! let model = Model::of(&analysis, tree, &tree.cut(Cut::Count(2))?.partition)?;
//!
//! let new = Table::new(array![[9.5, 101.0], [-8.0, 0.0]], None, None)?;
//! let placed = model.assign(new.into(), &Silent)?.placements;
//! assert_eq!((placed[0].cluster, placed[0].is_novel), (Some(1), false));
//! assert_eq!((placed[1].cluster, placed[1].is_novel), (Some(0), true));
//! # Ok::<(), cladix::Error>(())
//! ```

mod assignments;
mod error;
#[cfg(feature = "serde")]
mod file;
mod fitting;
mod note;

use std::collections::BTreeMap;
use std::path::Path;

use cladix_assign::Assigner;
use cladix_core::{Annotation, Partition, Progress};

pub use assignments::Assignments;
pub use cladix_assign::Placement;
pub use error::Error;
pub use fitting::{closeness_of, closeness_without_merges};
pub use note::Note;

use crate::{Dataset, Fitted, Input, Record, Transform};

/// Clusters, and all that is needed to treat new items as their members were treated.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    record: Record,
    fitted: Fitted,
    assigner: Assigner,
    /// Each cluster's commonest known group, in words, unless none were known.
    majorities: Vec<String>,
}

impl Model {
    /// The settings that made the clusters.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// How new items are read and prepared.
    pub fn fitted(&self) -> &Fitted {
        &self.fitted
    }

    /// The number of clusters.
    pub fn clusters(&self) -> usize {
        self.assigner.clusters()
    }

    /// The same, but that it remembers the commonest of the known groups in each cluster of the
    /// `partition` that it was made of.
    #[must_use]
    pub fn with_truth(self, truth: &Annotation, partition: &Partition) -> Self {
        let texts = truth.texts();
        let mut counts = vec![BTreeMap::new(); partition.count()];
        for (text, cluster) in texts.iter().zip(partition.iter()) {
            if let Some((text, cluster)) = text.as_ref().zip(cluster) {
                *counts[cluster].entry(text).or_insert(0) += 1;
            }
        }
        let describe = |counts: &BTreeMap<&String, usize>| {
            let known: usize = counts.values().sum();
            let commonest = counts.iter().rev().max_by_key(|&(_, count)| count);
            commonest
                .map_or_else(String::new, |(group, count)| format!("{group}, {count} of {known}"))
        };
        Self { majorities: counts.iter().map(describe).collect(), ..self }
    }

    /// The commonest [known group](Model::with_truth) of a `cluster`, such as "madison, 10 of 18".
    pub fn majority(&self, cluster: usize) -> Option<&str> {
        self.majorities.get(cluster).map(String::as_str).filter(|words| !words.is_empty())
    }

    /// The same, but that new rows with a missing cell are left out.
    #[must_use]
    pub fn dropping_rows(self) -> Self {
        Self { fitted: self.fitted.dropping_rows(), ..self }
    }

    /// What whoever passes the model on should know: whether it contains rows or values of the data.
    pub fn notes(&self) -> Vec<crate::Note> {
        let rows = self.assigner.rows_held();
        let transforms = self.record.entries.get("transform").map_or("", String::as_str);
        let has_ranks = transforms.split(',').any(|name| name.parse() == Ok(Transform::Rank));
        let notes =
            [(rows > 0).then_some(Note::HoldsRows(rows)), has_ranks.then_some(Note::HoldsValues)];
        notes.into_iter().flatten().map(crate::Note::Model).collect()
    }

    /// Reads new items as the clustered ones were read. `input` has what is special to this file.
    ///
    /// # Errors
    /// As for [`Dataset::read`].
    pub fn read_items(&self, path: &Path, input: &Input) -> Result<Dataset, crate::Error> {
        self.fitted.read(path, input)
    }

    /// Gives each item of `dataset` its cluster. Columns are matched by name, in any order. Time follows
    /// the items times the clusters, or times the clustered rows if the model [holds them](Model::notes).
    ///
    /// # Errors
    /// A column is missing, a row cannot be prepared or measured as the others were, or the work was
    /// stopped.
    pub fn assign(
        &self,
        dataset: Dataset,
        progress: &dyn Progress,
    ) -> Result<Assignments, crate::Error> {
        let dataset = self.fitted.apply(dataset)?;
        let table = dataset.table().ok_or(Error::NeedsRows)?;
        let placements = self
            .assigner
            .assign(table.cells(), progress)
            .map_err(|error| crate::Error::labelled(error, table.labels(), table.columns()))?;
        Ok(Assignments { dataset, placements })
    }
}
