use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use cladix_consensus::Sampler;
use cladix_core::{Cells, Distances, Explain, Names, Progress, Silent, Table};
use cladix_linkage::{Method, Step};
use cladix_metrics::{Measure, Options, Scaling, WordLists};
use cladix_tree::{Order, Tree};

use crate::defaults::{dominant_columns, is_delta, resolve_defaults};
use crate::missing::{self, Parts};
use crate::source::Source;
use crate::{Data, Dataset, Dissimilarity, Engine, Error, LeafOrder, Missing, Precision, Settings};

/// The most items for [`Analysis::steps`].
const MOST_FOR_STEPS: usize = 30;
/// Above this many items, an index that needs all pairs is taken on a sample of half as many.
const MOST_FOR_ALL_PAIRS: usize = 25_000;

/// A dataset made ready to cluster: defaults chosen, missing cells dealt with, columns scaled.
pub struct Analysis {
    dataset: Dataset,
    settings: Settings,
    source: Option<Source>,
    pairwise: bool,
    /// The cells before scaling, if they were scaled.
    unscaled: Option<Cells>,
    notes: Mutex<Vec<String>>,
    progress: Arc<dyn Progress + Send>,
}

impl Analysis {
    /// Prepares `dataset`, in time linear in its size.
    ///
    /// # Errors
    /// A setting does not fit the data, a cell is missing, or the metric is undefined for a row.
    pub fn new(mut dataset: Dataset, mut settings: Settings) -> Result<Self, Error> {
        resolve_defaults(&dataset.data, &mut settings)?;
        let mut notes = std::mem::take(&mut dataset.notes);
        let gower = settings.metric == Some(Measure::Gower.into());
        let (mut pairwise, mut unscaled) = (false, None);
        if let Data::Table { table, categories } = &mut dataset.data {
            // Gower's own way with gaps has no limit.
            let (choice, limit) = if gower && settings.missing.is_none() {
                (Some(Missing::Pairwise), 1.0)
            } else {
                (settings.missing, settings.max_missing)
            };
            let done = missing::resolve(
                Parts { table, categories, annotations: &mut dataset.annotations },
                choice,
                limit,
            )?;
            // R's Canberra, which pairwise promises, differs even without gaps.
            let differs =
                done.is_some() || gower || settings.metric == Some(Measure::Canberra.into());
            pairwise = choice == Some(Missing::Pairwise) && differs;
            notes.extend(done);
            notes.extend(dominant_columns(table, &settings));
        }
        if let Data::Table { table, .. } | Data::Terms { table, .. } = &mut dataset.data
            && (settings.scale, settings.scale_rows) != (Scaling::None, Scaling::None)
        {
            unscaled = Some(table.cells().clone());
            let found = [
                settings.scale.columns(table.dense_mut()?),
                settings.scale_rows.rows(table.dense_mut()?),
            ];
            notes.extend(found.iter().flatten().map(|note| note.explain(table.names())));
        }
        let mut analysis = Self {
            dataset,
            settings,
            source: None,
            pairwise,
            unscaled,
            notes: notes.into(),
            progress: Arc::new(Silent),
        };
        analysis.source =
            analysis.settings.metric.map(|metric| analysis.source_for(metric)).transpose()?;
        if let Some(Source::Dense(distances)) = &analysis.source {
            distances.notes().iter().for_each(|note| analysis.note(note.explain(analysis.names())));
        }
        Ok(analysis)
    }

    /// Reports long work to `progress`, which may stop it.
    pub fn with_progress(self, progress: Arc<dyn Progress + Send>) -> Self {
        Self { progress, ..self }
    }

    /// The data, as it is clustered.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The settings, with the defaults filled in.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The label of each item.
    pub fn labels(&self) -> &[String] {
        self.dataset.labels()
    }

    /// The measurements or terms, as they are clustered.
    pub fn table(&self) -> Option<&Table> {
        self.dataset.table()
    }

    /// The cells of [`Analysis::table`] in the units of the input.
    pub(crate) fn unscaled(&self) -> Option<&Cells> {
        self.unscaled.as_ref().or(self.table().map(Table::cells))
    }

