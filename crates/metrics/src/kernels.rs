//! What each measure does with one column of a pair, and with its sums at the end.

use cladix_core::Float;
use cladix_core::math::{atan, ln, pow, to_float};
use cladix_core::simd::*;

use crate::Measure;

/// The Earth's mean radius in kilometres (IUGG).
pub const EARTH_RADIUS: f64 = 6371.0088;

/// A measure as `N` running sums, which start at zero.
pub trait Kernel<T: Float, const N: usize>: Copy {
    /// Whether a step is so short that a tile needs many vectors to keep the processor busy.
    const WIDE: bool = false;
    /// Whether the tile should call [`Kernel::step_twice`].
    const TWICE: bool = false;

    fn step<S: Simd>(
        &self,
        simd: S,
        sums: [Vector<T, S>; N],
        a: Vector<T, S>,
        b: Vector<T, S>,
        weight: Vector<T, S>,
    ) -> [Vector<T, S>; N];

    /// Two columns, each as its `a`, `b` and `weight`, for a kernel that gains by seeing both.
    #[inline(always)]
    fn step_twice<S: Simd>(
        &self,
        simd: S,
        sums: [Vector<T, S>; N],
        [[a, b, weight], [c, d, next_weight]]: [[Vector<T, S>; 3]; 2],
    ) -> [Vector<T, S>; N] {
        self.step(simd, self.step(simd, sums, a, b, weight), c, d, next_weight)
    }

    fn finish<S: Simd>(&self, simd: S, sums: [Vector<T, S>; N]) -> Vector<T, S>;

    /// The sums as they would be with `factor` times as many columns of the same kind.
    #[inline(always)]
    fn stretch<S: Simd>(
        &self,
        mut sums: [Vector<T, S>; N],
        factor: Vector<T, S>,
    ) -> [Vector<T, S>; N] {
        for sum in &mut sums {
            *sum *= factor;
        }
        sums
    }
}

/// Implements [`Kernel`] from the bodies of its functions, to spare each kernel their signatures.
macro_rules! kernel {
    (impl $kernel:ty $(where const $flag:ident)?, $count:literal sums $(, wide: $wide:literal)?;
     |$this:pat_param, $simd:pat_param, $sums:pat_param|
     step |$a:ident, $b:ident, $weight:pat_param| $step:expr;
     finish $finish:expr;
     $(stretch |$factor:pat_param| $stretch:expr;)?) => {
        #[allow(unused_variables)]
        impl<T: Float, $(const $flag: bool)?> Kernel<T, $count> for $kernel {
            $(const WIDE: bool = $wide;)?

            #[inline(always)]
            fn step<S: Simd>(&self, $simd: S, $sums: [Vector<T, S>; $count], $a: Vector<T, S>, $b: Vector<T, S>,
                $weight: Vector<T, S>) -> [Vector<T, S>; $count] {
                let $this = self;
                $step
            }

            #[inline(always)]
            fn finish<S: Simd>(&self, $simd: S, $sums: [Vector<T, S>; $count]) -> Vector<T, S> {
                let $this = self;
                $finish
            }

            kernel!(@stretch $count, $sums $(, $factor, $stretch)?);
        }
    };
    (@stretch $count:literal, $sums:pat_param) => {};
    (@stretch $count:literal, $sums:pat_param, $factor:pat_param, $stretch:expr) => {
        #[inline(always)]
        fn stretch<S: Simd>(&self, $sums: [Vector<T, S>; $count], $factor: Vector<T, S>)
        -> [Vector<T, S>; $count] {
            $stretch
        }
    };
}

/// `top` over `bottom`, where 0 over 0 is 0.
#[inline(always)]
fn ratio<T: Float, S: Simd>(top: Vector<T, S>, bottom: Vector<T, S>) -> Vector<T, S> {
    top.simd_eq(T::zero()).select(top, top / bottom)
}

/// Subtracting before squaring costs little more than a dot product, and nothing cancels.
#[derive(Clone, Copy)]
pub struct Squares<T, const WEIGHTED: bool> {
    pub root: bool,
    /// Applied one after the other, since their product may be out of range.
    pub factors: [T; 2],
}

kernel! {
    impl Squares<T, WEIGHTED> where const WEIGHTED, 1 sums, wide: true; |kernel, simd, [sum]|
    step |a, b, weight| [(a - b).mul_add(if WEIGHTED { (a - b) * weight } else { a - b }, sum)];
    finish (if kernel.root { sum.sqrt() } else { sum }) * kernel.factors[0] * kernel.factors[1];
}

#[derive(Clone, Copy)]
pub struct Absolute<T>(pub T);

kernel! {
    impl Absolute<T>, 1 sums, wide: true; |Absolute(factor), simd, [sum]|
    step |a, b, weight| [(a - b).abs().mul_add(weight, sum)];
    finish sum * *factor;
}

