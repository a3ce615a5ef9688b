//! The work behind `cladix.sklearn`.

use cladix::assign::{Assigner, Closeness, Membership, Options, Placement, Training};
use cladix::core::{Bytes, Error, ListedDistances};
use cladix::linkage::density::Hdbscan;
use cladix::linkage::{Across, Constrained, Graph, Job, Linker, Listed, Workspace};
use cladix::model::closeness_without_merges;
use cladix::tree::{Basis, Stable, Ties};
use cladix::{Method, Partition, weighted};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::error::Raised;
use crate::given::Handed;
use crate::hierarchy::{Matrix, Vector, engine, with_tree};
use crate::items::{Metric, measure};
use crate::work::{Effort, Interruptible, run};

type Numbers<'py> = PyReadonlyArray1<'py, f64>;
type Places<'py> = PyReadonlyArray1<'py, usize>;

fn slice<'a>(numbers: &'a Option<Numbers>) -> PyResult<Option<&'a [f64]>> {
    Ok(numbers.as_ref().map(|numbers| numbers.as_slice()).transpose()?)
}

/// The linkage matrix, and the number of parts that the `edges` leave.
#[pyfunction]
pub fn agglomerate<'py>(
    py: Python<'py>,
    data: Handed,
    metric: Option<Metric>,
    method: &str,
    weights: Option<Numbers>,
    edges: Option<(Places, Places)>,
) -> PyResult<(Bound<'py, numpy::PyArray2<f64>>, usize)> {
    let items = data.items(metric)?;
    let auto = engine(&items, method)?;
    let weights = slice(&weights)?;
    let edges = edges.as_ref().map(|(from, to)| (from.as_array(), to.as_array()));
    let (merges, parts) = run(py, items.effort(), || {
        let job = weighted(items.job(), weights);
        let workspace = &mut Workspace::default();
        let Some((from, to)) = edges else {
            return Ok((auto.link_with(job, workspace, &Interruptible)?, 1));
        };
        let graph = Graph::new(job.items(), from.iter().zip(to).map(|(&a, &b)| [a, b]))?;
        let engine = Constrained { across: Across::Edges, ..Constrained::new(auto.method) };
        Ok((engine.link_with(job.with_graph(&graph), workspace, &Interruptible)?, graph.parts()))
    })?;
    Ok((merges.to_matrix().into_pyarray(py), parts))
}

/// The tree of mutual reachability.
#[pyfunction]
pub fn hdbscan<'py>(
    py: Python<'py>,
    data: Handed,
    metric: Option<Metric>,
    min_samples: usize,
    alpha: f64,
) -> Matrix<'py> {
    let items = data.items(metric)?;
    let engine = Hdbscan { alpha, ..Hdbscan::new(min_samples) };
    let merges = run(py, items.effort(), || {
        Ok(engine.link_with(items.job(), &mut Workspace::default(), &Interruptible)?)
    })?;
    Ok(merges.to_matrix().into_pyarray(py))
}

/// The same where only some distances are known. They come as compressed rows, both ways round, and
/// each row has `min_samples` or more.
#[pyfunction]
pub fn hdbscan_of_graph<'py>(
    starts: Places<'py>,
    others: Places,
    distances: Numbers,
    min_samples: usize,
    alpha: f64,
) -> Matrix<'py> {
    let py = starts.py();
    let (starts, others, distances) =
        (starts.as_slice()?, others.as_slice()?, distances.as_slice()?);
    let rows = || starts.windows(2).map(|ends| ends[0]..ends[1]);
    let merges = run(py, Effort::of_pairs(starts.len(), 0, others.len()), || {
        let core =
            |row: &[f64]| *row.to_vec().select_nth_unstable_by(min_samples - 1, f64::total_cmp).1;
        let cores: Vec<_> = rows().map(|row| core(&distances[row])).collect();
        let cells =
            rows().enumerate().flat_map(|(i, row)| row.map(move |at| ([i, others[at]], at)));
        let reach = |([i, j], at): ([usize; 2], usize)| {
            ([i, j], (distances[at] / alpha).max(cores[i]).max(cores[j]))
        };
        let pairs: Vec<_> = cells.filter(|([i, j], _)| i < j).map(reach).collect();
        let farthest = pairs.iter().map(|pair| pair.1).fold(0.0, f64::max);
        let listed = ListedDistances::new(cores.len(), pairs, farthest.next_up())?;
        let workspace = &mut Workspace::default();
        Ok(Listed(Method::Single).link_with(Job::from(&listed), workspace, &Interruptible)?)
    })?;
    Ok(merges.to_matrix().into_pyarray(py))
}

/// The settings of the stable cut, under scikit-learn's names.
#[derive(FromPyObject)]
pub struct Selecting {
    min_cluster_size: usize,
    cluster_selection_method: String,
    cluster_selection_epsilon: f64,
    max_cluster_size: Option<usize>,
    allow_single_cluster: bool,
}

