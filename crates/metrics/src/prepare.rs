//! Reduces each measure to a transform of the rows and one of a few forms.

use cladix_core::memory::zeros;
use cladix_core::simd::{largest, sums};
use cladix_core::{Float, parallel, vectorized};
use cladix_prepare::Scaling;
use ndarray::{Array1, Array2, ArrayView2, Axis, CowArray, Ix2};

use crate::check::check;
use crate::whiten::whiten;
use crate::{Error, Measure, Note, Options, Requirement, RowFault};

/// What is computed from two prepared rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The sum of squared differences, or its root, `times` a constant.
    Squares {
        root: bool,
        times: f64,
    },
    Absolute,
    Largest,
    Powers(f64),
    Canberra,
    BrayCurtis,
    JensenShannon,
    Hamming,
    Gower,
    Haversine,
    Sets(Measure),
    Moments {
        centred: bool,
    },
}

/// Cells that a thread copies at a time.
const TASK: usize = 1 << 18;

const EUCLIDEAN: Form = Form::Squares { root: true, times: 1.0 };

/// What became of a row that was to be scaled.
#[derive(PartialEq)]
enum Row {
    Scaled,
    Undefined,
}

#[derive(Clone)]
pub struct Prepared<'a> {
    /// In standard layout, with only the columns that have a weight.
    pub cells: CowArray<'a, f64, Ix2>,
    pub weights: Vec<f64>,
    pub form: Form,
    pub pairwise: bool,
    /// Whether a distance d, which is at most 2, becomes the lesser of d and 2 − d.
    pub folded: bool,
    /// Whether any choice of these columns is as good as that choice prepared on its own.
    pub by_column: bool,
    pub notes: Vec<Note>,
}

impl<'a> Prepared<'a> {
    pub fn new<Cell: Float>(
        rows: ArrayView2<'a, Cell>,
        measure: Measure,
        options: Options,
    ) -> Result<Self, Error> {
        let doubles = rows.to_slice().filter(|_| size_of::<Cell>() == 8).map(bytemuck::cast_slice);
        let cells = match doubles {
            Some(cells) => {
                ArrayView2::from_shape(rows.dim(), cells).expect("the same shape").into()
            }
            None => widened(rows)?.into(),
        };
        Self::from_cells(cells, Cell::epsilon().widen(), measure, options)
    }

    /// `precision` is the relative rounding error that the cells came with.
    fn from_cells(
        cells: CowArray<'a, f64, Ix2>,
        precision: f64,
        measure: Measure,
        options: Options,
    ) -> Result<Self, Error> {
        use Measure::*;
        let pairwise = options.pairwise || measure == Gower;
        let weights = check(cells.view(), measure, options, pairwise)?;
        let by_column = match measure {
            Cosine | CosineDelta | Correlation | AbsCorrelation => pairwise,
            _ => !matches!(measure, Spearman | Mahalanobis | JensenShannon | Haversine),
        };
        let folded = measure == AbsCorrelation;
        let mut prepared = Self {
            cells,
            weights,
            form: EUCLIDEAN,
            pairwise,
            folded,
            by_column,
            notes: Vec::new(),
        };
        if matches!(measure, SEuclidean | BurrowsDelta | EderDelta | CosineDelta) {
            prepared.standardise(options.row_weights)?;
        }
        weigh_as(measure, &mut prepared.weights);
        prepared.form = prepared.transform(measure, precision, options)?;
        prepared.drop_weightless();
        Ok(prepared)
    }

    fn standardise(&mut self, row_weights: Option<&[f64]>) -> Result<(), Error> {
        self.take_copy()?;
        let constant = Scaling::Z.weighted_columns(self.cells.view_mut(), row_weights);
        if !constant.is_empty() {
            self.notes.push(Note::ConstantColumns(constant));
        }
        Ok(())
    }

