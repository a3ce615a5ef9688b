//! Missing cells, scaling, and the laws of a fitted preparation.

mod fitted;
mod missing;
mod scaling;

use cladix_prepare::Table;
use cladix_prepare::ndarray::Array2;

fn table_of(cells: Array2<f64>) -> Table {
    Table::new(cells, None, None).unwrap()
}

fn cells_of(table: &Table) -> Array2<f64> {
    table.cells().dense().unwrap().into_owned()
}

/// The cells in a form in which one gap equals another.
fn comparable(cells: &Array2<f64>) -> Array2<Option<f64>> {
    cells.mapv(|cell| (!cell.is_nan()).then_some(cell))
}
