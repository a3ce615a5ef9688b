//! Exact trees of points in linear memory.
//!
//! Every algorithm here finds neighbours through the searches of an [`Index`](index::Index). Until
//! the heights are recorded, all distances are squared.

mod boruvka;
mod centroids;
mod cost;
mod distinct;
mod forecast;
mod greedy;
mod index;
mod members;
mod reciprocal;
mod search;
mod split;

use cladix_core::ndarray::ArrayView2;
use cladix_core::{Float, Merges, Progress, Stage, parallel};
use cladix_metrics::{Embedding, Geometry, Measure};

use crate::record::Record;
use crate::rule::Scale;
use crate::{Error, Kind, Method};
use centroids::Centroids;
use cost::{MeanSquare, Plain, Ward};
use distinct::Distinct;

/// Rows of numbers, to be clustered without a distance matrix.
///
/// | Distances | Methods |
/// |---|---|
/// | Euclidean, standardised Euclidean, Mahalanobis | single, complete, average, Ward, centroid, median |
/// | squared Euclidean, cosine, cosine Delta, correlation, Spearman | single, complete, average |
/// | haversine | single, complete |
///
/// The tree is that of [`Matrix`](crate::Matrix): equal without ties, and legal with them. Memory is
/// linear, besides a matrix of at most 256 MB on which complete and Euclidean average linkage
/// finish. Those two visit every pair once; the others take about n log n time in few dimensions,
/// and n² in many.
///
/// ```
/// use cladix_linkage::{Measure, Method, Points, Silent, ndarray::array};
///
/// let rows = array![[0.0, 0.0], [3.0, 4.0], [3.0, 5.0]];
/// let merges = Points::new(rows.view(), Measure::Euclidean)?.link(Method::Single, &Silent)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 5.0]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Points {
    embedding: Embedding,
    measure: Measure,
}

impl Points {
    /// Whether there is an algorithm for this combination.
    pub fn supports(measure: Measure, method: Method) -> bool {
        match (measure.geometry(), method) {
            (None, _) | (_, Method::Weighted | Method::WardD) => false,
            (Some(geometry), Method::Average) => geometry != Geometry::Spherical,
            (Some(geometry), _) => geometry == Geometry::Euclidean || !method.assumes_euclidean(),
        }
    }

    /// Copies and transforms `rows`, in double precision.
    ///
    /// # Errors
    /// The measure is not in the table or is undefined for a row, or a cell is NaN or infinite.
    pub fn new<T: Float>(rows: ArrayView2<T>, measure: Measure) -> Result<Self, Error> {
        Ok(Self { embedding: Embedding::new(rows, measure)?, measure })
    }

    /// Clusters the points, in their own memory.
    ///
    /// # Errors
    /// The method is not [supported](Self::supports), or `progress` asks to stop.
    pub fn link(mut self, method: Method, progress: &dyn Progress) -> Result<Merges, Error> {
        if !Self::supports(self.measure, method) {
            return Err(Error::NeedsMatrix(method, self.measure));
        }
        let points = std::mem::take(&mut self.embedding.points);
        let items = points.nrows();
        // The matrix engine's measure of progress would run ahead here.
        let steady = |stage, done: f64| {
            progress.report(
                stage,
                if stage == Stage::Linkage { 1.0 - (1.0 - done).sqrt() } else { done },
            )
        };
        let mut log = Log {
            record: Record::new(items, Scale::none(), &steady),
            embedding: &self.embedding,
            names: Vec::new(),
        };
        let euclidean = self.measure.geometry() == Some(Geometry::Euclidean);
        parallel::enter(parallel::threads_for(items * (200 + points.ncols() * items / 100)), || {
            // Borůvka's rounds join any number of equal rows at once.
            let distinct = Distinct::of(points, method != Method::Single, &mut log)?;
            match method {
                Method::Single => boruvka::link(distinct, &mut log)?,
                Method::Ward => {
                    reciprocal::link(&mut Centroids::<Ward>::new(distinct), 1, &mut log)?
                }
                Method::Average if !euclidean => {
                    reciprocal::link(&mut Centroids::<MeanSquare>::new(distinct), 1, &mut log)?
                }
                Method::Average => members::link::<Plain>(distinct, method, &mut log)?,
                Method::Complete => members::link::<MeanSquare>(distinct, method, &mut log)?,
                _ => greedy::link(Centroids::new(distinct), method, &mut log)?,
            }
            match method {
                Method::Single => log.record.finish_spanning(),
                Method::Centroid | Method::Median => log.record.finish_in_order(Kind::General),
                _ => log.record.finish_sorted(),
            }
        })
    }
}

/// Records merges of clusters that are known by their places in the index.
struct Log<'a> {
    record: Record<'a, f64>,
    embedding: &'a Embedding,
    /// The lowest row of each cluster.
    names: Vec<u32>,
}

impl Log<'_> {
    /// Notes that cluster `b` joins `a`.
    #[inline]
    fn merge(&mut self, a: u32, b: u32, squared: f64) -> Result<(), Error> {
        let (name_a, name_b) = (self.names[a as usize], self.names[b as usize]);
        self.names[a as usize] = name_a.min(name_b);
        self.record.push(name_a as usize, name_b as usize, self.embedding.distance(squared))
    }
}
