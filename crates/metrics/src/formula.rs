//! The choice of a kernel for prepared rows, and the packing that it expects.

use std::ops::Range;

use cladix_core::{Float, vectorized};

use crate::Error;
use crate::gaps::Gaps;
use crate::kernels::*;
use crate::panels::Panels;
use crate::prepare::{Form, Prepared};

/// The most columns whose bit counts are exact in either type.
const MOST_BITS: usize = 1 << 23;

#[derive(Clone, Copy, Debug)]
pub struct Formula<T> {
    form: Form,
    pairwise: bool,
    folded: bool,
    /// Whether all weights are 1. For sets it also means that the cells are packed as bits.
    plain: bool,
    /// The sum of the weights.
    all: T,
    /// Undoes the power of two by which the cells were multiplied.
    factor: T,
}

impl<T: Float> Formula<T> {
    pub fn pack(prepared: &Prepared) -> Result<(Self, Panels<T>), Error> {
        let Prepared { cells, weights, form, pairwise, folded, .. } = prepared;
        let all: f64 = weights.iter().sum();
        let plain =
            !pairwise && weights.len() < MOST_BITS && weights.iter().all(|&weight| weight == 1.0);
        let scale: T = prepared.safe_scale()?;
        let formula = Self {
            form: *form,
            pairwise: *pairwise,
            folded: *folded,
            plain,
            all: T::of(all),
            factor: scale.recip(),
        };
        let row = |i: usize| cells.row(i).to_slice().expect("the rows are contiguous");
        let panels = if formula.keeps_columns() {
            let weights = weights.iter().copied().map(T::of).collect();
            Panels::new(cells.nrows(), weights, |i, out| pack_scaled(row(i), scale, out))
        } else {
            let words = weights.len().div_ceil(8 * size_of::<T>()) + 1;
            Panels::new(cells.nrows(), vec![T::one(); words], |i, out| pack_bits(row(i), out))
        };
        Ok((formula, panels?))
    }

    /// What [`Formula::block`] leaves to do, for the forms that need to know the gaps.
    pub fn gaps(&self, panels: &Panels<T>) -> Option<Gaps<T>> {
        let Form::Moments { centred } = self.form else { return None };
        Some(Gaps::new(panels, centred))
    }

    /// Whether each column of the panels is one of the table.
    pub fn keeps_columns(&self) -> bool {
        !(self.plain && matches!(self.form, Form::Sets(_)))
    }

    /// The same formula for columns of these `weights`.
    pub fn with_weights(self, weights: &[f64]) -> Self {
        let plain = self.plain && weights.iter().all(|&weight| weight == 1.0);
        Self { plain, all: T::of(weights.iter().sum()), ..self }
    }

    pub fn block(
        &self,
        panels: &Panels<T>,
        first: usize,
        others: Range<usize>,
        out: &mut [&mut [T]],
    ) {
        let Self { form, pairwise, plain, all, factor, .. } = *self;
        macro_rules! run {
            ($kernel:expr) => {
                vectorized!(|simd| panels.block(simd, $kernel, first, others, out))
            };
            ($kernel:expr, pairwise with $sums:literal) => {
                vectorized!(|simd| panels.block::<_, _, { $sums + 1 }>(
                    simd, Pairwise::<_, T, $sums> { kernel: $kernel, all }, first, others, out
                ))
            };
            ($kernel:expr, either way with $sums:literal) => {
                if pairwise { run!($kernel, pairwise with $sums) } else { run!($kernel) }
            };
        }
        match form {
            Form::Squares { root, times } => {
                let factors = [factor, if root { T::one() } else { factor } * T::of(times)];
                if plain {
                    run!(Squares::<T, false> { root, factors });
                } else {
                    run!(Squares::<T, true> { root, factors }, either way with 1);
                }
            }
            Form::Absolute => run!(Absolute(factor), either way with 1),
            Form::Largest => run!(Largest(factor), either way with 1),
            Form::Powers(p) => run!(Powers { p: T::of(p), factor }, either way with 2),
            Form::Canberra if pairwise => run!(CanberraSkippingZeros(all), pairwise with 2),
            Form::Canberra => run!(Canberra),
            Form::BrayCurtis => run!(BrayCurtis, either way with 2),
            Form::JensenShannon => run!(JensenShannon),
            Form::Hamming => run!(Hamming(all), either way with 1),
            Form::Gower => run!(Gower(all), pairwise with 1),
            Form::Haversine => run!(Haversine),
            Form::Sets(measure) if plain => run!(Bits(Sets { measure, all })),
            Form::Sets(measure) => run!(Sets { measure, all }, pairwise with 3),
            Form::Moments { .. } => run!(Products),
        }
    }

    /// The last step of a block, once its gaps are seen to. NaN stays so.
    pub fn fold(&self, out: &mut [&mut [T]]) {
        for row in out.iter_mut().filter(|_| self.folded) {
            vectorized!(|_| for distance in row.iter_mut() {
                let opposite = (T::of(2.0) - *distance).abs();
                *distance = if opposite < *distance { opposite } else { *distance };
            });
        }
    }

    /// A rough cost of one step.
    pub fn cycles_per_vector(&self) -> usize {
        match self.form {
            Form::Powers(_) | Form::JensenShannon | Form::Haversine => 40,
            Form::Moments { .. } => 2,
            _ if self.pairwise => 8,
            Form::Canberra => 4,
            _ => 1,
        }
    }

    pub fn why_undefined(&self, columns_in_common: bool) -> &'static str {
        match self.form {
            _ if !columns_in_common => "they have no column in common",
            Form::Moments { centred: true } => "one is constant in the columns that both have",
            Form::Moments { centred: false } => "one is zero in the columns that both have",
            Form::BrayCurtis => "one is the negative of the other",
            _ => "it is too large to represent",
        }
    }
}

fn pack_scaled<T: Float>(row: &[f64], scale: T, out: &mut [T]) {
    for (out, &cell) in out.iter_mut().zip(row) {
        *out = T::of(cell * scale.widen());
    }
}

/// One bit for each cell, which is set if the cell is present, and then the count of those.
fn pack_bits<T: Float>(row: &[f64], out: &mut [T]) {
    let mut count = 0;
    for (out, cells) in out.iter_mut().zip(row.chunks(8 * size_of::<T>())) {
        let bits = cells.iter().fold(0, |bits, &cell| bits << 1 | u64::from(cell != 0.0));
        *out = T::of_bits(bits);
        count += u64::from(bits.count_ones());
    }
    out[out.len() - 1] = T::of_bits(count);
}
