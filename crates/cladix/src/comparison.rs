//! Which metric and method suit the data?

use std::ops::Deref;

use cladix_core::{Distances, Merges, Pace};
use cladix_linkage::{Auto, Engine, Job, Linker, Method, Workspace};
use cladix_tree::{Cut, Tree, weighted_correlation};

use crate::building::{self, AnyMethod, Joining};
use crate::engine::Task;
use crate::note::add_new;
use crate::scores::Judge;
use crate::source::Measured;
use crate::{
    Cause, Dissimilarity, Error, ErrorClass, Estimate, Note, Prepared, Score, engine, extraction,
    sample,
};

/// SciPy's methods.
const USUAL_METHODS: [Method; 7] = {
    use Method::*;
    [Single, Complete, Average, Weighted, Ward, Centroid, Median]
};

/// How one metric and method did.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The metric, unless the distances were given.
    pub metric: Option<Dissimilarity>,
    /// The method.
    pub method: AnyMethod,
    /// How faithful the tree is to the distances: see [`weighted_correlation`].
    pub cophenetic: Option<f64>,
    /// Its best cut, or all items in one cluster if [none is the best](Score::best_of).
    pub score: Score,
}

/// How each metric and method did. It reads as a slice of [`Comparison`].
///
/// The methods are ranked by cophenetic correlation within each metric. The metrics keep their
/// order, because scores on different distances are not comparable.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparisons {
    comparisons: Vec<Comparison>,
    /// What was estimated or left out.
    pub notes: Vec<Note>,
}

impl Comparisons {
    /// Builds a tree for each metric and method, and judges it by the best of `cuts`. No metrics means
    /// that of `prepared`, and no methods SciPy's seven. Each costs a tree and two passes over the
    /// distances, which are stored if two matrices are within the limit on memory. A method that does
    /// not fit in memory, or that the engine cannot run, is left out with a note.
    ///
    /// # Errors
    /// There are no cuts, a metric does not suit the data, or no tree can be built.
    ///
    /// ```
    /// use cladix::{Comparisons, Cut, Method, Prepared, Settings, Table, ndarray::array};
    ///
    /// let table = Table::new(array![[0.0], [2.0], [5.0], [9.0], [20.0]], None, None)?;
    /// let prepared = Prepared::new(table.into(), Settings::default())?;
    /// let methods = [Method::Single, Method::Average];
    /// let ranked = Comparisons::of(&prepared, &[], &methods, &[Cut::Count(2)])?;
    /// assert_eq!(ranked[0].method, Method::Average);
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of(
        prepared: &Prepared,
        metrics: &[Dissimilarity],
        methods: &[Method],
        cuts: &[Cut],
    ) -> Result<Self, Error> {
        let methods: Vec<_> = methods.iter().copied().map(AnyMethod::from).collect();
        Self::of_any(prepared, metrics, &methods, cuts)
    }

    /// The usual methods, and that of `prepared` if it is another.
    #[cfg(feature = "html")]
    pub(crate) fn of_usual_and_used(prepared: &Prepared, cuts: &[Cut]) -> Result<Self, Error> {
        let mut methods = USUAL_METHODS.map(AnyMethod::from).to_vec();
        if let Joining::Method(used) = prepared.settings().joining()
            && !methods.contains(&used)
        {
            methods.push(used);
        }
        Self::of_any(prepared, &[], &methods, cuts)
    }

    /// [`Comparisons::of`] for methods that need not be standard linkages.
    ///
    /// # Errors
    /// As there; or a method cannot honour the settings of `prepared`.
    pub fn of_any(
        prepared: &Prepared,
        metrics: &[Dissimilarity],
        methods: &[AnyMethod],
        cuts: &[Cut],
    ) -> Result<Self, Error> {
        if cuts.is_empty() {
            return Err(Cause::NoCuts.into());
        }
        // A metric that cannot be used is refused before any tree is built.
        for metric in metrics.iter().skip(1) {
            prepared.source_for(metric)?;
        }
        for &method in methods {
            building::check(prepared, Joining::Method(method))?;
        }
        let usual = USUAL_METHODS.map(AnyMethod::from);
        let methods = if methods.is_empty() { &usual } else { methods };
        let mut trials = Trials {
            prepared,
            methods,
            cuts,
            workspace: Workspace::default(),
            pace: Pace::new(&**prepared.progress()),
            trees_left: methods.len() * metrics.len().max(1),
            notes: extraction::notes_on_weights(prepared, cuts),
        };
        let mut comparisons = Vec::new();
        if metrics.is_empty() {
            comparisons = trials.under(prepared.settings().metric.as_ref())?;
        }
        for metric in metrics {
            comparisons.extend(trials.under(Some(metric))?);
        }
        match trials.notes.last() {
            Some(Note::MethodFailed(_, error)) if comparisons.is_empty() => Err(error.clone()),
            _ => Ok(Self { comparisons, notes: trials.notes }),
        }
    }
}

impl Deref for Comparisons {
    type Target = [Comparison];

    fn deref(&self) -> &[Comparison] {
        &self.comparisons
    }
}

impl IntoIterator for Comparisons {
    type Item = Comparison;
    type IntoIter = std::vec::IntoIter<Comparison>;

    fn into_iter(self) -> Self::IntoIter {
        self.comparisons.into_iter()
    }
}

impl<'a> IntoIterator for &'a Comparisons {
    type Item = &'a Comparison;
    type IntoIter = std::slice::Iter<'a, Comparison>;

    fn into_iter(self) -> Self::IntoIter {
        self.comparisons.iter()
    }
}

