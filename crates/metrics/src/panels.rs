//! The tile loop that every vectorised measure shares.
//!
//! Rows are packed in panels, column by column, so that a vector holds one column of several rows.
//! A tile of registers then keeps many pairs going, one pair to a lane. Each pair's sum runs in
//! column order, whatever the vector width, the block or the thread.

use std::ops::Range;

use cladix_core::memory::zeros;
use cladix_core::simd::*;
use cladix_core::{Error, Float, parallel, precompiled};

use crate::kernels::Kernel;

/// One column of a panel: four of the widest vectors.
const PANEL_BYTES: usize = 256;
/// Rows on the other side of a tile, whose cells are broadcast.
const TILE_ROWS: usize = 4;
/// The columns of a panel that fit the first cache beside the broadcast rows.
const DEPTH: usize = 128;

/// The `N` running sums of each pair in a tile of `TILE_ROWS` rows by a strip of `VECTORS` vectors.
type Tile<T, S, const N: usize, const VECTORS: usize> = [[[Vector<T, S>; N]; VECTORS]; TILE_ROWS];

/// One column of a tile: the cells of the rows' panel and of the strip's, and the weight.
type Column<'a, T> = ((&'a [T], &'a [T]), &'a T);

#[derive(Debug)]
pub struct Panels<T> {
    cells: Vec<T>,
    /// Where the first whole cache line of `cells` begins.
    start: usize,
    rows: usize,
    weights: Vec<T>,
}

impl<T: Float> Panels<T> {
    const WIDTH: usize = PANEL_BYTES / size_of::<T>();

    /// Packs `rows` rows, each of which `row` writes into a slice with a place for each weight.
    pub fn new(
        rows: usize,
        weights: Vec<T>,
        row: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<Self, Error> {
        let columns = weights.len();
        Self::filled(rows, weights, TILE_ROWS * columns, |first, panel, scratch| {
            for lane in (0..Self::WIDTH.min(rows - first)).step_by(TILE_ROWS) {
                for (i, out) in (first + lane..rows).zip(scratch.chunks_mut(columns)) {
                    row(i, out);
                }
                for (c, column) in panel.chunks_exact_mut(Self::WIDTH).enumerate() {
                    let cells: [T; TILE_ROWS] = std::array::from_fn(|r| scratch[r * columns + c]);
                    column[lane..lane + TILE_ROWS].copy_from_slice(&cells);
                }
            }
        })
    }

    /// Just these `rows` of just these `columns`, which get new `weights`.
    pub fn select(
        &self,
        rows: &[usize],
        columns: &[usize],
        weights: Vec<T>,
    ) -> Result<Self, Error> {
        type Gather<T> = fn(&Panels<T>, &[usize], &[usize], Vec<T>) -> Result<Panels<T>, Error>;
        precompiled!(Panels::<T>::gather as Gather<T>)(self, rows, columns, weights)
    }

    fn gather(&self, rows: &[usize], columns: &[usize], weights: Vec<T>) -> Result<Self, Error> {
        Self::filled(rows.len(), weights, 0, |first, panel, _| {
            let panel_rows = rows[first..].iter().take(Self::WIDTH);
            let places: Vec<_> = panel_rows.map(|&row| self.place(row, 0)).collect();
            for (out, &column) in panel.chunks_exact_mut(Self::WIDTH).zip(columns) {
                let cells = &self.cells[column * Self::WIDTH..];
                for (out, &place) in out.iter_mut().zip(&places) {
                    *out = cells[place];
                }
            }
        })
    }

    /// Has `fill` write each panel, given its first row and so many cells of `scratch`.
    fn filled(
        rows: usize,
        weights: Vec<T>,
        scratch: usize,
        fill: impl Fn(usize, &mut [T], &mut [T]) + Sync,
    ) -> Result<Self, Error> {
        let length = rows.next_multiple_of(Self::WIDTH) * weights.len();
        let mut cells = zeros::<T>((length + MAX_LANES) as u128)?;
        let start = cells.as_ptr().align_offset(64).min(MAX_LANES);
        let panels = cells[start..][..length].chunks_mut(Self::WIDTH * weights.len()).enumerate();
        let mut team = vec![vec![T::zero(); scratch]; parallel::threads_for(length)];
        parallel::share(&mut team, panels, |scratch, (index, panel)| {
            fill(index * Self::WIDTH, panel, scratch)
        });
        Ok(Self { cells, start, rows, weights })
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.weights.len()
    }

    pub fn weights(&self) -> &[T] {
        &self.weights
    }

    pub fn cell(&self, row: usize, column: usize) -> T {
        self.cells[self.place(row, column)]
    }

    /// A column's cells from the `first` row on, which is a multiple of the number of lanes.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, first: usize, column: usize) -> Vector<T, S> {
        load(simd, &self.cells, self.place(first, column))
    }

