//! From a file to a dataset.

use std::collections::BTreeMap;
use std::path::Path;

use cladix_core::memory::Bytes;
use cladix_core::{Annotation, Values};
use cladix_io::{Content, Kind, Options, Reading, TextColumns};
use cladix_text::Terms;
use cladix_tree::Tree;

use super::side_files::read_matched;
use super::{Data, Dataset, Input, same_name};
use crate::{Cause, Error, Note};

/// The peak while a tree is read, measured on three million leaves.
const BYTES_PER_LEAF: usize = 500;

impl Dataset {
    /// Reads a file, a folder of texts, or standard input for `-`, in time and memory linear in its
    /// size. Some metrics want a file read in their own way: see [`Input::suited_to`], or let
    /// [`Analysis::read`](crate::Analysis::read) see to it.
    ///
    /// # Errors
    /// A file cannot be read, has several plausible readings, or does not fit the others.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("birds.csv");
    /// use cladix::{Dataset, Input};
    ///
    /// std::fs::write(&path, "name,length,diet\nCrow,0.45,all\nOwl,0.6,meat\n")?;
    /// let birds = Dataset::read(&path, &Input::default())?;
    /// assert_eq!(birds.labels(), ["Crow", "Owl"]);
    /// assert_eq!(birds.annotation("diet")?.texts()[1].as_deref(), Some("meat"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(path: &Path, input: &Input) -> Result<Self, Error> {
        let Reading { content, annotations, label_column, notes, files } =
            cladix_io::read(path, &input.options)?;
        let mut labels = match &input.labels {
            Some(file) => Some(cladix_io::read_lines(file, &input.options)?),
            None => None,
        };
        let data = data_of(content, &input.terms, &mut labels).map_err(|cause| match cause {
            Cause::Text(cladix_text::Error::BadSetting(_)) => cause.into(),
            _ => Error::in_file(cause, path),
        })?;
        let mut dataset = Self {
            data,
            text_columns: text_columns(&annotations, label_column.as_ref(), &input.options),
            annotations,
            label_column,
            notes: notes.into_iter().map(Note::Read).collect(),
            files,
        };
        if let Some((labels, file)) = labels.zip(input.labels.as_ref()) {
            let expected = dataset.labels().len();
            if labels.len() != expected {
                return Err(Error::in_file(
                    Cause::LabelCount { expected, found: labels.len() },
                    file,
                ));
            }
            dataset = dataset.with_labels(labels)?;
        }
        if let Some(file) = &input.annotations {
            let matched = read_matched(file, input.options.encoding.clone(), dataset.labels())?;
            dataset.annotations.extend(matched.annotations);
            if !matched.lacking.is_empty() {
                dataset
                    .notes
                    .push(Note::NotAnnotated { path: file.clone(), labels: matched.lacking });
            }
        }
        dataset.files.extend(input.labels.iter().chain(&input.annotations).cloned());
        Ok(dataset)
    }
}

/// The first tree of a file, with its items numbered as these `labels` are.
/// The `encoding` is as in [`Options`].
///
/// # Errors
/// The file holds no tree, or its leaves are not those labels.
pub fn read_tree_for(
    path: &Path,
    encoding: Option<String>,
    labels: &[String],
) -> Result<Tree, Error> {
    let options = Options { kind: Some(Kind::Trees), encoding, ..Options::default() };
    match Dataset::read(path, &Input { options, ..Input::default() })?.data {
        Data::Trees { trees, .. } => {
            trees[0].numbered_as(labels).map_err(|error| Error::in_file(error, path))
        }
        _ => Err(Error::in_file(Cause::NoTree, path)),
    }
}

/// Takes the `labels` if they are for documents, which must have them before they are segmented.
fn data_of(
    content: Content,
    terms: &Terms,
    labels: &mut Option<Vec<String>>,
) -> Result<Data, Cause> {
    let without_settings = |trees| Data::Trees { trees, settings: BTreeMap::new() };
    Ok(match content {
        Content::Table { table, categories } => Data::Table { table, categories },
        Content::Distances { matrix, labels } => Data::Distances { matrix, labels },
        Content::Words { labels, lists } => Data::Words { labels, lists },
        Content::Texts { labels: file_names, documents } => {
            let labels = labels.take().unwrap_or(file_names);
            Data::Terms { table: terms.of_texts(&labels, &documents)?.table, terms: terms.clone() }
        }
        Content::Linkage(merges) => without_settings(vec![Tree::from_merges(&merges, None)?]),
        Content::Newick(text) => {
            check_room_for_leaves(text.matches(',').count())?;
            let trees = Tree::all_from_newick(&text).collect::<Result<Vec<_>, _>>()?;
            if trees.is_empty() {
                return Err(Cause::NoTree);
            }
            without_settings(trees)
        }
        Content::Json(text) => {
            check_room_for_leaves(text.matches('[').count())?;
            saved(&text)?
        }
    })
}

/// A few bytes of text make a leaf, so the memory for them is checked first.
fn check_room_for_leaves(leaves: usize) -> Result<(), cladix_core::Error> {
    Bytes::of::<[u8; BYTES_PER_LEAF]>(leaves as u128).check_available()
}

#[cfg(feature = "serde")]
fn saved(json: &str) -> Result<Data, Cause> {
    if let Some(part) = cladix_consensus::Part::read(json) {
        return Ok(Data::Part(part?));
    }
    let saved = cladix_tree::Saved::read(json)?;
    Ok(Data::Trees { trees: vec![saved.tree], settings: saved.settings })
}

#[cfg(not(feature = "serde"))]
fn saved(_: &str) -> Result<Data, Cause> {
    Err(Cause::NeedsSerde)
}

/// The names of the `annotations` that would have been clustered had text been taken as categories.
fn text_columns(
    annotations: &[Annotation],
    label_column: Option<&String>,
    options: &Options,
) -> Vec<String> {
    if options.text_columns == TextColumns::Categories || !options.columns.is_empty() {
        return Vec::new();
    }
    let set_aside: Vec<_> = options.annotations.iter().chain(label_column).collect();
    annotations
        .iter()
        .filter(|annotation| matches!(annotation.values, Values::Categories(_)))
        .map(|annotation| annotation.name.clone())
        .filter(|name| !set_aside.iter().any(|aside| same_name(aside, name)))
        .collect()
}
