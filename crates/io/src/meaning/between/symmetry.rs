//! Do the numbers of a square look like values between items? The same rules judge every container.

use ndarray::ArrayView2;

use super::convert::PERCENTAGES;
use super::rounding;
use super::values::in_blocks;
use crate::sheet::is_text;

/// What the two halves of a square have in common.
#[derive(Default)]
pub struct Symmetry {
    items: usize,
    slack: f64,
    /// The value that the whole diagonal has, which is NaN if it is left out.
    even_diagonal: Option<f64>,
    /// Of the cells above the diagonal and of those below, how many are not missing, and not zero either.
    given: [usize; 2],
    used: [usize; 2],
    /// Of those in use, how many are in the range of percentages.
    percentages: usize,
    /// How many cells off the diagonal have its value.
    like_diagonal: usize,
    /// How many pairs have one value in both halves, zero aside.
    agreeing: usize,
    pub disagreeing: usize,
    /// The first of those, and its two values.
    pub first_disagreeing: Option<((usize, usize), [f64; 2])>,
}

impl Symmetry {
    /// `None` unless the `cells` are a square of numbers, not all zero.
    pub fn of_dense(cells: ArrayView2<f64>) -> Option<Self> {
        if !cells.is_square() || cells.iter().any(|&cell| is_text(cell)) {
            return None;
        }
        let mut symmetry = Self::new(&cells.diag().to_vec(), cells.iter().copied())?;
        for (i, j) in in_blocks(cells.nrows()) {
            symmetry.count((i, j), [cells[[i, j]], cells[[j, i]]]);
        }
        Some(symmetry)
    }

    /// [`Symmetry::of_dense`], in time that follows the entries.
    #[cfg(feature = "sparse")]
    pub fn of_sparse(cells: &cladix_core::sprs::CsMat<f64>) -> Option<Self> {
        (cells.rows() == cells.cols()).then_some(())?;
        let cell = |row, column| cells.get(row, column).copied();
        let diagonal: Vec<_> = (0..cells.rows()).map(|at| cell(at, at).unwrap_or(0.0)).collect();
        let mut symmetry = Self::new(&diagonal, cells.data().iter().copied())?;
        for (_, (row, column)) in cells {
            let (i, j) = (row.min(column), row.max(column));
            if row < column || row > column && cell(i, j).is_none() {
                symmetry.count((i, j), [cell(i, j), cell(j, i)].map(|cell| cell.unwrap_or(0.0)));
            }
        }
        // What is not stored is no value, and so says nothing against a diagonal that is not stored.
        Some(Self { like_diagonal: 0, ..symmetry })
    }

    fn new(diagonal: &[f64], values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let largest = rounding::largest(values.clone());
        let slack = rounding::slack(values, largest);
        let first = *diagonal.first()?;
        let is_even = diagonal.iter().all(|cell| (cell - first).abs() <= 2.0 * slack)
            || diagonal.iter().all(|cell| cell.is_nan());
        let even_diagonal = is_even.then_some(first);
        let items = diagonal.len();
        (items > 1 && largest > 0.0).then(|| Self {
            items,
            slack,
            even_diagonal,
            ..Self::default()
        })
    }

    #[inline]
    fn count(&mut self, rows: (usize, usize), halves: [f64; 2]) {
        for (half, cell) in halves.into_iter().enumerate() {
            self.given[half] += usize::from(!cell.is_nan());
            self.used[half] += usize::from(cell.abs() > 0.0);
            self.percentages += usize::from(PERCENTAGES.contains(&cell));
            self.like_diagonal += usize::from(Some(cell) == self.even_diagonal);
        }
        let difference = (halves[0] - halves[1]).abs();
        self.agreeing += usize::from(difference <= self.slack && halves[0] != 0.0);
        if difference > self.slack {
            self.disagreeing += 1;
            self.first_disagreeing.get_or_insert((rows, halves));
        }
    }

    /// Whether these may be distances or similarities.
    pub fn is_between_items(&self) -> bool {
        self.is_triangle() || self.is_mirrored() || self.is_directed()
    }

    /// One half is empty, or is zeros beside an even diagonal.
    pub fn is_triangle(&self) -> bool {
        self.items > 2
            && (self.given.contains(&0) || self.even_diagonal.is_some() && self.used.contains(&0))
    }

    /// The halves agree, but for a few slips. A small table may do so by chance.
    fn is_mirrored(&self) -> bool {
        10 * self.disagreeing <= self.agreeing && (self.even_diagonal.is_some() || self.items > 3)
    }

    /// The halves differ, as journeys do by direction, but the diagonal has a value of its own.
    fn is_directed(&self) -> bool {
        self.items > 3 && self.even_diagonal.is_some() && self.like_diagonal < self.items
    }

    /// Whether no item is at any distance from itself.
    pub fn has_zero_diagonal(&self) -> bool {
        self.even_diagonal.is_some_and(|value| value.abs() <= self.slack)
    }

    /// Whether a file that should hold distances seems to hold similarities: its diagonal is not zero, or
    /// it has none and its values are like percent identities.
    pub fn belies_distances(&self) -> bool {
        match self.even_diagonal {
            Some(value) if value.is_nan() => self.percentages == self.used[0] + self.used[1],
            Some(_) => !self.has_zero_diagonal(),
            None => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};

    use super::*;

    const NONE: f64 = f64::NAN;

    fn rules(cells: Array2<f64>) -> [bool; 3] {
        let symmetry = Symmetry::of_dense(cells.view()).unwrap();
        [symmetry.is_triangle(), symmetry.is_mirrored(), symmetry.is_directed()]
    }

    #[test]
    fn each_rule_finds_its_own_kind_of_square() {
        let triangle = array![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [3.0, 2.0, 0.0]];
        assert_eq!(rules(triangle.clone()), [true, false, false]);
        assert_eq!(rules(&triangle + &triangle.t()), [false, true, false]);
        let journeys =
            Array2::from_shape_fn(
                (4, 4),
                |(i, j)| if i == j { 0.0 } else { (1 + i + 4 * j) as f64 },
            );
        assert_eq!(rules(journeys.clone()), [false, false, true]);
        assert_eq!(rules(journeys + Array2::from_diag(&array![1.0, 2.0, 3.0, 4.0])), [false; 3]);
    }

    #[test]
    fn percentages_belie_distances_only_without_a_diagonal_of_zeros() {
        let belies =
            |cells: Array2<f64>| Symmetry::of_dense(cells.view()).unwrap().belies_distances();
        assert!(
            belies(array![[NONE, NONE], [99.5, NONE]]) && belies(array![[1.0, 0.2], [0.2, 1.0]])
        );
        assert!(
            !belies(array![[NONE, NONE], [49.0, NONE]])
                && !belies(array![[0.0, NONE], [99.5, 0.0]])
        );
    }
}
