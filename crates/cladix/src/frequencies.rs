//! The most frequent terms of a table that was counted elsewhere.

use cladix_text::Terms;

use crate::{Cause, Conflict, Data, Dataset, Error};

impl Dataset {
    /// A table of frequencies with just the columns that [`Terms::kept_columns`] gives, the most
    /// frequent first.
    ///
    /// # Errors
    /// The data is no table of numbers, or as for that method.
    ///
    /// ```
    /// use cladix::{Dataset, Table, ndarray::array, text::Terms};
    ///
    /// let words = ["rare", "the"].map(String::from).into();
    /// let table = Table::new(array![[0.1, 5.0], [0.0, 6.0]], None, Some(words))?;
    /// let terms = Terms { most_frequent: Some(1), ..Terms::default() };
    /// let dataset = Dataset::from(table).with_frequent_columns(&terms)?;
    /// assert_eq!(dataset.table().unwrap().columns(), ["the"]);
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn with_frequent_columns(mut self, terms: &Terms) -> Result<Self, Error> {
        let Data::Table { table, categories } = &self.data else {
            return Err(Cause::Conflict(Conflict::NoFrequencies).into());
        };
        if !categories.is_empty() {
            return Err(Cause::Conflict(Conflict::NoFrequencies).into());
        }
        let kept = terms
            .kept_columns(table.cells())
            .map_err(|error| Error::labelled(error, table.labels(), table.columns()))?;
        self.select_columns(&kept);
        Ok(self)
    }
}