/// What the trials under all the metrics share.
struct Trials<'a> {
    prepared: &'a Prepared,
    methods: &'a [AnyMethod],
    cuts: &'a [Cut],
    workspace: Workspace<f64>,
    pace: Pace<'a>,
    /// The trees that are still to be built.
    trees_left: usize,
    notes: Vec<Note>,
}

impl Trials<'_> {
    /// Each method under `metric`, the most faithful first.
    fn under(&mut self, metric: Option<&Dissimilarity>) -> Result<Vec<Comparison>, Error> {
        let prepared = self.prepared;
        let other_source;
        let computed = match metric.filter(|_| metric != prepared.settings().metric.as_ref()) {
            Some(other) => {
                other_source = prepared.source_for(other)?;
                Measured::from(&other_source)
            }
            None => prepared.labelled(prepared.measured())?,
        };
        // A method that needs a matrix makes one of its own beside the one that is kept.
        self.pace.begin(1.0 / (self.trees_left + 1) as f64);
        let stored = prepared.store_if_faster(computed.distances, 2, &self.pace)?;
        let all = stored.as_ref().map_or(computed, |distances| Measured { distances, ..computed });
        let sample = self.sample(all.distances);

        let mut comparisons = Vec::new();
        for &method in self.methods {
            self.pace.begin(1.0 / self.trees_left as f64);
            self.trees_left -= 1;
            match prepared.labelled(self.trial(metric, method, all, sample.as_deref())) {
                Ok(comparison) => comparisons.extend(comparison),
                Err(error) if concerns_one_method(&error) => {
                    self.notes.push(Note::MethodFailed(method, error));
                }
                Err(error) => return Err(error),
            }
        }
        let rank = |comparison: &Comparison| comparison.cophenetic.unwrap_or(f64::NEG_INFINITY);
        comparisons.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        Ok(comparisons)
    }

    /// The items for the correlations, if all would take too long.
    fn sample(&mut self, distances: &dyn Distances<f64>) -> Option<Vec<usize>> {
        if !sample::is_needed(distances, 2 * self.methods.len()) {
            return None;
        }
        let items = distances.items();
        let seed = self.prepared.settings().seed;
        let rows = sample::uniform(items, seed);
        let note = Note::Sampled { what: Estimate::Comparisons, size: rows.len(), items, seed };
        add_new(&mut self.notes, [note]);
        Some(rows)
    }

    /// `None` for a method that is left out.
    fn trial(
        &mut self,
        metric: Option<&Dissimilarity>,
        method: AnyMethod,
        all: Measured,
        sample: Option<&[usize]>,
    ) -> Result<Option<Comparison>, Cause> {
        let Some(merges) = self.link(metric, method, all)? else { return Ok(None) };
        let tree = Tree::from_merges(&merges, Some(vec![String::new(); merges.items()]))?;
        let judge = Judge {
            items: tree.items(),
            distances: Some(all.distances),
            weights: self.prepared.row_weights(),
            sample_seed: sample.map(|_| self.prepared.settings().seed),
        };
        let scores = judge.cuts(&tree, self.cuts)?;
        let score = match (&scores[..], scores.best()) {
            ([best], _) | (_, Some(best)) => best.clone(),
            _ => judge.cuts(&tree, &[Cut::Count(1)])?[0].clone(),
        };
        let heights = tree.cophenetic()?;
        let cophenetic = match sample {
            Some(rows) => {
                let weights = self.prepared.copies().select(rows);
                let distances = all.distances.subset(rows)?;
                weighted_correlation::<f64, f64>(
                    &heights.select(rows),
                    &*distances,
                    weights.as_deref(),
                )
            }
            None => weighted_correlation::<f64, f64>(&heights, all.distances, judge.weights),
        }?;
        Ok(Some(Comparison { metric: metric.cloned(), method, cophenetic, score }))
    }

    /// `None` for a method that was not asked for by name and would pass the limit on memory.
    fn link(
        &mut self,
        metric: Option<&Dissimilarity>,
        method: AnyMethod,
        all: Measured,
    ) -> Result<Option<Merges>, Cause> {
        let prepared = self.prepared;
        let mut job = Job::from(all.distances);
        if let Some((rows, measure)) = prepared.whole_rows(metric) {
            job = job.with_rows(rows, measure);
        }
        if let Some(method) = method.standard().filter(|&method| self.is_left_out(method, &job)) {
            add_new(&mut self.notes, [Note::MethodLeftOut(method)]);
            return Ok(None);
        }
        let task = Task { prepared, joining: Joining::Method(method), rows: None };
        let (merges, note) = task.link(job, &mut self.workspace, &self.pace)?;
        add_new(&mut self.notes, note);
        Ok(Some(merges))
    }

    fn is_left_out(&self, method: Method, job: &Job<f64>) -> bool {
        let settings = self.prepared.settings();
        let Ok(distances) = job.distances() else { return false };
        let is_too_large =
            distances.stored().is_none() && self.prepared.matrix_size() > settings.max_memory;
        let without_matrix = Auto { engine: Engine::Points, ..settings.auto(method) };
        let needs_none = match distances.listed() {
            _ if settings.building.connect.is_some() => true,
            Some(_) => engine::goes_by_list(without_matrix, job),
            None => without_matrix.can_do(job),
        };
        let usual = USUAL_METHODS.map(AnyMethod::from);
        let is_unnamed = self.methods.starts_with(&usual) && USUAL_METHODS.contains(&method);
        is_too_large && is_unnamed && !needs_none
    }
}

/// Whether the other methods may well succeed after this `error`.
fn concerns_one_method(error: &Error) -> bool {
    error.class() == ErrorClass::Memory
        || matches!(error.cause(), Cause::Linkage(cladix_linkage::Error::NeedsMatrix(_)))
}
