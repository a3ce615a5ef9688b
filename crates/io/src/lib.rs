//! What is in this file?
//!
//! [`read`] takes tables, distance matrices, word lists and folders of texts as people save them.
//! Where two readings are plausible it does not guess: the [`Error`] holds a [`Doubt`], whose
//! [remedies](cladix_core::Explain::remedies) are the [`Options`] that settle it.
//!
//! A file passes through stages, each a folder of the source that uses only those before it:
//!
//! | Stage | Gives |
//! |---|---|
//! | `bytes` | The content, unpacked and decoded |
//! | `cells` | What one cell says on its own |
//! | `formats` | A grid of cells, or an array of numbers with names |
//! | `sheet` | The table in a grid, with its numbers read and the layout of any well-known tool |
//! | `meaning` | Measurements, distances, words or a tree, as the options ask |
//!
//! A [`TableFormat`] writes a [`Listing`], or anything else that is [`Tabular`], as CSV, TSV or a
//! workbook. An [`Output`] replaces a file whole.
//!
//! ```
//! use cladix_io::{Content, Options, read_bytes, read_label_pairs};
//!
//! let file = "Birds\n\nname;length;weight\nCrow;0,45;0,5\nDuck;0,58;1,1\n";
//! let reading = read_bytes(file.into(), "birds.csv", &Options::default())?;
//! let Content::Table { table, .. } = reading.content else { unreachable!() };
//! assert_eq!(table.labels(), ["Crow", "Duck"]);
//! assert_eq!(table.cells().dense().unwrap()[[1, 0]], 0.58);
//! # Ok::<(), cladix_io::Error>(())
//! ```

mod applicable;
mod bytes;
mod cells;
mod directory;
mod error;
mod formats;
mod meaning;
mod note;
mod options;
mod quote;
mod read;
mod reading;
mod sheet;
mod typed;
mod write;

pub use bytes::text::read_lines;
pub use cells::text::composed;
pub use cladix_core::{Annotation, Condensed, Table};
pub use directory::{find_columns, match_columns, same_name};
pub use error::{BadCell, CellFault, Doubt, Error, Flaw, MatrixFault, Misfit, Problem};
pub use formats::texts::{document_label, names_a_document};
pub use meaning::between::neighbours::LabelPairs;
pub use meaning::table::frame::arrange;
pub use meaning::table::levels::describes_groups;
pub use note::Note;
pub use options::{BothWays, Case, Decimal, Expected, Kind, Options, Ordered, TextColumns, Totals};
pub use read::{read, read_annotations, read_bytes, read_cells, read_label_pairs, read_vector};
pub use reading::{Content, Reading};
pub use typed::Typed;
pub use write::aligned::write_aligned;
pub use write::listing::{Listing, Value};
pub use write::matrix::Matrix;
pub use write::npy::write_npy;
pub use write::output::Output;
pub use write::tabular::{Entry, TableFormat, Tabular};
