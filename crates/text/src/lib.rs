//! Which terms does each document use?
//!
//! [`Terms`] turns documents into a sparse [`Table`](cladix_core::Table) with a row for each and a
//! column for each term, the most frequent first.
//!
//! ```
//! use cladix_text::{Terms, Weighting};
//!
//! let terms = Terms { weighting: Weighting::Counts, ..Terms::default() };
//! let table = terms.of_texts(&["one", "two"], &["The cat’s hat", "the the cat's"])?.table;
//! assert_eq!(table.columns(), ["the", "cat's", "hat"]);
//! assert_eq!(table.cells().dense().unwrap().row(1).to_vec(), [2.0, 1.0, 0.0]);
//! # Ok::<(), cladix_text::Error>(())
//! ```

mod counts;
mod error;
mod frequencies;
mod language;
mod sieve;
mod terms;
mod tokens;
mod vocabulary;

pub use error::{Error, OutOfRange};
pub use language::Language;
pub use terms::{TermTable, Terms, Unit, Weighting};
pub use vocabulary::Vocabulary;
