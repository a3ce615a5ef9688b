//! Why a step has no result: a cause, and the place where it arose.

mod cause;
mod prose;

use std::path::{Path, PathBuf};

use cladix_core::{Explain, Labelled, Names, Remedy, Setting, visible};

pub use cause::{Cause, ErrorClass};

/// Why there is no result. It prints rows and columns by their labels, or counted from 1.
///
/// [`Error::class`] sorts errors broadly and [`Error::cause`] tells exactly. Through [`Explain`] a
/// front end lists the remedies, or words them in its own way.
///
/// ```
/// use cladix::core::{Explain, Setting};
/// use cladix::{Analysis, Cause, ErrorClass, Settings, Table, ndarray::array, prepare};
///
/// let table = Table::new(array![[1.0, 2.0], [3.0, f64::NAN]], None, None)?;
/// let error = Analysis::new(table.into(), Settings::default()).unwrap_err();
/// assert_eq!(error.class(), ErrorClass::Data);
/// assert!(matches!(error.cause(), Cause::Prepare(prepare::Error::MissingCell { row: 1, .. })));
/// assert!(error.remedies().contains(&Setting::Missing.to("drop-rows")));
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    cause: Box<Labelled<Cause>>,
    place: Option<Place>,
}

/// Where an [`Error`] arose, if not in the data that is being clustered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In what this file holds.
    File(PathBuf),
    /// In the replicate of this number, from 0.
    Replicate(usize),
    /// In the tree of a clustermap's columns, where each of them is a row.
    ColumnTree,
}

impl Error {
    /// What went wrong. Its rows and columns count from 0.
    pub fn cause(&self) -> &Cause {
        &self.cause.message
    }

    /// Where it went wrong, if not in the data that is being clustered.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    /// Whose trouble it is.
    pub fn class(&self) -> ErrorClass {
        match self.cause().class() {
            // A value that came from a file or from another step is not the caller's setting.
            ErrorClass::Settings if self.place.is_some() => ErrorClass::Data,
            class => class,
        }
    }

    pub(crate) fn labelled(cause: impl Into<Cause>, rows: &[String], columns: &[String]) -> Self {
        Self { cause: Labelled::new(cause.into(), rows, columns).into(), place: None }
    }

    /// For `rows` that are out of their order.
    pub(crate) fn by_label(cause: Cause, rows: Vec<String>) -> Self {
        Self { cause: Labelled::by_label(cause, rows).into(), place: None }
    }

    pub(crate) fn in_file(cause: impl Into<Cause>, path: &Path) -> Self {
        Self::from(cause).at(Place::File(path.into()))
    }

    /// A request to stop has no place.
    pub(crate) fn at(self, place: Place) -> Self {
        let place = (self.class() != ErrorClass::Stopped).then_some(place);
        Self { place, ..self }
    }
}

impl<C: Into<Cause>> From<C> for Error {
    fn from(cause: C) -> Self {
        Self::labelled(cause, &[], &[])
    }
}

impl Explain for Error {
    fn explain(&self, names: Names) -> String {
        // What drops an item of the tree of the columns leaves out a column.
        let of_columns = |remedy: &Remedy| match remedy.setting {
            Setting::Drop => names.remedy(Remedy { setting: Setting::Ignore, ..remedy.clone() }),
            _ => names.remedy(remedy.clone()),
        };
        let is_of_columns = self.place == Some(Place::ColumnTree);
        let cause =
            self.cause.explain(if is_of_columns { names.worded(&of_columns) } else { names });
        match &self.place {
            None => cause,
            Some(Place::File(path)) => format!("{}: {cause}", visible(&path.to_string_lossy())),
            Some(Place::Replicate(number)) => format!("in replicate {}, {cause}", number + 1),
            Some(Place::ColumnTree) => format!(
                "in the tree of the columns, where each is a row: {cause}; give {}",
                names.either([Setting::ColumnMetric.into(), Setting::NoCluster.to("columns")])
            ),
        }
    }
}

cladix_core::display_by_index!(Error);

impl std::error::Error for Error {}
