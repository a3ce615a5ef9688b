//! SciPy's `pdist` and `cdist`, which write into an array and give NaN where we would refuse.

use std::ops::Range;

use cladix::core::{Bytes, Float, Meter, pair_count, parallel, split_rows};
use cladix::linkage::Rows;
use cladix::metrics::{Error, Options, RowDistances};
use cladix::ndarray::{ArrayView2, Axis, concatenate};
use cladix::{Distances, Measure};
use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::error::Raised;
use crate::few;
use crate::items::{Metric, Real, measure, with_view};
use crate::work::{Effort, Interruptible, run};

/// Rows of the result that make one task, as in the library's own matrices.
const TASK_ROWS: usize = 48;
/// A task is cut to about so many cycles, so that even a few rows are shared, and soon stopped.
const TASK_STEPS: usize = 4_000_000;
const FEWEST_TASK_COLUMNS: usize = 64;

/// Raises `MemoryError` unless so many bytes fit. NumPy would grant them, and be killed later.
#[pyfunction]
pub fn check_room(bytes: u128) -> PyResult<()> {
    Ok(Bytes(bytes).check_available().map_err(Raised::from)?)
}

#[pyfunction]
pub fn pdist(
    py: Python,
    rows: Real,
    metric: Metric,
    weights: Option<PyReadonlyArray1<f64>>,
    mut out: PyReadwriteArray1<f64>,
) -> PyResult<()> {
    let rows = rows.rows()?;
    let measure = measure(metric)?;
    let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
    let out = out.as_slice_mut()?;
    let (items, columns) = with_view!(rows, |view| view.dim());
    run(py, Effort::of_pairs(items, columns, out.len()), || {
        let measured = with_view!(rows, |view| Measured::of(view, measure, weights))?;
        measured.fill(split_rows(out, items), items)
    })
}

#[pyfunction]
pub fn cdist(
    py: Python,
    first: Real,
    second: Real,
    metric: Metric,
    weights: Option<PyReadonlyArray1<f64>>,
    mut out: PyReadwriteArray2<f64>,
) -> PyResult<()> {
    let (first, second) = (first.rows()?, second.rows()?);
    let measure = measure(metric)?;
    let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
    let out = out.as_slice_mut()?;
    match (first, second) {
        (Rows::Double(a), Rows::Double(b)) => fill_between(py, a, b, measure, weights, out),
        (Rows::Single(a), Rows::Single(b)) => fill_between(py, a, b, measure, weights, out),
        _ => Err(Raised::data("both arrays must be of one type").into()),
    }
}

fn fill_between<T: Float>(
    py: Python,
    first: ArrayView2<T>,
    second: ArrayView2<T>,
    measure: Measure,
    weights: Option<&[f64]>,
    out: &mut [f64],
) -> PyResult<()> {
    // This takes one thread and no memory, so a pool would only add the time of handing it over.
    if weights.is_none() && py.detach(|| few::fill(first, second, measure, out)) {
        return Ok(());
    }
    let effort = Effort::of_pairs(first.nrows() + second.nrows(), first.ncols(), out.len());
    run(py, effort, || {
        let both = concatenate(Axis(0), &[first.view(), second.view()]).map_err(Raised::data)?;
        let rows = out.chunks_mut(second.nrows()).collect();
        Measured::of(both.view(), measure, weights)?.fill(rows, both.nrows())
    })
}

/// Writes the condensed form of `distances`.
pub fn fill_condensed(distances: &dyn Distances<f64>, out: &mut [f64]) -> Result<(), Raised> {
    let items = distances.items();
    cladix::core::Error::check_count("distances", pair_count(items) as usize, out.len())?;
    fill(distances, &mut split_rows(out, items), items)
}

