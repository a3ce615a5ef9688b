//! A measure that has seen its rows, and treats any others as it did those.
//!
//! A measure that [needs all rows](Measure::needs_all_rows) is a change of the columns followed by a
//! plain measure. The change is fitted once, and so new rows have no say in it.

use std::borrow::Cow;

use cladix_core::Cells;
use cladix_prepare::{ColumnScales, Scaling};
use ndarray::{Array2, ArrayView2, Axis};

use crate::check::check;
use crate::prepare::{Form, Prepared, weigh_as};
use crate::whiten::Whitening;
use crate::{Error, Measure, Options, RowDistances};

/// A [`Measure`] whose z-scores, ranges or covariance are those of some rows. With the feature `serde` it
/// can be saved.
///
/// ```
/// use cladix_metrics::{Distances, FittedMeasure, Measure, Options, ndarray::array};
///
/// let fitted = array![[0.0], [2.0], [4.0]].into();
/// let measure = FittedMeasure::new(&fitted, Measure::SEuclidean, Options::default())?;
/// let others = measure.standardised(&array![[1.0], [7.0]].into())?.into_owned();
/// assert_eq!(measure.distances(others.dense()?.view())?.pair(0, 1), 3.0);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FittedMeasure {
    columns: usize,
    change: Change,
    #[cfg_attr(feature = "serde", serde(with = "by_name"))]
    plain: Measure,
    weights: Option<Vec<f64>>,
    allows_gaps: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
enum Change {
    None,
    ZScores(ColumnScales),
    /// Of the columns that are not categories.
    Ranges {
        numbers: Vec<usize>,
        scales: ColumnScales,
    },
    Whitening(Whitening),
}

impl FittedMeasure {
    /// Fits `measure` to `cells`, in linear time but for Mahalanobis.
    ///
    /// # Errors
    /// The measure needs all rows, and a cell or an option is invalid, or the cells do not fit in memory.
    pub fn new(cells: &Cells, measure: Measure, options: Options) -> Result<Self, Error> {
        use Measure::*;
        let columns = cells.shape().1;
        let mut fitted = Self {
            columns,
            change: Change::None,
            plain: if measure == Minkowski(2.0) { Euclidean } else { measure },
            weights: options.weights.map(Vec::from),
            allows_gaps: options.pairwise || measure == Gower,
        };
        if !measure.needs_all_rows() {
            return Ok(fitted);
        }
        let rows = cells.dense()?;
        let mut weights = check(rows.view(), measure, options, fitted.allows_gaps)?;
        fitted.change = match measure {
            Gower => {
                let numbers: Vec<_> =
                    (0..columns).filter(|column| !options.categories.contains(column)).collect();
                let scales = Scaling::Range.fit(rows.select(Axis(1), &numbers).view());
                Change::Ranges { numbers, scales: scales.expect("ranges are a scaling") }
            }
            Mahalanobis => {
                let is_narrow = matches!(cells, Cells::Narrow(_));
                let precision = if is_narrow { f32::EPSILON.into() } else { f64::EPSILON };
                Change::Whitening(Whitening::fit(rows.view(), precision, options.row_weights))
            }
            _ => {
                let scales = Scaling::Z.fit_weighted(rows.view(), options.row_weights);
                Change::ZScores(scales.expect("z-scores are a scaling"))
            }
        };
        fitted.plain = match measure {
            SEuclidean | Mahalanobis => Euclidean,
            CosineDelta => Cosine,
            BurrowsDelta | EderDelta => {
                weigh_as(measure, &mut weights);
                fitted.weights = Some(weights);
                Cityblock
            }
            _ => measure,
        };
        Ok(fitted)
    }

    /// The number of columns that rows must have.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number that they have once they are standardised.
    pub fn standardised_columns(&self) -> usize {
        match &self.change {
            Change::Whitening(whitening) => whitening.width(),
            _ => self.columns,
        }
    }

    /// The measure between standardised rows. Gower's then takes each column's range as 1, and counts a
    /// larger difference as that.
    pub fn plain(&self) -> Measure {
        self.plain
    }

    /// How much each standardised column counts, unless all count once.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// Whether rows may have missing cells.
    pub fn allows_gaps(&self) -> bool {
        self.allows_gaps
    }

    /// Whether the parts of one that was read from a file fit each other.
    pub fn is_consistent(&self) -> bool {
        let has_its_columns = match &self.change {
            Change::None | Change::ZScores(_) => true,
            Change::Ranges { numbers, .. } => numbers.iter().all(|&column| column < self.columns),
            Change::Whitening(whitening) => whitening.suits(self.columns),
        };
        has_its_columns && self.columns > 0
    }

    /// `cells` with their columns changed as the fitted ones were, if the measure changes any.
    ///
    /// # Errors
    /// The number of columns differs, or the cells do not fit in memory.
    pub fn standardised<'a>(&self, cells: &'a Cells) -> Result<Cow<'a, Cells>, Error> {
        cladix_core::Error::check_count("columns", self.columns, cells.shape().1)?;
        if self.change == Change::None {
            return Ok(Cow::Borrowed(cells));
        }
        match self.change.apply(cells.dense()?.into_owned()) {
            Ok(rows) => Ok(Cow::Owned(rows.into())),
            Err(cladix_prepare::Error::Core(error)) => Err(error.into()),
            Err(_) => unreachable!("scaling fails only for the number of columns"),
        }
    }

    /// The distances between standardised `rows`.
    ///
    /// # Errors
    /// As for [`RowDistances::new`].
    pub fn distances(&self, rows: ArrayView2<f64>) -> Result<RowDistances<f64>, Error> {
        let options =
            Options { weights: self.weights(), pairwise: self.allows_gaps, ..Options::default() };
        if self.plain != Measure::Gower {
            return RowDistances::new(rows, self.plain, options);
        }
        let as_they_are = Prepared::new(rows, Measure::Cityblock, options)?;
        RowDistances::packed(&Prepared { form: Form::Gower, ..as_they_are })
    }
}

impl Change {
    fn apply(&self, mut rows: Array2<f64>) -> Result<Array2<f64>, cladix_prepare::Error> {
        match self {
            Self::None => {}
            Self::ZScores(scales) => scales.apply(rows.view_mut())?,
            Self::Ranges { numbers, scales } => {
                let mut scaled = rows.select(Axis(1), numbers);
                scales.apply(scaled.view_mut())?;
                for (&column, scaled) in numbers.iter().zip(scaled.columns()) {
                    rows.column_mut(column).assign(&scaled);
                }
            }
            Self::Whitening(whitening) => return whitening.apply(rows),
        }
        Ok(rows)
    }
}

/// A measure as its name, and Minkowski's with its power, which may be infinite, after a space.
#[cfg(feature = "serde")]
mod by_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::Measure;

    pub fn serialize<S: Serializer>(measure: &Measure, serializer: S) -> Result<S::Ok, S::Error> {
        match measure {
            Measure::Minkowski(p) => serializer.collect_str(&format_args!("{measure} {p}")),
            _ => serializer.collect_str(measure),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Measure, D::Error> {
        let name = String::deserialize(deserializer)?;
        match name.strip_prefix("minkowski ") {
            Some(p) => p.parse().map(Measure::Minkowski).map_err(D::Error::custom),
            None => name.parse().map_err(D::Error::custom),
        }
    }
}
