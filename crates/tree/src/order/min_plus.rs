//! The matrix product with minimum for sum and sum for product.

use cladix_core::simd::*;
use cladix_core::{Error, parallel, vectorized};
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

/// A tile of the result is this many rows by four of the widest vectors.
const TILE_ROWS: usize = 4;
const STRIP: usize = 32;

/// Sets `out[i, j]` to the least `a[i, k] + b[k, j]`. All three must have contiguous rows.
/// `go_on` is asked after each strip of a product that is large enough to have any.
pub fn min_plus(
    a: ArrayView2<f64>,
    b: ArrayView2<f64>,
    mut out: ArrayViewMut2<f64>,
    go_on: &(dyn Fn() -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    if b.ncols() < 4 || a.nrows().min(a.ncols()) < 4 {
        thin(a, b, out);
        return Ok(());
    }
    let mut team = vec![Vec::new(); parallel::threads_for(a.len() * b.ncols() / 8)];
    let strips = b.axis_chunks_iter(Axis(1), STRIP).zip(out.axis_chunks_iter_mut(Axis(1), STRIP));
    parallel::try_share(&mut team, strips, |packed: &mut Vec<[f64; STRIP]>, (b, out)| {
        packed.resize(b.nrows(), [0.0; STRIP]);
        for (packed, row) in packed.iter_mut().zip(b.rows()) {
            packed[..row.len()].copy_from_slice(row.as_slice().expect("contiguous"));
        }
        vectorized!(|simd| strip(simd, a, packed, out));
        go_on()
    })
}

/// For products too thin to fill a tile.
fn thin(a: ArrayView2<f64>, b: ArrayView2<f64>, mut out: ArrayViewMut2<f64>) {
    out.fill(f64::INFINITY);
    if b.ncols() < 4 {
        for ((i, j), out) in out.indexed_iter_mut() {
            *out = (0..a.ncols())
                .map(|k| a[[i, k]] + b[[k, j]])
                .fold(*out, |least, sum| if sum < least { sum } else { least });
        }
        return;
    }
    for (a, out) in a.rows().into_iter().zip(out.rows_mut()) {
        let out = out.into_slice().expect("contiguous");
        for (&a, b) in a.iter().zip(b.rows()) {
            let b = b.to_slice().expect("contiguous");
            vectorized!(|_| for (out, &b) in out.iter_mut().zip(b) {
                *out = if a + b < *out { a + b } else { *out };
            });
        }
    }
}

#[inline(always)]
fn strip<S: Simd>(
    simd: S,
    a: ArrayView2<f64>,
    packed: &[[f64; STRIP]],
    mut out: ArrayViewMut2<f64>,
) {
    for top in (0..a.nrows()).step_by(TILE_ROWS) {
        let rows: [&[f64]; TILE_ROWS] = std::array::from_fn(|r| {
            let row = a.index_axis_move(Axis(0), (top + r).min(a.nrows() - 1));
            &row.to_slice().expect("contiguous")[..packed.len()]
        });
        let mut tile = [[0.0; STRIP]; TILE_ROWS];
        for left in (0..STRIP).step_by(vectors::<S>() * lanes::<f64, S>()) {
            fill_tile(simd, rows, packed, left, &mut tile);
        }
        for (row, tile) in (top..a.nrows()).zip(&tile) {
            let row = out.row_mut(row).into_slice().expect("contiguous");
            row.copy_from_slice(&tile[..row.len()]);
        }
    }
}

/// Only AVX-512 has the registers for four vectors a row.
const fn vectors<S: Simd>() -> usize {
    if lanes::<f64, S>() == 8 { 4 } else { 2 }
}

/// Fills as much of `tile` as the registers hold, from column `left` on.
#[inline(always)]
fn fill_tile<S: Simd>(
    simd: S,
    rows: [&[f64]; TILE_ROWS],
    packed: &[[f64; STRIP]],
    left: usize,
    tile: &mut [[f64; STRIP]; TILE_ROWS],
) {
    let lanes = lanes::<f64, S>();
    let vectors = const { vectors::<S>() };
    let mut least = [[splat(simd, f64::INFINITY); 4]; TILE_ROWS];
    for (k, b) in packed.iter().enumerate() {
        for (least, row) in least.iter_mut().zip(rows) {
            for (v, least) in least[..vectors].iter_mut().enumerate() {
                *least = least.min(load(simd, b, left + v * lanes) + row[k]);
            }
        }
    }
    for (tile, least) in tile.iter_mut().zip(least) {
        for (v, &least) in least[..vectors].iter().enumerate() {
            store::<f64, S>(least, tile, left + v * lanes);
        }
    }
}
