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
    let mut space = Space { basis: Vec::new(), images: Vec::new(), small: DMatrix::zeros(0, 0) };
    let mut best = Vec::new();
    let mut scale = 0.0;
    for _ in 0..MOST_STEPS {
        if !space.grow(fresh, times)? {
            break;
        }
        let solved = space.solve();
        scale = solved.iter().fold(0.0, |largest, axis| axis.value.abs().max(largest));
        (best, fresh) = solved.iter().take(BLOCK).map(|axis| space.lift(axis)).unzip();
        if fresh.iter().take(2).all(|residual| length(residual) <= TOLERANCE * scale) {
            break;
        }
        if space.basis.len() >= LARGEST_BASIS {
            space.restart(&solved[..KEPT]);
        }
    }
    let mut best = best.into_iter().filter(|axis| axis.value > 1e-13 * scale).map(Axis::oriented);
    let absent = || Axis { value: 0.0, vector: vec![0.0; size] };
    Ok([(); 2].map(|()| best.next().unwrap_or_else(absent)))
}

impl Axis {
    /// The axis of this `value` along a `direction` of any length.
    pub fn along(value: f64, direction: Vec<f64>) -> Self {
        let length = length(&direction).max(f64::MIN_POSITIVE);
        Self { value, vector: direction.into_iter().map(|entry| entry / length).collect() }
            .oriented()
    }

    fn oriented(self) -> Self {
        // Of entries that are equal but for rounding, the first decides.
        let largest = self.vector.iter().fold(0.0, |largest, entry| entry.abs().max(largest));
        let deciding = self.vector.iter().find(|entry| entry.abs() > largest * (1.0 - 1e-7));
        let sign = deciding.map_or(1.0, |entry| entry.signum());
        Self { vector: self.vector.into_iter().map(|entry| entry * sign).collect(), ..self }
    }
}

/// An orthonormal basis, the matrix times each of its vectors, and the matrix within it.
struct Space {
    basis: Vectors,
    images: Vectors,
    small: DMatrix<f64>,
}

impl Space {
    /// Takes in what is new in the `fresh` vectors, and returns whether anything was.
    fn grow(&mut self, fresh: Vectors, times: &Product) -> Result<bool, Error> {
        let Self { basis, images, small } = self;
        let known = basis.len();
        for vector in fresh {
            extend(basis, vector);
        }
        if basis.len() == known {
            return Ok(false);
        }
        images.extend(times(&basis[known..])?);
        *small = DMatrix::from_fn(basis.len(), basis.len(), |i, j| {
            if i.max(j) < known { small[(i, j)] } else { dot(&basis[i.min(j)], &images[i.max(j)]) }
        });
        Ok(true)
    }

    /// The axes of the small matrix, from the largest value down.
    fn solve(&self) -> Vec<Axis> {
        let solved = self.small.clone().symmetric_eigen();
        let pairs = solved.eigenvalues.iter().zip(solved.eigenvectors.column_iter());
        let mut axes: Vec<_> = pairs
            .map(|(&value, vector)| Axis { value, vector: vector.iter().copied().collect() })
            .collect();
        axes.sort_by(|a, b| b.value.total_cmp(&a.value));
        axes
    }

    /// An `axis` of the small matrix as one of the whole, and its residual.
    fn lift(&self, axis: &Axis) -> (Axis, Vec<f64>) {
        let vector = combine(&self.basis, &axis.vector);
        let mut residual = combine(&self.images, &axis.vector);
        add_scaled(&mut residual, -axis.value, &vector);
        (Axis { value: axis.value, vector }, residual)
    }

    /// Starts again from these `axes` of the small matrix.
    fn restart(&mut self, axes: &[Axis]) {
        self.basis = axes.iter().map(|axis| combine(&self.basis, &axis.vector)).collect();
        self.images = axes.iter().map(|axis| combine(&self.images, &axis.vector)).collect();
        let diagonal = |i: usize, j| if i == j { axes[i].value } else { 0.0 };
        self.small = DMatrix::from_fn(axes.len(), axes.len(), diagonal);
    }
}

fn combine(vectors: &[Vec<f64>], shares: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; vectors[0].len()];
    for (vector, &share) in vectors.iter().zip(shares) {
        add_scaled(&mut sum, share, vector);
    }
    sum
}

fn length(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

/// Adds what is new in `vector`, if anything. A second pass removes what rounding left of the first.
fn extend(basis: &mut Vectors, mut vector: Vec<f64>) {
    let before = length(&vector);
    for known in basis.iter().chain(basis.iter()) {
        let shared = dot(known, &vector);
        add_scaled(&mut vector, -shared, known);
    }
    let after = length(&vector);
    if after > 1e-10 * before {
        basis.push(vector.into_iter().map(|entry| entry / after).collect());
    }
}
