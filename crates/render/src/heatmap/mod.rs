//! The clustermap, and the heatmap of distances.

mod cells;
mod matrix;
mod shading;

use cladix_core::{Annotation, Partition};
use cladix_tree::Tree;
pub use matrix::{Matrix, Pairs};
pub use shading::Shading;

use crate::dendrogram::Branches;
use crate::layout::{Frame, Sketch, Track, compose};
use crate::{Colour, ColourMap, Error, Figure, Legend, Point, Scene, Style};

/// A heatmap with trees, clusters and annotations along its sides. Drawing reads each cell twice, and
/// cells smaller than a pixel are averaged.
///
/// ```
/// use cladix_core::{ndarray::array, numbered};
/// use cladix_render::{Clustermap, Figure, Margin, Style};
///
/// let tree = cladix_tree::Tree::from_newick("((a:1,b:1):2,c:3);")?;
/// let (cells, columns) = (array![[1.0, 2.0], [1.5, 2.0], [4.0, 0.0]], numbered(2));
/// let figure = Clustermap::new(&cells, Margin::of_tree(&tree), Margin::new(&columns));
/// assert!(figure.scene(&Style::default())?.texts().any(|text| text.text == "c"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Clustermap<'a> {
    /// The numbers, already scaled if they are to be.
    pub matrix: &'a dyn Matrix,
    /// What goes with the rows.
    pub rows: Margin<'a>,
    /// What goes with the columns.
    pub columns: Margin<'a>,
    /// The title of the colour bar.
    pub value_title: &'a str,
    /// The default is `RdBu_r` for values on both sides of zero, and otherwise `viridis`. For such
    /// values a diverging map is centred on zero.
    pub colour_map: Option<&'a ColourMap>,
    /// The values that get the first and the last colour. By default they span the cells, without the
    /// outer 0.5% at each end if those would take a third of the colours of 1,000 cells or more.
    pub limits: [Option<f64>; 2],
    /// The colour of missing cells. The default is one that the map does not have.
    pub missing: Option<Colour>,
    /// Whether to write each cell's value in it.
    pub values: bool,
}

/// What goes with the rows, or the columns, of a [`Clustermap`].
#[derive(Clone, Copy, Debug)]
pub struct Margin<'a> {
    /// The label of each.
    pub labels: &'a [String],
    /// The tree that orders them, whose item i is row or column i. Without one they stay in order.
    pub tree: Option<&'a Tree>,
    /// Whether the tree is drawn.
    pub show_tree: bool,
    /// Whether the labels are drawn.
    pub show_labels: bool,
    /// Clusters, which get numbers, colours and gaps between them.
    pub clusters: Option<&'a Partition>,
    /// Annotations to show as strips.
    pub strips: &'a [Annotation],
}

impl<'a> Margin<'a> {
    /// Labels only.
    pub fn new(labels: &'a [String]) -> Self {
        Self { labels, tree: None, show_tree: true, show_labels: true, clusters: None, strips: &[] }
    }

    /// The rows or columns from first to last.
    pub fn order(&self) -> Vec<usize> {
        self.tree.map_or_else(|| (0..self.labels.len()).collect(), |tree| tree.layout().order)
    }

    /// A tree and its labels.
    pub fn of_tree(tree: &'a Tree) -> Self {
        Self { tree: Some(tree), ..Self::new(tree.labels()) }
    }
}

impl<'a> Clustermap<'a> {
    /// With the default colours.
    pub fn new(matrix: &'a dyn Matrix, rows: Margin<'a>, columns: Margin<'a>) -> Self {
        let (colour_map, limits, missing) = (None, [None; 2], None);
        Self {
            matrix,
            rows,
            columns,
            value_title: "Value",
            colour_map,
            limits,
            missing,
            values: false,
        }
    }

    /// The heatmap of `distances`, with the same `items` on both sides.
    pub fn of_distances(distances: &'a dyn Matrix, items: Margin<'a>) -> Self {
        Self { value_title: "Distance", ..Self::new(distances, items, items) }
    }

    /// Whether the rows and the columns are the same items, which makes the cells square.
    pub fn is_square(&self) -> bool {
        std::ptr::eq(self.rows.labels, self.columns.labels)
    }

    fn natural_size(&self, shading: &Shading) -> Point {
        let [rows, columns] = self.matrix.size();
        let valued = self.value_width(&shading.scale).map(|width| 0.8 * width + 0.7);
        let side = |count: usize, pitch: f64, margin: &Margin, longest: f64| {
            let longest =
                if margin.show_labels || valued.is_some() { longest } else { 0.5 * longest };
            Track::natural_length(count, pitch, longest).max((4.0 * count as f64).min(18.0))
        };
        let width = side(columns, valued.unwrap_or(0.0).max(1.3), &self.columns, 110.0);
        let height = side(rows, if valued.is_some() { 1.5 } else { 1.3 }, &self.rows, 130.0);
        if self.is_square() {
            [width; 2]
        } else {
            [width.max((0.55 * height).min(3.0 * columns as f64)), height]
        }
    }

    fn draw(&self, shading: &Shading, sketch: &mut Sketch, plot: Point) {
        let em = sketch.pen.em;
        let [width, height] = if self.is_square() { [plot[0].min(plot[1]); 2] } else { plot };
        let margins = [&self.rows, &self.columns];
        let tracks =
            [(0, [1.0, 0.0], height), (1, [0.0, 1.0], width)].map(|(axis, out, length)| {
                let track = Track::new(
                    Frame::Straight { origin: [0.0; 2], out },
                    &shading.orders[axis],
                    length,
                );
                match margins[axis].clusters {
                    Some(partition) => track.split(partition.clusters(), 0.35 * em),
                    None => track,
                }
            });
        self.draw_cells(sketch, &shading.scale, &tracks);
        sketch.explain(&shading.legend);
        let tree_depth = (0.12 * width.max(height)).clamp(4.0 * em, 9.0 * em);
        for (axis, (track, margin)) in tracks.iter().zip(margins).enumerate() {
            let mut out = -0.1 * em;
            for key in &shading.keys[axis] {
                out -= Track::depth(1) * em;
                track.draw_key(sketch, key, out);
            }
            if let Some(partition) = margin.clusters {
                let colours = &shading.cluster_colours[axis];
                out -= Track::depth(1) * em;
                if !track.draw_clusters(
                    sketch,
                    |item| Some(partition.clusters()[item]),
                    colours,
                    out,
                ) {
                    let mut legend = Legend::of_clusters(partition, colours, false);
                    if axis == 1 && !self.is_square() {
                        legend.title = "Column cluster".into();
                    }
                    sketch.explain(&legend);
                }
            }
            if let Some(outline) = &shading.trees[axis] {
                out -= 0.2 * em;
                Branches::new(outline, track, [out, out - tree_depth]).draw(sketch, 0.09);
            }
            if margin.show_labels {
                let labels = (margin.labels, ["row label", "column label"][axis]);
                track.draw_labels(sketch, labels, None, [width, height][axis] + 0.4 * em);
            }
        }
    }
}

impl Figure for Clustermap<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let shading = self.shading(style)?;
        compose(style, self.natural_size(&shading), |sketch, plot| {
            self.draw(&shading, sketch, plot)
        })
    }
}