    #[inline(always)]
    fn place(&self, row: usize, column: usize) -> usize {
        self.start + (row / Self::WIDTH * self.columns() + column) * Self::WIDTH + row % Self::WIDTH
    }

    /// Some `columns` of the panel that holds `row`.
    #[inline(always)]
    fn panel(&self, row: usize, columns: Range<usize>) -> &[T] {
        let panel = &self.cells[self.start + row / Self::WIDTH * Self::WIDTH * self.columns()..];
        &panel[columns.start * Self::WIDTH..columns.end * Self::WIDTH]
    }

    /// [`Distances::block`](cladix_core::Distances::block) under `kernel`.
    #[inline(always)]
    pub fn block<S: Simd, K: Kernel<T, N>, const N: usize>(
        &self,
        simd: S,
        kernel: K,
        first: usize,
        others: Range<usize>,
        out: &mut [&mut [T]],
    ) {
        assert!(first + out.len() <= self.rows && others.end <= self.rows, "no such row");
        // The sums of a tile should fill about half of the registers, of which AVX-512 has 32.
        if const { K::WIDE && lanes::<T, S>() * size_of::<T>() == 64 } {
            self.tiles::<S, K, N, 4>(simd, kernel, first, others, out);
        } else if const { K::WIDE } {
            self.tiles::<S, K, N, 2>(simd, kernel, first, others, out);
        } else {
            self.tiles::<S, K, N, 1>(simd, kernel, first, others, out);
        }
    }

    /// Covers the block with tiles of `TILE_ROWS` rows by a strip of `VECTORS` vectors.
    #[inline(always)]
    fn tiles<S: Simd, K: Kernel<T, N>, const N: usize, const VECTORS: usize>(
        &self,
        simd: S,
        kernel: K,
        first: usize,
        others: Range<usize>,
        out: &mut [&mut [T]],
    ) {
        let columns = self.columns();
        let lanes = lanes::<T, S>();
        let strip = VECTORS * lanes;
        let empty = [[[splat(simd, T::zero()); N]; VECTORS]; TILE_ROWS];
        let tops = (first / TILE_ROWS * TILE_ROWS..first + out.len()).step_by(TILE_ROWS);
        // Long rows go by in parts, between which the sums rest here. Short ones go by several
        // strips at once, so that each output row is written in long runs.
        let mut resting = vec![empty; if columns > DEPTH { tops.len() } else { 0 }];
        let band = if columns > DEPTH { strip } else { DEPTH / columns * Self::WIDTH };
        for band_start in (others.start / strip * strip..others.end).step_by(band) {
            for part in (0..columns).step_by(DEPTH) {
                let part = part..columns.min(part + DEPTH);
                for (group, top) in tops.clone().enumerate() {
                    if columns > DEPTH {
                        self.fetch_share(band_start, part.end, (group, tops.len()));
                    }
                    let wanted = top.max(first) - first..out.len().min(top + TILE_ROWS - first);
                    let skipped = first + wanted.start - top;
                    let rows = &mut out[wanted];
                    let longest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
                    let from = band_start.max((others.end - longest) / strip * strip);
                    for left in (from..others.end.min(band_start + band)).step_by(strip) {
                        let sums = if part.start == 0 { empty } else { resting[group] };
                        let sums = self.tile(simd, &kernel, (top, left), part.clone(), sums);
                        if part.end < columns {
                            resting[group] = sums;
                        } else {
                            write_tile(simd, &kernel, &sums[skipped..], rows, left..others.end);
                        }
                    }
                }
            }
        }
    }

    /// Fetches one of so many shares of what follows a `column` of the panel that holds `row`.
    #[inline(always)]
    fn fetch_share(&self, row: usize, column: usize, (share, shares): (usize, usize)) {
        let next = self.place(row / Self::WIDTH * Self::WIDTH, column);
        let lines = DEPTH * PANEL_BYTES / 64;
        for line in share * lines / shares..(share + 1) * lines / shares {
            prefetch(&self.cells, next + line * 64 / size_of::<T>());
        }
    }

