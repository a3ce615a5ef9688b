//! A clustermap after ordering and colouring.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use cladix_core::{Annotation, Partition, rounded};
use cladix_tree::Tree;

use super::cells::{OrderedCells, stride};
use super::legend::Legend;
use super::shading::Survey;
use super::side::{ClusterStrip, Side};
use super::skeleton::Skeleton;
use super::strip::StripMaker;
use crate::error::check_count;
use crate::{CellSource, Clustermap, ColourScale, Error, Margin, Style, Subject};

/// What a [`Clustermap`] shows. Each pair is for the rows and then the columns.
#[derive(Clone)]
pub struct ClustermapGeometry<'a> {
    /// The rows and the columns, with their labels and strips.
    pub sides: [Side<'a>; 2],
    /// The trees that are drawn.
    pub skeletons: [Option<Skeleton<'a>>; 2],
    /// The colours of the cells.
    pub scale: ColourScale,
    /// The colour bar.
    pub legend: Legend,
    /// Whether the rows and the columns are the same items, which makes the cells square.
    pub is_square: bool,
    /// Whether each cell's value is to be written in it.
    pub show_values: bool,
    /// Sentences on how to read the figure.
    pub captions: Vec<String>,
    matrix: &'a dyn CellSource,
    copy: Option<Arc<dyn CellSource + Send>>,
}

impl<'a> Clustermap<'a> {
    /// Orders and colours the figure, reading each cell once.
    ///
    /// # Errors
    /// The matrix is empty, a margin does not fit it or marks an unknown label, or the limits are not in order.
    pub fn geometry(&self, style: &Style) -> Result<ClustermapGeometry<'a>, Error> {
        let [height, width] = self.matrix.size();
        if height == 0 || width == 0 {
            return Err(Error::NoCells);
        }
        Self::check_limits(self.limits)?;
        let is_square = std::ptr::eq(self.rows.labels, self.columns.labels);
        let mut maker = StripMaker::new(&style.palettes);
        let mut rows = side(&self.rows, Subject::Rows, height, &mut maker)?;
        let mut columns = side(&self.columns, Subject::Columns, width, &mut maker)?;
        [rows.clusters, columns.clusters] =
            self.cluster_strips([&rows, &columns], is_square, style);
        for side in [&mut rows, &mut columns] {
            side.retitle_clusters(self.rows.strips.iter().chain(self.columns.strips));
        }
        let read: Vec<_> = rows.order.iter().copied().step_by(stride(self.matrix)).collect();
        let is_symmetric = is_square && rows.order == columns.order;
        let copy = is_symmetric.then(|| self.matrix.square_of(&read)).flatten();
        let survey = Survey::of(copy.as_deref().map_or(self.matrix, |copy| copy), is_square);
        let scale = survey.scale(self);
        let skeletons = [skeleton(&self.rows, &rows), skeleton(&self.columns, &columns)];
        let mut captions = Vec::from_iter(self.caption.map(String::from));
        captions.extend(skeletons.iter().flatten().find_map(Skeleton::caption));
        Ok(ClustermapGeometry {
            skeletons,
            sides: [rows, columns],
            legend: Legend::of_scale(self.value_title, scale.clone(), survey.has_gaps),
            scale,
            is_square,
            show_values: self.values,
            captions,
            matrix: self.matrix,
            copy,
        })
    }

    /// Clusters of the columns are other things than those of the rows, unless the figure `is_square`,
    /// and so get a name and colours of their own.
    fn cluster_strips(
        &self,
        [rows, columns]: [&Side; 2],
        is_square: bool,
        style: &Style,
    ) -> [Option<ClusterStrip>; 2] {
        let palette = &style.palettes.clusters;
        let usual = |partition, side: &Side| {
            ClusterStrip::new(partition, palette.for_clusters(partition, &side.order)).named(style)
        };
        let mut of_rows = self.rows.clusters.map(|partition| usual(partition, rows));
        let Some(partition) = self.columns.clusters.filter(|_| !is_square) else {
            return [of_rows, self.columns.clusters.map(|partition| usual(partition, columns))];
        };
        let row_clusters = self.rows.clusters.map_or(0, Partition::count);
        let colours = palette.for_column_clusters(partition, &columns.order, row_clusters);
        let mut of_columns = ClusterStrip::new(partition, colours);
        of_columns.legend.title = "Column cluster".into();
        if let Some(strip) = &mut of_rows {
            strip.legend.title = "Row cluster".into();
        }
        [of_rows, Some(of_columns)]
    }
}

