//! The second stage: a reader for each format. None of them decides what the values mean.

pub mod array;
pub mod delimited;
#[cfg(feature = "sparse")]
pub mod matrix_market;
pub mod name_files;
pub mod npy;
pub mod phylip;
pub mod texts;
pub mod trees;
#[cfg(feature = "xlsx")]
pub mod workbook;
