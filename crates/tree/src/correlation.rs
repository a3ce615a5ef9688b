use std::any::Any;

use cladix_core::simd::sums;
use cladix_core::{Block, Distances, Float, parallel, unit_factor, vectorized};

use crate::Error;

/// Rows that are compared as one task. Both blocks should stay in cache.
const TASK_ROWS: usize = 8;

/// The sums of a, b, a², b² and ab.
type Moments = [f64; 5];

/// Pearson's correlation of two sets of distances over all pairs, in O(n²) time and linear memory.
/// `None` if either is constant, as the one distance of two items is.
///
/// ```
/// use cladix_core::Condensed;
///
/// let rising = Condensed::new(vec![1f64, 2.0, 3.0])?;
/// let falling = Condensed::new(vec![6f32, 4.0, 2.0])?;
/// let correlation = cladix_tree::correlation(&rising, &falling)?.unwrap();
/// assert!((correlation + 1.0).abs() < 1e-12);
/// # Ok::<(), cladix_tree::Error>(())
/// ```
///
/// # Errors
/// The numbers of items differ, or a distance is invalid.
pub fn correlation<A: Float, B: Float>(
    a: &dyn Distances<A>,
    b: &dyn Distances<B>,
) -> Result<Option<f64>, Error> {
    let items = a.items();
    cladix_core::Error::check_count("items", items, b.items())?;
    if items < 3 {
        return Ok(None);
    }
    let units = [Unit::of(a)?, Unit::of(b)?];
    let Kernel(moments) = Kernel::<A, B>::precompiled();
    let mut partial = vec![Moments::default(); items.div_ceil(TASK_ROWS)];
    let threads = parallel::threads_for(items * items / 2 * (a.cost() + b.cost()));
    let mut team = vec![(Block::default(), Block::default()); threads];
    let tasks = (0..).step_by(TASK_ROWS).zip(&mut partial);
    parallel::try_share(&mut team, tasks, |(block_a, block_b), (first, total)| {
        let rows = first..items.min(first + TASK_ROWS);
        let rows_a = block_a.triangle(a, rows.clone())?;
        let rows_b = block_b.triangle(b, rows)?;
        for (row_a, row_b) in rows_a.into_iter().zip(rows_b) {
            for (total, moment) in total.iter_mut().zip(moments(row_a, row_b, units)) {
                *total += moment;
            }
        }
        Ok::<(), Error>(())
    })?;
    let pairs = cladix_core::pair_count(items) as f64;
    let mean = |at: usize| partial.iter().map(|sums| sums[at]).sum::<f64>() / pairs;
    let [a, b, aa, bb, ab] = std::array::from_fn(mean);
    let variance_a = aa - a * a;
    let variance_b = bb - b * b;
    let correlation = (ab - a * b) / (variance_a * variance_b).sqrt();
    Ok((variance_a > 0.0 && variance_b > 0.0).then(|| correlation.clamp(-1.0, 1.0)))
}

/// Sums are taken near 1 and about one pair's value, so that an offset cancels before it is squared.
#[derive(Clone, Copy)]
struct Unit {
    factor: f64,
    origin: f64,
}

impl Unit {
    fn of<T: Float>(distances: &dyn Distances<T>) -> Result<Self, Error> {
        let factor = unit_factor(distances)?;
        Ok(Self { factor, origin: distances.pair(0, 1).widen() * factor })
    }
}

/// The moments of a row of each set.
struct Kernel<A, B>(fn(&[A], &[B], [Unit; 2]) -> Moments);

impl<A: Float, B: Float> Kernel<A, B> {
    /// What `precompiled!` does, for two float types.
    fn precompiled() -> &'static Self {
        static ALL: [&(dyn Any + Sync); 4] = [
            &Kernel::<f32, f32>(moments),
            &Kernel::<f32, f64>(moments),
            &Kernel::<f64, f32>(moments),
            &Kernel::<f64, f64>(moments),
        ];
        let fitting = ALL.iter().find_map(|&kernel| (kernel as &dyn Any).downcast_ref());
        fitting.expect("a float is f32 or f64")
    }
}

fn moments<A: Float, B: Float>(a: &[A], b: &[B], [unit_a, unit_b]: [Unit; 2]) -> Moments {
    vectorized!(|_| sums(
        a,
        b,
        #[inline(always)]
        |a, b| {
            let a = a * unit_a.factor - unit_a.origin;
            let b = b * unit_b.factor - unit_b.origin;
            [a, b, a * a, b * b, a * b]
        }
    ))
}
