//! Rounds a centre to small integers, with the terms that make their dot product a bound.
//!
//! Let â be the multiple of the integers that is closest to the centre a, and ρ = |a − â| / |a|.
//! Then |â| ≤ |a|, and a·b − â·b̂ = (a − â)·b + â·(b − b̂) is at most |a||b|(ρa + ρb). For any
//! typical error ρ₀, Cauchy and Schwarz give ρa + ρb ≤ √(ρa² + ρ₀²) √(ρb² + ρ₀²) / ρ₀, which has
//! one factor from each side. So
//!
//! |a − b|² ≥ square(a) + square(b) − margin(a) margin(b) − scale(a) scale(b) × the integers' product.
//!
//! Where that is too loose to tell neighbours apart, the search looks again from close by.

use cladix_core::simd::{largest, sums};
use cladix_core::{Float, vectorized};

use super::{Cost, Detail, Sites, bytes};

/// Covers the dozen roundings to `f32` between a centre and a bound, each of at most 2⁻²⁴.
pub const ROUNDING: f64 = 1.0 / (1 << 20) as f64;
/// Covers what `f32` loses to underflow.
const UNDERFLOW: f64 = 1e-30;
/// Cells are scaled to about this power of two. Ward's cost of any centres then fits an `f32`.
const TOP_EXPONENT: i32 = 30;
/// The greatest length whose square fits an `i32`.
const LONGEST_FINE: f64 = 46_340.0;
/// Centres whose rounding is tried to find the typical error.
const SAMPLE: usize = 16;

/// What a bound needs of a cluster besides its integers. The squared distance of two centres is at
/// least the sum of their `square`s, less the product of their `margin`s, less the product of their
/// `scale`s times the dot product of their integers.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// A little under the centre's squared length.
    pub square: f32,
    /// Allows for the rounding of the cells.
    pub margin: f32,
    /// √2 times the unit of the integers.
    pub scale: f32,
    /// The mark, in these units. A group's number is in its bits.
    pub mark: f32,
}

impl Terms {
    /// Its bounds are NaN, and so below no limit.
    pub(super) const GONE: Self = Self { square: f32::NAN, margin: 0.0, scale: 0.0, mark: 1.0 };
}

/// How the centres of one set of sites are rounded to small integers, for a screen's arithmetic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coding {
    pub(super) detail: Detail,
    pub(super) words: usize,
    /// The power of two by which cells are multiplied.
    factor: f64,
    typical_error: f64,
}

/// Room for one centre on its way.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    centre: Vec<f64>,
    rounded: Vec<f64>,
}

/// How a centre was rounded.
struct Fit {
    square: f64,
    scale: f64,
    error: f64,
}

impl Coding {
    /// The coding that suits the `live` clusters of `sites`, and all that they will merge into.
    pub fn new(sites: &Sites, live: &[u32], detail: Detail) -> Self {
        let words = match detail {
            Detail::Coarse => bytes::words_for(sites.columns()),
            Detail::Fine => sites.columns().div_ceil(2),
        };
        let factor = sites.extent().factor_towards(TOP_EXPONENT);
        let mut coding = Self { detail, words, factor, typical_error: 0.0 };
        let mut scratch = Scratch::default();
        let sample = live.iter().step_by(live.len().div_ceil(SAMPLE));
        let mut errors: Vec<f64> =
            sample.map(|&cluster| coding.round(sites, cluster, &mut scratch).error).collect();
        errors.sort_by(f64::total_cmp);
        // Small whole numbers often round without error. Were that typical, all other centres would
        // get margins that rule out nothing.
        let least = if detail == Detail::Coarse { 3e-3 } else { 1e-5 };
        coding.typical_error = errors[errors.len() / 2].max(least);
        coding
    }

    /// Enough of a coding to search centres that are rounded already.
    pub(super) fn of_layout(detail: Detail, words: usize) -> Self {
        Self { detail, words, ..Self::default() }
    }

    /// The 32-bit words of one centre.
    pub fn words(&self) -> usize {
        self.words
    }

