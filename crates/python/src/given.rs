//! Inputs in memory, which are read as a file with the same content would be.

use cladix::core::sprs::CsMatView;
use cladix::core::{Bytes, Values};
use cladix::io::{self, Content, Options, Reading, Tabular};
use cladix::linkage::Rows;
use cladix::metrics::SparseDistances;
use cladix::ndarray::ArrayView1;
use cladix::{Annotation, Cells};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::Raised;
use crate::frame::{Column, ColumnCells, Frame, Written};
use crate::items::{Items, Metric, Real, measure, with_view};
use crate::matching::by_place_if_unnamed;

/// A cell as text, and then as a number.
const BYTES_PER_FRAME_CELL: usize = 48;

/// An input as Python hands it over.
#[derive(FromPyObject)]
pub enum Handed<'py> {
    File(PyBackedBytes),
    Vector(PyReadonlyArray1<'py, f64>),
    Array(Real<'py>),
    /// The number of columns, and the three arrays of compressed rows.
    Sparse(
        usize,
        PyReadonlyArray1<'py, usize>,
        PyReadonlyArray1<'py, usize>,
        PyReadonlyArray1<'py, f64>,
    ),
    /// The labels and the documents.
    Texts(Vec<String>, Vec<String>),
    /// The columns, whether the first is the index, and the index if there is one.
    Frame(Vec<HandedColumn<'py>>, bool, Option<Vec<String>>),
}

#[derive(FromPyObject)]
pub struct HandedColumn<'py> {
    name: String,
    values: HandedValues<'py>,
    is_categorical: bool,
    /// The categories from the lowest up, if they have an order.
    levels: Option<Vec<String>>,
}

#[derive(FromPyObject)]
enum HandedValues<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Texts(Vec<Option<String>>),
}

impl HandedColumn<'_> {
    pub fn into_annotation(self) -> Annotation {
        let values = match self.values {
            HandedValues::Numbers(numbers) => Values::Numbers(numbers.as_array().to_vec()),
            HandedValues::Texts(texts) => Values::Categories(texts),
        };
        Annotation { name: self.name, values }
    }

    fn view(&self) -> Column<'_> {
        let cells = match &self.values {
            HandedValues::Numbers(numbers) => ColumnCells::Numbers(numbers.as_array()),
            HandedValues::Texts(texts) => ColumnCells::Texts(texts),
        };
        let levels = self.levels.as_ref();
        Column { name: &self.name, cells, is_categorical: self.is_categorical, levels }
    }
}

impl Handed<'_> {
    /// [`Real::items`], for sparse rows too.
    pub fn items(&self, metric: Option<Metric>) -> PyResult<Items<'_>> {
        Ok(match (self, self.view()?, metric) {
            (Self::Array(array), ..) => array.items(metric)?,
            (_, Given::Sparse(cells), Some(metric)) => {
                let distances =
                    SparseDistances::new(cells, measure(metric)?).map_err(Raised::from)?;
                Items::Given(Box::new(distances))
            }
            _ => Err(Raised::data("the data must be rows or a square"))?,
        })
    }

    pub fn view(&self) -> PyResult<Given<'_>> {
        Ok(match self {
            Self::File(bytes) => Given::File(bytes),
            Self::Vector(values) => Given::Vector(values.as_array()),
            Self::Array(array) => Given::Array(array.rows()?),
            Self::Sparse(width, starts, columns, values) => {
                let starts = starts.as_slice()?;
                let shape = (starts.len().saturating_sub(1), *width);
                let cells =
                    CsMatView::try_new(shape, starts, columns.as_slice()?, values.as_slice()?);
                Given::Sparse(cells.map_err(|(.., fault)| Raised::data(fault))?)
            }
            Self::Texts(labels, documents) => Given::Texts(labels, documents),
            Self::Frame(columns, starts_with_index, index) => Given::Frame(Frame {
                columns: columns.iter().map(HandedColumn::view).collect(),
                starts_with_index: *starts_with_index,
                index: index.as_deref(),
            }),
        })
    }
}

/// An input as any thread may read it.
pub enum Given<'a> {
    File(&'a [u8]),
    Vector(ArrayView1<'a, f64>),
    Array(Rows<'a>),
    Sparse(CsMatView<'a, f64>),
    Texts(&'a [String], &'a [String]),
    Frame(Frame<'a>),
}

impl Given<'_> {
    /// About the memory that reading it takes.
    pub fn memory(&self) -> Bytes {
        let bytes = match self {
            Self::File(bytes) => bytes.len() as u128,
            Self::Vector(values) => Bytes::of::<f64>(values.len() as u128).0,
            Self::Array(rows) => Bytes::of::<f64>(with_view!(rows, |view| view.len()) as u128).0,
            Self::Sparse(cells) => Bytes::of::<(usize, f64)>(cells.nnz() as u128).0,
            Self::Texts(_, documents) => documents.iter().map(|text| text.len() as u128).sum(),
            Self::Frame(frame) => {
                BYTES_PER_FRAME_CELL as u128 * frame.height() as u128 * frame.columns.len() as u128
            }
        };
        Bytes(bytes)
    }

    /// A copy that the command may keep and change.
    pub fn copied(&self) -> Result<Copied, Raised> {
        Ok(match self {
            Self::File(bytes) => Copied::File(bytes.to_vec()),
            Self::Vector(values) => Copied::Vector(values.to_vec()),
            Self::Texts(labels, documents) => Copied::Texts(labels.to_vec(), documents.to_vec()),
            Self::Frame(frame) => Copied::Frame(frame.written()?),
            Self::Array(_) | Self::Sparse(_) => Copied::Cells(self.cells()?),
        })
    }

    /// A copy of an array or of a sparse matrix.
    pub fn cells(&self) -> Result<Cells, Raised> {
        match self {
            Self::Array(Rows::Single(cells)) => Ok(Cells::narrow(cells.to_owned())),
            Self::Array(Rows::Double(cells)) => Ok(cells.to_owned().into()),
            Self::Sparse(cells) => Ok(cells.to_owned().into()),
            _ => Err(Raised::data("the array must have two dimensions")),
        }
    }
}

/// An input that is ready to be read.
#[derive(Clone)]
pub enum Copied {
    File(Vec<u8>),
    Vector(Vec<f64>),
    Cells(Cells),
    Texts(Vec<String>, Vec<String>),
    Frame(Written),
}

impl Copied {
    pub fn read(self, name: &str, options: &Options) -> Result<Reading, io::Error> {
        let Some(expected) = options.expected.as_ref().filter(|_| !matches!(self, Self::File(_)))
        else {
            return self.read_as_given(name, options);
        };
        let mut options = options.clone();
        if expected.are_named != matches!(self, Self::Frame(_)) {
            // The reader would take the numbers of one side's columns for names of the other's.
            options.expected = None;
        }
        let reading = self.read_as_given(name, &options)?;
        by_place_if_unnamed(reading, expected).map_err(|error| {
            let mut error = io::Error::from(error);
            error.file = name.into();
            error
        })
    }

    fn read_as_given(self, name: &str, options: &Options) -> Result<Reading, io::Error> {
        match self {
            Self::File(bytes) => io::read_bytes(bytes, name, options),
            Self::Vector(values) => io::read_vector(values, name, options),
            Self::Cells(cells) => io::read_cells(cells, None, None, name, options),
            Self::Texts(labels, documents) => Ok(Content::Texts { labels, documents }.into()),
            Self::Frame(frame) => frame.read(name, options),
        }
    }
}
