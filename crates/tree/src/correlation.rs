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
    weighted_correlation(a, b, None)
}

/// [`correlation`] of items that count as so many copies as their positive `weights` say. The copies
/// of one item are pairs at 0 in both sets, so whole weights give what repeated items would.
///
/// # Errors
/// The numbers of items or weights differ, or a distance is invalid.
pub fn weighted_correlation<A: Float, B: Float>(
    a: &dyn Distances<A>,
    b: &dyn Distances<B>,
    weights: Option<&[f64]>,
) -> Result<Option<f64>, Error> {
    let items = a.items();
    cladix_core::Error::check_count("items", items, b.items())?;
    cladix_core::Error::check_count("weights", items, weights.map_or(items, <[f64]>::len))?;
    if items < 3 {
        return Ok(None);
    }
    let units = [Unit::of(a)?, Unit::of(b)?];
    let shares = weights.map(Shares::of);
    let Kernel(moments) = Kernel::<A, B>::precompiled();
    let mut partial = vec![Moments::default(); items.div_ceil(TASK_ROWS)];
    let threads = parallel::threads_for(items * items / 2 * (a.cost() + b.cost()));
    let mut team = vec![(Block::default(), Block::default()); threads];
    let tasks = (0..).step_by(TASK_ROWS).zip(&mut partial);
    parallel::try_share(&mut team, tasks, |(block_a, block_b), (first, total)| {
        let rows = first..items.min(first + TASK_ROWS);
        let rows_a = block_a.triangle(a, rows.clone())?;
        let rows_b = block_b.triangle(b, rows)?;
        for (item, (row_a, row_b)) in (first..).zip(rows_a.into_iter().zip(rows_b)) {
            let of_row = match &shares {
                Some(shares) => shares.moments(item, row_a, row_b, units),
                None => moments(row_a, row_b, units),
            };
            for (total, moment) in total.iter_mut().zip(of_row) {
                *total += moment;
            }
        }
        Ok::<(), Error>(())
    })?;
    let pairs = shares.map_or(cladix_core::pair_count(items) as f64, |shares| shares.pairs());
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

/// Weights as shares of their sum, whose products cannot overflow.
struct Shares {
    of_items: Vec<f64>,
    of_one_copy: f64,
}

impl Shares {
    fn of(weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        let of_items = weights.iter().map(|weight| weight / total).collect();
        Self { of_items, of_one_copy: total.recip() }
    }

    /// The weight of the pairs among the copies of an item that has this `share`.
    fn own_pairs(&self, share: f64) -> f64 {
        share * (share - self.of_one_copy).max(0.0) / 2.0
    }

    /// The weight of all pairs.
    fn pairs(&self) -> f64 {
        let mut before = 0.0;
        let mut pairs = 0.0;
        for &share in &self.of_items {
            pairs += share * before + self.own_pairs(share);
            before += share;
        }
        pairs
    }

    /// The moments of the pairs of an `item` with its own copies and with all later items.
    fn moments<A: Float, B: Float>(
        &self,
        item: usize,
        a: &[A],
        b: &[B],
        units: [Unit; 2],
    ) -> Moments {
        let share = self.of_items[item];
        let mut moments = terms(0.0, 0.0, units).map(|term| term * self.own_pairs(share));
        for ((a, b), other) in a.iter().zip(b).zip(&self.of_items[item + 1..]) {
            for (moment, term) in moments.iter_mut().zip(terms(a.widen(), b.widen(), units)) {
                *moment += share * other * term;
            }
        }
        moments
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

fn moments<A: Float, B: Float>(a: &[A], b: &[B], units: [Unit; 2]) -> Moments {
    vectorized!(|_| sums(
        a,
        b,
        #[inline(always)]
        |a, b| terms(a, b, units)
    ))
}

/// The moments of one pair.
#[inline(always)]
fn terms(a: f64, b: f64, [unit_a, unit_b]: [Unit; 2]) -> Moments {
    let a = a * unit_a.factor - unit_a.origin;
    let b = b * unit_b.factor - unit_b.origin;
    [a, b, a * a, b * b, a * b]
}
