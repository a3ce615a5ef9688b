use std::borrow::Cow;

use cladix_core::Cells;

use crate::Error;

/// `view` of the `cells` without a sparse table's empty columns, which add nothing but cost as much as
/// any other.
pub fn without_empty_columns<V>(
    cells: &Cells,
    view: impl FnOnce(&Cells) -> Result<V, Error>,
) -> Result<V, Error> {
    let (occupied, columns) = match cells {
        #[cfg(feature = "sparse")]
        Cells::Sparse(cells) if cells.is_csr() && is_worth_a_copy(cells.nnz(), cells.cols()) => {
            let mut places = vec![None; cells.cols()];
            for &column in cells.indices() {
                places[column] = Some(0);
            }
            let columns: Vec<_> = (0..cells.cols()).filter(|&at| places[at].is_some()).collect();
            for (place, &column) in columns.iter().enumerate() {
                places[column] = Some(place);
            }
            let occupied = cladix_core::sprs::CsMat::new(
                (cells.rows(), columns.len()),
                cells.proper_indptr().to_vec(),
                cells.indices().iter().filter_map(|&column| places[column]).collect(),
                cells.data().to_vec(),
            );
            (Cow::Owned(occupied.into()), Some(columns))
        }
        _ => (Cow::Borrowed(cells), None::<Vec<usize>>),
    };
    view(&occupied).map_err(|error| match (error, columns) {
        (Error::BadCell { row, column }, Some(columns)) => {
            Error::BadCell { row, column: columns[column] }
        }
        (error, _) => error,
    })
}

/// With more cells to a column than this, the passes over the cells outweigh the columns' cost.
#[cfg(feature = "sparse")]
fn is_worth_a_copy(stored: usize, columns: usize) -> bool {
    (1..100 * columns).contains(&stored)
}
