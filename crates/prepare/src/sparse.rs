//! Walking a part of a sparse table, so that threads can share its columns.

use std::ops::Range;

use cladix_core::sprs::CsMat;

/// Calls `visit` with the row, column and value of each stored cell in a `band` of columns, row by row.
#[inline(always)]
pub fn for_each_in_band(
    rows: &CsMat<f64>,
    band: Range<usize>,
    mut visit: impl FnMut(usize, usize, f64),
) {
    for (row, cells) in rows.outer_iterator().enumerate() {
        let columns = cells.indices();
        let [start, end] = [band.start, band.end].map(|at| columns.partition_point(|&c| c < at));
        for (&column, &cell) in columns[start..end].iter().zip(&cells.data()[start..end]) {
            visit(row, column, cell);
        }
    }
}
