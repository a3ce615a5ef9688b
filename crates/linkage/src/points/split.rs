//! Splits points in two, again and again, until the parts fit a leaf.
//!
//! Any split gives right answers, since the index bounds each part by its own box. In few dimensions
//! the best is a k-d tree's. In many, one axis says little, so the split goes between two centres.

use cladix_core::simd::{dot, sums};
use cladix_core::{parallel, vectorized};

use super::index::LEAF;

/// From this many columns, splitting between centres pays on clustered data.
const MANY_COLUMNS: usize = 7;
/// Points that are looked at to choose a split.
const SAMPLE: usize = 32;

/// The number of points on the first side of each split, parents before children and the first side
/// before the second. It is always a whole number of leaves.
pub type Shape = Vec<usize>;

/// Sorts `rows` into the order of the leaves.
pub fn arrange(points: &[f64], columns: usize, rows: &mut [u32]) -> Shape {
    let mut keyed: Vec<_> = rows.iter().map(|&row| u64::from(row)).collect();
    let mut shape = vec![0; rows.len().div_ceil(LEAF) - 1];
    let (splitter, threads) =
        (Splitter { points, columns }, parallel::threads_for(50 * points.len()));
    let mut parts = vec![Part { keyed: &mut keyed, shape: &mut shape }];
    while (1..4 * threads).contains(&parts.len()) {
        parts = parallel::map(threads, parts.into_iter(), |part| splitter.split(part))
            .into_iter()
            .flatten()
            .flatten()
            .collect();
    }
    parallel::for_each(threads, parts.into_iter(), |part| {
        let mut stack = vec![part];
        while let Some(part) = stack.pop() {
            stack.extend(splitter.split(part).into_iter().flatten());
        }
    });
    rows.iter_mut().zip(keyed).for_each(|(row, keyed)| *row = keyed as u32);
    shape
}

/// Rows in the low halves of words whose high halves are free for a sorting key.
struct Part<'a> {
    keyed: &'a mut [u64],
    shape: &'a mut [usize],
}

struct Splitter<'a> {
    points: &'a [f64],
    columns: usize,
}

impl Splitter<'_> {
    fn point(&self, keyed: u64) -> &[f64] {
        &self.points[keyed as u32 as usize * self.columns..][..self.columns]
    }

    fn split<'a>(&self, Part { keyed, shape }: Part<'a>) -> Option<[Part<'a>; 2]> {
        let (own, shape) = shape.split_first_mut()?;
        let leaves = shape.len() + 2;
        let sample: Vec<_> =
            keyed.iter().step_by(keyed.len() / SAMPLE).map(|&keyed| self.point(keyed)).collect();
        let first_leaves = if self.columns < MANY_COLUMNS {
            let range = |axis: usize| {
                sample.iter().fold((f64::MAX, f64::MIN), |(low, high), point| {
                    (low.min(point[axis]), high.max(point[axis]))
                })
            };
            let ranges = (0..self.columns).map(|axis| (axis, range(axis)));
            let (axis, (low, high)) = ranges
                .max_by(|(_, a), (_, b)| (a.1 - a.0).total_cmp(&(b.1 - b.0)))
                .expect("there are columns");
            self.set_keys(keyed, high - low, |point| point[axis] - low.midpoint(high));
            leaves / 2
        } else {
            let [a, b] = two_centres(&sample);
            let direction: Vec<_> = a.iter().zip(&b).map(|(a, b)| b - a).collect();
            let (from, to) = (dot(&a, &direction), dot(&b, &direction));
            let nearer_a =
                self.set_keys(keyed, to - from, |point| dot(point, &direction) - from.midpoint(to));
            // An uneven split is allowed, but not one that would make the tree deep.
            ((nearer_a + LEAF / 2) / LEAF).clamp(leaves.div_ceil(16), leaves - leaves.div_ceil(16))
        };
        *own = first_leaves * LEAF;
        keyed.select_nth_unstable(*own);
        let ((first, second), (first_shape, second_shape)) =
            (keyed.split_at_mut(*own), shape.split_at_mut(first_leaves - 1));
        Some([
            Part { keyed: first, shape: first_shape },
            Part { keyed: second, shape: second_shape },
        ])
    }

    /// Gives each row its `offset` as key, in units of `spread`, and counts the negative ones.
    fn set_keys(&self, keyed: &mut [u64], spread: f64, offset: impl Fn(&[f64]) -> f64) -> usize {
        let (unit, mut negative) = (spread.max(f64::MIN_POSITIVE).recip(), 0);
        for keyed in keyed {
            let bits = ((offset(self.point(*keyed)) * unit) as f32).to_bits();
            // Flipped like this, the bits of floats sort as the floats do.
            *keyed = u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)) << 32
                | u64::from(*keyed as u32);
            negative += bits as usize >> 31;
        }
        negative
    }
}

/// Two far-apart points, each moved to the mean of the points that are nearer to it.
fn two_centres(sample: &[&[f64]]) -> [Vec<f64>; 2] {
    let farthest = |from: &[f64]| {
        sample
            .iter()
            .map(|&point| (squared_distance(from, point), point))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .expect("a sample")
            .1
    };
    let b = farthest(sample[0]);
    let ends = [farthest(b), b];
    let (mut centres, mut counts) = (ends.map(<[f64]>::to_vec), [1.0; 2]);
    for point in sample {
        let side = usize::from(squared_distance(point, ends[1]) < squared_distance(point, ends[0]));
        counts[side] += 1.0;
        let share = 1.0 / counts[side];
        centres[side]
            .iter_mut()
            .zip(*point)
            .for_each(|(centre, cell)| *centre += (cell - *centre) * share);
    }
    centres
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    vectorized!(|_| sums(
        a,
        b,
        #[inline(always)]
        |a, b| [(a - b) * (a - b)]
    )[0])
}
