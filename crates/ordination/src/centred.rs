//! A table with centred columns, as an operator. Sparse cells stay sparse.

use std::borrow::Cow;

use cladix_core::simd::dot;
use cladix_core::{Cells, Float, parallel};
use ndarray::{Array2, Axis, Zip};

use crate::Error;
use crate::eigen::{Vectors, add_scaled};

/// Rows are summed in this many fixed shares, so that the result is the same on any thread count.
pub const SHARES: usize = 8;
/// With up to this many columns, forming the covariance costs less than the passes that it saves.
const FEW_COLUMNS: usize = 200;

pub struct Centred<'a> {
    cells: Cow<'a, Cells>,
    /// What is still to be taken off each column.
    means: Vec<f64>,
    covariance: Option<Array2<f64>>,
    /// The power of two that the cells were multiplied by.
    pub factor: f64,
    /// Over n, not n − 1.
    pub variances: Vec<f64>,
}

impl<'a> Centred<'a> {
    pub fn new(cells: &'a Cells) -> Result<Self, Error> {
        let (items, width) = cells.shape();
        if items == 0 {
            return Err(cladix_core::Error::NoItems.into());
        }
        let mut centred = Self::as_given(Cow::Borrowed(cells), 1.0);
        if !centred.needs_no_copy() {
            centred = Self::moved(cells)?;
        }
        if let Cells::Dense(cells) = &*centred.cells
            && width <= FEW_COLUMNS.min(items)
        {
            let means = ndarray::aview1(&centred.means).insert_axis(Axis(0));
            centred.covariance = Some(cells.t().dot(cells) / items as f64 - means.t().dot(&means));
        }
        Ok(centred)
    }

    fn needs_no_copy(&self) -> bool {
        let by_rows = match &*self.cells {
            Cells::Dense(cells) => cells.is_standard_layout(),
            #[cfg(feature = "sparse")]
            Cells::Sparse(cells) => cells.is_csr(),
            _ => false,
        };
        // Near the origin, taking the means off afterwards costs no more than four digits.
        let mut columns = self.means.iter().zip(&self.variances);
        let near_origin = columns.all(|(mean, variance)| mean * mean <= 1e4 * variance);
        let in_range = (1e-100..1e100).contains(&self.variances.iter().sum::<f64>());
        by_rows && near_origin && in_range
    }

    fn as_given(cells: Cow<'a, Cells>, factor: f64) -> Self {
        let (items, width) = cells.shape();
        let mut means = vec![0.0; width];
        let mut variances = vec![0.0; width];
        let add = |sum: &mut f64, squares: &mut f64, cell: f64| {
            *sum += cell;
            *squares += cell * cell;
        };
        match &*cells {
            Cells::Dense(cells) => {
                for row in cells.rows() {
                    let columns = Zip::from(&mut means).and(&mut variances).and(row);
                    columns.for_each(|sum, squares, &cell| add(sum, squares, cell));
                }
            }
            cells => cells
                .for_each(|_, column, cell| add(&mut means[column], &mut variances[column], cell)),
        }
        for (mean, variance) in means.iter_mut().zip(&mut variances) {
            *mean /= items as f64;
            *variance = (*variance / items as f64 - *mean * *mean).abs();
        }
        Self { cells, means, covariance: None, factor, variances }
    }

    /// With a copy of the cells at a moderate scale and, if they are dense, measured from the first row.
    fn moved(cells: &Cells) -> Result<Self, Error> {
        let mut largest = 0f64;
        let mut bad = None;
        cells.for_each(|row, column, cell| {
            largest = largest.max(cell.abs());
            if !cell.is_finite() {
                bad.get_or_insert(Error::BadCell { row, column });
            }
        });
        if let Some(error) = bad {
            return Err(error);
        }
        let factor = if (1e-50..1e50).contains(&largest) || largest == 0.0 {
            1.0
        } else {
            largest.factor_towards(0)
        };
        let moved = match cells {
            #[cfg(feature = "sparse")]
            Cells::Sparse(cells) => cells.map(|cell| cell * factor).into(),
            _ => {
                let mut cells = cells.dense()?.mapv(|cell| cell * factor);
                cells -= &cells.row(0).to_owned();
                cells.into()
            }
        };
        Ok(Self::as_given(Cow::Owned(moved), factor))
    }

