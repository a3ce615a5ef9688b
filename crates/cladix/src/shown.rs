//! The cells that a clustermap shows, and the tree of their columns.

use std::borrow::Cow;

use cladix_core::memory::Bytes;
use cladix_core::{Annotation, Cells, Explain, Names, Table, some_of};
use cladix_linkage::Method;
use cladix_metrics::Measure;
use cladix_prepare::{Missing, Scaling, column_variances};
use cladix_tree::Tree;
use ndarray::{Array2, ArrayView2, Axis};

use crate::weights::Weights;
use crate::{Cause, Clustering, Columns, Data, Dissimilarity, Error, Place, Prepared, Settings};

/// The most columns of categories that get a strip without being named.
const MOST_CATEGORIES: usize = 30;
/// The most annotations of the columns that do.
const MOST_UNASKED: usize = 8;

/// The cells of a heatmap.
#[derive(Clone, Debug, PartialEq)]
pub struct HeatmapCells {
    /// The numbers.
    pub cells: Array2<f64>,
    /// The item in each row, ascending.
    pub items: Vec<usize>,
    /// The name of each column.
    pub columns: Vec<String>,
    /// What the input itself says about each column.
    pub column_annotations: Vec<Annotation>,
    /// What the numbers are, such as "z-score".
    pub title: &'static str,
    /// What is not shown.
    pub left_out: Vec<LeftOut>,
    /// The place of each column in the table.
    places: Vec<usize>,
    /// The columns of categories that are clustered, for all the items.
    categories: Vec<Annotation>,
}

/// A part of a table that its heatmap does not show. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum LeftOut {
    /// Only the most variable of `all` the rows are `shown`, and clustered.
    Rows { shown: usize, all: usize },
    /// Only the most variable of `all` the columns of numbers are `shown`.
    Columns { shown: usize, all: usize },
    /// These columns of categories are clustered, but get no strip.
    Categories(Vec<String>),
}

impl Explain for LeftOut {
    fn explain(&self, _: Names) -> String {
        match self {
            Self::Rows { shown, all } => {
                format!("Only the most variable rows, {shown} of {all}, are clustered and shown.")
            }
            Self::Columns { shown, all } => format!(
                "Only the most variable columns, {shown} of {all}, are shown; the rows are clustered on all."
            ),
            Self::Categories(names) => {
                format!("These categories have no strip: {}.", some_of(names.iter()))
            }
        }
    }
}

cladix_core::display_by_index!(LeftOut);

/// A scale for the colours of a heatmap, whatever scale its trees were built on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellScale {
    /// Each column is scaled in this way, or else left in the units of the input or of its transform.
    Columns(Scaling),
    /// Each row is.
    Rows(Scaling),
}

cladix_core::named!(CellScale {
    "none" => Self::Columns(Scaling::None),
    "z" => Self::Columns(Scaling::Z),
    "range" => Self::Columns(Scaling::Range),
    "row-z" => Self::Rows(Scaling::Z),
    "row-range" => Self::Rows(Scaling::Range),
} aliases { "raw" => Self::Columns(Scaling::None) });

impl HeatmapCells {
    /// A copy of the cells as the clustering or its components see them: transformed and scaled if they
    /// were, and as z-scores under a metric that scales the columns itself. Of the columns of numbers, at most the `most` variable
    /// are kept.
    ///
    /// # Errors
    /// The data has no columns of numbers, or they do not fit in memory.
    pub fn of(prepared: &Prepared, most: usize) -> Result<Self, Error> {
        Self::most_variable(prepared, usize::MAX, most)
    }

