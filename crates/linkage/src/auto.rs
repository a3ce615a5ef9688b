//! Picks the engine and the precision, and runs it.

use std::time::Duration;

use cladix_core::{Bytes, Distances, Float, Merges, Progress, Silent, Stage, named, pair_count};

use crate::forecast::{Outlook, Route, measured_pair, slowness};
use crate::job::with_view;
use crate::narrowed::Narrowed;
use crate::screen::{Cost, Processor, Screen};
use crate::{
    DEFAULT_MAX_MEMORY, DeviceFault, Error, Job, Linker, Matrix, Method, Passes, Points, Textbook,
    Workspace, single_linkage,
};

/// Another method is worth a mention if it is this many times as fast.
const MUCH_FASTER: f64 = 4.0;

/// The jobs that [`Auto::link_screened`] takes.
const SCREENED: &str = "it takes a dense table without gaps: ward, centroid, median or single under \
    euclidean, and average or single under cosine, correlation, spearman or sqeuclidean";

/// The engine that picks the fastest of the others within a limit on memory.
///
/// The choice depends on the job and these settings, and on the machine only if that lacks the memory.
///
/// ```
/// use cladix_linkage::{Auto, Job, Measure, Method, Route, ndarray::Array2};
///
/// let line = Array2::from_shape_fn((50_000, 1), |(row, _)| (row * row) as f64);
/// let job = Job::of_rows(line.view(), Measure::Euclidean);
/// assert_eq!(Auto::new(Method::Ward).plan(&job)?.route, Route::Boxes);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Auto {
    /// The linkage.
    pub method: Method,
    /// Which engines it may pick.
    pub engine: Engine,
    /// The type of the values of a whole matrix. Every other route works in double precision.
    pub precision: Precision,
    /// The limit on memory that is not linear in the items. Only a job that has no route without a
    /// matrix goes beyond it.
    pub max_memory: Bytes,
}

/// The algorithm that builds the tree. All give the same one where there are no ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The fastest that fits the memory limit.
    #[default]
    Auto,
    /// The fast engine for a stored matrix.
    Matrix,
    /// The fastest without the whole matrix: [`Points`], [`Passes`] or [`single_linkage`].
    Points,
    /// The `kodama` crate, which needs the feature of that name.
    Kodama,
    /// The definition, in cubic time.
    Textbook,
}

named!(Engine {
    "auto" => Self::Auto,
    "matrix" => Self::Matrix,
    "points" => Self::Points,
    "kodama" => Self::Kodama,
    "textbook" => Self::Textbook,
});

/// The type of the stored distances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// `f32`: half the memory, and seven digits.
    Single,
    /// `f64`.
    #[default]
    Double,
}

named!(Precision {
    "single" => Self::Single,
    "double" => Self::Double,
} aliases {
    "f32" => Self::Single,
    "f64" => Self::Double,
});

/// What [`Auto`] has picked for a job.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The way to the tree.
    pub route: Route,
    /// The size of the matrix, if it would have been taken but does not fit in this machine.
    pub matrix_too_large: Option<Bytes>,
    settings: Auto,
    share_of_distances: f64,
}

/// How long a job should take on this machine, to within a factor of two or so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The time of the job as it is.
    pub time: Duration,
    /// A method that would be much faster on the same data, and its time.
    pub faster: Option<(Method, Duration)>,
}

impl Auto {
    /// Any engine, in double precision and [`DEFAULT_MAX_MEMORY`].
    pub fn new(method: Method) -> Self {
        let max_memory = DEFAULT_MAX_MEMORY;
        Self { method, engine: Engine::Auto, precision: Precision::Double, max_memory }
    }

