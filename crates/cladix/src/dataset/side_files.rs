//! Files that add to the main one.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use cladix_core::{Annotation, Values};
use cladix_io::{Options, composed};
use cladix_text::Vocabulary;

use crate::{Cause, Error};

/// The annotations in a table whose first column has some of these `labels`, in their order. A label
/// that it lacks gets gaps. The `options` count as for [`read_annotations`](cladix_io::read_annotations).
///
/// # Errors
/// The file cannot be read, repeats a label, or matches none.
pub fn read_annotations_for(
    path: &Path,
    options: &Options,
    labels: &[String],
) -> Result<Vec<Annotation>, Error> {
    Ok(read_matched(path, options, labels, &[])?.annotations)
}

/// The words of a file, between blanks or commas, for [`Terms::stop_words`](cladix_text::Terms).
///
/// # Errors
/// The file cannot be read.
pub fn read_stop_words(path: &Path, options: &Options) -> Result<Vec<String>, Error> {
    let text = cladix_io::read_lines(path, options)?.join(" ").replace(',', " ");
    Ok(text.split_whitespace().map(String::from).collect())
}

/// The terms of a file, for [`Terms::vocabulary`](cladix_text::Terms): words between blanks or commas, or
/// one n-gram on each line. A line that starts with `#` is a comment, as in stylo's word lists.
///
/// # Errors
/// The file cannot be read.
pub fn read_vocabulary(path: &Path, options: &Options) -> Result<Vocabulary, Error> {
    let mut lines = cladix_io::read_lines(path, options)?;
    lines.retain(|line| !line.starts_with('#'));
    Ok(Vocabulary::Listed(lines))
}

/// A side table in the order of the items.
pub struct Matched {
    pub annotations: Vec<Annotation>,
    /// The labels that it has no row for.
    pub lacking: Vec<String>,
}

/// A segment takes the row of its one of the `documents`, or else its own.
pub fn read_matched(
    path: &Path,
    options: &Options,
    labels: &[String],
    documents: &[String],
) -> Result<Matched, Error> {
    let (row_labels, annotations) = cladix_io::read_annotations(path, options)?;
    let mut keys = Cow::from(labels);
    if !documents.is_empty() {
        let known: HashSet<_> = row_labels.iter().map(|label| composed(label)).collect();
        let documents = documents.iter().map(|document| (document, composed(document)));
        let key = |(label, (document, composed_document)): (&String, (&String, Cow<str>))| {
            // "letter_1" may be the first segment of one document, and the whole of another.
            let is_own = known.contains(&composed(label)) && !known.contains(&composed_document);
            if is_own { label } else { document }.clone()
        };
        keys = labels.iter().zip(documents).map(key).collect();
    }
    matched(&keys, &row_labels, annotations).map_err(|cause| Error::in_file(cause, path))
}

fn matched(
    labels: &[String],
    row_labels: &[String],
    mut annotations: Vec<Annotation>,
) -> Result<Matched, Cause> {
    if labels == row_labels {
        return Ok(Matched { annotations, lacking: Vec::new() });
    }
    let mut row_of = HashMap::new();
    for (row, label) in row_labels.iter().enumerate() {
        if row_of.insert(composed(label), row).is_some() {
            return Err(Cause::RepeatedLabel(label.clone()));
        }
    }
    let mut lacking: Vec<_> =
        labels.iter().filter(|label| !row_of.contains_key(&composed(label))).cloned().collect();
    let lacks_all = lacking.len() == labels.len();
    lacking.dedup();
    if lacks_all {
        return Err(Cause::NoLabelMatches(lacking));
    }
    // One further row, of gaps, stands for every label that is lacking.
    let gap_row = row_labels.len();
    let rows: Vec<_> = labels
        .iter()
        .map(|label| row_of.get(&composed(label)).copied().unwrap_or(gap_row))
        .collect();
    for annotation in &mut annotations {
        match &mut annotation.values {
            Values::Categories(texts) => texts.push(None),
            Values::Numbers(numbers) => numbers.push(f64::NAN),
        }
        *annotation = annotation.select(&rows);
    }
    Ok(Matched { annotations, lacking })
}