/// Fills each of `rows` with the distances from its item to the last so many items before `end`.
fn fill(distances: &dyn Distances<f64>, rows: &mut [&mut [f64]], end: usize) -> Result<(), Raised> {
    let count = |rows: &[&mut [f64]]| rows.iter().map(|row| row.len()).sum::<usize>();
    let pairs = count(rows);
    let meter = Meter::new(&Interruptible, pairs);
    let mut team = vec![(); parallel::threads_for(pairs.saturating_mul(distances.cost()))];
    let width = (TASK_STEPS / TASK_ROWS).div_ceil(distances.cost());
    let width = width.next_multiple_of(FEWEST_TASK_COLUMNS);
    let bands = (0..).step_by(TASK_ROWS).zip(rows.chunks_mut(TASK_ROWS));
    let tasks =
        bands.flat_map(|(first, band)| tiles(band, end, width).map(move |tile| (first, tile)));
    Ok(parallel::try_share(&mut team, tasks, |(), (first, (columns, mut tile))| {
        distances.block(first, columns, &mut tile);
        meter.advance(count(&tile))
    })?)
}

/// Cuts a `band` of rows that all stop at the column `end`, and never grow longer, into tiles of some
/// `width`, from the right. Each comes with its columns.
fn tiles<'a>(
    band: &'a mut [&mut [f64]],
    mut end: usize,
    width: usize,
) -> impl Iterator<Item = (Range<usize>, Vec<&'a mut [f64]>)> {
    let mut left: Vec<_> = band.iter_mut().map(|row| &mut **row).collect();
    std::iter::from_fn(move || {
        left.retain(|row| !row.is_empty());
        let columns = end - left.first()?.len().min(width)..end;
        end = columns.start;
        let parts = left.iter_mut().map(|row| row.split_off_mut(row.len().saturating_sub(width)..));
        Some((columns, parts.collect::<Option<_>>()?))
    })
}

/// The distances of rows, of which some may have none.
enum Measured {
    /// Each of the `undefined` rows has another standing in for it.
    Rows { distances: Box<RowDistances<f64>>, undefined: Vec<usize> },
    /// Every pair has this value.
    Constant(f64),
}

impl Measured {
    fn of<T: Float>(
        rows: ArrayView2<T>,
        measure: Measure,
        weights: Option<&[f64]>,
    ) -> Result<Self, Raised> {
        let options = Options { weights, ..Options::default() };
        let mut cells = cladix::ndarray::CowArray::from(rows);
        let mut undefined = Vec::new();
        loop {
            match RowDistances::new(cells.view(), measure, options) {
                Ok(distances) => return Ok(Self::Rows { distances: distances.into(), undefined }),
                Err(Error::NoColumns) => return Ok(Self::Constant(0.0)),
                Err(Error::BadCell { value, .. }) if !value.is_finite() => {
                    let has_gap = |&row: &usize| cells.row(row).iter().any(|x| !x.is_finite());
                    undefined.extend((0..cells.nrows()).filter(has_gap));
                }
                Err(Error::UndefinedRow { row, later, .. }) => {
                    undefined.push(row);
                    undefined.extend(later);
                }
                Err(error) => return Err(error.into()),
            }
            undefined.sort_unstable();
            undefined.dedup();
            let defined = (0..cells.nrows()).find(|row| undefined.binary_search(row).is_err());
            let Some(defined) = defined.filter(|_| !measure.needs_all_rows()) else {
                return Ok(Self::Constant(f64::NAN));
            };
            let stand_in = cells.row(defined).to_owned();
            for &row in &undefined {
                cells.row_mut(row).assign(&stand_in);
            }
        }
    }

    fn fill(&self, mut rows: Vec<&mut [f64]>, end: usize) -> Result<(), Raised> {
        let (distances, undefined) = match self {
            Self::Rows { distances, undefined } => (distances, undefined),
            Self::Constant(value) => {
                for row in rows {
                    row.fill(*value);
                }
                return Ok(());
            }
        };
        fill(&**distances, &mut rows, end)?;
        for (i, row) in rows.into_iter().enumerate() {
            if undefined.binary_search(&i).is_ok() {
                row.fill(f64::NAN);
            }
            let start = end - row.len();
            for place in undefined.iter().filter_map(|j| j.checked_sub(start)) {
                row[place] = f64::NAN;
            }
        }
        Ok(())
    }
}
