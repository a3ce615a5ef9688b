//! The choice of the columns that vary most.

use cladix_core::Cells;
use cladix_core::memory::zeros;
use cladix_core::sprs::CsMat;

use crate::spread::Spread;

/// Variances that differ by less than this share are equal but for the order of their sums.
const ROUNDING: f64 = 1e-12;

const LEFT_OUT: u32 = u32::MAX;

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
    let Cells::Sparse(rows) = cells else { return Ok(cells.select_columns(columns)) };
    let mut places = vec![LEFT_OUT; rows.cols()];
    for (place, &column) in (0..).zip(columns) {
        places[column] = place;
    }
    let mut starts = vec![0];
    let mut indices = zeros(rows.nnz() as u128)?;
    let mut values = zeros(rows.nnz() as u128)?;
    let mut end = 0;
    for row in rows.outer_iterator() {
        // Each cell is written, and kept or not, since a branch could not be foreseen.
        for (&column, &cell) in row.indices().iter().zip(row.data()) {
            indices[end] = places[column] as usize;
            values[end] = cell;
            end += usize::from(places[column] != LEFT_OUT);
        }
        starts.push(end);
    }
    indices.truncate(end);
    values.truncate(end);
    Ok(CsMat::new((rows.rows(), columns.len()), starts, indices, values).into())
}
