//! Transforms that have been fitted to a table.

use cladix_core::memory::{room, zeros};
use cladix_core::simd::largest;
use cladix_core::sprs::CsMat;
use cladix_core::{Cells, Float, Labelled, Table, vectorized};
use ndarray::{Array2, Axis};

use super::Transform;
use super::logarithms;
use super::ranks::Ranks;
use super::rows::{self, Found, Row};
use crate::preparation::take;
use crate::spread::Spread;
use crate::{Error, Note};

/// Transforms in their order, with what they learnt of the columns.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Transforms {
    steps: Vec<Step>,
    /// The columns that hold codes or ranks, and stay as they are.
    spared: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Step {
    transform: Transform,
    learnt: Learnt,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Learnt {
    Nothing,
    Means(Vec<f64>),
    Ranks(Vec<Ranks>),
}

impl Transforms {
    /// Fits each of the `transforms` to what those before it leave of `table`, and applies it. If there
    /// are any, it also returns the cells as they were.
    pub fn fit(
        transforms: &[Transform],
        table: &mut Table,
        spared: Vec<usize>,
        row_weights: Option<&[f64]>,
        notes: &mut Vec<Labelled<Note>>,
    ) -> Result<(Self, Option<Cells>), Error> {
        let Some(&first) = transforms.first() else {
            return Ok((Self { steps: Vec::new(), spared }, None));
        };
        // The first step copies cells while it has them in the cache, if it sees them as they are stored.
        let blank = if spared.is_empty() { blank_copy(table.cells(), first)? } else { None };
        let is_blank = blank.is_some();
        let mut original = blank.unwrap_or_else(|| table.cells().clone());
        let mut copy = is_blank.then(|| rows::stored(&mut original));
        let mut steps = Vec::new();
        run(transforms, table, &spared, notes, |at, cells| {
            steps.push(Step::fit(transforms[at], cells, row_weights)?);
            steps[at].apply(cells, copy.take())
        })?;
        Ok((Self { steps, spared }, Some(original)))
    }

    pub fn apply(&self, table: &mut Table, notes: &mut Vec<Labelled<Note>>) -> Result<(), Error> {
        let transforms: Vec<_> = self.steps.iter().map(|step| step.transform).collect();
        run(&transforms, table, &self.spared, notes, |at, cells| self.steps[at].apply(cells, None))
    }
}

/// Zeros in the places of the stored `cells`, unless `transform` may store them in another way.
fn blank_copy(cells: &Cells, transform: Transform) -> Result<Option<Cells>, Error> {
    Ok(match cells {
        Cells::Dense(cells) if cells.is_standard_layout() => {
            let blank = Array2::from_shape_vec(cells.dim(), zeros(cells.len() as u128)?);
            Some(blank.expect("the length fits").into())
        }
        Cells::Sparse(rows) if transform.keeps_zeros() && transform != Transform::Rank => {
            let mut columns = room(rows.nnz());
            columns.extend_from_slice(rows.indices());
            let starts = rows.proper_indptr().into_owned();
            Some(CsMat::new(rows.shape(), starts, columns, zeros(rows.nnz() as u128)?).into())
        }
        _ => None,
    })
}

/// Has `take_step` take each of the `transforms` on the columns that are not `spared`. It returns the
/// rows that have no total.
fn run(
    transforms: &[Transform],
    table: &mut Table,
    spared: &[usize],
    notes: &mut Vec<Labelled<Note>>,
    mut take_step: impl FnMut(usize, &mut Cells) -> Result<Vec<usize>, Error>,
) -> Result<(), Error> {
    if transforms.is_empty() {
        return Ok(());
    }
    let numbers: Vec<_> = (0..table.columns().len()).filter(|at| !spared.contains(at)).collect();
    let mut empty = Vec::new();
    let mut take_all = |cells: &mut Cells| {
        for step in 0..transforms.len() {
            let found = take_step(step, cells);
            empty.extend(found.map_err(|error| error.at_step(transforms, step, &numbers))?);
        }
        Ok(())
    };
    change_cells(table, |cells| {
        if spared.is_empty() { take_all(cells) } else { in_columns(cells, &numbers, take_all) }
    })?;
    empty.sort_unstable();
    empty.dedup();
    if !empty.is_empty() {
        notes.push(Labelled::new(Note::EmptyRows(empty), table.labels(), &[]));
    }
    Ok(())
}

/// Lends the cells of `table`, whose shape must stay.
fn change_cells<R>(table: &mut Table, change: impl FnOnce(&mut Cells) -> R) -> R {
    let (mut cells, labels, columns) = take(table).into_parts();
    let result = change(&mut cells);
    *table = Table::new(cells, Some(labels), Some(columns)).expect("the shape is the same");
    result
}

fn in_columns(
    cells: &mut Cells,
    columns: &[usize],
    change: impl FnOnce(&mut Cells) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut part = cells.select_columns(columns);
    change(&mut part)?;
    let mut whole = cells.dense()?.into_owned();
    for (&column, changed) in columns.iter().zip(part.dense()?.axis_iter(Axis(1))) {
        whole.column_mut(column).assign(&changed);
    }
    *cells = whole.into();
    Ok(())
}

impl Step {
    fn fit(
        transform: Transform,
        cells: &mut Cells,
        row_weights: Option<&[f64]>,
    ) -> Result<Self, Error> {
        let learnt = match transform {
            Transform::Centre => {
                Learnt::Means(Spread::of(cells, row_weights).iter().map(Spread::centre).collect())
            }
            Transform::Rank => {
                if matches!(cells, Cells::Sparse(rows) if rows.data().iter().any(|&x| x < 0.0)) {
                    write_out(cells)?;
                }
                Learnt::Ranks(Ranks::of_columns(cells, row_weights))
            }
            _ => Learnt::Nothing,
        };
        Ok(Self { transform, learnt })
    }

    /// Returns the rows that have no total. A `copy` gets the stored cells as they were.
    fn apply(&self, cells: &mut Cells, copy: Option<&mut [f64]>) -> Result<Vec<usize>, Error> {
        let (width, keeps_zeros) = match &self.learnt {
            Learnt::Nothing => (cells.shape().1, self.transform.keeps_zeros()),
            Learnt::Means(means) => (means.len(), false),
            Learnt::Ranks(ranks) => (ranks.len(), ranks.iter().all(|ranks| ranks.keeps_zero)),
        };
        cladix_core::Error::check_count("columns to transform", width, cells.shape().1)?;
        if !matches!(cells, Cells::Sparse(_)) || !keeps_zeros {
            self.check_zeros(cells)?;
            write_out(cells)?;
        }
        match (&self.learnt, self.transform) {
            (Learnt::Ranks(ranks), _) if matches!(cells, Cells::Dense(_)) => {
                self.by_runs(cells, copy, |_| ())?;
                Ranks::apply_to_dense(ranks, rows::stored(cells));
                Ok(Vec::new())
            }
            (Learnt::Nothing, transform) if !transform.is_by_row() => {
                self.by_runs(cells, copy, |run| change_cells_alone(transform, run))?;
                Ok(Vec::new())
            }
            _ => self.by_rows(cells, copy),
        }
    }

    fn by_runs(
        &self,
        cells: &mut Cells,
        copy: Option<&mut [f64]>,
        change: impl Fn(&mut [f64]) + Sync,
    ) -> Result<(), Error> {
        rows::for_each_run(cells, copy, self.refuses(), change).map_err(|at| {
            let (row, column, value) = rows::locate(cells, at);
            self.refusal(row, column, value)
        })
    }

    fn by_rows(&self, cells: &mut Cells, copy: Option<&mut [f64]>) -> Result<Vec<usize>, Error> {
        rows::for_each(cells, copy, |mut row| {
            if let Some(at) = rows::first_bad(row.cells, self.refuses()) {
                return Err(self.refusal(row.number, row.column(at), row.cells[at]));
            }
            match &self.learnt {
                Learnt::Nothing => return Ok(vectorized!(|_| change_row(self.transform, row))),
                Learnt::Means(means) => row.change_by_column(|column, cell| cell - means[column]),
                Learnt::Ranks(ranks) => row.change_by_column(|at, cell| ranks[at].rank(cell)),
            }
            Ok(Found::Usual)
        })
    }

    /// Refuses a zero that is not stored, before the cells are written out in vain.
    fn check_zeros(&self, cells: &Cells) -> Result<(), Error> {
        let Cells::Sparse(rows) = cells else { return Ok(()) };
        let mut numbered = rows.outer_iterator().enumerate();
        match numbered.find(|(_, cells)| cells.nnz() < rows.cols()) {
            Some((row, cells)) if self.transform.least_taken() > 0.0 => {
                let is_stored = |&(place, column): &(usize, &usize)| place == *column;
                let column = cells.indices().iter().enumerate().take_while(is_stored).count();
                Err(self.refusal(row, column, 0.0))
            }
            _ => Ok(()),
        }
    }

    /// The test for a cell that the transform has no value for.
    fn refuses(&self) -> impl Fn(f64) -> bool + Sync + use<> {
        let least = self.transform.least_taken();
        move |cell| (cell < least) | (cell > f64::MAX)
    }

    fn refusal(&self, row: usize, column: usize, value: f64) -> Error {
        match value.is_infinite() {
            true => Error::NotFinite { row, column },
            false => {
                Error::OutOfDomain { row, column, value, transforms: vec![self.transform], step: 0 }
            }
        }
    }
}

fn write_out(cells: &mut Cells) -> Result<(), Error> {
    if !matches!(cells, Cells::Dense(dense) if dense.is_standard_layout()) {
        *cells = cells.dense()?.into_owned().into();
    }
    Ok(())
}

/// Applies a `transform` that needs nothing but the cell.
fn change_cells_alone(transform: Transform, cells: &mut [f64]) {
    match transform {
        Transform::Log => logarithms::ln(cells),
        Transform::Log2 => logarithms::log2(cells),
        Transform::Log10 => logarithms::log10(cells),
        Transform::Log1p => logarithms::ln_1p(cells),
        Transform::Sqrt => vectorized!(|_| for cell in cells {
            *cell = cell.sqrt();
        }),
        Transform::Add(amount) => {
            for cell in cells {
                *cell += amount;
            }
        }
        _ => {}
    }
}

/// Applies a `transform` that goes by row.
#[inline(always)]
fn change_row(transform: Transform, mut row: Row) -> Found {
    match transform {
        Transform::Total(sum) => {
            return divide(row, |cell| cell, |total| total, |share| share * sum);
        }
        Transform::Hellinger => return divide(row, |cell| cell, |total| total, f64::sqrt),
        Transform::Chord => return divide(row, |cell| cell * cell, f64::sqrt, |share| share),
        Transform::Clr => {
            logarithms::ln(row.cells);
            let mean = row.sum(|cell| cell) / row.sum(|_| 1.0);
            row.change(|cell| cell - mean);
        }
        _ => {}
    }
    Found::Usual
}

/// Divides a row by its `size`, which follows from the sum of a `term` of each cell, and has `finish`
/// change the quotients.
#[inline(always)]
fn divide(
    mut row: Row,
    term: impl Fn(f64) -> f64,
    size: impl Fn(f64) -> f64,
    finish: impl Fn(f64) -> f64,
) -> Found {
    // A power of two keeps the sum in range, and changes no digit.
    let factor = largest(row.cells).factor_towards(0);
    let size = size(row.sum(|cell| term(cell * factor)));
    if size == 0.0 {
        return Found::Empty;
    }
    row.change(|cell| finish(cell * factor / size));
    Found::Usual
}
