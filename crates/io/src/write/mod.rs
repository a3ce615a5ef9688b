//! Writers: results as CSV, aligned text or NPY, and files that are replaced whole.

pub mod listing;
pub mod npy;
pub mod output;
