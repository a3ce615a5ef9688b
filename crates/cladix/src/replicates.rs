//! Clusters one draw of an analysis's data.

use std::ops::Range;
use std::sync::Mutex;

use cladix_consensus::{Draw, Failure, Scheme};
use cladix_core::{Cells, Condensed, Distances, Explain, Merges, Names, Silent};
use cladix_linkage::{Method, Workspace};
use cladix_metrics::{Measure, Metric, Options, RowDistances};

use crate::engine::{self, Job};
use crate::source::Source;
use crate::{Analysis, Dissimilarity, Error};

/// A remainder below this share of its total is computed afresh, so the subtraction costs three
/// digits at most.
const CANCELLED: f64 = 1e-3;

/// What differs between the replicates of a consensus. The order of the rows always does.
#[derive(Clone, Debug, PartialEq)]
pub enum Vary {
    /// The columns.
    Columns(Scheme),
    /// Each of these metrics with each of these methods. An empty list means the analysis's own.
    Settings(Vec<Dissimilarity>, Vec<Method>),
    /// Nothing else, which shows what ties decided.
    Order,
}

pub struct Replicator<'a> {
    analysis: &'a Analysis,
    /// What each replicate in turn uses. A source of `None` is the analysis's own.
    sources: Vec<Option<Source>>,
    methods: Vec<Method>,
    resampling: bool,
    /// The sums over all columns, to compute and stored, where a replicate's are those less the few
    /// that it omits.
    totals: Option<(RowDistances<f64>, Condensed<f64>)>,
    workspaces: Mutex<Vec<Workspace<f64>>>,
}

impl<'a> Replicator<'a> {
    pub fn new(analysis: &'a Analysis, vary: &Vary) -> Result<Self, Error> {
        let (mut sources, mut methods) = (vec![None], vec![analysis.method()]);
        if let Vary::Settings(metrics, listed) = vary {
            if !metrics.is_empty() {
                sources = metrics
                    .iter()
                    .map(|&metric| analysis.source_for(metric).map(Some))
                    .collect::<Result<_, _>>()?;
            }
            if !listed.is_empty() {
                methods.clone_from(listed);
            }
        }
        let summed = match analysis.measure() {
            Some(Measure::Euclidean | Measure::SqEuclidean) => Some(Measure::SqEuclidean),
            measure => measure.filter(|&measure| measure == Measure::Cityblock),
        };
        let totals = match (vary, summed, analysis.table().map(|table| table.cells())) {
            // With few columns the distances are the lesser part of a replicate.
            (&Vary::Columns(Scheme::Subsample(share)), Some(summed), Some(Cells::Dense(cells)))
                if share > 0.6 && cells.ncols() >= 200 && !analysis.options().pairwise =>
            {
                summed
                    .over(cells.view())
                    .ok()
                    .and_then(|sums| Condensed::of(&sums).ok().map(|totals| (sums, totals)))
            }
            _ => None,
        };
        Ok(Self {
            analysis,
            sources,
            methods,
            resampling: matches!(vary, Vary::Columns(_)),
            totals,
            workspaces: Mutex::default(),
        })
    }

    /// The number of combinations of metric and method.
    pub fn combinations(&self) -> usize {
        self.sources.len() * self.methods.len()
    }

    pub fn cluster(&self, draw: &Draw) -> Result<Merges, Failure> {
        let explain = |error: &dyn Explain| {
            let labels: Vec<_> =
                draw.rows.iter().map(|&row| self.analysis.labels()[row].clone()).collect();
            error.explain(Names::by_label(&labels))
        };
        let distances = self.distances(draw).map_err(|error| match error {
            cladix_metrics::Error::UndefinedRow { .. } => Failure::Undefined(explain(&error)),
            _ => Failure::Other(explain(&error)),
        })?;
        let pool = || self.workspaces.lock().expect("nothing panics under the lock");
        let mut workspace = pool().pop().unwrap_or_default();
        // Only on a matrix does the order of the rows decide ties, so that they cannot pose as support.
        let job = Job {
            distances: distances.distances(),
            rows: None,
            method: self.methods[draw.number % self.methods.len()],
        };
        let merges = self.analysis.link(job, &mut workspace, &Silent);
        pool().push(workspace);
        merges.map_err(|error| match error {
            engine::Failure::Engine(cladix_linkage::Error::Core(
                cladix_core::Error::BadDistance { .. },
            )) => Failure::Undefined(explain(&error)),
            _ => Failure::Other(explain(&error)),
        })
    }

