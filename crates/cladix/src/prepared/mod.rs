//! The second step: a dataset made ready to cluster.

mod columns;
mod draws;
mod table;

use std::fmt;
use std::sync::{Arc, OnceLock};

use cladix_core::memory::{Buffer, Bytes};
use cladix_core::{Cells, Condensed, Distances, Labelled, Progress, Silent, Table, pair_count};
use cladix_linkage::{Job, Rows};
use cladix_metrics::{Measure, Options, WordLists};
use cladix_prepare::Preparation;
use cladix_text::Terms;
use cladix_tree::Tree;

use crate::building::Neighbours;
use crate::source::{Measured, Source};
use crate::weights::{self, Weights};
use crate::{Cause, Data, Dataset, Dissimilarity, Error, Note, Record, Settings};
use crate::{conflict, coordinates, defaults};
pub use columns::Columns;
use columns::Stage;

/// Distances of no more cycles than this are computed about as fast as they are read back.
const CHEAP: usize = 4;

/// A dataset made ready to cluster: defaults chosen, missing cells dealt with, the numbers
/// transformed and scaled. Every later step takes one,
/// and an [`Analysis`](crate::Analysis) stands in for the one that it holds.
///
/// ```
/// use cladix::{Method, Missing, Prepared, Settings, Table, ndarray::array};
///
/// let table = Table::new(array![[0.0, 0.0], [3.0, f64::NAN], [3.0, 4.0]], None, None)?;
/// let settings = Settings { missing: Some(Missing::DropRows), ..Settings::default() };
/// let prepared = Prepared::new(table.into(), settings)?;
/// assert_eq!(prepared.labels(), ["1", "3"]);
/// assert_eq!(prepared.settings().method, Some(Method::Average));
/// assert_eq!(prepared.distances()?.pair(0, 1), 5.0);
/// assert_eq!(prepared.notes()[0].to_string(), "dropped 1 row with missing cells: row 2");
/// # Ok::<(), cladix::Error>(())
/// ```
pub struct Prepared {
    dataset: Dataset,
    settings: Settings,
    preparation: Option<Preparation>,
    counting: Option<Terms>,
    /// The table before its transforms and before its scaling, where those changed it.
    original: Option<Stage>,
    features: Option<Stage>,
    weights: Weights,
    /// The cells with the weights of their columns in them, for an engine that takes only rows.
    folded: OnceLock<Option<Cells>>,
    pairwise: bool,
    neighbours: Neighbours,
    notes: Vec<Note>,
    /// Holds a copy of the rows, which a tree without a matrix never needs.
    source: OnceLock<Result<Source, cladix_metrics::Error>>,
    progress: Arc<dyn Progress + Send>,
}

impl Prepared {
    /// Prepares `dataset`, at the cost of [fitting a recipe](cladix_prepare::Recipe::fit). No distance
    /// is computed yet, so a row that the metric cannot take is refused by the first step that needs
    /// one.
    ///
    /// # Errors
    /// A setting does not fit the data or the other settings, a cell is missing or cannot be
    /// transformed, or a weight is none.
    pub fn new(dataset: Dataset, settings: Settings) -> Result<Self, Error> {
        Self::with_weights(dataset, settings, Weights::default())
    }

    /// [`Prepared::new`] for cells that bring their `weights` from other prepared data.
    pub(crate) fn with_weights(
        dataset: Dataset,
        settings: Settings,
        weights: Weights,
    ) -> Result<Self, Error> {
        let mut prepared = Self {
            settings: defaults::resolved(settings, &dataset.data)?,
            preparation: None,
            counting: None,
            original: None,
            features: None,
            weights,
            folded: OnceLock::new(),
            pairwise: false,
            neighbours: Neighbours::default(),
            notes: dataset.notes.clone(),
            source: OnceLock::new(),
            progress: Arc::new(Silent),
            dataset,
        };
        let Self { dataset, settings, notes, weights, .. } = &mut prepared;
        if let Some(name) = &settings.row_weights {
            weights.rows = Some(weights::take_from(dataset, name, settings.missing, notes)?);
        }
        prepared.find_place();
        prepared.prepare_table()?;
        if let Some(metric) = &prepared.settings.metric {
            defaults::check_metric(metric, &prepared.dataset.data)?;
        }
        let notes = prepared.notes_of_metric()?;
        prepared.notes.extend(notes);
        let (neighbours, notes) = Neighbours::of(&prepared)?;
        prepared.neighbours = neighbours;
        prepared.notes.extend(notes);
        Ok(prepared)
    }

    /// Has this and all later steps report long work to `progress`, which may stop it.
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

