//! The one place that knows about threads. Without the `rayon` feature everything here runs on the
//! calling thread; with it, on the current rayon pool.

use std::convert::Infallible;
use std::sync::Mutex;

/// Elementary steps, of about a cycle each, below which waking a second thread costs more than it
/// saves. Measured on the matrix engine at 300 to 2,000 items.
const WORTH_SHARING: usize = 400_000;

/// How many threads to use for a job of about `steps` elementary steps.
pub fn threads_for(steps: usize) -> usize {
    #[cfg(feature = "rayon")]
    if steps >= WORTH_SHARING {
        return rayon::current_num_threads();
    }
    let _ = (steps, WORTH_SHARING);
    1
}

/// Runs `job` inside the pool if it will use several `threads`. There a thread that waits for
/// another spins rather than sleeps, which matters to jobs that fork every few microseconds.
pub fn enter<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    match threads {
        #[cfg(feature = "rayon")]
        2.. => rayon::scope(|_| job()),
        _ => job(),
    }
}

/// Hands out `tasks`, in order, to one thread for each of `workers`, which hold what a thread keeps
/// between tasks. After a failure no new task starts, and the error is that of the earliest task,
/// whatever the number of threads.
pub fn try_share<W: Send, Task, E: Send>(
    workers: &mut [W],
    mut tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&mut W, Task) -> Result<(), E> + Sync,
) -> Result<(), E> {
    if let [only] = workers {
        return tasks.try_for_each(|task| work(only, task));
    }
    let queue = Mutex::new((tasks.enumerate(), None));
    let lock = || queue.lock().expect("no task runs under the lock");
    let next = || match &mut *lock() {
        (tasks, None) => tasks.next(),
        (_, Some(_)) => None,
    };
    fork(workers, &|worker| {
        while let Some((position, task)) = next() {
            let Err(error) = work(worker, task) else { continue };
            let failure: &mut Option<(usize, E)> = &mut lock().1;
            if failure.as_ref().is_none_or(|&(earlier, _)| position < earlier) {
                *failure = Some((position, error));
            }
        }
    });
    lock().1.take().map_or(Ok(()), |(_, error)| Err(error))
}

/// [`try_share`] for work that cannot fail.
pub fn share<W: Send, Task>(
    workers: &mut [W],
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&mut W, Task) + Sync,
) {
    let Ok(()) = try_share(workers, tasks, |worker, task| {
        work(worker, task);
        Ok::<(), Infallible>(())
    });
}

/// [`share`] for work that keeps nothing between tasks.
pub fn for_each<Task>(
    threads: usize,
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(Task) + Sync,
) {
    share(&mut vec![(); threads], tasks, |(), task| work(task));
}

/// The result of `work` for each task, in the tasks' order.
pub fn map<Task, R: Send>(
    threads: usize,
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(Task) -> R + Sync,
) -> Vec<R> {
    let mut done: Vec<Vec<(usize, R)>> = (0..threads).map(|_| Vec::new()).collect();
    share(&mut done, tasks.enumerate(), |done, (position, task)| done.push((position, work(task))));
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_by_key(|&(position, _)| position);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Sorts `values`, of which equal ones must be alike for the result to be the same on any threads.
pub fn sort<V: Ord + Send>(values: &mut [V]) {
    #[cfg(feature = "rayon")]
    if threads_for(20 * values.len()) > 1 {
        return rayon::slice::ParallelSliceMut::par_sort_unstable(values);
    }
    values.sort_unstable();
}

fn fork<W: Send>(workers: &mut [W], work: &(dyn Fn(&mut W) + Sync)) {
    match workers.len() {
        #[cfg(feature = "rayon")]
        count @ 2.. => {
            let (left, right) = workers.split_at_mut(count / 2);
            rayon::join_context(
                |_| fork(left, work),
                |context| {
                    fork(right, work);
                    if context.migrated() {
                        linger();
                    }
                },
            );
        }
        _ => {
            for worker in workers {
                work(worker);
            }
        }
    }
}

/// Keeps this thread looking for work a little longer than rayon would. Waking it again takes longer
/// than the serial stretch between two forks of a clustering engine.
#[cfg(feature = "rayon")]
fn linger() {
    use std::time::{Duration, Instant};

    let thread = rayon::current_thread_index();
    let until = Instant::now() + Duration::from_micros(300);
    rayon::spawn(move || {
        while rayon::current_thread_index() == thread
            && Instant::now() < until
            && rayon::yield_now() == Some(rayon::Yield::Idle)
        {
            std::hint::spin_loop();
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_errors_come_in_task_order() {
        assert_eq!(map(3, 0..500, |i| i * 2), (0..500).map(|i| i * 2).collect::<Vec<_>>());
        let fail_late = |(): &mut (), i| if i >= 77 { Err(i) } else { Ok(()) };
        assert_eq!(try_share(&mut [(); 4], 0..500, fail_late), Err(77));
    }
}
