//! What a clustermap needs beyond the rows' tree: its cells, and the tree of its columns.

use std::path::Path;

use cladix_core::{Annotation, Table};
use cladix_linkage::Method;
use cladix_metrics::{Measure, Scaling, column_variances};
use cladix_tree::{Builder, NodeId, Tree, match_labels};
use ndarray::Array2;

use crate::dataset::matched;
use crate::{Analysis, Data, Dissimilarity, Error, Missing, Settings};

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

impl Analysis {
    /// The cells as the clustering sees them: scaled if they were, and as z-scores under a metric that
    /// scales the columns itself. Of the columns of numbers, at most the `most` variable are kept.
    ///
    /// # Errors
    /// The data has no columns of numbers, or they do not fit in memory.
    pub fn shown(&self, most: usize) -> Result<HeatmapCells, Error> {
        let lacking = || {
            Error::Data(
                "a clustermap needs columns of numbers; draw `cladix distances` instead".into(),
            )
        };
        let (table, settings) = (self.table().ok_or_else(lacking)?, self.settings());
        let categories = self.options().categories;
        let mut kept: Vec<_> =
            (0..table.columns().len()).filter(|at| !categories.contains(at)).collect();
        if kept.len() > most {
            let spreads =
                column_variances(self.unscaled().unwrap_or(table.cells()).dense()?.view());
            kept.sort_by(|&a, &b| spreads[b].max(0.0).total_cmp(&spreads[a].max(0.0)));
            kept.truncate(most);
            kept.sort_unstable();
        }
        if kept.is_empty() {
            return Err(lacking());
        }
        let mut cells = table.cells().select_columns(&kept).dense()?.into_owned();
        let standardised = self.measure().is_some_and(Measure::needs_all_rows);
        if standardised {
            Scaling::Z.columns(cells.view_mut());
        }
        let title = match (settings.scale_rows, settings.scale, &self.dataset().data) {
            _ if standardised => "z-score",
            (Scaling::Z, ..) => "Row z-score",
            (Scaling::None, Scaling::Z, _) => "z-score",
            (Scaling::None, Scaling::None, Data::Terms { .. }) => "Frequency",
            (Scaling::None, Scaling::None, _) => "Value",
            _ => "Scaled value",
        };
        let columns = kept.into_iter().map(|column| table.columns()[column].clone()).collect();
        Ok(HeatmapCells { cells, columns, title })
    }

    /// The tree of the `shown` columns. By default it has the rows' method, and their metric where that
    /// makes sense for columns, or else the Euclidean one. Missing cells are skipped pair by pair.
    pub fn column_tree(
        &self,
        shown: &HeatmapCells,
        metric: Option<Dissimilarity>,
        method: Option<Method>,
    ) -> Result<Tree, Error> {
        let own = self.measure().filter(|&own| !own.needs_all_rows() && own != Measure::Haversine);
        let settings = Settings {
            metric: metric.or(own.map(Dissimilarity::from)),
            method: method.or(self.settings().method),
            missing: shown.cells.iter().any(|cell| cell.is_nan()).then_some(Missing::Pairwise),
            max_missing: 1.0,
            scale: Scaling::None,
            scale_rows: Scaling::None,
            ..self.settings().clone()
        };
        let table = Table::new(
            shown.cells.t().to_owned(),
            Some(shown.columns.clone()),
            Some(self.labels().into()),
        )?;
        Analysis::new(table.into(), settings).and_then(|columns| columns.tree()).map_err(|error| {
            Error::Data(format!(
                "in the tree of the columns, where each is a row: {error}; give --column-metric or --no-cluster columns"
            ))
        })
    }
}

/// `tree` with its items numbered as their `labels` are, so that it can order a table.
///
/// # Errors
/// The labels differ from the tree's, or repeat.
pub fn tree_of_labels(tree: &Tree, labels: &[String]) -> Result<Tree, Error> {
    if tree.labels() == labels {
        return Ok(tree.clone());
    }
    let items = match_labels(labels, tree.labels())?;
    let renumbered = |node: NodeId| items.get(node.index()).map_or(node, |&item| NodeId::new(item));
    let mut builder = Builder::new(labels.into());
    for node in tree.inner_nodes() {
        let children = tree.children(node).map(|child| (renumbered(child), tree.length(child)));
        builder.join(children, tree.node(node).clone())?;
    }
    Ok(builder.finish()?)
}

/// The annotations in a table whose first column has some of these `labels`, in their order.
/// The `encoding` is as in [`Options`](cladix_io::Options::encoding).
///
/// # Errors
/// The file cannot be read, or matches no label.
pub fn read_annotations_for(
    path: &Path,
    encoding: Option<String>,
    labels: &[String],
) -> Result<Vec<Annotation>, Error> {
    let (theirs, annotations) = cladix_io::read_annotations(path, encoding)?;
    matched(labels, &theirs, annotations)
        .map_err(|problem| Error::Data(format!("{}: {problem}", path.display())))
}
