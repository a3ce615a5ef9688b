//! All the parts of a clustermap.

use std::borrow::Cow;
use std::io::{self, Write};

use cladix_core::{Annotation, Partition};
use cladix_io::{Matrix, TableFormat};
use cladix_linkage::Method;
use cladix_tree::{Cut, Tree};

use crate::note::add_new;
use crate::shown::picked;
use crate::{
    Analysis, Cause, CellScale, CutRequest, Cutting, Dissimilarity, Error, HeatmapCells, Note,
    slices,
};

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
    /// From the values of this annotation, and within each value from clustering those that have it.
    SplitBy(Annotation),
    /// From the values of this annotation, and within each value from the input.
    GroupedBy(Annotation),
}

impl Arrangement {
    fn can_be_cut(&self) -> bool {
        !matches!(self, Self::AsGiven | Self::GroupedBy(_))
    }

    /// For only these `items`. A tree is of those already.
    fn select(self, items: &[usize]) -> Self {
        match self {
            Self::SplitBy(annotation) => Self::SplitBy(annotation.select(items)),
            Self::GroupedBy(annotation) => Self::GroupedBy(annotation.select(items)),
            other => other,
        }
    }

    fn annotation(&self) -> Option<&Annotation> {
        match self {
            Self::SplitBy(annotation) | Self::GroupedBy(annotation) => Some(annotation),
            _ => None,
        }
    }
}

/// How to arrange a clustermap. The default clusters both sides and cuts neither.
///
/// An annotation of the rows has a value for every item of the analysis, and one of the columns for each
/// column that is shown. The cut of a side that is split is that of the tree of the whole side.
#[derive(Clone, Debug, Default)]
pub struct HeatmapSettings {
    /// The order of the rows.
    pub rows: Arrangement,
    /// The clusters to split them into.
    pub row_cut: Option<CutRequest>,
    /// Annotations to show beside them.
    pub row_strips: Vec<Annotation>,
    /// An annotation whose values label them. Those that have none keep their own label.
    pub row_labels: Option<Annotation>,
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
    /// An annotation whose values label them.
    pub column_labels: Option<Annotation>,
    /// The scale of the cells, if not the one that they are clustered on.
    pub scale: Option<CellScale>,
}

/// The rows or the columns of a [`Heatmap`].
#[derive(Clone, Debug)]
pub struct HeatmapSide {
    /// The name of each.
    pub labels: Vec<String>,
    /// Their tree, unless they stay as given. If they are split, its root holds the slices.
    pub tree: Option<Tree>,
    /// Their clusters, if they were cut.
    pub clusters: Option<Partition>,
    /// Their annotations.
    pub strips: Vec<Annotation>,
    /// If only some are shown, the same annotations for all.
    pub whole_strips: Vec<Annotation>,
    /// The annotation that splits them.
    pub split_by: Option<Annotation>,
    /// What each is called in a figure, if not by its name.
    pub shown_labels: Option<Vec<String>>,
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
    /// What is left out, in sentences for the foot of the figure.
    pub caption: Option<String>,
}

impl Heatmap {
    /// Arranges `cells`, at the cost of a tree for each side that is clustered.
    ///
    /// # Errors
    /// A side without a tree is to be cut, a given tree or an annotation is of other items, or a side
    /// cannot be clustered or cut.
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
        settings.check(analysis.labels().len(), cells.columns.len())?;
        let mut notes = Vec::new();
        let rows = rows(analysis, &cells, &settings, &mut notes)?;
        let columns = columns(analysis, &cells, &settings)?;
        let cells = match settings.scale {
            Some(scale) => cells.rescaled(analysis, scale)?,
            None => cells,
        };
        let sentences: Vec<_> = cells.left_out.iter().map(ToString::to_string).collect();
        let caption = (!sentences.is_empty()).then(|| sentences.join(" "));
        Ok(Self { cells, rows, columns, notes, caption })
    }

    /// Writes the cells in the order in which they are drawn, with their labels.
    ///
    /// # Errors
    /// `out` fails.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        self.with_matrix(|matrix| TableFormat::Csv.write(matrix, out))
    }

    /// Lends the cells in the order in which they are drawn, as a table to write in any format.
    pub fn with_matrix<R>(&self, use_matrix: impl FnOnce(&Matrix) -> R) -> R {
        let down = self.rows.order();
        let across = self.columns.order();
        let fill_row = |row: usize, cells: &mut [f64]| {
            for (cell, &column) in cells.iter_mut().zip(&across) {
                *cell = self.cells.cells[[down[row], column]];
            }
        };
        use_matrix(&Matrix {
            labels: &picked(self.rows.drawn_labels(), &down),
            columns: &picked(self.columns.drawn_labels(), &across),
            fill: &fill_row,
        })
    }
}

