//! What becomes of a table's missing cells.

use cladix_core::{Cells, Labelled, Table};

use crate::census::Census;
use crate::{Changes, Error, Missing, Note, Roles, Share, Ways};

/// A choice about missing cells, with what it learnt from the table that it was fitted to.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gaps {
    action: Action,
    /// The largest share of its cells that a row may lack, if they stay.
    limit: f64,
    categories: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Action {
    Refuse,
    DropRows,
    /// These columns go, whether or not later rows have them.
    DropColumns(Vec<usize>),
    Keep,
    /// They take the value for their column, if it has one.
    Fill(Vec<Option<f64>>),
}

impl Gaps {
    pub fn fit(choice: Option<Missing>, limit: f64, cells: &Cells, roles: Roles) -> Self {
        let action = match choice {
            None => Action::Refuse,
            Some(Missing::DropRows) => Action::DropRows,
            Some(Missing::DropColumns) => Action::DropColumns(
                Census::of(cells).map_or_else(Vec::new, |census| census.split_columns().1),
            ),
            Some(Missing::Pairwise) => Action::Keep,
            Some(Missing::Mean) => Action::Fill(column_means(cells, roles)),
        };
        Self { action, limit, categories: roles.categories.to_vec() }
    }

    /// After an error the table is as it was.
    pub fn apply(&self, table: &mut Table) -> Result<Changes, Error> {
        let census = Census::of(table.cells());
        let ways = census.as_ref().map(|census| self.ways(census)).unwrap_or_default();
        match (&self.action, census) {
            (Action::DropColumns(dropped), census) => drop_columns(table, dropped, census, ways),
            (_, None) => Ok(Changes::default()),
            (Action::Refuse, Some(census)) => {
                check_no_empty_row(&census)?;
                Err(refusal(&census, ways))
            }
            (Action::DropRows, Some(census)) => drop_rows(table, &census, ways),
            (Action::Keep, Some(census)) => keep(&census, self.limit),
            (Action::Fill(values), Some(census)) => fill(table, values, &census, ways),
        }
    }

    /// With the number of columns that are no longer expected.
    pub fn without_dropped_columns(&self) -> (Self, usize) {
        let Action::DropColumns(dropped) = &self.action else { return (self.clone(), 0) };
        let place = |&column: &usize| Some(column - dropped.binary_search(&column).err()?);
        let categories = self.categories.iter().filter_map(place).collect();
        (Self { action: Action::DropColumns(Vec::new()), categories, ..*self }, dropped.len())
    }

    pub fn dropping_rows(self) -> Self {
        Self { action: Action::DropRows, ..self }
    }

    fn ways(&self, census: &Census) -> Ways {
        let height = census.in_row.len();
        let suits = |choice: &Missing| match choice {
            Missing::Pairwise => census.row_lacking_over(self.limit).is_none(),
            Missing::DropRows => census.in_row.contains(&0),
            Missing::DropColumns => census.in_column.contains(&0),
            Missing::Mean => {
                !census.in_column.contains(&height) && check_no_empty_row(census).is_ok()
            }
        };
        let mut choices = vec![Missing::Pairwise, Missing::DropRows, Missing::DropColumns];
        let lacks_some = |&column: &usize| census.in_column.get(column) > Some(&0);
        if !self.categories.iter().any(lacks_some) {
            choices.push(Missing::Mean);
        }
        let (working, overtaxed) = choices.into_iter().partition(suits);
        Ways { working, overtaxed }
    }
}

/// Categories have no mean, and neither has a column without values.
fn column_means(cells: &Cells, roles: Roles) -> Vec<Option<f64>> {
    let (height, width) = cells.shape();
    let weight = |row: usize| roles.row_weights.map_or(1.0, |weights| weights[row]);
    let mut known = vec![(0..height).map(weight).sum::<f64>(); width];
    let mut gaps = vec![0; width];
    cells.for_each(|row, column, cell| {
        if cell.is_nan() {
            known[column] -= weight(row);
            gaps[column] += 1;
        }
    });
    let mut means = vec![0.0; width];
    cells.for_each(|row, column, cell| {
        if !cell.is_nan() {
            // Dividing first keeps the sum in range.
            means[column] += cell / (known[column] / weight(row));
        }
    });
    let has_mean = |column: usize| gaps[column] < height && !roles.categories.contains(&column);
    (0..width).map(|column| has_mean(column).then_some(means[column])).collect()
}

