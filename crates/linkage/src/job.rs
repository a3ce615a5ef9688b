use std::sync::OnceLock;

use cladix_core::ndarray::ArrayView2;
use cladix_core::{Condensed, Distances, Float, Progress};
use cladix_metrics::{Measure, Options, RowDistances};

use crate::{Error, Graph, Workspace};

/// The sum of the weights is at most so many times each. The engines' error bounds rely on it.
const WIDEST_WEIGHTS: f64 = 1e12;

/// What is to be clustered: distances, the rows of numbers behind them, or both.
///
/// Distances become a job with `into()`. A [`Condensed`] given by value may be overwritten, which
/// saves a copy. Rows let an engine do without most of the distances.
///
/// ```
/// use cladix_linkage::{Auto, Job, Linker, Measure, Method, Silent, Workspace, ndarray::array};
///
/// let rows = array![[0.0f32, 0.0], [3.0, 4.0], [3.0, 5.0]];
/// let job = Job::of_rows(rows.view(), Measure::Euclidean);
/// let merges = Auto::new(Method::Single).link_with(job, &mut Workspace::default(), &Silent)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 5.0]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
pub struct Job<'a, T> {
    given: Given<'a, T>,
    rows: Option<(Rows<'a>, Measure)>,
    weights: Option<&'a [f64]>,
    graph: Option<&'a Graph>,
}

enum Given<'a, T> {
    Borrowed(&'a dyn Distances<T>),
    Owned(Condensed<T>),
    /// The distances of the rows, once they are asked for.
    Derived(Box<OnceLock<Result<RowDistances<T>, cladix_metrics::Error>>>),
}

