//! Distances on most of the columns, as the sums over all of them less those over the rest.
//!
//! A subtraction loses the digits that its terms share, so a remainder that is small beside its
//! total is computed afresh from its own columns.

use std::ops::Range;

use cladix_core::{Condensed, Distances};
use ndarray::ArrayView2;

use crate::{Error, Measure, Metric, Request, RowDistances};

/// A remainder below this share of its total is computed afresh, so the subtraction costs three
/// digits at most.
const CANCELLED: f64 = 1e-3;
/// A total below this may have lost digits to underflow.
const TINY: f64 = 1e-290;
/// With fewer columns, or a smaller share of them kept, the subtraction saves too little.
const FEWEST_COLUMNS: usize = 200;
const LEAST_SHARE: f64 = 0.6;

/// Each pair's sum over all columns, stored, for taking many subsamples that each omit a few.
///
/// ```
/// use cladix_metrics::{ColumnTotals, Measure, ndarray::array};
///
/// let cells = array![[0.0, 0.0, 0.0], [3.0, 9.0, 4.0]];
/// let totals = ColumnTotals::new(cells.view(), Measure::Euclidean)?;
/// assert_eq!(totals.subsample(&[0, 1], &[0, 2])?.as_slice(), [5.0]);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
#[derive(Debug)]
pub struct ColumnTotals<'a> {
    cells: ArrayView2<'a, f64>,
    measure: Measure,
    sums: RowDistances<f64>,
    totals: Condensed<f64>,
}

impl<'a> ColumnTotals<'a> {
    /// Whether this is a faster way to the distances on a `share` of so many `columns`.
    pub fn are_faster(measure: Measure, columns: usize, share: f64) -> bool {
        summed(measure).is_some() && columns >= FEWEST_COLUMNS && share > LEAST_SHARE
    }

    /// Stores the totals, in O(n²·columns) time and one matrix.
    ///
    /// # Errors
    /// The measure is not Euclidean, its square or cityblock, a cell is NaN or infinite, or the
    /// matrix does not fit in memory.
    pub fn new(cells: ArrayView2<'a, f64>, measure: Measure) -> Result<Self, Error> {
        let summed =
            summed(measure).ok_or(Error::Unsupported { measure, what: Request::Totals })?;
        let sums = summed.over(cells)?;
        let totals = Condensed::of(&sums)?;
        Ok(Self { cells, measure, sums, totals })
    }

    /// The distances of these `rows`, in this order, on these `columns`, which must be ascending and
    /// distinct. Time is O(n²) for each column that is omitted.
    ///
    /// # Errors
    /// The matrix does not fit in memory.
    pub fn subsample(&self, rows: &[usize], columns: &[usize]) -> Result<Condensed<f64>, Error> {
        let omitted: Vec<_> = (0..self.cells.ncols())
            .filter(|column| columns.binary_search(column).is_err())
            .collect();
        Ok(match self.sums.resample(rows, &omitted) {
            Some(omitted) => {
                Condensed::of(&Remainder { all: self, omitted: omitted?, rows, columns })?
            }
            None => Condensed::of(&self.measure.over(self.cells)?.select(rows)?)?,
        })
    }
}

/// The measure that sums the same terms and takes no root.
fn summed(measure: Measure) -> Option<Measure> {
    match measure {
        Measure::Euclidean | Measure::SqEuclidean => Some(Measure::SqEuclidean),
        Measure::Cityblock => Some(Measure::Cityblock),
        _ => None,
    }
}

struct Remainder<'a, 'cells> {
    all: &'a ColumnTotals<'cells>,
    omitted: RowDistances<f64>,
    rows: &'a [usize],
    columns: &'a [usize],
}

impl Distances<f64> for Remainder<'_, '_> {
    fn items(&self) -> usize {
        self.rows.len()
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        let kept_cells = |item: usize| -> Vec<f64> {
            let row = self.all.cells.row(self.rows[item]);
            self.columns.iter().map(|&column| row[column]).collect()
        };
        self.all.measure.distance(&kept_cells(i)[..], &kept_cells(j)[..])
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [f64]]) {
        let takes_root = self.all.measure == Measure::Euclidean;
        self.omitted.block(first, others.clone(), out);
        for (i, row) in (first..).zip(out) {
            for (j, distance) in (others.end - row.len()..).zip(row.iter_mut()) {
                let total = self.all.totals.pair(self.rows[i], self.rows[j]);
                *distance = match total - *distance {
                    rest if rest <= CANCELLED * total || total < TINY => self.pair(i, j),
                    rest if takes_root => rest.sqrt(),
                    rest => rest,
                };
            }
        }
    }

    fn cost(&self) -> usize {
        self.omitted.cost()
    }
}
