use cladix_core::ndarray::ArrayView2;
use cladix_core::{Bytes, Float, Merges, Pace, Progress, parallel};
use cladix_metrics::{Embedding, Measure};

use crate::cost::{Cost, has_geometry_for};
use crate::distinct::Distinct;
use crate::forecast::{Outlook, Route};
use crate::merging::Log;
use crate::passes::{Budget, Passing};
use crate::screen::{Processor, Screen};
use crate::screened::Screening;
use crate::weights::Weights;
use crate::{DEFAULT_MAX_MEMORY, Error, Job, Kind, Method, boxes, passes, screened};

/// Rows of numbers, to be clustered without a distance matrix.
///
/// | Distances | Methods |
/// |---|---|
/// | Euclidean, standardised Euclidean, Mahalanobis | All but Ward's on unsquared distances |
/// | squared Euclidean, cosine, cosine Delta, correlation, Spearman | single, complete, average, weighted |
/// | haversine | single, complete |
///
/// The tree is that of [`Matrix`](crate::Matrix): equal without ties, and legal with them. In few
/// dimensions neighbours are found in a tree of boxes, in about n log n time. In many they are
/// [screened](crate::screen), in n². Memory is linear, except that complete, weighted and Euclidean
/// average linkage finish on a matrix of their last clusters. Those also compute every pair once.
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
    weights: Weights,
    max_memory: Bytes,
    list_length: Option<usize>,
}

/// How neighbours are found.
enum Search<'a> {
    Boxes,
    Screen(&'a mut dyn Screen),
}

impl Points {
    /// Whether there is an algorithm for this combination.
    pub fn supports(measure: Measure, method: Method) -> bool {
        has_geometry_for(measure, method)
    }

    /// Copies and transforms `rows`, in double precision.
    ///
    /// # Errors
    /// The measure is not in the table or is undefined for a row, or a cell is NaN or infinite.
    pub fn new<T: Float>(rows: ArrayView2<T>, measure: Measure) -> Result<Self, Error> {
        let embedding = Embedding::new(rows, measure)?;
        let weights = Weights::new(None, rows.nrows());
        Ok(Self { embedding, measure, weights, max_memory: DEFAULT_MAX_MEMORY, list_length: None })
    }

    /// Has each row count as so many copies of itself.
    ///
    /// # Errors
    /// As for [`Job::checked_weights`].
    pub fn with_weights(self, weights: &[f64]) -> Result<Self, Error> {
        let job = Job::<f64>::of_rows(self.embedding.points.view(), self.measure);
        job.with_weights(weights).checked_weights()?;
        Ok(Self { weights: Weights::new(Some(weights), weights.len()), ..self })
    }

    /// Limits the memory that is not linear in the rows.
    #[must_use]
    pub fn with_max_memory(self, max_memory: Bytes) -> Self {
        Self { max_memory, ..self }
    }

    /// Sets how many candidates a screen keeps for each point. It changes only the time.
    #[must_use]
    pub fn with_list_length(self, length: usize) -> Self {
        Self { list_length: Some(length.max(1)), ..self }
    }

    /// Clusters the points, in their own memory, by the search that suits them.
    ///
    /// # Errors
    /// The method is not [supported](Self::supports), or `progress` asks to stop.
    pub fn link(self, method: Method, progress: &dyn Progress) -> Result<Merges, Error> {
        // A measure on the embedding is its plain or its squared Euclidean distance.
        let measure =
            if self.measure.is_euclidean() { Measure::Euclidean } else { Measure::SqEuclidean };
        let outlook =
            Outlook::of_rows(self.embedding.points.view().into(), measure, self.max_memory);
        match outlook.fastest(method, &[Route::Boxes, Route::Screen]) {
            Some(Route::Boxes) => self.link_in_boxes(method, progress),
            _ => self.link_screened(method, &mut Processor::default(), progress),
        }
    }

