//! The nearest of some centroids under Euclidean distance: screened in single precision, decided in double.
//!
//! The nearest centroid has the least |c|² − 2 x·c. Rows and centroids are measured from the centroids'
//! mean and scaled so that |c| ≤ 1; rounding and summing d terms in single precision then moves that
//! score by less than (d + 4) ε (1 + 2 |x|). Every centroid within twice that of the best is measured
//! exactly, which is usually one.

use cladix_core::simd::{
    Simd, SimdBase, SimdFloat, lanes, largest, load, lowest, splat, store, sums,
};
use cladix_core::{Float, Meter, parallel, vectorized};
use ndarray::{ArrayView2, Axis};

use crate::Error;

/// The rows of a tile, which with one vector of centroids fill AVX2's registers.
const ROWS: usize = 12;
/// Columns that lie together in a tile, so that the kernel's offsets are constants.
const RUN: usize = 8;
/// The tiles that a thread takes at a time.
const TASK_TILES: usize = 40;
/// Rows that lie farther out, in the scale of the screen, cannot be told apart by it.
const FARTHEST: f32 = 1e6;
/// Squares outside this range may have lost digits, or are of cells that are not numbers.
const TRUSTED: std::ops::Range<f64> = 1e-250..1e250;

type Tile = [[f32; RUN]; ROWS];

/// A centroid and its squared distance in the scale of the screen.
type Found = Option<(usize, f64)>;

pub struct Nearest<'a> {
    centroids: &'a [f64],
    width: usize,
    origin: Vec<f64>,
    factor: f64,
}

impl<'a> Nearest<'a> {
    /// `centroids` must be in standard layout.
    pub fn new(centroids: ArrayView2<'a, f64>) -> Self {
        let origin = (&centroids / centroids.nrows() as f64).sum_axis(Axis(0));
        let centred = &centroids - &origin;
        let reach = largest(centred.as_slice().expect("the layout is standard"));
        let factor = reach.factor_towards(0);
        let lengths = (centred * factor).map_axis(Axis(1), |row| row.dot(&row).sqrt());
        let longest = lengths.fold(1.0, |longest: f64, &length| longest.max(length));
        Self {
            centroids: centroids.to_slice().expect("the layout is standard"),
            width: centroids.ncols(),
            origin: origin.to_vec(),
            factor: factor / longest.log2().ceil().exp2(),
        }
    }

    /// Has `found` take the nearest centroid of each row and its distance. Rows that are out of range for
    /// the screen get `None`. The rows must be in standard layout.
    pub fn search<T: Float, R: Clone + Send>(
        &self,
        rows: ArrayView2<T>,
        meter: &Meter,
        found: impl Fn(usize, f64) -> R + Sync,
    ) -> Result<Vec<Option<R>>, Error> {
        let count = self.centroids.len() / self.width;
        let mut results = vec![None; rows.nrows()];
        let cells = rows.to_slice().expect("the layout is standard");
        let task_rows = TASK_TILES * ROWS;
        let tasks = cells.chunks(task_rows * self.width).zip(results.chunks_mut(task_rows));
        let threads = parallel::threads_for(cells.len() * (1 + count / 8));
        let mut screens: Vec<Option<Screen>> = (0..threads).map(|_| None).collect();
        parallel::try_share(&mut screens, tasks, |screen, (cells, results)| {
            vectorized!(|simd| {
                let screen = screen.get_or_insert_with(|| Screen::new(self, lanes_of(simd)));
                for (cells, results) in
                    cells.chunks(ROWS * self.width).zip(results.chunks_mut(ROWS))
                {
                    let nearest = self.search_tile(simd, screen, cells);
                    for (result, nearest) in results.iter_mut().zip(nearest) {
                        *result =
                            nearest.map(|(at, square)| found(at, square.sqrt() / self.factor));
                    }
                }
            });
            meter.advance(results.len() * count)
        })?;
        Ok(results)
    }

    #[inline(always)]
    fn search_tile<S: Simd, T: Float>(
        &self,
        simd: S,
        screen: &mut Screen,
        cells: &[T],
    ) -> [Found; ROWS] {
        let mut lengths = [0.0; ROWS];
        for (at, row) in cells.chunks_exact(self.width).enumerate() {
            lengths[at] = self.round_into(simd, screen, at, row);
        }
        screen.score(simd);
        let mut nearest = [None; ROWS];
        let scores = screen.scores.chunks_exact(screen.squares.len());
        for (at, (row, scores)) in cells.chunks_exact(self.width).zip(scores).enumerate() {
            nearest[at] = self.decide(simd, row, lengths[at], scores);
        }
        nearest
    }

