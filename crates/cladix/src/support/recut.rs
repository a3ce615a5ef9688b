//! Replicates that are cut by the rule that gave the full data's clusters.
//!
//! The top of a tree of densities splits off outliers, so a cut by count would find none of the
//! clusters of a stable cut again, and would make them all look unstable.

use cladix_consensus::{Draw, Error, Replicate, Replicates};
use cladix_core::Partition;
use cladix_tree::Tree;

use super::run::Draws;
use crate::Cause;

pub struct Recut<'a> {
    pub draws: &'a Draws<'a>,
    /// Gives the clusters of the tree of a draw.
    pub cut: &'a (dyn Fn(&Tree, &Draw) -> Result<Partition, Cause> + Sync),
}

impl Replicates for Recut<'_> {
    fn labels(&self) -> &[String] {
        self.draws.labels()
    }

    fn count(&self) -> usize {
        self.draws.count()
    }

    fn replicate(&self, number: usize) -> Result<Replicate, Error> {
        self.draws.replicate(number)
    }

    fn clustered(&self, number: usize, _: usize) -> Result<(Replicate, Partition), Error> {
        let (replicate, draw) = self.draws.drawn(number)?;
        let failure = |cause: Cause| Error::Replicate {
            replicate: number,
            message: crate::Error::from(cause).to_string(),
        };
        let partition = (self.cut)(&replicate.tree, &draw).map_err(failure)?;
        Ok((replicate, partition))
    }
}
