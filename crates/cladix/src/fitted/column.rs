//! The levels of a column of categories.

use std::collections::{BTreeMap, HashMap};

use cladix_core::Cells;
use cladix_io::same_name;

use crate::{Columns, Dataset, Error, Note};

/// A column of categories, and the code that stood for each of its levels.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Coded {
    pub column: usize,
    codes: BTreeMap<String, f64>,
}

impl Coded {
    pub fn of(dataset: &Dataset, original: &Columns, column: usize) -> Self {
        let cells = column_of(original.cells, column);
        let levels = levels(dataset, &original.names[column], &cells);
        let coded = levels.into_iter().zip(cells).filter(|(_, code)| code.is_finite());
        Self { column, codes: coded.filter_map(|(level, code)| Some((level?, code))).collect() }
    }

    /// Writes the fitted codes into the column of `dataset`, and notes the levels that have none.
    pub fn recode(&self, dataset: &mut Dataset, keeps_case: bool) -> Result<(), Error> {
        let table = dataset.table().expect("the kind is checked");
        let name = table.columns().get(self.column).ok_or(cladix_prepare::Error::Damaged)?.clone();
        let levels = levels(dataset, &name, &column_of(table.cells(), self.column));
        let unlike_all = self.codes.values().copied().fold(0.0, f64::min) - 1.0;
        let mut unseen = Vec::new();
        let mut known = HashMap::new();
        let mut code_of = |level: &String| {
            self.code(level, keeps_case).unwrap_or_else(|| {
                unseen.push(level.clone());
                unlike_all
            })
        };
        let mut cells = dataset.data.table_mut().expect("the kind is checked").dense_mut()?;
        for (cell, level) in cells.column_mut(self.column).iter_mut().zip(&levels) {
            *cell = match level {
                Some(level) => *known.entry(level).or_insert_with(|| code_of(level)),
                None => f64::NAN,
            };
        }
        if !unseen.is_empty() {
            dataset.notes.push(Note::UnseenCategories { column: name, levels: unseen });
        }
        Ok(())
    }

    fn code(&self, level: &str, keeps_case: bool) -> Option<f64> {
        let but_for_case = || self.codes.iter().find(|(known, _)| same_name(known, level));
        let found =
            self.codes.get_key_value(level).or_else(|| but_for_case().filter(|_| !keeps_case));
        Some(*found?.1)
    }
}

fn column_of(cells: &Cells, column: usize) -> Vec<f64> {
    let mut values = vec![0.0; cells.shape().0];
    cells.select_columns(&[column]).for_each(|row, _, cell| values[row] = cell);
    values
}

/// Each item's level in the column of this `name`. Where no annotation has the text, the `cells` are it.
fn levels(dataset: &Dataset, name: &str, cells: &[f64]) -> Vec<Option<String>> {
    match dataset.annotations.iter().find(|annotation| annotation.name == name) {
        Some(annotation) => annotation.texts(),
        None => cells.iter().map(|cell| (!cell.is_nan()).then(|| cell.to_string())).collect(),
    }
}
