use std::ops::Range;

use cladix_core::Distances;

use crate::Error;

/// Distances rounded to single precision as they are computed.
pub struct Narrowed<'a>(&'a dyn Distances<f64>);

impl<'a> Narrowed<'a> {
    pub fn new(distances: &'a dyn Distances<f64>) -> Result<Self, Error> {
        match cladix_core::unit_factor(distances)?.recip() {
            largest if (1e-30..1e30).contains(&largest) => Ok(Self(distances)),
            largest => Err(cladix_metrics::Error::NeedsDouble { largest }.into()),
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
        let mut wide_rows: Vec<_> = wide.iter_mut().map(Vec::as_mut_slice).collect();
        self.0.block(first, others, &mut wide_rows);
        for (row, wide) in out.iter_mut().zip(wide) {
            for (out, distance) in row.iter_mut().zip(wide) {
                *out = distance as f32;
            }
        }
    }

    fn cost(&self) -> usize {
        self.0.cost()
    }

    fn why_undefined(&self, i: usize, j: usize) -> Option<&'static str> {
        self.0.why_undefined(i, j)
    }
}
