use cladix_core::{Annotation, Wording};
use cladix_tree::{Clusters, CondensedTree, Tree};

use crate::{CutRequest, Note, Prepared, Scores};

/// What a report is about. [`Report::page`] works out the rest.
///
/// ```
/// use cladix::render::Style;
/// use cladix::{Analysis, Cut, Report, Settings, Table, ndarray::array};
///
/// let table = Table::new(array![[0.0], [1.0], [9.0], [10.0], [11.0]], None, None)?;
/// let analysis = Analysis::new(table.into(), Settings::default())?;
/// let tree = analysis.tree()?;
/// let clusters = tree.cut(Cut::Count(2))?;
/// let page = Report::new(&analysis, &tree, Some(&clusters), "five points").page(&Style::default())?;
/// assert!(page.to_html().contains("The 5 items fall into 2 clusters, of 2 and 3 items."));
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// The data and settings.
    pub prepared: &'a Prepared,
    /// Their tree.
    pub tree: &'a Tree,
    /// The clusters, whatever made them, unless there are none.
    pub clusters: Option<&'a Clusters>,
    /// The rule that made them, for the list of settings.
    pub request: Option<&'a CutRequest>,
    /// The scores that they were chosen by. Those of the usual cuts are not worked out again.
    pub scores: Option<&'a Scores>,
    /// The condensed tree that they were chosen of, if the cut was the stable one.
    pub condensed: Option<&'a CondensedTree>,
    /// The name of the input.
    pub source: &'a str,
    /// Notes to give after those of the data, such as the tree's and the cut's.
    pub notes: &'a [Note],
    /// Annotations to show beside the items.
    pub strips: &'a [Annotation],
    /// Known groups to compare the clusters with.
    pub truth: Option<&'a Annotation>,
    /// The command that makes this report again.
    pub command: Option<&'a str>,
    /// How the page words a remedy, if not as the library does.
    pub wording: Option<&'a dyn Wording>,
}

impl<'a> Report<'a> {
    /// A report on `tree` and its `clusters`, without annotations.
    pub fn new(
        prepared: &'a Prepared,
        tree: &'a Tree,
        clusters: Option<&'a Clusters>,
        source: &'a str,
    ) -> Self {
        Self {
            prepared,
            tree,
            clusters,
            request: None,
            scores: None,
            condensed: None,
            source,
            notes: &[],
            strips: &[],
            truth: None,
            command: None,
            wording: None,
        }
    }
}
