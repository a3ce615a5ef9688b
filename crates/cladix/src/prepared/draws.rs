//! The distances on a draw of the columns, for a replicate.

use cladix_core::{Cells, Table};
use cladix_linkage::Rows;
use cladix_metrics::{Measure, Options};
use cladix_prepare::{Recipe, Roles};

use super::Prepared;
use crate::source::Source;
use crate::{Cause, Dissimilarity};

impl Prepared {
    /// The number of columns or words that a replicate draws from. Components are no sample of
    /// anything, so they are taken again from a draw of the features.
    pub(crate) fn width_to_draw(&self) -> usize {
        self.features().map_or(self.data().width(), |features| features.names.len())
    }

    /// The rows and their measure, if a draw's distances are just those of some of their columns.
    pub(crate) fn rows_to_draw(&self) -> Option<(Rows<'_>, Measure)> {
        let is_plain = self.settings.pca.is_none() && self.weights.columns.is_none();
        self.whole_rows(self.settings.metric.as_ref().filter(|_| is_plain))
    }

    /// The distances of all `rows` of a table in this order, on these `columns`, in which neighbours
    /// may repeat.
    pub(crate) fn source_of_draw(
        &self,
        rows: &[usize],
        columns: &[usize],
    ) -> Result<Source, Cause> {
        let metric = self.settings.metric.as_ref().ok_or(Cause::NothingToResample)?;
        let row_weights = self.weights.of_rows(rows).rows;
        let options = Options { row_weights: row_weights.as_deref(), ..self.options() };
        if self.settings.pca.is_some() {
            let scores = self.components_of_draw(columns)?;
            return Ok(Source::of_cells(&scores.select_rows(rows), metric, options)?);
        }
        if let Some(Source::Dense(all)) = self.measured()?.source
            && let Some(drawn) = all.resample(rows, columns)
        {
            return Ok(Source::Dense(drawn?));
        }
        let cells = self.table().ok_or(Cause::NothingToResample)?.cells();
        let (columns, weights) = self.drawn(cells, metric, columns);
        let is_category = |&at: &usize| options.categories.contains(&columns[at]);
        let categories = &Vec::from_iter((0..columns.len()).filter(is_category));
        let options = Options { weights: weights.as_deref(), categories, ..options };
        Ok(Source::of_cells(&cells.select(rows, &columns), metric, options)?)
    }

    /// A column that is drawn several times is computed once, with that weight, where the metric allows.
    fn drawn(
        &self,
        cells: &Cells,
        metric: &Dissimilarity,
        columns: &[usize],
    ) -> (Vec<usize>, Option<Vec<f64>>) {
        let given = self.weights.columns.as_deref();
        let takes_weights = metric.measure().is_some_and(Measure::takes_weights);
        if given.is_none() && (!takes_weights || matches!(cells, Cells::Sparse(_))) {
            return (columns.to_vec(), None);
        }
        let (columns, weights) = with_repeats(columns, given);
        (columns, Some(weights))
    }

    fn components_of_draw(&self, columns: &[usize]) -> Result<Cells, Cause> {
        let features = self.features().ok_or(Cause::NothingToResample)?;
        let (columns, weights) = with_repeats(columns, self.weights.features.as_deref());
        let recipe = Recipe {
            scale: self.settings.scale,
            scale_rows: self.settings.scale_rows,
            column_weights: Some(weights),
            pca: self.settings.pca.map(|count| count.min(columns.len())),
            ..Recipe::default()
        };
        let mut table = Table::new(features.cells.select_columns(&columns), None, None)?;
        recipe
            .fit_with(&mut table, Roles { row_weights: self.row_weights(), ..Roles::default() })?;
        Ok(table.into_parts().0)
    }
}

/// Each of the `columns` once, and its `given` weight times the number of its repeats.
fn with_repeats(columns: &[usize], given: Option<&[f64]>) -> (Vec<usize>, Vec<f64>) {
    let weight = |run: &[usize]| run.len() as f64 * given.map_or(1.0, |given| given[run[0]]);
    columns.chunk_by(|a, b| a == b).map(|run| (run[0], weight(run))).unzip()
}
