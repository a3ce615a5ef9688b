//! Tables that hold nothing but numbers, from NPY or Matrix Market.

use cladix_core::{Annotation, Table, Values};

use crate::{Content, Error, Options, Reading, columns};

/// Applies the options to such a table.
pub fn from_numbers(mut table: Table, options: &Options) -> Result<Reading, Error> {
    if options.transpose {
        table = table.transposed();
    }
    let asked = columns::asked(table.columns(), options)?;
    let label = columns::label(table.columns(), options)?.flatten();
    let annotation = |column: usize| {
        let values = table.cells().select_columns(&[column]).dense()?.iter().copied().collect();
        Ok::<_, Error>(Annotation {
            name: table.columns()[column].clone(),
            values: Values::Numbers(values),
        })
    };
    let named = columns::annotations(table.columns(), options);
    let annotations = named.map(annotation).collect::<Result<_, _>>()?;
    let labels = label.map(annotation).transpose()?;
    let used: Vec<_> =
        (0..asked.len()).filter(|&at| asked[at].may_cluster() && Some(at) != label).collect();
    if used.len() < asked.len() {
        table = table.select_columns(&used);
    }
    if let Some(labels) = &labels {
        table.set_labels(labels.texts().into_iter().map(Option::unwrap_or_default).collect())?;
    }
    let label_column = labels.map(|labels| labels.name);
    Ok(Reading {
        annotations,
        label_column,
        ..Content::Table { table, categories: Vec::new() }.into()
    })
}