impl ClustermapGeometry<'_> {
    /// The cells in the order drawn.
    pub fn cells(&self) -> OrderedCells<'_> {
        let [rows, columns] = &self.sides;
        let copy = self.copy.as_deref().map(|copy| copy as &dyn CellSource);
        OrderedCells { matrix: self.matrix, copy, rows: &rows.order, columns: &columns.order }
    }

    /// The largest magnitude that the colours tell apart.
    pub fn magnitude(&self) -> f64 {
        self.scale.limits[0].abs().max(self.scale.limits[1].abs())
    }

    /// The text for a cell's `value`, which is short and has the same decimals as its neighbours.
    pub fn value_text(&self, value: f64) -> String {
        let text = match self.magnitude() {
            _ if value.is_nan() => String::new(),
            _ if value.fract() == 0.0 && value.abs() < 1e6 => format!("{:.0}", value + 0.0),
            100.0..1e6 if value.abs() >= 10.0 => format!("{value:.0}"),
            10.0..1e6 if value.abs() >= 1.0 => format!("{value:.1}"),
            0.3..10.0 => format!("{:.2}", (value * 100.0).round() / 100.0 + 0.0),
            _ => rounded(value, 2),
        };
        text.replace('-', "−")
    }
}

/// All of a side but its clusters, whose colours depend on the other side.
fn side<'a>(
    margin: &Margin<'a>,
    subject: Subject,
    items: usize,
    maker: &mut StripMaker<'a, '_>,
) -> Result<Side<'a>, Error> {
    check_count("labels", items, margin.labels.len())?;
    margin.check_marked(subject)?;
    let mut side = Side::of_labels(margin.labels, margin.order());
    check_count("leaves in the tree", items, side.order.len())?;
    check_count("items in the clusters", items, margin.clusters.map_or(items, Partition::items))?;
    side.subject = subject;
    side.show_labels = margin.show_labels;
    if !margin.marked.is_empty() {
        let marked: HashSet<_> = margin.marked.iter().collect();
        let is_marked = |&slot: &usize| marked.contains(&margin.labels[side.order[slot]]);
        side.marked = Some((0..items).filter(is_marked).collect());
    }
    let is_unlisted = |split: &&Annotation| margin.strips.iter().all(|s| s.name != split.name);
    for annotation in margin.strips.iter().chain(margin.split_by.filter(is_unlisted)) {
        let whole = margin.whole_strips.iter().find(|whole| whole.name == annotation.name);
        side.strips.push(maker.strip_of_part(annotation, whole.unwrap_or(annotation), items)?);
    }
    if let Some(annotation) = margin.split_by {
        check_count("values in an annotation", items, annotation.texts().len())?;
        side.split(annotation);
    }
    Ok(side)
}

fn skeleton<'a>(margin: &Margin<'a>, side: &Side) -> Option<Skeleton<'a>> {
    let is_forest = margin.split_by.is_some();
    let has_branches = |tree: &Tree| tree.inner_nodes().len() > usize::from(is_forest);
    let tree =
        margin.tree.filter(|tree| margin.show_tree && tree.items() > 1 && has_branches(tree))?;
    let mut skeleton = Skeleton { is_forest, ..Skeleton::of(Cow::Borrowed(tree)) };
    // There is no axis to read an inversion by, so it would only cross other branches.
    skeleton.raise_inversions();
    if let Some((partition, strip)) = margin.clusters.zip(side.clusters.as_ref()) {
        skeleton.colour_clusters(partition, &strip.colours);
    }
    Some(skeleton)
}
