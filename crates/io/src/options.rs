use std::path::PathBuf;

/// How to read a file. The default works out whatever the file makes plain.
///
/// Columns are given by name, whatever its case and outer spaces, or else by position from 1.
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
    /// The only columns to cluster.
    pub columns: Vec<String>,
    /// Columns to leave out altogether.
    pub ignore: Vec<String>,
    /// Columns to keep as annotations even if they hold numbers. Those not found are passed over,
    /// since a side file may have them.
    pub annotations: Vec<String>,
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
    /// The sheet of a workbook, by name or position.
    pub sheet: Option<String>,
    /// Names for the rows of a Matrix Market file, one per line.
    pub row_names: Option<PathBuf>,
    /// Names for its columns.
    pub column_names: Option<PathBuf>,
}

/// What an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Measurements, with one item in each row.
    Table,
    /// Distances between items.
    Distances,
    /// Similarities, which become distances as (s(a,a) + s(b,b))/2 − s(a,b). Where s(a,a) is not
    /// given, or is 0 throughout, it is taken as 1, or as the largest similarity if that is more.
    Similarities,
    /// A column of words for each language and a row for each meaning, or one column of strings.
    Words,
    /// A folder of documents, or a file with one on each line.
    Texts,
    /// Newick, a saved tree or a linkage matrix.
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
    /// They become columns of category codes.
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
