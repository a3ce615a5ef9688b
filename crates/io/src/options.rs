use std::path::PathBuf;

/// How to read a file. The default works out whatever the file makes plain.
///
/// Columns are given by name, whatever its case and outer spaces, or else by position from 1, and
/// in lists also as ranges such as `2..101` or `jan..dec`. An option that the input has no use for is an error.
///
/// ```
/// use cladix_io::{Content, Options, read_bytes};
///
/// let options = Options { transpose: true, ignore: vec!["BRCA2".into()], ..Options::default() };
/// let file = "gene,liver,lung\nTP53,1.5,0.2\nBRCA2,0.1,0.4\n";
/// let Content::Table { table, .. } = read_bytes(file.into(), "genes.csv", &options)?.content else {
///     unreachable!()
/// };
/// assert_eq!(table.labels(), ["liver", "lung"]);
/// assert_eq!(table.columns(), ["TP53"]);
/// # Ok::<(), cladix_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What the input is.
    pub kind: Option<Kind>,
    /// The items are in columns. The other options then speak of the turned table.
    pub transpose: bool,
    /// The column of labels, or `none`.
    pub label: Option<String>,
    /// A label for each item, in place of the input's.
    pub labels: Option<Vec<String>>,
    /// The only columns to cluster, in this order. A name that no column has may be an item's.
    pub columns: Vec<String>,
    /// Columns, or else items, to leave out altogether.
    pub ignore: Vec<String>,
    /// The labels of items to leave out.
    pub drop: Vec<String>,
    /// Columns to keep as annotations even if they hold numbers. Those not found are passed over,
    /// since a side file may have them.
    pub annotations: Vec<String>,
    /// Further annotations, which are clustered as well if `columns` has them.
    pub shown: Vec<String>,
    /// Whether those are all clustered as well.
    pub cluster_shown: bool,
    /// Columns of categories, even if they hold numbers.
    pub factors: Vec<String>,
    /// Columns of categories that have an order. Each cell becomes the place of its level, from 1.
    pub ordered: Vec<Ordered>,
    /// Whether categories that differ only in letter case are different.
    pub case: Option<Case>,
    /// The markers of a missing cell, in place of the usual ones. An empty cell always is one.
    pub na: Option<Vec<String>>,
    /// The columns of the item, the feature and the value, in a table with one row for each cell.
    pub long: Vec<String>,
    /// The column of values in a list of pairs. By default it is the first one of numbers after the items.
    pub value: Option<String>,
    /// What settles a pair that has several values.
    pub both_ways: Option<BothWays>,
    /// The value of a pair that is left out or missing, or of a cell that a long table leaves out.
    pub absent: Option<f64>,
    /// What becomes of columns of text.
    pub text_columns: TextColumns,
    /// Whether the first row of the file holds names.
    pub header: Option<bool>,
    /// The lines above the table. Given this, no further line is taken for a title.
    pub skip: Option<usize>,
    /// What becomes of rows that may be totals. Those that plainly are, are skipped unless this keeps them.
    pub totals: Option<Totals>,
    /// The character between cells; a space stands for any run of blanks.
    pub separator: Option<u8>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// The name of the text encoding, such as `windows-1252`. A byte order mark overrides it.
    pub encoding: Option<String>,
    /// The sheet of a workbook, by name or position; or the matrix of a PHYLIP file that has several.
    pub sheet: Option<String>,
    /// Names for the rows of an NPY or Matrix Market file, one per line.
    pub row_names: Option<PathBuf>,
    /// Names for its columns.
    pub column_names: Option<PathBuf>,
    /// Keeps the cells of a wide table in text or a workbook [as they were typed](crate::Typed), unless
    /// it is turned.
    pub keep_typed: bool,
    /// The columns of an earlier table, if this one has more rows of its kind.
    pub expected: Option<Expected>,
}

/// What the columns of a table were taken for, so that a file of further rows needs no guesses. Those
/// that it has are taken so again, and its others become annotations. None is an error to lack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expected {
    /// The name of the column of labels.
    pub label: Option<String>,
    /// The names of those that were clustered.
    pub columns: Vec<String>,
    /// The names of those among them that held categories without an order.
    pub factors: Vec<String>,
    /// Whether those names came from a header, and are not just numbers in their place.
    pub are_named: bool,
}

/// What an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Measurements, with one item in each row.
    Table,
    /// Distances between items.
    Distances,
    /// Similarities, which become distances as (s(a,a) + s(b,b))/2 − s(a,b). Where s(a,a) is not
    /// given, or is 0 throughout, it is taken as 1; as 100 if the largest similarity is from 50 to 100;
    /// or else as the largest if that is above 1.
    Similarities,
    /// A column of words for each language and a row for each meaning, or one column of strings.
    Words,
    /// A folder of documents, or a file with one on each line.
    Texts,
    /// Newick, NEXUS, a saved tree or a linkage matrix.
    Trees,
}

cladix_core::named!(Kind {
    "table" => Self::Table,
    "distances" => Self::Distances,
    "similarities" => Self::Similarities,
    "words" => Self::Words,
    "texts" => Self::Texts,
    "trees" => Self::Trees,
});

/// What becomes of a table's columns of text, other than the labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextColumns {
    /// They are annotations.
    #[default]
    Annotations,
    /// Those of yes and no become 1 and 0, and the rest are annotations.
    YesNo,
    /// They become columns of category codes, but for remarks, dates and identifiers.
    Categories,
}

/// What becomes of rows and columns that sum up the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Totals {
    /// They are left out.
    Skip,
    /// They are data.
    Keep,
}

cladix_core::named!(Totals { "skip" => Self::Skip, "keep" => Self::Keep });

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

cladix_core::named!(Decimal { "point" => Self::Point, "comma" => Self::Comma });

/// Whether letter case tells categories apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    /// `Aa` and `aa` are two levels.
    Keep,
    /// `Red` and `red` are one, spelled as the first.
    Fold,
}

/// What settles a pair whose value differs by direction. It is applied in the units of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BothWays {
    /// The mean of the values.
    Mean,
    /// The least.
    Min,
    /// The greatest.
    Max,
}

cladix_core::named!(BothWays { "mean" => Self::Mean, "min" => Self::Min, "max" => Self::Max });

/// A column of categories that have an order.
///
/// ```
/// let ordered: cladix_io::Ordered = "size=small,medium,large".parse().unwrap();
/// assert_eq!((ordered.column.as_str(), ordered.levels.len()), ("size", 3));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ordered {
    /// The column, or a range of columns that share their levels.
    pub column: String,
    /// The levels from the lowest to the highest.
    pub levels: Vec<String>,
}

impl std::str::FromStr for Ordered {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, levels) = text.split_once('=').ok_or("expected a column, = and its levels")?;
        let levels: Vec<String> = levels.split(',').map(|level| level.trim().into()).collect();
        let is_new =
            |(at, level): (usize, &String)| !level.is_empty() && !levels[..at].contains(level);
        if !levels.iter().enumerate().all(is_new) {
            return Err("expected levels that all differ, with commas between them");
        }
        Ok(Self { column: column.into(), levels })
    }
}
