//! The fast engine for a stored matrix, which picks an algorithm by the rule's [`Kind`].

mod chain;
mod general;
mod groups;
mod live;
mod nearest;
mod pairing;
mod rounds;
mod shortlist;
mod spanning;
mod square;
mod tiny;
mod triangle;
mod walk;

use cladix_core::{
    Condensed, Distances, Float, Merges, Pace, Progress, Silent, pair_count, parallel, precompiled,
};

use crate::record::Record;
use crate::rule::Scale;
use crate::weights::{sizes_in_matrix, weighed_matrix};
use crate::{Error, Job, Kind, Linker, Method, Rule, Workspace};
use live::Live;
pub(crate) use live::Remains;
use nearest::{Among, Search};
use shortlist::Shortlists;
use triangle::Triangle;

/// Up to here the general algorithm is the fastest for reducible rules too.
const MOST_FOR_GENERAL: usize = 1000;

/// The fast engine for a distance matrix: vectorised, parallel and exact.
///
/// It takes O(n²) time, except that a [`Kind::General`] rule can take O(n³) on contrived input.
/// It works inside an owned matrix with under a tenth more memory, and copies a borrowed one,
/// which single linkage only reads.
///
/// ```
/// use cladix_linkage::{Condensed, Linker, Matrix, Method};
///
/// let merges = Matrix(Method::Average).link(&Condensed::new(vec![1.0, 3.0, 2.0])?)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 2.5]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Matrix<R = Method>(pub R);

impl<T: Float, R: Rule<T>> Linker<T> for Matrix<R> {
    fn link(&self, distances: &dyn Distances<T>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<T>,
        workspace: &mut Workspace<T>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        type Link<T> =
            fn(&dyn Rule<T>, Job<T>, &mut Workspace<T>, &dyn Progress) -> Result<Merges, Error>;
        precompiled!(link::<T> as Link<T>)(&self.0, job, workspace, progress)
    }
}

fn link<T: Float>(
    rule: &dyn Rule<T>,
    job: Job<T>,
    workspace: &mut Workspace<T>,
    progress: &dyn Progress,
) -> Result<Merges, Error> {
    job.check_unconstrained()?;
    let weights = job.checked_weights()?.filter(|_| rule.kind() != Kind::Minimum);
    let matrix = match (job.borrowed_matrix(), weights) {
        (_, Some(_)) => Source::Owned(weighed_matrix(job, rule, workspace, progress)?),
        (Some(matrix), None) => Source::Borrowed(matrix),
        (None, None) => Source::Owned(job.into_owned(workspace, progress)?),
    };
    let items = matrix.get().items();
    let scale = Scale::new(rule.space(), matrix.get().largest());
    let mut record = Record::new(items, scale, progress);
    let threads = || parallel::threads_for(items * items / 2);
    if rule.kind() == Kind::Minimum {
        if items <= spanning::MOST_FOR_PRIM {
            spanning::link_small(matrix.get(), &mut record)?;
        } else {
            parallel::enter(threads(), || spanning::link(matrix.get(), &mut record, &|_| ()))?;
        }
        matrix.recycle(workspace);
        return record.finish_spanning();
    }
    // The algorithms for few items start each at size 1.
    if items <= square::MOST_ITEMS && (weights.is_none() || items <= 2) {
        let link = if items <= tiny::MOST_ITEMS { tiny::link } else { square::link };
        link(matrix.get(), scale, rule, &mut record)?;
        matrix.recycle(workspace);
        return record.finish_in_order(rule.kind());
    }
    parallel::enter(threads(), || {
        let original = matrix.recycle(workspace);
        let values = workspace.matrix.reuse(pair_count(items))?;
        let sizes = sizes_in_matrix(weights, items);
        if rule.kind() == Kind::General || items <= MOST_FOR_GENERAL {
            link_general(values, sizes, (original, scale), rule, &mut record)?;
            return record.finish_in_order(rule.kind());
        }
        link_reducible(values, sizes, (original, scale), rule, T::infinity(), &mut record)?;
        record.finish_sorted()
    })
}