    /// Puts `row` in its place in the screen's tile, and returns its length.
    #[inline(always)]
    fn round_into<S: Simd, T: Float>(
        &self,
        simd: S,
        screen: &mut Screen,
        at: usize,
        row: &[T],
    ) -> f32 {
        // Only a loop over whole slices vectorises.
        let factor = self.factor;
        for ((rounded, cell), origin) in screen.rounded.iter_mut().zip(row).zip(&self.origin) {
            *rounded = ((cell.widen() - origin) * factor) as f32;
        }
        for (run, tile) in screen.rounded.as_chunks::<RUN>().0.iter().zip(&mut screen.tiles) {
            tile[at] = *run;
        }
        let mut squares = splat(simd, 0f32);
        for cells in screen.rounded.chunks_exact(lanes::<f32, S>()) {
            let cells = load::<f32, S>(simd, cells, 0);
            squares = cells.mul_add(cells, squares);
        }
        squares.reduce_sum().sqrt()
    }

    #[inline(always)]
    fn decide<S: Simd, T: Float>(&self, simd: S, row: &[T], length: f32, scores: &[f32]) -> Found {
        if length.is_nan() || length > FARTHEST {
            return None;
        }
        let (best, first) = lowest(simd, scores, |_, scores| scores);
        let limit = best + 2.0 * (self.width + 4) as f32 * f32::EPSILON * (1.0 + 2.0 * length);
        let mut nearest = (first, self.square_to(first, row));
        if scores.iter().map(|&score| u32::from(score <= limit)).sum::<u32>() > 1 {
            for rival in (0..scores.len()).filter(|&rival| scores[rival] <= limit && rival != first)
            {
                let square = self.square_to(rival, row);
                if (square, rival) < (nearest.1, nearest.0) {
                    nearest = (rival, square);
                }
            }
        }
        Some(nearest).filter(|(_, square)| TRUSTED.contains(square))
    }

    #[inline(always)]
    fn square_to<T: Float>(&self, centroid: usize, row: &[T]) -> f64 {
        let centroid = &self.centroids[centroid * self.width..][..self.width];
        let [square] = sums(
            row,
            centroid,
            #[inline(always)]
            |cell, centre| [((cell - centre) * self.factor).powi(2)],
        );
        square
    }
}

fn lanes_of<S: Simd>(_: S) -> usize {
    lanes::<f32, S>()
}

/// The centroids in single precision, and one thread's room for a tile of rows.
struct Screen {
    /// For each vector of centroids, column by column, minus twice their cells.
    panels: Vec<f32>,
    /// The squared length of each centroid, and infinity in the lanes beyond them.
    squares: Vec<f32>,
    /// One row, filled up with zeros.
    rounded: Vec<f32>,
    tiles: Vec<Tile>,
    /// For each row of the tile, the score of each centroid.
    scores: Vec<f32>,
}

impl Screen {
    fn new(nearest: &Nearest, lanes: usize) -> Self {
        let Nearest { centroids, width, ref origin, factor } = *nearest;
        let count = (centroids.len() / width).next_multiple_of(lanes);
        let depth = width.next_multiple_of(RUN);
        let mut panels = vec![0.0; count * depth];
        let mut squares = vec![f32::INFINITY; count];
        for (at, centroid) in centroids.chunks_exact(width).enumerate() {
            let panel = &mut panels[at / lanes * lanes * depth..];
            let mut square = 0.0;
            for (column, (cell, origin)) in centroid.iter().zip(origin).enumerate() {
                let cell = (cell - origin) * factor;
                panel[column * lanes + at % lanes] = -2.0 * cell as f32;
                square += cell * cell;
            }
            squares[at] = square as f32;
        }
        let tiles = vec![[[0.0; RUN]; ROWS]; depth / RUN];
        let rounded = vec![0.0; depth.next_multiple_of(lanes)];
        Self { panels, squares, rounded, tiles, scores: vec![0.0; ROWS * count] }
    }

    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S) {
        let lanes = lanes::<f32, S>();
        let count = self.squares.len();
        let panels = self.panels.chunks_exact(self.tiles.len() * RUN * lanes);
        for (first, panel) in (0..).step_by(lanes).zip(panels) {
            let mut sums = [load(simd, &self.squares, first); ROWS];
            for (tile, run) in self.tiles.iter().zip(panel.chunks_exact(RUN * lanes)) {
                for column in 0..RUN {
                    let centroids = load(simd, run, column * lanes);
                    for (sum, cells) in sums.iter_mut().zip(tile) {
                        *sum = splat(simd, cells[column]).mul_add(centroids, *sum);
                    }
                }
            }
            for (row, sum) in sums.into_iter().enumerate() {
                store::<f32, S>(sum, &mut self.scores, row * count + first);
            }
        }
    }
}
