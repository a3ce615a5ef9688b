//! Which engine will be faster.
//!
//! In many dimensions a search rules out little of a cloud but most of the other clusters, so the
//! answer depends on the data. The constants are nanoseconds on two cores with AVX-512, fitted to
//! clustered and to uniform points over 100 to 20,000 rows and 1 to 1,000 columns.

use cladix_core::ndarray::{ArrayView2, s};
use cladix_core::{Distances, Float};
use cladix_metrics::{Geometry, Measure, pdist};

use super::Points;
use crate::Method;

/// With fewer rows either engine takes microseconds, and the matrix breaks ties as R does.
const FEWEST_ROWS: usize = 100;
/// Rows that are looked at to tell how crowded the data is, if there are ten times as many.
const SAMPLE: usize = 96;
/// A row that is this many times as far as the nearest of the sample is taken to be ruled out.
const CLEAR: f64 = 1.7;

/// What the points engine costs for one method.
struct Costs {
    per_row: f64,
    per_cell: f64,
    per_pair: f64,
    /// For each column of a pair that is not ruled out, and the share that never is.
    per_column: f64,
    least_share: f64,
}

impl Points {
    /// Whether this engine is likely to beat computing and clustering the matrix. The answer depends
    /// on the data and the method, and not on the machine.
    pub fn are_faster<T: Float>(rows: ArrayView2<T>, measure: Measure, method: Method) -> bool {
        if rows.nrows() < FEWEST_ROWS || !Self::supports(measure, method) {
            return false;
        }
        let costs = |per_row, per_cell, per_pair, per_column, least_share| Costs {
            per_row,
            per_cell,
            per_pair,
            per_column,
            least_share,
        };
        let own = match method {
            Method::Single => costs(120.0, 25.0, 0.0, 0.045, 0.5),
            Method::Complete => costs(650.0, 50.0, 0.25, 0.16, 0.12),
            Method::Average if measure.geometry() == Some(Geometry::Euclidean) => {
                costs(600.0, 55.0, 0.25, 0.35, 0.12)
            }
            Method::Average | Method::Ward => costs(100.0, 35.0, 0.0, 0.09, 0.03),
            _ => costs(280.0, 60.0, 0.0, 0.5, 0.0),
        };
        let (items, columns) = (rows.nrows() as f64, rows.ncols() as f64);
        let (per_row, per_pair) =
            if method == Method::Single { (100.0, 1.1) } else { (150.0, 2.9) };
        let matrix = per_row + items / 2.0 * (per_pair + 0.014 * columns);
        let wins = |crowding: f64| {
            // In few dimensions even a cloud is mostly ruled out.
            let share =
                (own.least_share + (1.0 - own.least_share) * crowding) * (columns / 24.0).min(1.0);
            own.per_row
                + own.per_cell * columns
                + items / 2.0 * (own.per_pair + own.per_column * columns * share)
                < matrix
        };
        wins(1.0) || wins(0.0) && wins(crowding(rows, measure).unwrap_or(0.3))
    }
}

/// The share of a sample's pairs that are about as close as nearest neighbours are.
fn crowding<T: Float>(rows: ArrayView2<T>, measure: Measure) -> Option<f64> {
    let step = Some(rows.nrows() / SAMPLE).filter(|&step| step >= 10)?;
    let plain = if measure == Measure::Mahalanobis { Measure::SEuclidean } else { measure };
    let distances = pdist(rows.slice(s![..;step, ..]), plain).ok()?;
    let (count, clear) = (
        distances.items(),
        if measure.geometry() == Some(Geometry::Squared) { CLEAR * CLEAR } else { CLEAR },
    );
    let close = (0..count).map(|i| {
        // Equal rows are merged beforehand, and so crowd nothing.
        let others =
            || (0..count).map(|j| distances.pair(i, j).widen()).filter(|&distance| distance > 0.0);
        let nearest = others().fold(f64::MAX, f64::min);
        others().filter(|&distance| distance <= clear * nearest).count()
    });
    Some(close.sum::<usize>() as f64 / (count * count) as f64)
}
