use std::ops::Range;

use crate::condensed::check_row;
use crate::{Condensed, Error, Float, ListedDistances};

/// Items, known by their row, and how far apart they are: stored, or computed on demand.
///
/// Distances are symmetric. Whoever stores or clusters them checks that they are finite and not
/// negative.
///
/// ```
/// use cladix_core::{Condensed, Distances};
///
/// struct Line(Vec<f64>);
///
/// impl Distances<f64> for Line {
///     fn items(&self) -> usize {
///         self.0.len()
///     }
///     fn pair(&self, i: usize, j: usize) -> f64 {
///         (self.0[i] - self.0[j]).abs()
///     }
/// }
///
/// assert_eq!(Condensed::of(&Line(vec![0.0, 1.0, 3.0]))?.as_slice(), [1.0, 3.0, 2.0]);
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub trait Distances<T: Float>: Sync {
    /// The number of items.
    fn items(&self) -> usize;

    /// The distance between rows `i` and `j`. May panic if either is out of range.
    fn pair(&self, i: usize, j: usize) -> T;

    /// Fills `out[r]` with the distances from row `first + r` to the last `out[r].len()` rows of
    /// `others`. Slices of full length thus make a rectangle, and shrinking ones a triangle.
    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        block_by_pairs(self, first, others, out);
    }

    /// The distances of just these `rows`, in this order. Overriding it gives blocks of any items
    /// their speed, which engines without a matrix depend on. It may be called for two rows or all.
    ///
    /// # Errors
    /// A copy of the rows does not fit in memory.
    fn subset<'a>(&'a self, rows: &'a [usize]) -> Result<Box<dyn Distances<T> + 'a>, Error> {
        Ok(Box::new(Subset { distances: self, rows }))
    }

    /// About how many cycles a pair takes in a block, which decides when threads are worth waking.
    fn cost(&self) -> usize {
        50
    }

    /// Why the distance of two rows is not a valid number, for the error that reports it.
    fn why_undefined(&self, _i: usize, _j: usize) -> Option<&'static str> {
        None
    }

    /// Checks a row of a block, which holds the distances from `i` to the rows from `first` on, and
    /// returns the largest.
    fn check_row(&self, i: usize, first: usize, row: &[T]) -> Result<T, Error> {
        check_row(i, first, row, &|i, j| self.why_undefined(i, j))
    }

    /// The stored matrix, if these distances are one, so that a reader need not copy it.
    fn stored(&self) -> Option<&Condensed<T>> {
        None
    }

    /// The list, if these distances are one, so that a reader need not go through the absent pairs.
    fn listed(&self) -> Option<&ListedDistances> {
        None
    }
}

/// [`Distances::block`] one pair at a time, as it is unless overridden.
pub fn block_by_pairs<T: Float>(
    distances: &(impl Distances<T> + ?Sized),
    first: usize,
    others: Range<usize>,
    out: &mut [&mut [T]],
) {
    for (i, row) in (first..).zip(out) {
        for (j, distance) in (others.end - row.len()..).zip(row.iter_mut()) {
            *distance = distances.pair(i, j);
        }
    }
}

/// Room for a block of distances, for algorithms that read them without storing a matrix.
#[derive(Clone, Debug, Default)]
pub struct Block<T>(Vec<T>);

impl<T: Float> Block<T> {
    /// The checked distances from each of `rows` to all of `others`.
    pub fn rectangle(
        &mut self,
        distances: &dyn Distances<T>,
        rows: Range<usize>,
        others: Range<usize>,
    ) -> Result<Vec<&mut [T]>, Error> {
        self.fill(distances, rows, others.clone(), |_| others.start)
    }

    /// The checked distances from each of `rows` to the items after it.
    pub fn triangle(
        &mut self,
        distances: &dyn Distances<T>,
        rows: Range<usize>,
    ) -> Result<Vec<&mut [T]>, Error> {
        self.fill(distances, rows.clone(), rows.start + 1..distances.items(), |row| row + 1)
    }

    fn fill(
        &mut self,
        distances: &dyn Distances<T>,
        rows: Range<usize>,
        others: Range<usize>,
        start: impl Fn(usize) -> usize,
    ) -> Result<Vec<&mut [T]>, Error> {
        let stride = others.len().max(1);
        self.0.resize(self.0.len().max(rows.len() * stride), T::zero());
        let lengths = rows.clone().map(|row| others.end - start(row));
        let mut out: Vec<_> = self
            .0
            .chunks_mut(stride)
            .zip(lengths)
            .map(|(row, length)| &mut row[..length])
            .collect();
        distances.block(rows.start, others, &mut out);
        for (i, row) in rows.zip(&mut out) {
            // An item is at no distance from itself, whatever a measure makes of that pair.
            if let Some(to_itself) = i.checked_sub(start(i)).and_then(|at| row.get_mut(at)) {
                *to_itself = T::zero();
            }
            distances.check_row(i, start(i), row)?;
        }
        Ok(out)
    }
}

/// A power of two that brings `distances` near 1, so that sums of their squares stay in range. It
/// goes by the largest of a stored matrix, or else by the first item's row, which for a metric reaches
/// at least half of the largest distance.
pub fn unit_factor<T: Float>(distances: &dyn Distances<T>) -> Result<f64, Error> {
    if distances.items() == 0 {
        return Err(Error::NoItems);
    }
    let largest = match distances.stored() {
        Some(matrix) => matrix.largest().widen(),
        None => Block(Vec::new()).triangle(distances, 0..1)?[0]
            .iter()
            .fold(0.0, |largest, d| d.widen().max(largest)),
    };
    Ok(if largest > 0.0 { largest.factor_towards(0) } else { 1.0 })
}

/// Some of the items of other [`Distances`], in any order.
pub struct Subset<'a, D: ?Sized> {
    /// The distances of all items.
    pub distances: &'a D,
    /// The row there of each item here.
    pub rows: &'a [usize],
}

impl<T: Float, D: Distances<T> + ?Sized> Distances<T> for Subset<'_, D> {
    fn items(&self) -> usize {
        self.rows.len()
    }

    fn pair(&self, i: usize, j: usize) -> T {
        self.distances.pair(self.rows[i], self.rows[j])
    }

    // Without this, the types of subsets of subsets would nest for ever.
    fn subset<'a>(&'a self, rows: &'a [usize]) -> Result<Box<dyn Distances<T> + 'a>, Error> {
        Ok(Box::new(Subset { distances: self as &dyn Distances<T>, rows }))
    }

    fn cost(&self) -> usize {
        self.distances.cost()
    }
}