    /// What the data's owner should know, since the last call.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().expect("nothing panics under the lock"))
    }

    /// The settings that decide the tree, by name, as they are saved with it.
    pub fn record(&self) -> BTreeMap<String, String> {
        if let Data::Trees { settings, .. } = &self.dataset.data {
            return settings.clone();
        }
        let settings = &self.settings;
        let unless = |value: String, default: String| (value != default).then_some(value);
        let entries = [
            ("metric", settings.metric.map(|metric| metric.to_string())),
            ("method", settings.method.map(|method| method.to_string())),
            ("missing", settings.missing.map(|missing| missing.to_string())),
            ("scale", unless(settings.scale.to_string(), Scaling::None.to_string())),
            ("scale-rows", unless(settings.scale_rows.to_string(), Scaling::None.to_string())),
            ("engine", unless(settings.engine.to_string(), Engine::Auto.to_string())),
            ("precision", unless(settings.precision.to_string(), Precision::Double.to_string())),
        ];
        entries.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
    }

    /// [`Analysis::record`] as people read it, with the metric and the method first.
    pub fn record_in_order(&self) -> Vec<(String, String)> {
        let mut record = Vec::from_iter(self.record());
        record.sort_by_key(|(name, _)| (name != "metric", name != "method"));
        record
    }

    /// The distances of the items, computed on demand unless they were given.
    ///
    /// # Errors
    /// The input is a tree.
    pub fn distances(&self) -> Result<&dyn Distances<f64>, Error> {
        match (&self.source, &self.dataset.data) {
            (Some(source), _) => Ok(source.distances()),
            (None, Data::Distances { matrix, .. }) => Ok(matrix),
            _ => Err(Error::Data(
                "this needs the data that the tree was made from, not the tree".into(),
            )),
        }
    }

    /// The tree, in the chosen leaf order.
    pub fn tree(&self) -> Result<Tree, Error> {
        let tree = match self.given_tree() {
            Some(tree) => tree.clone(),
            None => {
                self.note_geometry(self.settings.metric, self.method());
                Tree::from_merges(&self.merges()?, Some(self.labels().to_vec()))?
            }
        };
        self.explained(match self.settings.order {
            None => Ok(tree),
            Some(LeafOrder::Merge) => tree.ordered(Order::Merge),
            Some(LeafOrder::Count) => tree.ordered(Order::Count),
            Some(LeafOrder::Distance) => tree.ordered(Order::Distance),
            Some(LeafOrder::Input) => {
                tree.ordered(Order::Like(&(0..self.labels().len()).collect::<Vec<_>>()))
            }
            Some(LeafOrder::Optimal) => tree.optimally_ordered(self.distances()?, self.progress()),
        })
    }

    /// The clusters and their distances before any merge and after each.
    ///
    /// # Errors
    /// There are more than 30 items.
    pub fn steps(&self) -> Result<Vec<Step>, Error> {
        let (distances, items) = (self.distances()?, self.labels().len());
        if items > MOST_FOR_STEPS {
            return Err(Error::Data(format!(
                "steps are shown for at most {MOST_FOR_STEPS} items, and there are {items}"
            )));
        }
        self.explained(cladix_linkage::steps(distances, self.method(), &self.tree()?.merges()?))
    }

    /// `result`, with the rows and columns of its error called by their labels.
    pub fn explained<V>(&self, result: Result<V, impl Explain>) -> Result<V, Error> {
        result.map_err(|error| Error::Data(error.explain(self.names())))
    }

    /// Where long work reports to.
    pub fn progress(&self) -> &dyn Progress {
        &*self.progress
    }

    pub(crate) fn names(&self) -> Names<'_> {
        Names::new(self.labels(), self.table().map_or(&[], Table::columns))
    }

    pub(crate) fn note(&self, note: String) {
        let mut notes = self.notes.lock().expect("nothing panics under the lock");
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Notes a method that assumes Euclidean distances and does not get them. Stylometry pairs Ward
    /// with the Deltas as a matter of course.
    pub(crate) fn note_geometry(&self, metric: Option<Dissimilarity>, method: Method) {
        let fits = matches!(metric, Some(Dissimilarity::Rows(measure)) if measure.is_euclidean() || is_delta(measure) && method == Method::Ward);
        if metric == Some(Measure::SqEuclidean.into()) && method.assumes_euclidean() {
            // R's centroid and median want squares, and on them its ward.D is Ward's method.
            if method != Method::WardD {
                self.note(format!("{method} linkage squares the distances itself, unlike R's centroid and median; give --metric euclidean"));
            }
        } else if method.assumes_euclidean() && !fits {
            let given =
                metric.map_or("these may not be".into(), |metric| format!("{metric} is not"));
            self.note(format!("{method} linkage assumes Euclidean distances, which {given}"));
        }
    }

    pub(crate) fn method(&self) -> Method {
        self.settings.method.unwrap_or_default()
    }

    pub(crate) fn measure(&self) -> Option<Measure> {
        match self.settings.metric? {
            Dissimilarity::Rows(measure) => Some(measure),
            Dissimilarity::Words(_) => None,
        }
    }

    pub(crate) fn given_tree(&self) -> Option<&Tree> {
        match &self.dataset.data {
            Data::Trees { trees, .. } => trees.first(),
            _ => None,
        }
    }

    pub(crate) fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    pub(crate) fn options(&self) -> Options<'_> {
        let categories = if let Data::Table { categories, .. } = &self.dataset.data {
            &categories[..]
        } else {
            &[]
        };
        Options { weights: None, pairwise: self.pairwise, categories }
    }

    pub(crate) fn source_for(&self, metric: Dissimilarity) -> Result<Source, Error> {
        match (metric, &self.dataset.data, self.table()) {
            (Dissimilarity::Rows(measure), _, Some(table))
                if measure == Measure::Gower || self.options().categories.is_empty() =>
            {
                self.explained(Source::of_cells(table.cells(), measure, self.options()))
            }
            (Dissimilarity::Words(similarity), Data::Words { lists, .. }, _) => {
                Ok(Source::Words(self.explained(WordLists::new(lists, similarity))?))
            }
            (_, Data::Words { .. }, _) => Err(Error::Settings(format!(
                "words are compared by letters or edit, not by {metric}"
            ))),
            (Dissimilarity::Words(_), _, Some(_)) => {
                Err(Error::Settings(format!("{metric} compares words; give --as words")))
            }
            (_, _, Some(_)) => {
                Err(Error::Settings(format!("{metric} cannot compare categories; only gower can")))
            }
            _ => Err(Error::Settings("the input has no rows for a metric to compare".into())),
        }
    }

    /// A seeded sample of the items, ascending, if they are too many to take all pairs for `what`.
    pub(crate) fn sample(&self, what: &str) -> Option<Vec<usize>> {
        let (items, size) = (self.labels().len(), MOST_FOR_ALL_PAIRS / 2);
        (items > MOST_FOR_ALL_PAIRS).then(|| {
            self.note(format!(
                "{what} come from a sample of {size} of the {items} items (seed {})",
                self.settings.seed
            ));
            let mut rows = Sampler::new(self.settings.seed, u64::MAX).distinct(size, items);
            rows.sort_unstable();
            rows
        })
    }
}
