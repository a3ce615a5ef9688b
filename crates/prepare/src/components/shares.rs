//! Sums over rows that have the same bits on any number of threads.

use std::ops::Range;

use cladix_core::parallel;

use super::eigen::{Vectors, add_scaled};

/// Rows are summed in this many fixed shares.
pub const SHARES: usize = 8;

/// Less work than this is one run, since it would not be shared anyway.
const FEW_STEPS: usize = 200_000;

/// Adds up, in order, the vectors of each share, which gets its index.
pub fn sum_shares<E: Send>(
    threads: usize,
    share: impl Fn(usize) -> Result<Vectors, E> + Sync,
) -> Result<Vectors, E> {
    let mut shares = parallel::map(threads, 0..SHARES, share).into_iter();
    let mut sums = shares.next().expect("there are shares")?;
    for share in shares {
        for (sum, part) in sums.iter_mut().zip(share?) {
            add_scaled(sum, 1.0, &part);
        }
    }
    Ok(sums)
}

/// [`sum_shares`] for equal runs of so many `rows`, which take so many `steps` in all.
pub fn sum_runs(
    rows: usize,
    steps: usize,
    of_run: impl Fn(Range<usize>) -> Vectors + Sync,
) -> Vectors {
    if steps < FEW_STEPS {
        return of_run(0..rows);
    }
    let Ok(sums) = sum_shares(parallel::threads_for(steps), |share| {
        let run = share * rows / SHARES..(share + 1) * rows / SHARES;
        Ok::<_, std::convert::Infallible>(of_run(run))
    });
    sums
}