    /// [`Points::link`] by the tree of boxes, which does not serve weighted linkage.
    pub fn link_in_boxes(self, method: Method, progress: &dyn Progress) -> Result<Merges, Error> {
        if method == Method::Weighted {
            return Err(Error::NeedsMatrix(method));
        }
        self.link_by(Search::Boxes, method, progress)
    }

    /// [`Points::link`] by this `screen`.
    pub fn link_screened(
        self,
        method: Method,
        screen: &mut dyn Screen,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        self.link_by(Search::Screen(screen), method, progress)
    }

    fn link_by(
        mut self,
        search: Search,
        method: Method,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        if !Self::supports(self.measure, method) {
            return Err(Error::NeedsMatrix(method));
        }
        let cells = std::mem::take(&mut self.embedding.points);
        let (items, columns) = cells.dim();
        let pace = Pace::new(progress);
        // Only the passes take a mean of plain distances as it is.
        let is_plain = matches!(search, Search::Screen(_)) && self.averages_roots(method);
        let sizes = std::mem::take(&mut self.weights.sizes);
        let unit = if method == Method::Ward { self.weights.unit.sqrt() } else { 1.0 };
        let height_of =
            |cost: f64| unit * self.embedding.distance(if is_plain { cost * cost } else { cost });
        parallel::enter(parallel::threads_for(items * (200 + columns * items / 100)), || {
            let mut log = Log::new(items, &height_of, &pace);
            let mut points = Distinct::new(cells, sizes);
            // Borůvka's rounds in the boxes join any number of equal rows at once.
            if method != Method::Single || matches!(search, Search::Screen(_)) {
                points.merge_equal(&mut log)?;
            }
            match search {
                Search::Boxes => self.in_boxes(points, method, &pace, &mut log)?,
                Search::Screen(screen) => self.screened(points, method, screen, &pace, &mut log)?,
            }
            pace.begin(1.0);
            match method {
                Method::Single => log.record.finish_spanning(),
                Method::Centroid | Method::Median => log.record.finish_in_order(Kind::General),
                _ => log.record.finish_sorted(),
            }
        })
    }

    fn in_boxes(
        &self,
        points: Distinct,
        method: Method,
        pace: &Pace,
        log: &mut Log,
    ) -> Result<(), Error> {
        if let Some(cost) = Cost::of_centres(self.measure, method) {
            return boxes::link(points, method, cost, pace, log);
        }
        let items = points.sizes.len();
        pace.begin(crate::forecast::share_before_pass(items, points.columns));
        let budget = Budget::new(items, self.max_memory, None);
        boxes::link_members(points, method, budget.most_for_matrix, pace, log)
    }

    fn screened(
        &self,
        mut points: Distinct,
        method: Method,
        screen: &mut dyn Screen,
        pace: &Pace,
        log: &mut Log,
    ) -> Result<(), Error> {
        points.keep(&log.names);
        if let Some(cost) = Cost::of_centres(self.measure, method) {
            let usual = screened::list_length(points.sizes.len(), cost);
            let list_length = self.list_length.unwrap_or(screen.list_length(usual));
            let screening = Screening { screen, list_length, pace };
            return screened::link(points, method, cost, screening, log);
        }
        let budget = Budget::new(points.sizes.len(), self.max_memory, self.list_length);
        let takes_roots = self.averages_roots(method);
        let screening = Screening { screen, list_length: budget.list_length, pace };
        pace.begin(0.2);
        let (lists, points) = screened::exact_lists(points, takes_roots, screening)?;
        let sizes = points.sizes.clone();
        let distances = points.into_distances(!takes_roots)?;
        let job = Passing { distances: &distances, sizes: &sizes, method, budget, pace };
        passes::link(job, Some(lists), log)
    }

    /// Whether the method takes a mean of plain Euclidean distances. Any other works on squares.
    fn averages_roots(&self, method: Method) -> bool {
        matches!(method, Method::Average | Method::Weighted) && self.measure.is_euclidean()
    }
}