    /// As how many copies each item counts, if they have weights. Each is above 0.
    pub fn row_weights(&self) -> Option<&[f64]> {
        self.weights.rows.as_deref()
    }

    /// What was fitted to the table, which can treat new rows in the same way.
    pub fn preparation(&self) -> Option<&Preparation> {
        self.preparation.as_ref()
    }

    /// What was skipped, assumed or noticed in reading and preparing the data.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The settings that decide the tree, or those saved with a tree that was given.
    pub fn record(&self) -> Record {
        match &self.dataset.data {
            Data::Trees { settings, .. } => Record { entries: settings.clone() },
            _ => Record::of(&self.settings),
        }
    }

    /// The name of the GPU that screens the neighbours, if the settings ask for one.
    pub fn adapter(&self) -> Option<&str> {
        Some(&self.neighbours().card.as_ref()?.name)
    }

    /// The distances of the items, computed on demand unless they were given. The first call copies
    /// the rows into the form that the metric wants.
    ///
    /// # Errors
    /// The input is a tree, or the metric is undefined for a row.
    pub fn distances(&self) -> Result<&dyn Distances<f64>, Error> {
        Ok(self.labelled(self.measured())?.distances)
    }

    /// All the distances, stored: O(n²) time, and 4n² bytes.
    ///
    /// # Errors
    /// As for [`Prepared::distances`]; or a pair has no distance, or the matrix does not fit in memory.
    pub fn matrix(&self) -> Result<Condensed<f64>, Error> {
        self.store(self.distances()?, &*self.progress)
    }

    /// Under haversine, leaves the table with latitude and longitude, in this order.
    fn find_place(&mut self) {
        let columns = self.data().columns();
        if self.settings.measure() != Some(Measure::Haversine) {
            return;
        }
        let Some(place) = coordinates::of_place(columns) else { return };
        if columns.len() > place.len() {
            self.notes.push(Note::OnlyThePlace(place.map(|column| columns[column].clone())));
        }
        self.dataset.select_columns(&place);
    }

    /// The places of latitude and longitude among the columns, if the table is a map: under haversine,
    /// or with just two columns that are named so.
    pub fn latitude_and_longitude(&self) -> Option<[usize; 2]> {
        let columns = Some(self.data().columns()).filter(|columns| columns.len() == 2)?;
        match self.settings.measure() {
            Some(Measure::Haversine) => Some([0, 1]),
            _ => coordinates::by_name(columns),
        }
    }

    /// Where the columns lie that a second `metric` takes, unless it takes all as they are.
    fn place_for(&self, metric: &Dissimilarity) -> Option<[usize; 2]> {
        let columns = self.data().columns();
        let place =
            (metric.measure()? == Measure::Haversine).then(|| coordinates::of_place(columns));
        place?.filter(|&place| place != [0, 1] || columns.len() > 2)
    }

    fn notes_of_metric(&self) -> Result<Vec<Note>, Error> {
        let mut notes = Vec::new();
        if let Data::Words { labels, lists } = self.data() {
            notes.extend(defaults::several_scripts(labels, lists));
        }
        let Some(measure) = self.settings.measure() else { return Ok(notes) };
        notes.extend(self.table().and_then(|table| defaults::empty_rows(table, measure)));
        if measure == Measure::Gower && !self.dataset.text_columns.is_empty() {
            notes.push(Note::TextNotCompared(self.dataset.text_columns.clone()));
        }
        // Only a measure that looks at whole columns has anything to say about them.
        if measure.needs_all_rows()
            && let Some(Source::Dense(distances)) = self.labelled(self.measured())?.source
        {
            for note in distances.notes() {
                notes.push(Note::Metric(Labelled::new(note.clone(), &[], self.data().columns())));
            }
        }
        Ok(notes)
    }

    pub(crate) fn data(&self) -> &Data {
        &self.dataset.data
    }

    pub(crate) fn neighbours(&self) -> &Neighbours {
        &self.neighbours
    }

    pub(crate) fn items(&self) -> usize {
        self.labels().len()
    }

    pub(crate) fn progress(&self) -> &Arc<dyn Progress + Send> {
        &self.progress
    }

    /// `result`, with the rows and columns of its error called by their labels.
    pub(crate) fn labelled<V>(&self, result: Result<V, impl Into<Cause>>) -> Result<V, Error> {
        result.map_err(|cause| Error::labelled(cause, self.labels(), self.data().columns()))
    }

    /// How texts were counted, with the vocabulary that they came to have.
    pub(crate) fn counting(&self) -> Option<&Terms> {
        self.counting.as_ref()
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }

    pub(crate) fn given_tree(&self) -> Option<&Tree> {
        match self.data() {
            Data::Trees { trees, .. } => trees.first(),
            _ => None,
        }
    }

