//! The cost of joining two clusters, from their centroids' squared distance and a trait of each.

use cladix_core::simd::*;

pub trait Cost: Sync + Send {
    /// Must not fall as `squared` grows.
    fn of<S: Simd>(
        squared: Vector<f64, S>,
        own: Vector<f64, S>,
        other: Vector<f64, S>,
    ) -> Vector<f64, S>;

    /// A trait that costs no more than either, for a bound on many clusters.
    fn cheapest(a: f64, b: f64) -> f64;

    /// The trait of a cluster with this size and mean squared distance from its centroid.
    fn trait_of(_size: f64, _variance: f64) -> f64 {
        0.0
    }
}

/// The squared distance itself.
pub struct Plain;

impl Cost for Plain {
    #[inline(always)]
    fn of<S: Simd>(
        squared: Vector<f64, S>,
        _: Vector<f64, S>,
        _: Vector<f64, S>,
    ) -> Vector<f64, S> {
        squared
    }

    fn cheapest(_: f64, _: f64) -> f64 {
        0.0
    }
}

/// The squared distance times 2ab/(a + b), for sizes a and b.
pub struct Ward;

impl Cost for Ward {
    #[inline(always)]
    fn of<S: Simd>(
        squared: Vector<f64, S>,
        own: Vector<f64, S>,
        other: Vector<f64, S>,
    ) -> Vector<f64, S> {
        squared / (own + other)
    }

    fn cheapest(a: f64, b: f64) -> f64 {
        if a > b { a } else { b }
    }

    fn trait_of(size: f64, _: f64) -> f64 {
        0.5 / size
    }
}

/// The mean squared distance over all pairs of members.
pub struct MeanSquare;

impl Cost for MeanSquare {
    #[inline(always)]
    fn of<S: Simd>(
        squared: Vector<f64, S>,
        own: Vector<f64, S>,
        other: Vector<f64, S>,
    ) -> Vector<f64, S> {
        squared + (own + other)
    }

    fn cheapest(a: f64, b: f64) -> f64 {
        if a < b { a } else { b }
    }

    fn trait_of(_: f64, variance: f64) -> f64 {
        variance
    }
}

/// The squared distance to points of another group, whose number is the trait.
pub struct OtherGroup;

impl Cost for OtherGroup {
    #[inline(always)]
    fn of<S: Simd>(
        squared: Vector<f64, S>,
        own: Vector<f64, S>,
        other: Vector<f64, S>,
    ) -> Vector<f64, S> {
        own.simd_eq(other).select(splat(own.token(), f64::INFINITY), squared)
    }

    fn cheapest(a: f64, b: f64) -> f64 {
        if a == b { a } else { -1.0 }
    }
}
