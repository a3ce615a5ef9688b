//! All that was learnt in reading and preparing a table, for new rows of its kind.

mod column;
mod reading;

use std::path::Path;

use cladix_core::{Cells, Table};
use cladix_io::match_columns;
use cladix_prepare::Preparation;
use cladix_text::Terms;

use crate::{Cause, Data, Dataset, Error, Input, Note, Prepared};
use column::Coded;
use reading::Habits;

/// How a table or some texts were read and prepared. It turns new items into rows that can be set beside
/// the clustered ones, and fits nothing again. With the feature `serde` it can be saved.
///
/// ```
/// use cladix::{Prepared, Scaling, Settings, Table, ndarray::array};
///
/// let names = |names: [&str; 2]| Some(names.map(String::from).into());
/// let known = Table::new(array![[0.0, 10.0], [4.0, 30.0]], None, names(["x", "y"]))?;
/// let settings = Settings { scale: Scaling::Range, ..Settings::default() };
/// let fitted = Prepared::new(known.into(), settings)?.fitted().unwrap();
///
/// let new = Table::new(array![[50.0, 1.0]], None, names(["y", "x"]))?;
/// let new = fitted.apply(new.into())?;
/// assert_eq!(new.table().unwrap().cells().dense()?, array![[0.25, 2.0]]);
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Fitted {
    /// The columns of the input that were used.
    columns: Vec<String>,
    are_named: bool,
    categories: Vec<Coded>,
    reading: Habits,
    /// How texts are counted, with their vocabulary.
    terms: Option<Terms>,
    preparation: Preparation,
}

impl Prepared {
    /// What treats new items as these were. `None` unless they are a table or texts.
    pub fn fitted(&self) -> Option<Fitted> {
        let original = self.original()?;
        let coded = |&column: &usize| Coded::of(self.dataset(), &original, column);
        Some(Fitted {
            columns: original.names.to_vec(),
            are_named: original.are_named,
            categories: original.categories.iter().map(coded).collect(),
            reading: Habits::of(self.dataset(), &original),
            terms: self.counting().cloned(),
            preparation: self.preparation()?.without_dropped_columns(),
        })
    }
}

impl Fitted {
    /// The names of the columns that new rows must have, or the terms that are counted in new texts.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// What was fitted to the table.
    pub fn preparation(&self) -> &Preparation {
        &self.preparation
    }

    /// The same, but that new rows with a missing cell are left out, whatever became of fitted ones.
    #[must_use]
    pub fn dropping_rows(self) -> Self {
        Self { preparation: self.preparation.dropping_rows(), ..self }
    }

    /// [`Dataset::read`] with [`Fitted::input`].
    ///
    /// # Errors
    /// As for [`Dataset::read`].
    pub fn read(&self, path: &Path, input: &Input) -> Result<Dataset, Error> {
        Dataset::read(path, &self.input(input))
    }

    /// Gives the items of `dataset` the columns that were clustered, in linear time. Its own are matched
    /// by name, in any order, or by place if neither table has names; others are dropped. A category
    /// that was not seen is unlike all that were, and gets a note.
    ///
    /// # Errors
    /// A column is lacking or of another kind, texts were not [read for this](Fitted::input), or a cell
    /// cannot be treated as the fitted ones were.
    pub fn apply(&self, mut dataset: Dataset) -> Result<Dataset, Error> {
        self.check_kind(&dataset.data)?;
        self.fill_absent_columns(&mut dataset)?;
        let places = self.places_in(&dataset)?;
        if !places.iter().copied().eq(0..dataset.data.width()) {
            dataset.select_columns(&places);
        }
        self.recode(&mut dataset)?;
        let table = dataset.data.table_mut().expect("the kind is checked");
        let changes = (self.preparation.apply(table)).map_err(|error| {
            Error::labelled(for_new_rows(error), table.labels(), table.columns())
        })?;
        if let Some(rows) = &changes.kept_rows {
            dataset.keep_rows(rows);
        }
        if let Some(kept) = &changes.features {
            dataset.keep_columns(kept);
        }
        if self.preparation.components().is_some() {
            dataset.column_annotations.clear();
        }
        dataset.columns_as_read = Some(self.columns[..].into());
        let is_news = |note: &cladix_core::Labelled<_>| {
            !matches!(note.message, cladix_prepare::Note::ConstantColumns(_))
        };
        dataset.notes.extend(changes.notes.into_iter().filter(is_news).map(Note::Prepare));
        Ok(dataset)
    }

    fn check_kind(&self, data: &Data) -> Result<(), Cause> {
        match (data, &self.terms) {
            (Data::Table { .. }, None) => Ok(()),
            (Data::Terms { terms, .. }, Some(fitted)) if terms == fitted => Ok(()),
            _ => Err(Cause::NotAsFitted { are_texts: self.terms.is_some() }),
        }
    }

    /// A long table says nothing of a feature that none of its items has.
    fn fill_absent_columns(&self, dataset: &mut Dataset) -> Result<(), Error> {
        let (Some(absent), Data::Table { table, .. }) = (self.reading.absent, &mut dataset.data)
        else {
            return Ok(());
        };
        let places = match_columns(table.columns(), &self.columns);
        if dataset.options.long.is_empty() || !places.contains(&None) {
            return Ok(());
        }
        let known = table.cells().dense()?;
        let cell = |(row, at): (usize, usize)| places[at].map_or(absent, |at| known[[row, at]]);
        let cells: Cells =
            ndarray::Array2::from_shape_fn((known.nrows(), places.len()), cell).into();
        *table = Table::new(cells, Some(table.labels().to_vec()), Some(self.columns.clone()))?;
        dataset.column_annotations.clear();
        Ok(())
    }

    /// The place of each fitted column among those of `dataset`.
    fn places_in(&self, dataset: &Dataset) -> Result<Vec<usize>, Cause> {
        let names = dataset.data.columns();
        let are_unnamed = !self.are_named && !dataset.names_columns;
        if are_unnamed && names.len() == self.columns.len() {
            return Ok((0..names.len()).collect());
        }
        // The first 384 of 768 bare columns are not the 384 that were fitted.
        if are_unnamed && self.reading.took_all_columns {
            let expected = self.columns.len();
            cladix_core::Error::check_count("columns", expected, names.len())?;
        }
        let places = match_columns(names, &self.columns);
        places.iter().copied().collect::<Option<_>>().ok_or_else(|| {
            let lacking = self.columns.iter().zip(&places).filter(|(_, place)| place.is_none());
            Cause::LackingColumns(lacking.map(|(name, _)| name.clone()).collect())
        })
    }

    /// Gives the categories of `dataset`, whose columns are now the fitted ones, their fitted codes.
    fn recode(&self, dataset: &mut Dataset) -> Result<(), Error> {
        let fitted: Vec<_> = self.categories.iter().map(|coded| coded.column).collect();
        if let Some(&column) = dataset.data.categories().iter().find(|at| !fitted.contains(at)) {
            return Err(Cause::NotNumbers(self.columns[column].clone()).into());
        }
        for coded in &self.categories {
            coded.recode(dataset, self.reading.keeps_case())?;
        }
        if let Data::Table { categories, .. } = &mut dataset.data {
            *categories = fitted;
        }
        Ok(())
    }
}

/// No way of treating gaps that has to be fitted is on offer.
fn for_new_rows(error: cladix_prepare::Error) -> cladix_prepare::Error {
    use cladix_prepare::Error::{MissingCell, NewGap};

    match error {
        MissingCell { row, column, .. } => NewGap { row, column },
        other => other,
    }
}
