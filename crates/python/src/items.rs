//! NumPy's arrays as the items of a job, read where they lie.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use cladix::core::{Bytes, Error, Float, UnknownName, item_count};
use cladix::linkage::{Job, Rows};
use cladix::ndarray::{ArrayView2, ArrayViewD, s};
use cladix::{Distances, Measure};
use numpy::{PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::error::Raised;
use crate::work::Effort;

/// A metric's name, and Minkowski's power.
pub type Metric<'a> = (&'a str, Option<f64>);

/// What the engines and a tree keep for each item, besides its cells.
const BYTES_PER_ITEM: u128 = 400;
/// A pair's share of the work on a small tree, besides its distance.
const STEPS_PER_PAIR: usize = 20;

/// The choice of this `name`. Its usual spelling is found a microsecond sooner than any other.
pub fn named<V>(name: &str, choices: &[(&str, V)]) -> Result<V, Raised>
where
    V: Copy + FromStr<Err = UnknownName>,
{
    match choices.iter().find(|(usual, _)| *usual == name) {
        Some(&(_, choice)) => Ok(choice),
        None => name.parse().map_err(Raised::settings),
    }
}

pub fn measure((name, power): Metric) -> Result<Measure, Raised> {
    Ok(match (named(name, Measure::NAMES)?, power) {
        (Measure::Minkowski(_), Some(f64::INFINITY)) => Measure::Chebyshev,
        (Measure::Minkowski(_), Some(power)) => Measure::Minkowski(power),
        (measure, _) => measure,
    })
}

/// An aligned array of `float64` or `float32`, in any order and with any strides.
pub enum Real<'py> {
    Double(PyReadonlyArrayDyn<'py, f64>),
    Single(PyReadonlyArrayDyn<'py, f32>),
}

impl<'py> FromPyObject<'_, 'py> for Real<'py> {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(match array.cast::<PyArrayDyn<f64>>() {
            Ok(array) => Self::Double(array.try_readonly()?),
            Err(_) => Self::Single(array.cast::<PyArrayDyn<f32>>()?.try_readonly()?),
        })
    }
}

impl Real<'_> {
    pub fn rows(&self) -> Result<Rows<'_>, Raised> {
        Ok(match self {
            Self::Double(array) => matrix(array.as_array())?.into(),
            Self::Single(array) => matrix(array.as_array())?.into(),
        })
    }

    /// Rows under a `metric`; or without one, condensed distances or the upper half of a square.
    pub fn items(&self, metric: Option<Metric>) -> Result<Items<'_>, Raised> {
        Ok(match (metric, self) {
            (Some(metric), _) => Items::Rows(self.rows()?, measure(metric)?),
            (None, Self::Double(array)) => Items::Given(Box::new(Triangle::of(array.as_array())?)),
            (None, Self::Single(array)) => Items::Given(Box::new(Triangle::of(array.as_array())?)),
        })
    }
}

fn matrix<T>(array: ArrayViewD<T>) -> Result<ArrayView2<T>, Raised> {
    array.into_dimensionality().map_err(|_| Raised::data("the array must have two dimensions"))
}

/// Runs `$body` on the view that some [`Rows`] hold, whatever its type.
macro_rules! with_view {
    ($rows:expr, |$view:ident| $body:expr) => {
        match $rows {
            cladix::linkage::Rows::Double($view) => $body,
            cladix::linkage::Rows::Single($view) => $body,
            _ => unreachable!("an array is of one of these"),
        }
    };
}
pub(crate) use with_view;

/// What is to be clustered.
pub enum Items<'a> {
    Rows(Rows<'a>, Measure),
    Given(Box<dyn Distances<f64> + Send + 'a>),
}

impl Items<'_> {
    pub fn job(&self) -> Job<'_, f64> {
        match self {
            Self::Rows(rows, measure) => {
                with_view!(rows, |view| Job::of_rows(view.view(), *measure))
            }
            Self::Given(distances) => Job::from(&**distances as &dyn Distances<f64>),
        }
    }

    /// That of a job over all pairs.
    pub fn effort(&self) -> Effort {
        let (items, columns) = match self {
            Self::Rows(rows, _) => with_view!(rows, |view| view.dim()),
            Self::Given(distances) => (distances.items(), 0),
        };
        Effort::of_pairs(items, columns, items.saturating_mul(items) / 2)
    }
}

impl Effort {
    /// For so many `pairs` among `items` that each have so many `columns`, which get two working copies.
    pub fn of_pairs(items: usize, columns: usize, pairs: usize) -> Self {
        let cells = items as u128 * columns as u128;
        Self {
            steps: pairs.saturating_add(4 * items).saturating_mul(columns + STEPS_PER_PAIR),
            memory: Bytes(Bytes::of::<f64>(2 * cells).0 + BYTES_PER_ITEM * items as u128),
        }
    }
}

/// The distances that an array holds.
enum Triangle<'a, T: Float> {
    Condensed(Cow<'a, [T]>, usize),
    Square(ArrayView2<'a, T>),
}

impl<'a, T: Float> Triangle<'a, T> {
    fn of(array: ArrayViewD<'a, T>) -> Result<Self, Raised> {
        if array.ndim() == 1 {
            let length = array.len();
            let items = item_count(length).ok_or(Error::CondensedLength { length })?;
            let values = match array.to_slice() {
                Some(values) => Cow::Borrowed(values),
                None => {
                    Bytes::of::<T>(length as u128).check_available()?;
                    array.iter().copied().collect()
                }
            };
            return Ok(Self::Condensed(values, items));
        }
        let square = matrix(array)?;
        Error::check_count("columns in a square", square.nrows(), square.ncols())?;
        Ok(Self::Square(square))
    }
}

fn widen<'a, T: Float>(out: &mut [f64], given: impl IntoIterator<Item = &'a T>) {
    for (out, given) in out.iter_mut().zip(given) {
        *out = given.widen();
    }
}

fn condensed_place(items: usize, earlier: usize, later: usize) -> usize {
    earlier * (2 * items - earlier - 1) / 2 + (later - earlier - 1)
}

impl<T: Float> Distances<f64> for Triangle<'_, T> {
    fn items(&self) -> usize {
        match self {
            Self::Condensed(_, items) => *items,
            Self::Square(square) => square.nrows(),
        }
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        match self {
            _ if i == j => 0.0,
            Self::Condensed(values, items) => {
                values[condensed_place(*items, i.min(j), i.max(j))].widen()
            }
            Self::Square(square) => square[[i.min(j), i.max(j)]].widen(),
        }
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [f64]]) {
        for (i, row) in (first..).zip(out) {
            let start = others.end - row.len();
            let split = (i + 1).clamp(start, others.end);
            let (earlier, later) = row.split_at_mut(split - start);
            for (j, distance) in (start..).zip(earlier) {
                *distance = self.pair(i, j);
            }
            if later.is_empty() {
                continue;
            }
            match self {
                Self::Condensed(values, items) => {
                    widen(later, &values[condensed_place(*items, i, split)..]);
                }
                Self::Square(square) => match square.row(i).to_slice() {
                    Some(row) => widen(later, &row[split..]),
                    None => widen(later, square.slice(s![i, split..])),
                },
            }
        }
    }

    fn cost(&self) -> usize {
        1
    }
}
