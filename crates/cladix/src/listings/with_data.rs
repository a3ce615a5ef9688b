//! The input, with the results beside it.

use cladix_core::{Annotation, Cells, Partition, Values};
use cladix_io::{Entry, Tabular, Typed, Value};

use super::clusters::{
    Column, cluster_column, ending, in_groups, placement_columns, strength_column,
};
use crate::model::Assignments;
use crate::{Columns, Cutting, Dataset, Error, Note, Prepared, scores};

/// Every row and column of the input, and then the results, which are empty for a row that was left out.
///
/// The cells are as they were typed if the dataset [kept them](cladix_io::Options::keep_typed). Any other
/// input gives its labels, its annotations and its columns as they were read. A result whose name the
/// input has already gets a number, as in `cluster.1`.
///
/// ```
/// use cladix::listings::WithData;
/// use cladix::{Analysis, Cut, Settings, Table, io::TableFormat, ndarray::array};
///
/// let table = Table::new(array![[0.0], [1.0], [5.0]], None, Some(vec!["x".into()]))?;
/// let analysis = Analysis::new(table.into(), Settings::default())?;
/// let mut csv = Vec::new();
/// TableFormat::Csv.write(&WithData::of(&analysis, &analysis.cuts(&Cut::Count(2).into())?)?, &mut csv)?;
/// assert_eq!(csv, b"label,x,cluster,silhouette\n1,0,1,0.8\n2,1,1,0.75\n3,5,2,0\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct WithData<'a> {
    input: Source<'a>,
    results: Vec<Column>,
    /// The rows of the input to give, in their order.
    rows: Vec<usize>,
    /// What was estimated or left out.
    pub notes: Vec<Note>,
}

impl<'a> WithData<'a> {
    /// With the `cluster` and the `silhouette` of each item under each of the `cuttings`, and after a
    /// stable cut its `strength`. A silhouette takes O(n²) time; where that is more than seconds, each
    /// item is measured against a sample. A tree without its data has none.
    ///
    /// # Errors
    /// The clusters are of another number of items, or a distance is undefined.
    pub fn of(prepared: &'a Prepared, cuttings: &[Cutting]) -> Result<Self, Error> {
        let mut results = Vec::new();
        let mut notes = Vec::new();
        for cutting in cuttings {
            let ending = ending(cutting, cuttings);
            let widths = scores::widths(prepared, &cutting.clusters.partition, &mut notes)?;
            let value = |width: f64| if width.is_nan() { Value::Empty } else { width.into() };
            results.push(cluster_column(cutting, &ending));
            results.push((format!("silhouette{ending}"), widths.into_iter().map(value).collect()));
            results.extend(strength_column(cutting, &ending));
        }
        Ok(Self {
            notes,
            ..Self::new(Source::of(prepared.dataset(), prepared.original()), results)
        })
    }

    /// With the `cluster`, the `distance` and whether it is `novel` for each new item. Unless their cells
    /// were kept as they were typed, the items have only their labels and annotations.
    pub fn assigned(Assignments { dataset, placements }: &'a Assignments) -> Self {
        Self::new(Source::of(dataset, None), placement_columns(placements))
    }

    /// Just the rows that [`groups`](super::groups) has, in that order.
    ///
    /// # Panics
    /// The partition is of other items.
    #[must_use]
    pub fn in_groups(self, partition: &Partition) -> Self {
        let mut row_of = vec![0; partition.items()];
        for &row in &self.rows {
            if let Some(item) = self.input.item(row) {
                row_of[item] = row;
            }
        }
        Self { rows: in_groups(partition).into_iter().map(|item| row_of[item]).collect(), ..self }
    }

    fn new(input: Source<'a>, mut results: Vec<Column>) -> Self {
        let taken = input.header();
        for (name, _) in &mut results {
            let numbered = (1..).map(|number| format!("{name}.{number}"));
            let free =
                [name.clone()].into_iter().chain(numbered).find(|name| !taken.contains(&&**name));
            *name = free.expect("some number is free");
        }
        Self { rows: (0..input.height()).collect(), input, results, notes: Vec::new() }
    }
}