    pub fn items(&self) -> usize {
        self.cells.shape().0
    }

    /// Each item's score along `vector`.
    pub fn project(&self, vector: &[f64]) -> Vec<f64> {
        let offset = dot(&self.means, vector);
        (0..self.items()).map(|item| self.row_times(item, vector) - offset).collect()
    }

    pub fn is_sparse(&self) -> bool {
        !matches!(*self.cells, Cells::Dense(_))
    }

    /// The sum of the centred rows, each times its entry of `weights`.
    pub fn combine_rows(&self, weights: &[f64]) -> Vec<f64> {
        let mut sum = vec![0.0; self.means.len()];
        for (item, &weight) in weights.iter().enumerate() {
            self.add_row(item, weight, &mut sum);
        }
        add_scaled(&mut sum, -weights.iter().sum::<f64>(), &self.means);
        sum
    }

    /// The products of the centred rows with each other, over n, times each of `vectors`. That matrix
    /// has the covariance's eigenvalues.
    pub fn gram_times(&self, vectors: &[Vec<f64>]) -> Vectors {
        let (items, width) = self.cells.shape();
        parallel::map(parallel::threads_for(items * width), vectors.iter(), |vector| {
            let scores = self.project(&self.combine_rows(vector));
            scores.into_iter().map(|score| score / items as f64).collect()
        })
    }

    pub fn covariance_times(&self, vectors: &[Vec<f64>]) -> Vectors {
        if let Some(covariance) = &self.covariance {
            return vectors
                .iter()
                .map(|vector| covariance.dot(&ndarray::aview1(vector)).to_vec())
                .collect();
        }
        let (items, width) = self.cells.shape();
        let offsets: Vec<_> = vectors.iter().map(|vector| dot(&self.means, vector)).collect();
        // The scores add up to zero, so the means drop out of the second product.
        sum_shares(parallel::threads_for(items * width), |share| {
            let mut sums = vec![vec![0.0; width]; vectors.len()];
            for item in share * items / SHARES..(share + 1) * items / SHARES {
                for ((sum, vector), offset) in sums.iter_mut().zip(vectors).zip(&offsets) {
                    self.add_row(item, (self.row_times(item, vector) - offset) / items as f64, sum);
                }
            }
            Ok(sums)
        })
        .expect("no share fails")
    }

    fn row_times(&self, item: usize, vector: &[f64]) -> f64 {
        match &*self.cells {
            Cells::Dense(cells) => dot(cells.row(item).to_slice().expect("contiguous"), vector),
            #[cfg(feature = "sparse")]
            Cells::Sparse(cells) => cells
                .outer_view(item)
                .expect("the row exists")
                .iter()
                .map(|(column, cell)| cell * vector[column])
                .sum(),
            _ => unreachable!("other cells were made dense"),
        }
    }

    fn add_row(&self, item: usize, factor: f64, sum: &mut [f64]) {
        match &*self.cells {
            Cells::Dense(cells) => {
                add_scaled(sum, factor, cells.row(item).to_slice().expect("contiguous"))
            }
            #[cfg(feature = "sparse")]
            Cells::Sparse(cells) => {
                for (column, cell) in cells.outer_view(item).expect("the row exists").iter() {
                    sum[column] += factor * cell;
                }
            }
            _ => unreachable!("other cells were made dense"),
        }
    }
}

/// Adds up, in order, the vectors of each of a fixed number of shares, which get their index.
pub fn sum_shares(
    threads: usize,
    share: impl Fn(usize) -> Result<Vectors, Error> + Sync,
) -> Result<Vectors, Error> {
    let mut shares = parallel::map(threads, 0..SHARES, share).into_iter();
    let mut sums = shares.next().expect("there are shares")?;
    for share in shares {
        for (sum, part) in sums.iter_mut().zip(share?) {
            add_scaled(sum, 1.0, &part);
        }
    }
    Ok(sums)
}
