//! Picks the engine and the precision, and runs it.

use cladix_core::memory::Bytes;
use cladix_core::ndarray::ArrayView2;
use cladix_core::{Cells, Distances, Explain, Merges, Names, Progress, pair_count};
use cladix_linkage::{Input, Linker, Matrix, Method, Points, Textbook, Workspace, single_linkage};
use cladix_metrics::{Measure, RowDistances};

use crate::source::Narrowed;
use crate::{Analysis, Dissimilarity, Engine, Precision};

/// One tree to build.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub distances: &'a dyn Distances<f64>,
    /// The whole rows of numbers that the distances come from, if they do.
    pub rows: Option<(ArrayView2<'a, f64>, Measure)>,
    pub method: Method,
}

impl<'a> Job<'a> {
    fn points(&self) -> Option<(ArrayView2<'a, f64>, Measure)> {
        self.rows.filter(|&(_, measure)| Points::supports(measure, self.method))
    }

    pub fn has_path_without_matrix(&self) -> bool {
        self.points().is_some() || self.method == Method::Single
    }
}

/// An engine's error, and whether the job's method and metric might be changed to avoid it.
pub enum Failure {
    Engine(cladix_linkage::Error),
    NoPathWithoutMatrix(Option<cladix_core::Error>),
}

/// A macro, because kodama has a float trait of its own that only concrete types meet.
macro_rules! linker {
    ($engine:expr, $method:expr) => {
        match $engine {
            #[cfg(feature = "kodama")]
            Engine::Kodama => Box::new(cladix_linkage::Kodama($method)) as Box<dyn Linker<_>>,
            Engine::Textbook => Box::new(Textbook($method)) as Box<dyn Linker<_>>,
            _ => Box::new(Matrix($method)),
        }
    };
}

impl Analysis {
    /// The linkage matrix.
    pub fn merges(&self) -> Result<Merges, crate::Error> {
        if let Some(tree) = self.given_tree() {
            return Ok(tree.merges()?);
        }
        let job = Job {
            distances: self.distances()?,
            rows: self.whole_rows(self.settings().metric),
            method: self.method(),
        };
        self.explained(self.link(job, &mut Workspace::default(), self.progress()))
    }

    /// The table under `metric`, if it is dense and has no gaps.
    pub(crate) fn whole_rows(
        &self,
        metric: Option<Dissimilarity>,
    ) -> Option<(ArrayView2<'_, f64>, Measure)> {
        match (self.table()?.cells(), metric?) {
            (Cells::Dense(cells), Dissimilarity::Rows(measure))
                if !self.options().pairwise && measure != Measure::Gower =>
            {
                Some((cells.view(), measure))
            }
            _ => None,
        }
    }

    pub(crate) fn link(
        &self,
        job: Job,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Failure> {
        let settings = self.settings();
        let (points, has_path) = (job.points(), job.has_path_without_matrix());
        let without_matrix = || match points {
            Some((rows, measure)) => Points::new(rows, measure)?.link(job.method, progress),
            None => single_linkage(job.distances, progress),
        };
        let size = Bytes(
            pair_count(job.distances.items())
                * if settings.precision == Precision::Single { 4 } else { 8 },
        );
        let faster = points.is_some_and(|(rows, measure)| {
            job.distances.stored().is_none() && Points::are_faster(rows, measure, job.method)
        });
        let result = match settings.engine {
            Engine::Points if !has_path => return Err(Failure::NoPathWithoutMatrix(None)),
            Engine::Points => without_matrix(),
            Engine::Auto
                if has_path
                    && (faster
                        || size > settings.max_memory && job.distances.stored().is_none()) =>
            {
                without_matrix()
            }
            _ => self.link_matrix(job, workspace, progress),
        };
        match result {
            Err(cladix_linkage::Error::Core(cladix_core::Error::OutOfMemory { .. }))
                if has_path && settings.engine == Engine::Auto =>
            {
                self.note(format!(
                    "the matrix of {size} does not fit in memory, so the tree was built without one"
                ));
                without_matrix().map_err(Failure::Engine)
            }
            Err(cladix_linkage::Error::Core(error @ cladix_core::Error::OutOfMemory { .. })) => {
                Err(Failure::NoPathWithoutMatrix(Some(error)))
            }
            result => result.map_err(Failure::Engine),
        }
    }

    fn link_matrix(
        &self,
        Job { distances, rows, method }: Job,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, cladix_linkage::Error> {
        let engine = self.settings().engine;
        let single = |distances: &dyn Distances<f32>| {
            linker!(engine, method).link_with(
                Input::Borrowed(distances),
                &mut Workspace::default(),
                progress,
            )
        };
        match (self.settings().precision, rows) {
            (Precision::Double, _) => {
                linker!(engine, method).link_with(Input::Borrowed(distances), workspace, progress)
            }
            (Precision::Single, Some((rows, measure))) => {
                single(&RowDistances::new(rows, measure, Default::default())?)
            }
            (Precision::Single, None) => single(&Narrowed::new(distances)?),
        }
    }
}

impl Explain for Failure {
    fn explain(&self, names: Names) -> String {
        const PATHS: &str = "These need no matrix: single linkage under any metric; complete under euclidean, seuclidean, mahalanobis, \
            sqeuclidean, cosine, cosine-delta, correlation, spearman or haversine; average under any of those but haversine; and ward, centroid or \
            median under the first three. All but single need a dense table without gaps";
        match self {
            Self::Engine(error) => error.explain(names),
            Self::NoPathWithoutMatrix(Some(error)) => {
                format!("{}; --precision single halves a matrix. {PATHS}", error.explain(names))
            }
            Self::NoPathWithoutMatrix(None) => {
                format!("the points engine cannot run this method on these distances. {PATHS}")
            }
        }
    }
}
