//! What is in this file?
//!
//! [`read`] takes tables, distance matrices, word lists and folders of texts as people save them.
//! Where two readings are plausible it does not guess: the error names the option that settles it,
//! by the flag that the `cladix` command has for that field of [`Options`].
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
mod npy;
mod numbers;
mod options;
mod output;
mod pairs;
mod phylip;
mod read;
mod shapes;
mod sheet;
mod source;
mod square;
mod table;
mod totals;
mod words;
#[cfg(feature = "xlsx")]
mod workbook;

pub use cladix_core::{Annotation, Condensed, Table};
pub use error::{Error, ErrorKind};
pub use folder::names_a_document;
pub use listing::{Listing, Value, write_matrix_csv};
pub use npy::write_npy;
pub use options::{Decimal, Kind, Options, TextColumns, Totals};
pub use output::Output;
pub use read::{Content, Reading, read, read_annotations, read_bytes, read_lines};
