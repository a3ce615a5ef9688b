use cladix_core::{Float, vectorized};

/// What is known when clusters a and b merge and their distance to another is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Update<T> {
    /// The distance from the other cluster to a.
    pub to_a: T,
    /// The distance from the other cluster to b.
    pub to_b: T,
    /// The distance between a and b.
    pub between: T,
    /// The number of items in a.
    pub size_a: T,
    /// The number of items in b.
    pub size_b: T,
    /// The number of items in the other cluster.
    pub size_other: T,
}

/// A Lance-Williams update: the distance from a merged cluster to another. A closure will do.
///
/// ```
/// use cladix_linkage::{Condensed, Update, linkage};
///
/// let beta = -0.25;
/// let flexible = |u: Update<f64>| (1.0 - beta) / 2.0 * (u.to_a + u.to_b) + beta * u.between;
/// let merges = linkage(Condensed::new(vec![1.0, 3.0, 2.0])?, flexible)?;
/// assert_eq!(merges[1].height, 2.875);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
pub trait Rule<T: Float>: Sync {
    /// The distance from the union of a and b to the other cluster. Vector code also calls this on
    /// leftover values and discards the result, so it should not panic on any.
    fn update(&self, update: Update<T>) -> T;

    /// Which algorithms may run this rule.
    fn kind(&self) -> Kind {
        Kind::General
    }

    /// What the values in an [`Update`] are.
    fn space(&self) -> Space {
        Space::AsGiven
    }

    /// What becomes of a distance when copies of its items merge. A rule that does not say refuses
    /// [weights](crate::Job::with_weights).
    fn copies(&self) -> Option<crate::Copies> {
        None
    }

    /// [`Rule::update`] for many others or many pairs, compiled here so that it is vectorised.
    #[doc(hidden)]
    fn update_all(&self, batch: Batch<T>) {
        vectorized!(|_| batch.apply(
            #[inline(always)]
            |update| self.update(update)
        ));
    }
}

impl<T: Float, F: Fn(Update<T>) -> T + Sync> Rule<T> for F {
    fn update(&self, update: Update<T>) -> T {
        self(update)
    }
}

/// The properties of a [`Rule`] that allow a faster algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// None: the closest pair is merged, one at a time.
    General,
    /// A merge never brings a third cluster closer than the nearer part was, *and* the distance of
    /// two clusters does not depend on the order of the merges that made them. Flexible-beta has
    /// the first property but not the second.
    Reducible,
    /// The update is the minimum, so the tree is a minimum spanning tree.
    Minimum,
}

/// The values that a [`Rule`] works on. Input and heights are plain distances in every case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The distances themselves.
    AsGiven,
    /// The distances, times a power of two if they would otherwise overflow.
    Scaled,
    /// The squares of the distances, likewise rescaled.
    Squared,
}

/// Two clusters that merge.
#[derive(Clone, Copy, Debug)]
pub struct Pair<T> {
    pub between: T,
    pub size_a: T,
    pub size_b: T,
}

impl<T> Pair<T> {
    #[inline(always)]
    pub fn update(self, to_a: T, to_b: T, size_other: T) -> Update<T> {
        let Self { between, size_a, size_b } = self;
        Update { to_a, to_b, between, size_a, size_b, size_other }
    }
}

/// Updates whose results replace `to_a`. The other slices are at least as long.
pub enum Batch<'a, T> {
    /// One merge seen from many clusters.
    Others { to_a: &'a mut [T], to_b: &'a [T], pair: Pair<T>, sizes: &'a [T] },
    /// Many merges seen from one cluster.
    Pairs { to_a: &'a mut [T], to_b: &'a [T], pairs: Pair<&'a [T]>, size: T },
}

impl<T: Float> Batch<'_, T> {
    #[inline(always)]
    pub fn apply(self, rule: impl Fn(Update<T>) -> T) {
        match self {
            Self::Others { to_a, to_b, pair, sizes } => {
                for ((to_a, &to_b), &size) in to_a.iter_mut().zip(to_b).zip(sizes) {
                    *to_a = rule(pair.update(*to_a, to_b, size));
                }
            }
            Self::Pairs { to_a, to_b, pairs, size } => {
                let pairs = pairs.between.iter().zip(pairs.size_a).zip(pairs.size_b);
                let distances = to_a.iter_mut().zip(to_b);
                for ((to_a, &to_b), ((&between, &size_a), &size_b)) in distances.zip(pairs) {
                    *to_a = rule(Pair { between, size_a, size_b }.update(*to_a, to_b, size));
                }
            }
        }
    }
}

/// The way into a rule's [`Space`] and back.
#[derive(Clone, Copy, Debug)]
pub struct Scale<T> {
    pub factor: T,
    pub squared: bool,
}

impl<T: Float> Scale<T> {
    /// Values stay as high as is safe, which leaves the most room below the `largest` distance.
    /// An update multiplies by two cluster sizes at most: 2⁴⁰ for any matrix that fits in memory.
    pub fn new(space: Space, largest: T) -> Self {
        let ceiling = T::MAX_EXPONENT - 46;
        let factor = match space {
            Space::AsGiven => T::one(),
            Space::Scaled => largest.factor_towards(ceiling).min(T::one()),
            Space::Squared => largest.factor_towards(ceiling / 2),
        };
        Self { factor, squared: space == Space::Squared }
    }

    pub fn none() -> Self {
        Self { factor: T::one(), squared: false }
    }

    pub fn changes_nothing(self) -> bool {
        !self.squared && self.factor == T::one()
    }

    #[inline(always)]
    pub fn enter(self, distance: T) -> T {
        let scaled = distance * self.factor;
        if self.squared { scaled * scaled } else { scaled }
    }

    #[inline]
    pub fn leave(self, value: T) -> f64 {
        (if self.squared { value.sqrt() } else { value }).widen() / self.factor.widen()
    }
}
