//! The first step: items to cluster, as they were read.

mod data;
mod describe;
mod input;
mod read;
mod side_files;
mod texts;

use std::path::PathBuf;
use std::sync::Arc;

use cladix_core::{Annotation, Table, Values, numbered};
use cladix_io::{Options, Ordered, Typed, same_name};

pub use data::Data;
pub use input::Input;
pub use read::read_tree_for;
pub use side_files::{read_annotations_for, read_stop_words, read_vocabulary};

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
    /// Each column that holds the ranks of ordered categories.
    pub ordered: Vec<Ordered>,
    /// The table as it was typed, if [the options](Options::keep_typed) asked for that.
    pub typed: Option<Typed>,
    /// Whether the columns have names, and not just numbers in their place.
    pub(crate) names_columns: bool,
    /// The names of the columns, if preparing has since chosen among them or replaced them.
    pub(crate) columns_as_read: Option<Arc<[String]>>,
    /// How the file was read.
    pub(crate) options: Box<Options>,
    pub(crate) is_from_folder: bool,
    is_from_texts: bool,
}

impl From<Data> for Dataset {
    fn from(data: Data) -> Self {
        Self {
            is_from_folder: false,
            is_from_texts: matches!(data, Data::Terms { .. }),
            names_columns: !are_numbered(data.columns()),
            data,
            annotations: Vec::new(),
            column_annotations: Vec::new(),
            label_column: None,
            text_columns: Vec::new(),
            notes: Vec::new(),
            files: Vec::new(),
            ordered: Vec::new(),
            typed: None,
            columns_as_read: None,
            options: Box::default(),
        }
    }
}

/// Whether these are the names that a [`Table`] gives to columns that have none.
fn are_numbered(names: &[String]) -> bool {
    names.first().is_some_and(|first| first == "1") && names == numbered(names.len())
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

    /// The places among these `names` of the columns of ordered categories.
    pub(crate) fn ordered_among(&self, names: &[String]) -> Vec<usize> {
        let place = |ordered: &Ordered| names.iter().position(|name| *name == ordered.column);
        self.ordered.iter().filter_map(place).collect()
    }

    /// Leaves a table with just these `columns`, in this order.
    pub(crate) fn select_columns(&mut self, columns: &[usize]) {
        if let Data::Table { table, .. } = &mut self.data {
            *table = table.select_columns(columns);
            self.keep_columns(columns);
        }
    }

    /// Brings what is known about the items in line with a table that has only the `kept` ones left.
    pub(crate) fn keep_rows(&mut self, kept: &[usize]) {
        for annotation in &mut self.annotations {
            *annotation = annotation.select(kept);
        }
        if let Some(typed) = &mut self.typed {
            typed.keep_items(kept);
        }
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