fn with_gaps(gaps: &[usize]) -> Share {
    Share { some: gaps.iter().filter(|&&count| count > 0).count(), all: gaps.len() }
}

/// A heading or a footnote among the rows must not become an item in the middle of the data.
fn check_no_empty_row(census: &Census) -> Result<(), Error> {
    let rows = with_gaps(&census.in_row);
    match census.empty_row() {
        Some(row) if rows.some < rows.all => Err(Error::EmptyRow { row, rows }),
        _ => Ok(()),
    }
}

fn refusal(census: &Census, ways: Ways) -> Error {
    let (row, column) = census.first;
    Error::MissingCell {
        row,
        column,
        total: census.total(),
        rows: with_gaps(&census.in_row),
        columns: with_gaps(&census.in_column),
        ways,
    }
}

fn drop_rows(table: &mut Table, census: &Census, ways: Ways) -> Result<Changes, Error> {
    let (kept, dropped) = census.split_rows();
    if kept.is_empty() {
        return Err(Error::NoWholeRow(ways));
    }
    let note = Labelled::new(Note::DroppedRows(dropped), table.labels(), &[]);
    *table = table.select_rows(&kept);
    Ok(Changes { kept_rows: Some(kept), notes: vec![note], ..Changes::default() })
}

/// `dropped` is ascending.
fn drop_columns(
    table: &mut Table,
    dropped: &[usize],
    census: Option<Census>,
    ways: Ways,
) -> Result<Changes, Error> {
    let is_kept = |column: &usize| dropped.binary_search(column).is_err();
    if let Some(census) = census
        && let Some(column) = census.split_columns().1.into_iter().find(is_kept)
    {
        let cells = table.cells().select_columns(&[column]);
        let (row, _) = Census::of(&cells).expect("the column has a gap").first;
        return Err(Error::NewGap { row, column });
    }
    if dropped.is_empty() {
        return Ok(Changes::default());
    }
    let (kept, dropped): (Vec<_>, Vec<_>) = (0..table.columns().len()).partition(is_kept);
    if kept.is_empty() {
        return Err(Error::NoWholeColumn(ways));
    }
    let names = dropped.iter().map(|&column| table.columns()[column].clone()).collect();
    *table = table.select_columns(&kept);
    Ok(Changes { kept_columns: Some(kept), ..noting(Note::DroppedColumns(names)) })
}

fn keep(census: &Census, limit: f64) -> Result<Changes, Error> {
    if let Some(row) = census.row_lacking_over(limit) {
        let cells = Share { some: census.in_row[row], all: census.in_column.len() };
        let some_are_whole = census.in_row.contains(&0);
        return Err(Error::TooEmpty { row, cells, limit, some_are_whole });
    }
    Ok(Changes { has_gaps: true, ..noting(Note::KeptGaps(census.total())) })
}

fn fill(
    table: &mut Table,
    values: &[Option<f64>],
    census: &Census,
    ways: Ways,
) -> Result<Changes, Error> {
    check_no_empty_row(census)?;
    let mut fillings = Vec::new();
    for column in census.split_columns().1 {
        let Some(&Some(value)) = values.get(column) else {
            return Err(Error::NoMean { column, ways });
        };
        fillings.push((column, value));
    }
    let mut cells = table.dense_mut()?;
    for (column, value) in fillings {
        cells.column_mut(column).mapv_inplace(|cell| if cell.is_nan() { value } else { cell });
    }
    Ok(noting(Note::FilledGaps(census.total())))
}

fn noting(note: Note) -> Changes {
    let mut changes = Changes::default();
    changes.note(note);
    changes
}
