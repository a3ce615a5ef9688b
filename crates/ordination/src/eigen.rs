//! The two largest eigenvalues of a symmetric matrix that is known only by its products.
//!
//! A block Lanczos method: grow an orthonormal basis by the residuals of the best vectors so far, and
//! solve the small problem within it. A block of several finds equal eigenvalues too.

use cladix_core::simd::dot;
use cladix_core::vectorized;
use nalgebra::DMatrix;

use crate::Error;

const BLOCK: usize = 4;
/// At this size the basis starts again from its best vectors.
const LARGEST_BASIS: usize = 64;
const KEPT: usize = 16;
/// A residual below this share of the matrix's size is done. Noise in 30,000 columns, where the
/// eigenvalues crowd the most, takes about a third of the steps allowed.
const TOLERANCE: f64 = 1e-9;
const MOST_STEPS: usize = 300;

pub type Vectors = Vec<Vec<f64>>;

/// The matrix times each of some vectors.
type Product<'a> = dyn Fn(&[Vec<f64>]) -> Result<Vectors, Error> + 'a;

pub struct Axis {
    pub value: f64,
    /// Of unit length with its largest entry positive, or all zeros if the value is not above 0.
    pub vector: Vec<f64>,
}

pub fn add_scaled(sum: &mut [f64], factor: f64, vector: &[f64]) {
    vectorized!(|_| for (sum, entry) in sum.iter_mut().zip(vector) {
        *sum += factor * entry;
    });
}

/// `guesses` may be the answer to a nearby problem.
pub fn leading(size: usize, guesses: &[Vec<f64>], times: &Product) -> Result<[Axis; 2], Error> {
    let scattered = |seed: usize| {
        (0..size).map(|at| (((at + 1) * (seed + 2)) as f64).powf(1.37).sin()).collect()
    };
    let mut fresh: Vectors =
        guesses.iter().cloned().chain((0..).map(scattered)).take(BLOCK).collect();
    let (mut basis, mut images, mut small) = (Vectors::new(), Vectors::new(), DMatrix::zeros(0, 0));
    let (mut best, mut scale) = (Vec::new(), 0.0);
    for _ in 0..MOST_STEPS {
        let known = basis.len();
        fresh.into_iter().for_each(|vector| extend(&mut basis, vector));
        if basis.len() == known {
            break;
        }
        images.extend(times(&basis[known..])?);
        small = DMatrix::from_fn(basis.len(), basis.len(), |i, j| {
            if i.max(j) < known { small[(i, j)] } else { dot(&basis[i.min(j)], &images[i.max(j)]) }
        });
        let solved = small.clone().symmetric_eigen();
        scale = solved.eigenvalues.amax();
        let mut order: Vec<_> = (0..basis.len()).collect();
        order.sort_by(|&a, &b| solved.eigenvalues[b].total_cmp(&solved.eigenvalues[a]));
        let combined = |vectors: &Vectors, at: usize| {
            let mut sum = vec![0.0; size];
            vectors
                .iter()
                .zip(&solved.eigenvectors.column(at))
                .for_each(|(vector, &share)| add_scaled(&mut sum, share, vector));
            sum
        };
        best = order
            .iter()
            .take(BLOCK)
            .map(|&at| Axis { value: solved.eigenvalues[at], vector: combined(&basis, at) })
            .collect();
        fresh = order.iter().take(BLOCK).map(|&at| combined(&images, at)).collect();
        fresh
            .iter_mut()
            .zip(&best)
            .for_each(|(residual, axis)| add_scaled(residual, -axis.value, &axis.vector));
        if fresh.iter().take(2).all(|residual| dot(residual, residual).sqrt() <= TOLERANCE * scale)
        {
            break;
        }
        if basis.len() >= LARGEST_BASIS {
            [basis, images] = [&basis, &images]
                .map(|vectors| order[..KEPT].iter().map(|&at| combined(vectors, at)).collect());
            small = DMatrix::from_fn(KEPT, KEPT, |i, j| {
                if i == j { solved.eigenvalues[order[i]] } else { 0.0 }
            });
        }
    }
    let mut best =
        best.into_iter().filter(|axis| axis.value > 1e-13 * scale).map(|Axis { value, vector }| {
            // Of entries that are equal but for rounding, the first decides.
            let largest = vector.iter().fold(0.0, |largest, entry| entry.abs().max(largest));
            let sign = vector
                .iter()
                .find(|entry| entry.abs() > largest * (1.0 - 1e-7))
                .map_or(1.0, |entry| entry.signum());
            Axis { value, vector: vector.into_iter().map(|entry| entry * sign).collect() }
        });
    Ok([(); 2]
        .map(|()| best.next().unwrap_or_else(|| Axis { value: 0.0, vector: vec![0.0; size] })))
}

/// Adds what is new in `vector`, if anything. A second pass removes what rounding left of the first.
fn extend(basis: &mut Vectors, mut vector: Vec<f64>) {
    let before = dot(&vector, &vector).sqrt();
    for known in basis.iter().chain(basis.iter()) {
        let shared = dot(known, &vector);
        add_scaled(&mut vector, -shared, known);
    }
    let length = dot(&vector, &vector).sqrt();
    if length > 1e-10 * before {
        basis.push(vector.into_iter().map(|entry| entry / length).collect());
    }
}
