//! Which metric and method suit the data?

use std::ops::Deref;

use cladix_core::{Distances, Merges, Pace};
use cladix_linkage::{Auto, Engine, Job, Linker, Method, Workspace};
use cladix_tree::{Cut, Tree, correlation};

use crate::engine;
use crate::note::add_new;
use crate::sample::Sample;
use crate::settings::Joining;
use crate::source::{Measured, Source};
use crate::{Cause, Dissimilarity, Error, Estimate, Note, Prepared, Score, Scores};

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
    pub method: Method,
    /// How faithful the tree is to the distances.
    pub cophenetic: Option<f64>,
    /// Its best cut.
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
    /// distances, which are stored if two matrices are within the limit on memory.
    ///
    /// # Errors
    /// There are no cuts, a metric does not suit the data, or a tree cannot be built.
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
        let sample = Sample::if_needed(prepared, Estimate::Comparisons);
        let methods = if methods.is_empty() { &USUAL_METHODS } else { methods };
        let mut trials = Trials {
            prepared,
            methods,
            cuts,
            sample: sample.as_ref().map(|sample| &sample.rows[..]),
            workspace: Workspace::default(),
            pace: Pace::new(&**prepared.progress()),
            trees_left: methods.len() * metrics.len().max(1),
            notes: sample.iter().map(|sample| sample.note.clone()).collect(),
        };
        let mut comparisons = Vec::new();
        if metrics.is_empty() {
            comparisons = trials.under(prepared.settings().metric.as_ref())?;
        }
        for metric in metrics {
            comparisons.extend(trials.under(Some(metric))?);
        }
        Ok(Self { comparisons, notes: trials.notes })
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
    methods: &'a [Method],
    cuts: &'a [Cut],
    sample: Option<&'a [usize]>,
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
        let sampled = prepared.labelled(self.sample.map(|rows| all.select(rows)).transpose())?;
        let judged = sampled.as_ref().map_or(all.distances, Source::distances);

        let mut comparisons = Vec::new();
        for &method in self.methods {
            self.pace.begin(1.0 / self.trees_left as f64);
            self.trees_left -= 1;
            let Some(merges) = prepared.labelled(self.link(metric, method, all))? else { continue };
            let (cophenetic, score) = prepared.labelled(self.judge(&merges, judged))?;
            comparisons.push(Comparison { metric: metric.cloned(), method, cophenetic, score });
        }
        let rank = |comparison: &Comparison| comparison.cophenetic.unwrap_or(f64::NEG_INFINITY);
        comparisons.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        Ok(comparisons)
    }

    /// `None` for a method that was not asked for by name and would pass the limit on memory.
    fn link(
        &mut self,
        metric: Option<&Dissimilarity>,
        method: Method,
        all: Measured,
    ) -> Result<Option<Merges>, Cause> {
        let prepared = self.prepared;
        let mut job = Job::from(all.distances);
        if let Some((rows, measure)) = prepared.whole_rows(metric) {
            job = job.with_rows(rows, measure);
        }
        let is_too_large =
            all.source.is_some() && prepared.matrix_size() > prepared.settings().max_memory;
        let without_matrix = Auto { engine: Engine::Points, ..prepared.settings().auto(method) };
        if is_too_large && self.methods == USUAL_METHODS && !without_matrix.can_do(&job) {
            add_new(&mut self.notes, [Note::MethodLeftOut(method)]);
            return Ok(None);
        }
        let (merges, note) = engine::link(
            job,
            Joining::Method(method),
            prepared.settings(),
            &mut self.workspace,
            &self.pace,
        )?;
        add_new(&mut self.notes, note);
        Ok(Some(merges))
    }

    /// The cophenetic correlation and the best cut. `distances` are the sample's, if there is one.
    fn judge(
        &self,
        merges: &Merges,
        distances: &dyn Distances<f64>,
    ) -> Result<(Option<f64>, Score), Cause> {
        let tree = Tree::from_merges(merges, Some(vec![String::new(); merges.items()]))?;
        let scores = Scores::judged(&tree, tree.cuts(self.cuts)?, distances, self.sample)?;
        let best = scores.best().or(scores.first()).ok_or(Cause::NoCuts)?;
        let heights = tree.cophenetic()?;
        let heights = self.sample.map(|rows| heights.select(rows)).unwrap_or(heights);
        Ok((correlation::<f64, f64>(&heights, distances)?, best.clone()))
    }
}
