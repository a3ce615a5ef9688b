//! The largest eigenvalues of a symmetric matrix that is known only by its products.
//!
//! Block Lanczos with thick restarts (Wu and Simon 2000): grow an orthonormal basis by what the matrix
//! makes of its newest vectors, solve the small problem within it, and start again from the best vectors
//! when it is full. Only the newest vectors lead out of the basis, so they alone give every residual.

use cladix_core::simd::dot;
use cladix_core::{parallel, vectorized};
use nalgebra::DMatrix;

/// The vectors that one product takes. A block finds up to so many copies of an eigenvalue.
pub const BLOCK: usize = 4;
/// The room in the basis beyond twice the axes wanted, and how many further axes a restart keeps.
const SPARE_ROOM: usize = 60;
const SPARE_KEPT: usize = 14;
/// A residual below this share of the matrix's size is done.
const TOLERANCE: f64 = 1e-9;
/// Noise in 30,000 columns, where the eigenvalues crowd the most, takes about a third of these.
const MOST_STEPS_PER_AXIS: usize = 150;
/// A vector that shrinks to this share has lost enough digits to matter.
const CANCELLED: f64 = 0.05;
/// An eigenvalue or a vector below this share of what it came from is rounding.
const NEGLIGIBLE: f64 = 1e-13;

/// Vectors of one length.
pub type Vectors = Vec<Vec<f64>>;

/// The matrix times each of some vectors.
type Product<'a, E> = dyn Fn(&[Vec<f64>]) -> Result<Vectors, E> + 'a;

/// An eigenvalue and its vector.
pub struct Eigenpair {
    /// The eigenvalue.
    pub value: f64,
    /// Of unit length with its largest entry positive, or all zeros if the value is not above 0.
    pub vector: Vec<f64>,
}

/// Adds `factor` times `vector` to `sum`.
pub fn add_scaled(sum: &mut [f64], factor: f64, vector: &[f64]) {
    vectorized!(|_| for (sum, entry) in sum.iter_mut().zip(vector) {
        *sum += factor * entry;
    });
}

/// The `count` leading pairs of a matrix of this `size`. `guesses` may be the answer to a nearby problem.
pub fn leading<E>(
    size: usize,
    count: usize,
    guesses: &[Vec<f64>],
    times: &Product<E>,
) -> Result<Vec<Eigenpair>, E> {
    let mut block = BLOCK;
    loop {
        let mut pairs = in_blocks_of(block, size, count, guesses, times)?;
        if !may_lack_copies(&pairs, block) {
            pairs.resize_with(count, || Eigenpair { value: 0.0, vector: vec![0.0; size] });
            return Ok(pairs);
        }
        block *= 2;
    }
}

/// Whether an eigenvalue has as many copies as a `block` can find, and a lesser one follows.
fn may_lack_copies(pairs: &[Eigenpair], block: usize) -> bool {
    let are_equal = |a: &Eigenpair, b: &Eigenpair| a.value - b.value <= TOLERANCE * a.value;
    pairs.chunk_by(are_equal).rev().skip(1).any(|copies| copies.len() >= block)
}

fn in_blocks_of<E>(
    block: usize,
    size: usize,
    count: usize,
    guesses: &[Vec<f64>],
    times: &Product<E>,
) -> Result<Vec<Eigenpair>, E> {
    let room = 2 * count + SPARE_ROOM + block - BLOCK;
    let mut space = Space::new(size, block, guesses);
    let mut steps = 0;
    loop {
        space.grow(times)?;
        steps += 1;
        let is_last = space.next.is_empty() || steps == MOST_STEPS_PER_AXIS * count.max(2);
        let is_full = space.basis.len() >= room;
        // For many axes, solving takes longer than a step.
        if !is_last && !is_full && steps % count.div_ceil(2) != 0 {
            continue;
        }
        let solved = space.solve();
        let scale = solved.iter().fold(0.0, |largest, pair| pair.value.abs().max(largest));
        let wanted = &solved[..count.min(solved.len())];
        let is_done = |pair: &Eigenpair| space.residual(pair) <= TOLERANCE * scale;
        if is_last || wanted.len() == count && wanted.iter().rev().all(is_done) {
            let real = wanted.partition_point(|pair| pair.value > NEGLIGIBLE * scale);
            let along = |(pair, vector): (&Eigenpair, _)| Eigenpair::along(pair.value, vector);
            return Ok(wanted.iter().zip(space.lifted(&wanted[..real])).map(along).collect());
        }
        if is_full {
            space.restart(&solved[..count + SPARE_KEPT]);
        }
    }
}

impl Eigenpair {
    /// The pair of this `value` along a `direction` of any length.
    pub fn along(value: f64, direction: Vec<f64>) -> Self {
        // Of entries that are equal but for rounding, the first decides the sign.
        let largest = direction.iter().fold(0.0, |largest, entry| entry.abs().max(largest));
        let deciding = direction.iter().find(|entry| entry.abs() > largest * (1.0 - 1e-7));
        let sign = deciding.map_or(1.0, |entry| entry.signum());
        let divisor = sign * length(&direction).max(f64::MIN_POSITIVE);
        Self { value, vector: direction.into_iter().map(|entry| entry / divisor).collect() }
    }
}

