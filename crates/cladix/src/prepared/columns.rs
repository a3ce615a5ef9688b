//! The table at the stages before it is clustered.

use std::sync::Arc;

use cladix_core::{Annotation, Cells};

use super::Prepared;
use crate::Dataset;

/// The columns of a table at one stage of its preparation, with a row for each item.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Columns<'a> {
    /// The numbers.
    pub cells: &'a Cells,
    /// The name of each column.
    pub names: &'a [String],
    /// Whether the input gave those names, and they are not just numbers in their place.
    pub are_named: bool,
    /// The columns that hold codes for text.
    pub categories: &'a [usize],
    /// The columns that hold the ranks of ordered categories.
    pub ordered: Vec<usize>,
    /// What the input says about each column.
    pub annotations: &'a [Annotation],
}

/// The cells of an earlier stage, and what went with their columns.
pub struct Stage {
    pub cells: Cells,
    pub names: Arc<[String]>,
    pub categories: Vec<usize>,
    pub annotations: Vec<Annotation>,
}

impl Stage {
    /// `cells` with what `dataset` has about its columns at present, but for any other `names`.
    pub fn new(cells: Cells, names: Option<&Arc<[String]>>, dataset: &Dataset) -> Self {
        Self {
            cells,
            names: names.cloned().unwrap_or_else(|| dataset.data.columns().into()),
            categories: dataset.data.categories().to_vec(),
            annotations: dataset.column_annotations.clone(),
        }
    }
}

impl Prepared {
    /// The table in the units of the input: after its missing cells are dealt with, and before any other
    /// step.
    ///
    /// ```
    /// use cladix::{Prepared, Settings, Table, Transform, ndarray::array};
    ///
    /// let table = Table::new(array![[0.0, 1.0, 4.0], [9.0, 1.0, 16.0]], None, None)?;
    /// let transform = vec![Transform::Sqrt];
    /// let settings = Settings { transform, top_features: Some(2), pca: Some(1), ..Settings::default() };
    /// let prepared = Prepared::new(table.into(), settings)?;
    /// assert_eq!(prepared.original().unwrap().names, ["1", "2", "3"]);
    /// assert_eq!(prepared.features().unwrap().cells.dense()?, array![[0.0, 2.0], [3.0, 4.0]]);
    /// assert_eq!(prepared.table().unwrap().columns(), ["PC1"]);
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn original(&self) -> Option<Columns<'_>> {
        self.columns_at(self.original.as_ref().or(self.features.as_ref()))
    }

    /// The table after its transforms and the choice of its features, and before it is scaled or
    /// replaced by components.
    pub fn features(&self) -> Option<Columns<'_>> {
        self.columns_at(self.features.as_ref())
    }

    /// The share of the variance that the principal components hold, if the items are clustered on those.
    pub fn variance_kept(&self) -> Option<f64> {
        Some(self.preparation()?.components()?.shares().iter().sum())
    }

    /// The cells of the [features](Prepared::features).
    pub(crate) fn unscaled(&self) -> Option<&Cells> {
        Some(self.features()?.cells)
    }

    /// Without a `stage`, those that are clustered.
    fn columns_at<'a>(&'a self, stage: Option<&'a Stage>) -> Option<Columns<'a>> {
        let table = self.table()?;
        let names = stage.map_or(table.columns(), |stage| &stage.names);
        Some(Columns {
            cells: stage.map_or(table.cells(), |stage| &stage.cells),
            names,
            are_named: self.dataset.names_columns,
            categories: stage.map_or(self.data().categories(), |stage| &stage.categories),
            ordered: self.dataset.ordered_among(names),
            annotations: stage.map_or(&self.dataset.column_annotations, |stage| &stage.annotations),
        })
    }
}
