//! The distances of each kind of data, behind one type.

use std::ops::Range;

use cladix_core::{Cells, Condensed, Distances, Subset};
use cladix_metrics::{Error, Measure, Options, RowDistances, SparseDistances, WordLists};

pub enum Source {
    Dense(RowDistances<f64>),
    Sparse(Box<SparseDistances>),
    Words(WordLists),
    Stored(Condensed<f64>),
}

impl Source {
    pub fn of_cells(cells: &Cells, measure: Measure, options: Options) -> Result<Self, Error> {
        Ok(match cells {
            // Small tables cost little to write out, and then every note applies to them.
            Cells::Sparse(rows)
                if SparseDistances::supports(measure)
                    && options.weights.is_none()
                    && rows.rows() * rows.cols() > 4 * rows.nnz() =>
            {
                Self::Sparse(SparseDistances::new(rows.view(), measure)?.into())
            }
            cells => Self::Dense(RowDistances::new(cells.dense()?.view(), measure, options)?),
        })
    }

    pub fn distances(&self) -> &dyn Distances<f64> {
        match self {
            Self::Dense(distances) => distances,
            Self::Sparse(distances) => &**distances,
            Self::Words(distances) => distances,
            Self::Stored(distances) => distances,
        }
    }

    /// The distances of some `rows` of `all`, which are those of `source` if there is one.
    pub fn select(
        source: Option<&Self>,
        all: &dyn Distances<f64>,
        rows: &[usize],
    ) -> Result<Self, Error> {
        Ok(match source {
            Some(Self::Dense(distances)) => Self::Dense(distances.select(rows)?),
            _ => Self::Stored(Condensed::of(&Subset { distances: all, rows })?),
        })
    }
}

/// Distances rounded to single precision as they are computed.
pub struct Narrowed<'a>(&'a dyn Distances<f64>);

impl<'a> Narrowed<'a> {
    pub fn new(distances: &'a dyn Distances<f64>) -> Result<Self, Error> {
        match cladix_core::unit_factor(distances)?.recip() {
            largest if (1e-30..1e30).contains(&largest) => Ok(Self(distances)),
            largest => Err(Error::NeedsDouble { largest }),
        }
    }
}

impl Distances<f32> for Narrowed<'_> {
    fn items(&self) -> usize {
        self.0.items()
    }

    fn pair(&self, i: usize, j: usize) -> f32 {
        self.0.pair(i, j) as f32
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [f32]]) {
        let mut wide: Vec<_> = out.iter().map(|row| vec![0.0; row.len()]).collect();
        self.0.block(
            first,
            others,
            &mut wide.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
        );
        out.iter_mut().zip(wide).for_each(|(row, wide)| {
            row.iter_mut().zip(wide).for_each(|(out, distance)| *out = distance as f32)
        });
    }

    fn cost(&self) -> usize {
        self.0.cost()
    }

    fn why_undefined(&self, i: usize, j: usize) -> Option<&'static str> {
        self.0.why_undefined(i, j)
    }
}
