//! Splits points in two, again and again, until the parts fit a leaf.
//!
//! Any split gives right answers, since the index bounds each part by its own box. In few dimensions
//! the best is a k-d tree's. In many, one axis says little, so the split goes between two centres.

use cladix_core::simd::{dot, sums};
use cladix_core::{parallel, vectorized};

/// The most clusters in a leaf.
pub const LEAF: usize = 32;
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
    let splitter = Splitter { points, columns };
    let threads = parallel::threads_for(50 * points.len());
    let mut parts = vec![Part { keyed: &mut keyed, shape: &mut shape }];
    while (1..4 * threads).contains(&parts.len()) {
        let halves = parallel::map(threads, parts.into_iter(), |part| splitter.split(part));
        parts = halves.into_iter().flatten().flatten().collect();
    }
    parallel::for_each(threads, parts.into_iter(), |part| {
        let mut stack = vec![part];
        while let Some(part) = stack.pop() {
            stack.extend(splitter.split(part).into_iter().flatten());
        }
    });
    for (row, keyed) in rows.iter_mut().zip(keyed) {
        *row = keyed as u32;
    }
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
    fn split<'a>(&self, Part { keyed, shape }: Part<'a>) -> Option<[Part<'a>; 2]> {
        let (split, shape) = shape.split_first_mut()?;
        let leaves = shape.len() + 2;
        let sample = keyed.iter().step_by(keyed.len() / SAMPLE);
        let sample: Vec<_> = sample.map(|&keyed| self.point(keyed)).collect();
        let first_leaves = if self.columns < MANY_COLUMNS {
            self.key_by_axis(keyed, &sample);
            leaves / 2
        } else {
            let nearer_first = self.key_by_centres(keyed, &sample);
            // An uneven split is allowed, but not one that would make the tree deep.
            let fewest = leaves.div_ceil(16);
            ((nearer_first + LEAF / 2) / LEAF).clamp(fewest, leaves - fewest)
        };
        *split = first_leaves * LEAF;
        keyed.select_nth_unstable(*split);
        let (first, second) = keyed.split_at_mut(*split);
        let (first_shape, second_shape) = shape.split_at_mut(first_leaves - 1);
        Some([
            Part { keyed: first, shape: first_shape },
            Part { keyed: second, shape: second_shape },
        ])
    }

    /// Keys the rows by the column in which the `sample` is widest.
    fn key_by_axis(&self, keyed: &mut [u64], sample: &[&[f64]]) {
        let range = |axis: usize| {
            let cells = sample.iter().map(|point| point[axis]);
            cells.fold((f64::MAX, f64::MIN), |(low, high), cell| (low.min(cell), high.max(cell)))
        };
        let ranges = (0..self.columns).map(|axis| (axis, range(axis)));
        let widest = ranges.max_by(|(_, a), (_, b)| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
        let (axis, (low, high)) = widest.expect("there are columns");
        self.set_keys(keyed, high - low, |point| point[axis] - low.midpoint(high));
    }

    /// Keys the rows along the line between two centres, and counts those nearer to the first.
    fn key_by_centres(&self, keyed: &mut [u64], sample: &[&[f64]]) -> usize {
        let [a, b] = two_centres(sample);
        let direction: Vec<_> = a.iter().zip(&b).map(|(a, b)| b - a).collect();
        let from = dot(&a, &direction);
        let to = dot(&b, &direction);
        self.set_keys(keyed, to - from, |point| dot(point, &direction) - from.midpoint(to))
    }

    /// Gives each row its `offset` as key, in units of `spread`, and counts the negative ones.
    fn set_keys(&self, keyed: &mut [u64], spread: f64, offset: impl Fn(&[f64]) -> f64) -> usize {
        let unit = spread.max(f64::MIN_POSITIVE).recip();
        let mut negative = 0;
        for keyed in keyed {
            let key = (offset(self.point(*keyed)) * unit) as f32;
            *keyed = crate::lowest::Key::new(key, *keyed as u32);
            negative += usize::from(key.is_sign_negative());
        }
        negative
    }

    fn point(&self, keyed: u64) -> &[f64] {
        &self.points[keyed as u32 as usize * self.columns..][..self.columns]
    }
}

/// Two far-apart points, each moved to the mean of the points that are nearer to it.
fn two_centres(sample: &[&[f64]]) -> [Vec<f64>; 2] {
    let farthest = |from: &[f64]| {
        let distances = sample.iter().map(|&point| (squared_distance(from, point), point));
        distances.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a sample").1
    };
    let second = farthest(sample[0]);
    let ends = [farthest(second), second];
    let mut centres = ends.map(<[f64]>::to_vec);
    let mut counts = [1.0; 2];
    for point in sample {
        let side = usize::from(squared_distance(point, ends[1]) < squared_distance(point, ends[0]));
        counts[side] += 1.0;
        let share = 1.0 / counts[side];
        for (centre, cell) in centres[side].iter_mut().zip(*point) {
            *centre += (cell - *centre) * share;
        }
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