impl Tabular for WithData<'_> {
    fn header(&self) -> Vec<&str> {
        let mut header = self.input.header();
        header.extend(self.results.iter().map(|(name, _)| name.as_str()));
        header
    }

    fn height(&self) -> usize {
        self.rows.len()
    }

    fn row(&self, row: usize, put: &mut dyn FnMut(Entry)) {
        let row = self.rows[row];
        self.input.row(row, put);
        let item = self.input.item(row);
        for (_, values) in &self.results {
            put(item.map_or(Entry::Empty, |item| values[item].entry()));
        }
    }
}

enum Source<'a> {
    Typed(&'a Typed),
    Read(AsRead<'a>),
}

impl<'a> Source<'a> {
    fn of(dataset: &'a Dataset, original: Option<Columns<'a>>) -> Self {
        match &dataset.typed {
            Some(typed) => Self::Typed(typed),
            None => Self::Read(AsRead::of(dataset, original)),
        }
    }

    fn item(&self, row: usize) -> Option<usize> {
        match self {
            Self::Typed(typed) => typed.item(row),
            Self::Read(_) => Some(row),
        }
    }
}

impl Tabular for Source<'_> {
    fn header(&self) -> Vec<&str> {
        match self {
            Self::Typed(typed) => typed.header().iter().map(String::as_str).collect(),
            Self::Read(read) => read.header(),
        }
    }

    fn height(&self) -> usize {
        match self {
            Self::Typed(typed) => typed.height(),
            Self::Read(read) => read.dataset.labels().len(),
        }
    }

    fn row(&self, row: usize, put: &mut dyn FnMut(Entry)) {
        match self {
            Self::Typed(typed) => {
                for column in 0..typed.header().len() {
                    put(typed.entry(row, column));
                }
            }
            Self::Read(read) => read.row(row, put),
        }
    }
}

/// The labels, the annotations, and the columns that no annotation repeats.
struct AsRead<'a> {
    dataset: &'a Dataset,
    annotations: Vec<&'a Annotation>,
    cells: Option<&'a Cells>,
    columns: Vec<(usize, &'a str)>,
}

impl<'a> AsRead<'a> {
    fn of(dataset: &'a Dataset, original: Option<Columns<'a>>) -> Self {
        let mut annotations = Vec::from_iter(&dataset.annotations);
        annotations.retain(|annotation| Some(&annotation.name) != dataset.label_column.as_ref());
        let names = original.iter().flat_map(|columns| columns.names).map(String::as_str);
        let mut columns: Vec<_> = names.enumerate().collect();
        columns.retain(|(_, name)| annotations.iter().all(|annotation| annotation.name != *name));
        Self { dataset, annotations, cells: original.map(|columns| columns.cells), columns }
    }

    fn header(&self) -> Vec<&str> {
        let annotations = self.annotations.iter().map(|annotation| annotation.name.as_str());
        let columns = self.columns.iter().map(|&(_, name)| name);
        ["label"].into_iter().chain(annotations).chain(columns).collect()
    }

    fn row(&self, item: usize, put: &mut dyn FnMut(Entry)) {
        let number =
            |number: f64| if number.is_nan() { Entry::Empty } else { Entry::Number(number) };
        put(Entry::Text(&self.dataset.labels()[item]));
        for annotation in &self.annotations {
            put(match &annotation.values {
                Values::Categories(texts) => {
                    texts[item].as_deref().map_or(Entry::Empty, Entry::Text)
                }
                Values::Numbers(numbers) => number(numbers[item]),
            });
        }
        let Some(cells) = self.cells else { return };
        let mut row = vec![0.0; cells.shape().1];
        cells.select_rows(&[item]).for_each(|_, column, cell| row[column] = cell);
        for &(column, _) in &self.columns {
            put(number(row[column]));
        }
    }
}
