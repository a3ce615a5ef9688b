//! Clusters that are known by their centroid, size and variance alone.

use super::cost::Cost;
use super::distinct::Distinct;
use super::index::Index;
use super::reciprocal::Clusters;
use super::search::Query;

pub struct Centroids<C> {
    pub index: Index<C>,
    pub sizes: Vec<f64>,
    variances: Vec<f64>,
}

impl<C: Cost> Centroids<C> {
    pub fn new(Distinct { points, columns, sizes, shape }: Distinct) -> Self {
        let traits = sizes.iter().map(|&size| C::trait_of(size, 0.0)).collect();
        Self {
            index: Index::new(points, columns, traits, &shape),
            variances: vec![0.0; sizes.len()],
            sizes,
        }
    }
}

impl<C: Cost> Clusters for Centroids<C> {
    fn count(&self) -> usize {
        self.sizes.len()
    }

    fn effort(&self) -> usize {
        self.index.effort()
    }

    fn nearest(&self, queries: &mut [Query]) {
        self.index.nearest(queries);
    }

    fn merge(&mut self, a: u32, b: u32) {
        let (at_a, at_b) = (a as usize, b as usize);
        self.sizes[at_a] += self.sizes[at_b];
        let share = self.sizes[at_b] / self.sizes[at_a];
        let squared = self.index.merge(a, b, share);
        self.variances[at_a] =
            (1.0 - share) * (self.variances[at_a] + share * squared) + share * self.variances[at_b];
        self.index.set_trait(a, C::trait_of(self.sizes[at_a], self.variances[at_a]));
    }

    fn settle(&mut self) {
        self.index.settle();
    }
}