    /// Refuses a tree without its data, before any work that needs distances is begun.
    ///
    /// # Errors
    /// The input is a tree.
    pub fn check_has_data(&self) -> Result<(), Error> {
        if self.data().is_clustered() { Err(Cause::NeedsData.into()) } else { Ok(()) }
    }

    pub(crate) fn options(&self) -> Options<'_> {
        Options {
            weights: self.weights.columns.as_deref(),
            pairwise: self.pairwise,
            categories: self.data().categories(),
            row_weights: self.row_weights(),
        }
    }

    /// The table and its measure under `metric`, if it is dense, has no gaps, and needs no
    /// [options](Prepared::options) for that.
    pub(crate) fn whole_rows(&self, metric: Option<&Dissimilarity>) -> Option<(Rows<'_>, Measure)> {
        let measure = metric?.measure()?;
        let is_whole = !self.pairwise && self.place_for(metric?).is_none();
        let weighs_rows = self.weights.rows.is_some() && measure.needs_all_rows();
        let mut cells = self.table()?.cells();
        if !is_whole
            || weighs_rows
            || measure == Measure::Gower
            || matches!(cells, Cells::Sparse(_))
        {
            return None;
        }
        if let Some(weights) = &self.weights.columns {
            if metric != self.settings.metric.as_ref() {
                return None;
            }
            cells =
                self.folded.get_or_init(|| weights::folded(cells, measure, weights)).as_ref()?;
        }
        match cells {
            Cells::Dense(cells) => Some((cells.view().into(), measure)),
            Cells::Narrow(cells) => Some((cells.view().into(), measure)),
            _ => None,
        }
    }

    /// What an engine is to cluster. Whole rows go as they are, since it may need no distances.
    pub(crate) fn job(&self) -> Result<Job<'_, f64>, Cause> {
        Ok(match self.whole_rows(self.settings.metric.as_ref()) {
            Some((rows, measure)) => Job::of_rows(rows, measure),
            None => self.measured()?.distances.into(),
        })
    }

    /// The distances under the metric of the settings.
    pub(crate) fn measured(&self) -> Result<Measured<'_>, Cause> {
        match (&self.settings.metric, self.data()) {
            (Some(metric), _) => match self.source.get_or_init(|| self.build_source(metric)) {
                Ok(source) => Ok(source.into()),
                Err(error) => Err(error.clone().into()),
            },
            (None, Data::Distances { matrix, .. }) => {
                Ok(Measured { distances: matrix, source: None })
            }
            (None, Data::Pairs { pairs, .. }) => Ok(Measured { distances: pairs, source: None }),
            (None, _) => Err(Cause::NeedsData),
        }
    }

    /// The distances under another `metric`.
    pub(crate) fn source_for(&self, metric: &Dissimilarity) -> Result<Source, Error> {
        defaults::check_metric(metric, self.data())?;
        conflict::check_preparation(&self.settings, metric).map_err(Cause::Conflict)?;
        self.labelled(self.build_source(metric))
    }

    fn build_source(&self, metric: &Dissimilarity) -> Result<Source, cladix_metrics::Error> {
        if let (Dissimilarity::Words(similarity), Data::Words { lists, .. }) = (metric, self.data())
        {
            return Ok(Source::Words(WordLists::new(lists, *similarity)?));
        }
        let table = self.table().expect("a metric is checked against its data");
        let place = self.place_for(metric).map(|place| table.cells().select_columns(&place));
        Source::of_cells(place.as_ref().unwrap_or(table.cells()), metric, self.options())
    }

    /// The size of a matrix of the items in double precision.
    pub(crate) fn matrix_size(&self) -> Bytes {
        Bytes::of::<f64>(pair_count(self.items()))
    }

    /// A stored copy of `distances`, if they are faster to read than to compute and so many
    /// `matrices` are within the limit on memory and within what there is.
    pub(crate) fn store_if_faster(
        &self,
        distances: &dyn Distances<f64>,
        matrices: u128,
        progress: &dyn Progress,
    ) -> Result<Option<Condensed<f64>>, Error> {
        let needed = Bytes(matrices * self.matrix_size().0);
        let fits = needed <= self.settings.max_memory && needed.check_available().is_ok();
        let is_faster = distances.stored().is_none() && distances.cost() > CHEAP;
        (fits && is_faster).then(|| self.store(distances, progress)).transpose()
    }

    fn store(
        &self,
        distances: &dyn Distances<f64>,
        progress: &dyn Progress,
    ) -> Result<Condensed<f64>, Error> {
        self.labelled(Condensed::of_with(distances, Buffer::default(), progress))
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Prepared")
            .field("dataset", &self.dataset.describe())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