    /// Changes the cells so that the form that it returns gives `measure`.
    fn transform(
        &mut self,
        measure: Measure,
        precision: f64,
        options: Options,
    ) -> Result<Form, Error> {
        use Measure::*;
        let Options { categories, row_weights, .. } = options;
        Ok(match measure {
            Euclidean | SEuclidean | Minkowski(2.0) => EUCLIDEAN,
            SqEuclidean => Form::Squares { root: false, times: 1.0 },
            Cityblock | Minkowski(1.0) | TotalVariation | BurrowsDelta | EderDelta => {
                Form::Absolute
            }
            Chebyshev | Minkowski(f64::INFINITY) => Form::Largest,
            Minkowski(p) if p > 0.0 => Form::Powers(p),
            Minkowski(p) => return Err(Error::BadPower { p }),
            Cosine | CosineDelta | Correlation | AbsCorrelation | Spearman => {
                self.normalise(measure)?
            }
            Canberra => self.level_columns()?,
            BrayCurtis => Form::BrayCurtis,
            Mahalanobis => {
                let (whitened, note) = whiten(self.cells.view(), precision, row_weights);
                self.cells = whitened.into();
                self.notes.extend(note);
                self.weights.truncate(self.cells.ncols());
                EUCLIDEAN
            }
            JensenShannon => self.scale_to_shares()?,
            Hamming => Form::Hamming,
            Jaccard | Dice | RogersTanimoto | RussellRao | SokalSneath | Yule => {
                self.cells.mapv_inplace(|cell| if cell.abs() > 0.0 { 1.0 } else { cell });
                Form::Sets(measure)
            }
            Haversine => self.place_on_sphere()?,
            Gower => {
                for column in (0..self.weights.len()).filter(|column| !categories.contains(column))
                {
                    Scaling::Range.columns(self.cells.column_mut(column).insert_axis(Axis(1)));
                }
                Form::Gower
            }
        })
    }

    fn drop_weightless(&mut self) {
        if self.weights.contains(&0.0) {
            let kept: Vec<_> =
                (0..self.weights.len()).filter(|&column| self.weights[column] > 0.0).collect();
            self.cells = self.cells.select(Axis(1), &kept).as_standard_layout().into_owned().into();
            self.weights.retain(|&weight| weight > 0.0);
        }
    }

    /// Moves each column's median to zero, if only differences count. The median is one of the
    /// cells, so whole numbers stay whole.
    pub fn centre(&mut self) {
        use Form::*;
        if !matches!(self.form, Squares { .. } | Absolute | Largest | Powers(_) | Hamming) {
            return;
        }
        // A thousand rows place the bulk of the data well enough.
        let sample = self.cells.slice(ndarray::s![..;self.cells.nrows().div_ceil(1000), ..]);
        let medians = sample.map_axis(Axis(0), |column| {
            let mut cells: Vec<f64> =
                column.iter().copied().filter(|cell| cell.abs() < f64::MAX / 2.0).collect();
            let middle = cells.len() / 2;
            if cells.is_empty() {
                0.0
            } else {
                *cells.select_nth_unstable_by(middle, f64::total_cmp).1
            }
        });
        self.cells -= &medians;
    }

    /// The power of two that puts the cells as high as they can go without a sum overflowing in `T`.
    /// That leaves the most room for small differences.
    pub fn safe_scale<T: Float>(&self) -> Result<T, Error> {
        let power = match self.form {
            Form::Squares { .. } | Form::Canberra => 2,
            Form::Absolute | Form::Largest | Form::Powers(_) | Form::BrayCurtis | Form::Hamming => {
                1
            }
            _ => return Ok(T::one()),
        };
        let largest = largest(self.cells.as_slice().expect("the layout is standard"));
        if largest != 0.0 && size_of::<T>() < 8 && !(1e-30..1e30).contains(&largest) {
            return Err(Error::NeedsDouble { largest });
        }
        let terms = self.weights.iter().sum::<f64>().max(1.0).log2().ceil() as i32;
        Ok(T::of(largest).factor_towards((T::MAX_EXPONENT - terms - 8) / power))
    }

