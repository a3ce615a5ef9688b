use cladix_core::{parallel, vectorized};
use ndarray::ArrayView2;

use crate::{Error, Measure, Options, Request, Requirement};

/// Cells that a thread checks at a time.
const TASK: usize = 1 << 18;

/// Checks the cells and options, and returns the weights.
pub fn check(
    cells: ArrayView2<f64>,
    measure: Measure,
    options: Options,
    pairwise: bool,
) -> Result<Vec<f64>, Error> {
    if cells.nrows() == 0 {
        return Err(cladix_core::Error::NoItems.into());
    }
    if !measure.takes_weights() {
        let asked =
            [(options.weights.is_some(), Request::Weights), (pairwise, Request::MissingCells)];
        if let Some((_, what)) = asked.into_iter().find(|&(asked, _)| asked) {
            return Err(Error::Unsupported { measure, what });
        }
    }
    let weights = options.weights.map_or_else(|| vec![1.0; cells.ncols()], <[f64]>::to_vec);
    cladix_core::Error::check_count("weights", cells.ncols(), weights.len())?;
    if let Some(column) = weights.iter().position(|weight| !(0.0..f64::INFINITY).contains(weight)) {
        return Err(Error::BadWeight { column });
    }
    if weights.iter().all(|&weight| weight == 0.0) {
        return Err(Error::NoColumns);
    }
    if let Some(row_weights) = options.row_weights {
        cladix_core::Error::check_count("row weights", cells.nrows(), row_weights.len())?;
    }
    let is_bad = |cell: f64| cell.is_infinite() | (cell.is_nan() & !pairwise);
    let all = cells.as_slice().expect("the layout is standard");
    let check_part = |(): &mut (), part: &[f64]| {
        let bad =
            vectorized!(|_| part.iter().fold(0u64, |bad, &cell| bad | u64::from(is_bad(cell))));
        if bad == 0 { Ok(()) } else { Err(()) }
    };
    let mut team = vec![(); parallel::threads_for(all.len())];
    if parallel::try_share(&mut team, all.chunks(TASK), check_part).is_err() {
        let ((row, column), &value) =
            cells.indexed_iter().find(|(_, cell)| is_bad(**cell)).expect("seen");
        return Err(Error::BadCell { row, column, value, must: Requirement::Finite });
    }
    Ok(weights)
}
