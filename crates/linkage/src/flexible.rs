use cladix_core::{Distances, Float, Merges, Progress, Silent};

use crate::{Error, Job, Linker, Matrix, Rule, Space, Update, Workspace};

/// Lance and Williams's flexible linkage (1967): d(a ∪ b, k) = (1 − β)/2 × (d(a, k) + d(b, k)) +
/// β d(a, b). It is R's `agnes(method = "flexible", par.method = (1 - beta) / 2)`.
///
/// It is both a [`Rule`] and an engine, which is [`Matrix`]. It takes no weights, since the distance
/// to a cluster of copies depends on the order in which they merged.
///
/// ```
/// use cladix_linkage::{Condensed, Flexible, Linker};
///
/// let merges = Flexible::new(-0.25)?.link(&Condensed::new(vec![1.0, 3.0, 2.0])?)?;
/// assert_eq!(merges[1].height, 2.875);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flexible {
    beta: f64,
}

impl Flexible {
    /// The β that Lance and Williams recommend.
    pub const DEFAULT_BETA: f64 = -0.25;

    /// A `beta` of 0 is weighted linkage. Lower ones give tighter clusters, and higher ones chains.
    ///
    /// # Errors
    /// It is not from −1 to below 1.
    pub fn new(beta: f64) -> Result<Self, Error> {
        if (-1.0..1.0).contains(&beta) { Ok(Self { beta }) } else { Err(Error::BadBeta(beta)) }
    }
}

impl<T: Float> Rule<T> for Flexible {
    #[inline(always)]
    fn update(&self, Update { to_a, to_b, between, .. }: Update<T>) -> T {
        // Written as a step from `between`, so that rounding cannot bring a cluster closer than that.
        between + T::of((1.0 - self.beta) / 2.0) * ((to_a - between) + (to_b - between))
    }

    fn space(&self) -> Space {
        Space::Scaled
    }
}

impl Linker<f64> for Flexible {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<f64>,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        job.check_unweighted()?;
        job.check_unconstrained()?;
        Matrix(*self).link_with(job, workspace, progress)
    }

    fn can_do(&self, job: &Job<f64>) -> bool {
        job.weights().is_none() && job.graph().is_none()
    }
}