impl HeatmapSettings {
    fn check(&self, items: usize, columns: usize) -> Result<(), Error> {
        if self.row_cut.is_some() && !self.rows.can_be_cut()
            || self.column_cut.is_some() && !self.columns.can_be_cut()
        {
            return Err(Cause::CutWithoutTree.into());
        }
        let of_rows = self.row_strips.iter().chain(&self.row_labels).chain(self.rows.annotation());
        let of_columns = self.column_labels.iter().chain(self.columns.annotation());
        let counts = of_rows.map(|of| (of, items)).chain(of_columns.map(|of| (of, columns)));
        for (annotation, count) in counts {
            let found = annotation.texts().len();
            cladix_core::Error::check_count("values in an annotation", count, found)?;
        }
        Ok(())
    }
}

fn rows(
    whole: &Analysis,
    cells: &HeatmapCells,
    settings: &HeatmapSettings,
    notes: &mut Vec<Note>,
) -> Result<HeatmapSide, Error> {
    let items = &cells.items;
    let is_part = items.len() < whole.labels().len();
    let part = is_part.then(|| slices::analysis_of(whole, items)).transpose()?;
    let analysis = part.as_ref().unwrap_or(whole);
    let mut cluster = |rows: &[usize]| {
        let slice = match rows.len() < items.len() {
            true => Some(slices::analysis_of(
                whole,
                &Vec::from_iter(rows.iter().map(|&row| items[row])),
            )?),
            false => None,
        };
        let clustering = slice.as_ref().unwrap_or(analysis).clustering()?;
        add_new(notes, clustering.notes.iter().cloned());
        Ok(clustering.tree.clone())
    };
    let arrangement = settings.rows.clone().select(items);
    let mut side = HeatmapSide::new(analysis.labels(), arrangement, &mut cluster)?;
    if let Some(request) = &settings.row_cut {
        let cutting = Cutting::of(analysis, &*side.tree_to_cut(cluster)?, request)?;
        notes.extend(cutting.notes);
        side.clusters = Some(cutting.clusters.partition);
    }
    let mut strips = cells.with_categories(&settings.row_strips);
    side.strips = strips.iter().map(|strip| strip.select(items)).collect();
    if is_part {
        strips.extend(settings.rows.annotation().cloned());
        side.whole_strips = strips;
    }
    side.label_by(settings.row_labels.as_ref().map(|names| names.select(items)).as_ref());
    Ok(side)
}

fn columns(
    analysis: &Analysis,
    cells: &HeatmapCells,
    settings: &HeatmapSettings,
) -> Result<HeatmapSide, Error> {
    let cluster = |columns: &[usize]| {
        cells.tree_of_columns(
            columns,
            analysis,
            settings.column_metric.clone(),
            settings.column_method,
        )
    };
    let mut side = HeatmapSide::new(&cells.columns, settings.columns.clone(), cluster)?;
    if let Some(cut) = settings.column_cut {
        side.clusters = Some(side.tree_to_cut(cluster)?.cut(cut)?.partition);
    }
    side.strips.clone_from(&settings.column_strips);
    side.label_by(settings.column_labels.as_ref());
    Ok(side)
}

impl HeatmapSide {
    /// `cluster` gives the tree of any of the rows or columns.
    fn new(
        labels: &[String],
        arrangement: Arrangement,
        mut cluster: impl FnMut(&[usize]) -> Result<Tree, Error>,
    ) -> Result<Self, Error> {
        let tree = match &arrangement {
            Arrangement::Clustered => Some(cluster(&Vec::from_iter(0..labels.len()))?),
            Arrangement::AsGiven => None,
            Arrangement::ByTree(tree) => Some(tree.numbered_as(labels)?),
            Arrangement::SplitBy(by) => Some(slices::forest(labels, &slices::slices(by), cluster)?),
            Arrangement::GroupedBy(by) => Some(slices::in_order(labels, &slices::slices(by))?),
        };
        Ok(Self {
            labels: labels.to_vec(),
            tree,
            clusters: None,
            strips: Vec::new(),
            whole_strips: Vec::new(),
            split_by: arrangement.annotation().cloned(),
            shown_labels: None,
        })
    }

    /// The rows or columns in the order in which they are drawn.
    pub fn order(&self) -> Vec<usize> {
        match &self.tree {
            Some(tree) => tree.layout().order,
            None => (0..self.labels.len()).collect(),
        }
    }

    /// The labels in a figure.
    pub fn drawn_labels(&self) -> &[String] {
        self.shown_labels.as_ref().unwrap_or(&self.labels)
    }

    /// The trees of slices are no clustering of the whole side.
    fn tree_to_cut(
        &self,
        mut cluster: impl FnMut(&[usize]) -> Result<Tree, Error>,
    ) -> Result<Cow<'_, Tree>, Error> {
        Ok(match self.tree.as_ref().filter(|_| self.split_by.is_none()) {
            Some(tree) => Cow::Borrowed(tree),
            None => Cow::Owned(cluster(&Vec::from_iter(0..self.labels.len()))?),
        })
    }

    fn label_by(&mut self, annotation: Option<&Annotation>) {
        let label = |(text, own): (Option<String>, &String)| text.unwrap_or_else(|| own.clone());
        self.shown_labels =
            annotation.map(|by| by.texts().into_iter().zip(&self.labels).map(label).collect());
    }
}
