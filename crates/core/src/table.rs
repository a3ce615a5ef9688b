use ndarray::{Array2, ArrayViewMut2, Axis, CowArray, Ix2};

use crate::{Bytes, Error, Float, Names, Partition};

/// Measurements with items in rows, a label for each row and a name for each column.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    cells: Cells,
    labels: Vec<String>,
    columns: Vec<String>,
}

/// The numbers of a [`Table`]. NaN marks a missing cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cells {
    /// Every cell.
    Dense(Array2<f64>),
    /// Every cell, in the single precision that it came in. That is half the memory, until a step
    /// changes the cells.
    Narrow(Array2<f32>),
    /// The cells that are not zero, by rows.
    #[cfg(feature = "sparse")]
    Sparse(sprs::CsMat<f64>),
}

impl Table {
    /// Names the rows and columns of `cells`. Those given no names are numbered from 1.
    pub fn new(
        cells: impl Into<Cells>,
        labels: Option<Vec<String>>,
        columns: Option<Vec<String>>,
    ) -> Result<Self, Error> {
        let cells = cells.into();
        let (height, width) = cells.shape();
        let labels = labels.unwrap_or_else(|| numbered(height));
        let columns = columns.unwrap_or_else(|| numbered(width));
        Error::check_count("row labels", height, labels.len())?;
        Error::check_count("column names", width, columns.len())?;
        Ok(Self { cells, labels, columns })
    }

    /// The numbers.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// The numbers, the labels and the names of the columns.
    pub fn into_parts(self) -> (Cells, Vec<String>, Vec<String>) {
        (self.cells, self.labels, self.columns)
    }

    /// The numbers, to change. Other cells are written out or widened first, if that fits in memory.
    pub fn dense_mut(&mut self) -> Result<ArrayViewMut2<'_, f64>, Error> {
        match self.cells {
            Cells::Dense(ref mut cells) => Ok(cells.view_mut()),
            _ => {
                self.cells = self.cells.dense()?.into_owned().into();
                self.dense_mut()
            }
        }
    }

    /// Gives each row a new label.
    pub fn set_labels(&mut self, labels: Vec<String>) -> Result<(), Error> {
        Error::check_count("row labels", self.labels.len(), labels.len())?;
        self.labels = labels;
        Ok(())
    }

    /// The label of each row.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The name of each column.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The labels and column names, for messages.
    pub fn names(&self) -> Names<'_> {
        Names::new(&self.labels, &self.columns)
    }

    /// The table with its columns as rows.
    pub fn transposed(self) -> Self {
        Self { cells: self.cells.transposed(), labels: self.columns, columns: self.labels }
    }

    /// Just these `rows`, in this order.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        let labels = rows.iter().map(|&row| self.labels[row].clone()).collect();
        Self { cells: self.cells.select_rows(rows), labels, columns: self.columns.clone() }
    }

    /// Just these `columns`, in this order.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        let names = columns.iter().map(|&column| self.columns[column].clone()).collect();
        Self {
            cells: self.cells.select_columns(columns),
            labels: self.labels.clone(),
            columns: names,
        }
    }
}

/// The labels of things that have none: "1", "2" and so on.
pub fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

