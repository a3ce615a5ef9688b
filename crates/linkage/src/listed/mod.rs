//! Linkage of a sparse list of pairs, in memory linear in that list.
//!
//! Two clusters with no listed pair between them are at the absent distance, so all that merges
//! lower is found along the list. Then everything that can merges at the absent distance. The
//! clusters that are left all have listed pairs between them, so they are few, and finish as the
//! first began.

mod clusters;
mod hub;
mod tie;

use cladix_core::{Distances, Link, Merges, Progress, Silent};

use crate::record::Record;
use crate::rule::Scale;
use crate::{Error, Job, Linker, Method, NONE, Workspace, kruskal};
use clusters::Clusters;

/// The engine for [`ListedDistances`](crate::ListedDistances), under single, complete or average
/// linkage. The tree is that of the whole matrix: equal without ties, and legal with them.
///
/// Memory is linear in the listed pairs, and time about that times log n.
///
/// ```
/// use cladix_linkage::{Linker, Listed, ListedDistances, Method};
///
/// let distances = ListedDistances::new(4, [([0, 1], 1.0), ([1, 2], 2.0)], 10.0)?;
/// let merges = Listed(Method::Average).link(&distances)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 6.0, 10.0]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Listed(pub Method);

impl Listed {
    /// Whether there is an algorithm for `method`.
    pub fn supports(method: Method) -> bool {
        matches!(method, Method::Single | Method::Complete | Method::Average)
    }
}

impl Linker<f64> for Listed {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<f64>,
        _: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        job.check_unconstrained()?;
        let method = self.0;
        let listed = job.distances()?.listed().filter(|_| Self::supports(method));
        let listed = listed.ok_or(Error::NeedsMatrix(method))?;
        let absent = listed.absent();
        let mut record = Record::new(listed.items(), Scale::none(), progress);
        let mut clusters = Clusters::new(listed, method, job.checked_weights()?);
        if method == Method::Single {
            let closer = listed.pairs().filter(|&(_, distance)| distance < absent);
            for Link { a, b, height } in kruskal::spanning_forest(listed.items(), closer) {
                let pair = [a, b].map(|item| clusters.find(item as u32));
                clusters.merge(pair, height, &mut record)?;
            }
        } else {
            merge_below(absent, &mut clusters, &mut record)?;
        }
        clusters.dissolve_hubs();
        let has_farther = listed.pairs().any(|(_, distance)| distance > absent);
        while merge_at_absent(absent, has_farther, &mut clusters, &mut record)? {}
        merge_below(f64::INFINITY, &mut clusters, &mut record)?;
        record.finish_sorted()
    }

    fn can_do(&self, job: &Job<f64>) -> bool {
        let is_listed = || job.distances().is_ok_and(|distances| distances.listed().is_some());
        Self::supports(self.0) && job.graph().is_none() && job.rows().is_none() && is_listed()
    }
}

/// The nearest-neighbour chain, for all merges below a `ceiling`.
fn merge_below(
    ceiling: f64,
    clusters: &mut Clusters,
    record: &mut Record<f64>,
) -> Result<(), Error> {
    let items = clusters.items();
    // Each cluster with its distance from the one before, which falls along the chain.
    let mut chain: Vec<(u32, f64)> = Vec::new();
    let mut is_in_chain = vec![false; items];
    let mut is_finished = vec![false; items];
    for start in 0..items as u32 {
        while clusters.count() > 1 && !is_finished[clusters.find(start) as usize] {
            if chain.is_empty() {
                chain.push((clusters.find(start), ceiling));
            }
            let (top, reached_at) = chain[chain.len() - 1];
            is_in_chain[top as usize] = true;
            // Only rounding can make a cluster in the chain seem nearer than the one before.
            let is_nearer = |&(other, distance): &(u32, f64)| {
                distance < reached_at && !is_in_chain[other as usize]
            };
            if let Some(next) = clusters.nearest(top, ceiling).filter(is_nearer) {
                chain.push(next);
                continue;
            }
            chain.pop();
            is_in_chain[top as usize] = false;
            let Some((before, _)) = chain.pop() else {
                is_finished[top as usize] = true;
                break;
            };
            is_in_chain[before as usize] = false;
            let union = clusters.merge([before, top], reached_at, record)?;
            is_finished[union as usize] = false;
        }
    }
    Ok(())
}

/// Has each cluster join the first earlier one that is no farther than `absent`, and says whether
/// any did. Only if a listed pair `has_farther` items is any cluster farther.
fn merge_at_absent(
    absent: f64,
    has_farther: bool,
    clusters: &mut Clusters,
    record: &mut Record<f64>,
) -> Result<bool, Error> {
    let count = clusters.count();
    let mut earlier: Vec<u32> = Vec::new();
    // For each cluster, the last one that it was found too far from.
    let mut too_far_from = vec![NONE; clusters.items()];
    for cluster in clusters.live() {
        if has_farther && !earlier.is_empty() {
            for (other, _) in clusters.around(cluster).filter(|&(_, distance)| distance > absent) {
                too_far_from[other as usize] = cluster;
            }
        }
        match earlier.iter_mut().find(|other| too_far_from[**other as usize] != cluster) {
            Some(other) => *other = clusters.merge([*other, cluster], absent, record)?,
            None => earlier.push(cluster),
        }
    }
    Ok(clusters.count() < count)
}