    /// The same for at most so many `rows` and `columns`: those of the greatest variance before they
    /// were scaled themselves, and the earlier of equals.
    ///
    /// # Errors
    /// As for [`HeatmapCells::of`].
    pub fn most_variable(prepared: &Prepared, rows: usize, columns: usize) -> Result<Self, Error> {
        let features = prepared.features().ok_or(Cause::NoCellsToShow)?;
        let scaled = &*scaled_features(prepared, &features)?;
        let settings = prepared.settings();
        let mut items: Vec<_> = (0..prepared.items()).collect();
        let mut places = columns_of_numbers(&features);
        let (categories, mut left_out) = strips_with_categories(prepared, &[]);
        if items.len() > rows {
            let source = if settings.scale_rows == Scaling::None { scaled } else { features.cells };
            left_out.push(LeftOut::Rows { shown: rows, all: items.len() });
            items = most_variable(&items, copy(source, &items, &places)?.t(), rows);
        }
        if places.len() > columns {
            let all_items: Vec<_> = (0..prepared.items()).collect();
            let unscaled = copy(features.cells, &all_items, &places)?;
            left_out.push(LeftOut::Columns { shown: columns, all: places.len() });
            places = most_variable(&places, unscaled.view(), columns);
        }
        if items.is_empty() || places.is_empty() {
            return Err(Cause::NoCellsToShow.into());
        }
        let is_standardised =
            settings.pca.is_none() && settings.measure().is_some_and(Measure::needs_all_rows);
        let (scaling, title) = match is_standardised {
            true => (Scaling::Z, title(prepared, Scaling::Z, Scaling::None)),
            false => (Scaling::None, title(prepared, settings.scale, settings.scale_rows)),
        };
        Ok(Self {
            cells: by_columns(prepared, scaled, &items, &places, scaling)?,
            columns: picked(features.names, &places),
            column_annotations: features.annotations.iter().map(|of| of.select(&places)).collect(),
            categories,
            items,
            title,
            left_out,
            places,
        })
    }

    /// The same rows and columns of `prepared` on another `scale`, which is fitted to the whole table.
    ///
    /// # Errors
    /// The cells do not fit in memory.
    pub fn rescaled(self, prepared: &Prepared, scale: CellScale) -> Result<Self, Error> {
        let features = prepared.features().ok_or(Cause::NoCellsToShow)?;
        let (cells, title) = match scale {
            CellScale::Columns(scaling) => (
                by_columns(prepared, features.cells, &self.items, &self.places, scaling)?,
                title(prepared, scaling, Scaling::None),
            ),
            CellScale::Rows(scaling) => {
                let all = columns_of_numbers(&features);
                let mut cells = copy(features.cells, &self.items, &all)?;
                scaling.rows(cells.view_mut());
                let kept = self.places.iter().filter_map(|place| all.binary_search(place).ok());
                (
                    cells.select(Axis(1), &Vec::from_iter(kept)),
                    title(prepared, Scaling::None, scaling),
                )
            }
        };
        Ok(Self { cells, title, ..self })
    }

    /// These `strips` of all the items, and one for each column of categories that was clustered, since
    /// no cell can show those.
    pub fn with_categories(&self, strips: &[Annotation]) -> Vec<Annotation> {
        followed_by(strips, &self.categories)
    }

    /// The annotations of the columns that a figure shows unasked: the first eight that sort them into
    /// groups, and so neither are the same for all nor differ for each.
    pub fn usual_column_strips(&self) -> Vec<Annotation> {
        let makes_groups = |about: &&Annotation| {
            let (known, groups) = about.groups();
            (2..known.len()).contains(&groups.count())
        };
        self.column_annotations.iter().filter(makes_groups).take(MOST_UNASKED).cloned().collect()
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
        self.tree_of_columns(&Vec::from_iter(0..self.columns.len()), rows, metric, method)
    }

    /// The same for some of the `columns`.
    pub(crate) fn tree_of_columns(
        &self,
        columns: &[usize],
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
            building: of_rows.building.for_other_items(method.is_some()),
            linker: of_rows.linker.clone().filter(|_| method.is_none()),
            missing: Some(Missing::Pairwise)
                .filter(|_| self.cells.iter().any(|cell| cell.is_nan())),
            max_missing: 1.0,
            ..of_rows.for_prepared_cells()
        };
        // Here the items are the columns, and so are their weights.
        let takes_weights =
            settings.metric.is_none() || settings.measure().is_some_and(Measure::takes_weights);
        let of_items = rows.weights().of_rows(&self.items).rows.filter(|_| takes_weights);
        let weights = Weights { columns: of_items, ..Weights::default() };
        let turned = self.cells.t().select(Axis(0), columns);
        let labels = picked(&self.columns, columns);
        let table = Table::new(turned, Some(labels), Some(picked(rows.labels(), &self.items)))?;
        let clustering = Prepared::with_weights(table.into(), settings, weights)
            .and_then(|columns| Clustering::of(&columns.with_progress(rows.progress().clone())));
        Ok(clustering.map_err(|error| error.at(Place::ColumnTree))?.tree)
    }
}

