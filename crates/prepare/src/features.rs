//! The choice of the columns that vary most.

use std::ops::Range;

use cladix_core::memory::zeros;
use cladix_core::sprs::CsMat;
use cladix_core::{Cells, parallel};
use ndarray::{Array2, Axis};

use crate::spread::Spread;

/// Variances that differ by less than this share are equal but for the order of their sums.
const ROUNDING: f64 = 1e-12;

const LEFT_OUT: u32 = u32::MAX;

/// The rows that a thread selects from at a time.
const TASK_ROWS: usize = 64;

/// The places, ascending, of the `count` greatest `variances`, and of the earlier of equals.
///
/// ```
/// assert_eq!(cladix_prepare::most_variable(&[2.0, 1.0, 9.0, 2.0], 2), [0, 2]);
/// ```
pub fn most_variable(variances: &[f64], count: usize) -> Vec<usize> {
    if count == 0 || count >= variances.len() {
        return (0..variances.len().min(count)).collect();
    }
    let variances: Vec<_> = variances.iter().map(|variance| variance.max(0.0)).collect();
    let last = *variances.clone().select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a)).1;
    let places = 0..variances.len();
    let is_above = |&at: &usize| variances[at] > last * (1.0 + ROUNDING);
    let is_equal = |at: &usize| !is_above(at) && variances[*at] >= last * (1.0 - ROUNDING);
    let mut kept: Vec<_> = places.clone().filter(is_above).collect();
    kept.extend(places.filter(is_equal).take(count - kept.len()));
    kept.sort_unstable();
    kept
}

/// The `count` most variable columns of numbers, and the `categories`, which have no variance.
pub fn choose(
    cells: &Cells,
    count: usize,
    categories: &[usize],
    row_weights: Option<&[f64]>,
) -> Vec<usize> {
    let spreads = Spread::of(cells, row_weights);
    let numbers: Vec<_> = (0..spreads.len()).filter(|at| !categories.contains(at)).collect();
    // One unit for all keeps the squares in range.
    let unit = numbers.iter().map(|&at| spreads[at].factor).fold(f64::MAX, f64::min);
    let variance = |&at: &usize| spreads[at].variance() * (unit / spreads[at].factor).powi(2);
    let variances: Vec<_> = numbers.iter().map(variance).collect();
    let chosen = most_variable(&variances, count).into_iter().map(|at| numbers[at]);
    let mut kept: Vec<_> = chosen.chain(categories.iter().copied()).collect();
    kept.sort_unstable();
    kept
}

/// Just these `columns`, which are ascending. That spares sparse cells their being turned twice.
pub fn select(cells: &Cells, columns: &[usize]) -> Result<Cells, cladix_core::Error> {
    match cells {
        Cells::Dense(cells) => Ok(select_dense(cells, columns)?.into()),
        Cells::Sparse(rows) => Ok(select_sparse(rows, columns)?.into()),
        _ => Ok(cells.select_columns(columns)),
    }
}

fn select_dense(cells: &Array2<f64>, columns: &[usize]) -> Result<Array2<f64>, cladix_core::Error> {
    let shape = (cells.nrows(), columns.len());
    let selected = Array2::from_shape_vec(shape, zeros(shape.0 as u128 * shape.1 as u128)?);
    let mut selected = selected.expect("the length fits");
    let parts = cells.axis_chunks_iter(Axis(0), TASK_ROWS);
    let tasks = parts.zip(selected.axis_chunks_iter_mut(Axis(0), TASK_ROWS));
    parallel::for_each(parallel::threads_for(cells.len()), tasks, |(part, mut selected)| {
        for (row, mut selected) in part.rows().into_iter().zip(selected.rows_mut()) {
            for (cell, &column) in selected.iter_mut().zip(columns) {
                *cell = row[column];
            }
        }
    });
    Ok(selected)
}

fn select_sparse(rows: &CsMat<f64>, columns: &[usize]) -> Result<CsMat<f64>, cladix_core::Error> {
    let mut places = vec![LEFT_OUT; rows.cols()];
    for (place, &column) in (0..).zip(columns) {
        places[column] = place;
    }
    let threads = parallel::threads_for(2 * rows.nnz());
    let height = rows.rows();
    let runs = (0..height).step_by(TASK_ROWS).map(|first| first..height.min(first + TASK_ROWS));
    let old_starts = rows.proper_indptr();
    let count_kept = |row: usize| {
        let stored = &rows.indices()[old_starts[row]..old_starts[row + 1]];
        stored.iter().filter(|&&column| places[column] != LEFT_OUT).count()
    };
    let counts = parallel::map(threads, runs.clone(), |run| Vec::from_iter(run.map(count_kept)));
    let mut starts = vec![0];
    for (row, count) in counts.into_iter().flatten().enumerate() {
        starts.push(starts[row] + count);
    }
    let mut indices = zeros(starts[height] as u128)?;
    let mut values = zeros(starts[height] as u128)?;
    let mut rest = (&mut indices[..], &mut values[..]);
    let tasks = runs.map(|run| {
        let kept = ..starts[run.end] - starts[run.start];
        let parts = rest.0.split_off_mut(kept).zip(rest.1.split_off_mut(kept));
        (old_starts[run.start]..old_starts[run.end], parts.expect("the runs lie end to end"))
    });
    parallel::for_each(threads, tasks, |(stored, (indices, values))| {
        fill_with_kept(rows, stored, &places, indices, values);
    });
    Ok(CsMat::new((height, columns.len()), starts, indices, values))
}

/// Fills `indices` and `values` with those of the `stored` cells whose columns have `places`.
fn fill_with_kept(
    rows: &CsMat<f64>,
    stored: Range<usize>,
    places: &[u32],
    indices: &mut [usize],
    values: &mut [f64],
) {
    let mut end = 0;
    for (&column, &cell) in rows.indices()[stored.clone()].iter().zip(&rows.data()[stored]) {
        if end == indices.len() {
            break;
        }
        // Each cell is written, and kept or not, since a branch could not be foreseen.
        indices[end] = places[column] as usize;
        values[end] = cell;
        end += usize::from(places[column] != LEFT_OUT);
    }
}
