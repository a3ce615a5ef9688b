//! Inputs in many columns on which, as on real data, a search rules out almost nothing.

use ndarray::{Array1, Array2, Axis};

use crate::Random;

/// The words that [`embeddings`] draws on, and how many make a sentence.
const VOCABULARY: usize = 3000;
const SENTENCE: usize = 6;

/// Rows of unit length that stand for embeddings of sentences: each is the sum of a few words, some
/// of them common, and of something of its own.
///
/// At 20,000 × 384 the median squared distances to the 1st, 32nd and 1,000th neighbours are 0.95,
/// 1.15 and 1.41. English sentences under all-MiniLM-L6-v2 have 0.84, 1.14 and 1.45, and so are a
/// little easier to tell apart.
pub fn embeddings(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Random::new(seed);
    let directions = Array2::from_shape_simple_fn((columns, columns.min(384)), || random.normal());
    let spread = |(_, direction): (usize, usize)| random.normal() / (direction as f64 + 3.0).sqrt();
    let mut words =
        Array2::from_shape_fn((VOCABULARY, directions.ncols()), spread).dot(&directions.t());
    to_unit_length(&mut words);
    let mut normal = || random.normal() / (columns as f64).sqrt();
    let common = Array1::from_shape_simple_fn(columns, &mut normal);
    let mut sentences = Array2::from_shape_simple_fn((rows, columns), normal) * 0.9 + common * 0.9;
    for mut sentence in sentences.rows_mut() {
        for _ in 0..SENTENCE {
            let word = (VOCABULARY as f64 * random.uniform().powi(3)) as usize;
            sentence += &words.row(word);
        }
    }
    to_unit_length(&mut sentences);
    sentences
}

/// One Gaussian cloud whose column j has σ = 1/√j, like the principal components of single cells.
pub fn decaying(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Random::new(seed);
    Array2::from_shape_fn((rows, columns), |(_, column)| {
        random.normal() / (column as f64 + 1.0).sqrt()
    })
}

/// Cells that are 1 with a chance of one in 25, and else 0.
pub fn sparse_bits(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Random::new(seed);
    Array2::from_shape_simple_fn((rows, columns), || f64::from(random.below(25) == 0))
}

/// Changes to `points` that loosen bounds or empty lists, by name. None makes a tie.
pub fn hard_shapes(points: &Array2<f64>) -> Vec<(&'static str, Array2<f64>)> {
    let (rows, columns) = points.dim();
    let mut random = Random::new(7);
    let copies = |count: usize, apart: f64| {
        let originals: Vec<usize> = (0..rows).map(|row| row % rows.div_ceil(count)).collect();
        points.select(Axis(0), &originals) + points * apart
    };
    let lengths = Array2::from_shape_simple_fn((rows, 1), || (0.5 * random.normal()).exp());
    let units = Array1::from_shape_simple_fn(columns, || 10f64.powf(12.0 * random.uniform() - 6.0));
    let mut outlier = points.clone();
    outlier.row_mut(rows / 2).mapv_inplace(|cell| cell * 1e4 + 1e6);
    let mut dominated = points.clone();
    dominated.column_mut(0).mapv_inplace(|cell| cell * 1e4);
    vec![
        ("near-duplicates in tens", copies(10, 1e-3)),
        ("near-duplicates in hundreds", copies(100, 1e-6)),
        ("hubs", points * lengths),
        ("one far outlier", outlier),
        ("columns over twelve decades", points * units),
        ("one dominant column", dominated),
    ]
}

fn to_unit_length(rows: &mut Array2<f64>) {
    for mut row in rows.rows_mut() {
        row /= row.dot(&row).sqrt();
    }
}