    /// Writes the cluster's integers into `words`. Under [`Detail::Fine`] each holds two `i16`.
    pub fn encode(
        &self,
        sites: &Sites,
        cluster: u32,
        scratch: &mut Scratch,
        words: &mut [u32],
    ) -> Terms {
        let Fit { square, scale, error } = self.round(sites, cluster, scratch);
        match self.detail {
            Detail::Coarse => bytes::pack(&scratch.rounded, words),
            Detail::Fine => pack_halves(&scratch.rounded, words),
        }
        let typical = self.typical_error;
        let margin = (2.0 * square * (error * error + typical * typical) / typical).sqrt();
        let mark = match sites.cost() {
            // Unlike the whole numbers of an `f32`, its bit patterns do not run out.
            Cost::OtherGroup => f32::from_bits(sites.mark(cluster) as u32 + (1 << 23)),
            Cost::MeanSquare => self.scaled(sites.mark(cluster)) as f32,
            _ => sites.mark(cluster) as f32,
        };
        Terms {
            square: (square * (1.0 - ROUNDING) - UNDERFLOW) as f32,
            margin: (margin * (1.0 + ROUNDING)) as f32,
            scale: (scale * std::f64::consts::SQRT_2) as f32,
            mark,
        }
    }

    /// A limit that passes every bound whose cost may be within `limit`.
    pub fn encode_limit(&self, limit: f64) -> f32 {
        ((self.scaled(limit) * (1.0 + 2.0 * ROUNDING)) as f32).next_up().min(f32::MAX)
    }

    /// A bound in the units of the sites.
    pub fn decode(&self, bound: f32) -> f64 {
        match bound {
            f32::MAX => f64::INFINITY,
            ..=0.0 => 0.0,
            _ => f64::from(bound) * (1.0 - ROUNDING) / self.factor / self.factor,
        }
    }

    fn scaled(&self, squared: f64) -> f64 {
        squared * self.factor * self.factor
    }

    /// Leaves the cluster's whole numbers in `scratch`, padded with zeros to a multiple of four.
    fn round(&self, sites: &Sites, cluster: u32, scratch: &mut Scratch) -> Fit {
        let Scratch { centre, rounded } = scratch;
        centre.resize(sites.columns().next_multiple_of(4), 0.0);
        rounded.resize(centre.len(), 0.0);
        sites.write_centre(cluster, centre);
        vectorized!(|_| self.fit(centre, rounded))
    }

    #[inline(always)]
    fn fit(&self, centre: &mut [f64], rounded: &mut [f64]) -> Fit {
        for cell in centre.iter_mut() {
            *cell *= self.factor;
        }
        let [square] = sums(centre, centre, |cell, _| [cell * cell]);
        if square < UNDERFLOW * UNDERFLOW {
            rounded.fill(0.0);
            return Fit { square, scale: 0.0, error: 1.0 };
        }
        let largest = largest(centre);
        let stretch = match self.detail {
            Detail::Coarse => bytes::stretch(centre, largest),
            Detail::Fine => {
                let longest = LONGEST_FINE - 0.5 * (centre.len() as f64).sqrt();
                (f64::from(i16::MAX) / largest).min(longest / square.sqrt())
            }
        };
        for (whole, cell) in rounded.iter_mut().zip(&*centre) {
            *whole = (cell * stretch + SHIFT) - SHIFT;
        }
        let [shared, length] = sums(centre, rounded, |cell, whole| [cell * whole, whole * whole]);
        let scale = shared / length;
        let [left_over] = sums(centre, rounded, |cell, whole| [(cell - scale * whole).powi(2)]);
        Fit { square, scale, error: (left_over / square).sqrt() }
    }
}

/// Adding this rounds a small number, and leaves it in the low bits. A cast would not vectorise.
const SHIFT: f64 = (3u64 << 51) as f64;

/// The low bits of a small whole number.
#[inline(always)]
pub fn low_bits(whole: f64) -> u32 {
    (whole + SHIFT).to_bits() as u32
}

fn pack_halves(rounded: &[f64], words: &mut [u32]) {
    let halves: &mut [u16] = bytemuck::cast_slice_mut(words);
    for (half, &whole) in halves.iter_mut().zip(rounded) {
        *half = low_bits(whole) as u16;
    }
}
