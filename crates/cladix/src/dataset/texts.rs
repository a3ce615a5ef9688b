//! From documents to a table of terms, with the options that choose among both.

use std::path::Path;

use cladix_core::{Annotation, Cells, Table, Values};
use cladix_io::{Content, Kind, Options, arrange, document_label, names_a_document, same_name};
use cladix_text::{TermTable, Terms, Weighting};

use super::read::check_label_count;
use super::{Data, Dataset, Input};
use crate::shown::picked;
use crate::{Cause, Note};

/// The annotation that says which document a segment is from.
const DOCUMENT: &str = "document";

/// Documents, and what is known about each.
pub struct Texts {
    pub labels: Vec<String>,
    pub documents: Vec<String>,
    pub annotations: Vec<Annotation>,
}

/// What the lines of a file of text are.
pub enum Lines {
    /// Each is a document.
    Documents,
    /// They are one document, with this label.
    OneText(String),
    /// Each is a document, unless none of them holds a segment.
    Either(String),
}

impl Lines {
    /// A file that is to be segmented is text, whether or not the `options` say so.
    pub fn of(path: &Path, options: &mut Options, input: &Input) -> Self {
        let is_file = path.is_file() || path == "-";
        let is_segmented = input.terms.segment.is_some();
        if !is_file || !(is_segmented || input.is_one_text) {
            return Self::Documents;
        }
        let name = path.file_name().filter(|_| path != "-").unwrap_or("text".as_ref());
        let label = document_label(&name.to_string_lossy()).to_owned();
        if options.kind.is_some() || !names_a_document(path) {
            return Self::Either(label);
        }
        options.kind = Some(Kind::Texts);
        Self::OneText(label)
    }
}

impl Texts {
    /// The terms of the documents, which are the items if the options turn the table.
    pub fn counted(self, terms: &Terms, options: &Options, lines: Lines) -> Result<Dataset, Cause> {
        let as_one = |label| Self {
            labels: vec![label],
            documents: vec![self.documents.join("\n")],
            annotations: Vec::new(),
        };
        match lines {
            Lines::Documents => self.count(terms, options),
            Lines::OneText(label) => as_one(label).count(terms, options),
            Lines::Either(label) => match self.count(terms, options) {
                Err(Cause::Text(cladix_text::Error::ShortDocument(_))) => {
                    as_one(label).count(terms, options)
                }
                counted => counted,
            },
        }
    }

    fn count(&self, terms: &Terms, options: &Options) -> Result<Dataset, Cause> {
        let labels = options.labels.as_ref().unwrap_or(&self.labels);
        check_label_count(self.documents.len(), labels)?;
        // A document that is dropped has no say in which terms are the most frequent.
        let (kept, to_drop) = without_dropped(labels, &options.drop);
        let mut choice = Options {
            columns: options.columns.clone(),
            ignore: options.ignore.clone(),
            ..Options::default()
        };
        if options.transpose { &mut choice.ignore } else { &mut choice.drop }.extend(to_drop);
        let documents: Vec<_> = kept.iter().map(|&at| self.documents[at].as_str()).collect();
        let counted = chosen_terms(&picked(labels, &kept), &documents, terms, &choice)?;
        let origins: Vec<_> = counted.documents.iter().map(|&at| kept[at]).collect();

        let mut annotations: Vec<_> =
            self.annotations.iter().map(|of| of.select(&origins)).collect();
        if terms.segment.is_some() {
            let documents = picked(labels, &origins).into_iter().map(Some).collect();
            let values = Values::Categories(documents);
            annotations.push(Annotation { name: DOCUMENT.into(), values });
        }
        let short = Vec::from_iter(counted.too_short.iter().map(|&at| labels[kept[at]].clone()));
        let words = terms.segment.filter(|_| !short.is_empty());
        let notes =
            Vec::from_iter(words.map(|words| Note::ShortDocuments { labels: short, words }));
        Ok(match options.transpose {
            true => Dataset {
                column_annotations: annotations,
                notes,
                ..counted.table.transposed().into()
            },
            false => Dataset {
                annotations,
                notes,
                ..Data::Terms { table: counted.table, terms: terms.clone() }.into()
            },
        })
    }
}

impl Dataset {
    /// The label of each item's document, if the items are segments.
    pub(super) fn documents_of_segments(&self) -> Vec<String> {
        let documents = self.annotations.iter().find(|annotation| annotation.name == DOCUMENT);
        let documents = documents.filter(|_| self.is_from_texts).map(Annotation::texts);
        documents.into_iter().flatten().flatten().collect()
    }
}

/// The documents whose `labels` are not to be dropped, and the names to `drop` that are of none.
fn without_dropped(labels: &[String], drop: &[String]) -> (Vec<usize>, Vec<String>) {
    let mut kept: Vec<_> = (0..labels.len()).collect();
    let mut others = drop.to_vec();
    for name in drop {
        let exact = kept.iter().position(|&at| labels[at] == *name);
        if let Some(at) = exact.or_else(|| kept.iter().position(|&at| same_name(&labels[at], name)))
        {
            kept.remove(at);
            others.retain(|other| other != name);
        }
    }
    (kept, others)
}

/// A `choice` of columns is among all terms, and the most frequent are those of what it leaves.
fn chosen_terms(
    labels: &[String],
    documents: &[&str],
    terms: &Terms,
    choice: &Options,
) -> Result<TermTable, Cause> {
    let chooses_columns = choice.columns.len() + choice.ignore.len() > 0;
    let most_frequent = terms.most_frequent.filter(|&most| most == 0 || !chooses_columns);
    let mut counted = Terms { most_frequent, ..terms.clone() }.of_texts(labels, documents)?;
    let width = counted.table.columns().len();
    let rows = counted.table.labels().to_vec();
    counted.table = arranged(counted.table, choice)?;
    let mut left = counted.table.labels().iter().peekable();
    let mut is_left = rows.iter().map(|label| left.next_if(|&next| next == label).is_some());
    counted.documents.retain(|_| is_left.next() == Some(true));
    if chooses_columns {
        let are_listed = !choice.columns.is_empty() && counted.table.columns().len() < width;
        counted.table = most_frequent_of(counted.table, terms, are_listed)?;
    }
    Ok(counted)
}

/// Terms that `are_listed` all stay, unless another number is asked than the usual one.
fn most_frequent_of(mut table: Table, terms: &Terms, are_listed: bool) -> Result<Table, Cause> {
    let is_usual = terms.most_frequent == Terms::default().most_frequent;
    let keeps_all = terms.vocabulary.is_some() || are_listed && is_usual;
    if let Some(most) =
        terms.most_frequent.filter(|&most| !keeps_all && most < table.columns().len())
    {
        table = table.select_columns(&Vec::from_iter(0..most));
    }
    if terms.weighting == Weighting::TfIdf { in_unit_rows(table) } else { Ok(table) }
}

fn arranged(table: Table, choice: &Options) -> Result<Table, Cause> {
    match arrange(table, choice)?.content {
        Content::Table { table, .. } => Ok(table),
        _ => unreachable!("a table stays one"),
    }
}

fn in_unit_rows(table: Table) -> Result<Table, Cause> {
    let (mut cells, labels, columns) = table.into_parts();
    let Cells::Sparse(rows) = &mut cells else { unreachable!("terms are counted sparsely") };
    for mut row in rows.outer_iterator_mut() {
        let length = row.l2_norm();
        row.map_inplace(|cell| cell / length);
    }
    Ok(Table::new(cells, Some(labels), Some(columns))?)
}
