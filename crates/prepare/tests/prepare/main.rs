//! Each step of a recipe, and the laws of a fitted preparation.

mod components;
mod fitted;
mod missing;
mod scaling;
mod transforms;

use cladix_core::sprs::CsMat;
use cladix_prepare::Table;
use cladix_prepare::ndarray::Array2;

fn table_of(cells: Array2<f64>) -> Table {
    Table::new(cells, None, None).unwrap()
}

fn sparse_of(cells: &Array2<f64>) -> Table {
    let rows = CsMat::csr_from_dense(cells.mapv(|cell| f64::from(cell != 0.0)).view(), 0.0);
    let values = cells.iter().copied().filter(|&cell| cell != 0.0).collect();
    let (starts, columns, _) = rows.into_raw_storage();
    Table::new(CsMat::new(cells.dim(), starts, columns, values), None, None).unwrap()
}

/// Each cell is within the absolute `tolerance` of the one expected, or a gap where that is.
#[track_caller]
fn assert_near(found: &Array2<f64>, expected: &Array2<f64>, tolerance: f64) {
    assert_eq!(found.dim(), expected.dim());
    for ((place, found), expected) in found.indexed_iter().zip(expected) {
        let is_near = (found - expected).abs() <= tolerance || found.is_nan() && expected.is_nan();
        assert!(is_near, "at {place:?}: {found} for {expected}");
    }
}

fn cells_of(table: &Table) -> Array2<f64> {
    table.cells().dense().unwrap().into_owned()
}

/// The cells in a form in which one gap equals another.
fn comparable(cells: &Array2<f64>) -> Array2<Option<f64>> {
    cells.mapv(|cell| (!cell.is_nan()).then_some(cell))
}
