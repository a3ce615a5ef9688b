//! What reading gives.

use std::path::PathBuf;

use cladix_core::{Annotation, Condensed, ListedDistances, Merges, Table};

use crate::{Note, Ordered, Typed};

/// What was found in an input.
#[derive(Debug)]
pub struct Reading {
    /// The data.
    pub content: Content,
    /// The columns that describe the items: the labels, whatever is not clustered, and categories as text.
    pub annotations: Vec<Annotation>,
    /// What describes the columns of a table, with a value for each.
    pub column_annotations: Vec<Annotation>,
    /// The items from left to right, if a linkage matrix has an order of its own.
    pub leaf_order: Option<Vec<usize>>,
    /// The name of the column that gave the labels, or for words the meanings.
    pub label_column: Option<String>,
    /// Whether the input itself names the columns of a table.
    pub names_columns: bool,
    /// Each column of a table that holds the ranks of ordered categories, by its name.
    pub ordered: Vec<Ordered>,
    /// The table as it was typed, if the options ask for that.
    pub typed: Option<Typed>,
    /// What was skipped or assumed.
    pub notes: Vec<Note>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// The data of a [`Reading`].
#[derive(Debug)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Content {
    /// Measurements. The columns listed in `categories` hold codes that stand for text.
    Table { table: Table, categories: Vec<usize> },
    /// A `matrix` of distances, or of similarities turned into distances.
    Distances { matrix: Condensed<f64>, labels: Vec<String> },
    /// Distances of many items, of which all but some `pairs` are [absent](crate::Options::absent).
    Pairs { pairs: ListedDistances, labels: Vec<String> },
    /// For each item, one word for each meaning; empty where there is none.
    Words { labels: Vec<String>, lists: Vec<Vec<String>> },
    /// The text of each document. The options that label, choose and turn are left to whoever counts
    /// the terms, for [`arrange`](crate::arrange).
    Texts { labels: Vec<String>, documents: Vec<String> },
    /// A linkage matrix.
    Linkage(Merges),
    /// Trees in Newick, not yet parsed.
    Newick(String),
    /// Trees in NEXUS, not yet parsed.
    Nexus(String),
    /// A saved tree, not yet parsed.
    Json(String),
}

impl From<Content> for Reading {
    fn from(content: Content) -> Self {
        Self {
            content,
            annotations: Vec::new(),
            column_annotations: Vec::new(),
            leaf_order: None,
            label_column: None,
            names_columns: true,
            ordered: Vec::new(),
            typed: None,
            notes: Vec::new(),
            files: Vec::new(),
        }
    }
}