/// Clusters of these `sizes` under any rule, the closest pair first.
fn link_general<T: Float>(
    values: &mut [T],
    sizes: Vec<T>,
    (original, scale): (Option<&Condensed<T>>, Scale<T>),
    rule: &dyn Rule<T>,
    record: &mut Record<T>,
) -> Result<(), Error> {
    let items = sizes.len();
    let mut triangle = Triangle::new(values, sizes);
    let mut team = Search::team(items);
    triangle.load(original, scale, &mut team, |search, i, row, next| {
        search.scan(i, row, Among::Later, next)
    });
    let later = Search::finish(team.iter());
    let slots = triangle.slots;
    general::link(Live::new(values, items, slots), &later, rule, record)
}

/// Clusters of these `sizes` under a reducible rule, up to a `ceiling` and in no particular order of
/// heights.
pub(crate) fn link_reducible<T: Float>(
    values: &mut [T],
    sizes: Vec<T>,
    (original, scale): (Option<&Condensed<T>>, Scale<T>),
    rule: &dyn Rule<T>,
    ceiling: T,
    record: &mut Record<T>,
) -> Result<Remains, Error> {
    let items = sizes.len();
    let mut triangle = Triangle::new(values, sizes);
    let mut team = Shortlists::team(items);
    triangle.load(original, scale, &mut team, Shortlists::scan);
    let lists = Shortlists::finish(team.iter());
    let nearest = rounds::link(&mut triangle, lists, rule, ceiling, record)?;
    let slots = triangle.slots;
    let mut live = Live::new(values, items, slots);
    chain::link(&mut live, nearest, rule, ceiling, record)?;
    Ok(live.into_remains())
}

/// Single linkage of any `distances` in linear memory. It computes all pairs about five times over,
/// and at worst log₂ n times.
///
/// ```
/// use cladix_linkage::{Items, Silent, single_linkage};
///
/// let apart = |a: &f64, b: &f64| (a - b).abs();
/// let merges = single_linkage(&Items::new(&[0.0, 1.0, 3.0], apart), &Silent)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [1.0, 2.0]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
///
/// # Errors
/// There are no items, or a distance is invalid.
pub fn single_linkage<T: Float>(
    distances: &dyn Distances<T>,
    progress: &dyn Progress,
) -> Result<Merges, Error> {
    type Link<T> = fn(&dyn Distances<T>, &dyn Progress) -> Result<Merges, Error>;
    precompiled!(link_by_passes::<T> as Link<T>)(distances, progress)
}

fn link_by_passes<T: Float>(
    distances: &dyn Distances<T>,
    progress: &dyn Progress,
) -> Result<Merges, Error> {
    if distances.items() == 0 {
        return Err(cladix_core::Error::NoItems.into());
    }
    let pace = Pace::new(progress);
    let mut record = Record::new(distances.items(), Scale::none(), &pace);
    // A pass leaves about one group in six.
    spanning::link(distances, &mut record, &|groups| {
        pace.begin(1.0 / (groups as f64).log(6.0).ceil())
    })?;
    pace.begin(1.0);
    record.finish_spanning()
}

enum Source<'a, T> {
    Borrowed(&'a Condensed<T>),
    Owned(Condensed<T>),
}

impl<'a, T: Float> Source<'a, T> {
    fn get(&self) -> &Condensed<T> {
        match self {
            Self::Borrowed(matrix) => matrix,
            Self::Owned(matrix) => matrix,
        }
    }

    /// Moves an owned matrix into the workspace, and returns a borrowed one.
    fn recycle(self, workspace: &mut Workspace<T>) -> Option<&'a Condensed<T>> {
        match self {
            Self::Borrowed(matrix) => return Some(matrix),
            Self::Owned(matrix) => workspace.matrix = matrix.into_buffer(),
        }
        None
    }
}