    fn distances(
        &self,
        Draw { number, columns, rows }: &Draw,
    ) -> Result<Source, cladix_metrics::Error> {
        let analysis = self.analysis;
        let source = self.sources[number / self.methods.len() % self.sources.len()]
            .as_ref()
            .or(analysis.source());
        match (source, analysis.table().zip(analysis.measure())) {
            (Some(Source::Words(lists)), _) => Ok(Source::Words(lists.select(rows, columns))),
            (_, Some((table, measure))) if self.resampling => match &self.totals {
                Some((sums, totals)) => {
                    let omitted: Vec<_> = (0..table.columns().len())
                        .filter(|column| columns.binary_search(column).is_err())
                        .collect();
                    let omitted =
                        sums.resample(rows, &omitted).expect("a subsample omits a column")?;
                    let afresh = |i: usize, j: usize| {
                        let both = table.cells().select(&[rows[i], rows[j]], columns);
                        let both = both.dense().expect("the cells are dense");
                        let (a, b) = both
                            .as_slice()
                            .expect("the layout is standard")
                            .split_at(columns.len());
                        measure.distance(a, b)
                    };
                    Ok(Source::Stored(Condensed::of(&Remainder {
                        totals,
                        omitted,
                        rows,
                        root: measure == Measure::Euclidean,
                        afresh: &afresh,
                    })?))
                }
                None => self.resampled(table.cells(), measure, rows, columns),
            },
            _ => {
                let all = source.map_or_else(
                    || analysis.distances().expect("a tree is never resampled"),
                    Source::distances,
                );
                Source::select(source, all, rows)
            }
        }
    }

    /// A column that is drawn several times is computed once, with that weight.
    fn resampled(
        &self,
        cells: &Cells,
        measure: Measure,
        rows: &[usize],
        columns: &[usize],
    ) -> Result<Source, cladix_metrics::Error> {
        if let Some(Source::Dense(all)) = self.analysis.source()
            && let Some(drawn) = all.resample(rows, columns)
        {
            return drawn.map(Source::Dense);
        }
        let weighted = matches!(cells, Cells::Dense(_)) && measure.takes_weights();
        let runs = columns.chunk_by(|a, b| weighted && a == b);
        let (columns, weights): (Vec<_>, Vec<_>) =
            runs.map(|run| (run[0], run.len() as f64)).unzip();
        let options = Options { weights: weighted.then_some(&weights), ..self.analysis.options() };
        Source::of_cells(&cells.select(rows, &columns), measure, options)
    }
}

/// The distances on most of the columns, as the sums over all less those over the rest.
struct Remainder<'a> {
    totals: &'a Condensed<f64>,
    omitted: RowDistances<f64>,
    rows: &'a [usize],
    root: bool,
    afresh: &'a (dyn Fn(usize, usize) -> f64 + Sync),
}

impl Distances<f64> for Remainder<'_> {
    fn items(&self) -> usize {
        self.rows.len()
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        (self.afresh)(i, j)
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [f64]]) {
        self.omitted.block(first, others.clone(), out);
        for (i, row) in (first..).zip(out) {
            for (j, distance) in (others.end - row.len()..).zip(row.iter_mut()) {
                let total = self.totals.pair(self.rows[i], self.rows[j]);
                *distance = match total - *distance {
                    rest if rest <= CANCELLED * total || total < 1e-290 => self.pair(i, j),
                    rest if self.root => rest.sqrt(),
                    rest => rest,
                };
            }
        }
    }

    fn cost(&self) -> usize {
        self.omitted.cost()
    }
}
