use std::ops::{Add, Div};

use cladix_core::Float;
use cladix_core::simd::*;
use cladix_metrics::{Geometry, Measure};

use crate::Method;

/// The cost of joining two clusters, from their centres' squared distance and one number about each,
/// its *mark*. No cost falls as that distance grows, so a bound on the one is a bound on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cost {
    /// The squared distance itself.
    Squared,
    /// The squared distance times 2ab/(a + b), for sizes a and b. The mark is 1/(2a).
    Ward,
    /// The mean squared distance over all pairs of members. The mark is the cluster's variance.
    MeanSquare,
    /// The squared distance, or infinity within a group. The mark is the group's number.
    OtherGroup,
}

impl Cost {
    /// The cost that `method` has under `measure`, if the clusters' centres tell it.
    pub(crate) fn of_centres(measure: Measure, method: Method) -> Option<Self> {
        match method {
            Method::Single => Some(Self::OtherGroup),
            Method::Ward => Some(Self::Ward),
            Method::Centroid | Method::Median => Some(Self::Squared),
            Method::Average if !measure.is_euclidean() => Some(Self::MeanSquare),
            _ => None,
        }
    }

    /// The cost of two clusters with these marks.
    #[inline(always)]
    pub fn of(self, squared: f64, mark_a: f64, mark_b: f64) -> f64 {
        if self == Self::OtherGroup && mark_a == mark_b {
            return f64::INFINITY;
        }
        self.across_groups(squared, mark_a, mark_b)
    }

    /// [`Cost::of`] in each lane.
    #[inline(always)]
    pub(crate) fn in_lanes<T: Float, S: Simd>(
        self,
        squared: Vector<T, S>,
        marks_a: Vector<T, S>,
        marks_b: Vector<T, S>,
    ) -> Vector<T, S> {
        if self == Self::OtherGroup {
            let infinity = splat(squared.token(), T::infinity());
            return marks_a.simd_eq(marks_b).select(infinity, squared);
        }
        self.across_groups(squared, marks_a, marks_b)
    }

    #[inline(always)]
    fn across_groups<V: Add<Output = V> + Div<Output = V>>(self, squared: V, a: V, b: V) -> V {
        match self {
            Self::Squared | Self::OtherGroup => squared,
            Self::Ward => squared / (a + b),
            Self::MeanSquare => squared + (a + b),
        }
    }

    /// A mark that costs no more than either, for a bound on many clusters.
    #[inline(always)]
    pub(crate) fn cheapest(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Ward if a > b => a,
            Self::MeanSquare if a < b => a,
            Self::OtherGroup if a != b => NO_GROUP,
            _ => b,
        }
    }

    /// A mark that costs no more than that of any cluster.
    pub(crate) fn cheapest_of_all(self) -> f64 {
        match self {
            Self::OtherGroup => NO_GROUP,
            _ => self.mark(Mass::of(1.0)),
        }
    }

    /// The mark of a cluster. A group's number is set from outside.
    #[inline]
    pub(crate) fn mark(self, mass: Mass) -> f64 {
        match self {
            Self::Squared | Self::OtherGroup => 0.0,
            Self::Ward => 0.5 / mass.size,
            Self::MeanSquare => mass.variance,
        }
    }
}

const NO_GROUP: f64 = -1.0;

/// A cluster's size, and the mean squared distance of its members from their centroid.
#[derive(Clone, Copy, Debug)]
pub struct Mass {
    pub size: f64,
    pub variance: f64,
}

impl Mass {
    /// So many equal points.
    pub fn of(size: f64) -> Self {
        Self { size, variance: 0.0 }
    }

    /// The union with a cluster whose centroid is at this `squared` distance.
    #[inline]
    pub fn joined(self, other: Self, squared: f64) -> Self {
        let size = self.size + other.size;
        let share = other.size / size;
        let variance = (1.0 - share) * (self.variance + share * squared) + share * other.variance;
        Self { size, variance }
    }
}

/// How much cluster b counts in its union with a, under `method`.
#[inline]
pub fn share_of_second(method: Method, size_a: f64, size_b: f64) -> f64 {
    match method {
        Method::Median | Method::Weighted => 0.5,
        _ => size_b / (size_a + size_b),
    }
}

/// Whether a search among points can find the merges of `method` under `measure`.
pub fn has_geometry_for(measure: Measure, method: Method) -> bool {
    match (measure.geometry(), method) {
        (None, _) | (_, Method::WardD) => false,
        (Some(geometry), Method::Average | Method::Weighted) => geometry != Geometry::Spherical,
        (Some(geometry), _) => geometry == Geometry::Euclidean || !method.assumes_euclidean(),
    }
}