    #[inline(always)]
    fn tile<S: Simd, K: Kernel<T, N>, const N: usize, const VECTORS: usize>(
        &self,
        simd: S,
        kernel: &K,
        (top, left): (usize, usize),
        part: Range<usize>,
        mut sums: Tile<T, S, N, VECTORS>,
    ) -> Tile<T, S, N, VECTORS> {
        let lanes = lanes::<T, S>();
        let rows = self.panel(top, part.clone()).chunks_exact(Self::WIDTH);
        let strips = self.panel(left, part.clone()).chunks_exact(Self::WIDTH);
        // Rounding down changes nothing, but shows the compiler that the lanes are in range.
        let top = top % Self::WIDTH / TILE_ROWS * TILE_ROWS;
        let left = left % Self::WIDTH / (VECTORS * lanes) * (VECTORS * lanes);
        let mut columns = rows.zip(strips).zip(&self.weights[part]);
        while let Some(column) = columns.next() {
            if K::TWICE
                && let Some(next) = columns.next()
            {
                step_twice(simd, kernel, [column, next], (top, left), &mut sums);
            } else {
                step(simd, kernel, column, (top, left), &mut sums);
            }
        }
        sums
    }
}

/// Takes one column into the tile whose corner is at these lanes of the two panels.
#[inline(always)]
fn step<T: Float, S: Simd, const N: usize, const VECTORS: usize>(
    simd: S,
    kernel: &impl Kernel<T, N>,
    ((rows, strip), &weight): Column<T>,
    (top, left): (usize, usize),
    tile: &mut Tile<T, S, N, VECTORS>,
) {
    let weight = splat(simd, weight);
    for (r, sums) in tile.iter_mut().enumerate() {
        let a = splat(simd, rows[top + r]);
        for (v, sums) in sums.iter_mut().enumerate() {
            let b = load(simd, strip, left + v * lanes::<T, S>());
            *sums = kernel.step(simd, *sums, a, b, weight);
        }
    }
}

/// [`step`] for two columns at once.
#[inline(always)]
fn step_twice<T: Float, S: Simd, const N: usize, const VECTORS: usize>(
    simd: S,
    kernel: &impl Kernel<T, N>,
    [first, second]: [Column<T>; 2],
    (top, left): (usize, usize),
    tile: &mut Tile<T, S, N, VECTORS>,
) {
    for (r, sums) in tile.iter_mut().enumerate() {
        for (v, sums) in sums.iter_mut().enumerate() {
            let place = (top + r, left + v * lanes::<T, S>());
            let both = [operands(simd, first, place), operands(simd, second, place)];
            *sums = kernel.step_twice(simd, *sums, both);
        }
    }
}

#[inline(always)]
fn operands<T: Float, S: Simd>(
    simd: S,
    ((rows, strip), &weight): Column<T>,
    (row, lane): (usize, usize),
) -> [Vector<T, S>; 3] {
    [splat(simd, rows[row]), load(simd, strip, lane), splat(simd, weight)]
}

/// Finishes the sums of some rows of a tile. `items` run from its first lane to the end of the rows.
#[inline(always)]
fn write_tile<T: Float, S: Simd, const N: usize, const VECTORS: usize>(
    simd: S,
    kernel: &impl Kernel<T, N>,
    tile: &[[[Vector<T, S>; N]; VECTORS]],
    rows: &mut [&mut [T]],
    items: Range<usize>,
) {
    for (row, sums) in rows.iter_mut().zip(tile) {
        for (v, &sums) in sums.iter().enumerate() {
            let item = items.start + v * lanes::<T, S>();
            write::<T, S>(kernel.finish(simd, sums), row, item, items.end);
        }
    }
}

/// Writes the lanes that fall inside `row`, given the item of the first lane and the `end` of those
/// that the row holds.
#[inline(always)]
pub fn write<T: Float, S: Simd>(vector: Vector<T, S>, row: &mut [T], item: usize, end: usize) {
    let at = (item + row.len()).wrapping_sub(end);
    match row.get_mut(at..at.wrapping_add(lanes::<T, S>())) {
        Some(whole) => vector.store_slice(whole),
        None => write_some(vector.as_slice(), row, at),
    }
}

/// Undoes [`write`], with zero in the other lanes.
#[inline(always)]
pub fn read<T: Float, S: Simd>(simd: S, row: &[T], item: usize, end: usize) -> Vector<T, S> {
    let at = (item + row.len()).wrapping_sub(end);
    match row.get(at..at.wrapping_add(lanes::<T, S>())) {
        Some(whole) => load(simd, whole, 0),
        None => {
            SimdBase::from_fn(simd, |lane| *row.get(at.wrapping_add(lane)).unwrap_or(&T::zero()))
        }
    }
}

#[cold]
fn write_some<T: Float>(values: &[T], row: &mut [T], at: usize) {
    for (lane, &value) in values.iter().enumerate() {
        if let Some(place) = row.get_mut(at.wrapping_add(lane)) {
            *place = value;
        }
    }
}
