//! From the merges that an algorithm finds to a linkage matrix.

use cladix_core::memory::room;
use cladix_core::{Float, Link, Merges, Progress, Stage, parallel};

use crate::rule::Scale;
use crate::{Error, Kind};

/// Merges between progress reports.
const REPORT_EVERY: usize = 128;
/// With fewer merges, sorting them where they are is faster than sorting a list of their keys.
const FEWEST_FOR_KEYS: usize = 10_000;

/// The merges so far, of clusters named by their lowest rows.
pub struct Record<'a, T> {
    links: Vec<Link>,
    items: usize,
    scale: Scale<T>,
    progress: &'a dyn Progress,
}

impl<'a, T: Float> Record<'a, T> {
    pub fn new(items: usize, scale: Scale<T>, progress: &'a dyn Progress) -> Self {
        Self { links: room(items - 1), items, scale, progress }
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

    pub fn progress(&self) -> &'a dyn Progress {
        self.progress
    }

    /// Reports the share of the matrix that is gone, which is how the work falls.
    pub fn report(&self) -> Result<(), Error> {
        self.reporter()()
    }

    /// Repeats the present report, so that long work between merges can be stopped.
    pub fn reporter(&self) -> impl Fn() -> Result<(), Error> + Sync + use<'a, T> {
        let progress = self.progress;
        let left = 1.0 - self.links.len() as f64 / self.items as f64;
        move || Ok(progress.check(Stage::Linkage, 1.0 - left * left)?)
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
        let mut latest = vec![(0, 0, 0); self.items];
        let keyed = self.links.iter().enumerate().map(|(found, link)| {
            latest[link.a] = key(link).max(latest[link.a]).max(latest[link.b]);
            (latest[link.a], found as u32, link.a as u32, link.b as u32)
        });
        let mut keyed: Vec<_> = keyed.collect();
        parallel::sort(&mut keyed);
        for (link, ((height, ..), _, a, b)) in self.links.iter_mut().zip(keyed) {
            *link = Link { a: a as usize, b: b as usize, height: f64::from_bits(height) };
        }
        self.finish()
    }

    /// The merges of single linkage, given the edges of a minimum spanning tree in any order.
    pub fn finish_spanning(mut self) -> Result<Merges, Error> {
        if self.items < FEWEST_FOR_KEYS {
            self.links.sort_unstable_by_key(key);
            return self.finish();
        }
        let mut keys: Vec<_> = self.links.iter().map(key).collect();
        parallel::sort(&mut keys);
        for (link, (height, a, b)) in self.links.iter_mut().zip(keys) {
            *link = Link { a: a as usize, b: b as usize, height: f64::from_bits(height) };
        }
        self.finish()
    }

    /// The merges in the order found, for another record to take over.
    pub fn into_links(self) -> Vec<Link> {
        self.links
    }
}

/// Heights are not negative, so their bits sort as they do.
fn key(link: &Link) -> (u64, u32, u32) {
    ((link.height + 0.0).to_bits(), link.a as u32, link.b as u32)
}
