//! Changing the stored cells of a table row by row, on all threads.

use cladix_core::simd::sums;
use cladix_core::{Cells, parallel};

use crate::Error;

/// The stored cells that a thread takes at a time.
const TASK_CELLS: usize = 1 << 15;
/// A logarithm takes about so many cycles.
const STEPS_PER_CELL: usize = 20;

/// So many values hold nearly all of a single cell's counts, which makes `log1p` four times as fast.
const REMEMBERED: usize = 256;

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
    #[inline]
    pub fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        sums(self.cells, self.cells, |cell, _| [if cell.is_nan() { 0.0 } else { term(cell) }])[0]
    }

    #[inline]
    pub fn change(&mut self, change: impl Fn(f64) -> f64) {
        for cell in &mut *self.cells {
            *cell = change(*cell);
        }
    }

    /// The same for a costly `change`. A row of counts has few different cells, so it remembers some.
    #[inline]
    pub fn change_repeating(&mut self, change: impl Fn(f64) -> f64) {
        if self.cells.len() < REMEMBERED {
            return self.change(change);
        }
        let mut known = [(f64::NAN.to_bits(), f64::NAN); REMEMBERED];
        for cell in &mut *self.cells {
            let bits = cell.to_bits();
            let slot = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - REMEMBERED.ilog2());
            let slot = &mut known[slot as usize];
            if slot.0 != bits {
                *slot = (bits, change(*cell));
            }
            *cell = slot.1;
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
/// The error is that of the first row that has one.
pub fn for_each(
    cells: &mut Cells,
    change: impl Fn(Row) -> Result<Found, Error> + Sync,
) -> Result<Vec<usize>, Error> {
    let (height, width) = cells.shape();
    match cells {
        Cells::Dense(cells) => {
            let values = cells.as_slice_mut().expect("a table's layout is standard");
            share(values, None, height, |row| row * width, change)
        }
        Cells::Sparse(rows) => {
            let empty = cladix_core::sprs::CsMat::zero((0, 0));
            let (starts, columns, mut values) = std::mem::replace(rows, empty).into_raw_storage();
            let found = share(&mut values, Some(&columns), height, |row| starts[row], change);
            *rows = cladix_core::sprs::CsMat::new((height, width), starts, columns, values);
            found
        }
        _ => unreachable!("other cells were widened"),
    }
}

fn share(
    mut values: &mut [f64],
    columns: Option<&[usize]>,
    height: usize,
    start_of: impl Fn(usize) -> usize + Sync,
    change: impl Fn(Row) -> Result<Found, Error> + Sync,
) -> Result<Vec<usize>, Error> {
    let mut empty = vec![Vec::new(); parallel::threads_for(STEPS_PER_CELL * values.len())];
    let task_rows = (TASK_CELLS * height / values.len().max(1)).max(1);
    let tasks = (0..height).step_by(task_rows).map(|first| {
        let end = height.min(first + task_rows);
        let cells = values.split_off_mut(..start_of(end) - start_of(first));
        (first..end, cells.expect("the rows lie end to end"))
    });
    parallel::try_share(&mut empty, tasks, |empty, (rows, mut values)| {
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