    /// Makes the cells our own before they are changed, in faster memory than a plain copy would get.
    pub fn take_copy(&mut self) -> Result<(), Error> {
        if self.cells.is_view() {
            self.cells = widened(self.cells.view())?.into();
        }
        Ok(())
    }

    /// Has `change` go through the rows, and returns those that it finds without a direction.
    fn for_each_row(
        &mut self,
        change: impl Fn(usize, &mut [f64], &[f64]) -> Result<Row, Error> + Sync,
    ) -> Result<Vec<usize>, Error> {
        self.take_copy()?;
        let columns = self.cells.ncols();
        let weights = &self.weights;
        let cells = self.cells.as_slice_mut().expect("the layout is standard");
        let mut undefined = vec![Vec::new(); parallel::threads_for(4 * cells.len())];
        let tasks = (0..).step_by(64).zip(cells.chunks_mut(64 * columns));
        parallel::try_share(&mut undefined, tasks, |undefined, (first, rows)| {
            for (i, row) in (first..).zip(rows.chunks_mut(columns)) {
                if change(i, row, weights)? == Row::Undefined {
                    undefined.push(i);
                }
            }
            Ok::<(), Error>(())
        })?;
        Ok(undefined.concat())
    }

    /// Between rows of unit length, one minus the cosine is half the squared distance. That form is
    /// exactly 0 for equal rows and never negative.
    fn normalise(&mut self, measure: Measure) -> Result<Form, Error> {
        let centred = !matches!(measure, Measure::Cosine | Measure::CosineDelta);
        let reason = match measure {
            Measure::Cosine => RowFault::AllZeros,
            Measure::CosineDelta => RowFault::AtTheMean,
            _ => RowFault::Constant,
        };
        let pairwise = self.pairwise;
        let undefined = self.for_each_row(|_, cells, weights| {
            if measure == Measure::Spearman {
                rank(cells);
            }
            let factor = largest(cells).factor_towards(0);
            // Measuring from one of the cells makes a constant row exactly zero.
            let counted =
                cells.iter().zip(weights).find(|(cell, weight)| !cell.is_nan() && **weight > 0.0);
            let origin = counted.filter(|_| centred).map_or(0.0, |(cell, _)| cell * factor);
            for cell in cells.iter_mut() {
                *cell = *cell * factor - origin;
            }
            if centred {
                let mean = sum(cells, weights, |cell| cell) / sum(cells, weights, |_| 1.0);
                for cell in cells.iter_mut() {
                    *cell -= mean;
                }
            }
            let length = sum(cells, weights, |cell| cell * cell).sqrt();
            if length == 0.0 {
                return Ok(Row::Undefined);
            }
            vectorized!(|_| for cell in cells {
                *cell /= length;
            });
            Ok(Row::Scaled)
        })?;
        Error::check_defined(undefined, measure, reason)?;
        Ok(if pairwise {
            Form::Moments { centred }
        } else {
            Form::Squares { root: false, times: 0.5 }
        })
    }

    /// Canberra's terms do not depend on a column's unit, so each gets the whole range of numbers.
    fn level_columns(&mut self) -> Result<Form, Error> {
        self.take_copy()?;
        let mut factors = Array1::<f64>::zeros(self.cells.ncols());
        for row in self.cells.rows() {
            factors.zip_mut_with(&row, |most, cell| *most = most.max(cell.abs()));
        }
        self.cells *= &factors.mapv(|most| most.factor_towards(0));
        Ok(Form::Canberra)
    }

