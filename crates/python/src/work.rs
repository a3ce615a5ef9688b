//! Running a job so that the interpreter stays alive and well.
//!
//! A short job runs on the calling thread. Any other has a pool of threads to itself, while the calling
//! thread listens for Ctrl-C. Neither holds the interpreter's lock. No job uses rayon's global pool,
//! whose threads would be gone after a `fork`.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cladix::Progress;
use cladix::core::{Bytes, Stage};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{self, Raised};
use crate::reserve::Reserve;

/// Handing a job over takes some 50 µs, which is little beside so many steps of about a cycle.
const WORTH_HANDING_OVER: usize = 1_000_000;
const BETWEEN_LOOKS_FOR_SIGNALS: Duration = Duration::from_millis(20);

thread_local! {
    /// On a thread of Python's: the number of threads for its jobs, or 0 for one to a core.
    static THREADS: Cell<usize> = const { Cell::new(0) };
    /// On a thread of a pool: whether the pool's job is to stop.
    static STOP: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// The pool that was used last. It is locked only under the interpreter's lock, so never during a fork.
static IDLE: Mutex<Option<Pool>> = Mutex::new(None);
static HAS_GLOBAL_POOL: AtomicBool = AtomicBool::new(false);

/// Sets the number of threads for this thread's later calls, and gives the number before.
#[pyfunction]
pub fn limit_threads(threads: usize) -> usize {
    THREADS.replace(threads)
}

/// What a job takes, roughly.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Its time, in steps of about a cycle.
    pub steps: usize,
    /// The memory that it takes without asking first.
    pub memory: Bytes,
}

/// The progress of every job, which stops the one whose thread reports to it.
pub struct Interruptible;

impl Progress for Interruptible {
    fn report(&self, _: Stage, _: f64) -> ControlFlow<()> {
        let is_due = |stop: &Arc<AtomicBool>| stop.load(Relaxed) || Reserve::is_spent();
        if STOP.with(|stop| stop.get().is_some_and(is_due)) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// The result of `job`, which should report to [`Interruptible`].
pub fn run<R: Send>(
    py: Python,
    effort: Effort,
    job: impl FnOnce() -> Result<R, Raised> + Send,
) -> PyResult<R> {
    if effort.steps >= WORTH_HANDING_OVER {
        return run_long(py, effort.memory, &|_| Ok(()), job);
    }
    // Outside a pool the library asks the global one how many threads there are, so that has one.
    if !HAS_GLOBAL_POOL.load(Relaxed) {
        ThreadPoolBuilder::new().num_threads(1).build_global().map_err(no_threads)?;
        HAS_GLOBAL_POOL.store(true, Relaxed);
    }
    finished(py.detach(|| catch_unwind(AssertUnwindSafe(job))))
}

/// [`run`] in a pool, with `meanwhile` called now and then. If that fails, the job is stopped.
pub fn run_long<R: Send>(
    py: Python,
    memory: Bytes,
    meanwhile: &dyn Fn(Python) -> PyResult<()>,
    job: impl FnOnce() -> Result<R, Raised> + Send,
) -> PyResult<R> {
    memory.check_free().map_err(Raised::from)?;
    let pool = Pool::take(py)?;
    let _reserve = Reserve::of(memory).map_err(Raised::from)?;
    let (sender, receiver) = channel();
    let receiver = Mutex::new(receiver);
    let wait = |time| py.detach(|| locked(&receiver).recv_timeout(time));
    let result = pool.threads.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(job)))));
        loop {
            match wait(BETWEEN_LOOKS_FOR_SIGNALS) {
                Ok(result) => return finished(result),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => unreachable!("the job sends its result"),
            }
            if let Err(interruption) = py.check_signals().and_then(|()| meanwhile(py)) {
                pool.stop.store(true, Relaxed);
                // The job borrows the caller's arrays, so it has to end first.
                drop(wait(Duration::MAX));
                return Err(interruption);
            }
        }
    });
    pool.put_back(py);
    result
}

fn finished<R>(result: Result<Result<R, Raised>, Box<dyn Any + Send>>) -> PyResult<R> {
    Ok(result.map_err(error::of_panic)??)
}

struct Pool {
    threads: ThreadPool,
    stop: Arc<AtomicBool>,
    limit: usize,
    process: u32,
}

impl Pool {
    fn take(_: Python) -> PyResult<Self> {
        let limit = THREADS.get();
        let process = std::process::id();
        match locked(&IDLE).take() {
            // Its threads stayed with the parent, and so may its locks.
            Some(pool) if pool.process != process => std::mem::forget(pool),
            Some(pool) if pool.limit == limit => return Ok(pool),
            _ => {}
        }
        // A thread that finds no room for its own variables would end the process.
        drop(Reserve::of(Bytes(0)).map_err(Raised::from)?);
        let stop = Arc::new(AtomicBool::new(false));
        let shared = stop.clone();
        let threads = ThreadPoolBuilder::new()
            .num_threads(limit)
            .thread_name(|_| "cladix".into())
            .start_handler(move |_| STOP.with(|stop| drop(stop.set(shared.clone()))));
        let threads = threads.build().map_err(no_threads)?;
        threads.broadcast(|_| ());
        Ok(Self { threads, stop, limit, process })
    }

    fn put_back(self, _: Python) {
        self.stop.store(false, Relaxed);
        *locked(&IDLE) = Some(self);
    }
}

fn no_threads(error: rayon::ThreadPoolBuildError) -> PyErr {
    PyMemoryError::new_err(format!("cannot start the threads: {error}"))
}

pub fn locked<V>(mutex: &Mutex<V>) -> MutexGuard<'_, V> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
