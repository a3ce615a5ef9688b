//! Items in a plane.

use cladix_core::{Annotation, Partition};

/// Items as points, coloured by cluster, with the labels that have room. Drawing takes linear
/// time, and more than 10,000 points become an image.
///
/// ```
/// use cladix_core::Partition;
/// use cladix_render::{Figure, ScatterPlot, Style};
///
/// let points = [[0.0, 0.0], [0.2, 0.1], [1.5, 1.0]];
/// let clusters = Partition::from_numbers([0, 0, 1]);
/// let plain = ScatterPlot::new(&points, ["PC1", "PC2"]);
/// let figure = ScatterPlot { clusters: Some(&clusters), ..plain };
/// assert!(figure.scene(&Style::default())?.texts().any(|text| text.text == "1 (n = 2)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ScatterPlot<'a> {
    /// The x and y of each item.
    pub points: &'a [[f64; 2]],
    /// The titles of the axes, such as `PC1 (62%)`.
    pub axes: [&'a str; 2],
    /// The label of each item. They are tried for up to 200 items.
    pub labels: Option<&'a [String]>,
    /// Clusters, which give the points their shapes and colours.
    pub clusters: Option<&'a Partition>,
    /// An annotation that gives the colours instead.
    pub colour_by: Option<&'a Annotation>,
    /// Whether a unit is equally long on both axes, so that distances on the page are true.
    pub same_scale: bool,
}

impl<'a> ScatterPlot<'a> {
    /// Points without labels or clusters.
    pub fn new(points: &'a [[f64; 2]], axes: [&'a str; 2]) -> Self {
        Self { points, axes, labels: None, clusters: None, colour_by: None, same_scale: true }
    }
}