impl Cells {
    /// Cells that stay in single precision.
    pub fn narrow(cells: Array2<f32>) -> Self {
        Self::Narrow(by_rows(cells))
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Dense(cells) => cells.dim(),
            Self::Narrow(cells) => cells.dim(),
            #[cfg(feature = "sparse")]
            Self::Sparse(cells) => cells.shape(),
        }
    }

    /// Every cell. Other cells are written out or widened, if that fits in memory.
    pub fn dense(&self) -> Result<CowArray<'_, f64, Ix2>, Error> {
        match self {
            Self::Dense(cells) => Ok(cells.into()),
            Self::Narrow(cells) => {
                Bytes::of::<f64>(cells.len() as u128).check_available()?;
                Ok(cells.mapv(f64::from).into())
            }
            #[cfg(feature = "sparse")]
            Self::Sparse(cells) => {
                Bytes::of::<f64>(cells.rows() as u128 * cells.cols() as u128).check_available()?;
                let mut dense = Array2::zeros(cells.shape());
                for (&value, place) in cells {
                    dense[place] = value;
                }
                Ok(dense.into())
            }
        }
    }

    /// [`Cells::dense`] without a copy of cells that are so already.
    pub fn into_dense(self) -> Result<Array2<f64>, Error> {
        match self {
            Self::Dense(cells) => Ok(cells),
            other => Ok(other.dense()?.into_owned()),
        }
    }

    /// Calls `visit` with the row, column and value of each stored cell, row by row.
    pub fn for_each(&self, visit: impl FnMut(usize, usize, f64)) {
        match self {
            Self::Dense(cells) => visit_all(cells, visit),
            Self::Narrow(cells) => visit_all(cells, visit),
            #[cfg(feature = "sparse")]
            Self::Sparse(cells) => {
                let mut visit = visit;
                for (&value, (row, column)) in cells {
                    visit(row, column, value);
                }
            }
        }
    }

    /// The cells with their columns as rows.
    pub fn transposed(self) -> Self {
        match self {
            Self::Dense(cells) => cells.reversed_axes().into(),
            Self::Narrow(cells) => Self::narrow(cells.reversed_axes()),
            #[cfg(feature = "sparse")]
            Self::Sparse(cells) => cells.transpose_into().into(),
        }
    }

    /// Just these `rows`, in this order. They may repeat.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        match self {
            Self::Dense(cells) => cells.select(Axis(0), rows).into(),
            Self::Narrow(cells) => Self::narrow(cells.select(Axis(0), rows)),
            #[cfg(feature = "sparse")]
            Self::Sparse(cells) => {
                let mut selected = sprs::CsMat::empty(sprs::CSR, cells.cols());
                for &row in rows {
                    selected =
                        selected.append_outer_csvec(cells.outer_view(row).expect("the row exists"));
                }
                selected.into()
            }
        }
    }

    /// Just these `rows` of just these `columns`. Either may repeat.
    pub fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        match self {
            Self::Dense(cells) => Self::Dense(select(cells, rows, columns)),
            Self::Narrow(cells) => Self::Narrow(select(cells, rows, columns)),
            #[cfg(feature = "sparse")]
            Self::Sparse(_) => {
                self.select_rows(rows).transposed().select_rows(columns).transposed()
            }
        }
    }

    /// Just these `columns`, in this order. They may repeat.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        self.select(&(0..self.shape().0).collect::<Vec<_>>(), columns)
    }
}

fn visit_all<T: Float>(cells: &Array2<T>, mut visit: impl FnMut(usize, usize, f64)) {
    for (row, cells) in cells.rows().into_iter().enumerate() {
        for (column, value) in cells.iter().enumerate() {
            visit(row, column, value.widen());
        }
    }
}

fn select<T: Float>(cells: &Array2<T>, rows: &[usize], columns: &[usize]) -> Array2<T> {
    let mut selected = Vec::with_capacity(rows.len() * columns.len());
    for &row in rows {
        let row = cells.row(row);
        selected.extend(columns.iter().map(|&column| row[column]));
    }
    Array2::from_shape_vec((rows.len(), columns.len()), selected).expect("the length fits")
}

fn by_rows<T: Float>(cells: Array2<T>) -> Array2<T> {
    if cells.is_standard_layout() { cells } else { cells.as_standard_layout().into_owned() }
}

impl From<Array2<f64>> for Cells {
    fn from(cells: Array2<f64>) -> Self {
        Self::Dense(by_rows(cells))
    }
}

#[cfg(feature = "sparse")]
impl From<sprs::CsMat<f64>> for Cells {
    fn from(cells: sprs::CsMat<f64>) -> Self {
        Self::Sparse(cells.into_csr())
    }
}

/// Something known about each item that is not clustered, such as its species.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// What it is called.
    pub name: String,
    /// One value for each item.
    pub values: Values,
}

/// The values of an [`Annotation`].
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Text as it was typed, or `None` for a gap.
    Categories(Vec<Option<String>>),
    /// Numbers, or NaN for a gap.
    Numbers(Vec<f64>),
}

impl Annotation {
    /// The value of each item as text, or `None` for a gap.
    pub fn texts(&self) -> Vec<Option<String>> {
        match &self.values {
            Values::Categories(texts) => texts.clone(),
            Values::Numbers(numbers) => {
                numbers.iter().map(|x| (!x.is_nan()).then(|| x.to_string())).collect()
            }
        }
    }

    /// The items that have a value, and their groups by equal value.
    pub fn groups(&self) -> (Vec<usize>, Partition) {
        let known =
            self.texts().into_iter().enumerate().filter_map(|(item, text)| Some((item, text?)));
        let (items, texts): (Vec<_>, Vec<_>) = known.unzip();
        (items, Partition::from_keys(texts))
    }

    /// The annotation of just these `items`, in this order.
    pub fn select(&self, items: &[usize]) -> Self {
        let values = match &self.values {
            Values::Categories(texts) => {
                Values::Categories(items.iter().map(|&i| texts[i].clone()).collect())
            }
            Values::Numbers(numbers) => {
                Values::Numbers(items.iter().map(|&i| numbers[i]).collect())
            }
        };
        Self { name: self.name.clone(), values }
    }
}
