//! The second step: a dataset made ready to cluster.

use std::fmt;
use std::sync::{Arc, OnceLock};

use cladix_core::memory::{Buffer, Bytes};
use cladix_core::{Cells, Condensed, Distances, Labelled, Progress, Silent, Table, pair_count};
use cladix_linkage::{Job, Rows};
use cladix_metrics::{Measure, Options, WordLists};
use cladix_prepare::{Changes, Missing, Preparation};
use cladix_tree::Tree;

use crate::building::Neighbours;
use crate::source::{Measured, Source};
use crate::{Cause, Data, Dataset, Dissimilarity, Error, Note, Record, Settings};
use crate::{conflict, coordinates, defaults};

/// Distances of no more cycles than this are computed about as fast as they are read back.
const CHEAP: usize = 4;

/// A dataset made ready to cluster: defaults chosen, missing cells dealt with, columns scaled. Every
/// later step takes one, and an [`Analysis`](crate::Analysis) stands in for the one that it holds.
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
    /// The cells before scaling, if they were scaled.
    unscaled: Option<Cells>,
    pairwise: bool,
    neighbours: Neighbours,
    notes: Vec<Note>,
    /// Holds a copy of the rows, which a tree without a matrix never needs.
    source: OnceLock<Result<Source, cladix_metrics::Error>>,
    progress: Arc<dyn Progress + Send>,
}

impl Prepared {
    /// Prepares `dataset`, in time linear in its size. Scaling keeps a copy of the cells. No distance
    /// is computed yet, so a row that the metric cannot take is refused by the first step that needs
    /// one.
    ///
    /// # Errors
    /// A setting does not fit the data or the other settings, or a cell is missing.
    pub fn new(dataset: Dataset, settings: Settings) -> Result<Self, Error> {
        let mut prepared = Self {
            settings: defaults::resolved(settings, &dataset.data)?,
            preparation: None,
            unscaled: None,
            pairwise: false,
            neighbours: Neighbours::default(),
            notes: dataset.notes.clone(),
            source: OnceLock::new(),
            progress: Arc::new(Silent),
            dataset,
        };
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
        select_columns(&mut self.dataset, &place);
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

    fn prepare_table(&mut self) -> Result<(), Error> {
        let categories = self.dataset.data.categories().to_vec();
        let (Data::Table { table, .. } | Data::Terms { table, .. }) = &mut self.dataset.data else {
            return Ok(());
        };
        let recipe = defaults::recipe(&self.settings);
        let measure = self.settings.measure();
        let is_allowed = |choice| measure.is_none_or(|measure| conflict::suits(choice, measure));
        let (preparation, changes) = recipe
            .fit(table, &categories)
            .map_err(|error| error.offering_only(is_allowed))
            .map_err(|error| Error::labelled(error, table.labels(), table.columns()))?;
        follow(&mut self.dataset, &changes);
        self.preparation = Some(preparation);
        self.unscaled = changes.unscaled;
        self.notes.extend(changes.notes.into_iter().map(Note::Prepare));
        if let Data::Table { table, .. } = &self.dataset.data {
            // R's Canberra, which pairwise promises, differs even without gaps.
            let differs =
                matches!(self.settings.measure(), Some(Measure::Gower | Measure::Canberra));
            self.pairwise =
                recipe.missing == Some(Missing::Pairwise) && (changes.has_gaps || differs);
            self.notes.extend(defaults::dominant_columns(table, &self.settings));
        }
        Ok(())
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

    /// The cells of the table in the units of the input.
    pub(crate) fn unscaled(&self) -> Option<&Cells> {
        self.unscaled.as_ref().or(self.table().map(Table::cells))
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
        Options { weights: None, pairwise: self.pairwise, categories: self.data().categories() }
    }

    /// The table and its measure under `metric`, if it is dense and has no gaps.
    pub(crate) fn whole_rows(&self, metric: Option<&Dissimilarity>) -> Option<(Rows<'_>, Measure)> {
        let rows = match self.table()?.cells() {
            Cells::Dense(cells) => cells.view().into(),
            Cells::Narrow(cells) => cells.view().into(),
            _ => return None,
        };
        let measure = metric?.measure()?;
        let is_whole = !self.pairwise && self.place_for(metric?).is_none();
        (is_whole && measure != Measure::Gower).then_some((rows, measure))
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
            (None, _) => Err(Cause::NeedsData),
        }
    }

    /// The distances under another `metric`.
    pub(crate) fn source_for(&self, metric: &Dissimilarity) -> Result<Source, Error> {
        defaults::check_metric(metric, self.data())?;
        if let Some(measure) = metric.measure() {
            conflict::check_preparation(&self.settings.recipe(), measure)
                .map_err(Cause::Conflict)?;
        }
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

/// Leaves a table with just these `columns`, in this order.
pub fn select_columns(dataset: &mut Dataset, columns: &[usize]) {
    if let Data::Table { table, .. } = &mut dataset.data {
        *table = table.select_columns(columns);
        dataset.keep_columns(columns);
    }
}

/// Drops from the annotations and the categories what was dropped from the table.
fn follow(dataset: &mut Dataset, changes: &Changes) {
    if let Some(rows) = &changes.kept_rows {
        for annotation in &mut dataset.annotations {
            *annotation = annotation.select(rows);
        }
    }
    if let Some(kept) = &changes.kept_columns {
        dataset.keep_columns(kept);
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