#[derive(Clone, Copy)]
pub struct Largest<T>(pub T);

kernel! {
    impl Largest<T>, 1 sums, wide: true; |Largest(factor), simd, [largest]|
    step |a, b, _| [largest.max((a - b).abs())];
    finish largest * *factor;
    stretch |_| [largest];
}

/// Sums the powers of the differences as shares of the largest so far, so that no p overflows.
#[derive(Clone, Copy)]
pub struct Powers<T> {
    pub p: T,
    pub factor: T,
}

kernel! {
    impl Powers<T>, 2 sums; |kernel, simd, [largest, sum]|
    step |a, b, weight| {
        let difference = (a - b).abs();
        let (low, high) = (difference.min(largest), difference.max(largest));
        let share = pow(simd, ratio::<T, S>(low, high), kernel.p);
        let grows = difference.simd_gt(largest);
        [high, grows.select(sum.mul_add(share, weight), share.mul_add(weight, sum))]
    };
    finish largest * kernel.factor * pow(simd, sum, kernel.p.recip());
    stretch |factor| [largest, sum * factor];
}

/// The divider sets the pace, so two columns share a division. The cells are scaled so that the
/// product of two is in range.
#[derive(Clone, Copy)]
pub struct Canberra;

impl Canberra {
    /// The top and the bottom of a term. The bottom is a tiny power of two in place of zero.
    #[inline(always)]
    fn term<T: Float, S: Simd>([a, b, weight]: [Vector<T, S>; 3]) -> [Vector<T, S>; 2] {
        [(a - b).abs() * weight, (a.abs() + b.abs()).max(T::min_positive_value().sqrt())]
    }
}

impl<T: Float> Kernel<T, 1> for Canberra {
    const TWICE: bool = true;

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        _: S,
        [sum]: [Vector<T, S>; 1],
        a: Vector<T, S>,
        b: Vector<T, S>,
        weight: Vector<T, S>,
    ) -> [Vector<T, S>; 1] {
        let [top, bottom] = Self::term::<T, S>([a, b, weight]);
        [sum + top / bottom]
    }

    #[inline(always)]
    fn step_twice<S: Simd>(
        &self,
        _: S,
        [sum]: [Vector<T, S>; 1],
        [first, second]: [[Vector<T, S>; 3]; 2],
    ) -> [Vector<T, S>; 1] {
        let [a, b] = Self::term::<T, S>(first);
        let [c, d] = Self::term::<T, S>(second);
        [sum + a.mul_add(d, c * b) / (b * d)]
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, _: S, [sum]: [Vector<T, S>; 1]) -> Vector<T, S> {
        sum
    }
}

/// Canberra as R's `dist` has it: the mean term of the columns that are not both zero, times all.
#[derive(Clone, Copy)]
pub struct CanberraSkippingZeros<T>(pub T);

kernel! {
    impl CanberraSkippingZeros<T>, 2 sums; |CanberraSkippingZeros(all), simd, [sum, counted]|
    step |a, b, weight| {
        let [sum] = Kernel::<T, 1>::step(&Canberra, simd, [sum], a, b, weight);
        [sum, (a.abs() + b.abs()).simd_gt(T::zero()).select(counted + weight, counted)]
    };
    finish ratio::<T, S>(sum, counted) * *all;
}

#[derive(Clone, Copy)]
pub struct BrayCurtis;

kernel! {
    impl BrayCurtis, 2 sums; |_, simd, [top, bottom]|
    step |a, b, weight| [(a - b).abs().mul_add(weight, top), (a + b).abs().mul_add(weight, bottom)];
    finish ratio::<T, S>(top, bottom);
}

#[derive(Clone, Copy)]
pub struct JensenShannon;

kernel! {
    impl JensenShannon, 1 sums; |_, simd, [sum]|
    step |a, b, _| {
        // a and b as multiples of their mean. Both are exact and add up to 2, so that for similar
        // rows the leading terms cancel without leaving their rounding behind.
        let more = ratio::<T, S>((a - b).abs(), a + b) + T::one();
        let less = splat(simd, T::of(2.0)) - more;
        [more.mul_add(ln::<T, S>(simd, more), less * ln::<T, S>(simd, less)).mul_add(a + b, sum)]
    };
    finish (sum.max(T::zero()) * T::of(0.25)).sqrt();
}

/// The share of the total weight that lies on differing columns.
#[derive(Clone, Copy)]
pub struct Hamming<T>(pub T);

kernel! {
    impl Hamming<T>, 1 sums, wide: true; |Hamming(all), simd, [sum]|
    step |a, b, weight| [a.simd_eq(b).select(sum, sum + weight)];
    finish sum / *all;
}

/// On columns scaled to their range; codes of different categories differ by at least 1.
#[derive(Clone, Copy)]
pub struct Gower<T>(pub T);

