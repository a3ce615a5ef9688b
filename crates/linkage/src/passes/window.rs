//! A matrix of only the clusters whose turn has come.
//!
//! No merge of a cluster that is left out costs less than some ceiling, so the merges below that are
//! those of the whole tree. They make room for more clusters, and no pair is computed twice.

use cladix_core::memory::zeros;
use cladix_core::{Distances, Link, Pace, pair_count};

use super::members::Members;
use super::sweep::Sweep;
use crate::matrix::{Remains, link_reducible};
use crate::record::Record;
use crate::rule::Scale;
use crate::{Error, Method};

/// What the matrix engine takes for a pair, in the units of [`Distances::cost`].
const MATRIX_CYCLES: u128 = 4;

pub struct Window<'a> {
    distances: &'a dyn Distances<f64>,
    method: Method,
    values: Vec<f64>,
    remains: Remains,
}

/// The clusters of a window: those that remain in it, and then new ones with the largest first.
pub struct Tenants {
    pub members: Members,
    pub sizes: Vec<f64>,
}

impl<'a> Window<'a> {
    /// An empty window for so many clusters. Each step may have no more than the one before.
    pub fn new(
        distances: &'a dyn Distances<f64>,
        method: Method,
        clusters: usize,
    ) -> Result<Self, Error> {
        let values = zeros(pair_count(clusters))?;
        Ok(Self { distances, method, values, remains: Remains::default() })
    }

    /// The positions, among the last tenants, of those that remain.
    pub fn remaining(&self) -> &[usize] {
        &self.remains.names
    }

    /// The merges of the `tenants` up to the `ceiling`, by position, with children before parents.
    pub fn link(
        &mut self,
        Tenants { members, sizes }: Tenants,
        ceiling: f64,
        pace: &Pace,
    ) -> Result<Vec<Link>, Error> {
        let count = sizes.len();
        let known = self.remaining().len();
        self.remains.close_up(&mut self.values, count);
        let matrix = &mut self.values[..pair_count(count) as usize];
        let pairs = pair_count(members.items.len()) - pair_count(members.places(0..known).len());
        let filling = (1 + pairs * self.distances.cost() as u128) as f64;
        pace.begin(filling / (filling + (MATRIX_CYCLES * pair_count(count)) as f64));
        let ordered = self.distances.subset(&members.items)?;
        Sweep::new(&members, &*ordered, known).fill(matrix, pace)?;
        drop(ordered);
        pace.begin(1.0);
        let mut record = Record::new(count, Scale::none(), pace);
        let unscaled = (None, Scale::none());
        self.remains = link_reducible(matrix, sizes, unscaled, &self.method, ceiling, &mut record)?;
        Ok(record.into_links())
    }
}