/// An orthonormal basis, and the matrix within it.
struct Space {
    size: usize,
    block: usize,
    basis: Vectors,
    small: DMatrix<f64>,
    /// What lies outside the basis of the matrix times each of its newest vectors.
    remainders: Vectors,
    /// The vectors that join the basis next. There are none once it spans everything.
    next: Vectors,
    /// How many arbitrary vectors have been tried.
    scattered: u64,
}

impl Space {
    fn new(size: usize, block: usize, guesses: &[Vec<f64>]) -> Self {
        let mut space = Self {
            size,
            block,
            basis: Vec::new(),
            small: DMatrix::zeros(0, 0),
            remainders: Vec::new(),
            next: Vec::new(),
            scattered: 0,
        };
        space.choose_next(guesses.to_vec());
        space
    }

    fn grow<E>(&mut self, times: &Product<E>) -> Result<(), E> {
        let images = times(&self.next)?;
        let known = self.basis.len();
        self.basis.append(&mut self.next);
        let count = self.basis.len();
        self.small.resize_mut(count, count, 0.0);
        let split = parallel::map(self.threads(), images.into_iter(), |mut image| {
            (take_out_twice(&self.basis, &mut image), image)
        });
        self.remainders.clear();
        for (newest, (shares, remainder)) in (known..).zip(split) {
            for (other, share) in shares.into_iter().enumerate() {
                self.small[(other, newest)] = share;
                self.small[(newest, other)] = share;
            }
            self.remainders.push(remainder);
        }
        self.choose_next(self.remainders.clone());
        Ok(())
    }

    /// A block from what is new in the `candidates`, which lie outside the basis, and from elsewhere.
    fn choose_next(&mut self, candidates: Vectors) {
        let wanted = self.block.min(self.size - self.basis.len());
        let mut candidates = candidates.into_iter();
        while self.next.len() < wanted {
            let mut vector = candidates.next().unwrap_or_else(|| self.scatter());
            if self.make_orthonormal(&mut vector) {
                self.next.push(vector);
            }
        }
    }

    /// A vector outside the basis, in no special direction.
    fn scatter(&mut self) -> Vec<f64> {
        self.scattered += 1;
        let entry = |at: u64| {
            let mut bits = (self.scattered << 40 | at).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            bits = (bits ^ bits >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            (bits ^ bits >> 29).cast_signed() as f64 / i64::MAX as f64
        };
        let mut vector: Vec<_> = (0..self.size as u64).map(entry).collect();
        take_out_twice(&self.basis, &mut vector);
        vector
    }

    /// Returns whether anything was new in `vector`, which lies outside the basis.
    fn make_orthonormal(&self, vector: &mut [f64]) -> bool {
        let before = length(vector);
        take_out_twice(&self.next, vector);
        // What is left of a vector that has all but cancelled may have strayed into the basis.
        if length(vector) < before * CANCELLED {
            take_out_twice(&self.basis, vector);
            take_out(&self.next, vector);
        }
        let after = length(vector);
        for entry in vector {
            *entry /= after;
        }
        after > before * NEGLIGIBLE
    }

    /// The pairs of the small matrix, from the largest value down.
    fn solve(&self) -> Vec<Eigenpair> {
        let solved = self.small.clone().symmetric_eigen();
        let pairs = solved.eigenvalues.iter().zip(solved.eigenvectors.column_iter());
        let mut pairs: Vec<_> = pairs
            .map(|(&value, vector)| Eigenpair { value, vector: vector.iter().copied().collect() })
            .collect();
        pairs.sort_by(|a, b| b.value.total_cmp(&a.value));
        pairs
    }

    /// How far a `pair` of the small matrix is from being one of the whole.
    fn residual(&self, pair: &Eigenpair) -> f64 {
        let newest = self.basis.len() - self.remainders.len();
        length(&combine(&self.remainders, &pair.vector[newest..]))
    }

    /// The vectors of these `pairs` of the small matrix, as vectors of the whole.
    fn lifted(&self, pairs: &[Eigenpair]) -> Vectors {
        parallel::map(self.threads(), pairs.iter(), |pair| combine(&self.basis, &pair.vector))
    }

    /// Starts again from these `pairs` of the small matrix.
    fn restart(&mut self, pairs: &[Eigenpair]) {
        self.basis = self.lifted(pairs);
        let diagonal = |i: usize, j| if i == j { pairs[i].value } else { 0.0 };
        self.small = DMatrix::from_fn(pairs.len(), pairs.len(), diagonal);
    }

    fn threads(&self) -> usize {
        parallel::threads_for(2 * self.block * self.basis.len() * self.size)
    }
}

/// A second pass removes what rounding left of the first. If that is most of the vector, nothing but
/// rounding was left, and it becomes zeros (Kahan and Parlett).
fn take_out_twice(orthonormal: &[Vec<f64>], vector: &mut [f64]) -> Vec<f64> {
    let shares = take_out(orthonormal, vector);
    let before = length(vector);
    take_out(orthonormal, vector);
    if length(vector) < before / 2.0 {
        vector.fill(0.0);
    }
    shares
}

/// Takes from `vector` its share of each of the `orthonormal` ones, and returns those shares.
fn take_out(orthonormal: &[Vec<f64>], vector: &mut [f64]) -> Vec<f64> {
    let mut shares = Vec::with_capacity(orthonormal.len());
    for known in orthonormal {
        let share = dot(known, vector);
        add_scaled(vector, -share, known);
        shares.push(share);
    }
    shares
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
