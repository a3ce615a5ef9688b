//! The two ends of a screen that Dask carries: the job on the client, and a replica on each worker.

use cladix::core::Bytes;
use cladix::linkage::screen::spread::{self, Spread, Workers};
use cladix::linkage::{Error, Route, Workspace};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::error::Raised;
use crate::hierarchy::engine;
use crate::items::{Metric, Real};
use crate::work::{Interruptible, run_long};

type Message<'py> = PyReadonlyArray1<'py, u32>;

/// `cladix._spread.Workers`, and the first exception that it raised.
struct OnDask {
    workers: Py<PyAny>,
    exception: Option<PyErr>,
}

impl OnDask {
    /// Stops the job if `call` raises.
    fn attempt<R>(&mut self, call: impl FnOnce(&Bound<PyAny>) -> PyResult<R>) -> Result<R, Error> {
        Python::attach(|py| call(self.workers.bind(py))).map_err(|exception| {
            self.exception.get_or_insert(exception);
            cladix::core::Error::Stopped.into()
        })
    }
}

fn tell<'py>(
    workers: &Bound<'py, PyAny>,
    method: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<()> {
    workers.call_method1(method, arguments).map(drop)
}

impl Workers for OnDask {
    fn threads(&mut self) -> Result<usize, Error> {
        self.attempt(|workers| workers.call_method0("threads")?.extract())
    }

    fn restart(&mut self, start: Vec<u32>) -> Result<(), Error> {
        self.attempt(|workers| tell(workers, "restart", (start.into_pyarray(workers.py()),)))
    }

    fn publish(&mut self, change: Vec<u32>) -> Result<(), Error> {
        self.attempt(|workers| tell(workers, "publish", (change.into_pyarray(workers.py()),)))
    }

    fn submit(&mut self, number: usize, task: Vec<u32>) -> Result<(), Error> {
        self.attempt(|workers| tell(workers, "submit", (number, task.into_pyarray(workers.py()))))
    }

    fn receive(&mut self) -> Result<Option<(usize, Vec<u32>)>, Error> {
        self.attempt(|workers| {
            let received: Option<(usize, Message)> = workers.call_method0("receive")?.extract()?;
            Ok(received.map(|(number, answer)| (number, answer.as_array().to_vec())))
        })
    }
}

/// `linkage`, with each search of at least `fewest_products` sent to the `workers`.
#[pyfunction]
pub fn spread_linkage<'py>(
    workers: Bound<'py, PyAny>,
    data: Real,
    metric: Metric,
    method: &str,
    fewest_products: Option<usize>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let py = workers.py();
    let items = data.items(Some(metric))?;
    let engine = engine(&items, method)?;
    let workers = OnDask { workers: workers.unbind(), exception: None };
    let mut screen = Spread::new(workers);
    if let Some(fewest_products) = fewest_products {
        screen = screen.with_fewest_products(fewest_products);
    }
    if engine.check_screened(&items.job()).is_err() {
        Err(Raised::settings(format!(
            "Dask's workers cannot serve {method} linkage under {}; cladix.hierarchy.linkage can",
            metric.0
        )))?;
    }
    let merges = run_long(py, items.effort().memory, &|_| Ok(()), || {
        let job = items.job();
        let plan = engine.plan(&job)?;
        // Few rows or few columns have a faster way, whose last bits are those of a local run.
        Ok(match plan.route {
            Route::Screen => engine.link_screened(job, &mut screen, &Interruptible),
            _ => plan.link(job, &mut Workspace::default(), &Interruptible),
        }?)
    });
    match screen.into_workers().exception {
        Some(exception) => Err(exception),
        None => Ok(merges?.to_matrix().into_pyarray(py)),
    }
}

/// A worker's copy of the rounded points.
#[pyclass(frozen, module = "cladix._native")]
pub struct Replica(spread::Replica);

#[pymethods]
impl Replica {
    #[new]
    fn new(start: Message) -> PyResult<Self> {
        Ok(Self(spread::Replica::new(start.as_slice()?)))
    }

    fn answer<'py>(
        &self,
        task: Message<'py>,
        changes: Vec<Message>,
    ) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let py = task.py();
        let task = task.as_slice()?;
        let changes: Vec<&[u32]> =
            changes.iter().map(|change| change.as_slice()).collect::<Result<_, _>>()?;
        let answer = run_long(py, Bytes(0), &|_| Ok(()), || {
            self.0.answer(&changes, task).map_err(Raised::from)
        })?;
        Ok(answer.into_pyarray(py))
    }
}
