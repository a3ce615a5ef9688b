use std::borrow::Borrow;
use std::marker::PhantomData;
use std::ops::Range;

use cladix_core::{Distances, Float, block_by_pairs};

/// The distance of two items of any type. A closure will do.
///
/// ```
/// use cladix_metrics::{Distances, Items, Metric};
///
/// /// Hours apart on a clock's face.
/// struct Clock;
///
/// impl Metric<u8, f64> for Clock {
///     fn distance(&self, a: &u8, b: &u8) -> f64 {
///         let hours = a.abs_diff(*b);
///         hours.min(12 - hours).into()
///     }
/// }
///
/// assert_eq!(Items::new(&[1, 11], Clock).pair(0, 1), 2.0);
/// ```
pub trait Metric<Item: ?Sized, T>: Sync {
    /// How far apart `a` and `b` are: finite, not negative, and the same both ways.
    fn distance(&self, a: &Item, b: &Item) -> T;

    /// The distances of all `items` in a form that is faster than one pair at a time, if there is one.
    fn prepared(
        &self,
        _items: &mut dyn Iterator<Item = &Item>,
    ) -> Option<Box<dyn Distances<T> + Send>> {
        None
    }
}

impl<Item: ?Sized, T, F: Fn(&Item, &Item) -> T + Sync> Metric<Item, T> for F {
    fn distance(&self, a: &Item, b: &Item) -> T {
        self(a, b)
    }
}

/// The [`Distances`] of a slice of items under a [`Metric`], computed on demand.
///
/// ```
/// use cladix_metrics::{Condensed, Items};
///
/// let by_length = |a: &str, b: &str| a.len().abs_diff(b.len()) as f64;
/// let distances = Condensed::of(&Items::new(&["a", "bcd", "ef"], by_length))?;
/// assert_eq!(distances.as_slice(), [2.0, 1.0, 1.0]);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
pub struct Items<'a, Stored, Item: ?Sized, M, T> {
    items: &'a [Stored],
    metric: M,
    prepared: Option<Box<dyn Distances<T> + Send>>,
    seen_as: PhantomData<fn(&Item)>,
}

impl<'a, Stored: Borrow<Item>, Item: ?Sized, M: Metric<Item, T>, T> Items<'a, Stored, Item, M, T> {
    /// Pairs `items` with a `metric` over them or over what they borrow as.
    pub fn new(items: &'a [Stored], metric: M) -> Self {
        let prepared = metric.prepared(&mut items.iter().map(Borrow::borrow));
        Self { items, metric, prepared, seen_as: PhantomData }
    }
}

impl<Stored, Item, T, M> Distances<T> for Items<'_, Stored, Item, M, T>
where
    Stored: Borrow<Item> + Sync,
    Item: ?Sized,
    T: Float,
    M: Metric<Item, T>,
{
    fn items(&self) -> usize {
        self.items.len()
    }

    fn pair(&self, i: usize, j: usize) -> T {
        match &self.prepared {
            Some(prepared) => prepared.pair(i, j),
            None => self.metric.distance(self.items[i].borrow(), self.items[j].borrow()),
        }
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        match &self.prepared {
            Some(prepared) => prepared.block(first, others, out),
            None => block_by_pairs(self, first, others, out),
        }
    }

    fn subset<'b>(
        &'b self,
        rows: &'b [usize],
    ) -> Result<Box<dyn Distances<T> + 'b>, cladix_core::Error> {
        match &self.prepared {
            Some(prepared) => prepared.subset(rows),
            None => Ok(Box::new(cladix_core::Subset { distances: self, rows })),
        }
    }
}
