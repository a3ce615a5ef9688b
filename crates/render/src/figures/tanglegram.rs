//! Two trees, face to face.

use cladix_core::{Annotation, Partition};
use cladix_tree::compare::Matched;

/// Two trees with a line from each item in one to the same item in the other. The subtrees that both
/// have are coloured, and a clade that only one has is grey. Drawing takes O(n log n) time.
///
/// ```
/// use cladix_render::{Figure, Style, Tanglegram};
/// use cladix_tree::{Tree, compare::Matched};
///
/// let [wings, songs] = ["((crow,raven),duck);", "(crow,(raven,duck));"].map(Tree::from_newick);
/// let trees = Matched::new(&wings?, &songs?)?;
/// let figure = Tanglegram { titles: ["Wings", "Songs"], ..Tanglegram::new(&trees) };
/// let scene = figure.scene(&Style::default())?;
/// assert_eq!(scene.texts().filter(|text| text.text == "raven").count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Tanglegram<'a> {
    /// The left tree and the right. They are drawn in the order that they have, so
    /// [untangle](Matched::untangled) them first.
    pub trees: &'a Matched,
    /// What is written above each.
    pub titles: [&'a str; 2],
    /// The title of each axis, in place of "Height".
    pub axis_titles: [Option<&'a str>; 2],
    /// The clusters of each, which then give the colours. A line has that of its cluster on the left.
    pub clusters: Option<&'a [Partition; 2]>,
    /// An annotation that colours the labels, besides getting a strip.
    pub colour_by: Option<&'a Annotation>,
    /// Annotations to show as strips along the leaves.
    pub strips: &'a [Annotation],
    /// Whether the leaves are labelled.
    pub labels: bool,
    /// A sentence for the foot of the figure, such as how well the trees agree.
    pub caption: Option<&'a str>,
}

impl<'a> Tanglegram<'a> {
    /// The trees with their labels, and no titles.
    pub fn new(trees: &'a Matched) -> Self {
        Self {
            trees,
            titles: [""; 2],
            axis_titles: [None; 2],
            clusters: None,
            colour_by: None,
            strips: &[],
            labels: true,
            caption: None,
        }
    }
}
