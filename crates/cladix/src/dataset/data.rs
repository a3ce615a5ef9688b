use std::collections::BTreeMap;

use cladix_core::{Condensed, ListedDistances, Table};
use cladix_text::Terms;
use cladix_tree::Tree;

use crate::Cause;

/// The kinds of data.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Data {
    /// Measurements. The columns listed in `categories` hold codes that stand for text.
    Table { table: Table, categories: Vec<usize> },
    /// A document-term matrix, and the `terms` settings that made it.
    Terms { table: Table, terms: Terms },
    /// A `matrix` of distances.
    Distances { matrix: Condensed<f64>, labels: Vec<String> },
    /// The distances of some `pairs`, and one distance for all others.
    Pairs { pairs: ListedDistances, labels: Vec<String> },
    /// For each item, one word for each meaning.
    Words { labels: Vec<String>, lists: Vec<Vec<String>> },
    /// At least one tree, and the `settings` saved with it.
    Trees { trees: Vec<Tree>, settings: BTreeMap<String, String> },
    /// Saved replicates of a consensus.
    Part(cladix_consensus::Part),
}

impl Data {
    /// Whether this is trees or saved replicates, which a consensus counts as they are.
    pub fn is_clustered(&self) -> bool {
        self.table().is_none()
            && !matches!(self, Self::Distances { .. } | Self::Pairs { .. } | Self::Words { .. })
    }

    pub(crate) fn labels(&self) -> &[String] {
        match self {
            Self::Table { table, .. } | Self::Terms { table, .. } => table.labels(),
            Self::Distances { labels, .. }
            | Self::Pairs { labels, .. }
            | Self::Words { labels, .. } => labels,
            Self::Trees { trees, .. } => trees.first().map_or(&[], Tree::labels),
            Self::Part(_) => &[],
        }
    }

    pub(crate) fn table(&self) -> Option<&Table> {
        match self {
            Self::Table { table, .. } | Self::Terms { table, .. } => Some(table),
            _ => None,
        }
    }

    pub(crate) fn table_mut(&mut self) -> Option<&mut Table> {
        match self {
            Self::Table { table, .. } | Self::Terms { table, .. } => Some(table),
            _ => None,
        }
    }

    /// The names of a table's columns.
    pub(crate) fn columns(&self) -> &[String] {
        self.table().map_or(&[], Table::columns)
    }

    /// The columns of a table that hold codes for text.
    pub(crate) fn categories(&self) -> &[usize] {
        match self {
            Self::Table { categories, .. } => categories,
            _ => &[],
        }
    }

    /// The number of measurements, terms or words that each item has.
    pub(crate) fn width(&self) -> usize {
        match self {
            Self::Words { lists, .. } => lists.first().map_or(0, Vec::len),
            _ => self.columns().len(),
        }
    }

    pub(super) fn set_labels(&mut self, new: Vec<String>) -> Result<(), Cause> {
        cladix_core::Error::check_count("labels", self.labels().len(), new.len())?;
        match self {
            Self::Table { table, .. } | Self::Terms { table, .. } => table.set_labels(new)?,
            Self::Distances { labels, .. }
            | Self::Pairs { labels, .. }
            | Self::Words { labels, .. } => *labels = new,
            Self::Trees { trees, .. } if trees.len() == 1 => {
                *trees = vec![trees.remove(0).with_labels(new)?];
            }
            _ => return Err(Cause::LabelsForTrees),
        }
        Ok(())
    }
}
