//! Choosing the terms of a table that was counted elsewhere.

use cladix_core::Cells;

use crate::{Error, Terms};

impl Terms {
    /// The columns of a table of frequencies that [`cull`](Terms::cull) and
    /// [`most_frequent`](Terms::most_frequent) keep, by falling sum and then in their order. Missing
    /// cells count as 0.
    ///
    /// ```
    /// use cladix_core::ndarray::array;
    ///
    /// let terms = cladix_text::Terms { most_frequent: Some(2), ..Default::default() };
    /// assert_eq!(terms.kept_columns(&array![[1.0, 0.0, 5.0], [2.0, 1.0, 4.0]].into())?, [2, 0]);
    /// # Ok::<(), cladix_text::Error>(())
    /// ```
    ///
    /// # Errors
    /// A setting is out of range, a cell is negative, or no column is left.
    pub fn kept_columns(&self, frequencies: &Cells) -> Result<Vec<usize>, Error> {
        self.check()?;
        let (documents, width) = frequencies.shape();
        let mut sums = vec![0.0; width];
        let mut users = vec![0; width];
        let mut negative = None;
        frequencies.for_each(|row, column, cell| {
            if cell > 0.0 {
                sums[column] += cell;
                users[column] += 1;
            } else if cell < 0.0 {
                negative.get_or_insert(Error::NotAFrequency { row, column });
            }
        });
        if let Some(error) = negative {
            return Err(error);
        }
        let mut kept: Vec<_> =
            (0..width).filter(|&column| self.is_widespread(users[column], documents)).collect();
        kept.sort_by(|&a, &b| f64::total_cmp(&sums[b], &sums[a]));
        kept.truncate(self.most_frequent.unwrap_or(usize::MAX));
        if kept.is_empty() { Err(Error::NoTerms) } else { Ok(kept) }
    }

    /// Whether a term that so many `users` of the `documents` have survives culling.
    pub(crate) fn is_widespread(&self, users: usize, documents: usize) -> bool {
        users as f64 / documents as f64 >= self.cull
    }
}
