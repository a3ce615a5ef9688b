//! The cells that a clustermap shows, and the tree of their columns.

use cladix_core::Table;
use cladix_linkage::Method;
use cladix_metrics::Measure;
use cladix_prepare::{Missing, Scaling, column_variances};
use cladix_tree::Tree;
use ndarray::Array2;

use crate::{Cause, Clustering, Data, Dissimilarity, Error, Place, Prepared, Settings};

/// The cells of a heatmap, with a row for each item.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatmapCells {
    /// The numbers.
    pub cells: Array2<f64>,
    /// The name of each column.
    pub columns: Vec<String>,
    /// What the numbers are, such as "z-score".
    pub title: &'static str,
}

impl HeatmapCells {
    /// A copy of the cells as the clustering sees them: scaled if they were, and as z-scores under a
    /// metric that scales the columns itself. Of the columns of numbers, at most the `most` variable
    /// are kept.
    ///
    /// # Errors
    /// The data has no columns of numbers, or they do not fit in memory.
    pub fn of(prepared: &Prepared, most: usize) -> Result<Self, Error> {
        let table = prepared.table().ok_or(Cause::NoCellsToShow)?;
        let categories = prepared.data().categories();
        let mut kept: Vec<_> =
            (0..table.columns().len()).filter(|column| !categories.contains(column)).collect();
        if kept.len() > most {
            let unscaled = prepared.unscaled().unwrap_or(table.cells());
            let variances = column_variances(unscaled.dense()?.view());
            kept.sort_by(|&a, &b| variances[b].max(0.0).total_cmp(&variances[a].max(0.0)));
            kept.truncate(most);
            kept.sort_unstable();
        }
        if kept.is_empty() {
            return Err(Cause::NoCellsToShow.into());
        }
        let mut cells = table.cells().select_columns(&kept).dense()?.into_owned();
        let settings = prepared.settings();
        let is_standardised = settings.measure().is_some_and(Measure::needs_all_rows);
        if is_standardised {
            Scaling::Z.columns(cells.view_mut());
        }
        let title = match (settings.scale_rows, settings.scale, prepared.data()) {
            _ if is_standardised => "z-score",
            (Scaling::Z, ..) => "Row z-score",
            (Scaling::None, Scaling::Z, _) => "z-score",
            (Scaling::None, Scaling::None, Data::Terms { .. }) => "Frequency",
            (Scaling::None, Scaling::None, _) => "Value",
            _ => "Scaled value",
        };
        let columns = kept.into_iter().map(|column| table.columns()[column].clone()).collect();
        Ok(Self { cells, columns, title })
    }

    /// The tree of the columns. By default it has the method or linker of the `rows`, and their metric
    /// where that makes sense for columns, or else the Euclidean one. Missing cells are skipped pair by
    /// pair.
    ///
    /// # Errors
    /// The metric is undefined for a column, or the tree cannot be built.
    pub fn column_tree(
        &self,
        rows: &Prepared,
        metric: Option<Dissimilarity>,
        method: Option<Method>,
    ) -> Result<Tree, Error> {
        let of_rows = rows.settings();
        let suits_columns =
            |measure: &Measure| !measure.needs_all_rows() && *measure != Measure::Haversine;
        let settings = Settings {
            metric: metric.or(of_rows.measure().filter(suits_columns).map(Dissimilarity::from)),
            method: method.or(of_rows.method),
            linker: of_rows.linker.clone().filter(|_| method.is_none()),
            missing: Some(Missing::Pairwise)
                .filter(|_| self.cells.iter().any(|cell| cell.is_nan())),
            max_missing: 1.0,
            scale: Scaling::None,
            scale_rows: Scaling::None,
            ..of_rows.clone()
        };
        let turned = self.cells.t().to_owned();
        let table = Table::new(turned, Some(self.columns.clone()), Some(rows.labels().into()))?;
        let clustering = Prepared::new(table.into(), settings)
            .and_then(|columns| Clustering::of(&columns.with_progress(rows.progress().clone())));
        Ok(clustering.map_err(|error| error.at(Place::ColumnTree))?.tree)
    }
}
