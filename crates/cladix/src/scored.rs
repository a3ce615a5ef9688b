//! The clusters behind a score.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use cladix_quality::Nest;
use cladix_tree::{Clusters, Cut, Cutter};

/// The clusters of a [`Score`](crate::Score), which read as [`Clusters`].
///
/// Those of a cut by count are made when they are first read, in linear time, and then kept. A long
/// range of counts would otherwise hold a number for each item and each count. The methods here keep
/// nothing.
#[derive(Clone)]
pub struct ScoredClusters {
    count: usize,
    made: OnceLock<Clusters>,
    cuts: Option<Arc<CutsByCount>>,
}

/// What the cuts of a range of counts share.
pub struct CutsByCount {
    pub cutter: Cutter<'static>,
    pub nest: Nest,
}

impl ScoredClusters {
    /// `count` must be one of the nest's.
    pub(crate) fn by_count(count: usize, cuts: &Arc<CutsByCount>) -> Self {
        Self { count, made: OnceLock::new(), cuts: Some(cuts.clone()) }
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of items in each.
    pub fn sizes(&self) -> Vec<usize> {
        match &self.cuts {
            Some(cuts) => cuts.nest.sizes(self.count),
            None => self.partition.sizes().to_vec(),
        }
    }

    /// The clusters, made for the caller alone unless they are already here.
    pub fn get(&self) -> Cow<'_, Clusters> {
        self.made.get().map_or_else(|| Cow::Owned(self.make()), Cow::Borrowed)
    }

    fn make(&self) -> Clusters {
        let cuts = self.cuts.as_ref().expect("other clusters are there from the start");
        cuts.cutter.cut(Cut::Count(self.count)).expect("the nest has checked its counts")
    }
}

impl From<Clusters> for ScoredClusters {
    fn from(clusters: Clusters) -> Self {
        Self { count: clusters.partition.count(), made: clusters.into(), cuts: None }
    }
}

impl Deref for ScoredClusters {
    type Target = Clusters;

    fn deref(&self) -> &Clusters {
        self.made.get_or_init(|| self.make())
    }
}

impl PartialEq for ScoredClusters {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && self.get() == other.get()
    }
}

impl PartialEq<Clusters> for ScoredClusters {
    fn eq(&self, other: &Clusters) -> bool {
        self.count == other.partition.count() && *self.get() == *other
    }
}

impl fmt::Debug for ScoredClusters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ScoredClusters").field("sizes", &self.sizes()).finish_non_exhaustive()
    }
}
