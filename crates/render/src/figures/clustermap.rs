//! The clustermap, and the heatmap of distances.

use std::collections::HashSet;

use cladix_core::{Annotation, Partition};
use cladix_tree::Tree;

use super::cell_source::CellSource;
use crate::{Colour, ColourMap, Error, Subject};

/// A heatmap with trees, clusters and annotations along its sides. Drawing reads each cell twice, and
/// cells smaller than a pixel are averaged.
///
/// ```
/// use cladix_core::{ndarray::array, numbered};
/// use cladix_render::{Clustermap, Figure, Margin, Style};
///
/// let tree = cladix_tree::Tree::from_newick("((a:1,b:1):2,c:3);")?;
/// let cells = array![[1.0, 2.0], [1.5, 2.0], [4.0, 0.0]];
/// let columns = numbered(2);
/// let figure = Clustermap::new(&cells, Margin::of_tree(&tree), Margin::new(&columns));
/// assert!(figure.scene(&Style::default())?.texts().any(|text| text.text == "c"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Clustermap<'a> {
    /// The numbers, already scaled if they are to be.
    pub matrix: &'a dyn CellSource,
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
    /// zeros on the diagonal of distances, and without the outer 0.5% at each end if those would take
    /// a third of the colours of 1,000 cells or more.
    pub limits: [Option<f64>; 2],
    /// The colour of missing cells. The default is one that the map does not have.
    pub missing: Option<Colour>,
    /// Whether to write each cell's value in it.
    pub values: bool,
    /// A sentence for the foot of the figure, such as which rows were left out.
    pub caption: Option<&'a str>,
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
    /// The only labels to draw, each on a line from its place. If there are none, all are drawn.
    pub marked: &'a [String],
    /// Clusters, which get numbers, colours and gaps between them.
    pub clusters: Option<&'a Partition>,
    /// Annotations to show as strips.
    pub strips: &'a [Annotation],
    /// If these are only some of the items, the same annotations for all of them, so that each category
    /// keeps its colour.
    pub whole_strips: &'a [Annotation],
    /// An annotation whose values the tree keeps together. They get names and the gaps, and the root,
    /// which only joins their trees, is not drawn.
    pub split_by: Option<&'a Annotation>,
}

impl<'a> Margin<'a> {
    /// Labels only.
    pub fn new(labels: &'a [String]) -> Self {
        Self {
            labels,
            tree: None,
            show_tree: true,
            show_labels: true,
            marked: &[],
            clusters: None,
            strips: &[],
            whole_strips: &[],
            split_by: None,
        }
    }

    /// The rows or columns from first to last.
    pub fn order(&self) -> Vec<usize> {
        self.tree.map_or_else(|| (0..self.labels.len()).collect(), |tree| tree.layout().order)
    }

    /// A tree and its labels.
    pub fn of_tree(tree: &'a Tree) -> Self {
        Self { tree: Some(tree), ..Self::new(tree.labels()) }
    }

    /// Finds a marked label that none of these rows or columns has.
    pub fn check_marked(&self, of: Subject) -> Result<(), Error> {
        if self.marked.is_empty() {
            return Ok(());
        }
        let known: HashSet<_> = self.labels.iter().collect();
        match self.marked.iter().find(|label| !known.contains(label)) {
            Some(label) => Err(Error::NoSuchLabel { of, label: label.clone() }),
            None => Ok(()),
        }
    }
}

impl<'a> Clustermap<'a> {
    /// With the default colours.
    pub fn new(matrix: &'a dyn CellSource, rows: Margin<'a>, columns: Margin<'a>) -> Self {
        Self {
            matrix,
            rows,
            columns,
            value_title: "Value",
            colour_map: None,
            limits: [None; 2],
            missing: None,
            values: false,
            caption: None,
        }
    }

    /// The heatmap of `distances`, with the same `items` on both sides.
    pub fn of_distances(distances: &'a dyn CellSource, items: Margin<'a>) -> Self {
        Self { value_title: "Distance", ..Self::new(distances, items, items) }
    }

    /// Finds colour `limits` that no data could use.
    pub fn check_limits(limits: [Option<f64>; 2]) -> Result<(), Error> {
        let finite = limits.iter().flatten().all(|limit| limit.is_finite());
        let ordered = !matches!(limits, [Some(low), Some(high)] if low >= high);
        if finite && ordered { Ok(()) } else { Err(Error::ColourLimits) }
    }
}
