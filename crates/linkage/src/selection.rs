use std::ops::Range;

use cladix_core::{Block, Distances, Error};

/// Some of the items, gathered so that their distances can be read in blocks.
pub struct Selection<'a> {
    all: &'a dyn Distances<f64>,
    rows: &'a [usize],
    gathered: Box<dyn Distances<f64> + 'a>,
}

impl<'a> Selection<'a> {
    pub fn new(all: &'a dyn Distances<f64>, rows: &'a [usize]) -> Result<Self, Error> {
        Ok(Self { all, rows, gathered: all.subset(rows)? })
    }

    /// [`Block::rectangle`] of places in the selection. An error names the rows of the whole.
    pub fn rectangle<'b>(
        &self,
        block: &'b mut Block<f64>,
        places: Range<usize>,
        others: Range<usize>,
    ) -> Result<Vec<&'b mut [f64]>, Error> {
        block.rectangle(&*self.gathered, places, others).map_err(|error| match error {
            Error::BadDistance { rows: (i, j), value, .. } => {
                let rows = (self.rows[i].min(self.rows[j]), self.rows[i].max(self.rows[j]));
                Error::BadDistance { rows, value, cause: self.all.why_undefined(rows.0, rows.1) }
            }
            error => error,
        })
    }
}
