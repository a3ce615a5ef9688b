//! The same statistics of sparse columns, from the stored cells alone.

use cladix_core::sprs::CsMat;
use cladix_core::{Float, parallel};

use super::Spread;
use crate::sparse::for_each_in_band;

impl Spread {
    /// One pass is enough for a column of moderate cells among many zeros. The others are measured
    /// again, from their mean.
    pub(super) fn of_sparse(rows: &CsMat<f64>, row_weights: Option<&[f64]>) -> Vec<Self> {
        let height = rows.rows();
        let total = row_weights.map_or(height as f64, |weights| weights.iter().sum());
        let tallies = Tally::of_columns(rows, row_weights, |_, cell| cell);
        let first = |tally: &Tally| tally.spread(height, total, None);
        let spreads: Vec<_> = tallies.iter().map(first).collect();
        if spreads.iter().zip(&tallies).all(|(spread, tally)| tally.is_enough_for(spread)) {
            return spreads;
        }
        let origin =
            |spread: &Self| Some(spread.least + spread.mean).filter(|mean| mean.is_finite());
        let origins: Vec<_> = spreads.iter().map(|spread| origin(spread).unwrap_or(0.0)).collect();
        let measured = |column: usize, cell: f64| cell * spreads[column].factor - origins[column];
        let again = Tally::of_columns(rows, row_weights, measured).into_iter().zip(origins);
        again.map(|(tally, origin)| tally.spread(height, total, Some(origin))).collect()
    }
}

/// What one pass learns of the stored cells of a sparse column.
#[derive(Clone)]
#[repr(align(64))]
struct Tally {
    least: f64,
    most: f64,
    /// Of the finite cells, as they were measured.
    sum: f64,
    squares: f64,
    weight: f64,
    /// Of the cells that are not finite.
    other_weight: f64,
    others: usize,
    stored: usize,
}

impl Tally {
    const EMPTY: Self = Self {
        least: f64::MAX,
        most: f64::MIN,
        sum: 0.0,
        squares: 0.0,
        weight: 0.0,
        other_weight: 0.0,
        others: 0,
        stored: 0,
    };

    fn of_columns(
        rows: &CsMat<f64>,
        row_weights: Option<&[f64]>,
        measured: impl Fn(usize, f64) -> f64 + Sync,
    ) -> Vec<Self> {
        let mut tallies = vec![Self::EMPTY; rows.cols()];
        let threads = parallel::threads_for(4 * rows.nnz());
        let width = rows.cols().div_ceil(threads).max(1);
        let bands = (0..).step_by(width).zip(tallies.chunks_mut(width));
        parallel::for_each(threads, bands, |(first, band)| {
            for_each_in_band(rows, first..first + band.len(), |row, column, cell| {
                let weight = row_weights.map_or(1.0, |weights| weights[row]);
                band[column - first].add(cell, measured(column, cell), weight);
            });
        });
        tallies
    }

    #[inline(always)]
    fn add(&mut self, cell: f64, measured: f64, weight: f64) {
        self.stored += 1;
        if cell.is_finite() {
            self.least = if cell < self.least { cell } else { self.least };
            self.most = if cell > self.most { cell } else { self.most };
            self.sum += measured * weight;
            self.squares += measured * measured * weight;
            self.weight += weight;
        } else {
            self.others += 1;
            self.other_weight += weight;
        }
    }

    /// For a column of this `height` and `total` weight, whose cells were measured as they are, or else
    /// times the factor and from an `origin`. Its zeros count as one cell of all their weight.
    fn spread(&self, height: usize, total: f64, origin: Option<f64>) -> Spread {
        let (least, most, zeros) = match self.stored < height {
            true => {
                let zeros = (total - self.weight - self.other_weight).max(0.0);
                (self.least.min(0.0), self.most.max(0.0), zeros)
            }
            false => (self.least, self.most, 0.0),
        };
        let factor = least.abs().max(most.abs()).factor_towards(0);
        let (sum, squares) = match origin {
            None => (self.sum * factor, self.squares * factor * factor),
            Some(origin) => (self.sum - origin * zeros, self.squares + origin * origin * zeros),
        };
        let weight = self.weight + zeros;
        Spread {
            factor,
            least: least * factor,
            range: (most * factor - least * factor).max(0.0),
            mean: (origin.unwrap_or(0.0) - least * factor) + sum / weight,
            is_whole: self.others == 0,
            squares: (squares - sum * sum / weight).max(0.0),
            weight,
            count: height - self.others,
        }
    }

    /// Whether the squares stayed in range, and lost at most two digits on the way to `spread`.
    fn is_enough_for(&self, spread: &Spread) -> bool {
        let plain_squares = spread.squares / spread.factor / spread.factor;
        self.stored == 0
            || (1e-200..1e200).contains(&self.squares) && plain_squares > 0.01 * self.squares
    }
}
