//! The dendrogram.

use std::fmt::Debug;

use cladix_core::{Annotation, Partition};
use cladix_tree::{Clusters, Pruned, Tree};

/// A tree with its labels, clusters and annotations. Drawing takes O(n log n) time, and the size of
/// the result follows the canvas rather than the tree.
///
/// ```
/// use cladix_render::{Dendrogram, Figure, Orientation, Style};
/// use cladix_tree::{Cut, Tree};
///
/// let tree = Tree::from_newick("((crow:1,raven:1):2,duck:3);")?;
/// let clusters = tree.cut(Cut::AtHeight(2.0))?;
/// let figure = Dendrogram {
///     orientation: Orientation::Left,
///     clusters: Some(&clusters),
///     ..Dendrogram::new(&tree)
/// };
/// assert!(figure.scene(&Style::default())?.texts().any(|text| text.text == "cut at 2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Dendrogram<'a> {
    /// Any tree. One without heights is drawn by its branch lengths, if it has them.
    pub tree: &'a Tree,
    /// Where the root is.
    pub orientation: Orientation,
    /// A cut of the tree, for the cut line, the colours of the branches and the cluster numbers.
    pub clusters: Option<&'a Clusters>,
    /// An annotation that colours the labels, besides getting a strip.
    pub colour_by: Option<&'a Annotation>,
    /// Annotations to show as strips along the leaves.
    pub strips: &'a [Annotation],
    /// Shows only so many clusters at the top of the tree, with their sizes.
    pub top: Option<usize>,
    /// What names those clusters, if their sizes are not to be all that is said of them.
    pub namer: Option<&'a dyn Namer>,
    /// Where a merge goes that is lower than one below it.
    pub inversions: Inversions,
    /// What is written on the branches.
    pub branch_text: BranchText,
    /// A second support for each node, in percent, to write after its own: `99/3` for an AU p-value
    /// and a bootstrap share.
    pub second_support: &'a [Option<f64>],
    /// Whether the leaves are labelled.
    pub labels: bool,
    /// The title of the axis, in place of "Height".
    pub axis_title: Option<&'a str>,
    /// A sentence for the foot of the figure, such as what the support values are.
    pub caption: Option<&'a str>,
    /// Whether a page lets its reader cut at another height. That misleads where the heights are not
    /// those of the tree that the clusters come from, as in a consensus.
    pub cut_can_move: bool,
}

/// Finds names for groups of a tree's items.
pub trait Namer: Debug + Sync {
    /// A short name for each of the `groups`, or an empty one; or none at all.
    fn names(&self, groups: &Partition) -> Vec<String>;
}

/// Where a dendrogram has a merge that is lower than one below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inversions {
    /// At its own height, so that it crosses the branches below.
    #[default]
    Keep,
    /// At the height of that one, which is the lowest cut that keeps it whole.
    Raise,
}

cladix_core::named!(Inversions { "keep" => Self::Keep, "raise" => Self::Raise });

/// Where the root of a dendrogram is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orientation {
    /// Above the leaves.
    #[default]
    Top,
    /// Below them.
    Bottom,
    /// To their left.
    Left,
    /// To their right.
    Right,
    /// In the middle of a ring of leaves.
    Fan,
}

cladix_core::named!(Orientation {
    "top" => Self::Top,
    "bottom" => Self::Bottom,
    "left" => Self::Left,
    "right" => Self::Right,
    "fan" => Self::Fan,
} aliases { "circular" => Self::Fan });

/// What is written on the branches of a dendrogram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BranchText {
    /// The support or the name of each inner node that has one.
    #[default]
    Support,
    /// The length of each branch.
    Length,
    /// Nothing.
    None,
}

cladix_core::named!(BranchText {
    "support" => Self::Support,
    "length" => Self::Length,
    "none" => Self::None,
} aliases { "lengths" => Self::Length });

impl<'a> Dendrogram<'a> {
    /// The whole tree with its labels and any support values, and the root at the top.
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            orientation: Orientation::default(),
            clusters: None,
            colour_by: None,
            strips: &[],
            top: None,
            namer: None,
            inversions: Inversions::default(),
            branch_text: BranchText::default(),
            second_support: &[],
            labels: true,
            axis_title: None,
            caption: None,
            cut_can_move: true,
        }
    }

    /// For each leaf of the `top` of the tree, its name if it stands for several items and has one.
    pub fn names_of(&self, top: &Pruned) -> Vec<Option<String>> {
        let tips = &top.origins[..top.tree.items()];
        let Some(namer) = self.namer else { return vec![None; tips.len()] };
        let layout = self.tree.layout();
        let mut tips_of_items = vec![0; self.tree.items()];
        for (tip, &node) in tips.iter().enumerate() {
            for &item in layout.items(node) {
                tips_of_items[item] = tip;
            }
        }
        let groups = Partition::from_numbers(tips_of_items);
        let names = namer.names(&groups);
        let name = |&node| {
            let name = names.get(groups.cluster_of(layout.items(node)[0])?)?;
            (!self.tree.is_leaf(node) && !name.is_empty()).then(|| name.clone())
        };
        tips.iter().map(name).collect()
    }
}
