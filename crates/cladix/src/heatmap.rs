//! All the parts of a clustermap.

use std::io::{self, Write};

use cladix_core::{Annotation, Partition};
use cladix_io::write_matrix_csv;
use cladix_linkage::Method;
use cladix_tree::{Cut, Tree};

use crate::{Analysis, Cause, CutRequest, Cutting, Dissimilarity, Error, HeatmapCells, Note};

/// Where the order of a clustermap's rows or columns comes from.
#[derive(Clone, Debug, Default)]
pub enum Arrangement {
    /// From clustering them.
    #[default]
    Clustered,
    /// From the input. They then have no tree.
    AsGiven,
    /// From this tree, whose leaves are matched to them by label.
    ByTree(Tree),
}

/// How to arrange a clustermap. The default clusters both sides and cuts neither.
#[derive(Clone, Debug, Default)]
pub struct HeatmapSettings {
    /// The order of the rows.
    pub rows: Arrangement,
    /// The clusters to split them into.
    pub row_cut: Option<CutRequest>,
    /// Annotations to show beside them.
    pub row_strips: Vec<Annotation>,
    /// The order of the columns.
    pub columns: Arrangement,
    /// Their metric, as in [`HeatmapCells::column_tree`].
    pub column_metric: Option<Dissimilarity>,
    /// Their method.
    pub column_method: Option<Method>,
    /// The clusters to split them into.
    pub column_cut: Option<Cut>,
    /// Annotations to show above them.
    pub column_strips: Vec<Annotation>,
}

/// The rows or the columns of a [`Heatmap`].
#[derive(Clone, Debug)]
pub struct HeatmapSide {
    /// The name of each.
    pub labels: Vec<String>,
    /// Their tree, unless they stay as given.
    pub tree: Option<Tree>,
    /// Their clusters, if they were cut.
    pub clusters: Option<Partition>,
    /// Their annotations.
    pub strips: Vec<Annotation>,
}

/// A clustermap as data: its cells, and the tree and clusters of each side.
#[derive(Clone, Debug)]
pub struct Heatmap {
    /// The cells, in the order of the input.
    pub cells: HeatmapCells,
    /// The rows.
    pub rows: HeatmapSide,
    /// The columns.
    pub columns: HeatmapSide,
    /// The notes of the rows' tree and cut.
    pub notes: Vec<Note>,
}

impl Heatmap {
    /// Arranges `cells`, at the cost of a tree for each side that is clustered.
    ///
    /// # Errors
    /// A side without a tree is to be cut, a given tree has other leaves, or a side cannot be
    /// clustered or cut.
    ///
    /// ```
    /// use cladix::{Analysis, Heatmap, HeatmapSettings, Settings, Table, ndarray::array};
    ///
    /// let table = Table::new(array![[1.0, 9.0, 2.0], [8.0, 0.0, 8.0], [1.0, 8.0, 1.0]], None, None)?;
    /// let analysis = Analysis::new(table.into(), Settings::default())?;
    /// let heatmap = Heatmap::of(&analysis, analysis.shown(usize::MAX)?, HeatmapSettings::default())?;
    /// let mut csv = Vec::new();
    /// heatmap.write_csv(&mut csv)?;
    /// assert_eq!(csv, b",2,1,3\n2,0,8,8\n1,9,1,2\n3,8,1,1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of(
        analysis: &Analysis,
        cells: HeatmapCells,
        settings: HeatmapSettings,
    ) -> Result<Self, Error> {
        if matches!(settings.rows, Arrangement::AsGiven) && settings.row_cut.is_some()
            || matches!(settings.columns, Arrangement::AsGiven) && settings.column_cut.is_some()
        {
            return Err(Cause::CutWithoutTree.into());
        }
        let mut notes = Vec::new();
        let mut rows =
            HeatmapSide::new(analysis.labels(), settings.rows, settings.row_strips, || {
                let clustering = analysis.clustering()?;
                notes.clone_from(&clustering.notes);
                Ok(clustering.tree.clone())
            })?;
        let mut columns =
            HeatmapSide::new(&cells.columns, settings.columns, settings.column_strips, || {
                cells.column_tree(analysis, settings.column_metric, settings.column_method)
            })?;
        if let (Some(tree), Some(request)) = (&rows.tree, &settings.row_cut) {
            let cutting = Cutting::of(analysis, tree, request)?;
            notes.extend(cutting.notes);
            rows.clusters = Some(cutting.clusters.partition);
        }
        if let (Some(tree), Some(cut)) = (&columns.tree, settings.column_cut) {
            columns.clusters = Some(tree.cut(cut)?.partition);
        }
        Ok(Self { cells, rows, columns, notes })
    }

    /// Writes the cells in the order in which they are drawn, with their labels.
    ///
    /// # Errors
    /// `out` fails.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let down = self.rows.order();
        let across = self.columns.order();
        let fill_row = |row: usize, cells: &mut [f64]| {
            for (cell, &column) in cells.iter_mut().zip(&across) {
                *cell = self.cells.cells[[down[row], column]];
            }
        };
        write_matrix_csv(
            out,
            &self.rows.labels_in(&down),
            &self.columns.labels_in(&across),
            &fill_row,
        )
    }
}

impl HeatmapSide {
    fn new(
        labels: &[String],
        arrangement: Arrangement,
        strips: Vec<Annotation>,
        cluster: impl FnOnce() -> Result<Tree, Error>,
    ) -> Result<Self, Error> {
        let tree = match arrangement {
            Arrangement::Clustered => Some(cluster()?),
            Arrangement::AsGiven => None,
            Arrangement::ByTree(tree) => Some(tree.numbered_as(labels)?),
        };
        Ok(Self { labels: labels.to_vec(), tree, clusters: None, strips })
    }

    /// The rows or columns in the order in which they are drawn.
    pub fn order(&self) -> Vec<usize> {
        match &self.tree {
            Some(tree) => tree.layout().order,
            None => (0..self.labels.len()).collect(),
        }
    }

    fn labels_in(&self, order: &[usize]) -> Vec<String> {
        order.iter().map(|&at| self.labels[at].clone()).collect()
    }
}
