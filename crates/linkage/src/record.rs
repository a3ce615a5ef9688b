//! From the merges that an algorithm finds to a linkage matrix.

use cladix_core::{Float, Link, Merges, Progress, Stage};

use crate::rule::Scale;
use crate::{Error, Kind};

/// Merges between progress reports.
const REPORT_EVERY: usize = 128;

/// The merges so far, of clusters named by their lowest rows.
pub struct Record<'a, T> {
    links: Vec<Link>,
    items: usize,
    scale: Scale<T>,
    progress: &'a dyn Progress,
}

impl<'a, T: Float> Record<'a, T> {
    pub fn new(items: usize, scale: Scale<T>, progress: &'a dyn Progress) -> Self {
        Self { links: Vec::with_capacity(items - 1), items, scale, progress }
    }

    /// Notes that `a` and `b` merge at `value`, which is in the rule's space.
    #[inline]
    pub fn push(&mut self, a: usize, b: usize, value: T) -> Result<(), Error> {
        let height = self.scale.leave(value);
        if !(0.0..f64::INFINITY).contains(&height) {
            return Err(Error::BadHeight { row: a });
        }
        if self.links.len().is_multiple_of(REPORT_EVERY) {
            self.report()?;
        }
        self.links.push(Link { a: a.min(b), b: a.max(b), height });
        Ok(())
    }

    /// Reports the share of the matrix that is gone, which is how the work falls.
    pub fn report(&self) -> Result<(), Error> {
        let left = 1.0 - self.links.len() as f64 / self.items as f64;
        Ok(self.progress.check(Stage::Linkage, 1.0 - left * left)?)
    }

    /// The merges in the order found. Only a general rule has real inversions; for the others a
    /// height that rounding made too low is raised.
    pub fn finish_in_order(mut self, kind: Kind) -> Result<Merges, Error> {
        if kind != Kind::General {
            let mut floor = 0.0;
            for link in &mut self.links {
                floor = link.height.max(floor);
                link.height = floor;
            }
        }
        self.finish()
    }

    fn finish(self) -> Result<Merges, Error> {
        self.progress.check(Stage::Linkage, 1.0)?;
        Ok(Merges::from_links(&self.links)?)
    }

    /// The merges of a reducible rule, found in any order with children first, sorted by (height,
    /// a, b). Where rounding puts a merge before one of its children, it takes the child's key.
    pub fn finish_sorted(mut self) -> Result<Merges, Error> {
        let mut latest = vec![0u128; self.items];
        let mut keyed = Vec::with_capacity(self.links.len());
        for (found, &Link { a, b, height }) in self.links.iter().enumerate() {
            // Heights are not negative, so their bits sort as they do.
            let own = u128::from((height + 0.0).to_bits()) << 64 | (a as u128) << 32 | b as u128;
            latest[a] = own.max(latest[a]).max(latest[b]);
            keyed.push((latest[a], found));
        }
        keyed.sort_unstable();
        let height = |key: u128| f64::from_bits((key >> 64) as u64);
        let link = |(key, found): (u128, usize)| Link { height: height(key), ..self.links[found] };
        self.links = keyed.into_iter().map(link).collect();
        self.finish()
    }

    /// The merges of single linkage, given the edges of a minimum spanning tree in any order.
    pub fn finish_spanning(mut self) -> Result<Merges, Error> {
        self.links.sort_unstable_by_key(|link| ((link.height + 0.0).to_bits(), link.a, link.b));
        self.finish()
    }
}
