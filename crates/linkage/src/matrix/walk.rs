//! Walks down the columns of a condensed matrix.

use cladix_core::Float;
use cladix_core::simd::prefetch;

use crate::Rule;
use crate::rule::{Batch, Pair};

/// How many rows ahead of its use an entry is fetched. At 20,000 items 128 was a third faster
/// than 48.
const LOOK_AHEAD: usize = 128;
/// Walks over fewer values than this stay in cache, where fetching ahead only costs.
const CACHED_VALUES: usize = 1 << 21;

/// A slot and where its row lies, in one word so that a list of them is quick to shift.
/// 22 bits for the slot allow a matrix of 35 TB.
#[derive(Clone, Copy)]
pub struct Row(i64);

impl Row {
    const SLOT_BITS: u32 = 22;

    pub fn new(slot: usize, start: usize) -> Self {
        assert!(slot >> Self::SLOT_BITS == 0);
        Self((start as i64 - slot as i64 - 1) << Self::SLOT_BITS | slot as i64)
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as usize & ((1 << Self::SLOT_BITS) - 1)
    }

    /// Where the distance to a `later` slot is.
    #[inline(always)]
    pub fn place(self, later: usize) -> usize {
        later.wrapping_add_signed((self.0 >> Self::SLOT_BITS) as isize)
    }
}

/// A run of slots that all lie before a, or all between a and b, with what a merge needs of them.
pub struct Walk<'a, T> {
    /// The part of the matrix that holds the rows, and its place in the whole.
    pub values: &'a mut [T],
    pub offset: usize,
    pub rows: &'a [Row],
    /// Distances to a and b by slot, from slot `first` on.
    pub first: usize,
    pub to_a: &'a mut [T],
    pub to_b: &'a mut [T],
}

impl<T: Float> Walk<'_, T> {
    /// Splits off the first of so many equal `shares`.
    pub fn share(&mut self, shares: usize) -> Self {
        let (rows, rest) = self.rows.split_at(self.rows.len() / shares);
        let (slots, values) = match rest.first() {
            Some(next) => (next.slot() - self.first, next.place(next.slot() + 1) - self.offset),
            None => (self.to_a.len(), self.values.len()),
        };
        let share = Self {
            values: self.values.split_off_mut(..values).expect("the rows lie here"),
            to_a: self.to_a.split_off_mut(..slots).expect("a place for each slot"),
            to_b: self.to_b.split_off_mut(..slots).expect("a place for each slot"),
            rows,
            ..*self
        };
        self.rows = rest;
        self.first += slots;
        self.offset += values;
        share
    }

    /// Brings `to_a` up to date. Given an `a`, the distances are read from its column and put back.
    #[inline]
    pub fn update(
        self,
        (a, b): (Option<usize>, usize),
        pair: Pair<T>,
        sizes: &[T],
        rule: &dyn Rule<T>,
    ) {
        let Self { values, offset, rows, first, to_a, to_b } = self;
        let a = a.map(|a| a.wrapping_sub(offset));
        read_column(values, rows, b.wrapping_sub(offset), first, to_b);
        if let Some(a) = a {
            read_column(values, rows, a, first, to_a);
        }
        rule.update_all(Batch::Others { to_a, to_b, pair, sizes: &sizes[first..] });
        if let Some(a) = a {
            for row in rows.iter().rev() {
                values[row.place(a)] = to_a[row.slot() - first];
            }
        }
    }
}

/// Copies the entries of `rows` in a `column` to their slots in `out`, which starts at slot `first`.
#[inline]
pub fn read_column<T: Float>(
    values: &[T],
    rows: &[Row],
    column: usize,
    first: usize,
    out: &mut [T],
) {
    let ahead =
        if values.len() < CACHED_VALUES { &[] } else { rows.get(LOOK_AHEAD..).unwrap_or_default() };
    for (row, ahead) in rows.iter().zip(ahead) {
        prefetch(values, ahead.place(column));
        out[row.slot() - first] = values[row.place(column)];
    }
    for row in &rows[ahead.len()..] {
        out[row.slot() - first] = values[row.place(column)];
    }
}
