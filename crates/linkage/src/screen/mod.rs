//! The seam between the search for neighbours and the decision to merge.
//!
//! Nearly all the time of a large job in many columns goes to one question: which few clusters might
//! be the nearest to this one? A [`Screen`] answers it with lower bounds, in whatever arithmetic it
//! likes. It never decides a merge, so any honest screen gives the same tree where there are no ties,
//! and a legal one where there are.
//!
//! ```
//! use cladix_linkage::screen::{Batch, Cost, Detail, Processor, Screen, Sites};
//! use cladix_linkage::{Silent, ndarray::array};
//!
//! let sites = Sites::new(array![[0.0, 0.0], [3.0, 4.0], [30.0, 40.0]], Cost::Squared);
//! let mut screen = Processor::default();
//! screen.load(&sites, Detail::Fine)?;
//! let batch = Batch {
//!     queries: &[0],
//!     limits: &[f64::INFINITY],
//!     targets: 0..3,
//!     keep: 1,
//!     cost: Cost::Squared,
//! };
//! let found = &screen.search(&batch, &Silent)?[0];
//! assert_eq!(found.nearest[0].target, 1);
//! assert!(found.nearest[0].bound <= 25.0 && (2400.0..=2500.0).contains(&found.radius));
//! # Ok::<(), cladix_linkage::Error>(())
//! ```

mod bytes;
mod code;
mod panels;
mod processor;
mod sites;
pub mod spread;
mod tile;

use std::ops::Range;

use cladix_core::Progress;

use crate::Error;
pub use crate::cost::Cost;
pub use code::{Coding, Scratch, Terms};
pub use processor::Processor;
pub(crate) use sites::Join;
pub use sites::Sites;

/// Bounds the costs of many pairs of clusters at once.
pub trait Screen: Send + Sync {
    /// Takes in all the clusters that are live, in place of any that it had.
    fn load(&mut self, sites: &Sites, detail: Detail) -> Result<(), Error>;

    /// Takes in the clusters that have `changed` or gone since they were loaded or updated. Their
    /// numbers ascend.
    fn update(&mut self, sites: &Sites, changed: &[u32]) -> Result<(), Error>;

    /// A shortlist for each query. It must not depend on the other queries, nor on how the work
    /// is shared out.
    fn search(&self, batch: &Batch, progress: &dyn Progress) -> Result<Vec<Shortlist>, Error>;

    /// The length of the lists, where the processor's would have the `usual` one. Long lists spare
    /// searches, but are work for the processor to keep.
    fn list_length(&self, usual: usize) -> usize {
        usual
    }
}

/// How tight the bounds should be. A screen with one kind of arithmetic may ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// As fast as may be. It is tried first.
    #[default]
    Coarse,
    /// For data whose neighbours lie close together, as seen from its middle.
    Fine,
}

/// One question to a [`Screen`].
#[derive(Clone, Debug)]
pub struct Batch<'a> {
    /// Live clusters, in ascending order.
    pub queries: &'a [u32],
    /// For each query, the cost above which nothing is of interest.
    pub limits: &'a [f64],
    /// The clusters to look among. Those that are gone, and the query itself, are passed over.
    pub targets: Range<u32>,
    /// The length of a shortlist.
    pub keep: usize,
    /// That of the [`Sites`], or [`Cost::Squared`].
    pub cost: Cost,
}

/// The targets with the lowest bounds for one query.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shortlist {
    /// In ascending order of their numbers.
    pub nearest: Vec<Bounded>,
    /// No other target costs less. It is at least the query's limit unless the list is full.
    pub radius: f64,
}

/// A target, and a value that its cost is not below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounded {
    /// The cluster's number.
    pub target: u32,
    /// Not negative.
    pub bound: f64,
}

impl Shortlist {
    /// The shortlist of `query` for two ranges of targets together.
    #[must_use]
    pub fn join(mut self, other: Self, query: u32, keep: usize) -> Self {
        self.nearest.extend(other.nearest);
        self.nearest.sort_by_key(|found| (found.bound.to_bits(), found.target ^ query));
        let first_left_out = self.nearest.get(keep).map_or(f64::INFINITY, |found| found.bound);
        self.radius = self.radius.min(other.radius).min(first_left_out);
        self.nearest.truncate(keep);
        self.nearest.sort_by_key(|found| found.target);
        self
    }
}
