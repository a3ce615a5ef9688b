use std::ops::Range;

use cladix_core::memory::Bytes;
use cladix_core::{Condensed, Distances, Float, parallel, precompiled};
use ndarray::{Array2, ArrayView2, Axis};

use crate::formula::Formula;
use crate::gaps::Gaps;
use crate::panels::Panels;
use crate::prepare::{Prepared, column_weight};
use crate::unrounded::Unrounded;
use crate::{Error, Measure, Note, Options};

/// Rows of one set that [`cdist`] computes as one task.
const TASK_ROWS: usize = 48;

/// The distances between all pairs of `rows`, in O(n²·columns) time on all threads.
///
/// ```
/// use cladix_metrics::{Distances, Measure, ndarray::array, pdist};
///
/// let distances = pdist(array![[0.0, 0.0], [3.0, 4.0], [1.0, 1.0]].view(), Measure::Cityblock)?;
/// assert_eq!(distances.as_slice(), [7.0, 2.0, 5.0]);
/// assert_eq!(distances.pair(2, 1), 5.0);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
///
/// # Errors
/// A cell is NaN or infinite, the measure is undefined for a row or a pair, or the matrix does not
/// fit in memory.
pub fn pdist<T: Float>(rows: ArrayView2<T>, measure: Measure) -> Result<Condensed<T>, Error> {
    Ok(Condensed::of(&measure.over(rows)?)?)
}

/// The distance from each row of `a` to each row of `b`, as a matrix with a row for each of `a`,
/// in O(a·b·columns) time on all threads.
///
/// As in SciPy, a measure that needs all rows sees both sets. In errors the rows of `b` are numbered
/// after those of `a`.
///
/// ```
/// use cladix_metrics::{Measure, Options, cdist, ndarray::array};
///
/// let origin = array![[0.0, 0.0]];
/// let others = array![[3.0, 4.0], [0.0, 2.0]];
/// let distances = cdist(origin.view(), others.view(), Measure::Euclidean, Options::default())?;
/// assert_eq!(distances, array![[5.0, 2.0]]);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
///
/// # Errors
/// The sets differ in their number of columns, or as for [`pdist`].
pub fn cdist<T: Float>(
    a: ArrayView2<T>,
    b: ArrayView2<T>,
    measure: Measure,
    options: Options,
) -> Result<Array2<T>, Error> {
    cladix_core::Error::check_count("columns in the second set", a.ncols(), b.ncols())?;
    let height = a.nrows();
    let width = b.nrows();
    Bytes::of::<T>(height as u128 * width as u128).check_available()?;
    let both = ndarray::concatenate(Axis(0), &[a.view(), b.view()]).expect("the widths agree");
    let distances = RowDistances::<T>::new(both.view(), measure, options)?;
    let mut out = vec![T::zero(); height * width];
    let mut team = vec![(); parallel::threads_for(out.len() * distances.cost())];
    let tasks = (0..).step_by(TASK_ROWS).zip(out.chunks_mut(TASK_ROWS * width.max(1)));
    parallel::try_share(&mut team, tasks, |(), (first, block)| {
        let mut rows: Vec<_> = block.chunks_mut(width).collect();
        distances.block(first, height..height + width, &mut rows);
        for (i, row) in (first..).zip(rows) {
            distances.check_row(i, height, row)?;
        }
        Ok::<(), Error>(())
    })?;
    Ok(Array2::from_shape_vec((height, width), out).expect("the length fits"))
}

/// A [`Measure`] over the rows of a table, computed on demand from one packed copy of them.
///
/// A pair's value does not depend on the block or the thread that computes it.
///
/// ```
/// use cladix_metrics::{Distances, Measure, Options, RowDistances, ndarray::array};
///
/// let rows = array![[0.0, 0.0], [3.0, 4.0]];
/// let options = Options { weights: Some(&[2.0, 1.0]), ..Options::default() };
/// let distances = RowDistances::<f32>::new(rows.view(), Measure::Cityblock, options)?;
/// assert_eq!(distances.pair(0, 1), 10.0);
/// # Ok::<(), cladix_metrics::Error>(())
/// ```
#[derive(Debug)]
pub struct RowDistances<T> {
    panels: Panels<T>,
    formula: Formula<T>,
    gaps: Option<Box<Gaps<T>>>,
    unrounded: Option<Box<Unrounded>>,
    /// The measure, if it prepared no column in a way that depends on the others.
    by_column: Option<Measure>,
    notes: Vec<Note>,
}

