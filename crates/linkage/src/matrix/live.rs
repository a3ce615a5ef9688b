//! A triangle in which clusters merge one pair at a time, for the chain and the general algorithm.
//!
//! A merge must walk two columns, and each step down a column misses the cache. So the merged
//! cluster takes the lower slot, whose column is the shorter, and long walks are shared out.

use std::ops::Range;

use cladix_core::simd::*;
use cladix_core::{Float, parallel, vectorized};

use super::nearest::Neighbour;
use super::triangle::Slots;
use super::walk::{Row, Walk, read_column};
use crate::record::Record;
use crate::rule::{Batch, Pair};
use crate::{Error, Rule};

/// The fewest cache misses that are worth handing to another thread; measured at 2,000 to 5,000.
const VISITS_PER_THREAD: usize = 700;

pub struct Live<'a, T> {
    values: &'a mut [T],
    pub slots: Slots<T>,
    rows: Vec<Row>,
    /// The rows in use, ascending.
    alive: Vec<Row>,
    /// Infinity for a slot out of use and 0 otherwise: adding it hides leftover distances.
    penalty: Vec<T>,
    /// Columns, by slot.
    to_a: Vec<T>,
    to_b: Vec<T>,
    threads: usize,
}

/// Some clusters, and where their distances lie in the values of a [`Live`].
#[derive(Default)]
pub struct Remains {
    /// The lowest item of each.
    pub names: Vec<usize>,
    rows: Vec<Row>,
}

impl Remains {
    /// Moves their distances to where the first clusters of a condensed matrix of `items` have them.
    /// If that is no larger than the old one, every value moves forward, and none is lost.
    pub fn close_up<T: Float>(&self, values: &mut [T], items: usize) {
        for (at, row) in self.rows.iter().enumerate() {
            for (place, later) in (row_start(at, items)..).zip(&self.rows[at + 1..]) {
                values[place] = values[row.place(later.slot())];
            }
        }
    }
}

fn row_start(item: usize, items: usize) -> usize {
    item * (2 * items - item - 1) / 2
}

impl<'a, T: Float> Live<'a, T> {
    /// Each slot's row begins where that of its lowest item does in a condensed matrix of `items`.
    pub fn new(values: &'a mut [T], items: usize, slots: Slots<T>) -> Self {
        let count = slots.names.len();
        let row = |(slot, &name): (usize, &usize)| Row::new(slot, row_start(name, items));
        let rows: Vec<_> = slots.names.iter().enumerate().map(row).collect();
        let zeros = || vec![T::zero(); count + MAX_LANES];
        let alive = rows.clone();
        let threads = parallel::threads_for(count * count / 2);
        Self { values, slots, rows, alive, penalty: zeros(), to_a: zeros(), to_b: zeros(), threads }
    }

    pub fn count(&self) -> usize {
        self.alive.len()
    }

    pub fn is_alive(&self, slot: usize) -> bool {
        self.penalty[slot] == T::zero()
    }

    pub fn distance(&self, a: usize, b: usize) -> T {
        self.values[self.rows[a.min(b)].place(a.max(b))]
    }

    /// Merges slot `b` into the lower `a`, whose new column it leaves for [`Live::column`].
    pub fn merge(
        &mut self,
        (a, b): (usize, usize),
        rule: &dyn Rule<T>,
        record: &mut Record<T>,
    ) -> Result<(), Error> {
        let Slots { names, sizes } = &self.slots;
        let pair = Pair { between: self.distance(a, b), size_a: sizes[a], size_b: sizes[b] };
        record.push(names[a], names[b], pair.between)?;
        let before = (self.position(a), self.position(b));
        self.update_distances((a, b), before, pair, rule);
        self.slots.sizes[a] = pair.size_a + pair.size_b;
        self.alive.remove(before.1);
        self.penalty[b] = T::infinity();
        Ok(())
    }

