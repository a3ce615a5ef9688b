//! The work behind `cladix.hierarchy`.

use cladix::core::{Error, Merge, Meter, linkage_matrix, parallel};
use cladix::linkage::{Auto, Linker, Workspace};
use cladix::ndarray::{Array2, ArrayView2};
use cladix::{Distances, Merges, Method, Partition, Tree, tree};
use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1,
    PyReadwriteArray2,
};
use pyo3::prelude::*;

use crate::distance::fill_condensed;
use crate::error::Raised;
use crate::items::{Items, Metric, Real, named};
use crate::numbering::Drawn;
use crate::work::{Effort, Interruptible, run};

pub type Vector<'py, T> = PyResult<Bound<'py, PyArray1<T>>>;
pub type Matrix<'py> = PyResult<Bound<'py, PyArray2<f64>>>;

#[pyfunction]
pub fn linkage<'py>(
    py: Python<'py>,
    data: Real,
    metric: Option<Metric>,
    method: &str,
) -> Matrix<'py> {
    let items = data.items(metric)?;
    let engine = engine(&items, method)?;
    let merges = run(py, items.effort(), || {
        Ok(engine.link_with(items.job(), &mut Workspace::default(), &Interruptible)?)
    })?;
    Ok(merges.to_matrix().into_pyarray(py))
}

/// Whoever holds the whole matrix can afford it, so its working copy is limited only by the machine.
pub fn engine(items: &Items, method: &str) -> Result<Auto, Raised> {
    let mut engine = Auto::new(named(method, Method::NAMES)?);
    if let Items::Given(distances) = items {
        engine.max_memory = engine.max_memory.max(engine.matrix_size(distances.items()));
    }
    Ok(engine)
}

#[pyfunction]
pub fn optimal_leaf_ordering<'py>(
    matrix: PyReadonlyArray2<'py, f64>,
    data: Real,
    metric: Option<Metric>,
) -> Matrix<'py> {
    let items = data.items(metric)?;
    let count = matrix.as_array().nrows() + 1;
    let effort = items.effort();
    let effort =
        Effort { steps: effort.steps.saturating_add(count.saturating_pow(3) / 4), ..effort };
    let merges = with_tree(&matrix, effort, |drawn| {
        let mut merges = ordered(&drawn.merges, items.job().distances()?)?;
        // An order is as good as its mirror image, and SciPy's keeps the sides of the root.
        if drawn.is_mirrored() {
            for merge in &mut merges {
                std::mem::swap(&mut merge.left, &mut merge.right);
            }
        }
        Ok(merges)
    })?;
    Ok(linkage_matrix(&merges).into_pyarray(matrix.py()))
}

fn ordered(merges: &Merges, distances: &dyn Distances<f64>) -> Result<Vec<Merge>, Raised> {
    Ok(tree_of(merges)?.optimally_ordered(distances, &Interruptible)?.merges_as_drawn()?)
}

/// Empty labels take no memory.
fn tree_of(merges: &Merges) -> Result<Tree, Raised> {
    Ok(Tree::from_merges(merges, Some(vec![String::new(); merges.items()]))?)
}

#[pyfunction]
pub fn cophenet(matrix: PyReadonlyArray2<f64>, mut out: PyReadwriteArray1<f64>) -> PyResult<()> {
    let out = out.as_slice_mut()?;
    with_tree(&matrix, effort(matrix.as_array(), out.len()), |drawn| {
        fill_condensed(&tree_of(&drawn.merges)?.cophenetic()?, out)
    })
}

#[pyfunction]
pub fn cophenetic_correlation(matrix: PyReadonlyArray2<f64>, distances: Real) -> PyResult<f64> {
    let items = distances.items(None)?;
    with_tree(&matrix, items.effort(), |drawn| {
        let correlation = tree_of(&drawn.merges)?.cophenetic_correlation(items.job().distances()?);
        Ok(correlation?.unwrap_or(f64::NAN))
    })
}

#[pyfunction]
pub fn inconsistent<'py>(matrix: PyReadonlyArray2<'py, f64>, depth: usize) -> Matrix<'py> {
    let rows = matrix.as_array().nrows();
    let visits = rows.saturating_mul(rows.min(depth));
    let table = with_tree(&matrix, effort(matrix.as_array(), visits), |drawn| {
        let rows = tree::inconsistencies(&drawn.merges, depth).into_iter();
        let rows = rows.map(|row| [row.mean, row.deviation, row.count as f64, row.coefficient]);
        Ok(Array2::from(rows.collect::<Vec<_>>()))
    })?;
    Ok(table.into_pyarray(matrix.py()))
}