impl<T: Float> RowDistances<T> {
    /// Prepares `rows` for `measure`. The distances may be of another type than the cells: going
    /// from `f64` to `f32`, a pair that rounded cells would spoil is taken in `f64`, from a second copy.
    ///
    /// # Errors
    /// A cell or weight is invalid, the measure is undefined for a row, or it does not take the
    /// options.
    pub fn new<Cell: Float>(
        rows: ArrayView2<Cell>,
        measure: Measure,
        options: Options,
    ) -> Result<Self, Error> {
        let mut prepared = Prepared::new(rows, measure, options)?;
        let mut unrounded = None;
        if size_of::<T>() < size_of::<Cell>() {
            // Centred rows lose fewer digits, so that fewer pairs are taken twice.
            let uncentred = prepared.clone();
            prepared.centre();
            unrounded = Unrounded::of::<T>(&uncentred, &prepared)?.map(Box::new);
        }
        let packed = Self::packed(&prepared)?;
        let alone = prepared.by_column && options.weights.is_none() && unrounded.is_none();
        Ok(Self {
            by_column: (alone && packed.formula.keeps_columns()).then_some(measure),
            notes: prepared.notes,
            unrounded,
            ..packed
        })
    }

    pub(crate) fn packed(prepared: &Prepared) -> Result<Self, Error> {
        type Pack<T> = fn(&Prepared) -> Result<(Formula<T>, Panels<T>), Error>;
        let (formula, panels) = precompiled!(Formula::<T>::pack as Pack<T>)(prepared)?;
        Ok(Self::of(panels, formula))
    }

    fn of(panels: Panels<T>, formula: Formula<T>) -> Self {
        type Survey<T> = fn(&Formula<T>, &Panels<T>) -> Option<Gaps<T>>;
        let gaps = precompiled!(Formula::<T>::gaps as Survey<T>)(&formula, &panels);
        Self {
            gaps: gaps.map(Box::new),
            unrounded: None,
            panels,
            formula,
            by_column: None,
            notes: Vec::new(),
        }
    }

    /// The distances of just these `rows`, in this order, with the values that they have here.
    pub fn select(&self, rows: &[usize]) -> Result<Self, cladix_core::Error> {
        let columns: Vec<_> = (0..self.panels.columns()).collect();
        let panels = self.panels.select(rows, &columns, self.panels.weights().to_vec())?;
        let unrounded = self.unrounded.as_ref().map(|all| all.select(rows).map(Box::new));
        Ok(Self { unrounded: unrounded.transpose()?, ..Self::of(panels, self.formula) })
    }

    /// The distances of all rows in another order on a draw of the `columns`, in which neighbours
    /// may repeat, without preparing the cells again. `None` if the measure would have to.
    pub fn resample(&self, rows: &[usize], columns: &[usize]) -> Option<Result<Self, Error>> {
        // The scale of the cells leaves room for a few times as many terms.
        let measure =
            self.by_column.filter(|_| (1..=4 * self.panels.columns()).contains(&columns.len()))?;
        let mut weights = (0..columns.len()).map(|at| column_weight(measure, at, columns.len()));
        let runs = columns.chunk_by(|a, b| a == b);
        let (columns, weights): (Vec<_>, Vec<f64>) =
            runs.map(|run| (run[0], weights.by_ref().take(run.len()).sum::<f64>())).unzip();
        let formula = self.formula.with_weights(&weights);
        let panels = self.panels.select(rows, &columns, weights.into_iter().map(T::of).collect());
        Some(panels.map(|panels| Self::of(panels, formula)).map_err(Error::from))
    }

    /// What the preparation noticed about the data.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn fill_block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        if !self.unrounded.as_deref().is_some_and(Unrounded::trusts_none) {
            self.formula.block(&self.panels, first, others.clone(), out);
            if let Some(gaps) = &self.gaps {
                gaps.finish(&self.panels, first, others.clone(), out);
            }
            self.formula.fold(out);
        }
        if let Some(unrounded) = &self.unrounded {
            unrounded.correct(first, others, out);
        }
    }
}

impl<T: Float> Distances<T> for RowDistances<T> {
    fn items(&self) -> usize {
        self.panels.rows()
    }

    fn pair(&self, i: usize, j: usize) -> T {
        let mut distance = [T::zero()];
        self.block(i, j..j + 1, &mut [&mut distance]);
        distance[0]
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        type Fill<T> = fn(&RowDistances<T>, usize, Range<usize>, &mut [&mut [T]]);
        precompiled!(RowDistances::<T>::fill_block as Fill<T>)(self, first, others, out);
    }

    fn subset<'a>(
        &'a self,
        rows: &'a [usize],
    ) -> Result<Box<dyn Distances<T> + 'a>, cladix_core::Error> {
        Ok(Box::new(self.select(rows)?))
    }

    fn cost(&self) -> usize {
        2 + self.panels.columns() * self.formula.cycles_per_vector() / 16
    }

    fn why_undefined(&self, i: usize, j: usize) -> Option<&'static str> {
        let has = |row, column| !self.panels.cell(row, column).is_nan();
        let in_common = (0..self.panels.columns()).any(|column| has(i, column) && has(j, column));
        Some(self.formula.why_undefined(in_common))
    }
}
