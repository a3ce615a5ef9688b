use std::ops::Range;

use ndarray::Array2;

use crate::memory::{Buffer, Bytes};
use crate::simd::*;
use crate::{
    Distances, Error, Float, Meter, Progress, Silent, Stage, parallel, precompiled, vectorized,
};

/// Rows computed as one task: enough to reuse what a metric loads, few enough to stay in cache.
const BLOCK_ROWS: usize = 48;

/// A stored distance matrix: the pairs (0, 1), (0, 2) … (n − 2, n − 1), as SciPy's `pdist` and R's
/// `dist` order them. There is at least one item, and every distance is finite and not negative.
///
/// ```
/// use cladix_core::{Condensed, Distances, ndarray::array};
///
/// let distances = Condensed::new(vec![1.0, 3.0, 2.0])?;
/// assert_eq!(distances.pair(2, 0), 3.0);
/// assert_eq!(distances.to_square()?, array![[0.0, 1.0, 3.0], [1.0, 0.0, 2.0], [3.0, 2.0, 0.0]]);
/// # Ok::<(), cladix_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Condensed<T> {
    items: usize,
    values: Buffer<T>,
    largest: T,
}

impl<T: Float> Condensed<T> {
    /// Checks `values`, a `Vec` or a [`Buffer`], in one pass and takes them over. No
    /// values means one item.
    ///
    /// # Errors
    /// The length is not n(n − 1)/2, or a value is negative, infinite or NaN.
    pub fn new(values: impl Into<Buffer<T>>) -> Result<Self, Error> {
        let values = values.into();
        let items =
            item_count(values.len()).ok_or(Error::CondensedLength { length: values.len() })?;
        Self::filled(items, values, None, &Silent)
    }

    /// Computes all n(n − 1)/2 pairs on all threads, and stores them.
    ///
    /// # Errors
    /// There are no items, the matrix does not fit in memory, or a distance is negative, infinite
    /// or NaN.
    pub fn of(distances: &dyn Distances<T>) -> Result<Self, Error> {
        Self::of_with(distances, Buffer::default(), &Silent)
    }

    /// [`Condensed::of`] with progress reports, stored in `buffer` if that is long enough.
    pub fn of_with(
        distances: &dyn Distances<T>,
        mut buffer: Buffer<T>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let items = distances.items();
        if items == 0 {
            return Err(Error::NoItems);
        }
        buffer.reuse(pair_count(items))?;
        Self::filled(items, buffer, Some(distances), progress)
    }

    /// The matrix after `change` has had each item and its distances to the later ones.
    #[doc(hidden)]
    pub fn with_rows_changed(
        mut self,
        change: &(dyn Fn(usize, &mut [T]) + Sync),
    ) -> Result<Self, Error> {
        let threads = parallel::threads_for(self.as_slice().len());
        let rows = split_rows(&mut self.values, self.items).into_iter().enumerate();
        parallel::for_each(threads, rows, |(item, row)| change(item, row));
        Self::filled(self.items, self.values, None, &crate::Silent)
    }

    fn filled(
        items: usize,
        values: Buffer<T>,
        source: Option<&dyn Distances<T>>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        type Fill<T> = fn(
            usize,
            Buffer<T>,
            Option<&dyn Distances<T>>,
            &dyn Progress,
        ) -> Result<Condensed<T>, Error>;
        precompiled!(Condensed::<T>::fill_and_check as Fill<T>)(items, values, source, progress)
    }

    /// Writes each block of rows, if there is a `source`, and checks it while it is still in cache.
    fn fill_and_check(
        items: usize,
        mut values: Buffer<T>,
        source: Option<&dyn Distances<T>>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let cost = source.map_or(1, |source| source.cost());
        let pairs = pair_count(items) as usize;
        let mut largest = vec![T::zero(); parallel::threads_for(pairs.saturating_mul(cost))];
        let mut rows = split_rows(&mut values, items);
        let meter = Meter::of_stage(Stage::Distances, progress, pairs);
        // Few items still make several tasks for each thread.
        let block_rows = BLOCK_ROWS.min(items.div_ceil(4 * largest.len() - 3).next_multiple_of(4));
        let blocks = (0..).step_by(block_rows).zip(rows.chunks_mut(block_rows));
        parallel::try_share(&mut largest, blocks, |largest, (first, rows)| {
            if let Some(source) = source {
                source.block(first, first + 1..items, rows);
            }
            for (i, row) in (first..).zip(&*rows) {
                let row_largest = check_row(i, i + 1, row, &|i, j| source?.why_undefined(i, j))?;
                *largest = largest.max(row_largest);
            }
            meter.advance(rows.iter().map(|row| row.len()).sum())
        })?;
        let largest = largest.into_iter().fold(T::zero(), T::max);
        Ok(Self { items, values, largest })
    }

    /// All distances, in condensed order.
    pub fn as_slice(&self) -> &[T] {
        &self.values[..pair_count(self.items) as usize]
    }

    /// The distances from row `i` to the rows after it.
    #[inline]
    pub fn row(&self, i: usize) -> &[T] {
        &self.values[i * (2 * self.items - i - 1) / 2..][..self.items - i - 1]
    }

    /// The largest distance, or 0 for one item.
    pub fn largest(&self) -> T {
        self.largest
    }

    /// The distances, in condensed order.
    pub fn into_vec(self) -> Vec<T> {
        let mut values = Vec::from(self.values);
        values.truncate(pair_count(self.items) as usize);
        values
    }

    /// Gives up the storage, which starts with the distances.
    pub fn into_buffer(self) -> Buffer<T> {
        self.values
    }

