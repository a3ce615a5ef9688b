//! The engines and the seeded inputs that the benchmarks share with the comparison against peers.

use cladix::consensus::Sampler;
use cladix::linkage::{Kodama, Linker, Matrix, linkage};
use cladix::ndarray::Array2;
use cladix::{Measure, Method, Tree};

/// The engines that do `method`, by name. Add a line to time another, here and beside the peers.
pub fn engines(method: Method) -> impl Iterator<Item = (&'static str, Box<dyn Linker<f64>>)> {
    let engines: Vec<(_, Box<dyn Linker<f64>>, _)> = vec![
        // Its name, the engine, and whether it does this method.
        ("matrix", Box::new(Matrix(method)), true),
        ("kodama", Box::new(Kodama(method)), true),
    ];
    engines.into_iter().filter_map(|(name, engine, does_it)| does_it.then_some((name, engine)))
}

/// Seeded random numbers.
pub struct Random(Sampler);

impl Random {
    /// The same seed gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self(Sampler::new(seed, 0))
    }

    /// A whole number below `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.below(limit)
    }

    /// Between 0 and 1, and neither of them.
    pub fn uniform(&mut self) -> f64 {
        (self.below(1 << 52) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// Standard normal, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos()
    }
}

/// 20 Gaussian clusters in random order, with centres of σ = 4 and points of σ = 1.
pub fn blobs(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Random::new(seed);
    let centres = Array2::from_shape_simple_fn((20, columns), || 4.0 * random.normal());
    let clusters: Vec<_> = (0..rows).map(|_| random.below(20)).collect();
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        centres[[clusters[row], column]] + random.normal()
    })
}

/// Seven overlapping groups of unequal size, with heavy tails, in columns that four factors drive.
pub fn skewed(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Random::new(seed);
    let loadings = Array2::from_shape_simple_fn((4, columns), || random.normal());
    let centres = Array2::from_shape_simple_fn((7, 4), || 3.0 * random.normal());
    let groups: Vec<_> = (0..rows).map(|_| (7.0 * random.uniform().powi(2)) as usize).collect();
    let factors = Array2::from_shape_fn((rows, 4), |(row, factor)| {
        centres[[groups[row], factor]] + random.normal() * (0.5 * random.normal()).exp()
    });
    factors.dot(&loadings).mapv(|cell| cell + random.normal())
}

/// Inputs on which clustering algorithms tend to slow down, by name.
pub fn awkward(rows: usize, columns: usize) -> [(&'static str, Array2<f64>); 5] {
    let (mut half, mut random) = (blobs(rows, columns, 1), Random::new(2));
    let repeated = half.row(0).to_owned();
    half.rows_mut().into_iter().step_by(2).for_each(|mut row| row.assign(&repeated));
    let side = ((rows as f64).powf(1.0 / columns as f64).ceil() as usize).max(2);
    let digit = |(row, column): (usize, usize)| {
        side.checked_pow(column as u32).map_or(0.0, |unit| (row / unit % side) as f64)
    };
    [
        ("all rows equal", Array2::ones((rows, columns))),
        ("half the rows equal", half),
        ("integer grid", Array2::from_shape_fn((rows, columns), digit)),
        (
            "line with growing gaps",
            Array2::from_shape_fn((rows, columns), |(row, _)| (row * row) as f64),
        ),
        ("uniform noise", Array2::from_shape_simple_fn((rows, columns), || random.uniform())),
    ]
}

/// The average-linkage tree of `points`.
pub fn tree_of(points: &Array2<f64>) -> Tree {
    let distances = Measure::Euclidean.over(points.view()).expect("the points are finite");
    Tree::from_merges(&linkage(&distances, Method::Average).expect("they fit"), None)
        .expect("no labels")
}

/// A table as CSV, with a header and every digit.
pub fn csv(cells: &Array2<f64>) -> String {
    let header: Vec<_> = (0..cells.ncols()).map(|column| format!("x{column}")).collect();
    let rows = cells
        .rows()
        .into_iter()
        .map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
    [header.join(",")].into_iter().chain(rows).map(|line| line + "\n").collect()
}

/// Documents of made-up words whose frequencies fall as in a language.
pub fn documents(count: usize, words: usize) -> Vec<String> {
    let mut random = Random::new(3);
    let mut word = |place: usize| {
        let rank = 20_000f64.powf(random.uniform()) as usize * 31;
        let letters =
            std::iter::successors(Some(rank), |rest| Some(rest / 13).filter(|&rest| rest > 0));
        letters.map(|rest| char::from(b'a' + (rest % 13) as u8)).collect::<String>()
            + if place % 12 == 11 { ". " } else { " " }
    };
    (0..count).map(|_| (0..words).map(&mut word).collect()).collect()
}
