//! Clusters of points, whose centres tell how far apart they are.

use cladix_core::memory::room;
use cladix_core::ndarray::Array2;
use cladix_core::simd::prefetch;
use cladix_metrics::Embedding;

use super::{Check, Measuring, Neighbour};
use crate::cost::{Cost, Mass, has_geometry_for, share_of_second};
use crate::job::with_view;
use crate::{Error, Job, Method};

pub struct Centres {
    embedding: Embedding,
    method: Method,
    cost: Cost,
    columns: usize,
    /// For each column of each cluster, its lowest row's cell and the centre's offset from that. Far
    /// from the origin a sum of the two would lose digits.
    cells: Vec<[f64; 2]>,
    masses: Vec<Mass>,
}

impl Centres {
    pub fn suit(job: &Job<f64>, method: Method) -> bool {
        Self::cost(job, method).is_some()
    }

    fn cost(job: &Job<f64>, method: Method) -> Option<Cost> {
        let (_, measure) = job.rows().filter(|&(_, measure)| has_geometry_for(measure, method))?;
        Cost::of_centres(measure, method).filter(|&cost| cost != Cost::OtherGroup)
    }

    /// One cluster for each row, if the job has rows that suit `method`.
    pub fn of(job: &Job<f64>, method: Method, weights: &[f64]) -> Result<Option<Self>, Error> {
        let Some(((rows, measure), cost)) = job.rows().zip(Self::cost(job, method)) else {
            return Ok(None);
        };
        let mut embedding = with_view!(rows, |view| Embedding::new(view, measure))?;
        let points = std::mem::take(&mut embedding.points);
        let mut cells = room(points.len());
        cells.extend(points.iter().map(|&cell| [cell, 0.0]));
        let mut masses = room(weights.len());
        masses.extend(weights.iter().copied().map(Mass::of));
        Ok(Some(Self { embedding, method, cost, columns: points.ncols(), cells, masses }))
    }

    #[inline]
    fn centre(&self, cluster: usize) -> &[[f64; 2]] {
        &self.cells[cluster * self.columns..][..self.columns]
    }

    #[inline]
    fn squared(&self, a: usize, b: usize) -> f64 {
        let columns = self.centre(a).iter().zip(self.centre(b));
        columns.map(|(&a, &b)| step(a, b).powi(2)).sum()
    }

    #[inline]
    fn cost_of(&self, a: usize, b: usize) -> f64 {
        let [mark_a, mark_b] = [a, b].map(|cluster| self.cost.mark(self.masses[cluster]));
        self.cost.of(self.squared(a, b), mark_a, mark_b)
    }
}

/// The way from one centre to another, in one column.
#[inline]
fn step(from: [f64; 2], to: [f64; 2]) -> f64 {
    (to[0] - from[0]) + (to[1] - from[1])
}

impl Measuring for Centres {
    fn first_cost(&self, a: usize, b: usize) -> Result<f64, Error> {
        Ok(self.cost_of(a, b))
    }

    fn merge(
        &mut self,
        [a, b]: [usize; 2],
        _: f64,
        around: &mut [Neighbour],
        _: Check,
    ) -> Result<(), Error> {
        let share = share_of_second(self.method, self.masses[a].size, self.masses[b].size);
        self.masses[a] = self.masses[a].joined(self.masses[b], self.squared(a, b));
        for column in 0..self.columns {
            let towards = self.cells[b * self.columns + column];
            let cell = &mut self.cells[a * self.columns + column];
            cell[1] += share * step(*cell, towards);
        }
        for neighbour in around {
            neighbour.to_union = self.cost_of(a, neighbour.cluster);
        }
        Ok(())
    }

    #[inline]
    fn prefetch(&self, cluster: usize) {
        prefetch(&self.cells, cluster * self.columns);
        prefetch(&self.cells, ((cluster + 1) * self.columns).saturating_sub(1));
        prefetch(&self.masses, cluster);
    }

    fn height(&self, cost: f64) -> f64 {
        self.embedding.distance(cost)
    }

    fn weight(&self, cluster: usize) -> f64 {
        self.masses[cluster].size
    }

    fn apart(&self, a: usize, b: usize, _: Check) -> Result<f64, Error> {
        Ok(self.height(if self.cost == Cost::Ward {
            self.squared(a, b)
        } else {
            self.cost_of(a, b)
        }))
    }

    fn points(&self, clusters: &[usize]) -> Option<Array2<f64>> {
        let unit = self.height(1.0);
        let origin = self.centre(clusters[0]);
        let cell = |(place, column): (usize, usize)| {
            unit * step(origin[column], self.centre(clusters[place])[column])
        };
        let shape = (clusters.len(), self.columns);
        (self.cost != Cost::MeanSquare).then(|| Array2::from_shape_fn(shape, cell))
    }

    fn effort(&self, _: usize) -> usize {
        20 + 2 * self.columns
    }
}
