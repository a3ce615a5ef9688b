use cladix_core::{Float, precompiled, vectorized};

use crate::rule::Batch;
use crate::{Copies, Kind, Rule, Space, Update};

/// The standard rules, as SciPy defines them: plain distances in, plain heights out.
///
/// ```
/// use cladix_linkage::Method;
///
/// assert_eq!("ward.D2".parse(), Ok(Method::Ward));
/// assert_eq!(Method::default().to_string(), "average");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// The closest two items.
    Single,
    /// The farthest two items.
    Complete,
    /// The mean over all pairs of items (UPGMA).
    #[default]
    Average,
    /// The mean over the two halves of a cluster, whatever their sizes (WPGMA, McQuitty).
    Weighted,
    /// The least increase in variance. R calls it `ward.D2`.
    Ward,
    /// Ward's update on unsquared distances: R's `ward.D`.
    WardD,
    /// The distance of the centroids (UPGMC). Heights may decrease.
    Centroid,
    /// Like centroid, but a merged cluster lies midway between its halves (WPGMC).
    Median,
}

cladix_core::named!(Method {
    "single" => Self::Single,
    "complete" => Self::Complete,
    "average" => Self::Average,
    "weighted" => Self::Weighted,
    "ward" => Self::Ward,
    "ward-d" => Self::WardD,
    "centroid" => Self::Centroid,
    "median" => Self::Median,
} aliases {
    "upgma" => Self::Average,
    "wpgma" => Self::Weighted,
    "mcquitty" => Self::Weighted,
    "ward.D2" => Self::Ward,
    "upgmc" => Self::Centroid,
    "wpgmc" => Self::Median,
});

impl Method {
    /// Whether the method's geometric meaning holds for Euclidean distances only.
    pub fn assumes_euclidean(self) -> bool {
        matches!(self, Self::Ward | Self::WardD | Self::Centroid | Self::Median)
    }
}

impl<T: Float> Rule<T> for Method {
    #[inline(always)]
    fn update(&self, update: Update<T>) -> T {
        let Update { to_a, to_b, between, size_a, size_b, size_other } = update;
        let size = size_a + size_b;
        let half = T::of(0.5);
        let (near, far) = if to_a < to_b { (to_a, to_b) } else { (to_b, to_a) };
        match self {
            Self::Single => near,
            Self::Complete => far,
            // Written as a step from `to_a` so that the mean of equal distances is that distance.
            Self::Average => to_a + (to_b - to_a) * (size_b / size),
            Self::Weighted => (to_a + to_b) * half,
            Self::Ward | Self::WardD => {
                let sum = (size_a + size_other) * to_a + (size_b + size_other) * to_b;
                (sum - size_other * between) / (size + size_other)
            }
            Self::Centroid => {
                let (share_a, share_b) = (size_a / size, size_b / size);
                share_a * to_a + share_b * to_b - share_a * share_b * between
            }
            Self::Median => (to_a + to_b - between * half) * half,
        }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Single => Kind::Minimum,
            Self::Centroid | Self::Median => Kind::General,
            _ => Kind::Reducible,
        }
    }

    fn space(&self) -> Space {
        match self {
            Self::Single | Self::Complete => Space::AsGiven,
            Self::Average | Self::Weighted | Self::WardD => Space::Scaled,
            Self::Ward | Self::Centroid | Self::Median => Space::Squared,
        }
    }

    fn copies(&self) -> Option<Copies> {
        Some(if matches!(self, Self::Ward | Self::WardD) {
            Copies::AsWard
        } else {
            Copies::Unchanged
        })
    }

    #[inline]
    fn update_all(&self, batch: Batch<T>) {
        precompiled!(update_all::<T> as fn(Method, Batch<T>))(*self, batch);
    }
}

/// Matches on the method before the loop, so that each has a vectorised loop of its own.
fn update_all<T: Float>(method: Method, batch: Batch<T>) {
    macro_rules! one_loop_each {
        ($($method:ident $(| $same:ident)?),+) => {
            vectorized!(|_| match method {
                $(Method::$method $(| Method::$same)? => batch.apply(
                    #[inline(always)]
                    |update| Method::$method.update(update),
                )),+
            })
        };
    }
    one_loop_each!(Single, Complete, Average, Weighted, Ward | WardD, Centroid, Median);
}