    /// The symmetric n × n matrix with a zero diagonal, if it fits in memory.
    pub fn to_square(&self) -> Result<Array2<T>, Error> {
        let n = self.items;
        Bytes::of::<T>(n as u128 * n as u128).check_available()?;
        let mut square = vec![T::zero(); n * n];
        let blocks = (0..).step_by(BLOCK_ROWS).zip(square.chunks_mut(BLOCK_ROWS * n));
        parallel::for_each(parallel::threads_for(n * n), blocks, |(first, block)| {
            self.block(first, 0..n, &mut block.chunks_mut(n).collect::<Vec<_>>());
        });
        Ok(Array2::from_shape_vec((n, n), square).expect("the length is n squared"))
    }
}

impl<T: Float> Distances<T> for Condensed<T> {
    fn items(&self) -> usize {
        self.items
    }

    #[inline]
    fn pair(&self, i: usize, j: usize) -> T {
        if i == j { T::zero() } else { self.row(i.min(j))[i.abs_diff(j) - 1] }
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        let end = others.end;
        for (i, row) in (first..).zip(out.iter_mut()) {
            let length = row.len();
            let count = length.min(end.saturating_sub(i + 1));
            if count > 0 {
                row[length - count..].copy_from_slice(&self.row(i)[end - i - 1 - count..][..count]);
            }
        }
        // The rest is stored in the other item's row, so go by those rows.
        for j in others.start..end.min(first + out.len()) {
            for (i, row) in (first..).zip(out.iter_mut()).skip(j.saturating_sub(first)) {
                if let Some(at) = (j + row.len()).checked_sub(end) {
                    row[at] = self.pair(i, j);
                }
            }
        }
    }

    fn cost(&self) -> usize {
        1
    }

    fn stored(&self) -> Option<&Self> {
        Some(self)
    }
}

/// n(n − 1)/2, in a type that it cannot overflow.
pub fn pair_count(items: usize) -> u128 {
    items as u128 * items.saturating_sub(1) as u128 / 2
}

/// The number of items that have so many `pairs`, if there is one.
pub fn item_count(pairs: usize) -> Option<usize> {
    let items = (2 * pairs).isqrt() + 1;
    (pair_count(items) == pairs as u128).then_some(items)
}

/// Splits a condensed matrix into its rows, of which the last is empty.
pub fn split_rows<T>(mut values: &mut [T], items: usize) -> Vec<&mut [T]> {
    let lengths = (0..items).rev();
    lengths.map(|length| values.split_off_mut(..length).expect("all pairs are there")).collect()
}

pub(crate) fn check_row<T: Float>(
    i: usize,
    first: usize,
    row: &[T],
    cause: &dyn Fn(usize, usize) -> Option<&'static str>,
) -> Result<T, Error> {
    precompiled!(largest_if_valid::<T> as fn(&[T]) -> Option<T>)(row).ok_or_else(|| {
        let at = row.iter().position(|&d| !is_valid(d)).expect("one is invalid");
        Error::BadDistance {
            rows: (i, first + at),
            value: row[at].widen(),
            cause: cause(i, first + at),
        }
    })
}

fn is_valid<T: Float>(distance: T) -> bool {
    distance >= T::zero() && distance < T::infinity()
}

fn largest_if_valid<T: Float>(distances: &[T]) -> Option<T> {
    vectorized!(|simd| largest_if_valid_with(simd, distances))
}

#[inline(always)]
fn largest_if_valid_with<T: Float, S: Simd>(simd: S, distances: &[T]) -> Option<T> {
    let zero = splat(simd, T::zero());
    let mut largest = zero;
    let mut signs = zero.simd_eq(zero);
    let mut chunks = distances.chunks_exact(lanes::<T, S>());
    for chunk in &mut chunks {
        let chunk = load(simd, chunk, 0);
        signs &= chunk.simd_ge(zero);
        largest = largest.max(chunk);
    }
    let rest = chunks.remainder();
    let largest = rest.iter().fold(largest.reduce_max(), |a, &b| if b > a { b } else { a });
    (signs.all_true() && is_valid(largest) && rest.iter().all(|&d| is_valid(d))).then_some(largest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_distance_is_named_wherever_it_lies() {
        let pairs = (0..30).flat_map(|i| (i + 1..30).map(move |j| (i, j)));
        for (at, pair) in pairs.enumerate() {
            for bad in [f32::NAN, f32::INFINITY, -1e-30] {
                let mut values = vec![1.0; 435];
                values[at] = bad;
                let error = Condensed::new(values).unwrap_err();
                assert!(matches!(error, Error::BadDistance { rows, .. } if rows == pair));
            }
        }
    }

    #[test]
    fn only_triangular_lengths_fit() {
        let items = |length| Condensed::new(vec![1.0; length]).map(|matrix| matrix.items()).ok();
        let expected = [Some(1), Some(2), None, Some(3), None, None, Some(4), None];
        assert_eq!([0, 1, 2, 3, 4, 5, 6, 7].map(items), expected);
    }

    #[test]
    fn blocks_agree_with_pairs() {
        let matrix = Condensed::new((1..=21).map(f64::from).collect::<Vec<_>>()).unwrap();
        assert_eq!((matrix.pair(2, 1), matrix.largest()), (7.0, 21.0));
        for (first, start, end) in [(0, 0, 7), (2, 1, 4), (4, 0, 3), (0, 5, 7), (3, 4, 7)] {
            let mut rows: Vec<_> = (0..3).map(|r| vec![-1.0; end - start - r]).collect();
            let mut out: Vec<_> = rows.iter_mut().map(Vec::as_mut_slice).collect();
            matrix.block(first, start..end, &mut out);
            for (r, row) in rows.iter().enumerate() {
                assert!((start + r..end).map(|j| matrix.pair(first + r, j)).eq(row.clone()));
            }
        }
        assert_eq!(matrix.to_square().unwrap()[[6, 5]], 21.0);
    }
}