/// Rows of numbers in either precision. Make them from an array's view with `into()`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Rows<'a> {
    /// Of `f32`.
    Single(ArrayView2<'a, f32>),
    /// Of `f64`.
    Double(ArrayView2<'a, f64>),
}

/// Runs `$body` on the view that some [`Rows`] hold, whatever its type.
macro_rules! with_view {
    ($rows:expr, |$view:ident| $body:expr) => {
        match $rows {
            $crate::Rows::Single($view) => $body,
            $crate::Rows::Double($view) => $body,
        }
    };
}
pub(crate) use with_view;

impl<'a, T> Job<'a, T> {
    fn of(given: Given<'a, T>) -> Self {
        Self { given, rows: None, weights: None, graph: None }
    }
}

impl<'a, T: Float> Job<'a, T> {
    /// The `rows` under `measure`. Nothing is copied or computed until an engine asks.
    pub fn of_rows(rows: impl Into<Rows<'a>>, measure: Measure) -> Self {
        Self::of(Given::Derived(Box::default())).with_rows(rows, measure)
    }

    /// Says that the distances are those of `rows` under `measure`.
    #[must_use]
    pub fn with_rows(self, rows: impl Into<Rows<'a>>, measure: Measure) -> Self {
        Self { rows: Some((rows.into(), measure)), ..self }
    }

    /// Has each item count as so many copies of itself. The weights are positive and finite.
    #[must_use]
    pub fn with_weights<'b>(self, weights: &'b [f64]) -> Job<'b, T>
    where
        'a: 'b,
    {
        Job { weights: Some(weights), ..self.reborrow() }
    }

    /// How much each item counts, unless each counts once.
    pub fn weights(&self) -> Option<&'a [f64]> {
        self.weights
    }

    /// [`Job::weights`], for an engine that is about to use them.
    ///
    /// # Errors
    /// There is not one for each item, one is not positive, or their sum is over 10¹² times one.
    pub fn checked_weights(&self) -> Result<Option<&'a [f64]>, Error> {
        let Some(weights) = self.weights else { return Ok(None) };
        cladix_core::Error::check_count("weights", self.items(), weights.len())?;
        let mut total = 0.0;
        for (row, &weight) in weights.iter().enumerate() {
            total += weight;
            if weight <= 0.0 || !total.is_finite() {
                return Err(Error::BadWeight { row, weight });
            }
        }
        if let Some(row) = weights.iter().position(|weight| weight * WIDEST_WEIGHTS < total) {
            return Err(Error::BadWeight { row, weight: weights[row] });
        }
        Ok(Some(weights))
    }

    /// Lets two clusters merge only if an edge of `graph` runs between them.
    #[must_use]
    pub fn with_graph<'b>(self, graph: &'b Graph) -> Job<'b, T>
    where
        'a: 'b,
    {
        Job { graph: Some(graph), ..self.reborrow() }
    }

    /// Which items are neighbours, unless any two clusters may merge.
    pub fn graph(&self) -> Option<&'a Graph> {
        self.graph
    }

    /// Refuses a job with weights, for an engine that has no use for them.
    pub fn check_unweighted(&self) -> Result<(), Error> {
        if self.weights.is_some() { Err(Error::TakesNoWeights) } else { Ok(()) }
    }

    /// Refuses a job with a graph, for an engine that would merge any two clusters.
    pub fn check_unconstrained(&self) -> Result<(), Error> {
        if self.graph.is_some() { Err(Error::TakesNoGraph) } else { Ok(()) }
    }

    /// The same job for a shorter time, which an array's view does not become by itself.
    pub fn reborrow<'b>(self) -> Job<'b, T>
    where
        'a: 'b,
    {
        let shorter = |(rows, measure)| (with_view!(rows, |view| view.reborrow().into()), measure);
        let Self { given, rows, weights, graph } = self;
        Job { given, rows: rows.map(shorter), weights, graph }
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        match (&self.given, self.rows) {
            (Given::Borrowed(distances), _) => distances.items(),
            (Given::Owned(matrix), _) => matrix.items(),
            (_, rows) => rows.map_or(0, |(rows, _)| with_view!(rows, |view| view.nrows())),
        }
    }

    /// The rows and their measure, if they are known.
    pub fn rows(&self) -> Option<(Rows<'a>, Measure)> {
        self.rows
    }

    /// The distances.
    ///
    /// # Errors
    /// A cell of the rows is NaN or infinite, or the measure is undefined for a row.
    pub fn distances(&self) -> Result<&dyn Distances<T>, Error> {
        let derived = match &self.given {
            Given::Borrowed(distances) => return Ok(*distances),
            Given::Owned(matrix) => return Ok(matrix),
            Given::Derived(derived) => derived.get_or_init(|| {
                let (rows, measure) = self.rows.expect("a job has distances or rows");
                with_view!(rows, |view| RowDistances::new(view, measure, Options::default()))
            }),
        };
        Ok(derived.as_ref().map_err(Clone::clone)?)
    }

    /// Whether the distances are in a matrix already.
    pub(crate) fn is_stored(&self) -> bool {
        matches!(self.given, Given::Owned(_)) || self.borrowed_matrix().is_some()
    }

    /// The matrix, if there is one that must be left as it is.
    pub(crate) fn borrowed_matrix(&self) -> Option<&'a Condensed<T>> {
        match self.given {
            Given::Borrowed(distances) => distances.stored(),
            _ => None,
        }
    }

    /// A checked matrix to overwrite.
    pub(crate) fn into_owned(
        self,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Condensed<T>, Error> {
        if let Given::Owned(matrix) = self.given {
            return Ok(matrix);
        }
        Ok(Condensed::of_with(self.distances()?, std::mem::take(&mut workspace.matrix), progress)?)
    }
}

impl<'a, T: Float, D: Distances<T>> From<&'a D> for Job<'a, T> {
    fn from(distances: &'a D) -> Self {
        Self::of(Given::Borrowed(distances))
    }
}

impl<'a, T: Float> From<&'a dyn Distances<T>> for Job<'a, T> {
    fn from(distances: &'a dyn Distances<T>) -> Self {
        Self::of(Given::Borrowed(distances))
    }
}

impl<T> From<Condensed<T>> for Job<'_, T> {
    fn from(matrix: Condensed<T>) -> Self {
        Self::of(Given::Owned(matrix))
    }
}

impl<'a> From<ArrayView2<'a, f32>> for Rows<'a> {
    fn from(view: ArrayView2<'a, f32>) -> Self {
        Self::Single(view)
    }
}

impl<'a> From<ArrayView2<'a, f64>> for Rows<'a> {
    fn from(view: ArrayView2<'a, f64>) -> Self {
        Self::Double(view)
    }
}
