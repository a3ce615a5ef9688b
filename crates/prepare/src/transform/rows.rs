//! Changing the stored cells of a table row by row, on all threads.

use cladix_core::simd::sums;
use cladix_core::{Cells, parallel, vectorized};

use crate::Error;

/// The stored cells that a thread takes at a time.
const TASK_CELLS: usize = 1 << 15;
/// Checking, copying and changing a cell take about so many cycles.
const STEPS_PER_CELL: usize = 6;

/// The stored cells of one row.
pub struct Row<'a> {
    pub number: usize,
    pub cells: &'a mut [f64],
    /// The column of each, unless all are stored.
    columns: Option<&'a [usize]>,
}

impl Row<'_> {
    pub fn column(&self, at: usize) -> usize {
        self.columns.map_or(at, |columns| columns[at])
    }

    /// The sum of a `term` of each cell that is not missing.
    #[inline(always)]
    pub fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        sums(
            self.cells,
            self.cells,
            #[inline(always)]
            |cell, _| [if cell.is_nan() { 0.0 } else { term(cell) }],
        )[0]
    }

    #[inline(always)]
    pub fn change(&mut self, change: impl Fn(f64) -> f64) {
        for cell in &mut *self.cells {
            *cell = change(*cell);
        }
    }

    /// Changes each cell that is not missing, by its column.
    #[inline]
    pub fn change_by_column(&mut self, change: impl Fn(usize, f64) -> f64) {
        for at in 0..self.cells.len() {
            if !self.cells[at].is_nan() {
                self.cells[at] = change(self.column(at), self.cells[at]);
            }
        }
    }
}

/// What a change found a row to be.
#[derive(PartialEq)]
pub enum Found {
    Usual,
    Empty,
}

/// Has `change` go through the rows of dense or sparse `cells`, and returns those that it finds empty.
/// The error is that of the first row that has one. A `copy` gets the stored cells as they were.
pub fn for_each(
    cells: &mut Cells,
    copy: Option<&mut [f64]>,
    change: impl Fn(Row) -> Result<Found, Error> + Sync,
) -> Result<Vec<usize>, Error> {
    let (height, width) = cells.shape();
    match cells {
        Cells::Dense(_) => share(stored(cells), None, copy, height, |row| row * width, change),
        Cells::Sparse(rows) => {
            let empty = cladix_core::sprs::CsMat::zero((0, 0));
            let (starts, columns, mut values) = std::mem::replace(rows, empty).into_raw_storage();
            let found = share(&mut values, Some(&columns), copy, height, |row| starts[row], change);
            *rows = cladix_core::sprs::CsMat::new((height, width), starts, columns, values);
            found
        }
        _ => unreachable!("other cells were widened"),
    }
}

/// Has `change` go through the stored cells in runs, which costs less than going by rows. It stops
/// short of a run that has a cell which `is_bad`, and returns the place of the first among them all.
pub fn for_each_run(
    cells: &mut Cells,
    mut copy: Option<&mut [f64]>,
    is_bad: impl Fn(f64) -> bool + Sync,
    change: impl Fn(&mut [f64]) + Sync,
) -> Result<(), usize> {
    let values = stored(cells);
    let mut team = vec![(); parallel::threads_for(STEPS_PER_CELL * values.len())];
    let tasks = (0..).step_by(TASK_CELLS).zip(values.chunks_mut(TASK_CELLS)).map(|(first, run)| {
        (first, copy.as_mut().and_then(|copy| copy.split_off_mut(..run.len())), run)
    });
    parallel::try_share(&mut team, tasks, |(), (first, copy, run)| {
        if let Some(copy) = copy {
            copy.copy_from_slice(run);
        }
        if let Some(at) = first_bad(run, &is_bad) {
            return Err(first + at);
        }
        change(run);
        Ok(())
    })
}

/// The place of the first of `cells` that `is_bad`.
pub fn first_bad(cells: &[f64], is_bad: impl Fn(f64) -> bool) -> Option<usize> {
    // Most have none, and this test vectorises.
    let any = vectorized!(|_| cells.iter().fold(0, |any, &cell| any | u64::from(is_bad(cell))));
    if any == 0 { None } else { cells.iter().position(|&cell| is_bad(cell)) }
}

/// The row, column and value of the stored cell at this place among them all.
pub fn locate(cells: &Cells, at: usize) -> (usize, usize, f64) {
    match cells {
        Cells::Dense(cells) => {
            let row = at / cells.ncols();
            let column = at % cells.ncols();
            (row, column, cells[[row, column]])
        }
        Cells::Sparse(rows) => {
            let row = rows.proper_indptr().partition_point(|&start| start <= at) - 1;
            (row, rows.indices()[at], rows.data()[at])
        }
        _ => unreachable!("other cells were widened"),
    }
}

/// The stored cells, row after row.
pub fn stored(cells: &mut Cells) -> &mut [f64] {
    match cells {
        Cells::Dense(cells) => cells.as_slice_mut().expect("a table's layout is standard"),
        Cells::Sparse(rows) => rows.data_mut(),
        _ => unreachable!("other cells were widened"),
    }
}

fn share(
    mut values: &mut [f64],
    columns: Option<&[usize]>,
    mut copy: Option<&mut [f64]>,
    height: usize,
    start_of: impl Fn(usize) -> usize + Sync,
    change: impl Fn(Row) -> Result<Found, Error> + Sync,
) -> Result<Vec<usize>, Error> {
    let mut empty = vec![Vec::new(); parallel::threads_for(STEPS_PER_CELL * values.len())];
    let task_rows = (TASK_CELLS * height / values.len().max(1)).max(1);
    let tasks = (0..height).step_by(task_rows).map(|first| {
        let end = height.min(first + task_rows);
        let stored = ..start_of(end) - start_of(first);
        let cells = values.split_off_mut(stored).expect("the rows lie end to end");
        (first..end, cells, copy.as_mut().and_then(|copy| copy.split_off_mut(stored)))
    });
    parallel::try_share(&mut empty, tasks, |empty, (rows, mut values, copy)| {
        if let Some(copy) = copy {
            copy.copy_from_slice(values);
        }
        for number in rows {
            let stored = start_of(number)..start_of(number + 1);
            let cells = values.split_off_mut(..stored.len()).expect("the rows lie end to end");
            let columns = columns.map(|columns| &columns[stored]);
            if change(Row { number, cells, columns })? == Found::Empty {
                empty.push(number);
            }
        }
        Ok::<(), Error>(())
    })?;
    let mut empty = empty.concat();
    empty.sort_unstable();
    Ok(empty)
}
