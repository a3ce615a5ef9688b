use cladix_core::Float;
use ndarray::{Array2, ArrayView2, Axis};

use crate::kernels::EARTH_RADIUS;
use crate::prepare::{Form, Prepared, largest};
use crate::{Error, Measure, Options, Request};

/// How a measure follows from the Euclidean distance of transformed rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// It is that distance.
    Euclidean,
    /// It is a multiple of its square.
    Squared,
    /// It is the arc over that chord.
    Spherical,
}

impl Measure {
    /// The measure's geometry, if it has one.
    pub fn geometry(self) -> Option<Geometry> {
        match self {
            _ if self.is_euclidean() => Some(Geometry::Euclidean),
            Self::SqEuclidean
            | Self::Cosine
            | Self::Correlation
            | Self::Spearman
            | Self::CosineDelta => Some(Geometry::Squared),
            Self::Haversine => Some(Geometry::Spherical),
            _ => None,
        }
    }
}

/// Rows as points whose Euclidean distances give a measure, for algorithms that search in space.
#[derive(Clone, Debug)]
pub struct Embedding {
    /// The points, in standard layout. They lie near the origin, at a scale where squares and their
    /// sums stay in range.
    pub points: Array2<f64>,
    form: Form,
    /// Undoes that scale.
    factor: f64,
}

impl Embedding {
    /// Transforms `rows` for `measure`.
    ///
    /// # Errors
    /// The measure has no [`Geometry`] or is undefined for a row, or a cell is NaN or infinite.
    pub fn new<T: Float>(rows: ArrayView2<T>, measure: Measure) -> Result<Self, Error> {
        measure.geometry().ok_or(Error::Unsupported { measure, what: Request::Embedding })?;
        let mut prepared = Prepared::new(rows, measure, Options::default())?;
        prepared.take_copy();
        let (mut points, form) = (prepared.cells.into_owned(), prepared.form);
        // Between numbers within a factor of two the subtraction is exact (Sterbenz). Any other column
        // already reaches about as close to the origin as it is long.
        let mut origin = points.row(0).to_owned();
        for row in points.axis_iter(Axis(0)) {
            origin.zip_mut_with(&row, |origin, &cell| {
                *origin = if (0.5..=2.0).contains(&(cell / *origin)) { *origin } else { 0.0 }
            });
            if origin.iter().all(|&origin| origin == 0.0) {
                break;
            }
        }
        if origin.iter().any(|&origin| origin != 0.0) {
            points -= &origin;
        }
        let scale = largest(points.as_slice().expect("the layout is standard")).factor_towards(400);
        // Adding zero makes the two zeros one, so that equal rows have equal bits.
        points.mapv_inplace(|cell| cell * scale + 0.0);
        Ok(Self { points, form, factor: scale.recip() })
    }

    /// The measure between two points at this `squared` Euclidean distance.
    #[inline]
    pub fn distance(&self, squared: f64) -> f64 {
        match self.form {
            Form::Squares { root: false, times } => squared * self.factor * self.factor * times,
            Form::Haversine => {
                2.0 * EARTH_RADIUS * (squared.sqrt() * self.factor / 2.0).min(1.0).asin()
            }
            _ => squared.sqrt() * self.factor,
        }
    }
}
