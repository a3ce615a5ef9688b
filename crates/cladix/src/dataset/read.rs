//! From a file to a dataset.

use std::collections::BTreeMap;
use std::path::Path;

use cladix_core::memory::Bytes;
use cladix_core::{Annotation, Values};
use cladix_io::{Content, Kind, Misfit, Options, Problem, TextColumns, same_name};
use cladix_text::Terms;
use cladix_tree::{Order, Tree};

use super::side_files::read_matched;
use super::{Data, Dataset, Input, texts};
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
        let mut options = input.options.clone();
        if let Some(file) = &input.labels {
            options.labels = Some(cladix_io::read_lines(file, &options)?);
        }
        let mut dataset = Self::of_file(path, &options, &input.terms).map_err(|cause| {
            match (label_count(cause), &input.labels) {
                (cause @ Cause::LabelCount { .. }, Some(file)) => Error::in_file(cause, file),
                (cause @ (Cause::Read(_) | Cause::LabelsForTrees), _) => cause.into(),
                (cause @ Cause::Text(cladix_text::Error::BadSetting(_)), _) => cause.into(),
                (cause, _) => Error::in_file(cause, path),
            }
        })?;
        if let Some(file) = &input.annotations {
            dataset.annotate(file, &options)?;
        } else if options.case.is_some() && dataset.table().is_none() {
            return Err(Cause::CaseWithoutText.into());
        }
        dataset.files.extend(input.labels.iter().chain(&input.annotations).cloned());
        Ok(dataset)
    }

    fn of_file(path: &Path, options: &Options, terms: &Terms) -> Result<Self, Cause> {
        let reading = cladix_io::read(path, options)?;
        let is_from_texts = matches!(reading.content, Content::Texts { .. });
        let mut data = data_of(reading.content, reading.leaf_order, terms, options)?;
        if let Some(labels) = options.labels.clone().filter(|_| data.is_clustered()) {
            check_label_count(data.labels().len(), &labels)?;
            data.set_labels(labels)?;
        }
        Ok(Self {
            text_columns: text_columns(
                &reading.annotations,
                reading.label_column.as_ref(),
                &data,
                options,
            ),
            data,
            annotations: reading.annotations,
            column_annotations: reading.column_annotations,
            label_column: reading.label_column,
            notes: reading.notes.into_iter().map(Note::Read).collect(),
            files: reading.files,
            is_from_texts,
        })
    }

    fn annotate(&mut self, file: &Path, options: &Options) -> Result<(), Error> {
        let matched = read_matched(file, options, self.labels())?;
        self.annotations.extend(matched.annotations);
        if !matched.lacking.is_empty() {
            self.notes.push(Note::NotAnnotated { path: file.into(), labels: matched.lacking });
        }
        Ok(())
    }
}

/// A wrong number of labels has one cause, whichever step has counted them.
fn label_count(cause: Cause) -> Cause {
    if let Cause::Read(error) = &cause
        && let &Problem::Misfit(Misfit::LabelCount { expected, found }) = error.problem()
    {
        return Cause::LabelCount { expected, found };
    }
    cause
}

fn check_label_count(expected: usize, labels: &[String]) -> Result<(), Cause> {
    let found = labels.len();
    if found == expected { Ok(()) } else { Err(Cause::LabelCount { expected, found }) }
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

fn data_of(
    content: Content,
    leaf_order: Option<Vec<usize>>,
    terms: &Terms,
    options: &Options,
) -> Result<Data, Cause> {
    Ok(match content {
        Content::Table { table, categories } => Data::Table { table, categories },
        Content::Distances { matrix, labels } => Data::Distances { matrix, labels },
        Content::Words { labels, lists } => Data::Words { labels, lists },
        Content::Texts { labels: file_names, documents } => {
            let labels = options.labels.clone().unwrap_or(file_names);
            check_label_count(documents.len(), &labels)?;
            texts::data_of(labels, documents, terms, options)?
        }
        Content::Linkage(merges) => {
            let tree = Tree::from_merges(&merges, None)?;
            trees([match leaf_order {
                Some(order) => tree.ordered(Order::Like(&order)),
                None => Ok(tree),
            }])?
        }
        Content::Newick(text) => {
            check_room_for_leaves(text.matches(',').count())?;
            trees(Tree::all_from_newick(&text))?
        }
        Content::Nexus(text) => {
            check_room_for_leaves(text.matches(',').count())?;
            trees(Tree::all_from_nexus(&text))?
        }
        Content::Json(text) => {
            check_room_for_leaves(text.matches('[').count())?;
            saved(&text)?
        }
    })
}

fn trees(read: impl IntoIterator<Item = Result<Tree, cladix_tree::Error>>) -> Result<Data, Cause> {
    let trees = read.into_iter().collect::<Result<Vec<_>, _>>()?;
    if trees.is_empty() {
        Err(Cause::NoTree)
    } else {
        Ok(Data::Trees { trees, settings: BTreeMap::new() })
    }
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
    data: &Data,
    options: &Options,
) -> Vec<String> {
    if options.text_columns == TextColumns::Categories || !options.columns.is_empty() {
        return Vec::new();
    }
    let set_aside: Vec<_> =
        options.annotations.iter().chain(&options.shown).chain(label_column).collect();
    annotations
        .iter()
        .filter(|annotation| matches!(annotation.values, Values::Categories(_)))
        .map(|annotation| annotation.name.clone())
        .filter(|name| !data.columns().contains(name))
        .filter(|name| !set_aside.iter().any(|aside| same_name(aside, name)))
        .collect()
}