/// The `labels` at these `places`.
pub fn picked(labels: &[String], places: &[usize]) -> Vec<String> {
    places.iter().map(|&place| labels[place].clone()).collect()
}

fn columns_of_numbers(features: &Columns) -> Vec<usize> {
    (0..features.names.len()).filter(|column| !features.categories.contains(column)).collect()
}

/// These `strips`, and one for each column of categories that was clustered; and those left out.
pub fn strips_with_categories(
    prepared: &Prepared,
    strips: &[Annotation],
) -> (Vec<Annotation>, Vec<LeftOut>) {
    let mut categories = Vec::new();
    let mut lacking = Vec::new();
    for name in picked(prepared.data().columns(), prepared.data().categories()) {
        match prepared.dataset().annotation(&name) {
            Ok(found) if categories.len() < MOST_CATEGORIES => categories.push(found.clone()),
            _ => lacking.push(name),
        }
    }
    let left_out = (!lacking.is_empty()).then_some(LeftOut::Categories(lacking));
    (followed_by(strips, &categories), Vec::from_iter(left_out))
}

/// `strips`, and those `others` that have other names.
fn followed_by(strips: &[Annotation], others: &[Annotation]) -> Vec<Annotation> {
    let is_new = |other: &&Annotation| strips.iter().all(|strip| strip.name != other.name);
    strips.iter().chain(others.iter().filter(is_new)).cloned().collect()
}

/// The `most` of these `places` whose columns of `cells` vary most, in their order.
fn most_variable(places: &[usize], cells: ArrayView2<f64>, most: usize) -> Vec<usize> {
    let kept = cladix_prepare::most_variable(&column_variances(cells), most);
    kept.into_iter().map(|at| places[at]).collect()
}

/// The `features` as they are clustered, or as they were when the components took their place.
fn scaled_features<'a>(
    prepared: &'a Prepared,
    features: &Columns<'a>,
) -> Result<Cow<'a, Cells>, Error> {
    let settings = prepared.settings();
    if let Some(table) = prepared.table().filter(|_| settings.pca.is_none()) {
        return Ok(Cow::Borrowed(table.cells()));
    }
    if !settings.recipe().scales() {
        return Ok(Cow::Borrowed(features.cells));
    }
    let mut cells = features.cells.dense()?.into_owned();
    settings.scale.weighted_columns(cells.view_mut(), prepared.row_weights());
    settings.scale_rows.rows(cells.view_mut());
    Ok(Cow::Owned(cells.into()))
}

/// Some `rows` of some `columns`, after each of those has had this `scaling` over all its rows.
fn by_columns(
    prepared: &Prepared,
    cells: &Cells,
    rows: &[usize],
    columns: &[usize],
    scaling: Scaling,
) -> Result<Array2<f64>, Error> {
    if scaling == Scaling::None {
        return copy(cells, rows, columns);
    }
    let mut whole = copy(cells, &Vec::from_iter(0..cells.shape().0), columns)?;
    scaling.weighted_columns(whole.view_mut(), prepared.row_weights());
    Ok(if rows.len() == whole.nrows() { whole } else { whole.select(Axis(0), rows) })
}

fn copy(cells: &Cells, rows: &[usize], columns: &[usize]) -> Result<Array2<f64>, Error> {
    Bytes::of::<f64>(rows.len() as u128 * columns.len() as u128).check_available()?;
    Ok(match cells.select(rows, columns) {
        Cells::Dense(cells) => cells,
        other => other.dense()?.into_owned(),
    })
}

/// What cells are called after their `columns` and then their `rows` were scaled.
fn title(prepared: &Prepared, columns: Scaling, rows: Scaling) -> &'static str {
    let is_transformed = !prepared.settings().transform.is_empty();
    match (rows, columns, prepared.data()) {
        (Scaling::Z, ..) => "Row z-score",
        (Scaling::None, Scaling::Z, _) => "z-score",
        (Scaling::None, Scaling::None, _) if is_transformed => "Transformed value",
        (Scaling::None, Scaling::None, Data::Terms { .. }) => "Frequency",
        (Scaling::None, Scaling::None, _) => "Value",
        _ => "Scaled value",
    }
}
