//! From a file to a dataset.

use std::collections::BTreeMap;
use std::path::Path;

use cladix_core::memory::Bytes;
use cladix_core::{Annotation, Values};
use cladix_io::{Content, Kind, Misfit, Options, Problem, Reading, TextColumns, same_name};
use cladix_text::Terms;
use cladix_tree::{Order, Tree};

use super::side_files::read_matched;
use super::texts::{Lines, Texts};
use super::{Data, Dataset, Input};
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
        Self::read_with(path, input, |options| cladix_io::read(path, options))
    }

    /// [`Dataset::read`] for an input that `read` gets from elsewhere, and that errors call `name`.
    ///
    /// # Errors
    /// As for that.
    pub fn read_with(
        name: &Path,
        input: &Input,
        read: impl FnOnce(&Options) -> Result<Reading, cladix_io::Error>,
    ) -> Result<Self, Error> {
        let mut options = input.options.clone();
        if let Some(file) = &input.labels {
            options.labels = Some(cladix_io::read_lines(file, &options)?);
        }
        let lines = Lines::of(name, &mut options, input);
        let dataset = read(&options)
            .map_err(Cause::from)
            .and_then(|reading| Self::of_reading(reading, &options, &input.terms, lines));
        let mut dataset = dataset.map_err(|cause| match (label_count(cause), &input.labels) {
            (cause @ Cause::LabelCount { .. }, Some(file)) => Error::in_file(cause, file),
            (cause @ (Cause::Read(_) | Cause::LabelsForTrees), _) => cause.into(),
            (cause @ Cause::Text(cladix_text::Error::BadSetting(_)), _) => cause.into(),
            (cause, _) => Error::in_file(cause, name),
        })?;
        if let Some(file) = &input.annotations {
            dataset.annotate(file, &options)?;
        } else if options.case.is_some() && dataset.table().is_none() {
            return Err(Cause::CaseWithoutText.into());
        }
        dataset.is_from_folder = name.is_dir();
        dataset.files.extend(input.labels.iter().chain(&input.annotations).cloned());
        dataset.options = Options { labels: None, expected: None, ..options }.into();
        Ok(dataset)
    }

    /// Counts the terms of `documents` that are in memory, as those of a folder would be.
    ///
    /// # Errors
    /// As for [`Dataset::read`]; or there is not one label for each.
    ///
    /// ```
    /// use cladix::{Dataset, Input};
    ///
    /// let labels = ["one", "two"].map(String::from).into();
    /// let documents = ["To be or not", "to be"].map(String::from).into();
    /// let texts = Dataset::of_texts(labels, documents, &Input::default())?;
    /// assert_eq!(texts.table().unwrap().columns(), ["be", "to", "not", "or"]);
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of_texts(
        labels: Vec<String>,
        documents: Vec<String>,
        input: &Input,
    ) -> Result<Self, Error> {
        let texts = Content::Texts { labels, documents };
        Self::read_with("the texts".as_ref(), input, |_| Ok(texts.into()))
    }

    fn of_reading(
        reading: Reading,
        options: &Options,
        terms: &Terms,
        lines: Lines,
    ) -> Result<Self, Cause> {
        let notes: Vec<_> = reading.notes.into_iter().map(Note::Read).collect();
        if let Content::Texts { labels, documents } = reading.content {
            let texts = Texts { labels, documents, annotations: reading.annotations };
            let mut dataset = texts.counted(terms, options, lines)?;
            dataset.notes.splice(..0, notes);
            return Ok(Self { files: reading.files, is_from_texts: true, ..dataset });
        }
        let mut data = data_of(reading.content, reading.leaf_order)?;
        if let Some(labels) = options.labels.clone().filter(|_| data.is_clustered()) {
            check_label_count(data.labels().len(), &labels)?;
            data.set_labels(labels)?;
        }
        let label_column = reading.label_column;
        let text_columns =
            text_columns(&reading.annotations, label_column.as_ref(), &data, options);
        Ok(Self {
            text_columns,
            annotations: reading.annotations,
            column_annotations: reading.column_annotations,
            label_column,
            notes,
            files: reading.files,
            ordered: reading.ordered,
            typed: reading.typed,
            names_columns: reading.names_columns,
            ..data.into()
        })
    }

    fn annotate(&mut self, file: &Path, options: &Options) -> Result<(), Error> {
        let matched = read_matched(file, options, self.labels(), &self.documents_of_segments())?;
        if self.is_from_texts {
            // What a file's name suggests gives way to what is stated.
            let is_stated = |name| matched.annotations.iter().any(|new| same_name(&new.name, name));
            let kept = self.annotations.iter().filter(|known| !is_stated(&known.name));
            self.annotations = kept.cloned().collect();
        }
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

pub(super) fn check_label_count(expected: usize, labels: &[String]) -> Result<(), Cause> {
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

fn data_of(content: Content, leaf_order: Option<Vec<usize>>) -> Result<Data, Cause> {
    Ok(match content {
        Content::Table { table, categories } => Data::Table { table, categories },
        Content::Distances { matrix, labels } => Data::Distances { matrix, labels },
        Content::Pairs { pairs, labels } => Data::Pairs { pairs, labels },
        Content::Words { labels, lists } => Data::Words { labels, lists },
        Content::Texts { .. } => unreachable!("texts have been counted"),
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
