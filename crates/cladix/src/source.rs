//! The distances of each kind of data, behind one type.

use cladix_core::{Cells, Condensed, Distances};
use cladix_metrics::{Error, Measure, Options, RowDistances, SparseDistances, WordLists};

use crate::{Dissimilarity, OwnMetric, weights};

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
        if let (Cells::Sparse(_), Some(weights)) = (cells, options.weights)
            && let Some(cells) = weights::folded(cells, measure, weights)
        {
            return Self::of_measure(&cells, measure, Options { weights: None, ..options });
        }
        let weighs_rows = options.row_weights.is_some() && measure.needs_all_rows();
        Ok(match cells {
            // Small tables cost little to write out, and then every note applies to them.
            Cells::Sparse(rows)
                if SparseDistances::supports(measure)
                    && options.weights.is_none()
                    && !weighs_rows
                    && rows.rows() * rows.cols() > 4 * rows.nnz() =>
            {
                Self::Other(Box::new(SparseDistances::new(rows.view(), measure)?))
            }
            Cells::Narrow(rows) => Self::Dense(RowDistances::new(rows.view(), measure, options)?),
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
        if let Some(listed) = self.distances.listed() {
            return Ok(Source::Other(Box::new(listed.select(rows)?)));
        }
        Ok(match self.source {
            Some(Source::Dense(distances)) => Source::Dense(distances.select(rows)?),
            _ => Source::stored(Condensed::of(&*self.distances.subset(rows)?)?),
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