kernel! {
    impl Gower<T>, 1 sums; |Gower(all), simd, [sum]|
    step |a, b, weight| [(a - b).abs().min(T::one()).mul_add(weight, sum)];
    finish sum / *all;
}

/// On unit vectors. The chords to the other point and to its antipode keep the digits at all angles.
#[derive(Clone, Copy)]
pub struct Haversine;

kernel! {
    impl Haversine, 2 sums; |_, simd, [near, far]|
    step |a, b, _| [(a - b).mul_add(a - b, near), (a + b).mul_add(a + b, far)];
    finish atan::<T, S>(simd, near.sqrt() / (far.sqrt() + T::of(2.0))) * T::of(4.0 * EARTH_RADIUS);
}

/// A set measure on cells of 0 and 1, from the weights present in both rows and in each alone.
#[derive(Clone, Copy)]
pub struct Sets<T> {
    pub measure: Measure,
    pub all: T,
}

kernel! {
    impl Sets<T>, 3 sums; |kernel, simd, [both, only_a, only_b]|
    step |a, b, weight| {
        let ab = a * b;
        [ab.mul_add(weight, both), (a - ab).mul_add(weight, only_a), (b - ab).mul_add(weight, only_b)]
    };
    finish {
        let all = splat(simd, kernel.all);
        let differ = only_a + only_b;
        let (top, bottom) = match kernel.measure {
            Measure::Jaccard => (differ, both + differ),
            Measure::Dice => (differ, both + both + differ),
            Measure::RogersTanimoto => (differ + differ, all + differ),
            Measure::RussellRao => ((all - both).max(T::zero()), all),
            Measure::SokalSneath => (differ + differ, both + differ + differ),
            _ => {
                let neither = (all - both - differ).max(T::zero());
                let crossed = only_a * only_b;
                (crossed + crossed, both * neither + crossed)
            }
        };
        ratio::<T, S>(top, bottom)
    };
}

/// [`Sets`] without weights, on cells whose bits each hold a column. A last cell holds the row's count
/// of bits, so that only those in common need counting. The sums hold integers too.
#[derive(Clone, Copy)]
pub struct Bits<T>(pub Sets<T>);

kernel! {
    impl Bits<T>, 3 sums; |Bits(sets), simd, [shared, last_a, last_b]|
    step |a, b, _| {
        let _ = (last_a, last_b);
        [SimdFloat::from_bits(shared.to_bits() + (a.to_bits() & b.to_bits()).count_ones()), a, b]
    };
    finish {
        let count_a = last_a.to_bits();
        let count_b = last_b.to_bits();
        // The last step took the counts for bits too.
        let both = shared.to_bits() - (count_a & count_b).count_ones();
        let only_a = to_float::<T, S>(simd, count_a - both);
        let only_b = to_float::<T, S>(simd, count_b - both);
        sets.finish(simd, [to_float::<T, S>(simd, both), only_a, only_b])
    };
}

/// The dot product, to which a gap adds nothing.
#[derive(Clone, Copy)]
pub struct Products;

kernel! {
    impl Products, 1 sums, wide: true; |_, simd, [sum]|
    step |a, b, weight| [(or_zero::<T, S>(simd, a) * weight).mul_add(or_zero::<T, S>(simd, b), sum)];
    finish sum;
}

/// Zero in place of NaN.
#[inline(always)]
pub fn or_zero<T: Float, S: Simd>(simd: S, cells: Vector<T, S>) -> Vector<T, S> {
    cells.simd_eq(cells).select(cells, splat(simd, T::zero()))
}

/// Runs a kernel of `N` sums on the columns where neither row is NaN, and counts their weight.
#[derive(Clone, Copy)]
pub struct Pairwise<K, T, const N: usize> {
    pub kernel: K,
    pub all: T,
}

impl<T: Float, K: Kernel<T, N>, const N: usize, const M: usize> Kernel<T, M> for Pairwise<K, T, N> {
    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        mut sums: [Vector<T, S>; M],
        a: Vector<T, S>,
        b: Vector<T, S>,
        weight: Vector<T, S>,
    ) -> [Vector<T, S>; M] {
        const { assert!(M == N + 1) };
        let present = a.simd_eq(a) & b.simd_eq(b);
        let zero = splat(simd, T::zero());
        let a = present.select(a, zero);
        let b = present.select(b, zero);
        let weight = present.select(weight, zero);
        let inner = sums.first_chunk_mut().expect("M > N");
        *inner = self.kernel.step(simd, *inner, a, b, weight);
        sums[N] += weight;
        sums
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, sums: [Vector<T, S>; M]) -> Vector<T, S> {
        let inner = *sums.first_chunk().expect("M > N");
        let stretched = self.kernel.stretch::<S>(inner, splat(simd, self.all) / sums[N]);
        sums[N]
            .simd_gt(T::zero())
            .select(self.kernel.finish(simd, stretched), splat(simd, T::nan()))
    }
}
