//! The items of a job, laid out for the search that suits them.

use cladix_core::{Link, Merges, Pace, Progress, Silent, parallel};
use cladix_metrics::Embedding;

use super::measured::Measured;
use super::{Neighbourhoods, cores};
use crate::boxes::Boxed;
use crate::distinct::Distinct;
use crate::forecast::Outlook;
use crate::job::with_view;
use crate::merging::Log;
use crate::screen::Screen;
use crate::screened::Screened;
use crate::{DEFAULT_MAX_MEMORY, Error, Job, Method, Route};

/// Long lists slow a screen more than the boxes. Up to this many columns these take from half of its
/// time, on the letters, to a fifth more, on a Gaussian cloud.
const MOST_IN_BOXES: usize = 16;

/// Refuses a job without items, or without the geometry that a `route` needs.
pub fn check(job: &Job<f64>, route: Option<Route>) -> Result<(), Error> {
    let has_geometry = job.rows().is_some_and(|(_, measure)| measure.geometry().is_some());
    match route {
        _ if job.items() == 0 => Err(cladix_core::Error::NoItems.into()),
        Some(Route::Boxes | Route::Screen) if !has_geometry => {
            Err(Error::NeedsMatrix(Method::Single))
        }
        _ => Ok(()),
    }
}

/// What becomes of rows that are equal.
#[derive(Clone, Copy, PartialEq)]
pub enum Equals {
    /// Each is a point.
    Apart,
    /// One point stands for them all, wherever they would crowd the lists.
    AsOne,
}

pub struct Space<'a> {
    pub points: Box<dyn Neighbourhoods + 'a>,
    /// The row of each point.
    pub rows: Vec<u32>,
    pub pace: &'a Pace<'a>,
    /// Of each point, unless all count once.
    weights: Option<Vec<f64>>,
    /// Each row `b` that is no point, and the row `a` that stands for it.
    copies: Vec<Link>,
    /// It tells the distance at a cost, unless they are the same.
    embedding: Option<Embedding>,
}

impl<'a> Space<'a> {
    /// Runs `work` on the space of `job`, within the pool of threads.
    pub fn with<R: Send>(
        job: &Job<f64>,
        (route, equals): (Option<Route>, Equals),
        screen: &mut dyn Screen,
        progress: &dyn Progress,
        work: impl FnOnce(Space) -> Result<R, Error> + Send,
    ) -> Result<R, Error> {
        check(job, route)?;
        let route = route.unwrap_or_else(|| fastest(job));
        let pace = Pace::new(progress);
        let threads = parallel::threads_for(1000 * job.items());
        parallel::enter(threads, || work(Space::new(job, route, equals, screen, &pace)?))
    }

    fn new(
        job: &'a Job<f64>,
        route: Route,
        equals: Equals,
        screen: &'a mut dyn Screen,
        pace: &'a Pace<'a>,
    ) -> Result<Self, Error> {
        let mut layout = Log::new(job.items(), &std::convert::identity, &Silent);
        let mut embedding = None;
        let points: Box<dyn Neighbourhoods> = match job.rows() {
            Some((rows, measure)) if matches!(route, Route::Boxes | Route::Screen) => {
                let embedding =
                    embedding.insert(with_view!(rows, |view| Embedding::new(view, measure))?);
                let mut points =
                    Distinct::new(std::mem::take(&mut embedding.points), vec![1.0; job.items()]);
                if route == Route::Boxes {
                    Box::new(Boxed::new(points, &mut layout))
                } else {
                    if equals == Equals::AsOne {
                        points.merge_equal(&mut layout)?;
                        points.keep(&layout.names);
                    }
                    Box::new(Screened::new(points, screen)?)
                }
            }
            _ => Box::new(Measured::new(job.distances()?)),
        };
        let rows = layout.names;
        let copies = layout.record.into_links();
        let weights = weights_of_points(job, &rows, &copies);
        Ok(Self { points, rows, pace, weights, copies, embedding })
    }

    pub fn distance(&self, cost: f64) -> f64 {
        distance(self.embedding.as_ref(), cost)
    }

    /// The cost at each point's core distance.
    pub fn cores(&mut self, min_samples: usize) -> Result<Vec<f64>, Error> {
        cores::costs(&mut *self.points, self.weights.as_deref(), min_samples, self.pace)
    }

    /// The distance for each row, from a cost for each point.
    pub fn by_row(&self, costs: &[f64]) -> Vec<f64> {
        let mut distances = vec![0.0; self.rows.len() + self.copies.len()];
        for (&row, &cost) in self.rows.iter().zip(costs) {
            distances[row as usize] = self.distance(cost);
        }
        for copy in &self.copies {
            distances[copy.b] = distances[copy.a];
        }
        distances
    }

    /// The tree of mutual reachability. Distances are not divided by `alpha`: the `cores` are
    /// multiplied by it, and the heights divided.
    pub fn span(self, mut cores: Vec<f64>, alpha: f64) -> Result<Merges, Error> {
        let height_of = |cost: f64| distance(self.embedding.as_ref(), cost) / alpha;
        let mut log = Log::new(self.rows.len() + self.copies.len(), &height_of, self.pace);
        for core in &mut cores {
            *core *= alpha;
        }
        for copy in &self.copies {
            let point = self.rows.partition_point(|&row| (row as usize) < copy.a);
            log.edge(copy.a as u32, copy.b as u32, cores[point])?;
        }
        log.names = self.rows;
        self.points.span(&cores, &mut log)?;
        log.record.finish_spanning()
    }
}

fn distance(embedding: Option<&Embedding>, cost: f64) -> f64 {
    embedding.map_or(cost, |embedding| embedding.distance(cost))
}

fn fastest(job: &Job<f64>) -> Route {
    let Some((rows, measure)) = job.rows() else { return Route::Passes };
    let outlook = Outlook::of_rows(rows, measure, DEFAULT_MAX_MEMORY);
    match outlook.fastest(Method::Single, &[Route::Passes, Route::Boxes, Route::Screen]) {
        Some(Route::Screen) if with_view!(rows, |view| view.ncols()) <= MOST_IN_BOXES => {
            Route::Boxes
        }
        route => route.unwrap_or(Route::Passes),
    }
}

fn weights_of_points(job: &Job<f64>, rows: &[u32], copies: &[Link]) -> Option<Vec<f64>> {
    let mut of_rows = match job.weights() {
        Some(weights) => weights.to_vec(),
        None if copies.is_empty() => return None,
        None => vec![1.0; job.items()],
    };
    for copy in copies {
        of_rows[copy.a] += of_rows[copy.b];
    }
    Some(rows.iter().map(|&row| of_rows[row as usize]).collect())
}
