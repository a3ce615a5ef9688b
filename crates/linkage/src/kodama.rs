use cladix_core::{Distances, Float, Merge, Merges, Progress, Silent, Stage, pair_count};

use crate::rule::Scale;
use crate::{Error, Job, Linker, Method, Rule, Workspace};

/// The `kodama` crate as an engine, on one thread. It breaks ties as fastcluster does, and can be
/// stopped only before it starts to merge.
///
/// ```
/// use cladix_linkage::{Condensed, Kodama, Linker, Method};
///
/// let merges = Kodama(Method::Average).link(&Condensed::new(vec![1.0, 3.0, 2.0])?)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 2.5]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Kodama(pub Method);

impl<T: Float + kodama::Float> Linker<T> for Kodama {
    fn link(&self, distances: &dyn Distances<T>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<T>,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        job.check_unconstrained()?;
        job.check_unweighted()?;
        let method = match self.0 {
            Method::Single => kodama::Method::Single,
            Method::Complete => kodama::Method::Complete,
            Method::Average => kodama::Method::Average,
            Method::Weighted => kodama::Method::Weighted,
            Method::Ward | Method::WardD => kodama::Method::Ward,
            Method::Centroid => kodama::Method::Centroid,
            Method::Median => kodama::Method::Median,
        };
        let matrix = job.into_owned(workspace, progress)?;
        progress.check(Stage::Linkage, 0.0)?;
        // kodama squares for itself, and hangs if that overflows. For `ward-d` it gets the roots.
        let space = Rule::<T>::space(&self.0);
        let scale = Scale { squared: false, ..Scale::new(space, matrix.largest()) };
        let rooted = self.0 == Method::WardD;
        let items = matrix.items();
        workspace.matrix = matrix.into_buffer();
        let values = &mut workspace.matrix[..pair_count(items) as usize];
        for value in values.iter_mut() {
            let scaled = scale.enter(*value);
            *value = if rooted { T::of(scaled.widen().sqrt()) } else { scaled };
        }
        let dendrogram = kodama::linkage(values, items, method);
        let merges = dendrogram.steps().iter().map(|step| {
            let value = step.dissimilarity;
            let height = scale.leave(if rooted { value * value } else { value });
            Merge { left: step.cluster1, right: step.cluster2, height, size: step.size }
        });
        progress.check(Stage::Linkage, 1.0)?;
        Ok(Merges::new(merges.collect())?)
    }

    fn can_do(&self, job: &Job<T>) -> bool {
        job.weights().is_none() && job.graph().is_none()
    }
}
