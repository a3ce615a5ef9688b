//! From documents to a table of terms, with the options that choose among both.

use cladix_core::{Cells, Table};
use cladix_io::{Content, Options, arrange, same_name};
use cladix_text::{Terms, Weighting};

use super::Data;
use crate::Cause;

/// The terms of the `documents`, which are the items if the options turn the table.
pub fn data_of(
    mut labels: Vec<String>,
    mut documents: Vec<String>,
    terms: &Terms,
    options: &Options,
) -> Result<Data, Cause> {
    // A document that is dropped has no say in which terms are the most frequent.
    let mut to_drop = options.drop.clone();
    for name in &options.drop {
        let exact = labels.iter().position(|label| label == name);
        if let Some(at) = exact.or_else(|| labels.iter().position(|label| same_name(label, name))) {
            labels.remove(at);
            documents.remove(at);
            to_drop.retain(|other| other != name);
        }
    }
    let mut choice = Options {
        columns: options.columns.clone(),
        ignore: options.ignore.clone(),
        ..Options::default()
    };
    if options.transpose { &mut choice.ignore } else { &mut choice.drop }.extend(to_drop);
    let table = match choice.columns.len() + choice.ignore.len() {
        0 => arranged(terms.of_texts(&labels, &documents)?.table, &choice)?,
        _ => chosen_terms(&labels, &documents, terms, &choice)?,
    };
    Ok(match options.transpose {
        true => Data::Table { table: table.transposed(), categories: Vec::new() },
        false => Data::Terms { table, terms: terms.clone() },
    })
}

/// The `choice` is among all terms, and the most frequent are those of what it leaves.
fn chosen_terms(
    labels: &[String],
    documents: &[String],
    terms: &Terms,
    choice: &Options,
) -> Result<Table, Cause> {
    let all = Terms { most_frequent: None, ..terms.clone() }.of_texts(labels, documents)?.table;
    let width = all.columns().len();
    let mut table = arranged(all, choice)?;
    let are_listed = !choice.columns.is_empty() && table.columns().len() < width;
    let is_usual = terms.most_frequent == Terms::default().most_frequent;
    match terms.most_frequent.filter(|_| !(are_listed && is_usual)) {
        Some(0) => {
            return Err(
                cladix_text::Error::BadSetting(cladix_text::OutOfRange::MostFrequent).into()
            );
        }
        Some(most) if most < table.columns().len() => {
            table = table.select_columns(&Vec::from_iter(0..most))
        }
        _ => {}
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
