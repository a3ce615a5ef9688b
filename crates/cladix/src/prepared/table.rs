//! Fits the recipe to the table, and has the rest of the dataset follow.

use std::sync::Arc;

use cladix_metrics::Measure;
use cladix_prepare::{Changes, Missing, Recipe, Roles};

use super::Prepared;
use super::columns::Stage;
use crate::shown::picked;
use crate::{Data, Error, Note, advice, conflict, defaults, weights};

impl Prepared {
    pub(super) fn prepare_table(&mut self) -> Result<(), Error> {
        let Some(table) = self.dataset.table() else { return Ok(()) };
        if let Data::Terms { terms, .. } = self.data() {
            self.counting = Some(terms.fitted_to(table));
        }
        let column_weights = weights::of_columns(&self.settings.column_weights, table.columns())?;
        let recipe = Recipe { column_weights, ..defaults::recipe(&self.settings) };
        // Only these two steps leave the table without the names that its cells had.
        let renames = recipe.top_features.is_some() || recipe.pca.is_some();
        let names = renames.then(|| table.columns().into());
        let mut changes = self.fit(&recipe)?;
        if let Some(all) = recipe.column_weights.as_ref().filter(|_| recipe.pca.is_some()) {
            self.weights.features = Some(changes.of_features(all));
        }
        self.follow(&mut changes, names);
        self.notes.extend(changes.notes.into_iter().map(Note::Prepare));
        // R's Canberra, which pairwise promises, differs even without gaps.
        let differs = matches!(self.settings.measure(), Some(Measure::Gower | Measure::Canberra));
        let is_table = matches!(self.data(), Data::Table { .. });
        self.pairwise = is_table && self.allows_gaps() && (changes.has_gaps || differs);
        if let Some(features) = self.features().filter(|_| is_table) {
            let note = advice::raw_counts(&features, &self.settings)
                .or_else(|| advice::dominant_columns(&features, &self.settings));
            self.notes.extend(note);
        }
        Ok(())
    }

    fn fit(&mut self, recipe: &Recipe) -> Result<Changes, Error> {
        let categories = &self.data().categories().to_vec();
        let ordered = &self.dataset.ordered_among(self.data().columns());
        let roles = Roles { categories, ordered, row_weights: self.weights.rows.as_deref() };
        let measure = self.settings.measure();
        let is_allowed = |choice| {
            measure.is_none_or(|measure| conflict::suits(choice, measure))
                && (choice != Missing::Pairwise || recipe.pca.is_none())
        };
        let table = self.dataset.data.table_mut().expect("there is a table");
        let (preparation, changes) = recipe
            .fit_with(table, roles)
            .map_err(|error| error.offering_only(is_allowed))
            .map_err(|error| Error::labelled(error, table.labels(), table.columns()))?;
        if let Some(weights) = preparation.column_weights() {
            self.weights.columns = Some(weights.to_vec());
        }
        self.preparation = Some(preparation);
        Ok(changes)
    }

    /// Keeps the earlier stages, and drops from all else what was dropped from the table. `names` are
    /// those that it had, unless it still has them.
    fn follow(&mut self, changes: &mut Changes, mut names: Option<Arc<[String]>>) {
        if let Some(rows) = &changes.kept_rows {
            self.dataset.keep_rows(rows);
            self.weights = self.weights.of_rows(rows);
        }
        if let Some(kept) = &changes.kept_columns {
            self.dataset.keep_columns(kept);
            names = names.map(|names| picked(&names, kept).into());
        }
        self.dataset.columns_as_read.clone_from(&names);
        self.original =
            changes.original.take().map(|cells| Stage::new(cells, names.as_ref(), &self.dataset));
        if let Some(kept) = &changes.features {
            self.dataset.keep_columns(kept);
            names = names.map(|names| picked(&names, kept).into());
        }
        self.features =
            changes.unscaled.take().map(|cells| Stage::new(cells, names.as_ref(), &self.dataset));
        if self.settings.pca.is_some() {
            self.dataset.column_annotations.clear();
        }
    }

    /// Whether rows may lack cells, even if none of these does.
    pub(crate) fn allows_gaps(&self) -> bool {
        defaults::recipe(&self.settings).missing == Some(Missing::Pairwise)
    }
}
