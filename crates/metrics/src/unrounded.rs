//! Single precision rounds the distances, never the cells.
//!
//! Under a norm, rounding two rows moves their distance by no more than it moves the two. So a
//! distance far above that is right as it is, and only the others are taken again from the cells in
//! double precision. The other forms have no such bound, and all their distances are.

use std::ops::Range;

use cladix_core::{Distances, Float, parallel};

use crate::prepare::{Form, Prepared};
use crate::{Error, RowDistances};

/// Rounding the cells may change a distance by this share, as summing in single precision does.
const TOLERANCE: f64 = 1e-6;
/// With more than one doubtful pair in so many, a whole block is faster than the pairs one by one.
const BLOCK_FROM_ONE_IN: usize = 48;
/// Rows that a thread measures at a time.
const TASK_ROWS: usize = 256;

/// The rows in double precision, for the distances that rounded cells do not give.
#[derive(Debug)]
pub struct Unrounded {
    distances: RowDistances<f64>,
    /// Distances of rounded cells are right from this value up. It may be infinite.
    trusted_from: f64,
}

impl Unrounded {
    /// `None` if `T` holds every cell of the `centred` rows as it is.
    pub fn of<T: Float>(uncentred: &Prepared, centred: &Prepared) -> Result<Option<Self>, Error> {
        let trusted_from = trusted_from::<T>(centred)?;
        if trusted_from == 0.0 {
            return Ok(None);
        }
        Ok(Some(Self { distances: RowDistances::packed(uncentred)?, trusted_from }))
    }

    pub fn select(&self, rows: &[usize]) -> Result<Self, cladix_core::Error> {
        Ok(Self { distances: self.distances.select(rows)?, ..*self })
    }

    /// Whether no distance of rounded cells is of use.
    pub fn trusts_none(&self) -> bool {
        self.trusted_from.is_infinite()
    }

    /// Replaces the doubtful distances in a block, as [`Distances::block`] lays it out.
    pub fn correct<T: Float>(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        let limit = T::of(self.trusted_from);
        let is_doubtful = |distance: T| (distance < limit) | self.trusts_none();
        let doubtful_in = |row: &[T]| row.iter().filter(|&&distance| is_doubtful(distance)).count();
        let doubtful: Vec<_> = out.iter().map(|row| doubtful_in(row)).collect();
        if doubtful.iter().sum::<usize>() * BLOCK_FROM_ONE_IN <= out.len() * others.len() {
            for ((i, row), _) in (first..).zip(out).zip(doubtful).filter(|(_, count)| *count > 0) {
                let pairs = (others.end - row.len()..).zip(row.iter_mut());
                for (j, distance) in pairs.filter(|(_, distance)| is_doubtful(**distance)) {
                    *distance = T::of(self.distances.pair(i, j));
                }
            }
            return;
        }
        let mut wide: Vec<_> = out.iter().map(|row| vec![0.0; row.len()]).collect();
        let mut wide_rows: Vec<_> = wide.iter_mut().map(Vec::as_mut_slice).collect();
        self.distances.block(first, others, &mut wide_rows);
        for (row, wide) in out.iter_mut().zip(wide) {
            for (distance, wide) in row.iter_mut().zip(wide) {
                *distance = if is_doubtful(*distance) { T::of(wide) } else { *distance };
            }
        }
    }
}

/// 0 if no cell is rounded.
fn trusted_from<T: Float>(prepared: &Prepared) -> Result<f64, Error> {
    let scale = prepared.safe_scale::<T>()?.widen();
    let power = if matches!(prepared.form, Form::Squares { .. }) { 2 } else { 1 };
    let moved = |row: &[f64]| -> f64 {
        let term = |(&cell, weight): (&f64, &f64)| {
            let error = (T::of(cell * scale).widen() - cell * scale).abs().max(0.0);
            weight.max(1.0) * if power == 2 { error * error } else { error }
        };
        row.iter().zip(&prepared.weights).map(term).sum()
    };
    let cells = prepared.cells.as_slice().expect("the layout is standard");
    let width = prepared.weights.len().max(1);
    let most_in = |rows: &[f64]| rows.chunks(width).map(moved).fold(0.0, f64::max);
    let threads = parallel::threads_for(4 * cells.len());
    let most = parallel::map(threads, cells.chunks(TASK_ROWS * width), most_in);
    let most = most.into_iter().fold(0.0, f64::max).powf(1.0 / f64::from(power)) / scale;

    let norm = 2.0 * most / TOLERANCE;
    Ok(match prepared.form {
        _ if most == 0.0 => 0.0,
        _ if prepared.pairwise || prepared.folded => f64::INFINITY,
        Form::Squares { root: true, times } => norm * times,
        Form::Squares { root: false, times } => norm * norm * times,
        Form::Absolute | Form::Largest => norm,
        _ => f64::INFINITY,
    })
}
