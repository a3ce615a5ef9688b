//! From pairs of labels to a graph of the items.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use cladix_io::{LabelPairs, Options, composed, read_label_pairs};
use cladix_linkage::Graph;

use super::{Error, Note};
use crate::Cause;

/// A file with so many further columns, and about as many as rows, is a matrix.
const FEWEST_FURTHER_FOR_MATRIX: usize = 2;

/// The graph of the items with these `labels` that a file of pairs gives.
pub fn graph_in_file(path: &Path, labels: &[String]) -> Result<(Graph, Vec<Note>), crate::Error> {
    if let Some(word) = path.to_str().filter(|text| is_a_word(text) && !path.exists()) {
        return Err(Cause::from(Error::UnknownConnect(word.into())).into());
    }
    let LabelPairs { pairs, further_columns } = read_label_pairs(path, &Options::default())?;
    let is_matrix = further_columns >= FEWEST_FURTHER_FOR_MATRIX
        && pairs.len().abs_diff(further_columns + 2) <= 1;
    if pairs.is_empty() || is_matrix {
        return Err(crate::Error::in_file(Error::NotPairs, path));
    }
    let is_label = |cell: &String| labels.iter().any(|label| composed(label) == **cell);
    let has_header = pairs.len() > 1 && !pairs[0].iter().any(is_label);
    let found = graph_of(&pairs[usize::from(has_header)..], labels);
    let (graph, mut notes) = found.map_err(|cause| crate::Error::in_file(cause, path))?;
    notes.extend((further_columns > 0).then_some(Note::FurtherColumns(further_columns)));
    Ok((graph, notes))
}

/// Whether `text` is more like a misspelt keyword than a path, or the dash of standard input.
fn is_a_word(text: &str) -> bool {
    text != "-" && !text.contains(['.', '/', '\\'])
}

/// The graph of the items with these `labels`. A pair with another label is left out, with a note.
pub fn graph_of(pairs: &[[String; 2]], labels: &[String]) -> Result<(Graph, Vec<Note>), Cause> {
    // A label that several rows have names none.
    let mut row_of = HashMap::with_capacity(labels.len());
    for (row, label) in labels.iter().enumerate() {
        row_of.entry(composed(label)).and_modify(|row| *row = None).or_insert(Some(row));
    }
    let mut edges = Vec::with_capacity(pairs.len());
    let mut unknown = BTreeSet::new();
    for pair in pairs {
        let mut ends = [None; 2];
        for (end, label) in ends.iter_mut().zip(pair) {
            match row_of.get(&composed(label)) {
                Some(None) => return Err(Cause::RepeatedLabel(label.clone())),
                Some(&row) => *end = row,
                None => drop(unknown.insert(label)),
            }
        }
        if let [Some(a), Some(b)] = ends {
            edges.push([a, b]);
        }
    }
    if unknown.contains(&"0".to_owned())
        && labels.iter().all(|label| label.parse::<usize>().is_ok())
    {
        return Err(Error::CountsFromZero.into());
    }
    if edges.is_empty() && !pairs.is_empty() {
        return Err(Error::NoPairMatches { first: pairs[0].clone(), labels: labels.into() }.into());
    }
    let left_out = pairs.len() - edges.len();
    let note =
        Note::UnknownNeighbours { pairs: left_out, labels: unknown.into_iter().cloned().collect() };
    Ok((Graph::new(labels.len(), edges)?, Vec::from_iter((left_out > 0).then_some(note))))
}
