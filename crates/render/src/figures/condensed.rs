//! The condensed tree of a stable cut.

use cladix_tree::CondensedTree;

/// How the clusters of a stable cut arise and dwindle as the density rises (Campello, Moulavi and
/// Sander 2013). A branch is as wide as it has items, so its area is its stability. Drawing takes
/// O(n log n) time.
///
/// ```
/// use cladix_render::{CondensedPlot, Figure, Style};
/// use cladix_tree::{Basis, Stable, Tree};
///
/// let tree = Tree::from_newick("(((a:1,b:1):3,(c:2,d:2):2):5,e:9);")?;
/// let condensed = Stable::new(2).condense(&tree.merges()?, &Basis::default())?;
/// let scene = CondensedPlot::new(&condensed).scene(&Style::default())?;
/// assert!(scene.texts().any(|text| text.text.contains("unassigned: 1 item")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CondensedPlot<'a> {
    /// The tree, with the clusters that were chosen of it.
    pub tree: &'a CondensedTree,
}

impl<'a> CondensedPlot<'a> {
    /// The plot of `tree`.
    pub fn new(tree: &'a CondensedTree) -> Self {
        Self { tree }
    }
}
