//! The ranks of a column's cells.

use cladix_core::{Cells, parallel};

/// The distinct values of a fitted column, and how much weight lies up to and with each.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ranks {
    values: Vec<f64>,
    reached: Vec<f64>,
    /// Whether the column has no negative cells, so that a zero is an absence.
    pub keeps_zero: bool,
}

impl Ranks {
    /// Sparse `cells` must have no negative ones.
    pub fn of_columns(cells: &Cells, row_weights: Option<&[f64]>) -> Vec<Self> {
        let (height, width) = cells.shape();
        let mut columns = vec![Vec::new(); width];
        cells.for_each(|row, column, cell| {
            if cell.is_finite() {
                columns[column].push((cell + 0.0, row_weights.map_or(1.0, |weights| weights[row])));
            }
        });
        parallel::map(parallel::threads_for(40 * height * width), columns.into_iter(), Self::of)
    }

    fn of(mut cells: Vec<(f64, f64)>) -> Self {
        let keeps_zero = cells.iter().all(|&(cell, _)| cell >= 0.0);
        cells.retain(|&(cell, _)| cell != 0.0 || !keeps_zero);
        cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut ranks = Self { values: Vec::new(), reached: Vec::new(), keeps_zero };
        let mut reached = 0.0;
        for equal in cells.chunk_by(|a, b| a.0 == b.0) {
            reached += equal.iter().map(|(_, weight)| weight).sum::<f64>();
            ranks.values.push(equal[0].0);
            ranks.reached.push(reached);
        }
        ranks
    }

    /// A value that the column did not have lies halfway between the ranks around it.
    pub fn rank(&self, cell: f64) -> f64 {
        if self.keeps_zero && cell <= 0.0 {
            return 0.0;
        }
        let reached = |count: usize| self.reached.get(count.wrapping_sub(1)).map_or(0.0, |&to| to);
        let below = self.values.partition_point(|&value| value < cell);
        let up_to = below + usize::from(self.values.get(below) == Some(&cell));
        (reached(below) + reached(up_to) + 1.0) / 2.0
    }
}