    /// Picks the route, from the job's size and a small sample of its rows.
    ///
    /// # Errors
    /// [`Engine::Points`] has no algorithm for the job.
    pub fn plan(&self, job: &Job<f64>) -> Result<Plan, Error> {
        let size = self.matrix_size(job.items());
        let (route, outlook) = self.route(job)?;
        let share_of_distances = outlook.share_of_distances(self.method);
        let plan = Plan { route, matrix_too_large: None, settings: *self, share_of_distances };
        if route == Route::Matrix && (self.engine != Engine::Auto || size.check_available().is_ok())
        {
            return Ok(plan);
        }
        let mut max_memory = self.max_memory.min(size);
        while max_memory.check_available().is_err() {
            max_memory = Bytes(max_memory.0 / 2);
        }
        if route != Route::Matrix {
            let max_memory = if max_memory == size { self.max_memory } else { max_memory };
            return Ok(Plan { settings: Self { max_memory, ..*self }, ..plan });
        }
        let settings = Self { engine: Engine::Points, max_memory, ..*self };
        Ok(match settings.route(job) {
            Ok((route, _)) => Plan { route, matrix_too_large: Some(size), settings, ..plan },
            // The matrix engine will say what it lacks.
            Err(_) => plan,
        })
    }

    /// Times a few distances, and from them the whole job.
    ///
    /// # Errors
    /// As [`Auto::plan`], or the rows do not suit their measure.
    pub fn forecast(&self, job: &Job<f64>) -> Result<Forecast, Error> {
        let slowness = slowness();
        let time_of = |method: Method| {
            let (route, mut outlook) = Self { method, ..*self }.route(job)?;
            let is_geometric = job.rows().is_some_and(|(_, measure)| measure.geometry().is_some());
            if !is_geometric && !job.is_stored() {
                outlook.per_pair = measured_pair(job.distances()?) / slowness;
            }
            Ok::<_, Error>(Duration::from_secs_f64(slowness * outlook.seconds(route, method)))
        };
        let time = time_of(self.method)?;
        let suits = |method: &Method| {
            job.rows().is_some_and(|(_, measure)| Points::supports(measure, *method))
        };
        let others = [Method::Ward, Method::Average, Method::Single].into_iter().filter(suits);
        let mut others = others.filter_map(|method| Some((method, time_of(method).ok()?)));
        Ok(Forecast { time, faster: others.find(|(_, less)| less.mul_f64(MUCH_FASTER) < time) })
    }

    /// The size of the whole matrix of so many items.
    pub fn matrix_size(&self, items: usize) -> Bytes {
        match self.precision {
            Precision::Single => Bytes::of::<f32>(pair_count(items)),
            Precision::Double => Bytes::of::<f64>(pair_count(items)),
        }
    }

    /// Refuses a job of which a [`Screen`] would not do nearly all the work.
    ///
    /// # Errors
    /// The job has no rows, or its costs do not follow from the clusters' centres.
    pub fn check_screened(&self, job: &Job<f64>) -> Result<(), Error> {
        job.check_unconstrained()?;
        let is_served = job.rows().is_some_and(|(_, measure)| {
            Points::supports(measure, self.method)
                && Cost::of_centres(measure, self.method).is_some()
        });
        let unsuited = || Error::Device { fault: DeviceFault::Unsuited, message: SCREENED.into() };
        is_served.then_some(()).ok_or_else(unsuited)
    }

    /// Runs the job with this `screen`, such as a GPU, whatever the engine and the precision.
    ///
    /// # Errors
    /// As for [`Auto::check_screened`] and [`Plan::link`], or the screen fails.
    pub fn link_screened(
        &self,
        job: Job<f64>,
        screen: &mut dyn Screen,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        self.check_screened(&job)?;
        self.points(&job)?.link_screened(self.method, screen, progress)
    }

    fn points(&self, job: &Job<f64>) -> Result<Points, Error> {
        let (rows, measure) = job.rows().ok_or(Error::NeedsMatrix(self.method))?;
        let points =
            with_view!(rows, |view| Points::new(view, measure))?.with_max_memory(self.max_memory);
        match job.weights() {
            Some(weights) => points.with_weights(weights),
            None => Ok(points),
        }
    }

