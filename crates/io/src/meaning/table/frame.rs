//! Tables that hold nothing but numbers: arrays, counts of terms, and what was listed cell by cell.

use cladix_core::{Annotation, Cells, Table, Values, numbered};
use ndarray::aview1;

use super::levels;
use crate::cells::markers::Markers;
use crate::directory::Directory;
use crate::formats::array::{Array, Axis, Numbers};
use crate::meaning::choice::{self, Choice, Scale, Use};
use crate::{Content, Error, Misfit, Note, Options, Reading};

/// Applies the options that turn a table and choose among its rows and columns, as [`read`](crate::read)
/// does, to one that was made in another way. It takes time linear in its size.
///
/// ```
/// use cladix_io::{Content, Options, Table, arrange};
///
/// let table = Table::new(ndarray::array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], None, None)?;
/// let options = Options { columns: vec!["2..3".into()], drop: vec!["1".into()], ..Options::default() };
/// let Content::Table { table, .. } = arrange(table, &options)?.content else { unreachable!() };
/// assert_eq!(table.cells().dense()?, ndarray::array![[5.0, 6.0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// An option names what the table does not have.
pub fn arrange(table: Table, options: &Options) -> Result<Reading, Error> {
    let (cells, labels, columns) = table.into_parts();
    read(
        Array { numbers: Numbers::Dense(cells), rows: labels.into(), columns: columns.into() },
        options,
    )
}

pub fn read(array: Array, options: &Options) -> Result<Reading, Error> {
    let cells = cells_of(array.numbers, options)?;
    let (items, mut features) =
        if options.transpose { (array.columns, array.rows) } else { (array.rows, array.columns) };
    let (height, width) = cells.shape();
    let names_columns = features.names.is_some();
    let mut names = features.names.take().unwrap_or_else(|| numbered(width));
    let choice = Choice::of(&names, options)?;
    let label = choice::label(&Directory::of_columns(&names), options)?;
    let column = |at: usize| {
        let values = cells.select_columns(&[at]).dense()?.iter().copied().collect();
        Ok::<_, Error>(Annotation { name: names[at].clone(), values: Values::Numbers(values) })
    };
    let own_labels = match label {
        Some(Some(at)) => {
            Some(column(at)?.texts().into_iter().map(Option::unwrap_or_default).collect())
        }
        Some(None) => None,
        None => items.names.clone(),
    };
    let label = label.flatten();

    let rows = choice.rows(own_labels.as_deref().unwrap_or_default(), height, &names)?;
    let mut notes = Vec::new();
    let mut kept = rows.kept;
    if !rows.are_chosen {
        let labels = items.names.as_deref().unwrap_or_default();
        leave_out_strangers(&mut kept, &items, labels, &mut notes);
    }
    let labels = kept_labels(&mut kept, own_labels, options)?;
    let is_used = |&at: &usize| choice.columns[at].may_cluster() && Some(at) != label;
    let mut used: Vec<_> = choice.in_order().filter(is_used).collect();
    if choice.columns.iter().all(|asked| asked.usage != Use::Cluster) {
        leave_out_strangers(&mut used, &features, &names, &mut notes);
    }
    if used.is_empty() {
        return Err(Misfit::NothingLeft.into());
    }

    let mut annotations = items.annotations;
    for (at, asked) in choice.columns.iter().enumerate() {
        if asked.is_shown || asked.scale.is_some() {
            annotations.push(column(at)?);
        }
    }
    let is_whole = kept.len() == height && used.iter().copied().eq(0..width);
    let cells = if is_whole { cells } else { cells.select(&kept, &used) };
    let ordered = choice.ordered(&used, &names, options);
    let used_names = used.iter().map(|&at| std::mem::take(&mut names[at])).collect();
    let mut table = Table::new(cells, Some(labels), Some(used_names))?;
    let scales = used.iter().map(|&at| choice.columns[at].scale);
    let categories = encode(&mut table, scales, options)?;
    Ok(Reading {
        annotations: annotations.iter().map(|annotation| annotation.select(&kept)).collect(),
        column_annotations: features
            .annotations
            .iter()
            .map(|annotation| annotation.select(&used))
            .collect(),
        label_column: label.map(|at| names[at].clone()),
        names_columns,
        ordered,
        notes,
        ..Content::Table { table, categories }.into()
    })
}

/// The cells with the items in rows, and with NaN for the markers.
fn cells_of(numbers: Numbers, options: &Options) -> Result<Cells, Error> {
    let cells = numbers.into_cells(options.transpose);
    // Sparse cells have no way to skip a gap.
    let has_sparse_gaps = match &cells {
        #[cfg(feature = "sparse")]
        Cells::Sparse(cells) => cells.data().iter().any(|value| value.is_nan()),
        _ => false,
    };
    let markers = Markers::of(options);
    if markers.numbers.is_empty() && !has_sparse_gaps {
        return Ok(cells);
    }
    let mut dense = cells.into_dense()?;
    markers.blank(&mut dense);
    Ok(dense.into())
}

fn leave_out_strangers(
    kept: &mut Vec<usize>,
    axis: &Axis,
    names: &[String],
    notes: &mut Vec<Note>,
) {
    let is_stranger = |at: &usize| axis.strangers.binary_search(at).is_ok();
    let left_out: Vec<_> =
        kept.iter().filter(|at| is_stranger(at)).map(|&at| names[at].clone()).collect();
    if !left_out.is_empty() {
        kept.retain(|at| !is_stranger(at));
        notes.push(Note::OtherFeatures(left_out));
    }
}

/// The labels of the `kept` rows, after those that are to be dropped are taken from both.
fn kept_labels(
    kept: &mut Vec<usize>,
    own: Option<Vec<String>>,
    options: &Options,
) -> Result<Vec<String>, Error> {
    let labels = match (choice::given_labels(kept.len(), options)?, own) {
        (Some(given), _) => given,
        (None, Some(mut own)) => kept.iter().map(|&row| std::mem::take(&mut own[row])).collect(),
        (None, None) => kept.iter().map(|row| (row + 1).to_string()).collect(),
    };
    let dropped = choice::dropped(&labels, options)?;
    let rows = kept.drain(..).zip(labels).enumerate();
    let rest: (Vec<_>, _) =
        rows.filter(|(at, _)| dropped.binary_search(at).is_err()).map(|(_, row)| row).unzip();
    *kept = rest.0;
    Ok(rest.1)
}

/// Puts codes or ranks in the columns that have one of the `scales`, and lists those with codes.
fn encode(
    table: &mut Table,
    scales: impl Iterator<Item = Option<Scale>>,
    options: &Options,
) -> Result<Vec<usize>, Error> {
    let mut categories = Vec::new();
    for (column, scale) in scales.enumerate() {
        let Some(scale) = scale else { continue };
        let name = table.columns()[column].clone();
        let mut cells = table.dense_mut()?;
        let level = |cell: &f64| (!cell.is_nan()).then(|| cell.to_string());
        let levels = cells.column(column).iter().map(level).collect();
        let numbers = match scale {
            Scale::Factor => levels::codes(&levels),
            Scale::Ordered(at) => levels::ranks(&levels, &name, &options.ordered[at])?,
        };
        cells.column_mut(column).assign(&aview1(&numbers));
        categories.extend((scale == Scale::Factor).then_some(column));
    }
    Ok(categories)
}
