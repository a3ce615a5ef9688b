//! The distances of each kind of data, behind one type.

use std::ops::Range;

use cladix_core::{Cells, Condensed, Distances, Subset};
use cladix_metrics::{Error, Measure, Options, RowDistances, SparseDistances, WordLists};

use crate::{Dissimilarity, OwnMetric};

pub enum Source {
    Dense(RowDistances<f64>),
    Words(WordLists),
    Other(Box<dyn Distances<f64> + Send>),
}

impl Source {
    /// `metric` must be one for rows.
    pub fn of_cells(
        cells: &Cells,
        metric: &Dissimilarity,
        options: Options,
    ) -> Result<Self, Error> {
        match metric {
            Dissimilarity::Rows(measure) => Self::of_measure(cells, *measure, options),
            Dissimilarity::Own(metric) => Self::of_own(cells, metric),
            Dissimilarity::Words(_) => unreachable!("a metric is checked against its data"),
        }
    }

    fn of_measure(cells: &Cells, measure: Measure, options: Options) -> Result<Self, Error> {
        Ok(match cells {
            // Small tables cost little to write out, and then every note applies to them.
            Cells::Sparse(rows)
                if SparseDistances::supports(measure)
                    && options.weights.is_none()
                    && rows.rows() * rows.cols() > 4 * rows.nnz() =>
            {
                Self::Other(Box::new(SparseDistances::new(rows.view(), measure)?))
            }
            cells => Self::Dense(RowDistances::new(cells.dense()?.view(), measure, options)?),
        })
    }

    fn of_own(cells: &Cells, metric: &OwnMetric) -> Result<Self, Error> {
        let rows: Vec<_> = cells.dense()?.rows().into_iter().map(|row| row.to_vec()).collect();
        let prepared = metric.metric.prepared(&mut rows.iter().map(Vec::as_slice));
        let pair_by_pair = || Box::new(OwnRows { rows, metric: metric.clone() }) as _;
        Ok(Self::Other(prepared.unwrap_or_else(pair_by_pair)))
    }

    pub fn stored(matrix: Condensed<f64>) -> Self {
        Self::Other(Box::new(matrix))
    }

    pub fn distances(&self) -> &dyn Distances<f64> {
        match self {
            Self::Dense(distances) => distances,
            Self::Words(distances) => distances,
            Self::Other(distances) => &**distances,
        }
    }
}

/// Distances that are at hand, and the source that computes them unless they were given.
#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub distances: &'a dyn Distances<f64>,
    pub source: Option<&'a Source>,
}

impl<'a> From<&'a Source> for Measured<'a> {
    fn from(source: &'a Source) -> Self {
        Self { distances: source.distances(), source: Some(source) }
    }
}

impl Measured<'_> {
    /// The distances of just these `rows`, in this order.
    pub fn select(self, rows: &[usize]) -> Result<Source, Error> {
        Ok(match self.source {
            Some(Source::Dense(distances)) => Source::Dense(distances.select(rows)?),
            _ => Source::stored(Condensed::of(&Subset { distances: self.distances, rows })?),
        })
    }
}

struct OwnRows {
    rows: Vec<Vec<f64>>,
    metric: OwnMetric,
}

impl Distances<f64> for OwnRows {
    fn items(&self) -> usize {
        self.rows.len()
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        self.metric.metric.distance(&self.rows[i], &self.rows[j])
    }
}

/// Distances rounded to single precision as they are computed.
pub struct Narrowed<'a>(&'a dyn Distances<f64>);

impl<'a> Narrowed<'a> {
    pub fn new(distances: &'a dyn Distances<f64>) -> Result<Self, Error> {
        match cladix_core::unit_factor(distances)?.recip() {
            largest if (1e-30..1e30).contains(&largest) => Ok(Self(distances)),
            largest => Err(Error::NeedsDouble { largest }),
        }
    }
}

impl Distances<f32> for Narrowed<'_> {
    fn items(&self) -> usize {
        self.0.items()
    }

    fn pair(&self, i: usize, j: usize) -> f32 {
        self.0.pair(i, j) as f32
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [f32]]) {
        let mut wide: Vec<_> = out.iter().map(|row| vec![0.0; row.len()]).collect();
        self.0.block(
            first,
            others,
            &mut wide.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
        );
        out.iter_mut().zip(wide).for_each(|(row, wide)| {
            row.iter_mut().zip(wide).for_each(|(out, distance)| *out = distance as f32)
        });
    }

    fn cost(&self) -> usize {
        self.0.cost()
    }

    fn why_undefined(&self, i: usize, j: usize) -> Option<&'static str> {
        self.0.why_undefined(i, j)
    }
}
