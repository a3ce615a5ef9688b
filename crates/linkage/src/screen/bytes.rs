//! Dot products of bytes, which take half the instructions and memory of 16-bit ones.
//!
//! A word holds four cells. The products of its first two and of its last two are summed apart, in
//! 16 bits, over a segment of words. Centres are scaled so that such a sum fits.
//!
//! x86 multiplies only unsigned bytes by signed ones. There a query's cells are raised by
//! [`LARGEST`], and each segment of a target starts with a word that takes the surplus off again.
//! The sums wrap on the way and end exact, so every instruction set gives the same integers.

use cladix_core::simd::*;

use super::code::low_bits;

/// Words whose products are summed in 16 bits. Fewer allow a finer scale but must be widened more
/// often: with 32, the error on 384 columns is 1.5% and the widening 6% of the instructions.
pub const SEGMENT: usize = 32;
/// The greatest magnitude of a cell: 2 × 180 × 90 does not saturate a sum of two products.
const LARGEST: u8 = 90;
/// The greatest length of half a segment. Rounding its 64 cells adds at most 4, and 181² < 2¹⁵.
const LONGEST: f64 = 177.0;

pub fn words_for(columns: usize) -> usize {
    let words = columns.div_ceil(4);
    words + words.div_ceil(SEGMENT)
}

/// The most that `centre`, whose `largest` magnitude is given, may be multiplied by.
#[inline(always)]
pub fn stretch(centre: &[f64], largest: f64) -> f64 {
    let mut longest = 0f64;
    for segment in centre.as_chunks::<4>().0.chunks(SEGMENT) {
        let mut squares = [0.0; 4];
        for cells in segment {
            squares = std::array::from_fn(|at| squares[at] + cells[at] * cells[at]);
        }
        longest = longest.max(squares[0] + squares[1]).max(squares[2] + squares[3]);
    }
    (f64::from(LARGEST) / largest).min(LONGEST / longest.sqrt())
}

pub fn pack(rounded: &[f64], words: &mut [u32]) {
    let segments = rounded.as_chunks::<4>().0.chunks(SEGMENT);
    for (segment, words) in segments.zip(words.chunks_mut(SEGMENT + 1)) {
        let mut totals = [0u32; 4];
        for (cells, word) in segment.iter().zip(&mut words[1..]) {
            let cells = cells.map(low_bits);
            totals = std::array::from_fn(|at| totals[at].wrapping_add(cells[at]));
            *word = u32::from_ne_bytes(cells.map(|cell| cell as u8));
        }
        let surplus = |a: u32, b: u32| a.wrapping_add(b).wrapping_mul(LARGEST.into()) as u16;
        let surpluses = [surplus(totals[0], totals[1]), surplus(totals[2], totals[3])];
        words[0] = bytemuck::cast(surpluses.map(u16::wrapping_neg));
    }
}

/// Whether [`products`] takes a query's cells raised.
#[inline(always)]
pub fn raises_queries<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if simd.level().as_sse4_2().is_some() {
        return true;
    }
    let _ = simd;
    false
}

pub fn raised(word: u32) -> u32 {
    u32::from_ne_bytes(word.to_ne_bytes().map(|cell| cell.wrapping_add(LARGEST)))
}

/// The sums of neighbouring products of two vectors of words.
#[inline(always)]
pub fn products<S: Simd>(simd: S, query: S::u32s, targets: S::u32s) -> S::i16s {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(products) = x86::products(simd, query.bitcast(), targets.bitcast()) {
        return products;
    }
    let _ = simd;
    query.bitcast::<S::i8s>().pairwise_dot_product(targets.bitcast::<S::i8s>())
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use cladix_core::simd::*;
    use fearless_simd::{i8x16, i8x32, i8x64, i16x8, i16x16, i16x32, kernel, u8x16, u8x32, u8x64};

    /// `pmaddubsw` at the width of `S`, if it has the instruction.
    #[inline(always)]
    pub fn products<S: Simd>(simd: S, query: S::u8s, targets: S::i8s) -> Option<S::i16s> {
        macro_rules! at_width {
            ($level:ident, $token:ident, $instruction:ident: $a:ident, $b:ident => $sums:ident) => {{
                kernel!(
                    #[inline(always)]
                    fn multiply(token: $token, a: $a<$token>, b: $b<$token>) -> $sums<$token> {
                        $instruction(a.into(), b.into()).simd_into(token)
                    }
                );
                let token = simd.level().$level()?;
                let query = $a::from_slice(token, query.as_slice());
                let targets = $b::from_slice(token, targets.as_slice());
                Some(S::i16s::from_slice(simd, multiply(token, query, targets).as_slice()))
            }};
        }
        use fearless_simd::{Avx2, Avx512, Sse4_2};
        match S::u8s::LEN {
            64 => at_width!(as_avx512, Avx512, _mm512_maddubs_epi16: u8x64, i8x64 => i16x32),
            32 => at_width!(as_avx2, Avx2, _mm256_maddubs_epi16: u8x32, i8x32 => i16x16),
            _ => at_width!(as_sse4_2, Sse4_2, _mm_maddubs_epi16: u8x16, i8x16 => i16x8),
        }
    }
}
