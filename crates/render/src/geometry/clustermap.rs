//! A clustermap after ordering and colouring.

use std::borrow::Cow;

use cladix_core::{Partition, rounded};

use super::cells::OrderedCells;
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
    matrix: &'a dyn CellSource,
}

impl<'a> Clustermap<'a> {
    /// Orders and colours the figure, reading each cell once.
    ///
    /// # Errors
    /// The matrix is empty, a margin does not fit it, or the limits are not in order.
    pub fn geometry(&self, style: &Style) -> Result<ClustermapGeometry<'a>, Error> {
        let [height, width] = self.matrix.size();
        if height == 0 || width == 0 {
            return Err(Error::NoCells);
        }
        Self::check_limits(self.limits)?;
        let cluster_count = |margin: &Margin| margin.clusters.map_or(0, Partition::count);
        let most_clusters = cluster_count(&self.rows).max(cluster_count(&self.columns));
        let mut maker = StripMaker::new(&style.palettes, most_clusters);
        let rows = side(&self.rows, Subject::Rows, height, &mut maker, style)?;
        let mut columns = side(&self.columns, Subject::Columns, width, &mut maker, style)?;
        let is_square = std::ptr::eq(self.rows.labels, self.columns.labels);
        if !is_square && let Some(strip) = &mut columns.clusters {
            strip.legend.title = "Column cluster".into();
        }
        let survey = Survey::of(self.matrix);
        let scale = survey.scale(self);
        Ok(ClustermapGeometry {
            skeletons: [skeleton(&self.rows, &rows), skeleton(&self.columns, &columns)],
            sides: [rows, columns],
            legend: Legend::of_scale(self.value_title, scale.clone(), survey.has_gaps),
            scale,
            is_square,
            show_values: self.values,
            matrix: self.matrix,
        })
    }
}

impl ClustermapGeometry<'_> {
    /// The cells in the order drawn.
    pub fn cells(&self) -> OrderedCells<'_> {
        let [rows, columns] = &self.sides;
        OrderedCells { matrix: self.matrix, rows: &rows.order, columns: &columns.order }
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

fn side<'a>(
    margin: &Margin<'a>,
    subject: Subject,
    items: usize,
    maker: &mut StripMaker<'a, '_>,
    style: &Style,
) -> Result<Side<'a>, Error> {
    check_count("labels", items, margin.labels.len())?;
    let mut side = Side::of_labels(margin.labels, margin.order());
    check_count("leaves in the tree", items, side.order.len())?;
    side.subject = subject;
    side.show_labels = margin.show_labels;
    if let Some(partition) = margin.clusters {
        side.clusters = Some(ClusterStrip::along(&side.order, partition, style)?);
    }
    for annotation in margin.strips {
        side.strips.push(maker.strip(annotation, items)?);
    }
    Ok(side)
}

fn skeleton<'a>(margin: &Margin<'a>, side: &Side) -> Option<Skeleton<'a>> {
    let tree = margin.tree.filter(|tree| margin.show_tree && tree.items() > 1)?;
    let mut skeleton = Skeleton::of(Cow::Borrowed(tree));
    if let Some((partition, strip)) = margin.clusters.zip(side.clusters.as_ref()) {
        skeleton.colour(&tree.node_clusters(partition), &strip.colours);
    }
    Some(skeleton)
}