    /// Updates the distances of `a` above its row, within it up to `b`, and after `b`. So many rows
    /// in use lie before each of the two.
    fn update_distances(
        &mut self,
        (a, b): (usize, usize),
        (before_a, before_b): (usize, usize),
        pair: Pair<T>,
        rule: &dyn Rule<T>,
    ) {
        let sizes = &self.slots.sizes;
        let (span_a, span_b) = (self.span(a), self.span(b));
        let spans = [0..span_a.start, span_a.clone(), span_a.end..span_b.start, span_b];
        let [above, row_a, below, row_b] =
            self.values.get_disjoint_mut(spans).expect("a is before b");
        let (between, after) = row_a.split_at_mut(b - a);
        let (to_b_above, to_b_below) = self.to_b[..b].split_at_mut(a);
        let mut above = Walk {
            values: above,
            offset: 0,
            rows: &self.alive[..before_a],
            first: 0,
            to_a: &mut self.to_a[..a],
            to_b: to_b_above,
        };
        let mut below = Walk {
            values: below,
            offset: span_a.end,
            rows: &self.alive[before_a + 1..before_b],
            first: a + 1,
            to_a: &mut between[..b - a - 1],
            to_b: &mut to_b_below[1..],
        };
        let update = |above: Walk<T>, below: Walk<T>, after: &mut [T]| {
            above.update((Some(a), b), pair, sizes, rule);
            below.update((None, b), pair, sizes, rule);
            let sizes = &sizes[b + 1..];
            rule.update_all(Batch::Others { to_a: after, to_b: row_b, pair, sizes });
        };
        match sharers(self.threads, before_a + before_b) {
            1 => update(above, below, after),
            threads => {
                let mut after = Some(after);
                let shares = (1..=threads).rev().map(|left| {
                    (above.share(left), below.share(left), after.take().unwrap_or_default())
                });
                parallel::for_each(threads, shares, |(above, below, after)| {
                    update(above, below, after)
                });
            }
        }
    }

    /// The clusters that are left.
    pub fn into_remains(self) -> Remains {
        let names = self.alive.iter().map(|row| self.slots.names[row.slot()]).collect();
        Remains { names, rows: self.alive }
    }

    /// The column that was last read or written, by slot, and what to add to hide unused slots.
    pub fn column(&self) -> (&[T], &[T]) {
        (&self.to_a, &self.penalty)
    }

    /// The nearest cluster in a higher slot; at infinity if there is none.
    pub fn nearest_later(&self, slot: usize) -> Neighbour<T> {
        self.nearest_in(&self.values[self.span(slot)], slot + 1)
    }

    /// The nearest cluster of all, at the price of a walk down a column.
    pub fn nearest(&mut self, slot: usize) -> Neighbour<T> {
        let rows = &self.alive[..self.position(slot)];
        let threads = sharers(self.threads, rows.len());
        let values = &*self.values;
        let mut column = &mut self.to_a[..];
        let mut first = 0;
        let shares = rows.chunks(rows.len().div_ceil(threads).max(1)).map(|rows| {
            let start = std::mem::replace(&mut first, rows[rows.len() - 1].slot() + 1);
            (rows, start, column.split_off_mut(..first - start).expect("a place for each slot"))
        });
        parallel::for_each(threads, shares, |(rows, first, out)| {
            read_column(values, rows, slot, first, out)
        });
        self.nearest_given_column(slot)
    }

    /// The nearest cluster of all, when [`Live::column`] is that of `slot`.
    pub fn nearest_given_column(&self, slot: usize) -> Neighbour<T> {
        let earlier = self.nearest_in(&self.to_a[..slot], 0);
        let later = self.nearest_later(slot);
        if later.distance < earlier.distance { later } else { earlier }
    }

    fn nearest_in(&self, distances: &[T], first: usize) -> Neighbour<T> {
        let penalty = &self.penalty[first..];
        let (distance, at) = vectorized!(|simd| lowest(
            simd,
            distances,
            #[inline(always)]
            |at, vector| vector + load(simd, penalty, at)
        ));
        Neighbour { distance, slot: first + at }
    }

    fn span(&self, slot: usize) -> Range<usize> {
        self.rows[slot].place(slot + 1)..self.rows[slot].place(self.rows.len())
    }

    fn position(&self, slot: usize) -> usize {
        self.alive.partition_point(|row| row.slot() < slot)
    }
}

fn sharers(threads: usize, visits: usize) -> usize {
    threads.min(visits / VISITS_PER_THREAD).max(1)
}
