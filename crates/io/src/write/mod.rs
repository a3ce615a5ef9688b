//! Writers: results as CSV, TSV, a workbook, aligned text or NPY, and files that are replaced whole.

pub mod aligned;
mod delimited;
pub mod listing;
pub mod matrix;
pub mod npy;
pub mod output;
pub mod tabular;
#[cfg(feature = "xlsx")]
mod workbook;