type ByItem<'py, T> = Bound<'py, PyArray1<T>>;

/// Each item's cluster or -1, and the strength of its membership.
#[pyfunction]
pub fn stable_clusters<'py>(
    matrix: PyReadonlyArray2<'py, f64>,
    settings: Selecting,
) -> PyResult<(ByItem<'py, isize>, ByItem<'py, f64>)> {
    let cut = Stable {
        min_size: settings.min_cluster_size,
        selection: settings.cluster_selection_method.parse().map_err(Raised::settings)?,
        epsilon: settings.cluster_selection_epsilon,
        max_size: settings.max_cluster_size,
        allows_single: settings.allow_single_cluster,
        ties: Ties::InTurn,
    };
    let effort = Effort::of_pairs(matrix.as_array().nrows(), 0, 0);
    let condensed =
        with_tree(&matrix, effort, |drawn| Ok(cut.condense(&drawn.merges, &Basis::default())?))?;
    let labels: Vec<_> = condensed.partition.iter().map(label).collect();
    Ok((labels.into_pyarray(matrix.py()), condensed.strengths.into_pyarray(matrix.py())))
}

fn label(cluster: Option<usize>) -> isize {
    cluster.map_or(-1, |cluster| cluster as isize)
}

/// Clusters that new items are placed in.
#[pyclass(frozen, module = "cladix._native")]
pub struct Placer {
    rule: Rule,
    /// The label of each cluster of the rule.
    labels: Vec<isize>,
    items: usize,
}

enum Rule {
    OfRows(Box<Assigner>),
    OfDistances(Membership),
}

/// A method's name, or HDBSCAN's `min_samples`.
#[derive(FromPyObject)]
pub enum Made {
    Method(String),
    MinSamples(usize),
}

#[pymethods]
impl Placer {
    #[new]
    fn new(
        data: Handed,
        metric: Option<Metric>,
        labels: PyReadonlyArray1<isize>,
        weights: Option<Numbers>,
        made: Made,
    ) -> PyResult<Self> {
        let py = labels.py();
        let items = data.items(metric)?;
        let given = data.view()?;
        let labels = labels.as_array();
        let row_weights = slice(&weights)?;
        run(py, items.effort(), || {
            let partition = &Partition::from_optional_keys(
                labels.iter().map(|&label| (label >= 0).then_some(label)),
            );
            let cores;
            let closeness = match made {
                Made::MinSamples(min_samples) => {
                    let engine = Hdbscan::new(min_samples);
                    cores = engine.core_distances(&items.job(), &Interruptible)?;
                    Closeness::Reachability { cores: &cores, min_samples }
                }
                Made::Method(name) => {
                    closeness_without_merges(name.parse().map_err(Raised::settings)?)
                        .ok_or_else(|| Raised::settings("this linkage needs its merges"))?
                }
            };
            let rule = match metric {
                Some(metric) => {
                    let cells = &given.cells()?;
                    let options = Options { row_weights, ..Options::default() };
                    let measure = measure(metric)?;
                    let training = Training { cells, measure, options, partition, closeness };
                    Rule::OfRows(Assigner::fit(&training, &Interruptible)?.into())
                }
                None => {
                    let job = items.job();
                    let distances = job.distances()?;
                    let fitted = Membership::fit(
                        distances,
                        partition,
                        row_weights,
                        closeness,
                        &Interruptible,
                    );
                    Rule::OfDistances(fitted?)
                }
            };
            let firsts = partition.members().into_iter().map(|members| labels[members[0]]);
            Ok(Self { rule, labels: firsts.collect(), items: labels.len() })
        })
    }

    /// The label of each new row, which holds cells or else the distances to the clustered items.
    fn place<'py>(&self, py: Python<'py>, data: Handed) -> Vector<'py, isize> {
        let given = data.view()?;
        let memory = given.memory();
        let steps = (memory.0 as usize).saturating_mul(self.items);
        let labels = run(py, Effort { steps, memory: Bytes(2 * memory.0) }, || {
            let cells = given.cells()?;
            let placements = match &self.rule {
                Rule::OfRows(assigner) => assigner.assign(&cells, &Interruptible)?,
                Rule::OfDistances(membership) => {
                    Error::check_count("distances in a row", self.items, cells.shape().1)?;
                    let rows = cells.into_dense()?;
                    let place = |row: &[f64]| membership.place(row).unwrap_or_default();
                    rows.as_slice()
                        .expect("cells lie by rows")
                        .chunks(self.items)
                        .map(place)
                        .collect()
                }
            };
            let label = |place: Placement| place.cluster.map_or(-1, |cluster| self.labels[cluster]);
            Ok(placements.into_iter().map(label).collect::<Vec<_>>())
        })?;
        Ok(labels.into_pyarray(py))
    }
}
