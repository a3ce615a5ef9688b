//! The first step: items to cluster, as they were read.

mod data;
mod describe;
mod input;
mod read;
mod side_files;
mod texts;

use std::path::PathBuf;

use cladix_core::{Annotation, Table, Values};
use cladix_io::same_name;

pub use data::Data;
pub use input::Input;
pub use read::read_tree_for;
pub use side_files::{read_annotations_for, read_stop_words};

use crate::{Cause, Error, Note};

/// The most strips that a figure gets without their being named.
const MOST_UNASKED: usize = 8;

/// Items to cluster, or trees that are already made, with what is known about them.
///
/// [`Dataset::read`] takes one from a file, and `into()` from a [`Table`] or from [`Data`].
///
/// ```
/// use cladix::{Condensed, Data, Dataset};
///
/// let labels = ["Oslo", "Rome", "Bern"].map(String::from).into();
/// let matrix = Condensed::new(vec![2007.0, 1458.0, 689.0])?;
/// let dataset = Dataset::from(Data::Distances { matrix, labels });
/// assert_eq!(dataset.describe(), "distances of 3 items");
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Debug)]
pub struct Dataset {
    /// The data.
    pub data: Data,
    /// What else is known about each item.
    pub annotations: Vec<Annotation>,
    /// What else is known about each column of a table.
    pub column_annotations: Vec<Annotation>,
    /// The name of the column that gave the labels.
    pub label_column: Option<String>,
    /// The columns that are annotations only because they hold text.
    pub text_columns: Vec<String>,
    /// What was skipped or assumed in reading.
    pub notes: Vec<Note>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    is_from_texts: bool,
}

impl From<Data> for Dataset {
    fn from(data: Data) -> Self {
        Self {
            is_from_texts: matches!(data, Data::Terms { .. }),
            data,
            annotations: Vec::new(),
            column_annotations: Vec::new(),
            label_column: None,
            text_columns: Vec::new(),
            notes: Vec::new(),
            files: Vec::new(),
        }
    }
}

impl From<Table> for Dataset {
    fn from(table: Table) -> Self {
        Data::Table { table, categories: Vec::new() }.into()
    }
}

impl Dataset {
    /// The label of each item.
    pub fn labels(&self) -> &[String] {
        self.data.labels()
    }

    /// The measurements or the document-term matrix.
    pub fn table(&self) -> Option<&Table> {
        self.data.table()
    }

    /// Whether the data was counted in texts, whether the items are the documents or the terms.
    pub fn is_from_texts(&self) -> bool {
        self.is_from_texts
    }

    /// Brings what is known about the columns in line with a table that has only the `kept` ones left.
    pub(crate) fn keep_columns(&mut self, kept: &[usize]) {
        for annotation in &mut self.column_annotations {
            *annotation = annotation.select(kept);
        }
        if let Data::Table { categories, .. } = &mut self.data {
            *categories = (0..kept.len()).filter(|&at| categories.contains(&kept[at])).collect();
        }
    }

    /// The same data with a new label for each item.
    ///
    /// # Errors
    /// The number of labels differs, or the data is several trees.
    pub fn with_labels(mut self, labels: Vec<String>) -> Result<Self, Error> {
        self.data.set_labels(labels)?;
        Ok(Self { label_column: None, ..self })
    }

    /// The same data, with only the tree of this `number`, from 1, if it is trees.
    ///
    /// # Errors
    /// There are several trees and no number, or no tree of that number.
    pub fn with_tree(mut self, number: Option<usize>) -> Result<Self, Error> {
        let Data::Trees { trees, .. } = &mut self.data else {
            return if number.is_none() { Ok(self) } else { Err(Cause::NotTrees.into()) };
        };
        let count = trees.len();
        if number.is_none() && count > 1 {
            let path = self.files.first().cloned().unwrap_or_else(|| "the input".into());
            return Err(Cause::SeveralTrees { path, count }.into());
        }
        let number = number.unwrap_or(1);
        if !(1..=count).contains(&number) {
            return Err(Cause::NoSuchTree { count }.into());
        }
        *trees = vec![trees.swap_remove(number - 1)];
        Ok(self)
    }

    /// The annotation of this name, whatever its case and outer spaces.
    ///
    /// # Errors
    /// There is none.
    pub fn annotation(&self, name: &str) -> Result<&Annotation, Error> {
        if let Some(found) = self.annotations.iter().find(|known| same_name(&known.name, name)) {
            return Ok(found);
        }
        let annotated = self.annotations.iter().map(|annotation| &annotation.name);
        let known = annotated.chain(self.data.columns()).filter(|name| !name.is_empty());
        Err(Cause::NoSuchColumn { name: name.into(), known: known.cloned().collect() }.into())
    }

    /// The annotations that a figure shows when none is named: the last eight, which are a side
    /// file's if there is one, without those whose text differs for every item.
    pub fn usual_strips(&self) -> Vec<Annotation> {
        let is_identifier = |annotation: &Annotation| match &annotation.values {
            Values::Categories(texts) => annotation.groups().1.count() == texts.len(),
            Values::Numbers(_) => false,
        };
        let mut strips = self.annotations.clone();
        strips.retain(|annotation| !is_identifier(annotation));
        strips.split_off(strips.len().saturating_sub(MOST_UNASKED))
    }
}
