use cladix_core::{Distances, Link, Pace, pair_count};

use super::members::Members;
use super::sweep::Sweep;
use crate::matrix::link_reducible;
use crate::record::Record;
use crate::rule::Scale;
use crate::{Error, Method};

/// What the matrix engine takes for a pair, in the units of [`Distances::cost`].
const MATRIX_CYCLES: u128 = 4;

/// The clusters that are left for the matrix engine, with the largest first.
pub struct Rest {
    pub members: Members,
    pub sizes: Vec<f64>,
}

impl Rest {
    /// Their merges, by position, with children before parents.
    pub fn link(
        self,
        distances: &dyn Distances<f64>,
        method: Method,
        pace: &Pace,
    ) -> Result<Vec<Link>, Error> {
        let count = self.sizes.len();
        if count == 1 {
            return Ok(Vec::new());
        }
        let pass = (pair_count(self.members.items.len()) * distances.cost() as u128) as f64;
        pace.begin(pass / (pass + (MATRIX_CYCLES * pair_count(count)) as f64));
        let ordered = distances.subset(&self.members.items)?;
        let mut matrix = Sweep::new(&self.members, &*ordered).matrix(pace)?;
        drop(ordered);
        pace.begin(1.0);
        let mut record = Record::new(count, Scale::none(), pace);
        link_reducible(&mut matrix, self.sizes, (None, Scale::none()), &method, &mut record)?;
        Ok(record.into_links())
    }
}
