//! What the reader of an error or a note can do about it.

use std::fmt;

/// A setting to give or change, as an error or a note offers it.
///
/// Errors and notes follow one habit in all the cladix crates:
///
/// - Each crate has an `Error` enum, and a `Note` enum if it has notes. A variant is a cause, with its
///   place and its figures as fields, and never a finished sentence. Another crate's error is wrapped
///   whole, so that a bad cell, a full memory and a request to stop stay apart.
/// - Each implements [`Explain`](crate::Explain), which alone holds its prose, and takes its `Display`
///   from [`display_by_index!`](crate::display_by_index).
/// - The prose never spells out a row's label or an option. It asks [`Names`](crate::Names) for both,
///   so that each front end can word a remedy as its own users would type it.
///
/// ```
/// use cladix_core::{Explain, Names, Remedy, Setting};
///
/// struct Gap {
///     row: usize,
/// }
///
/// impl Explain for Gap {
///     fn explain(&self, names: Names) -> String {
///         let remedy = names.remedy(Setting::Missing.to("pairwise"));
///         format!("{} has a gap; give {remedy}", names.row(self.row))
///     }
/// }
///
/// let gap = Gap { row: 4 };
/// assert_eq!(gap.remedies(), [Setting::Missing.to("pairwise")]);
/// assert_eq!(gap.explain(Names::default()), "row 4 has a gap; give `missing = pairwise`");
///
/// let keywords = |remedy: &Remedy| format!("{}={:?}", remedy.setting, remedy.value.text());
/// let names = Names::default().worded(&keywords);
/// assert_eq!(gap.explain(names), "row 4 has a gap; give missing=\"pairwise\"");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// The setting.
    pub setting: Setting,
    /// What it should be.
    pub value: Suggested,
}

/// The value that a [`Remedy`] suggests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggested {
    /// None: the message only mentions the setting.
    Unstated,
    /// One of the setting's own choices, a number or a character.
    Choice(String),
    /// A name from the user's data, such as a column's.
    Name(String),
    /// Whatever the user chooses, shown by a stand-in such as `N` or `FILE`.
    Any(&'static str),
}

impl Suggested {
    /// The value or its stand-in, which is empty if there is none.
    pub fn text(&self) -> &str {
        match self {
            Self::Unstated => "",
            Self::Choice(text) | Self::Name(text) => text,
            Self::Any(stand_in) => stand_in,
        }
    }
}

/// The settings that an error or a note may mention. Each prints as its name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// What the input is, such as a table or distances.
    Kind,
    /// The column of labels.
    Label,
    /// The only columns to cluster.
    Columns,
    /// The columns to leave out.
    Ignore,
    /// A table of further columns.
    Annotations,
    /// Whether the first row holds names.
    Header,
    /// The number of lines above the table.
    Skip,
    /// What becomes of rows that look like totals.
    Totals,
    /// The character between cells.
    Separator,
    /// The decimal mark.
    Decimal,
    /// The text encoding.
    Encoding,
    /// The sheet of a workbook.
    Sheet,
    /// Which tree of a file with several.
    Tree,
    /// The number of words in a segment of a text.
    Segment,
    /// What to do about missing cells.
    Missing,
    /// The largest share of its cells that a row may lack.
    MaxMissing,
    /// The scaling of each column.
    Scale,
    /// The distance between items.
    Metric,
    /// The linkage.
    Method,
    /// The type of the stored distances.
    Precision,
    /// The limit on the memory for a tree.
    MaxMemory,
    /// The number of clusters.
    Count,
    /// What differs between the replicates of a consensus.
    Vary,
    /// The way that items are put in a plane.
    View,
    /// The distance between a clustermap's columns.
    ColumnMetric,
    /// The side of a clustermap that keeps its order.
    NoCluster,
    /// Whether rows and columns change places.
    Transpose,
    /// The items to leave out.
    Drop,
    /// The markers of a missing cell.
    Na,
    /// Columns of categories.
    Factors,
    /// A column of categories that have an order.
    Ordered,
    /// Letter case tells words and categories apart.
    KeepCase,
    /// Letter case does not tell categories apart.
    FoldCase,
    /// The columns of a table with one row for each cell.
    Long,
    /// The column of values in a list of pairs.
    Value,
    /// What settles a pair that differs by direction.
    BothWays,
    /// The value of a pair or a cell that is left out.
    Absent,
    /// A file of the rows' names.
    RowNames,
    /// A file of the columns' names.
    ColumnNames,
    /// The scaling of each row.
    ScaleRows,
    /// The fewest items in a cluster.
    MinSize,
    /// Whether the full data's tree is shown with its support.
    Support,
    /// Whether a consensus gives how often each pair of items is in one cluster.
    Together,
    /// The share of the trees that a clade of a consensus needs.
    Cutoff,
    /// What is done to the cells first.
    Transform,
    /// The number of columns of greatest variance to keep.
    TopFeatures,
    /// How much each column counts.
    ColumnWeights,
    /// The number of principal components to cluster on.
    Pca,
    /// A fixed list of terms.
    Vocabulary,
    /// The column of how much each row counts.
    RowWeights,
    /// Which items are neighbours, and so may merge.
    Connect,
    /// The parameter of flexible linkage.
    Beta,
    /// The number of neighbours that give a core distance.
    MinSamples,
    /// The algorithm.
    Engine,
    /// Where neighbours are screened.
    Device,
    /// The least size of a cluster of the stable cut.
    Stable,
    /// The least size of a cluster of the dynamic cut.
    Dynamic,
    /// How readily the dynamic cut splits.
    DeepSplit,
    /// Not a setting of this step, but another step to take, such as `consensus`.
    Step,
}

