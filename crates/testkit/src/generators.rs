//! Inputs of any size from a seed.

use ndarray::{Array2, aview1};

use crate::Random;

/// One point at each of these `places` on a line.
pub fn line(places: &[f64]) -> Array2<f64> {
    aview1(places).insert_axis(ndarray::Axis(1)).to_owned()
}

/// Cells that take so many `values`, evenly from 0 to below 1. Few values make many ties.
pub fn cells(rows: usize, columns: usize, values: usize, seed: u64) -> Array2<f64> {
    let mut random = Random::new(seed);
    Array2::from_shape_simple_fn((rows, columns), || random.below(values) as f64 / values as f64)
}

/// Cells from 0 to below 1, without ties.
pub fn noise(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    cells(rows, columns, 1 << 50, seed)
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

/// A table as CSV, with a header and every digit.
pub fn csv(cells: &Array2<f64>) -> String {
    let header: Vec<_> = (0..cells.ncols()).map(|column| format!("x{column}")).collect();
    let mut text = header.join(",") + "\n";
    for row in cells.rows() {
        let fields: Vec<_> = row.iter().map(f64::to_string).collect();
        text += &fields.join(",");
        text.push('\n');
    }
    text
}

/// Documents of made-up words whose frequencies fall as in a language.
pub fn documents(count: usize, words: usize) -> Vec<String> {
    let mut random = Random::new(3);
    (0..count).map(|_| document(words, &mut random)).collect()
}

fn document(words: usize, random: &mut Random) -> String {
    let mut text = String::new();
    for place in 0..words {
        // A word is a number in base 13.
        let mut number = 20_000f64.powf(random.uniform()) as usize * 31;
        while number > 0 {
            text.push(char::from(b'a' + (number % 13) as u8));
            number /= 13;
        }
        text += if place % 12 == 11 { ". " } else { " " };
    }
    text
}