    fn scale_to_shares(&mut self) -> Result<Form, Error> {
        let undefined = self.for_each_row(|row, cells, weights| {
            if let Some(column) = cells.iter().position(|&cell| cell < 0.0) {
                let must = Requirement::NotNegative;
                return Err(Error::BadCell { row, column, value: cells[column], must });
            }
            let factor = largest(cells).factor_towards(0);
            let total = sum(cells, weights, |cell| cell * factor);
            if total == 0.0 {
                return Ok(Row::Undefined);
            }
            for cell in cells {
                *cell = *cell * factor / total;
            }
            Ok(Row::Scaled)
        })?;
        Error::check_defined(undefined, Measure::JensenShannon, RowFault::AllZeros)?;
        Ok(Form::JensenShannon)
    }

    fn place_on_sphere(&mut self) -> Result<Form, Error> {
        let what = "columns, latitude and longitude, for haversine";
        cladix_core::Error::check_count(what, 2, self.cells.ncols())?;
        let limits = [(90.0, Requirement::Latitude), (360.0, Requirement::Longitude)];
        let mut points = Vec::with_capacity(self.cells.nrows());
        for (row, cells) in self.cells.rows().into_iter().enumerate() {
            for (column, (&value, (limit, must))) in cells.iter().zip(limits).enumerate() {
                if value.abs() > limit {
                    return Err(Error::BadCell { row, column, value, must });
                }
            }
            let (up, out) = cells[0].to_radians().sin_cos();
            let (east, front) = cells[1].to_radians().sin_cos();
            points.push([out * front, out * east, up]);
        }
        self.cells = Array2::from(points).into();
        self.weights = vec![1.0; 3];
        Ok(Form::Haversine)
    }
}

/// A copy of `rows` in double precision and standard layout.
fn widened<Cell: Float>(rows: ArrayView2<Cell>) -> Result<Array2<f64>, Error> {
    let cells = zeros(rows.len() as u128)?;
    let mut wide = Array2::from_shape_vec(rows.dim(), cells).expect("the same shape");
    let task_rows = (TASK / rows.ncols().max(1)).max(1);
    let tasks = wide.axis_chunks_iter_mut(Axis(0), task_rows);
    let tasks = tasks.zip(rows.axis_chunks_iter(Axis(0), task_rows));
    parallel::for_each(parallel::threads_for(2 * rows.len()), tasks, |(mut wide, rows)| {
        wide.zip_mut_with(&rows, |wide, cell| *wide = cell.widen());
    });
    Ok(wide)
}

/// Multiplies the `weights` by the measure's own. Burrows's Delta stays a mean under any.
pub fn weigh_as(measure: Measure, weights: &mut [f64]) {
    let count = weights.len();
    let mean_weight = match measure {
        Measure::BurrowsDelta => weights.iter().sum::<f64>() / count as f64,
        _ => 1.0,
    };
    for (column, weight) in weights.iter_mut().enumerate() {
        *weight *= column_weight(measure, column, count) / mean_weight;
    }
}

/// The weight that `measure` itself gives to one of `count` columns.
pub fn column_weight(measure: Measure, column: usize, count: usize) -> f64 {
    match measure {
        Measure::TotalVariation => 0.5,
        Measure::BurrowsDelta => 1.0 / count as f64,
        Measure::EderDelta => (count - column + 1) as f64 / count as f64,
        _ => 1.0,
    }
}

/// The weighted sum of `term` over the cells that are not NaN.
fn sum(cells: &[f64], weights: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    vectorized!(|_| sums(
        cells,
        weights,
        #[inline(always)]
        |cell, weight| [if cell.is_nan() { 0.0 } else { term(cell) * weight }]
    )[0])
}

/// Replaces each cell by its rank, or by the mean rank of the cells that equal it.
fn rank(cells: &mut [f64]) {
    let mut sorted: Vec<_> = cells.iter().copied().zip(0usize..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut below = 0;
    for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
        for &(_, column) in equal {
            cells[column] = (2 * below + equal.len()) as f64 / 2.0;
        }
        below += equal.len();
    }
}