crate::named!(Setting {
    "kind" => Self::Kind,
    "label" => Self::Label,
    "columns" => Self::Columns,
    "ignore" => Self::Ignore,
    "annotations" => Self::Annotations,
    "header" => Self::Header,
    "skip" => Self::Skip,
    "totals" => Self::Totals,
    "separator" => Self::Separator,
    "decimal" => Self::Decimal,
    "encoding" => Self::Encoding,
    "sheet" => Self::Sheet,
    "tree" => Self::Tree,
    "segment" => Self::Segment,
    "missing" => Self::Missing,
    "max_missing" => Self::MaxMissing,
    "scale" => Self::Scale,
    "metric" => Self::Metric,
    "method" => Self::Method,
    "precision" => Self::Precision,
    "max_memory" => Self::MaxMemory,
    "count" => Self::Count,
    "vary" => Self::Vary,
    "view" => Self::View,
    "column_metric" => Self::ColumnMetric,
    "no_cluster" => Self::NoCluster,
    "transpose" => Self::Transpose,
    "drop" => Self::Drop,
    "na" => Self::Na,
    "factors" => Self::Factors,
    "ordered" => Self::Ordered,
    "keep_case" => Self::KeepCase,
    "fold_case" => Self::FoldCase,
    "long" => Self::Long,
    "value" => Self::Value,
    "both_ways" => Self::BothWays,
    "absent" => Self::Absent,
    "row_names" => Self::RowNames,
    "column_names" => Self::ColumnNames,
    "scale_rows" => Self::ScaleRows,
    "min_size" => Self::MinSize,
    "support" => Self::Support,
    "together" => Self::Together,
    "cutoff" => Self::Cutoff,
    "transform" => Self::Transform,
    "top_features" => Self::TopFeatures,
    "column_weights" => Self::ColumnWeights,
    "pca" => Self::Pca,
    "vocabulary" => Self::Vocabulary,
    "row_weights" => Self::RowWeights,
    "connect" => Self::Connect,
    "beta" => Self::Beta,
    "min_samples" => Self::MinSamples,
    "engine" => Self::Engine,
    "device" => Self::Device,
    "stable" => Self::Stable,
    "dynamic" => Self::Dynamic,
    "deep_split" => Self::DeepSplit,
    "step" => Self::Step,
});

impl Setting {
    /// The remedy of giving this setting one of its choices, a number or a character.
    pub fn to(self, choice: impl fmt::Display) -> Remedy {
        Remedy { setting: self, value: Suggested::Choice(choice.to_string()) }
    }

    /// The remedy of giving this setting a `name` from the data.
    pub fn naming(self, name: impl Into<String>) -> Remedy {
        Remedy { setting: self, value: Suggested::Name(name.into()) }
    }

    /// The remedy of giving this setting some value, shown by a `stand_in` such as `N`.
    pub fn any(self, stand_in: &'static str) -> Remedy {
        Remedy { setting: self, value: Suggested::Any(stand_in) }
    }
}

impl From<Setting> for Remedy {
    fn from(setting: Setting) -> Self {
        Self { setting, value: Suggested::Unstated }
    }
}

/// The library's own wording, such as `` `missing = pairwise` ``.
impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let value = crate::visible(self.value.text());
        match (self.setting, &self.value) {
            (Setting::Step, _) => write!(f, "`{value}`"),
            (setting, Suggested::Unstated) => write!(f, "`{setting}`"),
            (setting, Suggested::Name(_)) => write!(f, "`{setting} = \"{value}\"`"),
            (setting, _) => write!(f, "`{setting} = {value}`"),
        }
    }
}

/// How a front end words a [`Remedy`]. A closure will do.
pub trait Wording {
    /// `remedy` as this front end's users would type it.
    fn remedy(&self, remedy: &Remedy) -> String;
}

impl<F: Fn(&Remedy) -> String> Wording for F {
    fn remedy(&self, remedy: &Remedy) -> String {
        self(remedy)
    }
}

impl fmt::Debug for dyn Wording + '_ {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Wording")
    }
}
