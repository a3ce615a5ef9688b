//! The definition, written down: find the closest pair, merge it, update the matrix, repeat.

use cladix_core::{Condensed, Distances, Float, Merges, Progress, Silent, split_rows};

use crate::record::Record;
use crate::rule::{Pair, Scale};
use crate::weights::{sizes_in_matrix, weighed_matrix};
use crate::{Error, Job, Linker, Method, Rule, Workspace};

/// The slow, obvious engine that judges the others: O(n³) time and one matrix of memory.
///
/// ```
/// use cladix_linkage::{Condensed, Linker, Method, Textbook, linkage};
///
/// let distances = Condensed::new(vec![1.0, 3.0, 7.0, 2.0, 6.0, 4.0])?;
/// let expected = Textbook(Method::Complete).link(&distances)?;
/// assert_eq!(linkage(&distances, Method::Complete)?, expected);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Textbook<R = Method>(pub R);

impl<T: Float, R: Rule<T>> Linker<T> for Textbook<R> {
    fn link(&self, distances: &dyn Distances<T>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<T>,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        Clusters::of_job(job, &self.0, (workspace, progress), |mut clusters| {
            let mut record = Record::new(clusters.alive.len(), clusters.scale, progress);
            while clusters.alive.len() > 1 {
                let (a, b) = clusters.closest_pair();
                record.push(a, b, clusters.distance(a, b))?;
                record.report()?;
                clusters.merge(a, b);
            }
            record.finish_in_order(self.0.kind())
        })?
    }
}

/// The distances between clusters, each of which is named by its lowest row.
pub struct Clusters<'a, T> {
    rows: Vec<&'a mut [T]>,
    sizes: Vec<T>,
    rule: &'a dyn Rule<T>,
    pub alive: Vec<usize>,
    pub scale: Scale<T>,
}

impl<T: Float> Clusters<'_, T> {
    /// Gives `job` one cluster for each item.
    pub fn with<R>(
        matrix: Condensed<T>,
        rule: &dyn Rule<T>,
        job: impl FnOnce(Clusters<T>) -> R,
    ) -> R {
        let items = matrix.items();
        let scale = Scale::new(rule.space(), matrix.largest());
        let mut buffer = matrix.into_buffer();
        let mut rows = split_rows(&mut buffer, items);
        for distance in rows.iter_mut().flat_map(|row| row.iter_mut()) {
            *distance = scale.enter(*distance);
        }
        let sizes = vec![T::one(); items];
        let alive = (0..items).collect();
        job(Clusters { rows, sizes, rule, alive, scale })
    }

    /// Gives `work` one cluster for each item of `job`, whose size is its weight.
    pub fn of_job<R>(
        job: Job<T>,
        rule: &dyn Rule<T>,
        (workspace, progress): (&mut Workspace<T>, &dyn Progress),
        work: impl FnOnce(Clusters<T>) -> R,
    ) -> Result<R, Error> {
        job.check_unconstrained()?;
        let sizes = sizes_in_matrix(job.checked_weights()?, job.items());
        let matrix = weighed_matrix(job, rule, workspace, progress)?;
        Ok(Self::with(matrix, rule, |clusters| work(Clusters { sizes, ..clusters })))
    }

    pub fn distance(&self, a: usize, b: usize) -> T {
        self.rows[a.min(b)][a.abs_diff(b) - 1]
    }

    fn closest_pair(&self) -> (usize, usize) {
        let mut closest = (self.alive[0], self.alive[1]);
        let mut lowest = T::infinity();
        for (position, &a) in self.alive.iter().enumerate() {
            for &b in &self.alive[position + 1..] {
                if self.distance(a, b) < lowest {
                    closest = (a, b);
                    lowest = self.distance(a, b);
                }
            }
        }
        closest
    }

    /// Merges `b` into the lower `a`.
    pub fn merge(&mut self, a: usize, b: usize) {
        let (size_a, size_b) = (self.sizes[a], self.sizes[b]);
        let pair = Pair { between: self.distance(a, b), size_a, size_b };
        self.alive.retain(|&cluster| cluster != b);
        for &other in self.alive.iter().filter(|&&other| other != a) {
            let (to_a, to_b) = (self.distance(other, a), self.distance(other, b));
            self.rows[a.min(other)][a.abs_diff(other) - 1] =
                self.rule.update(pair.update(to_a, to_b, self.sizes[other]));
        }
        self.sizes[a] = size_a + size_b;
    }
}