    fn route<'a>(&self, job: &Job<'a, f64>) -> Result<(Route, Outlook<'a>), Error> {
        const ALL: [Route; 4] = [Route::Matrix, Route::Boxes, Route::Screen, Route::Passes];
        job.check_unconstrained()?;
        job.checked_weights()?;
        if self.engine == Engine::Kodama {
            job.check_unweighted()?;
        }
        let mut outlook = match job.rows() {
            Some((rows, measure)) => Outlook::of_rows(rows, measure, self.max_memory),
            None => Outlook::of_distances(job.distances()?, self.max_memory),
        };
        if job.is_stored() {
            outlook.per_pair = 0.0;
        }
        let fits = job.is_stored() || self.matrix_size(job.items()) <= self.max_memory;
        let route = match self.engine {
            Engine::Auto if fits => outlook.fastest(self.method, &ALL[..3]),
            Engine::Auto => outlook.fastest(self.method, &ALL[1..]).or(Some(Route::Matrix)),
            Engine::Points => outlook.fastest(self.method, &ALL[1..]),
            _ => Some(Route::Matrix),
        };
        Ok((route.ok_or(Error::NeedsMatrix(self.method))?, outlook))
    }
}

impl Linker<f64> for Auto {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<f64>,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        self.plan(&job)?.link(job, workspace, progress)
    }

    fn can_do(&self, job: &Job<f64>) -> bool {
        self.route(job).is_ok()
    }
}

impl Plan {
    /// Runs the job that the plan was made for. All of it is reported as one [`Stage::Linkage`].
    ///
    /// # Errors
    /// There are no items, a cell or distance is invalid, or the job does not fit in memory.
    pub fn link(
        &self,
        job: Job<f64>,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        let Auto { method, max_memory, .. } = self.settings;
        let points = || self.settings.points(&job);
        match self.route {
            Route::Matrix => self.link_matrix(job, workspace, progress),
            Route::Boxes => points()?.link_in_boxes(method, progress),
            Route::Screen => points()?.link_screened(method, &mut Processor::default(), progress),
            Route::Passes if method == Method::Single => single_linkage(job.distances()?, progress),
            Route::Passes => {
                Passes { max_memory, ..Passes::new(method) }.link_with(job, workspace, progress)
            }
        }
    }

    fn link_matrix(
        &self,
        job: Job<f64>,
        workspace: &mut Workspace<f64>,
        whole: &dyn Progress,
    ) -> Result<Merges, Error> {
        let share = self.share_of_distances;
        let progress = |stage: Stage, done: f64| match stage {
            Stage::Distances => whole.report(Stage::Linkage, share * done),
            _ => whole.report(Stage::Linkage, 1.0 - (1.0 - share) * (1.0 - done)),
        };
        if self.settings.precision == Precision::Double {
            return self.on_matrix(job, workspace, &progress);
        }
        let narrowed;
        let mut single: Job<f32> = match job.rows() {
            Some((rows, measure)) => {
                with_view!(rows, |view| Job::of_rows(view.reborrow(), measure))
            }
            None => {
                narrowed = Narrowed::new(job.distances()?)?;
                (&narrowed).into()
            }
        };
        if let Some(weights) = job.weights() {
            single = single.with_weights(weights);
        }
        self.on_matrix(single, &mut Workspace::default(), &progress)
    }

    fn on_matrix<T: Float>(
        &self,
        job: Job<T>,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error>
    where
        Outside: Linker<T>,
    {
        let method = self.settings.method;
        match self.settings.engine {
            #[cfg(feature = "kodama")]
            Engine::Kodama => crate::Kodama(method).link_with(job, workspace, progress),
            #[cfg(not(feature = "kodama"))]
            Engine::Kodama => Err(Error::NoKodama),
            Engine::Textbook => Textbook(method).link_with(job, workspace, progress),
            _ => Matrix(method).link_with(job, workspace, progress),
        }
    }
}

/// The engine from another crate, whose own float trait only concrete types meet.
#[cfg(feature = "kodama")]
type Outside = crate::Kodama;
#[cfg(not(feature = "kodama"))]
type Outside = Matrix;
