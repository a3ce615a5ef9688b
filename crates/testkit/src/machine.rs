//! Running a test as another machine would.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cladix_core::simd::{self, Level};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `job` on a pool of so many `threads`, at the caller's vector level.
pub fn on_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    pool(threads, simd::level()).install(job)
}

/// Runs `job` with each instruction set that the processor has, from the plainest, and returns the
/// results. A build without debug assertions can run only the best.
pub fn at_each_level<R: Send>(job: impl Fn() -> R + Sync) -> Vec<R> {
    let run = |level| {
        let pool = pool(rayon::current_num_threads(), level);
        let result = catch_unwind(AssertUnwindSafe(|| pool.install(&job)));
        result.unwrap_or_else(|_| panic!("it fails at the vector level {level:?}, as above"))
    };
    levels().into_iter().map(run).collect()
}

fn pool(threads: usize, level: Level) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.start_handler(move |_| simd::force_level(level)).build().expect("threads start")
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if simd::CAN_FORCE_LEVEL {
        let levels = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
            best.as_avx512().map(Level::Avx512),
        ];
        return levels.into_iter().flatten().collect();
    }
    vec![best]
}

#[cfg(test)]
mod tests {
    use std::any::type_name_of_val;

    use cladix_core::vectorized;

    use super::*;

    #[test]
    fn each_level_reaches_every_worker_of_an_inner_pool() {
        let instruction_set = || vectorized!(|simd| type_name_of_val(&simd));
        let mut seen = at_each_level(|| {
            let workers = on_threads(3, || rayon::broadcast(|_| instruction_set()));
            assert_eq!(workers, [instruction_set(); 3]);
            instruction_set()
        });
        seen.dedup();
        assert_eq!(seen.len(), levels().len());
        assert_eq!(seen.last(), Some(&instruction_set()));
    }
}
