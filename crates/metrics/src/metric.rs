use std::borrow::Borrow;
use std::marker::PhantomData;

use cladix_core::{Distances, Float};

/// The distance of two items of any type. A closure will do.
pub trait Metric<Item: ?Sized, T>: Sync {
    /// How far apart `a` and `b` are: finite, not negative, and the same both ways.
    fn distance(&self, a: &Item, b: &Item) -> T;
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
pub struct Items<'a, Stored, Item: ?Sized, M> {
    items: &'a [Stored],
    metric: M,
    seen_as: PhantomData<fn(&Item)>,
}

impl<'a, Stored: Borrow<Item>, Item: ?Sized, M> Items<'a, Stored, Item, M> {
    /// Pairs `items` with a `metric` over them or over what they borrow as.
    pub fn new<T>(items: &'a [Stored], metric: M) -> Self
    where
        M: Metric<Item, T>,
    {
        Self { items, metric, seen_as: PhantomData }
    }
}

impl<Stored, Item, T, M> Distances<T> for Items<'_, Stored, Item, M>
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
        self.metric.distance(self.items[i].borrow(), self.items[j].borrow())
    }
}