#[pyfunction]
pub fn leaves_list<'py>(matrix: PyReadonlyArray2<'py, f64>) -> Vector<'py, i32> {
    vector(&matrix, |drawn| Ok(drawn.leaves().into_iter().map(|item| item as i32).collect()))
}

/// For each merge, the largest of `values` at or below it.
#[pyfunction]
pub fn highest_below<'py>(
    matrix: PyReadonlyArray2<'py, f64>,
    values: PyReadonlyArray1<f64>,
) -> Vector<'py, f64> {
    let values = for_each_merge(&matrix, &values)?;
    vector(&matrix, |drawn| Ok(tree::highest_below(&drawn.merges, values)))
}

/// The clusters under the highest merges whose `values` are at most `limit`; or if that `is_count`,
/// at most the lowest threshold that leaves no more clusters than it. Where values are `inherited`,
/// a merge has the largest at or below it.
#[pyfunction]
pub fn flat_clusters<'py>(
    matrix: PyReadonlyArray2<'py, f64>,
    values: PyReadonlyArray1<f64>,
    inherited: bool,
    limit: f64,
    is_count: bool,
) -> Vector<'py, i32> {
    let values = for_each_merge(&matrix, &values)?;
    vector(&matrix, |drawn| {
        let values = if inherited { tree::highest_below(&drawn.merges, values) } else { values };
        let threshold = match is_count.then_some(limit as usize) {
            None => limit,
            Some(0) => f64::NAN,
            Some(most) if most < drawn.items() => drawn.lowest_threshold(values.clone(), most),
            Some(_) => return Ok((1..).take(drawn.items()).collect()),
        };
        Ok(drawn.flat_clusters(|row| values[row] <= threshold))
    })
}

/// For each item, the node that holds it once the first so many merges are `made`.
#[pyfunction]
pub fn heads<'py>(matrix: PyReadonlyArray2<'py, f64>, made: usize) -> Vector<'py, isize> {
    vector(&matrix, |drawn| {
        Ok(drawn.heads(|row| row < made).into_iter().map(|node| node as isize).collect())
    })
}

/// Fills each row of `out` with the clusters once so many of the lowest merges are `made`.
#[pyfunction]
pub fn cut_tree(
    matrix: PyReadonlyArray2<f64>,
    made: Vec<usize>,
    mut out: PyReadwriteArray2<i64>,
) -> PyResult<()> {
    let out = out.as_slice_mut()?;
    with_tree(&matrix, effort(matrix.as_array(), out.len()), |drawn| {
        let heights = tree::highest_below(&drawn.merges, drawn.merges.heights().collect());
        let turns = drawn.turns(&heights);
        let meter = Meter::new(&Interruptible, made.len());
        let mut team = vec![(); parallel::threads_for(10 * out.len())];
        let tasks = made.iter().zip(out.chunks_mut(drawn.items()));
        Ok(parallel::try_share(&mut team, tasks, |(), (&made, out)| {
            let partition = Partition::from_numbers(drawn.heads(|row| turns[row] < made));
            for (out, &cluster) in out.iter_mut().zip(partition.clusters()) {
                *out = cluster as i64;
            }
            meter.advance(1)
        })?)
    })
}

fn for_each_merge(
    matrix: &PyReadonlyArray2<f64>,
    values: &PyReadonlyArray1<f64>,
) -> Result<Vec<f64>, Raised> {
    let values = values.as_array();
    Error::check_count("values, one for each merge,", matrix.as_array().nrows(), values.len())?;
    Ok(values.to_vec())
}

/// That of reading a linkage `matrix`, and of so many `visits` to its nodes.
fn effort(matrix: ArrayView2<f64>, visits: usize) -> Effort {
    Effort::of_pairs(matrix.nrows() + 1, 0, visits / 4)
}

pub fn with_tree<R: Send>(
    matrix: &PyReadonlyArray2<f64>,
    effort: Effort,
    job: impl FnOnce(Drawn) -> Result<R, Raised> + Send,
) -> PyResult<R> {
    let view = matrix.as_array();
    run(matrix.py(), effort, || job(Drawn::of(view)?))
}

/// The result of a `job` that takes linear time.
fn vector<'py, T: numpy::Element>(
    matrix: &PyReadonlyArray2<'py, f64>,
    job: impl FnOnce(Drawn) -> Result<Vec<T>, Raised> + Send,
) -> Vector<'py, T> {
    Ok(with_tree(matrix, effort(matrix.as_array(), 0), job)?.into_pyarray(matrix.py()))
}
