use std::fmt;

use crate::{Explain, Names};

/// An error or a note with the labels that its rows and columns had, so that it can outlive them.
///
/// ```
/// use cladix_core::{Error, Labelled};
///
/// let error = Error::BadDistance { rows: (0, 1), value: -1.0, cause: None };
/// let labelled = Labelled::new(error, &["Oslo".into(), "Rome".into()], &[]);
/// assert!(labelled.to_string().contains(r#"row 1 ("Oslo") and row 2 ("Rome")"#));
/// ```
#[derive(Clone, PartialEq)]
pub struct Labelled<M> {
    /// The error or note, whose rows and columns count from 0.
    pub message: M,
    rows: Vec<String>,
    columns: Vec<String>,
    is_shuffled: bool,
}

impl<M> Labelled<M> {
    /// Copies the labels. A side that the message never mentions may be left empty.
    pub fn new(message: M, rows: &[String], columns: &[String]) -> Self {
        Self { message, rows: rows.to_vec(), columns: columns.to_vec(), is_shuffled: false }
    }

    /// For `rows` that are out of their order, so that only their labels mean anything.
    pub fn by_label(message: M, rows: Vec<String>) -> Self {
        Self { message, rows, columns: Vec::new(), is_shuffled: true }
    }
}

impl<M: Explain> Explain for Labelled<M> {
    fn explain(&self, reader: Names) -> String {
        let names = match self.is_shuffled {
            true => Names::by_label(&self.rows),
            false => Names::new(&self.rows, &self.columns),
        };
        self.message.explain(names.worded_as(reader))
    }
}

impl<M: Explain> fmt::Display for Labelled<M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.explain(Names::default()))
    }
}

/// Leaves out the labels, of which there may be millions.
impl<M: fmt::Debug> fmt::Debug for Labelled<M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(f)
    }
}
