//! What is in this file?
//!
//! [`read`] takes tables, distance matrices, word lists and folders of texts as people save them.
//! Where two readings are plausible it does not guess: the [`Error`] holds a [`Doubt`], whose
//! [remedies](cladix_core::Explain::remedies) are the [`Options`] that settle it.
//!
//! A [`Listing`] writes results as CSV or aligned text, and an [`Output`] replaces a file whole.
//!
//! ```
//! use cladix_io::{Content, Options, read_bytes};
//!
//! let file = "Birds\n\nname;length;weight\nCrow;0,45;0,5\nDuck;0,58;1,1\n";
//! let reading = read_bytes(file.into(), "birds.csv", &Options::default())?;
//! let Content::Table { table, .. } = reading.content else { unreachable!() };
//! assert_eq!(table.labels(), ["Crow", "Duck"]);
//! assert_eq!(table.cells().dense().unwrap()[[1, 0]], 0.58);
//! # Ok::<(), cladix_io::Error>(())
//! ```

mod cell;
mod columns;
mod delimited;
mod error;
mod folder;
mod grid;
mod header;
mod listing;
mod margins;
#[cfg(feature = "sparse")]
mod matrix_market;
mod names;
mod note;
mod npy;
mod numbers;
mod options;
mod outline;
mod output;
mod pairs;
mod phylip;
mod quote;
mod read;
mod reading;
mod shapes;
mod sheet;
mod source;
mod split;
mod square;
mod table;
mod totals;
mod words;
#[cfg(feature = "xlsx")]
mod workbook;

pub use cladix_core::{Annotation, Condensed, Table};
pub use error::{BadCell, CellFault, Doubt, Error, Flaw, MatrixFault, Misfit, Problem};
pub use folder::names_a_document;
pub use listing::{Listing, Value, write_matrix_csv};
pub use note::Note;
pub use npy::write_npy;
pub use options::{Decimal, Kind, Options, TextColumns, Totals};
pub use output::Output;
pub use read::{read, read_annotations, read_bytes};
pub use reading::{Content, Reading};
pub use source::read_lines;
