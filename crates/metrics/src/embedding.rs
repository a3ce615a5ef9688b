use cladix_core::simd::largest;
use cladix_core::{Float, parallel, vectorized};
use ndarray::{Array1, Array2, ArrayView2};

use crate::kernels::EARTH_RADIUS;
use crate::prepare::{Form, Prepared};
use crate::{Error, Measure, Options, Request};

/// Cells that a thread scales at a time.
const TASK: usize = 1 << 16;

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
        Self::of(Prepared::new(rows, measure, Options::default())?)
    }

    fn of(mut prepared: Prepared) -> Result<Self, Error> {
        prepared.take_copy()?;
        let form = prepared.form;
        let mut points = prepared.cells.into_owned();
        let origin = exact_origin(points.view());
        if origin.iter().any(|&origin| origin != 0.0) {
            points -= &origin;
        }
        let cells = points.as_slice_mut().expect("the layout is standard");
        let scale = largest(cells).factor_towards(400);
        parallel::for_each(parallel::threads_for(cells.len()), cells.chunks_mut(TASK), |cells| {
            // Adding zero makes the two zeros one, so that equal rows have equal bits.
            vectorized!(|_| for cell in cells {
                *cell = *cell * scale + 0.0;
            });
        });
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

/// A point that can be taken from every row without rounding.
///
/// Between numbers within a factor of two the subtraction is exact (Sterbenz). Any other column
/// already reaches about as close to the origin as it is long.
fn exact_origin(points: ArrayView2<f64>) -> Array1<f64> {
    let mut origin = points.row(0).to_owned();
    for row in points.rows() {
        origin.zip_mut_with(&row, |origin, &cell| {
            *origin = if (0.5..=2.0).contains(&(cell / *origin)) { *origin } else { 0.0 }
        });
        if origin.iter().all(|&origin| origin == 0.0) {
            break;
        }
    }
    origin
}
